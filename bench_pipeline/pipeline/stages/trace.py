"""The `trace` stage: each gold paper's presence or rank at each inner step of a system."""

import pyarrow as pa

from bench_pipeline.identity.columns import column
from bench_pipeline.lake.columns import (
    GOLD_ID,
    POOL_COLUMNS,
    SEARCH_COLUMNS,
    SPENDING_COLUMNS,
    SYSTEM,
    TOPIC,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.pipeline.tracing.rows import STEP_COLUMNS, trace_rows
from bench_pipeline.pipeline.tracing.sources import TraceSources
from bench_pipeline.pipeline.tracing.trace_run import TraceRun
from bench_pipeline.pipeline.tracing.tracer import Tracer


def make_trace(run: StageRun) -> Figures:
    sources = TraceSources(run.project, run.spec, run.systems)
    if not sources.traces:
        return {"systems traced": 0}
    run = TraceRun(run, sources.options(run.partition, run.state))
    sources.check(RunSystems(run, run.systems | sources.settings))
    tracer = Tracer(run, sources)
    graded = tracer.relevant | (tracer.gold.grade > 0)
    for system, steps in tracer.steps().items():
        run.write("trace", pa.concat_tables(trace_rows(system, steps, tracer.papers, graded)))
    return {"systems traced": len(sources.traces), **tracer.figures}


STAGE = Stage(
    make=make_trace,
    purpose="Follows the gold through the inner steps of each system that has a trace.",
    code_version=1,
    reads=(
        "topics",
        "queries",
        "resolved_gold",
        "coverage",
        "hits",
        "searches",
        "ranked_hits",
        "pool",
    ),
    spec_keys=("trace", "min_grade"),
    writes=[
        Table(
            "trace",
            "A row a gold paper with a grade above 0, and a step or channel of a traced system.",
            [
                SYSTEM,
                *STEP_COLUMNS,
                column("channel", pa.string(), "The system or field that answered", required=True),
                TOPIC,
                GOLD_ID,
                column("present", pa.bool_(), "Null where it is unknown, or was not asked"),
                column("rank", pa.int32(), "Its rank at a step that ranks"),
                column("beyond", pa.int32(), "If unknown, it is not among this many first results"),
            ],
            since=2,
        ),
        Table(
            "trace_hits",
            "A row a paper in a pool of a system that was asked only for a trace.",
            POOL_COLUMNS,
            since=2,
        ),
        Table("trace_searches", "A row a query sent for a trace.", SEARCH_COLUMNS, since=2),
        Table(
            "trace_probes",
            "A row a distinct paper that was probed only for a trace.",
            [
                SYSTEM,
                GOLD_ID,
                column("present", pa.bool_(), "Null where the probe could not say"),
                *SPENDING_COLUMNS,
            ],
            since=2,
        ),
    ],
)
