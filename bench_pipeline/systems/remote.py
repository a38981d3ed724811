"""The base of systems whose replies are paced, paid for and journalled."""

from collections.abc import Callable, Iterable
from typing import Any

from bench_pipeline.net.budget import Budget
from bench_pipeline.net.client import Client
from bench_pipeline.net.journal import Journal
from bench_pipeline.net.messages import digest
from bench_pipeline.net.service import Service, is_loopback
from bench_pipeline.net.transport import Transport
from bench_pipeline.systems.base import System
from bench_pipeline.systems.contradictions import Totals, contradiction_in_one_call
from bench_pipeline.systems.paging import Page, PageRequest, gather
from bench_pipeline.systems.protocol import Query, Results


class RemoteSystem(System):
    """`search` and `probe` run in many threads, and `plan` runs them dry: they keep no state."""

    service: Service
    client: Client
    page_size: int | None = None
    """None where one call gives the whole depth."""
    has_fixed_pages = False
    """Whether a smaller page cannot be asked for."""
    max_depth: int | None = None
    probe_requests: int = 1
    """The most that one paper takes."""
    usual_totals: Totals = "exact"
    gives_identifiers = False
    """Whether every hit should have one. Otherwise a link will do, as for a web page."""

    def connect(
        self,
        journal: Journal | None = None,
        budget: Budget | None = None,
        client: type[Client] = Client,
    ) -> Client:
        self.client = client(
            self.service,
            self.settings,
            self.project.environment,
            journal=journal,
            budget=budget,
            price=self.settings.price,
            transport=self.transport(),
        )
        return self.client

    def transport(self) -> Transport | None:
        """None for HTTP."""
        return None

    def price(self, size: int) -> float:
        """Dollars for a search call that asks for this many hits."""
        return 0.0

    @property
    def is_paid(self) -> bool:
        fixed = self.settings.price
        return (self.price(self.page_size or 1) if fixed is None else fixed) > 0

    def lacks_key(self) -> str | None:
        environment = self.project.environment
        return self.service.configured(self.settings, environment).lacks_key(environment)

    def scaled_wait(self, seconds: float) -> float:
        """A vendor's fixed wait, which shrinks with a faster pace only for a local stand-in."""
        usual, pace = self.service.requests_per_second, self.settings.requests_per_second
        if usual and pace and is_loopback(self.settings.base_url or ""):
            return seconds * min(1, usual / pace)
        return seconds

    def reach(self, query: Query) -> int:
        return min(query.depth, self.max_depth or query.depth)

    @property
    def totals(self) -> Totals:
        return "estimated" if self.settings.estimated_total else self.usual_totals

    def checked_search(self, query: Query) -> Results:
        """`search`, with a list that comes in one call checked as `paged` checks each page."""

        def check(results: Results) -> str | None:
            return contradiction_in_one_call(len(results.papers), results.total, self.totals)

        return self.client.checked(lambda: self.search(query), check)

    def paged(self, query: Query, fetch: Callable[[PageRequest], Page]) -> Results:
        reach = self.reach(query)
        # A service that is not paged may give less than its total, and is reported as cut short.
        totals = self.totals if self.page_size else "estimated"
        return gather(fetch, query.depth, reach, self.page_size or reach, self.client, totals)

    def page_prices(self, query: Query) -> list[float]:
        """The price of each call, if the list runs to its full depth."""
        reach = min(self.reach(query), self.client.depth_cap.offset or query.depth)
        step = self.page_size or reach
        sizes = [min(step, reach - offset) for offset in range(0, reach, step)]
        fixed = self.settings.price
        return [self.price(size) if fixed is None else fixed for size in sizes]

    def asking_options(self) -> dict[str, Any]:
        """The options that change what is asked, rather than how a reply is read."""
        options: dict[str, Any] = self.options.model_dump(mode="json", exclude_defaults=True)
        return options

    def journal_name(self) -> str:
        """The same for any name, pace, time-out, price or key."""
        settings = self.settings
        address = (settings.base_url or "").rstrip("/")
        identity = {
            "kind": settings.kind,
            "base_url": None if address == self.service.base_url.rstrip("/") else address or None,
            "options": self.asking_options(),
            "revision": settings.revision,
        }
        return f"{settings.kind.rpartition(':')[2][:30]}-{digest(identity)[:16]}"


def any_held(answers: Iterable[bool | None]) -> bool | None:
    """A probe's answer from one for each identifier. Those after the first True are not asked."""
    seen = set()
    for answer in answers:
        if answer:
            return True
        seen.add(answer)
    return False if seen == {False} else None
