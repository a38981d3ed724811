"""How far each partition has got, and what is left to run."""

from contextlib import suppress
from datetime import date

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.lake.lock import is_locked, lock_partition
from bench_pipeline.lake.partition import Lake, Partition
from bench_pipeline.lake.replaced import Snapshot, replaced_versions
from bench_pipeline.lake.run_state import RunState
from bench_pipeline.net.budget import Budget
from bench_pipeline.pipeline.partition_run.changes import why_outdated
from bench_pipeline.pipeline.partition_run.dates import parse_run_date, today
from bench_pipeline.pipeline.partition_run.selection import as_last_asked, select


def stages_not_done(partition: Partition) -> dict[str, str]:
    """Each stage that is running, failed, interrupted, missing, stale or damaged, in order."""
    unfinished = RunState.load(partition).unfinished
    states = {}
    for stage in partition.graph.stages:
        if stage not in unfinished and partition.predates(stage):
            continue
        if stage not in unfinished:
            states[stage] = str(partition.condition(stage))
        elif unfinished[stage]:
            states[stage] = "failed"
        else:
            states[stage] = "running" if is_locked(partition) else "interrupted"
    return {stage: state for stage, state in states.items() if state != "current"}


def stages_with_failed_requests(partition: Partition) -> list[str]:
    """Stages that finished only because the run was allowed to be incomplete."""
    return [
        stage
        for stage in partition.stages()
        if partition.condition(stage) == "current" and partition.record(stage).incomplete
    ]


def stages_with_suspect_replies(partition: Partition) -> list[str]:
    return [
        stage
        for stage in partition.stages()
        if partition.condition(stage) == "current" and partition.record(stage).suspect
    ]


def stages_to_retry(project: Project, partition: Partition, ask_again: bool = True) -> list[str]:
    """The stages that are not whole, and all that follows them."""
    broken = {*stages_not_done(partition), *stages_with_failed_requests(partition)}
    broken.update(stages_with_suspect_replies(partition) if ask_again else ())
    whole = [stage for stage in partition.stages() if stage not in broken]
    broken.update(stage for stage in whole if not partition.is_intact(stage))
    if broken:
        # A finished partition stands as it was made. An unfinished one must not mix two specs,
        # or two releases.
        asked = as_last_asked(partition, RunOptions(ask_again=ask_again))
        state = select(project, partition, asked)
        broken.update(filter(partition.predates, partition.graph.stages))
        broken.update(
            stage
            for stage in whole
            if stage not in broken
            and why_outdated(project, partition, partition.graph.stages[stage], state)
        )
    return partition.graph.with_descendants(broken)


def note_condition(partition: Partition, to_retry: list[str]) -> None:
    """Keep what reading every table has shown, which size and time alone would not."""
    if is_locked(partition):
        return
    with suppress(OSError), lock_partition(partition):
        state = RunState.load(partition)
        for stage in partition.stages():
            (state.forget if stage in to_retry else state.note_seen)(partition, stage)
        state.complete = not to_retry
        state.save(partition)


def date_to_run(
    project: Project, lake: Lake, benchmark: str, day: date | str | None = None
) -> tuple[date, bool]:
    """That day, else the latest if its open run has paid replies to save, else today's.

    Also whether a run is resumed.
    """
    if day is not None:
        return parse_run_date(day), False
    for partition in reversed(lake.partitions(benchmark)):
        state = RunState.load(partition)
        if not state.begun:
            continue
        is_open = bool(state.options.run and stages_not_done(partition))
        if partition.run_date == today():
            return today(), is_open
        if is_open and not state.failed_lastingly and _has_paid(project, partition, state):
            return partition.run_date, True
        break
    return today(), False


def _has_paid(project: Project, partition: Partition, state: RunState) -> bool:
    run = state.options.spending_name(partition.benchmark, partition.run_date)
    return Budget(project.spending, run, 0, 0).spent().run > 0


def stored_partition(
    project: Project, lake: Lake, benchmark: str, day: date | str | None
) -> Partition:
    """The partition of that date, or with none the newest that has been scored."""
    partitions = lake.partitions(benchmark)
    if not partitions:
        if benchmark not in (known := project.spec_paths()):
            raise InputError(f"There is no benchmark '{benchmark}'. {suggestion(benchmark, known)}")
        raise InputError(
            f"'{benchmark}' has not been run in {project.root}. "
            f"Use `bench-pipeline run {benchmark}` first."
        )
    if day is None:
        scored = [one for one in partitions if one.condition("comparisons") == "current"]
        return (scored or partitions)[-1]
    wanted = parse_run_date(day)
    for partition in partitions:
        if partition.run_date == wanted:
            return partition
    dates = ", ".join(str(partition.run_date) for partition in partitions[-10:])
    raise InputError(f"'{benchmark}' was not run on {wanted}. Its latest dates are {dates}.")


def stored_version(project: Project, lake: Lake, benchmark: str, name: str) -> Partition:
    """A date's partition, or with `DATE@N` its Nth replaced version."""
    day, has_number, number = name.partition("@")
    partition = stored_partition(project, lake, benchmark, day)
    if not has_number:
        return partition
    versions = {one.name: one for one in replaced_versions(partition)}
    if number not in versions:
        labels = ", ".join([*(one.label for one in versions.values()), partition.label])
        raise InputError(f"'{benchmark}' has no version {name}. Choose from: {labels}.")
    return _scored(versions[number])


def last_replaced(partition: Partition) -> Partition:
    if not (versions := replaced_versions(partition)):
        raise InputError(f"No answers of {partition} have been replaced. Give a second date.")
    return _scored(versions[-1])


def _scored(version: Snapshot) -> Snapshot:
    if version.condition("metrics") != "current":
        raise InputError(
            f"{version} has no complete scores to compare. Its tables are in {version.root}."
        )
    return version


def started_partitions(
    project: Project, lake: Lake, benchmark: str | None, day: date | str | None
) -> list[Partition]:
    """Those of a benchmark and a date, or of all. One that is named must have been run."""
    if benchmark:
        newest_or_named = stored_partition(project, lake, benchmark, day)
        return lake.partitions(benchmark) if day is None else [newest_or_named]
    if day is None:
        return lake.partitions()
    wanted = parse_run_date(day)
    if of_that_day := [one for one in lake.partitions() if one.run_date == wanted]:
        return of_that_day
    raise InputError(f"Nothing was run on {wanted}. `bench-pipeline list` shows the dates.")
