"""One run from several files, since databases export a search in batches."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import count_within, numbered
from bench_pipeline.errors import InputError
from bench_pipeline.formats.records import Records
from bench_pipeline.formats.run import RunFile, run_of
from bench_pipeline.formats.tables.cell_values import numbers
from bench_pipeline.identity.identifiers import KINDS, Kind
from bench_pipeline.scoring.measures.conventions import Order
from bench_pipeline.wording import Serious


def run_of_batches(
    files: Sequence[Records], ids: Kind | None = None, order: Order = "score"
) -> RunFile:
    """Each topic's list goes on from file to file. Scores or ranks that all have come first."""
    batches = [(records, run_of(records, ids, order)) for records in files]
    if len(batches) == 1:
        return batches[0][1]
    warnings = [warning for _, run in batches for warning in run.warnings]
    filled = [(records, run) for records, run in batches if len(records)] or batches[:1]
    if all("rank" in records for records, _ in filled):
        filled.sort(key=lambda batch: _first_rank(batch[0]))
    runs = {records.path: run for records, run in filled}
    _check_topics(runs)
    hits = pa.concat_tables([run.hits for run in runs.values()], promote_options="default")
    topic, names = numbered(hits["topic"])
    by_score = order != "file" and not hits["score"].null_count
    rows = np.lexsort((-np.asarray(hits["score"]), topic) if by_score else (topic,))
    hits = hits.take(rows).set_column(1, "rank", pa.array(count_within(topic[rows])))
    lengths = dict(zip(names.to_pylist(), np.bincount(topic).tolist(), strict=True))
    lengths |= {name: 0 for _, run in batches for name in run.lengths if name not in lengths}
    # A database's export names no topic or has no ranks, and may overlap another in any order.
    rankings = {
        records.path: run.hits
        for records, run in filled
        if "topic" in records and ("score" in records or "rank" in records)
    }
    return RunFile(hits, lengths, _rival_rankings(rankings) + warnings + _copies(runs))


def _first_rank(records: Records) -> float:
    return float(np.nan_to_num(numbers(records, "rank", whole=True)).min(initial=np.inf))


def _check_topics(runs: dict[Path, RunFile]) -> None:
    unnamed = [path for path, run in runs.items() if None in run.lengths]
    if named := [path for path in runs if unnamed and path not in unnamed]:
        raise InputError(
            f"{unnamed[0]} names no topic, though {named[0]} does. Add a `topic` column, or take "
            "the file out."
        )


def _copies(runs: dict[Path, RunFile]) -> list[str]:
    """A batch that was exported twice often stands where the next one should."""
    firsts: dict[tuple[object, ...], Path] = {}
    warnings = []
    for path, run in runs.items():
        papers = run.hits.drop_columns("score")
        first = firsts.setdefault((len(papers), str(papers[:1].to_pylist())), path)
        if first != path and runs[first].hits.drop_columns("score").equals(papers):
            warnings.append(
                f"{path} holds the same records as {first.name}. Check that no batch is missing."
            )
    return warnings


def _rival_rankings(rankings: dict[Path, pa.Table]) -> list[str]:
    """Where the batches of one run overlap, the papers have the same scores and the same order."""
    if len(rankings) < 2:
        return []
    shared = _in_two_files(list(rankings.values()))
    one, other, rank = (np.asarray(shared[n]) for n in ("file_first", "file_last", "rank_min_last"))
    topic, _ = numbered(shared["topic"])
    rescored = pc.not_equal(shared["score_max_first"], shared["score_max_last"]).fill_null(False)
    same_lists = (np.diff([one, other, topic]) == 0).all(axis=0)
    swapped = np.flatnonzero(same_lists & (np.diff(rank) < 0))
    paths = list(rankings)
    return [
        Serious(
            f"{paths[one[row]]} and {paths[other[row]].name} were merged as batches of one run, "
            "but they rank the same papers differently. If they are different systems, give each "
            "file as a system of its own."
        )
        for row in np.union1d(np.flatnonzero(np.asarray(rescored)), swapped)[:1]
    ]


def _in_two_files(files: list[pa.Table]) -> pa.Table:
    """Each such paper's best place in the first and the last file, in the order of the first."""
    hits = pa.concat_tables(
        one.select(["topic", "rank", "score"])
        .append_column("paper", pc.coalesce(*(one[kind] for kind in KINDS)))
        .append_column("file", pa.repeat(number, len(one)))
        for number, one in enumerate(files)
    )
    ends = [(name, end) for name in ("file", "rank_min", "score_max") for end in ("first", "last")]
    return (
        hits.filter(pc.field("topic").is_valid() & pc.field("paper").is_valid())
        .group_by(["file", "topic", "paper"])
        .aggregate([("rank", "min"), ("score", "max")])
        .sort_by("file")
        .group_by(["topic", "paper"], use_threads=False)
        .aggregate(ends)
        .filter(pc.field("file_first") != pc.field("file_last"))
        .sort_by([(n, "ascending") for n in ("file_first", "file_last", "topic", "rank_min_first")])
    )
