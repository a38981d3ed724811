"""What became of each gold paper in one system's stored tables."""

from collections.abc import Mapping
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.identity.columns import present
from bench_pipeline.lake.columns import (
    POOL_COLUMNS,
)
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.scoring.misses.details import DETAIL_COLUMNS
from bench_pipeline.scoring.misses.status import (
    CREDIT_COLUMNS,
    GoldStatus,
    Pooled,
    RelevantGold,
    deepest_cutoff,
)

_SEARCH_COLUMNS = [*DETAIL_COLUMNS, "sent", "ranked"]


def gold_status_of(
    run: StageRun, gold: RelevantGold, system: str, deep: Mapping[str, Pooled]
) -> GoldStatus:
    """With `deep` empty it reads nothing later than `pool`."""
    pool = read_pooled(run, gold, system, "pool", "searches")
    not_asked = Pooled.of(gold, [_no_pool()], pool.searches.slice(0, 0))
    return GoldStatus(
        system,
        gold,
        pool,
        deep.get(system, not_asked),
        gold.aligned(run.read("coverage", ["topic", "gold_id", "coverage", "error"], system)),
        gold.aligned(run.read("uncredited_gold", system=system)),
        present(gold.aligned(run.read("unmatchable_gold", system=system)), "gold_id"),
        deepest_cutoff(run.spec.measures) if is_ranked(run, system, pool) else None,
    )


def read_pooled(run: StageRun, gold: RelevantGold, system: str, pool: str, searches: str) -> Pooled:
    blocks = chain([_no_pool()], run.blocks(pool, CREDIT_COLUMNS, system))
    return Pooled.of(gold, blocks, run.read(searches, _SEARCH_COLUMNS, system))


def _no_pool() -> pa.Table:
    return pa.schema(POOL_COLUMNS).empty_table().select(CREDIT_COLUMNS)


def is_ranked(run: StageRun, system: str, pool: Pooled) -> bool:
    return run.systems[system].ranked and pc.all(pool.searches["ranked"]).as_py() is not False
