"""Parallel's web search."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.paging import of_one_call
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.fields import notices, required_list
from bench_pipeline.systems.vendors.web_pages import WebOptions, read_pages
from bench_pipeline.systems.vendors.wording import as_sent, fitted, plain_words_only, shortened

CUT_IN_LIST = "A question went whole as the objective, and cut to 200 characters as the query."

SERVICE = Service(
    name="Parallel",
    base_url="https://api.parallel.ai",
    requests_per_second=10,
    key=Key("PARALLEL_API_KEY", header="x-api-key"),
)


class Parallel(RemoteSystem):
    class Options(WebOptions):
        mode: Literal["advanced", "basic", "fast", "turbo"] = "advanced"

    options: Options
    service = SERVICE
    page_size = None
    max_depth = 20

    def price(self, size: int) -> float:
        return 0.005 + 0.001 * max(0, size - 10)

    def search(self, query: Query) -> Results:
        size, sites = self.reach(query), self.options.sites_for(query)
        objective = fitted(query, 5000)
        text = shortened(objective, 200)
        settings: dict[str, Any] = {"max_results": size}
        if sites:
            settings["source_policy"] = {"include_domains": sites}
        body = {
            "objective": objective,
            "search_queries": [text],
            "mode": self.options.mode,
            "advanced_settings": settings,
        }
        request = Request("POST", "/v1/search", json=body, price=self.price(size))
        results = self.client.fetch(
            request, partial(read, sites=sites, size=size, depth=query.depth)
        )
        cut = CUT_IN_LIST if text != objective else None
        return as_sent(results, query, text, cut, plain_words_only(query))


def read(reply: Reply, sites: Sequence[str], size: int, depth: int) -> Results:
    body = reply.json()
    papers, warnings = read_pages(pages := required_list(body["results"]), sites)
    stopped = of_one_call(len(pages), size, depth)
    return Results(papers, stopped=stopped, warnings=notices(body.get("warnings")) + warnings)
