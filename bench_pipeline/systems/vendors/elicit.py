"""Elicit's paper search."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from bench_pipeline.config.fields import Model
from bench_pipeline.identity.paper import make_paper
from bench_pipeline.net.faults import BadKey, Throttled
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.fields import notices, plain_title, required_list
from bench_pipeline.systems.vendors.wording import as_sent, plain_words_only

PACE = 80 / 60
BLOCK_SECONDS = 300
YEARS_ONLY = "Elicit gives years only, so papers from later in the cutoff's year can remain."
NO_FILTER = "Elicit takes no year filter in keyword mode, so later papers use up places."


def _check(reply: Reply, block: float = BLOCK_SECONDS) -> None:
    if reply.status == 429 and "retry-after" not in reply.headers:
        raise Throttled("going too fast blocks an address for five minutes", wait=block)
    if reply.status == 403:
        raise BadKey(f"the API needs a Pro plan or better ({reply.excerpt})")


SERVICE = Service(
    name="Elicit",
    base_url="https://elicit.com",
    requests_per_second=PACE,
    key=Key("ELICIT_API_KEY", header="Authorization", prefix="Bearer "),
    check=_check,
)


class Elicit(RemoteSystem):
    class Options(Model):
        search_mode: Literal["semantic", "keyword"] = "semantic"
        corpus: Literal["elicit", "pubmed"] = "elicit"
        max_results: int = Field(300, gt=0, le=10_000, description="The most that the plan allows")
        filters: dict[str, Any] = Field({}, description="Further filters, by Elicit's own names")

        @model_validator(mode="after")
        def _can_be_sent(self) -> Self:
            if self.filters and self.search_mode == "keyword":
                raise ValueError("Elicit takes no `filters` in keyword mode")
            return self

    options: Options
    service = SERVICE
    page_size = None

    def configure(self) -> None:
        self.max_depth = self.options.max_results
        self.service = replace(
            SERVICE, check=partial(_check, block=self.scaled_wait(BLOCK_SECONDS))
        )

    def search(self, query: Query) -> Results:
        filters, warning = dict(self.options.filters), None
        if query.cutoff and self.options.search_mode == "keyword":
            warning = NO_FILTER
        elif query.cutoff:
            filters["maxYear"] = query.cutoff.last_day.year
        body = {
            "query": query.text,
            "searchMode": self.options.search_mode,
            "corpus": self.options.corpus,
            "maxResults": self.reach(query),
            **({"filters": filters} if filters else {}),
        }
        results = self.client.fetch(Request("POST", "/api/v2/search/papers", json=body), read)
        by_day = YEARS_ONLY if query.cutoff and not query.cutoff.is_year else None
        operators = plain_words_only(query) if self.options.search_mode == "semantic" else None
        return as_sent(results, query, query.text, warning, by_day, operators)


def read(reply: Reply) -> Results:
    body = reply.json()
    papers = [
        make_paper(
            title=plain_title(paper["title"]),
            published=paper.get("year"),
            pmid=paper.get("pmid"),
            doi=paper.get("doi"),
            links=paper.get("urls") or (),
        )
        for paper in required_list(body["papers"])
    ]
    return Results(papers, warnings=notices(body.get("warnings")))
