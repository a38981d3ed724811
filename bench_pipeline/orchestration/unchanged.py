"""Leaving out of a run the stages that have nothing to do, whose steps alone cost seconds."""

import dagster as dg

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.graph import GRAPH
from bench_pipeline.lake.partition import Partition
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.partitions import PARTITION_TAG, key_of
from bench_pipeline.orchestration.stage_lines import log_stage
from bench_pipeline.pipeline.partition_run.runner import is_up_to_date, run_stage

_ALWAYS = ("metrics", "report")
"""The checks of the one follow today's floors and other dates, and the other closes the run."""
_DATA_VERSION = "dagster/data_version"


def stages_to_launch(
    project: Project,
    instance: dg.DagsterInstance,
    partition: Partition,
    asked: RunOptions,
    run_id: str,
) -> list[str]:
    """Those that may have work, or that the UI does not show as they are. The rest are run here."""
    key = key_of(partition.benchmark, partition.run_date)
    failed_at, changed = _last_failure(instance, key), list[str]()
    for name, stage in GRAPH.stages.items():
        if not (
            set(changed).isdisjoint(GRAPH.ancestors[name])
            and is_up_to_date(project, partition, stage, asked)
            and _version_shown(instance, name, key, failed_at) == partition.record(name).fingerprint
        ):
            changed.append(name)
        elif name not in _ALWAYS:
            run_stage(project, partition, stage, asked, run_id)
            log_stage(partition, name, seconds=None)
    return [name for name in GRAPH.stages if name in changed or name in _ALWAYS]


def _last_failure(instance: dg.DagsterInstance, key: str) -> float:
    """The UI shows as failed all that such a run did not reach."""
    ended_badly = [dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]
    runs = instance.get_run_records(dg.RunsFilter(statuses=ended_badly, tags={PARTITION_TAG: key}))
    return max((run.update_timestamp.timestamp() for run in runs), default=0.0)


def _version_shown(instance: dg.DagsterInstance, stage: str, key: str, since: float) -> str | None:
    latest = dg.AssetRecordsFilter(
        Names().asset(stage), asset_partitions=[key], after_timestamp=since
    )
    for record in instance.fetch_materializations(latest, limit=1).records:
        if materialization := record.asset_materialization:
            return (materialization.tags or {}).get(_DATA_VERSION)
    return None
