"""Which systems a run has, which of them keep their stored answers, and with what options."""

import time
import uuid
from typing import Any, NamedTuple

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.fields import check_name
from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.run_state import OpenRun, RunState
from bench_pipeline.pipeline.partition_run.answers import (
    QUESTION_KEYS,
    fingerprint_of_system,
    fingerprints_in,
    search_record,
    stored,
    systems_with_failures,
)
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline.pipeline.partition_run.fingerprints import freeze, stored_settings
from bench_pipeline.pipeline.partition_run.sets import as_set_if_strategy
from bench_pipeline.remedy import remedy
from bench_pipeline.systems.registry import is_embedded


class _AnsweredAs(NamedTuple):
    settings: dict[str, Any]
    fingerprint: str


def select(
    project: Project, partition: Partition, asked: RunOptions, run_id: str | None = None
) -> RunState:
    """The partition's state with this run's flags applied. Nothing is written.

    `run_id` is the same for every stage of a run and its re-executions, which share one refresh.
    """
    state, spec = RunState.load(partition), project.benchmark(partition.benchmark)
    spec = spec.model_copy(update={"systems": project.configurations(spec.systems)})
    asked = asked.model_copy(
        update={key: project.configurations(getattr(asked, key)) for key in ("systems", "refresh")}
    )
    before, is_past = state.options, partition.run_date < today()
    answered = _answered(project, partition, state, spec)
    names = _names(partition, state, spec, asked, list(answered))
    refresh = _to_refresh(project, spec, state, asked, names)
    standing = [
        name
        for name in names
        if name in answered
        and name not in refresh
        and (is_past or (asked.systems and name not in asked.systems))
    ]
    systems = {name: present_settings(project, spec, state, name) for name in names}
    fingerprints = {
        name: fingerprint_of_system(project, spec, system) for name, system in systems.items()
    }
    differing = [name for name in standing if fingerprints[name] != answered[name].fingerprint]
    for name in standing:
        fingerprints[name] = answered[name].fingerprint
        if name in differing or not is_past:
            systems[name] = answered[name].settings
    # What failed or was never reached may still be asked of a system that has not changed.
    done = _finished_systems(partition, state, asked) if is_past else standing
    kept = [
        n for n in standing if n in differing or (n in done and not is_embedded(systems[n]["kind"]))
    ]
    is_finished = is_past and set(names) <= set(standing) & set(done)
    if is_past:
        others = _other_systems_to_keep(project, partition, spec, is_finished, asked)
        kept += [name for name in others if name not in names and name not in refresh]
    options = OpenRun(
        systems=asked.systems,
        allow_incomplete=before.allow_incomplete
        if asked.allow_incomplete is None
        else asked.allow_incomplete,
        yes=asked.yes or before.yes,
        refresh=refresh,
        ask_again=asked.ask_again,
        max_cost=before.max_cost if asked.max_cost is None else asked.max_cost,
        standing=tuple(standing),
        kept=tuple(kept),
        run=before.run or run_id or uuid.uuid4().hex,
        on_time=before.on_time or not is_past,
        launch=run_id or "",
        launched_at=before.launched_at if run_id == before.launch else time.time(),
    )
    still_answered = [
        name
        for name in state.answered
        if name in answered
        and answered[name].fingerprint == fingerprints.get(name)
        and (name in before.refresh) == (name in refresh)
    ]
    return state.model_copy(
        update={
            "systems": systems,
            "system_fingerprints": fingerprints,
            "listed": spec.systems,
            "options": options,
            "answered": still_answered,
            "pinned": _pinned(partition, is_finished) if is_past and standing else {},
        }
    )


def as_last_asked(partition: Partition, asked: RunOptions) -> RunOptions:
    """For going on with a run: its own systems, and any whose requests were passed over."""
    state = RunState.load(partition)
    last = state.options.systems
    if not last and not set(state.listed) <= set(state.systems):
        # Format 1 did not store --systems.
        last = [name for name in state.systems if name not in state.options.kept]
    if asked.systems or not last:
        return asked
    left_over = systems_with_failures(partition, asked.ask_again)
    failing = [name for name in state.systems if name in left_over]
    systems = last if state.options.run else list(dict.fromkeys([*last, *failing]))
    return asked.model_copy(update={"systems": systems})


def systems_of(state: RunState, project: Project) -> dict[str, SystemSettings]:
    return {name: stored_settings(frozen, project) for name, frozen in state.systems.items()}


def spec_for(project: Project, partition: Partition, state: RunState) -> Benchmark:
    """Today's spec, but for what a past date's answers were asked with."""
    spec = project.benchmark(partition.benchmark)
    if not state.pinned:
        return spec
    given = {key: value for key, value in state.pinned.items() if value is not None}
    then = Benchmark.model_validate(
        {"gold": spec.gold, "topic_files": spec.topic_files, "topics": spec.topics, **given}
    )
    return spec.model_copy(update={key: getattr(then, key) for key in state.pinned})


def present_settings(
    project: Project, spec: Benchmark, state: RunState, name: str
) -> dict[str, Any]:
    """As in `systems.yaml`. A system that has been taken out of it stays as it was."""
    try:
        check_name(name)
    except ValueError as error:
        raise InputError(f"System {error}. Give it a name in data/systems.yaml.") from None
    if name in state.systems and name not in project.systems_file.systems:
        return state.systems[name]
    return freeze(as_set_if_strategy(spec, name, project.system(name)), project)


def _answered(
    project: Project, partition: Partition, state: RunState, spec: Benchmark
) -> dict[str, _AnsweredAs]:
    """Systems with answers in `hits`, or, where that stage failed, with all in the journal."""
    found = {}
    if record := search_record(partition):
        fingerprints = fingerprints_in(record, project, spec)
        found = {name: _AnsweredAs(one, fingerprints[name]) for name, one in record.systems.items()}
    is_past = partition.run_date < today()
    for name in filter(state.systems.__contains__, state.answered):
        system = state.systems[name]
        if is_embedded(system["kind"]):
            is_newest = not is_past and name not in found
        else:
            is_newest = not is_past or name not in found
        if is_newest:
            found[name] = _AnsweredAs(system, fingerprint_of_system(project, spec, system))
    return found


def _names(
    partition: Partition, state: RunState, spec: Benchmark, asked: RunOptions, answered: list[str]
) -> list[str]:
    wanted = asked.systems or spec.systems
    if partition.run_date < today():
        in_order = [name for name in state.systems if name in answered or name in wanted]
        names = [*in_order, *answered, *wanted]
    else:
        taken_out = set() if asked.systems else set(state.listed) - set(spec.systems)
        names = [*wanted, *(name for name in answered if name not in taken_out)]
        names = [name for name in names if name in wanted or name in state.systems]
    if not names:
        raise InputError(
            f"Benchmark '{partition.benchmark}' has no system. List some under `systems:` in its "
            "spec, or " + remedy("pass --systems.", "set `systems`.")
        )
    return list(dict.fromkeys(names))


def _to_refresh(
    project: Project, spec: Benchmark, state: RunState, asked: RunOptions, names: list[str]
) -> list[str]:
    known = [*names, *(spec.deep.systems if spec.deep else ())]
    for name in asked.refresh:
        if name not in known:
            exists = name in spec.systems or name in project.systems_file.systems
            flag = remedy(
                "--systems", "`systems`", systems=[*(asked.systems or spec.systems), name]
            )
            advice = "Add it with " + flag + "." if exists else suggestion(name, known)
            raise InputError(
                remedy("--refresh", "`refresh`") + f": '{name}' is not in this run. " + advice
            )
    # A refresh that failed ends when --systems leaves it out, and the stored answers stay.
    carried_on = [
        name
        for name in state.options.refresh
        if name in known and (name in (asked.systems or known) or name in state.answered)
    ]
    return list(dict.fromkeys([*carried_on, *asked.refresh]))


def _finished_systems(partition: Partition, state: RunState, asked: RunOptions) -> list[str]:
    """Those that a report was made of, with no request left over."""
    *_, last = partition.graph.stages
    failing = systems_with_failures(partition, asked.ask_again)
    # One whose gaps the open run has just filled still has its later stages to be asked for.
    being_asked = set(state.options.standing) - set(state.options.kept)
    failing |= {name for name in being_asked if not is_embedded(state.systems[name]["kind"])}
    report = stored(partition, last)
    return [name for name in (report.systems if report else ()) if name not in failing]


def _other_systems_to_keep(
    project: Project, partition: Partition, spec: Benchmark, is_finished: bool, asked: RunOptions
) -> list[str]:
    """Of those that later stages ask besides the run's own, as the deep re-run does."""
    then: dict[str, str] = {}
    for stage in partition.graph.stages:
        then |= record.system_fingerprints if (record := stored(partition, stage)) else {}
    failing, kept = systems_with_failures(partition, asked.ask_again), []
    deep = spec.deep.systems if spec.deep else ()
    for name in dict.fromkeys([*then, *deep, *project.systems_file.systems]):
        system = freeze(project.system(name), project)
        differs = name in then and then[name] != fingerprint_of_system(project, spec, system)
        if differs or (is_finished and name not in failing and not is_embedded(system["kind"])):
            kept.append(name)
    return kept


def _pinned(partition: Partition, is_finished: bool) -> dict[str, Any]:
    pinned = {}
    if answers := search_record(partition):
        pinned = {key: answers.spec.get(key) for key in (*QUESTION_KEYS, "coverage")}
    deep = stored(partition, "deep_hits")
    if deep and (is_finished or "deep" in deep.spec):
        pinned["deep"] = deep.spec.get("deep")
    return pinned
