"""Perplexity's web search."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from bench_pipeline.net.faults import NoCredit
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.paging import of_one_call
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.fields import field_of, required_list
from bench_pipeline.systems.vendors.web_pages import WebOptions, read_pages
from bench_pipeline.systems.vendors.wording import as_sent, plain_words_only


def _check(reply: Reply) -> None:
    if reply.status == 401 and field_of(reply, "error", "type") == "insufficient_quota":
        raise NoCredit(reply.excerpt)


SERVICE = Service(
    name="Perplexity",
    base_url="https://api.perplexity.ai",
    requests_per_second=50,
    key=Key("PERPLEXITY_API_KEY", header="Authorization", prefix="Bearer "),
    check=_check,
)


class Perplexity(RemoteSystem):
    class Options(WebOptions):
        search_type: Literal["web", "fast"] | None = None
        search_mode: Literal["web", "academic"] | None = None

    options: Options
    service = SERVICE
    page_size = None
    max_depth = 20

    def price(self, size: int) -> float:
        return 0.001 if self.options.search_type == "fast" else 0.005

    def search(self, query: Query) -> Results:
        size, sites = self.reach(query), self.options.sites_for(query)
        body = {
            "query": query.text,
            "max_results": size,
            **({"search_domain_filter": sites} if sites else {}),
            **self.options.model_dump(exclude_none=True, exclude={"sites"}),
        }
        request = Request("POST", "/search", json=body, price=self.price(size))
        results = self.client.fetch(
            request, partial(read, sites=sites, size=size, depth=query.depth)
        )
        return as_sent(results, query, query.text, plain_words_only(query))


def read(reply: Reply, sites: Sequence[str], size: int, depth: int) -> Results:
    papers, warnings = read_pages(pages := required_list(reply.json()["results"]), sites)
    stopped = of_one_call(len(pages), size, depth)
    return Results(papers, stopped=stopped, warnings=warnings)
