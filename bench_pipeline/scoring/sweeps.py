"""Configurations ranked, and what picking the best of them is worth on topics that had no say."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from bench_pipeline.arrays import Floats
from bench_pipeline.scoring.comparisons import FEWEST_TOPICS, TIE
from bench_pipeline.scoring.measures.names import Measure
from bench_pipeline.scoring.series import ALL, MeanValues, Row, TopicValues, key_of

FOLDS = 5
SHUFFLES = 20
SEED = 0


def rank_sweeps(
    sweeps: Mapping[str, Sequence[str]],
    means: Sequence[Row],
    values: TopicValues,
    topics: Sequence[str],
    measures: Sequence[Measure],
) -> list[Row]:
    """The rows of the `sweeps` table, from each sweep's systems."""
    reported = {key_of(row) for row in means if row["group"] == ALL and row["value"] is not None}
    # By id, so that the folds do not depend on the order of the gold file.
    by_id = sorted(range(len(topics)), key=topics.__getitem__)
    rows = []
    for sweep, measure in product(sweeps, (one for one in measures if one.is_mean)):
        systems = [name for name in sweeps[sweep] if (name, str(measure), ALL) in reported]
        if len(systems) < 2:
            continue
        scores = np.array([values[name, str(measure), ALL][by_id] for name in systems])
        if (shared := ~np.isnan(scores).any(axis=0)).any():
            ranked = _ranked(systems, scores[:, shared], 1 if measure.higher_is_better else -1)
            rows += [{"sweep": sweep, "measure": str(measure), **row} for row in ranked]
    return rows


def cross_validate(scores: Floats) -> tuple[float, Floats]:
    """The held-out mean of picking the highest, and how often each was picked.

    `scores` has a row a configuration and a column a topic. Those that tie share the pick.
    """
    random = np.random.default_rng(SEED)
    held_out, picked = 0.0, np.zeros(len(scores))
    for _ in range(SHUFFLES):
        for fold in np.array_split(random.permutation(scores.shape[1]), FOLDS):
            training = np.delete(scores, fold, axis=1).mean(axis=1)
            best = training >= training.max() - TIE
            picked += best / best.sum()
            held_out += float(scores[best][:, fold].mean(axis=0).sum())
    return held_out / (SHUFFLES * scores.shape[1]), picked / (SHUFFLES * FOLDS)


def _ranked(systems: Sequence[str], scores: Floats, sign: int) -> list[Row]:
    means = np.array([MeanValues(one).mean for one in scores])
    held_out, picked = None, [None] * len(systems)
    if scores.shape[1] >= FEWEST_TOPICS:
        signed, shares = cross_validate(sign * scores)
        held_out, picked = sign * signed, shares.tolist()
    rows: list[Row] = [
        {
            "system": system,
            "rank": 1 + int((sign * (means - mean) > TIE).sum()),
            "value": mean,
            "topics": scores.shape[1],
            "picked": share,
            "cross_validated": held_out,
        }
        for system, mean, share in zip(systems, means.tolist(), picked, strict=True)
    ]
    return sorted(rows, key=lambda row: row["rank"])
