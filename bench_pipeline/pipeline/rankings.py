"""Each system's stored pool as a judged ranking, for the measures, the judgments and drift."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.strategies.scoring import set_sizes
from bench_pipeline.scoring.measures.declarations import MEASURES_OF_LISTS
from bench_pipeline.scoring.measures.names import Measure
from bench_pipeline.scoring.rankings.citations import CITATION_COLUMNS
from bench_pipeline.scoring.rankings.from_pool import (
    JUDGING_COLUMNS,
    KeyedJudgments,
    judge_pool,
    judgments_of,
    probes_of,
)
from bench_pipeline.scoring.rankings.judged import JudgedRanking
from bench_pipeline.scoring.rankings.list_shares import LIST_COLUMNS, count_lists
from bench_pipeline.scoring.relevance import MIN_GRADE
from bench_pipeline.threads import in_parallel

RANKING_TABLES = (
    "topics",
    "resolved_gold",
    "coverage",
    "searches",
    "strategy_lines",
    "ranked_hits",
    "pool",
    "uncredited_gold",
)
"""What `judged_rankings` reads."""


def judged_rankings(
    partition: Partition,
    systems: Iterable[str],
    measures: Iterable[Measure],
    min_grade: float = MIN_GRADE,
) -> tuple[KeyedJudgments, list[JudgedRanking]]:
    gold = judgments_of(
        partition.read("resolved_gold", ["topic", "gold_id", "grade", "study", "seed"]),
        partition.read("topics", ["topic", "tags"]),
    )
    names = {measure.name for measure in measures}
    cites = "CitationValidity" in names
    rankings = in_parallel(lambda name: _judge(partition, gold, name, cites, min_grade), systems)
    if names.isdisjoint(MEASURES_OF_LISTS):
        return gold, rankings
    return gold, [_with_lists(partition, gold, ranking) for ranking in rankings]


def _with_lists(
    partition: Partition, gold: KeyedJudgments, ranking: JudgedRanking
) -> JudgedRanking:
    asked = gold.topic_numbers(partition.read("searches", ["topic"], ranking.system))
    ranked = partition.blocks("ranked_hits", LIST_COLUMNS, ranking.system)
    lists = np.bincount(asked, minlength=len(gold.topics))
    return replace(ranking, lists=count_lists(gold, ranked, lists))


def _judge(
    partition: Partition, gold: KeyedJudgments, system: str, cites: bool, min_grade: float
) -> JudgedRanking:
    blocks = partition.blocks("pool", JUDGING_COLUMNS + (CITATION_COLUMNS if cites else []), system)
    searches = partition.read("searches", ["topic", "status", "ranked"], system)
    coverage = partition.read("coverage", ["topic", "gold_id", "coverage", "error"], system)
    uncredited = partition.read("uncredited_gold", ["topic", "gold_id"], system)
    failed = gold.topic_numbers(coverage.drop_null())
    run_year = partition.run_date.year if cites else None
    ranking = judge_pool(gold, system, blocks, run_year=run_year, min_grade=min_grade)
    sizes, length = set_sizes(partition, system), ranking.length.copy()
    length[gold.topic_numbers(sizes)] = sizes["set_size"].to_numpy()
    return replace(
        ranking,
        length=length,
        answered=~topics_with(gold, searches, "status", ["failed"]),
        probes=probes_of(gold, coverage, uncredited),
        ranked=pc.all(searches["ranked"]).as_py() is not False,
        probe_failed=np.isin(np.arange(len(gold.topics)), failed) if len(failed) else None,
    )


def topics_with(gold: KeyedJudgments, searches: pa.Table, column: str, values: list[str]) -> Flags:
    chosen = searches.filter(pc.is_in(searches[column], pa.array(values)))
    return np.bincount(gold.topic_numbers(chosen), minlength=len(gold.topics)) > 0
