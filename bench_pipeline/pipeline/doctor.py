"""Trying a system with a few small requests, which are neither journalled nor retried."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import cast

from bench_pipeline.config.project import Project
from bench_pipeline.errors import BenchError
from bench_pipeline.identity.paper import Paper
from bench_pipeline.net.budget import Budget
from bench_pipeline.systems.contradictions import hit_key
from bench_pipeline.systems.empty_paths import empty_paths
from bench_pipeline.systems.paging import PagedResults
from bench_pipeline.systems.protocol import ProbedSystem, Query, Results
from bench_pipeline.systems.registry import make_system
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.templated import TemplatedSystem

HITS = 3
_MAX_COST = 1.0


@dataclass
class Diagnosis:
    system: str
    kind: str
    address: str | None = None
    key: str | None = None
    """The state of the key; None for a system that sends nothing."""
    problem: str | None = None
    papers: list[Paper] = field(default_factory=list)
    latency: float | None = None
    cost: float = 0.0
    findings: list[str] = field(default_factory=list)
    """What the second page and the probe showed."""
    warnings: list[str] = field(default_factory=list)


def diagnose(project: Project, name: str, text: str) -> Diagnosis:
    settings = project.system(name)
    found = Diagnosis(name, settings.kind)
    try:
        system = make_system(name, settings, project)
        system.check()
        if isinstance(system, RemoteSystem):
            _try(system, text, found)
    except BenchError as error:
        found.problem = str(error)
    return found


def _try(system: RemoteSystem, text: str, found: Diagnosis) -> None:
    project = system.project
    run = f"doctor {system.name} {datetime.now(UTC):%H:%M:%S.%f}"
    budget = Budget(project.spending, run, _MAX_COST, project.systems_file.max_cost_30_days)
    with system.connect(budget=budget) as client, client.metering() as usage:
        client.retry_policy.attempts = 1
        found.address = client.service.base_url or None
        if (key := client.service.key) is None:
            found.key = "none needed"
        elif client.has_key:
            found.key = f"{key.variable} is set"
        else:
            found.key = f"{key.variable} is not set" + ("" if key.required else " (optional)")
        try:
            results = _search_and_check_paths(system, text, found)
            found.papers = list(results.papers[:HITS])
            found.warnings += results.warnings
            found.latency = usage.latency
            _second_page(system, results, found)
            _probe(system, found)
        finally:
            found.cost = budget.spent().run
    if not found.papers:
        found.warnings.append("No hits, so no identifier could be read. Try another --query.")
    elif not any(paper.identifiers() for paper in found.papers):
        found.warnings.append(
            "No hit has an identifier, so only titles could be matched. If the replies have "
            "identifiers, check the `fields` that read them."
        )


def _search_and_check_paths(system: RemoteSystem, text: str, found: Diagnosis) -> Results:
    if not isinstance(system, TemplatedSystem):
        return _search(system, text)
    system.bodies = []
    try:
        return _search(system, text)
    finally:
        found.warnings += empty_paths(system.options, system.bodies)


def _search(system: RemoteSystem, text: str) -> Results:
    """Two pages, as small as the system allows."""
    if not system.page_size:
        return system.checked_search(Query(text, HITS))
    if not system.has_fixed_pages:
        system.page_size = min(system.page_size, HITS)
    results = system.checked_search(Query(text, 2 * system.page_size))
    if isinstance(results, PagedResults) and results.page_lengths[0] > system.page_size:
        # An engine that takes no size has pages of its own.
        system.page_size = results.page_lengths[0]
        return system.checked_search(Query(text, 2 * system.page_size))
    return results


def _second_page(system: RemoteSystem, results: Results, found: Diagnosis) -> None:
    if not (system.page_size and isinstance(results, PagedResults) and results.papers):
        return
    first = results.page_lengths[0]
    if not (later := results.papers[first:]):
        found.warnings.append(
            "There was no second page, so paging is untried. Try a wider --query."
        )
        return
    earlier = set(map(hit_key, results.papers[:first])) - {None}
    repeats = sum(hit_key(paper) in earlier for paper in later)
    found.findings.append(f"second page: {len(later) - repeats} new of {len(later)} hits")
    if repeats:
        found.warnings.append(
            "The second page repeats hits of the first. Have the engine break ties, by an id for "
            "example, so that its order is the same for every page."
        )


def _probe(system: RemoteSystem, found: Diagnosis) -> None:
    """For a paper that the search has just returned, so the right answer is known."""
    papers = [paper for paper in found.papers if paper.identifiers()]
    for paper in papers if system.can_probe else ():
        name = ":".join(paper.identifiers()[0])
        try:
            held = cast("ProbedSystem", system).probe(paper)
        except BenchError as error:
            found.problem = f"The search works, but the probe for {name} failed. {error}"
            return
        if held is None:
            continue
        if held:
            found.findings.append(f"probe: {name} is indexed")
        else:
            found.problem = (
                f"The probe does not find {name}, which the search has just returned. Coverage "
                "would be wrong: check the probe's request, and the fields that it reads."
            )
        return
    if papers and system.can_probe:
        found.warnings.append("The probe gave no answer for these hits, so it is untried.")
