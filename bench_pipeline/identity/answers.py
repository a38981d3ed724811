"""The user's yes or no on pairs of records, applied to the gold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Ints, first_with_key, numbered, paired, places_in, with_columns
from bench_pipeline.identity.columns import CONTAINER_DOI
from bench_pipeline.identity.grouping import join_rows
from bench_pipeline.identity.record_keys import NOT_SAME_AS, SAME_AS, record_keys


class MatchAnswer(NamedTuple):
    topic: str
    gold: str
    """A `gold_id`, or between gold rows the key of the first."""
    record: str
    """The key of the other record."""
    same: bool
    within_gold: bool = False
    origin: str = ""


def regrouped_by_answers(
    gold: pa.Table, given: pa.Table, first: Ints, answers: Sequence[MatchAnswer]
) -> tuple[pa.Table, Ints]:
    """The gold rows and their groups, after the answers about pairs of gold rows."""
    if not (answers := [answer for answer in answers if answer.within_gold]):
        return gold, first
    rows = np.flatnonzero(places_in(gold["topic"], pa.array([a.topic for a in answers])) >= 0)
    named: dict[tuple[str, str], list[int]] = defaultdict(list)
    topics = gold["topic"].take(rows).to_pylist()
    for row, topic, key in zip(rows.tolist(), topics, record_keys(given.take(rows)), strict=True):
        named[topic, key].append(row)
    labels, split = first.copy(), np.zeros(len(first), dtype=np.bool_)
    joins = []
    for number, answer in enumerate(answers):
        ours, theirs = named[answer.topic, answer.gold], named[answer.topic, answer.record]
        if ours and theirs and answer.same:
            joins.append((ours[0], theirs[0]))
        elif ours and (theirs := [row for row in theirs if row != ours[0]]):
            split |= first == first[theirs[0]]
            labels[theirs] = len(first) + number
    first = join_rows(first_with_key(labels), *np.array(joins, np.int64).reshape(-1, 2).T)
    return _with_shared_dois_marked(gold, first, np.flatnonzero(split)), first


def _with_shared_dois_marked(gold: pa.Table, first: Ints, rows: Ints) -> pa.Table:
    """A DOI that two papers have, by the user's word, is a container."""
    keys = paired(*(numbered(gold[name].take(rows))[0] for name in ("topic", "doi")))
    leaders = first_with_key(keys)
    shared = np.zeros(len(gold), dtype=np.bool_)
    shared[rows] = np.isin(leaders, leaders[first[rows] != first[rows[leaders]]])
    known = gold[CONTAINER_DOI] if CONTAINER_DOI in gold.column_names else None
    return with_columns(gold, **{CONTAINER_DOI: pc.if_else(shared, gold["doi"], known)})


def with_answers(papers: pa.Table, answers: Sequence[MatchAnswer]) -> pa.Table:
    """The merged gold with the answers about hits, so that they reach whatever matches it."""
    keys: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for answer in answers:
        if not answer.within_gold:
            keys[answer.topic, answer.gold, answer.same].append(answer.record)
    gold = list(zip(papers["topic"].to_pylist(), papers["gold_id"].to_pylist(), strict=True))
    columns = {
        name: pa.array([keys.get((*paper, same)) for paper in gold], pa.list_(pa.string()))
        for name, same in ((SAME_AS, True), (NOT_SAME_AS, False))
    }
    return with_columns(papers, **columns)
