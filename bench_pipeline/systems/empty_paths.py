"""Paths of an `http` or `mcp` system that find nothing in its replies, as a misspelt one does."""

from collections.abc import Iterator, Sequence
from typing import Any

from bench_pipeline.errors import suggestion
from bench_pipeline.systems.template_options import TemplatedOptions
from bench_pipeline.systems.templated import getter

_DEEPEST = 4


def empty_paths(options: TemplatedOptions, bodies: Sequence[Any]) -> Iterator[str]:
    """A sentence for each, with the paths that the replies do have."""
    lists = [hits for hits in map(getter(options.hits), bodies) if isinstance(hits, list)]
    if bodies and not lists:
        yield from _empty("hits", options.hits, bodies, "the reply")
    if not (hits := [hit for one in lists for hit in one]):
        return
    if options.total:
        yield from _empty("total", options.total, bodies, "the reply")
    for name, path in (options.fields.of_the_paper | options.fields.of_the_hit).items():
        setting = f"fields.other.{name}" if name in options.fields.other else f"fields.{name}"
        yield from _empty(setting, path, hits, "any of these hits")


def _empty(setting: str, path: str, values: Sequence[Any], place: str) -> Iterator[str]:
    if any(found is not None for found in map(getter(path), values)):
        return
    known = {other for value in values for other in _paths(value, _DEEPEST)}
    # A field that is there, and null in these few hits, is spelt right.
    if path not in known:
        advice = f" {suggestion(path, known)}" if known else ""
        yield f"`{setting}: {path}` finds nothing in {place}.{advice}"


def _paths(value: Any, depth: int) -> Iterator[str]:
    for key, inner in value.items() if isinstance(value, dict) and depth else ():
        yield from [f"{key}.{rest}" for rest in _paths(inner, depth - 1)] or [key]
