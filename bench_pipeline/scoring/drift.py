"""What changed for each system between two dates, and whether coverage or ranking changed it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bench_pipeline.arrays import Flags, Floats, Ints
from bench_pipeline.scoring.comparisons import (
    MIN_TOPICS_FOR_LEAD,
    UNTESTED,
    paired_differences,
    shows_lead,
)
from bench_pipeline.scoring.evaluation import evaluate
from bench_pipeline.scoring.measures.names import Measure, parse_measure
from bench_pipeline.scoring.rankings.judged import JudgedRanking, Judgments
from bench_pipeline.scoring.relevance import MIN_GRADE, is_relevant
from bench_pipeline.scoring.series import ALL, Row, Series
from bench_pipeline.scoring.shared_gold import PairedDates

_NO_CHANGE = 1e-9
_TOPICS_NAMED = 5
_BLIND_TO_POSITIONS = ("Coverage", "Fill", "CitationValidity")


@dataclass(frozen=True)
class Moves:
    """For each gold paper, what happened to it on one system. Only relevant papers change."""

    position_before: Ints
    position_after: Ints
    changes: dict[str, Flags]
    k: Floats
    """The deepest top that it left, or the shallowest that it entered; infinite for the list."""
    probed: bool
    fall: Floats
    """What it lost in reciprocal rank. Leaving the index counts even if it was not returned."""


def cutoffs_of(measures: Sequence[Measure]) -> list[float]:
    """The cutoffs whose crossing changes a measure. The whole list is an infinite one."""
    tops = {one.k or math.inf for one in measures if one.name not in _BLIND_TO_POSITIONS}
    return sorted(tops or {math.inf})


def moves_of(days: PairedDates, tops: Sequence[float], min_grade: float = MIN_GRADE) -> list[Moves]:
    return [
        _moves(
            days.gold,
            then,
            now,
            np.array(tops if then.ranked and now.ranked else [math.inf]),
            min_grade,
        )
        for then, now in zip(days.before, days.after, strict=True)
    ]


class _Side:
    def __init__(self, gold: Judgments, ranking: JudgedRanking, tops: Floats) -> None:
        position, probes = ranking.position, ranking.probes
        nowhere = np.zeros(len(position), np.bool_)
        self.tops_missed = np.where(position > 0, tops.searchsorted(position), len(tops))
        self.answered = ranking.answered_topics[gold.topic]
        self.indexed = probes.indexed if probes else nowhere
        self.absent = probes.overruled_by(ranking.position).not_indexed if probes else nowhere


def _moves(
    gold: Judgments, before: JudgedRanking, after: JudgedRanking, tops: Floats, min_grade: float
) -> Moves:
    relevant = is_relevant(gold.grade, min_grade)
    then, now = _Side(gold, before, tops), _Side(gold, after, tops)
    left, entered = relevant & then.indexed & now.absent, relevant & then.absent & now.indexed
    compared = relevant & then.answered & now.answered
    ranked_on_both = compared & ~left & ~entered
    fell = now.tops_missed > then.tops_missed
    changes = {
        "left_index": left,
        "entered_index": entered,
        "left_top_k": ranked_on_both & fell,
        "entered_top_k": ranked_on_both & (now.tops_missed < then.tops_missed),
    }
    k = np.where(left | entered, math.inf, np.append(tops, math.inf)[now.tops_missed - fell])
    lost = _reciprocal(before.position) - _reciprocal(after.position)
    fall = np.where(compared, lost, 0) + left * _NO_CHANGE
    probed = bool(before.probes and after.probes)
    return Moves(before.position, after.position, changes, k, probed, fall)


def _reciprocal(position: Ints) -> Floats:
    return np.where(position > 0, 1 / np.maximum(position, 1), 0.0)


def changes_of(
    days: PairedDates,
    moves: Sequence[Moves],
    measures: Sequence[Measure],
    min_fill: float,
    min_grade: float = MIN_GRADE,
    margin: float = 0,
) -> list[Row]:
    """A row a system and measure: the later day less the earlier, paired by topic."""
    gold = days.gold
    then, now = (
        _series(gold, day, measures, min_fill, min_grade) for day in (days.before, days.after)
    )
    # With the papers that left or entered the index taken out of both days, only ranking is left.
    steady_then = _series(
        gold, _without(gold, days.before, moves, "left_index"), measures, 0, min_grade
    )
    steady_now = _series(
        gold, _without(gold, days.after, moves, "entered_index"), measures, 0, min_grade
    )
    probed = {one.system: move.probed for one, move in zip(days.after, moves, strict=True)}
    topics = np.arange(len(gold.topics))
    rows: list[Row] = []
    pairs: list[tuple[Floats, Floats, bool]] = []
    for key in (key for key in now if key in then and now[key].measure.is_mean):
        first, last = then[key].sample(topics), now[key].sample(topics)
        row: Row = {"system": key[0], "measure": key[1], "before": first.mean, "after": last.mean}
        row["reason"] = last.reason or first.reason
        earlier, later = then[key].values, now[key].values
        paired = ~np.isnan(later - earlier)
        if not row["reason"] and not paired.any():
            row["reason"] = "no topic has a value on both dates"
        if not row["reason"]:
            row["before"], row["after"] = (float(v[paired].mean()) for v in (earlier, later))
            steady = (steady_now[key].values - steady_then[key].values)[paired]
            row |= _causes(now[key].measure, row["after"] - row["before"], steady, probed[key[0]])
            row["fell_most"] = _fell_most(gold.topics, earlier, later, now[key].measure)
            pairs.append((later, earlier, now[key].measure.higher_is_better))
        rows.append(row)
    differences = iter(paired_differences(gold.topics, pairs, margin))
    return [_NOT_COMPARED | row | ({} if row["reason"] else next(differences)) for row in rows]


def _fell_most(
    topics: Sequence[str], earlier: Floats, later: Floats, measure: Measure
) -> list[Row]:
    loss = (earlier - later) * (1 if measure.higher_is_better else -1)
    return [
        {"topic": topics[n], "before": float(earlier[n]), "after": float(later[n])}
        for n in np.argsort(-loss, kind="stable")[:_TOPICS_NAMED]
        if loss[n] > _NO_CHANGE
    ]


def lost_its_value(row: Row) -> bool:
    """Coverage has none only where nothing was probed, which says nothing of the system."""
    return row["before"] is not None and row["after"] is None and row["measure"] != "Coverage"


def is_significant_drop(row: Row) -> bool:
    # LastRel also rises when one more paper is found, which is no regression.
    if not shows_lead(row) or row["measure"] == "LastRel":
        return False
    return bool((row["difference"] < 0) == parse_measure(row["measure"]).higher_is_better)


def has_enough_topics(rows: Sequence[Row]) -> bool:
    return any(row["topics"] >= MIN_TOPICS_FOR_LEAD for row in rows)


_NOT_COMPARED: Row = {
    **dict.fromkeys(
        ["difference", "low", "high", "level", "from_coverage", "from_ranking", "cause"]
    ),
    **UNTESTED,
    **{"rough": False, "topics": 0, "wins": [], "ties": [], "losses": [], "fell_most": []},
}


def _causes(measure: Measure, change: float, steady: Floats, probed: bool) -> Row:
    ranking = 0.0 if measure.name == "Coverage" else float(steady.mean())
    if not probed or np.isnan(ranking):
        return {"cause": "unknown" if abs(change) > _NO_CHANGE else None}
    parts = {"coverage": change - ranking, "ranking": ranking}
    parts = {name: part if abs(part) > _NO_CHANGE else 0.0 for name, part in parts.items()}
    causes = [name for name, part in parts.items() if part]
    cause = "both" if len(causes) == len(parts) else next(iter(causes), None)
    return {"cause": cause, "from_coverage": parts["coverage"], "from_ranking": parts["ranking"]}


def _series(
    gold: Judgments,
    rankings: Sequence[JudgedRanking],
    measures: Sequence[Measure],
    min_fill: float,
    min_grade: float,
) -> dict[tuple[str, str], Series]:
    every = evaluate(gold, rankings, measures, min_fill=min_fill, min_grade=min_grade).series
    return {(one.system, str(one.measure)): one for one in every if one.basis == ALL}


def _without(
    gold: Judgments, rankings: Sequence[JudgedRanking], moves: Sequence[Moves], change: str
) -> list[JudgedRanking]:
    return [
        _closing_gaps(gold, ranking, np.flatnonzero(move.changes[change]))
        for ranking, move in zip(rankings, moves, strict=True)
    ]


def _closing_gaps(gold: Judgments, ranking: JudgedRanking, removed: Ints) -> JudgedRanking:
    removed = removed[ranking.position[removed] > 0]
    start = gold.topic << 32
    gaps = np.sort((start | ranking.position)[removed])
    above = np.searchsorted(gaps, start | ranking.position) - np.searchsorted(gaps, start)
    position = ranking.position - above
    position[removed] = 0
    length = ranking.length - np.bincount(gold.topic[removed], minlength=len(gold.topics))
    citable = None if ranking.citable is None else np.minimum(ranking.citable, length)
    return replace(ranking, position=position, length=length, citable=citable)
