"""The basis `extended`: the frozen gold, and then the judged papers that it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, Floats, Ints, is_first
from bench_pipeline.scoring.judging.labels import Labels
from bench_pipeline.scoring.rankings.from_pool import KeyedJudgments
from bench_pipeline.scoring.rankings.judged import JudgedRanking, Judgments
from bench_pipeline.scoring.series import Row


@dataclass(frozen=True)
class Extended:
    gold: Judgments
    rankings: list[JudgedRanking]
    paper: Ints
    """For each judgment, its paper in the labels, or -1 for the frozen gold."""
    model_labelled: Flags


def extend(gold: KeyedJudgments, rankings: Sequence[JudgedRanking], labels: Labels) -> Extended:
    new, frozen = np.flatnonzero(labels.is_new), len(gold.topic)
    row = labels.gold_row.copy()
    row[new] = frozen + np.arange(len(new))
    whole = with_papers(gold, gold.topic_numbers(labels.papers)[new], labels.grade[new])
    placed = []
    for ranking in rankings:
        hits = labels.hits.filter(pc.field("system") == ranking.system)
        rows, positions = row[hits["paper"].to_numpy()], hits["position"].to_numpy()
        placed.append(with_hits(whole, ranking, rows, positions))
    return Extended(
        whole,
        placed,
        np.concatenate([np.full(frozen, -1), new]),
        np.concatenate([np.zeros(frozen, np.bool_), labels.model_labelled[new]]),
    )


def with_papers(gold: Judgments, topic: Ints, grade: Floats) -> Judgments:
    """Each added paper is a study of its own, and no seed."""
    study = gold.study
    if study is not None:
        study = np.concatenate([study, study.min(initial=0) - 1 - np.arange(len(topic))])
    return Judgments(
        gold.topics,
        np.concatenate([gold.topic, topic]),
        np.concatenate([gold.grade, grade]),
        study,
        None if gold.seed is None else np.concatenate([gold.seed, np.zeros(len(topic), np.bool_)]),
        gold.tags,
    )


def with_hits(gold: Judgments, ranking: JudgedRanking, rows: Ints, places: Ints) -> JudgedRanking:
    """The ranking against a longer gold, with these of its rows at these positions.

    A paper is credited once, at its best position. No index was probed for the added papers.
    """
    found = np.flatnonzero(ranking.position)
    rows, places = np.concatenate([found, rows]), np.concatenate([ranking.position[found], places])
    order = np.argsort(places, kind="stable")
    rows, places = rows[order], places[order]
    best = is_first(rows)
    position = np.zeros(len(gold.topic), np.int64)
    position[rows[best]] = places[best]
    topics, late = ranking.uncredited or (rows[:0], rows[:0])
    repeats = (
        np.concatenate([topics, gold.topic[rows[~best]]]),
        np.concatenate([late, places[~best]]),
    )
    return replace(ranking, position=position, uncredited=repeats, probes=None, probe_failed=None)


def judged_shares(extended: Extended, k: int) -> list[Row]:
    """The rows of `judged_shares`: who graded the papers in each system's top k."""
    rows = []
    for ranking in extended.rankings:
        counted = ranking.answered_topics
        top = ranking.within(k) & counted[extended.gold.topic]
        topic, late = ranking.uncredited or (np.arange(0), np.arange(0))
        counts = {
            "gold": int((top & (extended.paper < 0)).sum()),
            "people": int((top & (extended.paper >= 0) & ~extended.model_labelled).sum()),
            "model": int((top & extended.model_labelled).sum()),
            "repeats": int((counted[topic] & (late <= k)).sum()),
        }
        returned = int(np.minimum(ranking.length, k)[counted].sum())
        unjudged = returned - sum(counts.values())
        rows.append(
            {"system": ranking.system, "k": k, "returned": returned, "unjudged": unjudged, **counts}
        )
    return rows
