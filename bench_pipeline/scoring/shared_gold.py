"""Two dates' rankings, put on the gold that they share, so that only the answers differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bench_pipeline.arrays import Ints
from bench_pipeline.scoring.rankings.judged import JudgedRanking, Judgments, Probes


class DatedRankings(NamedTuple):
    gold: Judgments
    rankings: Sequence[JudgedRanking]
    """The same systems, in the same order, on both days."""
    shared: Ints
    """The rows of the gold that both days have, in the same order on both."""


@dataclass(frozen=True)
class PairedDates:
    gold: Judgments
    before: Sequence[JudgedRanking]
    after: Sequence[JudgedRanking]


def on_shared_gold(before: DatedRankings, after: DatedRankings) -> PairedDates:
    """The shared gold as the later day has it: grades, studies, seeds and the order of topics."""
    whole, rows = after.gold, after.shared
    study = None if whole.study is None else whole.study[rows]
    seed = None if whole.seed is None else whole.seed[rows]
    gold = Judgments(whole.topics, whole.topic[rows], whole.grade[rows], study, seed)
    then, now = ([_against(gold, day, one) for one in day.rankings] for day in (before, after))
    return PairedDates(gold, [*map(_filled_in, then, now)], [*map(_filled_in, now, then)])


def _against(gold: Judgments, day: DatedRankings, ranking: JudgedRanking) -> JudgedRanking:
    rows, probes = day.shared, ranking.probes
    # A topic that the day lacks has no shared gold, so what stands in for it is never counted.
    own_topic = np.zeros(len(gold.topics), np.int64)
    own_topic[gold.topic] = day.gold.topic[rows]
    new_topic = np.full(len(day.gold.topics), -1)
    new_topic[day.gold.topic[rows]] = gold.topic
    uncredited = ranking.uncredited
    if uncredited is not None:
        topic = new_topic[uncredited[0]]
        uncredited = topic[topic >= 0], uncredited[1][topic >= 0]
    return replace(
        ranking,
        position=ranking.position[rows],
        length=ranking.length[own_topic],
        citable=None if ranking.citable is None else ranking.citable[own_topic],
        lists=ranking.lists and ranking.lists.of(own_topic),
        answered=None if ranking.answered is None else ranking.answered[own_topic],
        uncredited=uncredited,
        probes=probes
        and Probes(probes.indexed[rows], probes.not_indexed[rows], probes.returned[rows]),
    )


def _filled_in(ranking: JudgedRanking, other: JudgedRanking) -> JudgedRanking:
    """A probe that failed on one day shows no change, so the other day's answer stands in."""
    if not (ranking.probes and other.probes):
        return ranking
    own, theirs = ranking.probes, other.probes
    unknown = ~(own.indexed | own.not_indexed)
    seen = other.contradicted_probes | theirs.not_indexed & (ranking.position > 0)
    indexed = own.indexed | unknown & (theirs.indexed | seen)
    not_indexed = own.not_indexed | unknown & ~indexed & theirs.not_indexed
    return replace(ranking, probes=Probes(indexed, not_indexed, own.returned))
