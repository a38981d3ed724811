"""What `score` was asked to read, and what it has to say about any run."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, Union

from bench_pipeline.errors import InputError
from bench_pipeline.formats.mapped_columns import Columns
from bench_pipeline.formats.opening import read_head
from bench_pipeline.identity.identifiers import Kind
from bench_pipeline.scoring.measures.conventions import Order
from bench_pipeline.scoring.rankings.judged import JudgedRanking, Judgments
from bench_pipeline.scoring.rankings.lists import BoundLists, Topics, bind_lists
from bench_pipeline.scoring.rankings.own_ids import own_id_warnings
from bench_pipeline.wording import Minor, duplicates_dropped

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = Union[
    str,
    os.PathLike[str],
    "pd.DataFrame",
    Mapping[Any, Mapping[Any, float]],
    Mapping[Any, Collection[Any]],
]


@dataclass(frozen=True)
class ScoreRequest:
    gold: object
    """A Path, or else data in memory. So is each run."""
    runs: Mapping[str, object]
    order: Order
    ids: Kind | None
    min_grade: float
    depth: int | None
    encoding: str | None = None
    matches: Sequence[Path] = ()
    review_sheet: Path | None = None
    ignore_identical_ids: bool = False
    columns: Columns | None = None
    run_columns: Columns | None = None
    highest: bool = False
    ranked: bool = True

    @property
    def gold_name(self) -> str:
        return str(self.gold) if isinstance(self.gold, Path) else "the gold"

    def run_name(self, system: str) -> str:
        run = self.runs[system]
        return str(run) if isinstance(run, Path) else f"the run '{system}'"


class Judged(NamedTuple):
    gold: Judgments
    rankings: list[JudgedRanking]
    warnings: list[str]


class JudgedRun(NamedTuple):
    ranking: JudgedRanking
    warnings: list[str]


def path_or_data(data: object) -> object:
    if not isinstance(data, str | os.PathLike):
        return data
    path = Path(data)
    if path.is_fifo():
        raise InputError(f"{path} is a pipe, which cannot be read twice. Save it to a file.")
    if path.is_file():
        # A file that cannot be opened or unpacked is refused before the readers are imported.
        read_head(path)
    return path


def named_runs(runs: object) -> dict[str, object]:
    if isinstance(runs, Mapping) and any(map(_is_whole_run, runs.values())):
        return {str(name): path_or_data(run) for name, run in runs.items()}
    listed = [*map(path_or_data, runs if isinstance(runs, list | tuple) else [runs])]
    if not listed:
        raise InputError("There is no run to score. Give at least one.")
    # Files of one stem are told apart by their endings or their folders.
    for spell in (_stem, lambda path: path.name, _in_folder, Path.as_posix):
        names = [
            spell(run) if isinstance(run, Path) else f"run{number if len(listed) > 1 else ''}"
            for number, run in enumerate(listed, 1)
        ]
        if len(set(names)) == len(names):
            return dict(zip(names, listed, strict=True))
    raise InputError(f"{max(names, key=names.count)} is given twice. Give each run once.")


def _stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def _in_folder(path: Path) -> str:
    return f"{path.resolve().parent.name}/{_stem(path)}"


def _is_whole_run(value: object) -> bool:
    """As against one topic's hits, which are ids or scores."""
    if isinstance(value, Mapping):
        first = next(iter(value.values()), None)
        return isinstance(first, Collection) and not isinstance(first, str)
    return isinstance(value, str | os.PathLike) or hasattr(value, "columns")


def bind_run(
    request: ScoreRequest,
    system: str,
    lengths: Mapping[str | None, int],
    topics: Sequence[str],
    unnamed: bool = False,
) -> BoundLists:
    """With no spec to list a topic's queries, it has as many as the run answers."""
    gold = Topics("the gold", dict.fromkeys(topics), unnamed)
    lists = bind_lists(request.run_name(system), lengths, gold)
    lists.require_shared_topic()
    return lists


def identical_id_warnings(request: ScoreRequest, system: str, count: int) -> Iterator[str]:
    found = own_id_warnings(count, request.ignore_identical_ids, "--ignore-identical-ids")
    return (f"{system}: {text}" for text in found)


def repeat_warnings(request: ScoreRequest, system: str, repeats: int) -> Iterator[str]:
    if repeats:
        yield Minor(f"{system}: {duplicates_dropped(repeats, request.ranked)}")
