"""The strategies given to `init`, and a summary of how each was read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.config.benchmark import QueryFile
from bench_pipeline.config.fields import check_name
from bench_pipeline.errors import InputError
from bench_pipeline.pipeline.strategies.warnings import lines_named
from bench_pipeline.pipeline.topics import query_text
from bench_pipeline.strategies.reading import read_strategy
from bench_pipeline.strategies.tree import Strategy, StrategyError, inexact_translation
from bench_pipeline.wording import counted


class StrategyFile(NamedTuple):
    name: str | None
    """That of its system. With none, it goes to `pubmed`."""
    path: Path
    strategy: Strategy


def strategies_from_flags(flags: Sequence[str], needs_names: bool) -> list[StrategyFile]:
    files = [_read(flag, needs_names or len(flags) > 1) for flag in flags]
    if repeated := [name for name, count in Counter(f.name for f in files).items() if count > 1]:
        raise InputError(
            f"Two strategies would be called '{repeated[0]}'. Name them, as in "
            "--strategy old=v1.txt --strategy new=v2.txt."
        )
    return files


def _read(flag: str, needs_name: bool) -> StrategyFile:
    named = None if Path(flag).exists() else re.fullmatch(r"([^=/\\]+)=(.+)", flag)
    path = Path(named[2] if named else flag)
    name = named[1] if named else re.sub(r"[^\w.-]+", "-", path.stem) if needs_name else None
    try:
        if name:
            check_name(name)
    except ValueError as error:
        raise InputError(f"--strategy: {error}. Write it as NAME=FILE.") from None
    text = query_text(QueryFile.model_construct(file=path), lambda _: None).text
    try:
        return StrategyFile(name, path, read_strategy(text))
    except StrategyError as error:
        raise InputError(f"{path}, {error}") from None


def strategy_summary(file: StrategyFile) -> Iterator[str]:
    strategy = file.strategy
    size = counted(len(strategy.lines), "line")
    form = f"one PubMed query, to be tested as {size}" if strategy.verbatim else None
    yield f"Read {form or f'{size} in the syntax of {strategy.syntax}'} from {file.path}"
    if (fit := strategy.fits[strategy.last]) != "exact":
        inexact = [line.number for line in strategy.lines if line.caveats]
        yield f"  Not translated exactly: {lines_named(inexact)}. So {inexact_translation(fit)}"
    if unused := [line.number for line in strategy.lines if line.number not in strategy.used]:
        yield f"  Never used by line {strategy.last}, which is the search: {lines_named(unused)}"
    yield from (f"  Passed over, as it holds no search: {text}" for text in strategy.comments)
