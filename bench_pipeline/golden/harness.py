"""One ranker on one golden set, through the pipeline's own matching and scoring."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from bench_pipeline.arrays import with_columns
from bench_pipeline.errors import InputError
from bench_pipeline.formats.datasets.golden_set import GoldenSet
from bench_pipeline.golden.candidates import Candidate, ShuffledCandidates, shuffled_candidates
from bench_pipeline.golden.chance import random_order
from bench_pipeline.golden.floors import MEASURES
from bench_pipeline.golden.rankers import NamedRanker, ask, looks_like_positions, order_of
from bench_pipeline.identity.columns import papers_to_table
from bench_pipeline.identity.gold import merge_gold
from bench_pipeline.progress import progress
from bench_pipeline.scoring.evaluation import evaluate
from bench_pipeline.scoring.measures.names import parse_measures
from bench_pipeline.scoring.rankings.from_pool import KeyedJudgments, judge_pool, judgments_of
from bench_pipeline.scoring.rankings.judged import JudgedRanking
from bench_pipeline.scoring.rankings.pooling import credit_gold
from bench_pipeline.scoring.scores import Scores
from bench_pipeline.scoring.series import Row

Orders = Mapping[str, Sequence[Candidate]]


class RankerScores(NamedTuple):
    scores: Scores
    """Each mean and each query's value has `random_order` beside it."""
    candidates: int
    duplicates: int
    invalid_citations: str | None


def try_ranker(golden: GoldenSet, path: Path, ranker: NamedRanker) -> RankerScores:
    warnings = golden.warnings()
    gold = merge_gold(_gold_rows(golden, path), warn=warnings.append)
    if not any(gold["grade"].to_pylist()):
        raise InputError(f"{path} has no relevant candidate. Give some a `relevance` of 1 or 2.")
    judgments = judgments_of(gold, _topics(golden))
    given = shuffled_candidates(golden)

    def judged(orders: Orders) -> JudgedRanking:
        pool = credit_gold(_in_order(given, orders), gold)
        return judge_pool(judgments, ranker.name, [pool], run_year=datetime.now(UTC).year)

    whole = judged({topic: list(rows) for topic, rows in given.rows.items()})
    warnings += _unreachable(gold, judgments, whole)
    measures = parse_measures(MEASURES)
    ranking = judged(_orders(golden, given, ranker, warnings))
    # They are a fact of the set and no fault of the run, so they go with the means.
    invalid, ranking = ranking.invalid_citations, replace(ranking, invalid_citations=None)
    scores = Scores.of(evaluate(judgments, [ranking], measures), warnings=warnings)
    chance = random_order(judgments, whole, measures)
    _put_beside(scores.results, chance.means())
    _put_beside(scores.per_topic, chance.per_topic())
    return RankerScores(scores, len(given.papers) + given.duplicates, given.duplicates, invalid)


def _gold_rows(golden: GoldenSet, path: Path) -> pa.Table:
    rows = [
        (topic, candidate, f"{path}, candidate {place} of query {topic}")
        for topic, query in golden.topics().items()
        for place, candidate in enumerate(query.candidates, 1)
    ]
    topics, candidates, origins = zip(*rows, strict=True)
    return with_columns(
        papers_to_table([candidate.paper() for candidate in candidates]),
        topic=pa.array(topics),
        grade=pa.array([candidate.relevance for candidate in candidates], pa.float64()),
        origin=pa.array(origins),
    )


def _topics(golden: GoldenSet) -> pa.Table:
    topics = golden.topics()
    tags = [[f"domain={query.domain}"] if query.domain else [] for query in topics.values()]
    return pa.table({"topic": list(topics), "tags": tags})


def _orders(
    golden: GoldenSet, given: ShuffledCandidates, ranker: NamedRanker, warnings: list[str]
) -> Orders:
    answers, orders = [], {}
    with progress("Ranking", len(golden.queries)) as advance:
        for topic, query in golden.topics().items():
            offered = list(given.rows[topic])
            answers.append(ask(ranker, topic, query.query, offered))
            orders[topic] = order_of(answers[-1], offered, ranker, topic)
            advance(1)
    if looks_like_positions(answers):
        warnings.append(
            f"{ranker.name} returned what look like indices or ranks. They were read as scores, "
            "higher being better. To give an order, return the candidates themselves."
        )
    return orders


def _in_order(given: ShuffledCandidates, orders: Orders) -> pa.Table:
    rows = [given.rows[topic][one] for topic, order in orders.items() for one in order]
    positions = [place for order in orders.values() for place in range(1, len(order) + 1)]
    papers = given.papers.take(pa.array(rows, pa.int64()))
    return with_columns(papers, position=pa.array(positions, pa.int32()))


def _unreachable(gold: pa.Table, judgments: KeyedJudgments, whole: JudgedRanking) -> Iterator[str]:
    for origin in gold["origin"].filter((judgments.grade > 0) & (whole.position == 0)).to_pylist():
        yield (
            f"{origin} cannot be told from another of the same title, so no ranker is credited "
            "with it. Give it an identifier."
        )


def _put_beside(rows: list[Row], by_chance: list[Row]) -> None:
    for row, shuffled in zip(rows, by_chance, strict=True):
        row["random_order"] = shuffled["value"]
