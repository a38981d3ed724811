"""Results go to standard output; warnings and errors go to standard error."""

import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from bench_pipeline.errors import BenchError, disk_error
from bench_pipeline.wording import DASH, plain

_IN_ASCII = {DASH: "-", "…": "...", "“": '"', "”": '"'}


def print_text(text: str) -> None:
    for mark, in_ascii in _IN_ASCII.items():
        if not mark.encode(sys.stdout.encoding or "utf-8", "ignore"):
            text = text.replace(mark, in_ascii)
    print(text, end="", flush=True)


def print_json(*objects: dict[str, Any]) -> None:
    """Several objects, such as those of several benchmarks, are joined list by list."""
    joined: dict[str, Any] = {"results": [], "per_topic": [], "comparisons": [], "warnings": []}
    for one in objects:
        for key, value in one.items():
            joined[key] = [*joined.get(key, []), *value] if isinstance(value, list) else value
    # Escaped to ASCII, so that it is valid in any locale.
    print(json.dumps(joined, allow_nan=False), flush=True)


def print_note(text: str) -> None:
    # The error being reported may be that the results cannot be written.
    with suppress(OSError):
        sys.stdout.flush()
    print(text, file=sys.stderr)


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print_note(f"Warning: {plain(warning)}")


def print_floors(broken: Iterable[str]) -> None:
    for floor in broken:
        print_note(f"Floor broken: {plain(floor)}")


def print_error(error: BenchError | OSError) -> int:
    """Give the exit status. A message may quote a file or a reply, so it is made safe to print."""
    if isinstance(error, OSError):
        error = disk_error(error)
    print_note("Error: " + "\n".join(map(plain, str(error).split("\n"))))
    return error.exit_status
