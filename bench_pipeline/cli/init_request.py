"""What `init` was asked to write, and the checks that need no file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TypeVar

from bench_pipeline.cli.init_exports import Export
from bench_pipeline.cli.init_strategies import StrategyFile
from bench_pipeline.config.fields import check_benchmark_name
from bench_pipeline.errors import InputError
from bench_pipeline.formats.read_options import DEFAULTS, ReadOptions

T = TypeVar("T")


@dataclass(frozen=True)
class InitRequest:
    name: str
    gold: Path | None = None
    options: ReadOptions = DEFAULTS
    topic_file: Path | None = None
    queries: Sequence[str] = ()
    strategies: Sequence[StrategyFile] = ()
    exports: Sequence[Export] = ()
    cutoff: date | int | None = None

    def __post_init__(self) -> None:
        read_flag("NAME", self.name, check_benchmark_name)
        if not all(query.strip() for query in self.queries):
            raise InputError("A --query is empty. Write it, or leave it out.")
        if self.gold:
            return
        if not (self.topic_file or self.queries or self.strategies or self.exports):
            raise InputError(
                "There is nothing to start from. Give the papers to find with --gold FILE. To "
                "judge the results afterwards, give only the questions, with --query or --topics."
            )
        if self.options.columns or self.options.highest:
            raise InputError(
                "--column, --tag and --conflicts say how to read the gold. Add --gold FILE, or "
                "leave them out."
            )

    @property
    def has_only_sets(self) -> bool:
        """Whether every system is a strategy or an export, so that nothing is ranked."""
        return bool(self.strategies or self.exports) and not self.queries


def read_flag(flag: str, text: str | None, read: Callable[[str], T]) -> T | None:
    try:
        return None if text is None else read(text)
    except ValueError as error:
        raise InputError(f"{flag}: {error}.") from None
