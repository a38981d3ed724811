"""The distinct papers at the top of the systems' rankings."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Ints, numbered, paired, places_in, run_starts, with_columns
from bench_pipeline.identity.grouping import group_records, merge_records
from bench_pipeline.identity.matching import match_gold
from bench_pipeline.scoring.judging.labels import HIT_KEY, Labels, in_gold
from bench_pipeline.scoring.rankings.judged import JudgedRanking
from bench_pipeline.scoring.series import Row

_ABSENT = np.iinfo(np.int64).max


@dataclass(frozen=True)
class TopPapers:
    papers: pa.Table
    """A row a paper of a topic, with the identifiers of all its hits."""
    position: Ints
    """A row a system and a column a paper: its best position there, or 0."""
    hits: pa.Table
    paper_of_hit: Ints


def top_hits(pools: Iterable[pa.Table], k: int, empty: pa.Table) -> pa.Table:
    parts = (pool.filter(pc.field("position") <= k) for pool in pools)
    return pa.concat_tables([empty, *parts]).combine_chunks()


def distinct_papers(hits: pa.Table, systems: Sequence[str]) -> TopPapers:
    if not len(hits):
        return TopPapers(hits, np.zeros((len(systems), 0), np.int64), hits, np.arange(0))
    records, first = group_records(hits, numbered(hits["topic"])[0])
    heads, paper = np.unique(first, return_inverse=True)
    position = np.full((len(systems), len(heads)), _ABSENT)
    system = places_in(hits["system"], pa.array(systems))
    np.minimum.at(position, (system, paper), hits["position"].to_numpy())
    position[position == _ABSENT] = 0
    return TopPapers(merge_records(records, first).take(heads), position, hits, paper)


def labels_of_hits(hits: pa.Table, labels: Labels) -> Ints:
    """For each hit, its paper in the labels, or -1."""
    if not len(labels.hits) or not len(hits):
        return np.full(len(hits), -1)
    judged = labels.hits.select(HIT_KEY)
    both = pa.concat_tables([hits.select(HIT_KEY).cast(judged.schema), judged])
    lists = numbered(pa.array(paired(numbered(both["system"])[0], numbered(both["topic"])[0])))[0]
    keys = pa.array(paired(lists, both["position"].to_numpy().astype(np.int64)))
    found = places_in(keys[: len(hits)], keys[len(hits) :])
    return np.where(found >= 0, labels.hits["paper"].to_numpy()[found], -1)


def overlaps(top: TopPapers, topic: Ints, rankings: Sequence[JudgedRanking], k: int) -> list[Row]:
    """The rows of `top_overlap`. A failed request says nothing of what a system would return."""
    rows = []
    for (one, ours), (other, theirs) in combinations(
        zip(rankings, top.position > 0, strict=True), 2
    ):
        counted = (one.answered_topics & other.answered_topics)[topic]
        rows.append(
            {
                "system": one.system,
                "rival": other.system,
                "k": k,
                "shared": int((counted & ours & theirs).sum()),
                "only_system": int((counted & ours & ~theirs).sum()),
                "only_rival": int((counted & ~ours & theirs).sum()),
            }
        )
    return rows


def positions_in(papers: pa.Table, pools: Iterable[pa.Table], tiers: Collection[str]) -> Ints:
    """The best position at which each paper would be credited if it were judged, or 0."""
    numbers = np.arange(len(papers))
    as_gold = with_columns(papers, gold_id=numbers, grade=np.zeros_like(numbers))
    best = np.full(len(papers), _ABSENT)
    for pool in pools:
        if len(papers) and len(pool := pool.filter(~in_gold(pool))):
            rows, paper, _ = match_gold(pool, as_gold, tiers)
            deciding = run_starts(rows)
            np.minimum.at(best, paper[deciding], pool["position"].to_numpy()[rows[deciding]])
    return np.where(best == _ABSENT, 0, best)


def urgency(position: Ints, focus: int, rival: int) -> Ints:
    """From 0, for the papers whose grade can do most to a verdict.

    First come those that only one side of the headline comparison has, then those that any system
    lacks, then those that all have at different ranks. The rest change no system's order.
    """
    has = position > 0
    reasons = [has[focus] != has[rival], ~has.all(axis=0), (position != position[0]).any(axis=0)]
    return np.select(reasons, [0, 1, 2], 3)
