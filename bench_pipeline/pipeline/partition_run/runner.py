"""Running one stage, under the partition's lock and only on inputs that belong together."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import BenchError, InputError, StageError, disk_error
from bench_pipeline.lake.lock import lock_partition
from bench_pipeline.lake.partition import NotCurrent, Partition
from bench_pipeline.lake.record import StageRecord
from bench_pipeline.lake.replaced import release_snapshot
from bench_pipeline.lake.run_state import OpenRun, RunState
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.writer import StageWriter
from bench_pipeline.pipeline.partition_run.answers import (
    SEARCH_STAGE,
    keep_if_replaced,
    snapshot_before,
)
from bench_pipeline.pipeline.partition_run.changes import is_unchanged, new_record, why_outdated
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline.pipeline.partition_run.notices import kept_answer_notices
from bench_pipeline.pipeline.partition_run.selection import as_last_asked, select
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.partition_run.validation import check_spec


def run_stage(
    project: Project,
    partition: Partition,
    stage: Stage,
    asked: RunOptions,
    run_id: str | None = None,
) -> StageRecord:
    """Make the stage, unless nothing that it is made from has changed.

    The record's `warnings` also say where stored answers were kept against today's settings.
    """
    with _explaining_disk_errors(partition), lock_partition(partition):
        asked = _options_for(partition, stage, asked)
        state = select(project, partition, asked, run_id)
        begun = state.begun or asked.yes or partition.run_date == today()
        state.begun = begun or stage.name == SEARCH_STAGE
        try:
            record = _make_if_changed(project, partition, stage, state)
        except BenchError as error:
            _note_failure(partition, stage, state, error)
            if isinstance(error, InputError | NotCurrent):
                state.begun = begun
            with suppress(OSError):
                state.save(partition)
            raise
        state.unfinished.pop(stage.name, None)
        state.note_seen(partition, stage.name)
        if stage.name == SEARCH_STAGE:
            record = record.model_copy(deep=True)
            for kept in kept_answer_notices(project, partition, state):
                record.add_warning(kept)
        if stage.name == list(partition.graph.stages)[-1]:
            _close(partition, state)
        state.save(partition)
        return record


def is_up_to_date(project: Project, partition: Partition, stage: Stage, asked: RunOptions) -> bool:
    """Whether `run_stage` would leave it as it is. If that would fail, it is left to say why."""
    try:
        state = select(project, partition, _options_for(partition, stage, asked))
        return stage.name not in state.unfinished and is_unchanged(project, partition, stage, state)
    except (BenchError, OSError):
        return False


def _options_for(partition: Partition, stage: Stage, asked: RunOptions) -> RunOptions:
    after_searching = SEARCH_STAGE in partition.graph.ancestors[stage.name]
    return as_last_asked(partition, asked) if after_searching else asked


def _make_if_changed(
    project: Project, partition: Partition, stage: Stage, state: RunState
) -> StageRecord:
    check_spec(project, partition.benchmark)
    graph = partition.graph
    for name in graph.ancestors[stage.name]:
        partition.record(name)
    for name in graph.ancestors[stage.name]:
        if why := why_outdated(project, partition, graph.stages[name], state):
            raise StageError(
                f"Stage `{name}` of {partition} was made {why}. " + partition.run_again(name)
            )
    if is_unchanged(project, partition, stage, state):
        return partition.record(stage.name)
    state.unfinished[stage.name], state.complete = None, False
    state.save(partition)
    record = new_record(project, partition, stage, state)
    with _explaining_disk_errors(partition), StageWriter(partition, stage.name) as writer:
        snapshot_before(partition, stage.name, state)
        run = StageRun(project, partition, state, record, writer)
        record.figures = stage.make(run)
        keep_if_replaced(project, run.spec, partition, state, record)
        return writer.commit(record)


def _note_failure(partition: Partition, stage: Stage, state: RunState, error: BenchError) -> None:
    state.unfinished[stage.name], state.complete = str(error), False
    if isinstance(error, NotCurrent):
        state.forget(partition, error.stage)
    elif not error.temporary:
        state.failed_lastingly = True
    if isinstance(error, InputError) and stage.name in partition.graph.ancestors[SEARCH_STAGE]:
        # A refresh that was refused must not be carried out by a later run that did not name it.
        begun = [name for name in state.options.refresh if name in state.refreshing]
        state.options = state.options.model_copy(update={"refresh": begun})


def _close(partition: Partition, state: RunState) -> None:
    """The flags end with the run, and are not there for the next to reuse."""
    release_snapshot(partition)
    state.options = OpenRun(systems=state.options.systems)
    state.answered, state.refreshing, state.failed_lastingly = [], [], False
    state.complete = not state.unfinished and all(
        state.has_seen(partition, name)
        and partition.condition(name) == "current"
        and not (partition.record(name).incomplete or partition.record(name).suspect)
        for name in partition.stages()
    )


@contextmanager
def _explaining_disk_errors(partition: Partition) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = partition.lake.root.parent
        if not partition.resumable:
            raise disk_error(error) from None
        raise StageError(
            f"{disk_error(error)} Earlier tables are intact. "
            + partition.retrying()
            + " goes on from them."
        ) from None
