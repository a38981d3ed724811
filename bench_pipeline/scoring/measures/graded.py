"""Measures that weigh a paper by its grade."""

from dataclasses import replace

import numpy as np

from bench_pipeline.arrays import Floats, count_within
from bench_pipeline.scoring.measures import formulas
from bench_pipeline.scoring.measures.formulas import View

_UNITS = 2.0**40


def ndcg_with_gains(
    view: View, k: float, dcg: str = "log2", gains: tuple[tuple[float, float], ...] = ()
) -> Floats:
    if dcg == "log2" and not gains:
        return formulas.ndcg(view, k)
    gain = view.gain.copy()
    # A paper that the basis leaves out has a grade and no gain, and must stay without.
    counted = view.gain >= view.gold.grade
    for grade, its_gain in gains:
        gain[counted & (view.gold.grade == grade)] = its_gain
    if dcg == "exp-log2":
        # Scaled within each topic, which nDCG does not notice, so that no power overflows.
        highest = _highest(view, gain)
        gain = np.exp2(gain - highest) - np.exp2(-highest)
    return formulas.ndcg(replace(view, gold=replace(view.gold, grade=gain), gain=gain), k)


def rank_biased_precision(view: View, k: float, p: float, rel: float | None = None) -> Floats:
    scaled = view.gain / np.maximum(_highest(view, view.gold.grade), 1)
    gain = scaled if rel is None else view.relevant
    rows = view.in_order(view.within(k))
    weights = (1 - p) * p ** (view.ranking.position[rows] - 1.0)
    return view.total(view.gold.topic[rows], gain[rows] * weights)


def expected_reciprocal_rank(view: View, k: float, max_grade: float = 4) -> Floats:
    rows = view.in_order(view.within(k) & (view.gain > 0))
    topic = view.gold.topic[rows]
    stops = (np.exp2(view.gain[rows].clip(max=max_grade)) - 1) / 2**max_grade
    # Whole numbers, so that one running sum serves all topics and none affects another's value.
    logs = np.rint(np.log1p(-stops) * _UNITS).astype(np.int64)
    before = np.cumsum(logs) - logs
    firsts = np.arange(len(rows)) - count_within(topic) + 1
    reaches = np.exp((before - before[firsts]) / _UNITS)
    values = view.total(topic, reaches * stops / view.ranking.position[rows])
    return np.where(view.gold.count(view.gold.grade > max_grade) > 0, np.nan, values)


def _highest(view: View, values: Floats) -> Floats:
    """For each paper, the highest value in its topic, or 0."""
    highest = np.zeros(len(view.gold.topics))
    np.maximum.at(highest, view.gold.topic, values)
    return highest[view.gold.topic]
