"""Running a benchmark, in the Dagster history that the UI shows."""

import datetime
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.config.validation_errors import problems_in
from bench_pipeline.errors import InputError
from bench_pipeline.graph import lake_of
from bench_pipeline.lake.lock import lock_partition
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.monitoring.floors import broken_floors
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline.pipeline.partition_run.notices import carried_over, kept_answer_notices
from bench_pipeline.pipeline.partition_run.selection import select
from bench_pipeline.pipeline.partition_run.status import date_to_run
from bench_pipeline.pipeline.partition_run.validation import check_spec
from bench_pipeline.pipeline.planning import preflight
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.scoring.scores import Scores

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class RunResult:
    benchmark: str
    run_date: datetime.date
    scores: Scores
    """Read its `warnings` before you quote a number."""
    report: Path
    """The HTML report."""
    broken_floors: list[str]
    """A sentence for each. The command exits with 1 if there are any."""
    alarms: list[str]
    """What the other checks that alert have found, such as drift and failed requests."""
    checks: list[dict[str, Any]] = field(default_factory=list)
    """A row a check: its name as `check`, `passed`, `applies`, `alerts`, `text` and `figures`."""
    kept_answers: list[str] = field(default_factory=list)
    """A sentence wherever stored answers were kept, although settings or files differ now."""


def run(
    benchmark: str,
    project: str | os.PathLike[str] = ".",
    date: datetime.date | str | None = None,
    systems: str | Sequence[str] | None = None,
    *,
    allow_incomplete: bool | None = None,
    yes: bool = False,
    refresh: str | Sequence[str] | None = None,
    max_cost: float | None = None,
    per_topic: bool = True,
) -> RunResult:
    """Run a benchmark, as `bench-pipeline run` does. Progress goes to the `bench_pipeline` logger.

    Args:
        benchmark: The name of a spec.
        project: The folder that holds data/.
        date: The run date, in UTC. By default today, but an unfinished last run that has
            paid replies is resumed.
        systems: Systems to ask in place of the spec's. Any that finished on that date are kept.
        allow_incomplete: If requests fail, score what there is and mark it.
        yes: Agree to pay for a past date, or for searches that an earlier date has answered.
        refresh: Systems to ask anew, and pay for again. Nothing else replaces a past date's
            answers.
        max_cost: The most dollars that this run may cost, in place of the spec's.
        per_topic: Keep each topic's values in the scores.

    Raises:
        InputError: For a mistake in a spec, a file or an argument, a missing key, or a cost cap.
        StageError: If a stage fails. The replies so far are kept.
    """
    home = Project(project)
    options = run_options(systems, allow_incomplete, yes, refresh, max_cost)
    return execute(home, prepare(home, benchmark, date, options), options, per_topic=per_topic)


def run_options(
    systems: str | Sequence[str] | None = None,
    allow_incomplete: bool | None = None,
    yes: bool = False,
    refresh: str | Sequence[str] | None = None,
    max_cost: float | None = None,
) -> RunOptions:
    given = {
        "systems": _names(systems, "--systems"),
        "allow_incomplete": allow_incomplete,
        "yes": yes,
        "refresh": _names(refresh or None, "--refresh"),
        "max_cost": max_cost,
    }
    try:
        return RunOptions.model_validate(given)
    except ValidationError as invalid:
        raise InputError(f"{next(problems_in(invalid, RunOptions, given)).text}.") from None


def _names(given: str | Sequence[str] | None, flag: str) -> list[str]:
    if given is None:
        return []
    listed = (given if isinstance(given, str) else ",".join(given)).split(",")
    if not (names := [name.strip() for name in listed if name.strip()]):
        raise InputError(f"{flag} names no system. Write it as {flag} a,b.")
    return names


def prepare(
    project: Project, benchmark: str, day: datetime.date | str | None, options: RunOptions
) -> Partition:
    """Choose the partition, and refuse all that can be refused before anything is sent."""
    check_spec(project, benchmark)
    for warning in project.unread_spec_warnings(benchmark):
        _log.warning(warning)
    lake = lake_of(project)
    run_date, resumed = date_to_run(project, lake, benchmark, day)
    partition = lake.partition(benchmark, run_date)
    if resumed:
        instead = "" if run_date == today() else f" For a new run, give --date {today()}."
        _log.info(f"Resuming the unfinished run of {partition}.{instead}")
    elif day is None:
        _log.info(f"Taking today's partition: {partition}.")
    for line in carried_over(project, partition, options):
        _log.info(line)
    preflight(project, partition, options)
    return partition


def execute(
    project: Project,
    partition: Partition,
    options: RunOptions,
    stages: Sequence[str] | None = None,
    *,
    per_topic: bool = False,
) -> RunResult:
    """Run these stages, or all of them."""
    # Imported here, so that bad input is refused without the wait for Dagster.
    from bench_pipeline.orchestration.launch import materialize, open_history

    _log.info(f"Retrying {partition} from `{stages[0]}`" if stages else f"Running {partition}")
    try:
        with open_history(project) as instance:
            materialize(project, instance, partition, options, stages)
    except KeyboardInterrupt:
        _log.info(f"Stopped. The replies so far are kept; `{partition.retry_command}` resumes.")
        raise
    with lock_partition(partition):
        stored = StoredRun(project, partition)
        state = select(project, partition, RunOptions(systems=options.systems))
        broken = broken_floors(partition, project.benchmark(partition.benchmark).floors)
        return RunResult(
            benchmark=partition.benchmark,
            run_date=partition.run_date,
            scores=stored.topic_scores if per_topic else stored.scores,
            report=stored.report_path,
            broken_floors=broken,
            alarms=[
                line
                for row in stored.checks
                if row["alerts"] and not row["passed"]
                for line in row["text"].splitlines()
                if line not in broken
            ],
            checks=stored.checks,
            kept_answers=list(kept_answer_notices(project, partition, state)),
        )
