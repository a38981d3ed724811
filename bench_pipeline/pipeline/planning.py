"""What a run would send, cost and take, and whether it may start. Nothing is sent."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import takewhile
from math import ceil

import numpy as np
from cronsim import CronSim

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.errors import InputError
from bench_pipeline.formats.judgments import read_judgments
from bench_pipeline.formats.matches import read_answers
from bench_pipeline.identity.gold import merge_gold, papers_to_probe
from bench_pipeline.identity.grouping import with_containers
from bench_pipeline.identity.paper import Paper
from bench_pipeline.lake.partition import Partition
from bench_pipeline.net.budget import DAYS, Spent
from bench_pipeline.pipeline.gold_inputs import Inputs, read_inputs
from bench_pipeline.pipeline.partition_run.changes import has_nothing_to_do
from bench_pipeline.pipeline.partition_run.selection import select, spec_for, systems_of
from bench_pipeline.pipeline.past_questions import as_asked_then
from bench_pipeline.pipeline.search.before_spending import (
    authorize_spending,
    missing_keys,
    needs_consent,
    over_a_cap,
)
from bench_pipeline.pipeline.search.estimate import Estimate, Estimator
from bench_pipeline.pipeline.search.queries import queries_for, without_repeats
from bench_pipeline.pipeline.search.reruns import deep_configurations
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.pipeline.search.strategy_checks import check_strategies
from bench_pipeline.pipeline.tracing.sources import TraceSources
from bench_pipeline.resolution.enrichment import without_false_joins
from bench_pipeline.resolution.resolver import Resolver
from bench_pipeline.scoring.relevance import ANY_GRADE, relevant_rows
from bench_pipeline.systems.protocol import Query
from bench_pipeline.systems.vendors.pubmed_lines import IDS_A_CALL


class PlannedRun:
    """It writes no table and sends nothing. The gold is read only when it is needed."""

    def __init__(self, project: Project, partition: Partition, asked: RunOptions) -> None:
        self.project, self.benchmark = project, partition.benchmark
        self.partition, self.run_date = partition, partition.run_date
        self.state = state = select(project, partition, asked)
        self.spec = spec_for(project, partition, state)
        self.options, self.systems = state.options, systems_of(state, project)
        deep = self.spec.deep
        self.deep_systems = deep_configurations(deep, self.systems, project) if deep else {}
        self.tracing = TraceSources(project, self.spec, self.systems)
        self.options = self.tracing.options(partition, state)
        self.run_systems = RunSystems(
            self, self.systems | self.deep_systems | self.tracing.settings
        )

    @cached_property
    def inputs(self) -> Inputs:
        tables = read_inputs(self.project, self.spec, _ignore)._asdict()
        return Inputs(**as_asked_then(self.partition, self.state, tables, _ignore))

    def queries(self, name: str, settings: SystemSettings, depth: int | None = None) -> list[Query]:
        inputs = self.inputs
        return queries_for(inputs.topics, inputs.queries, self.spec, name, settings, depth)

    @cached_property
    def papers(self) -> list[Paper]:
        """Those that would be probed, with what earlier look-ups have said of them."""
        probes = self.spec.coverage or self.tracing.probed
        if not (probes and any(one.can_probe for one in self.run_systems.remote.values())):
            return []
        given = self.inputs.gold
        chosen = np.full(len(given), self.spec.resolve)
        resolved = Resolver(self.project, run_date=self.run_date, offline=True).resolve(
            given, chosen
        )
        resolved = without_false_joins(resolved, with_containers(given))
        answers, highest = (
            read_answers(self.spec.match_sheets),
            self.spec.gold.conflicts == "highest",
        )
        gold = merge_gold(resolved, given, answers=answers, highest=highest)
        return without_repeats(papers_to_probe(relevant_rows(gold, ANY_GRADE)))[0]


def preflight(project: Project, partition: Partition, asked: RunOptions) -> None:
    """Raise `InputError` for an unknown kind or option, a missing key, a cap or lack of consent."""
    if has_nothing_to_do(project, partition, select(project, partition, asked)):
        return
    run = PlannedRun(project, partition, asked)
    read_judgments(run.spec.judgment_files, run.spec.gold.ids)
    guarded = [name for name in run.systems if run.run_systems.is_guarded(name)]
    queries = {name: run.queries(name, run.systems[name]) for name in guarded}
    run.tracing.check(run.run_systems)
    authorize_spending(
        run.run_systems, queries, run.papers if guarded and run.spec.coverage else ()
    )
    if not run.options.allow_incomplete:
        _check_later_keys(run)


def _check_later_keys(run: PlannedRun) -> None:
    """What later stages ask is not yet known, so only one that ran here before may lack a key."""
    for name, system in run.run_systems.remote.items():
        new = name not in run.systems and not run.run_systems.folder(system).exists()
        if new and not run.run_systems.is_kept(name) and (missing := system.lacks_key()):
            work = "the deep re-run" if name in run.deep_systems else "a trace"
            raise InputError(f"{name}, of {work}: {missing}")


def _ignore(warning: str) -> None:
    """The stages give their warnings when they run."""


@dataclass(frozen=True)
class Plan:
    estimates: list[Estimate]
    """The probes and searches of each remote system, less what the journal holds."""
    deep: list[Estimate]
    """The deep re-run and the traces, if every topic had a miss."""
    hours: float
    spent: Spent
    scheduled_runs: int | None
    """In the next 30 days."""
    scheduled_dollars: float | None
    refusals: list[str]
    """Why `run` would not start."""
    labels: Estimate | None = None
    """What `judge --model` would ask about the newest scored date. A run never asks the model."""

    @property
    def dollars(self) -> float:
        return sum(estimate.dollars for estimate in self.estimates)


def make_plan(run: PlannedRun, labels: Estimate | None = None) -> Plan:
    run_systems = run.run_systems
    for name, system in run_systems.systems.items():
        if not run_systems.is_kept(name):
            system.check()
    for name in run.systems.keys() - run.options.standing if run.spec.topics else ():
        check_strategies(name, run.systems[name], run.queries(name, run.systems[name]))
    run.tracing.check(run_systems)
    asked = [
        name for name in run.systems if name in run_systems.remote and not run_systems.is_kept(name)
    ]
    estimates = _estimates(run, asked, Estimator(run_systems))
    refusals = [*missing_keys(run_systems, estimates), over_a_cap(run_systems, estimates)]
    refusals.append(needs_consent(run_systems, estimates))
    runs = dollars = None
    if run.spec.schedule:
        runs = _days_with_a_tick(run.spec.schedule)
        whole = _estimates(run, asked, Estimator(run_systems, with_journal=False))
        dollars = runs * sum(estimate.dollars for estimate in whole)
    hours, spent = _hours(run, estimates), run_systems.budget.spent()
    later = [*_deep(run), *_traces(run)]
    return Plan(estimates, later, hours, spent, runs, dollars, list(filter(None, refusals)), labels)


def _estimates(run: PlannedRun, names: list[str], estimator: Estimator) -> list[Estimate]:
    estimates = []
    for name in names:
        if run.run_systems.remote[name].can_probe and run.spec.coverage:
            estimates.append(estimator.probes(name, run.papers))
        queries = run.queries(name, run.systems[name])
        estimates.append(estimator.searches(name, queries))
        if run.systems[name].kind == "pubmed" and (own := [q for q in queries if q.verbatim]):
            known = Counter(relevant_rows(run.inputs.gold, ANY_GRADE)["topic"].to_pylist())
            batches = {query: ceil(known[query.topic] / IDS_A_CALL) for query in own}
            estimates.append(estimator.lines(name, batches))
    return estimates


def _deep(run: PlannedRun) -> list[Estimate]:
    estimator, depth = Estimator(run.run_systems), run.spec.deep.depth if run.spec.deep else None
    return [
        estimator.searches(
            name, [replace(one, rerun=True) for one in run.queries(name, settings, depth)], "deep"
        )
        for name, settings in run.deep_systems.items()
        if name in run.run_systems.remote and not run.run_systems.is_kept(name)
    ]


def _traces(run: PlannedRun) -> Iterator[Estimate]:
    estimator, tracing, run_systems = Estimator(run.run_systems), run.tracing, run.run_systems
    sending = [name for name in run_systems.remote if not run_systems.is_kept(name)]
    for name in filter(sending.__contains__, tracing.probed):
        yield estimator.probes(name, run.papers, "trace probes")
    for name in filter(sending.__contains__, tracing.searched):
        queries = tracing.queries(name, run.inputs.topics, run.inputs.queries)
        yield estimator.searches(name, queries, "trace")


def _hours(run: PlannedRun, estimates: list[Estimate]) -> float:
    """Probes come before searches. Within each, only systems on one service wait for each other."""
    stages: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for estimate in estimates:
        pace = run.run_systems.remote[estimate.system].client.service.pace_name
        stages[estimate.work][pace] += estimate.hours or 0
    return sum(max(paces.values()) for paces in stages.values())


def _days_with_a_tick(schedule: str) -> int:
    """A second tick on one day finds every reply in the journal."""
    start = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    ticks = CronSim(schedule, start - timedelta(seconds=1))
    return len({tick.date() for tick in takewhile(lambda t: t < start + timedelta(DAYS), ticks)})
