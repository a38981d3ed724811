"""The stages in order without Dagster, whose start-up would be most of a small test's time."""

from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.graph import GRAPH, lake_of
from bench_pipeline.lake.lock import lock_partition
from bench_pipeline.pipeline.partition_run.runner import run_stage

STAGES = tuple(GRAPH.stages)


def run_chain(project, benchmark, run_date, systems=None, until=STAGES[-1], **options):
    """Make the stage or stages named by `until`, and all that they are made from."""
    targets = [until] if isinstance(until, str) else until
    wanted = {name for target in targets for name in (*GRAPH.ancestors[target], target)}
    partition = lake_of(project).partition(benchmark, run_date)
    asked = RunOptions(systems=systems or [], **options)
    with lock_partition(partition):
        for name, stage in GRAPH.stages.items():
            if name in wanted:
                run_stage(project, partition, stage, asked)
    return partition
