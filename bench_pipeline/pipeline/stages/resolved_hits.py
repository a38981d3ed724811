"""The hits, looked up where they have only a PMCID or lack a date under a cutoff."""

from collections import Counter

from bench_pipeline.lake.columns import (
    HIT_COLUMNS,
    RESOLUTION,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.hit_lookups import resolve_hits
from bench_pipeline.pipeline.lookups import count_states
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.threads import read_ahead


def make_resolved_hits(run: StageRun) -> Figures:
    states: Counter[str] = Counter()
    hits = run.blocks("hits", [field.name for field in HIT_COLUMNS])
    for block in resolve_hits(run, read_ahead(hits)):
        run.write("resolved_hits", block)
        states.update(count_states(block))
    return {"hits": states.total(), **states}


STAGE = Stage(
    make=make_resolved_hits,
    purpose="Looks up hits that have only a PMCID, or no date under a cutoff.",
    code_version=2,
    reads=("topics", "hits"),
    spec_keys=("resolve",),
    writes=[
        Table("resolved_hits", "The hits, with what look-ups added.", [*HIT_COLUMNS, RESOLUTION])
    ],
)
