"""What a ranker that knew nothing would score."""

from collections.abc import Sequence

import numpy as np

from bench_pipeline.arrays import Floats, count_within
from bench_pipeline.scoring.evaluation import Evaluation, evaluate
from bench_pipeline.scoring.measures.names import Measure
from bench_pipeline.scoring.rankings.judged import JudgedRanking, Judgments

SHUFFLES = 1000
_PLACES_AT_ONCE = 100_000


def random_order(gold: Judgments, whole: JudgedRanking, measures: Sequence[Measure]) -> Evaluation:
    """Each topic's mean over seeded shuffles of `whole`, a ranking of all the candidates."""
    # NumPy promises never to change this generator's stream.
    generator = np.random.RandomState(0)
    size = int(whole.length.sum())
    step = max(1, _PLACES_AT_ONCE // size)
    totals = np.zeros((len(measures), len(gold.topics)))
    for done in range(0, SHUFFLES, step):
        draws = generator.random_sample((min(step, SHUFFLES - done), size))
        copies, ranking = _shuffled_copies(gold, whole, draws)
        for total, series in zip(totals, evaluate(copies, [ranking], measures).series, strict=True):
            total += series.values.reshape(len(draws), -1).sum(axis=0)
    evaluation = evaluate(gold, [whole], measures)
    for total, series in zip(totals, evaluation.series, strict=True):
        series.values[:] = total / SHUFFLES
    return evaluation


def _shuffled_copies(
    gold: Judgments, whole: JudgedRanking, draws: Floats
) -> tuple[Judgments, JudgedRanking]:
    """The topics over again for each row of draws, so that one evaluation scores many shuffles."""
    copies, topics = len(draws), len(gold.topics)
    topic_of_place = np.repeat(np.arange(topics), whole.length)
    # A draw is under 1, so it moves a paper only within its topic.
    positions = count_within(topic_of_place)[np.argsort(topic_of_place + draws)]
    place = (np.cumsum(whole.length) - whole.length)[gold.topic] + whole.position - 1
    topic = gold.topic + topics * np.arange(copies)[:, None]
    return (
        Judgments([*gold.topics] * copies, topic.ravel(), np.tile(gold.grade, copies)),
        JudgedRanking(
            whole.system,
            np.where(whole.position > 0, positions[:, place], 0).ravel(),
            np.tile(whole.length, copies),
            None if whole.citable is None else np.tile(whole.citable, copies),
        ),
    )
