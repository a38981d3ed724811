"""P@k from a model's labels, corrected by a person's labels on a random sample of them.

This is the difference estimator of prediction-powered inference: the score on the model's labels,
plus the model's mean error in the sample, scaled up to all that it labelled.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from bench_pipeline.arrays import Floats, Ints
from bench_pipeline.scoring.comparisons import LEVEL, paired_differences, shows_lead
from bench_pipeline.scoring.judging.extended import Extended
from bench_pipeline.scoring.judging.labels import Labels
from bench_pipeline.scoring.relevance import is_relevant
from bench_pipeline.scoring.series import Row

FEWEST_CHECKED = 30
TOO_FEW_CHECKED = f"a person has checked fewer than {FEWEST_CHECKED} papers of the random sample"
HAS_UNJUDGED = "unjudged papers count as not relevant"


@dataclass(frozen=True)
class CheckSample:
    order: Ints
    """The papers in some top k that a model has labelled, in a seeded random order."""
    checked: int
    """How many of them, from the first on without a gap, a person has graded.

    Only these are a random sample. People choose which other papers they grade.
    """

    @property
    def is_enough(self) -> bool:
        return self.checked >= min(FEWEST_CHECKED, len(self.order))


def draw_sample(labels: Labels, k: int, seed: int) -> CheckSample:
    """By hash, so that the order is the same on every date and in every copy of the file."""
    keys = labels.first_model_keys()
    in_top = np.unique(labels.hits["paper"].to_numpy()[labels.hits["position"].to_numpy() <= k])
    papers = [paper for paper in in_top[labels.is_new[in_top]].tolist() if paper in keys]
    papers.sort(key=lambda paper: hashlib.sha256(f"{seed}:{keys[paper]}".encode()).digest())
    order = np.array(papers, np.int64)
    gaps = np.flatnonzero(np.isnan(labels.person_grade[order]))
    return CheckSample(order, int(gaps[0]) if len(gaps) else len(order))


def correction(
    weights: Floats, drawn: Ints, errors: Floats, level: float = LEVEL
) -> tuple[Floats, Floats]:
    """What to add to a score on the model's labels, and half the width of its interval.

    `weights` has what each labelled paper adds to the score if it is relevant. `errors` has the
    person's label less the model's for the papers `drawn`, along the last axis.
    """
    population, checked = len(weights), drawn.shape[-1]
    terms = weights[drawn] * errors
    # One more error each way, as a sample with none does not show that the model makes none.
    squares = terms.var(axis=-1) * checked + 2 * np.abs(weights).max() ** 2
    variance = squares / max(checked - 1, 1) / checked * (1 - checked / population)
    quantile = NormalDist().inv_cdf((1 + level) / 2)
    return population * terms.mean(axis=-1), quantile * population * np.sqrt(variance)


class CorrectedPrecision:
    """Over every topic that a system answered, since which have a relevant paper is in doubt."""

    def __init__(
        self, extended: Extended, labels: Labels, sample: CheckSample, k: int, min_grade: float
    ) -> None:
        self._gold, self._sample, self._k = extended.gold, sample, k
        self._rankings = {one.system: one for one in extended.rankings if one.ranked}
        self._rows = np.searchsorted(extended.paper, sample.order)
        self._predicted = is_relevant(extended.gold.grade, min_grade).astype(np.float64)
        self._predicted[self._rows] = is_relevant(labels.model_grade[sample.order], min_grade)
        truth = is_relevant(labels.person_grade[sample.order[: sample.checked]], min_grade)
        self._errors = truth - self._predicted[self._rows[: sample.checked]]

    def rows(self, focus: str, unjudged: dict[str, int]) -> list[Row]:
        """The rows of `corrected_precision`: each system, and then the focus less each rival."""
        rivals = [name for name in self._rankings if name != focus and focus in self._rankings]
        pairs = [(self._by_topic(focus), self._by_topic(name), True) for name in rivals]
        rows = [self._row(name, None, LEVEL, unjudged[name]) for name in self._rankings]
        for rival, tested in zip(rivals, paired_differences(self._gold.topics, pairs), strict=True):
            row = self._row(focus, rival, tested["level"], unjudged[focus] + unjudged[rival])
            if row["value"] is not None:
                is_clear = not row["reason"] and (row["low"] > 0 or row["high"] < 0)
                row |= {"topics_low": tested["low"], "topics_high": tested["high"]}
                row |= {"rough": tested["rough"], "p_value": tested["p_value"]}
                row["lead"] = shows_lead(tested) and is_clear
            rows.append(row)
        return rows

    def _by_topic(self, system: str) -> Floats:
        """Each is unbiased, so resampling topics takes in the sample's error too."""
        ranking, labelled = self._rankings[system], self._predicted.copy()
        if checked := self._sample.checked:
            labelled[self._rows[:checked]] += self._errors * len(self._rows) / checked
        counts = labelled * ranking.within(self._k)
        totals = np.bincount(self._gold.topic, counts, len(self._gold.topics))
        return np.where(ranking.answered_topics, totals / self._k, np.nan)

    def _row(self, system: str, rival: str | None, level: float, unjudged: int) -> Row:
        sides: Sequence[str] = [system, rival] if rival else [system]
        topics = np.all([self._rankings[name].answered_topics for name in sides], axis=0)
        weights = np.zeros(len(self._predicted))
        for sign, name in zip((1, -1), sides, strict=False):
            weights += sign * (self._rankings[name].within(self._k) & topics[self._gold.topic])
        weights /= self._k * max(topics.sum(), 1)
        row: Row = dict.fromkeys(("uncorrected", "value", "low", "high", "reason"))
        row |= {"system": system, "rival": rival, "measure": f"P@{self._k}", "level": level}
        row |= {"topics": int(topics.sum()), "unjudged": unjudged, "lead": False}
        row |= {"labelled": len(self._rows), "checked": self._sample.checked}
        if not topics.any():
            return row | {"reason": "no topic was answered"}
        row["uncorrected"] = float(weights @ self._predicted)
        if not self._sample.is_enough:
            return row | {"reason": TOO_FEW_CHECKED}
        drawn = np.arange(self._sample.checked)
        shift, half = map(float, correction(weights[self._rows], drawn, self._errors, level))
        value = round(row["uncorrected"] + shift, 12)
        ends = np.clip([value, value - half, value + half], -1 if rival else 0, 1).tolist()
        row |= dict(zip(("value", "low", "high"), ends, strict=True))
        return row | {"reason": HAS_UNJUDGED if unjudged else None}
