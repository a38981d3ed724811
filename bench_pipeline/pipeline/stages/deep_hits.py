"""The `deep_hits` stage: ask again, deeper, where gold that the index may hold was missed."""

from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.lake.columns import (
    POOL_COLUMNS,
    SEARCH_COLUMNS,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.misses import gold_status_of
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.search.queries import queries_for
from bench_pipeline.pipeline.search.reruns import deep_configurations, search_and_pool
from bench_pipeline.scoring.misses.status import RelevantGold
from bench_pipeline.scoring.relevance import ANY_GRADE
from bench_pipeline.systems.protocol import Query

# Not `ranked_too_deep`, which moves with the measures: changing those must send no search.
_ABSENT_FROM_THE_POOL = ("indexed_not_retrieved", "not_retrieved")


def make_deep_hits(run: StageRun) -> Figures:
    if (deep := run.spec.deep) is None:
        return {"topics asked again": 0}
    run = run.with_warning_prefix("Deep re-run: ")
    gold, topics = run.read("resolved_gold"), run.read("topics")
    missed = _topics_with_a_miss(run, RelevantGold.of(gold, topics, ANY_GRADE))
    systems = deep_configurations(deep, run.systems, run.project)
    queries = {name: _queries(run, missed, name, one, deep.depth) for name, one in systems.items()}
    asked = {name: settings for name, settings in systems.items() if queries[name]}
    write = partial(run.write, "deep_hits")
    figures = search_and_pool(run, asked, queries, "deep_searches", write, pools="deep_hits")
    return {"topics asked again": len(missed), **figures}


def _topics_with_a_miss(run: StageRun, gold: RelevantGold) -> pa.Table:
    """By any system, so that every configuration is asked the same and they can be compared."""
    missed = set()
    for system in run.systems:
        absent = gold_status_of(run, gold, system, {}).having(*_ABSENT_FROM_THE_POOL)
        missed.update(gold.papers["topic"].filter(absent).to_pylist())
    return gold.topics.filter(pc.is_in(gold.topics["topic"], pa.array(missed, pa.string())))


def _queries(
    run: StageRun, topics: pa.Table, name: str, settings: SystemSettings, depth: int
) -> list[Query]:
    queries = queries_for(topics, run.read("queries"), run.spec, name, settings, depth)
    if name in run.options.kept:
        queries = _answered_before(run, name, queries)
    return [replace(query, rerun=True) for query in queries]


def _answered_before(run: StageRun, name: str, queries: list[Query]) -> list[Query]:
    """A system that keeps its answers sends nothing, whatever the new ones have missed."""
    answered = {
        (row["topic"], row["query_no"])
        for block in run.previous("deep_searches", name) or ()
        for row in block.select(["topic", "query_no"]).to_pylist()
    }
    if new := {query.topic for query in queries if (query.topic, query.number) not in answered}:
        run.warn(
            f"{name} was not asked about {len(new):,} of the topics with a miss, since it is here "
            "from an earlier run. " + run.how_to_ask(name)
        )
    return [query for query in queries if query.topic not in new]


STAGE = Stage(
    make=make_deep_hits,
    purpose="Asks again, deeper, where indexed gold was missed.",
    code_version=2,
    reads=(
        "topics",
        "queries",
        "resolved_gold",
        "coverage",
        "searches",
        "pool",
        "uncredited_gold",
        "unmatchable_gold",
    ),
    spec_keys=("deep",),
    writes=[
        Table(
            "deep_hits",
            "A row a paper in a pool of the deep re-run; `system` is the configuration.",
            POOL_COLUMNS,
        ),
        Table("deep_searches", "A row a query of the deep re-run.", SEARCH_COLUMNS),
    ],
)
