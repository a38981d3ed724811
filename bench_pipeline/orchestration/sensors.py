"""Telling a webhook of failed runs, regressions and broken files."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

import dagster as dg

from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemsFile
from bench_pipeline.config.yaml_file import load_yaml
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.graph import GRAPH
from bench_pipeline.lake.record import fingerprint
from bench_pipeline.net.webhook import post_alert
from bench_pipeline.orchestration.broken_specs import broken_systems
from bench_pipeline.orchestration.check_results import alert_keys
from bench_pipeline.orchestration.dead_runs import fail_dead_runs
from bench_pipeline.orchestration.events import failure_text
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.outdated import is_notice
from bench_pipeline.orchestration.partitions import PARTITION_TAG, partition_in
from bench_pipeline.orchestration.posted import Posted

LOOK_BACK = 24 * 3600
"""Seconds. When first switched on, the sensor tells of runs that ended this recently."""
_OVERLAP = 300
"""Seconds that each tick looks at again, since machines' clocks and commits are not in step."""
_RUN = "run"


class _Outcome(NamedTuple):
    """Of one check, or of the run itself. With no keys, it is in order."""

    name: str
    keys: list[str]
    text: str


def alerts_sensor(project: Project, names: Names) -> dg.SensorDefinition:
    @dg.sensor(
        name=names.prefixed("alerts"),
        description="Marks dead runs as failed, and posts failures and regressions to the webhook.",
        minimum_interval_seconds=30,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def alerts(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        fail_dead_runs(context.instance)
        fresh, now = Project(project.root), time.time()
        posted = Posted.model_validate_json(context.cursor or "{}")
        posted.webhook_env = variable = _webhook_env(fresh, posted)
        if variable not in fresh.environment:
            return dg.SkipReason(f"{variable} is not set, so nothing is posted.")
        posted.since = posted.since or now - LOOK_BACK
        count = 0
        try:
            for text, details in _due(fresh, names, context.instance, posted):
                post_alert(fresh.environment[variable], text, details, fresh.environment)
                count += 1
        except BenchError as error:
            # `since` stays where it was, so the next tick posts what is left.
            context.log.error(str(error))
            context.update_cursor(posted.model_dump_json())
            return dg.SkipReason(f"{error} The address is in {variable}. It will be tried again.")
        posted.since = now
        context.update_cursor(posted.model_dump_json())
        return dg.SkipReason(f"Alerts posted: {count}.")

    return alerts


def _webhook_env(project: Project, posted: Posted) -> str:
    """A broken `systems.yaml` is itself something to post."""
    with suppress(InputError):
        return project.systems_file.webhook_env
    with suppress(InputError):
        keys = load_yaml(project.systems_path)
        if isinstance(keys, dict) and isinstance(named := keys.get("webhook_env"), str):
            return named
    return posted.webhook_env or SystemsFile().webhook_env


Alert = tuple[str, dict[str, object]]


def _due(
    project: Project, names: Names, instance: dg.DagsterInstance, posted: Posted
) -> Iterator[Alert]:
    """Each is noted in `posted` when the next is asked for, and so only if its post went out."""
    broken = {fingerprint(alert[0]): alert for alert in _broken_files(project)}
    ended = dg.RunsFilter(
        statuses=[dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE],
        updated_after=datetime.fromtimestamp((posted.since or 0) - _OVERLAP, UTC),
    )
    runs = {
        run.run_id: run
        for run in reversed(instance.get_runs(ended))
        if "|" in run.tags.get(PARTITION_TAG, "") and not is_notice(run)
    }
    posted.told = [key for key in posted.told if key in broken or key in runs]
    for key, alert in broken.items():
        if key not in posted.told:
            yield alert
            posted.told.append(key)
    for key, run in runs.items():
        if key not in posted.told:
            if outcomes := list(_outcomes(names, instance, run)):
                yield from _news(project, run, outcomes, posted)
            posted.told.append(key)


def _broken_files(project: Project) -> Iterator[Alert]:
    if problem := broken_systems(project):
        text = f"No benchmark can be run until systems.yaml is fixed. {problem}"
        yield text, {"kind": "broken_spec", "benchmark": None}
    for name, problem in project.broken_specs().items():
        text = f"Benchmark {name} cannot be run or scheduled. {problem}"
        yield text, {"kind": "broken_spec", "benchmark": name}


def _news(
    project: Project, run: dg.DagsterRun, outcomes: list[_Outcome], posted: Posted
) -> Iterator[Alert]:
    partition = partition_in(project, run.tags)
    benchmark, day = partition.benchmark, str(partition.run_date)
    new = [one for one in outcomes if posted.is_news(f"{benchmark} {one.name}", day, one.keys)]
    if problems := [one.text for one in new]:
        details: dict[str, object] = {
            "kind": "failure" if any(one.name == _RUN for one in new) else "regression",
            "benchmark": benchmark,
            "run_date": day,
            "run_id": run.run_id,
            "problems": problems,
        }
        yield "\n".join([f"{partition}:", *problems]), details
    for one in outcomes:
        posted.note(f"{benchmark} {one.name}", day, one.keys)


def _outcomes(names: Names, instance: dg.DagsterInstance, run: dg.DagsterRun) -> Iterator[_Outcome]:
    """Only those of this project's steps, since the instance may run others too."""
    kinds = dg.DagsterEventType
    wanted = {kinds.ASSET_MATERIALIZATION_PLANNED, kinds.STEP_FAILURE, kinds.ASSET_CHECK_EVALUATION}
    events = [entry.get_dagster_event() for entry in instance.all_logs(run.run_id, of_type=wanted)]
    stages = {names.step(stage): stage for stage in GRAPH.stages}
    if not (own := [event for event in events if event.step_key in stages]):
        return
    failures = []
    for event in own:
        stage, check = stages[str(event.step_key)], event.event_specific_data
        if event.is_step_failure:
            failures.append(f"Stage {stage} failed. {failure_text(event)}")
        elif isinstance(check, dg.AssetCheckEvaluation) and check.asset_key == names.asset(stage):
            yield _Outcome(check.check_name, alert_keys(check), check.description or "")
    failed = run.status == dg.DagsterRunStatus.FAILURE
    if failed and not any(event.is_step_failure for event in events):
        failures.append(
            "The run was stopped, or its process died. `bench-pipeline retry` goes on with it."
        )
    keys = [fingerprint([run.tags[PARTITION_TAG], text])[:8] for text in failures]
    yield _Outcome(_RUN, keys, "\n".join(failures))
