"""Whether grades for the unjudged hits could overturn a difference between two systems."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bench_pipeline.arrays import Flags, Floats, Ints
from bench_pipeline.scoring.comparisons import paired_differences, shows_lead
from bench_pipeline.scoring.evaluation import evaluate
from bench_pipeline.scoring.judging.extended import with_hits, with_papers
from bench_pipeline.scoring.measures.names import Measure
from bench_pipeline.scoring.rankings.judged import JudgedRanking, Judgments
from bench_pipeline.scoring.series import Row

BOUNDED_MEASURES = ("P", "R", "Success")
"""Those for which no grading is worse than the worst that is tried."""


def worst_case(
    gold: Judgments,
    sides: Sequence[JudgedRanking],
    topic: Ints,
    position: Ints,
    measure: Measure,
    min_grade: float,
    family: int,
) -> Row:
    """The leader's margin over the other of `sides`, if the unjudged papers went against it.

    `topic` and the two rows of `position` describe those papers. Each topic takes the worst of four
    gradings: none is relevant, or those that only the other has, or also those that it ranks
    higher, or all that it has.
    """
    ours, theirs = position
    alone, has = (theirs > 0) & (ours == 0), theirs > 0
    sign = 1 if measure.higher_is_better else -1
    best = max(gold.grade.max(initial=0), min_grade, measure.min_grade or 0)

    def margins(relevant: Flags) -> Floats:
        longer = with_papers(gold, topic[relevant], np.full(relevant.sum(), best))
        rows = len(gold.topic) + np.arange(relevant.sum())
        rankings = [
            with_hits(longer, side, rows[places > 0], places[places > 0])
            for side, places in zip(sides, position[:, relevant], strict=True)
        ]
        series = evaluate(longer, rankings, [measure], min_grade=min_grade).series
        leader, other = (one.values for one in series if one.measure == measure)
        return sign * (leader - other)

    gradings = (np.zeros_like(has), alone, alone | (has & (theirs < ours)), has)
    worst = np.fmin.reduce([margins(relevant) for relevant in gradings])
    # The other members of the family only set the level, so they need no values.
    others = [(np.full_like(worst, np.nan), worst, True)] * (family - 1)
    margin = float(np.nanmean(worst)) if not np.isnan(worst).all() else None
    holds = False
    if margin is not None and margin > 0:
        pair = (worst, np.zeros_like(worst), True)
        holds = shows_lead(paired_differences(gold.topics, [pair, *others])[0])
    return {"worst_margin": margin, "lead_holds": holds}


def without(
    gold: Judgments, ranking: JudgedRanking, withdrawn: Flags
) -> tuple[Judgments, JudgedRanking]:
    """As if these judgments had not been made."""
    kept = ~withdrawn
    fewer = replace(
        gold,
        topic=gold.topic[kept],
        grade=gold.grade[kept],
        study=None if gold.study is None else gold.study[kept],
        seed=None if gold.seed is None else gold.seed[kept],
    )
    return fewer, replace(ranking, position=ranking.position[kept])
