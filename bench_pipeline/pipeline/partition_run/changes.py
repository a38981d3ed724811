"""Whether a stored stage is what its inputs, settings and code would make again."""

from datetime import UTC, datetime

from bench_pipeline import __version__
from bench_pipeline.config.project import Project
from bench_pipeline.lake.partition import NotCurrent, Partition
from bench_pipeline.lake.record import StageRecord
from bench_pipeline.lake.run_state import RunState
from bench_pipeline.lake.stages import Stage
from bench_pipeline.pipeline.partition_run.answers import (
    SYSTEM_KEYS,
    fingerprint_now,
    fingerprints_in,
)
from bench_pipeline.pipeline.partition_run.fingerprints import (
    changed_keys,
    freeze,
    settings_of,
    spec_of,
)
from bench_pipeline.pipeline.partition_run.selection import spec_for


def new_record(
    project: Project, partition: Partition, stage: Stage, state: RunState
) -> StageRecord:
    """For the stage as it would be made now."""
    spec = spec_for(project, partition, state)
    return StageRecord(
        stage=stage.name,
        inputs=partition.inputs(stage.name),
        settings=settings_of(project, spec, stage.spec_keys, state.systems),
        code_version=stage.code_version,
        spec=freeze(spec, project),
        systems=state.systems,
        system_fingerprints=dict(state.system_fingerprints),
        made_at=datetime.now(UTC),
        version=__version__,
    )


def why_outdated(
    project: Project, partition: Partition, stage: Stage, state: RunState
) -> str | None:
    """What has changed since a stored stage was made: spec keys, their files, or the code."""
    then, spec = partition.stored_record(stage.name), spec_for(project, partition, state)
    keys = changed_keys(then.settings, settings_of(project, spec, stage.spec_keys, state.systems))
    for key, aspect in stage.uses_only.items():
        if key in keys and aspect(getattr(spec_of(then), key)) == aspect(getattr(spec, key)):
            keys.remove(key)
    if "systems" in stage.spec_keys:
        # A system whose answers stand has not changed, whatever became of its files.
        fingerprints = fingerprints_in(then, project, spec)
        in_order = [(name, fingerprints[name]) for name in then.systems]
        if in_order == list(state.system_fingerprints.items()):
            keys = [key for key in keys if key not in SYSTEM_KEYS]
        elif not keys:
            keys = ["systems"]
    if keys:
        return f"before a change to `{'`, `'.join(keys)}`"
    return (
        "by another release of bench-pipeline" if then.code_version != stage.code_version else None
    )


def is_unchanged(project: Project, partition: Partition, stage: Stage, state: RunState) -> bool:
    """Whether making the stage again would be work for nothing."""
    try:
        then = partition.record(stage.name)
    except NotCurrent:
        return False
    if state.options.refresh or state.refreshing or then.incomplete:
        return False
    if (state.options.ask_again and then.suspect) or why_outdated(project, partition, stage, state):
        return False
    if any(partition.predates(table.name) for table in stage.writes):
        return False
    spec = spec_for(project, partition, state)
    if any(
        fingerprint_now(project, spec, project.system(name)) != fingerprint
        for name, fingerprint in then.system_fingerprints.items()
        if name not in then.systems and name not in state.options.kept
    ):
        return False
    if stage.also_follows:
        now = freeze(spec, project)
        if any(then.spec.get(key) != now.get(key) for key in stage.also_follows):
            return False
    if stage.is_fresh and not stage.is_fresh(project, partition):
        return False
    return state.has_seen(partition, stage.name) or partition.is_intact(stage.name)


def has_nothing_to_do(project: Project, partition: Partition, state: RunState) -> bool:
    stages = partition.graph.stages.values()
    return all(is_unchanged(project, partition, stage, state) for stage in stages)
