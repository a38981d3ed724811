"""Runs started from Python or the command line, in the history that the UI shows."""

import logging
import sqlite3
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import dagster as dg
from filelock import FileLock
from sqlalchemy.exc import SQLAlchemyError

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import BenchError, InputError, StageError
from bench_pipeline.graph import GRAPH
from bench_pipeline.lake.lock import lock_partition
from bench_pipeline.lake.partition import Partition
from bench_pipeline.orchestration.connections import reusing_connections
from bench_pipeline.orchestration.dead_runs import fail_dead_runs, is_on_workers, owner_tags
from bench_pipeline.orchestration.events import failure_text
from bench_pipeline.orchestration.home import in_process_settings, prepare_home
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.origin import job_origin
from bench_pipeline.orchestration.partitions import PARTITION_TAG, key_of, tags_of
from bench_pipeline.orchestration.resources import run_config
from bench_pipeline.orchestration.unchanged import stages_to_launch
from bench_pipeline.orchestration.wiring import stage_definitions

# Dagster's capture of standard error would take the progress bars from the terminal.
NO_CAPTURE = {
    "compute_logs": {
        "module": "dagster.core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    }
}
_log = logging.getLogger(__name__)
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@contextmanager
def open_history(project: Project) -> Iterator[dg.DagsterInstance]:
    home = prepare_home(project)
    overrides = in_process_settings(project) | NO_CAPTURE
    try:
        # Two first runs would both create the databases.
        with FileLock(home / "opening.lock"):
            instance = dg.DagsterInstance.local_temp(str(home), overrides=overrides)
            fail_dead_runs(instance)
    except Exception as error:
        raise _history_error("opened", error, home) from None
    # `execute_in_process` has no argument for the origin. A subclass of the instance would need
    # Dagster's private modules, so here and in `_write_errors` a method is wrapped instead.
    with_origin = partial(instance.create_run_for_job, remote_job_origin=job_origin(Names().job))
    instance.create_run_for_job = with_origin  # type: ignore[method-assign]
    try:
        with reusing_connections(home), instance:
            yield instance
    except (SQLAlchemyError, sqlite3.Error) as error:
        raise _history_error("written", error, home) from None


def _history_error(verb: str, error: Exception, home: Path) -> StageError:
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return StageError(
        f"Dagster's history cannot be {verb}: {cause}\nCheck the free space, dagster.yaml and any "
        f"database that it names. If {home} is damaged, delete it: results and replies are not "
        "kept there."
    )


def materialize(
    project: Project,
    instance: dg.DagsterInstance,
    partition: Partition,
    asked: RunOptions,
    stages: Sequence[str] | None = None,
) -> None:
    """Run these stages, or all that have work to do. Raise what a failed stage raised."""
    run_id = str(uuid.uuid4())
    names = Names()
    definitions = stage_definitions(project, names, dg.in_process_executor, one_process=True)
    job = definitions.resolve_job_def(names.job)
    with _sole_run(instance, partition), _write_errors(instance) as lost, warnings.catch_warnings():
        # Dagster leaves this harmless warning inside a running event loop, such as a notebook's.
        warnings.filterwarnings("ignore", "coroutine '.*shutdown_asyncgens' was never awaited")
        stages = stages or stages_to_launch(project, instance, partition, asked, run_id)
        tables = [names.asset(table.name) for name in stages for table in GRAPH.stages[name].writes]
        result = job.execute_in_process(
            run_config(names, asked) | QUIET,
            instance=instance,
            run_id=run_id,
            partition_key=key_of(partition.benchmark, partition.run_date),
            tags=tags_of(partition.benchmark, partition.run_date) | owner_tags(run_id),
            asset_selection=tables if len(stages) < len(GRAPH.stages) else None,
            raise_on_error=False,
        )
    partition.clear_cache()
    if not result.success or lost:
        failure = _failure(result, partition)
        steps = result.get_step_failure_events()
        if lost and not any(event.step_failure_data.user_failure_data for event in steps):
            raise lost[0]
        raise failure


@contextmanager
def _write_errors(instance: dg.DagsterInstance) -> Iterator[list[Exception]]:
    """Keep them for one message. Dagster would print the SQL of each event that it cannot store."""
    store, errors = instance.handle_new_event, list[Exception]()

    def store_or_keep_error(*arguments: Any, **keywords: Any) -> None:
        try:
            store(*arguments, **keywords)
        except (SQLAlchemyError, sqlite3.Error) as error:
            errors.append(error)

    instance.handle_new_event = store_or_keep_error  # type: ignore[method-assign]
    try:
        yield errors
    finally:
        del instance.handle_new_event


@contextmanager
def _sole_run(instance: dg.DagsterInstance, partition: Partition) -> Iterator[None]:
    """A run on workers lets go of the lock between its steps, so it is waited for by status."""
    key = str(key_of(partition.benchmark, partition.run_date))
    started = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED], tags={PARTITION_TAG: key})
    told = False
    while True:
        with lock_partition(partition):
            others = [run for run in instance.get_runs(started) if is_on_workers(run)]
            if not others:
                yield
                return
        if not told:
            _log.info(
                f"Waiting for run {others[0].run_id[:8]} of {partition}. If it is stuck, "
                "terminate it in the UI."
            )
        told = True
        time.sleep(1)


def _failure(result: dg.ExecuteInProcessResult, partition: Partition) -> BaseException:
    for event in result.all_events:
        if not event.is_step_failure:
            continue
        failure = event.step_failure_data
        if raised := failure.user_failure_data:
            bad_input = raised.metadata["exit_status"].value == InputError.exit_status
            return (InputError if bad_input else StageError)(failure_text(event))
        if failure.error and "Interrupt" in (failure.error.cls_name or ""):
            return KeyboardInterrupt()
        return BenchError(
            f"Stage `{event.step_key}` of {partition} failed unexpectedly: {failure_text(event)}\n"
            f"The details are in run {result.run_id[:8]} in `bench-pipeline ui`."
        )
    return StageError(
        f"Run {result.run_id[:8]} of {partition} stopped early; `bench-pipeline ui` has its log. "
        f"Use `{partition.retry_command}` to go on."
    )
