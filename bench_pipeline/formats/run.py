"""Result lists, from files of any format."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Floats, Ints, count_within, numbered
from bench_pipeline.formats.bylines import bylines_of
from bench_pipeline.formats.papers import papers_of, unidentified
from bench_pipeline.formats.records import Records, refuse, rows_where
from bench_pipeline.formats.tables.cell_values import numbers, topic_column
from bench_pipeline.identity.identifiers import KINDS, Kind
from bench_pipeline.scoring.measures.conventions import Order
from bench_pipeline.scoring.rankings.tie_breaking import IdRows, ranked_rows


@dataclass
class RunFile:
    hits: pa.Table
    """`topic` (null where the file has none), `rank` from 1, `score` and the paper columns,
    topic by topic in ranking order. Repeats are kept."""
    lengths: dict[str | None, int]
    """The hits under each `topic`, in the same order. A list can be named and empty."""
    warnings: list[str]

    def list_numbers(self) -> Ints:
        """For each hit, the place of its list in `lengths`."""
        return np.repeat(np.arange(len(self.lengths)), list(self.lengths.values()))


def run_of(records: Records, ids: Kind | None = None, order: Order = "score") -> RunFile:
    papers, topics = papers_of(records, ids, "run"), topic_column(records)
    if topics.null_count < len(topics):
        records.fault(rows_where(topics.is_null()), "no topic. Fill it in on every row.")
    scores, ranks = _ordering(records, "score"), _ordering(records, "rank")
    refuse(records.faults)
    records.warn(
        unidentified(papers), "no identifier and no title. It keeps its place, but cannot match."
    )
    if not len(records):
        records.warnings.append(
            f"{records.path} lists no results. Check that it is the right file."
        )
    codes, names = numbered(topics)
    rows = _ranking(records, names, codes, scores, ranks, order)
    codes = codes[rows]
    if order == "score" and scores is not None and ranks is not None:
        records.warn(
            rows[1:][(np.diff(ranks[rows]) < 0) & (np.diff(codes) == 0)][:1],
            "the ranks and the scores disagree, and the highest score was put first. To go by "
            "rank, remove the score column.",
        )
    hits = pa.table(
        {
            "topic": topics,
            "score": pa.nulls(len(records), pa.float64()) if scores is None else scores,
            **dict(zip(papers.column_names, papers.columns, strict=True)),
            **(bylines_of(records) if "author" in records or "journal" in records else {}),
        }
    )
    if (np.diff(rows) != 1).any():
        hits = hits.take(rows)
    hits = hits.add_column(1, "rank", pa.array(count_within(codes)))
    lengths = dict(zip(names.to_pylist(), np.bincount(codes).tolist(), strict=True))
    lengths |= {name: 0 for name in records.topics if name not in lengths}
    return RunFile(hits, lengths, records.warnings)


def _ordering(records: Records, name: str) -> np.ndarray | None:
    if name not in records:
        return None
    blank = rows_where(records.table[name].is_null(nan_is_null=True))
    other = "rank" if name == "score" else "score"
    if len(blank) == len(records) and other in records and not records.table[other].null_count:
        return None
    known_faults = len(records.faults)
    values = numbers(records, name, whole=name == "rank")
    if len(records.faults) == known_faults:
        records.fault(
            np.flatnonzero(np.isnan(values)),
            f"the {name} is missing or NaN. Give every row a number, or remove the column.",
        )
    return values


def _ranking(
    records: Records,
    topics: pa.Array,
    topic: Ints,
    scores: Floats | None,
    ranks: Floats | None,
    order: Order,
) -> Ints:
    """The rows by topic, and then from best to worst."""
    if scores is None:
        # Without scores there are no tied scores for a convention to settle.
        scores = np.zeros(len(records)) if ranks is None else -ranks
        order = "file" if order == "file" else "score"
    written = pa.chunked_array([], pa.string())
    if order == "score_then_id":
        written = pc.coalesce(*(records.text(name) for name in ("id", *KINDS)))
    rows = ranked_rows(IdRows(topics, topic.astype(np.int32), written, scores, ranks), order)
    return np.arange(len(records)) if rows is None else rows
