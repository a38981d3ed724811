"""Asking a benchmark's systems anew, apart from its history, to pass or fail a change."""

import logging
import re
import uuid
from datetime import UTC, datetime

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import InputError
from bench_pipeline.graph import GRAPH, lake_of
from bench_pipeline.lake.partition import NotCurrent, Partition
from bench_pipeline.pipeline.monitoring.gate import Case, Reference, Verdict, add_cases
from bench_pipeline.pipeline.monitoring.reference import has_sound_replies
from bench_pipeline.pipeline.partition_run.answers import fingerprint_now
from bench_pipeline.pipeline.partition_run.dates import parse_run_date, today
from bench_pipeline.pipeline.partition_run.runner import run_stage
from bench_pipeline.pipeline.partition_run.validation import check_spec
from bench_pipeline.remedy import Advice, as_advice
from bench_pipeline.systems.registry import make_system

_SCORES = "metrics"
_DATE = re.compile(r"(?:(?P<system>.+)@)?(?P<day>\d{4}-\d\d-\d\d)")

_log = logging.getLogger(__name__)


class _GatePartition(Partition):
    """`retry` knows nothing of it, and could replace the answers of the benchmark's own date."""

    resumable = False

    def retrying(self, *, ask_again: bool = False) -> Advice:
        return as_advice("The next gate")


def run_gate(
    project: Project,
    verdict: Verdict,
    options: RunOptions,
    against: str | None,
    margin: float | None,
) -> Partition:
    """Fill in the verdict, and give the partition that holds the gate's own tables."""
    name = verdict.benchmark
    check_spec(project, name)
    verdict.notes += project.unread_spec_warnings(name)
    if not project.benchmark(name).has_gold:
        raise InputError(
            f"{name} has no gold, and the gate does not use judgments. To make them the gold, "
            "copy their topics, papers and final grades into a file, and name it under `gold`."
        )
    apart = project.with_storage(project.gates / name / _new_folder())
    partition = _GatePartition(lake_of(apart), name, today())
    systems = list(dict.fromkeys(options.systems or project.benchmark(name).systems))
    replaced = None
    if against and not _DATE.fullmatch(against):
        references = _against_system(project, partition, systems, against)
        replaced = None if against in systems else against
        systems = list(dict.fromkeys([*systems, against]))
    else:
        references = _against_date(project, name, systems, against)
        verdict.cases += _unreferenced(project, name, systems, references)
    _log.info(f"Asking {', '.join(systems)} anew for the gate of {name}.")
    asked = options.model_copy(update={"systems": systems})
    # Later stages explain misses, and would pay for requests that no verdict needs.
    for stage in (*GRAPH.ancestors[_SCORES], _SCORES):
        verdict.notes += run_stage(apart, partition, GRAPH.stages[stage], asked).warnings
    add_cases(verdict, partition, references, margin, replaced)
    verdict.notes = list(dict.fromkeys(verdict.notes))
    return partition


def _new_folder() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H%M%S}-{uuid.uuid4().hex[:6]}"


def _against_system(
    project: Project, partition: Partition, systems: list[str], rival: str
) -> dict[str, Reference]:
    spec = project.benchmark(partition.benchmark)
    gated = [name for name in systems if name != rival]
    fingerprints = {}
    for name in (rival, *gated):
        make_system(name, project.system(name), project, spec)
        fingerprints[name] = fingerprint_now(project, spec, project.system(name))
    if not gated:
        raise InputError(f"--against {rival} leaves no system to compare. Name one with --systems.")
    if twins := [name for name in gated if fingerprints[name] == fingerprints[rival]]:
        raise InputError(
            f"{twins[0]} and {rival} have the same address and settings, so the gate would compare "
            "a system with itself. Check their `base_url` or `base_url_env` in data/systems.yaml."
        )
    return dict.fromkeys(gated, Reference(partition, rival, rival))


def _against_date(
    project: Project, benchmark: str, systems: list[str], against: str | None
) -> dict[str, Reference]:
    """By default the baseline, and for a system that it lacks the last complete run."""
    lake, baseline = lake_of(project), project.benchmark(benchmark).baseline
    if against and (named := _DATE.fullmatch(against)):
        then = lake.partition(benchmark, parse_run_date(named["day"]))
        ran = _scored_systems(then, "--against")
        if missing := [name for name in systems if (named["system"] or name) not in ran]:
            raise InputError(
                f"{then} ran {', '.join(ran)}, and not {named['system'] or missing[0]}. Choose "
                f"--systems, or compare with one of those: --against {ran[0]}@{then.run_date}."
            )
        return {name: Reference(then, named["system"] or name, against) for name in systems}
    references = {}
    if baseline:
        then = lake.partition(benchmark, baseline)
        ran = _scored_systems(then, "The spec's `baseline`")
        references = {name: Reference(then, name, then.label) for name in systems if name in ran}
    for then in reversed(lake.partitions(benchmark)):
        waiting = [name for name in systems if name not in references]
        if waiting and then.condition(_SCORES) == "current" and has_sound_replies(then):
            served = [name for name in waiting if name in then.record(_SCORES).systems]
            references |= {name: Reference(then, name, then.label) for name in served}
    return references


def _scored_systems(then: Partition, named_by: str) -> list[str]:
    try:
        systems = list(then.record(_SCORES).systems)
    except NotCurrent:
        raise InputError(
            f"{named_by} names {then.run_date}, and {then.lake.root} has no scores of "
            f"{then.benchmark} for that date. `bench-pipeline list {then.benchmark}` shows the "
            "dates; --against also takes a system."
        ) from None
    if not has_sound_replies(then):
        raise InputError(
            f"{named_by} names {then.run_date}, which has failed or suspect replies, and could "
            "hide a drop. Choose another date."
        )
    return systems


def _unreferenced(
    project: Project, benchmark: str, systems: list[str], references: dict[str, Reference]
) -> list[Case]:
    """A gate that has nothing to compare a system with would pass it whatever it answered."""
    alone = [name for name in systems if name not in references]
    floors = project.benchmark(benchmark).floors
    if unchecked := [name for name in alone if not floors.get(name)]:
        raise InputError(
            f"There is nothing to compare {', '.join(unchecked)} with: no complete run of "
            f"{benchmark} has it, and it has no floor. Use --against with another system or "
            "with SYSTEM@DATE, add `floors` to the spec, or `run` the benchmark first."
        )
    text = "{} has no complete run to be compared with, so only its floors are checked."
    return [Case(f"{name}: comparison", "skipped", text.format(name)) for name in alone]
