"""A system's doubtful matches, and the misses that one of its hits may have been."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, Ints, flags, numbered, paired, places_in, whole
from bench_pipeline.identity.columns import (
    CONTAINER_DOI,
    has_column,
    kinds_held,
    present,
    titles_of,
    years_of,
)
from bench_pipeline.identity.false_ids import Evidence, evidence_of
from bench_pipeline.identity.folded_titles import fold_title, with_unmarked
from bench_pipeline.identity.grouping import MOST_YEARS_APART
from bench_pipeline.identity.identifiers import KINDS, TRUE_KINDS
from bench_pipeline.identity.likeness import numbered_apart, related
from bench_pipeline.identity.matching import answered, sharing
from bench_pipeline.identity.record_keys import NOT_SAME_AS, SAME_AS
from bench_pipeline.identity.titles import title_checksums
from bench_pipeline.scoring.review.near_titles import near_titles
from bench_pipeline.scoring.review.pairs import DOUBTFUL_MATCH, NEAR_MISS, TWO_PMIDS, side_by_side

REVIEWED_COLUMNS = [
    *("system", "topic", "position", "gold_id", "matched_by"),
    *(*KINDS, "other_ids", "title", "other_titles", "published", CONTAINER_DOI),
]
MOST_FOR_A_MISS = 3
_SHORTEST_TITLE = 15
"""Letters. Unrelated papers share shorter ones, such as "Editorial" and "Authors' reply"."""
_BY_TITLE = ("title", "folded_title")
_NAMES = {"pmid": "PMID", "doi": "DOI", "other": "identifier"}


class _Pair(NamedTuple):
    gold_row: int
    row: int
    kind: str
    reason: str
    answer: str | None = None


def pairs_to_review(pool: pa.Table, gold: pa.Table) -> pa.Table:
    """For whole topics of one system's pool, the pairs to review and those that were answered."""
    topic, topics = numbered(pool["topic"])
    gold = gold.filter(places_in(gold["topic"], topics) >= 0)
    gold_topic = places_in(gold["topic"], topics)
    rows = np.flatnonzero(present(pool, "gold_id"))
    names = pc.unique(gold["gold_id"])
    gold_rows = places_in(
        pa.array(paired(topic[rows], places_in(pool["gold_id"].take(rows), names))),
        pa.array(paired(gold_topic, places_in(gold["gold_id"], names))),
    )
    counts = gold["grade"].to_numpy() > 0
    missed = counts.copy()
    missed[gold_rows] = False
    found = [
        *_answered(pool, gold),
        *_doubtful(pool, rows[counts[gold_rows]], gold, gold_rows[counts[gold_rows]]),
        *_near_misses(pool, topic, gold, gold_topic, missed),
    ]
    # An answer comes first, and settles the pair.
    pairs = sorted({pair[:2]: pair for pair in reversed(found)}.values())
    return side_by_side(
        gold,
        np.array([pair.gold_row for pair in pairs]),
        pool,
        np.array([pair.row for pair in pairs]),
        kind=[pair.kind for pair in pairs],
        reason=[pair.reason for pair in pairs],
        one_paper=[pair.kind == DOUBTFUL_MATCH for pair in pairs],
        answer=[pair.answer for pair in pairs],
    )


def _answered(pool: pa.Table, gold: pa.Table) -> Iterator[_Pair]:
    for column, kind, answer in ((SAME_AS, DOUBTFUL_MATCH, "yes"), (NOT_SAME_AS, NEAR_MISS, "no")):
        if has_column(gold, column):
            for row, gold_row in zip(*answered(pool, gold, column), strict=True):
                yield _Pair(int(gold_row), int(row), kind, f"You answered {answer}.", answer)


def _doubtful(pool: pa.Table, rows: Ints, gold: pa.Table, gold_rows: Ints) -> Iterator[_Pair]:
    tiers = pool["matched_by"].take(rows)
    ours, theirs = whole(pool["title"].take(rows)), whole(gold["title"].take(gold_rows))
    # Only these can be doubtful, and the rest are spared the slow look.
    suspect = (places_in(tiers, pa.array(_BY_TITLE)) >= 0) & (
        ((kinds_held(pool)[rows] & kinds_held(gold)[gold_rows]) > 0)
        | (np.array(_years_apart(pool, rows, gold, gold_rows)) > 1)
        | flags(pc.less(pc.utf8_length(theirs), 3 * _SHORTEST_TITLE))
    )
    suspect |= flags(pc.not_equal(pool["pmid"].take(rows), gold["pmid"].take(gold_rows)))
    titled = flags(ours.is_valid()) & flags(theirs.is_valid())
    suspect |= titled & (title_checksums(ours) != title_checksums(theirs))
    rows, gold_rows, tiers = rows[suspect], gold_rows[suspect], tiers.filter(suspect).to_pylist()
    gaps = _years_apart(pool, rows, gold, gold_rows)
    said = zip(evidence_of(pool, rows), evidence_of(gold, gold_rows), tiers, gaps, strict=True)
    for row, gold_row, each in zip(rows.tolist(), gold_rows.tolist(), said, strict=True):
        if reason := _why_doubtful(*each):
            yield _Pair(gold_row, row, DOUBTFUL_MATCH, reason)


def _why_doubtful(hit: Evidence, gold: Evidence, tier: str, years: int) -> str | None:
    if tier in _BY_TITLE:
        if hit.shares_an_id(gold):
            return None
        if hit.differs_in(gold, "doi"):
            return "The titles are the same, but the DOIs differ, as a preprint's does."
        if hit.differs_in(gold, *TRUE_KINDS):
            return "The titles are the same, but the identifiers differ."
        if years > 1:
            return f"Only the titles match, and the years are {years} apart."
        if max(map(len, map(fold_title, gold.titles)), default=0) < _SHORTEST_TITLE:
            return "Only the titles match, and they are short."
    elif tier in _NAMES and hit.is_unlike(gold):
        return f"The {_NAMES[tier]} is the same, but the titles are unlike."
    elif tier in _NAMES and hit.differs_in(gold, "pmid"):
        return f"The {_NAMES[tier]} is the same, but the PMIDs differ."
    return None


def _near_misses(
    pool: pa.Table, topic: Ints, gold: pa.Table, gold_topic: Ints, missed: Flags
) -> Iterator[_Pair]:
    wanted = titles_of(gold)
    wanted = wanted.where(missed[wanted.rows])
    free = ~present(pool, "gold_id")
    candidates: dict[tuple[int, int], int] = {}
    if len(wanted.rows):
        offered = titles_of(pool)
        offered = offered.where((free & np.isin(topic, gold_topic[wanted.rows]))[offered.rows])
        near = near_titles(with_unmarked(wanted), gold_topic, with_unmarked(offered), topic)
        candidates = {(gold_row, row): score for gold_row, row, score in sorted(near)}
    if has_column(pool, CONTAINER_DOI) or has_column(gold, CONTAINER_DOI):
        for row, gold_row in zip(*sharing(pool, gold, "doi"), strict=True):
            if missed[gold_row] and free[row]:
                candidates.setdefault((int(gold_row), int(row)), 0)
    best_first = sorted(candidates, key=lambda pair: (-candidates[pair], pair))
    gold_rows, rows = np.array(best_first, np.int64).reshape(-1, 2).T
    gaps = _years_apart(pool, rows, gold, gold_rows)
    said = zip(evidence_of(pool, rows), evidence_of(gold, gold_rows), gaps, strict=True)
    listed: Counter[int] = Counter()
    for pair, (hit, paper, years) in zip(best_first, said, strict=True):
        if listed[pair[0]] < MOST_FOR_A_MISS and (
            reason := _why_missed(hit, paper, years)
            if candidates[pair]
            else _in_container(hit, paper)
        ):
            # Where the user has to choose among a container's papers, all of them are needed.
            listed[pair[0]] += bool(paper.titles)
            yield _Pair(*pair, NEAR_MISS, reason)


def _in_container(hit: Evidence, gold: Evidence) -> str | None:
    pairs = [(ours, theirs) for ours in hit.titles for theirs in gold.titles]
    if hit.differs_in(gold, "pmid") or (pairs and not any(related(*pair) for pair in pairs)):
        return None
    return "The DOI is the same, but other papers have it too."


def _why_missed(hit: Evidence, gold: Evidence, years: int) -> str | None:
    pairs = [(ours, theirs) for ours in hit.titles for theirs in gold.titles]
    if hit.differs_in(gold, *KINDS) and pairs and all(numbered_apart(*pair) for pair in pairs):
        return None
    if hit.differs_in(gold, "pmid"):
        return TWO_PMIDS
    if not any(fold_title(ours) == fold_title(theirs) for ours, theirs in pairs):
        return "The titles are nearly the same."
    if years > MOST_YEARS_APART:
        return f"The titles are the same, but the years are {years} apart."
    return "The titles are the same, but two gold papers have it, or `match` leaves titles out."


def _years_apart(pool: pa.Table, rows: Ints, gold: pa.Table, gold_rows: Ints) -> list[int]:
    """0 where either year is not known."""
    ours, theirs = years_of(pool, rows), years_of(gold, gold_rows)
    return list((abs(ours - theirs) * (ours > 0) * (theirs > 0)).tolist())
