"""What a system has yet to send, found by running it against its journal alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar, cast

from bench_pipeline.errors import ServiceError
from bench_pipeline.identity.paper import Paper
from bench_pipeline.net.client import Parser, ReplayingClient
from bench_pipeline.net.depth_cap import CapCheck
from bench_pipeline.net.faults import NotJournalled
from bench_pipeline.net.journal import Journal
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.pacing import SHARE_OF_RATE
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.strategies.attribution import queries_to_ask
from bench_pipeline.strategies.reading import read_strategy
from bench_pipeline.systems.protocol import ProbedSystem, Query
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.pubmed_lines import count

T = TypeVar("T")


@dataclass
class Estimate:
    system: str
    work: str
    """`searches`, `probes`, `lines`, `deep`, `trace` or `trace probes`."""
    rate: float | None
    requests: int = 0
    dollars: float = 0.0
    journalled: int = 0
    """Requests that are answered already, and not counted in the others."""
    missing: set[str] = field(default_factory=set)
    """The key of the next request of each unfinished query or probe."""

    @property
    def hours(self) -> float | None:
        return self.requests / (self.rate * SHARE_OF_RATE) / 3600 if self.rate else None


class Estimator:
    """A search is counted to its full depth, and a probe as one request."""

    def __init__(self, run_systems: RunSystems, *, with_journal: bool = True) -> None:
        self._run_systems, self._with_journal = run_systems, with_journal
        self._counted: dict[str, set[str]] = {}

    def searches(self, name: str, queries: Sequence[Query], work: str = "searches") -> Estimate:
        system = self._run_systems.remote[name]
        client, estimate, counted = self._begin(system, work)
        with client:
            for query in queries:
                prices = system.page_prices(query)
                client.dry_run(partial(system.checked_search, query), prices, estimate, counted)
        return estimate

    def lines(self, name: str, strategies: Mapping[Query, int]) -> Estimate:
        """Each line takes a count, and as many requests as its topic's known PMIDs need."""
        system = self._run_systems.remote[name]
        client, estimate, counted = self._begin(system, "lines")
        with client:
            for query, batches in strategies.items():
                prices, before = [system.settings.price or 0.0] * (1 + batches), estimate.requests
                for term in queries_to_ask(read_strategy(query.text)):
                    ask = partial(count, client, term, query.cutoff)
                    client.dry_run(ask, prices, estimate, counted)
                if estimate.requests > before:
                    # The PMIDs alone, and their headings.
                    more = batches * (1 + self._run_systems.run.spec.resolve)
                    estimate.requests += more
                    estimate.dollars += more * prices[0]
        return estimate

    def journalled_topics(self, name: str, queries: Sequence[Query]) -> set[str]:
        """Those whose every reply is in the journal."""
        system = self._run_systems.remote[name]
        client, estimate, _ = self._begin(system, "searches")
        lacking = set()
        with client:
            for query in queries:
                before, prices = estimate.requests, system.page_prices(query)
                client.dry_run(partial(system.checked_search, query), prices, estimate, set())
                if estimate.requests > before:
                    lacking.add(query.topic)
        return {query.topic for query in queries} - lacking

    def probes(self, name: str, papers: Sequence[Paper], work: str = "probes") -> Estimate:
        system = self._run_systems.remote[name]
        client, estimate, counted = self._begin(system, work)
        with client:
            for paper in papers if system.can_probe else ():
                probe = partial(cast("ProbedSystem", system).probe, paper)
                client.dry_run(probe, [], estimate, counted)
        return estimate

    def _begin(self, system: RemoteSystem, work: str) -> tuple["_DryClient", Estimate, set[str]]:
        journal = self._run_systems.journal(system) if self._with_journal else None
        client = cast("_DryClient", system.connect(journal, client=_DryClient))
        estimate = Estimate(system.name, work, client.service.requests_per_second)
        return client, estimate, self._counted.setdefault(system.journal_name(), set())


class _LastPageJournalled(BaseException):
    """Ends a dry run at a journalled last page, which is then not worth parsing."""


class _DryClient(ReplayingClient):
    _pages = _fetched = 0

    def dry_run(
        self, ask: Callable[[], object], prices: list[float], estimate: Estimate, counted: set[str]
    ) -> None:
        self._pages, self._fetched = len(prices), 0
        try:
            ask()
        except NotJournalled as missing:
            if missing.key not in counted:
                counted.add(missing.key)
                estimate.missing.add(missing.key)
                to_come = [missing.price, *prices[self._fetched + 1 :]]
                estimate.requests += len(to_come)
                estimate.dollars += sum(to_come)
        except (_LastPageJournalled, ServiceError):
            # A query that its kind refuses to send costs nothing, and the stage reports it.
            pass
        estimate.journalled += self._fetched

    def _copy(self, journal: Journal, request: Request, reply: Reply) -> None:
        """A plan writes nothing."""

    def _reject(self, key: str) -> None:
        self._fetched -= 1

    def fetch(self, request: Request, parse: Parser[T], cap: CapCheck | None = None) -> T:
        last = self._fetched + 1 == self._pages
        journal, key = self.journal, request.key()
        if last and journal and journal.answers(key) and not journal.was_contradicted(key):
            self._fetched += 1
            raise _LastPageJournalled
        answer = super().fetch(request, parse, cap)
        self._fetched += 1
        return answer
