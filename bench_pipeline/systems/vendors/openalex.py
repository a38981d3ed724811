"""OpenAlex's works."""

import re
from dataclasses import replace
from typing import Any, Literal

from bench_pipeline.config.fields import Model
from bench_pipeline.identity.dates import Cutoff
from bench_pipeline.identity.links import identifier_in_link
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.net.faults import QuotaSpent, Throttled
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.paging import Page, PageRequest, by_cursor
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.fields import (
    field_of,
    plain_title,
    publication_day,
    required_list,
)
from bench_pipeline.systems.vendors.wording import as_sent, blanked

FIELDS = "id,doi,title,ids,publication_year,publication_date,locations"
FILTER_PRICE = 0.0001
_FILTER_SYNTAX = set(",|+")
_REFUSED = re.compile(r"\||(?<![^\s|])!+")
"""A bar, and an exclamation mark that starts a word."""


def _check(reply: Reply) -> None:
    if reply.status == 429 and str(field_of(reply, "message")).startswith("Insufficient budget"):
        raise QuotaSpent("the day's budget is used up until midnight UTC; a free key raises it")
    if reply.status == 403 and "key" not in reply.excerpt.lower():
        raise Throttled(reply.excerpt)


def _billed(reply: Reply) -> float | None:
    cost = field_of(reply, "meta", "cost_usd")
    return cost if isinstance(cost, int | float) else None


SERVICE = Service(
    name="OpenAlex",
    base_url="https://api.openalex.org",
    requests_per_second=10,
    key=Key("OPENALEX_API_KEY", param="api_key", required=False),
    check=_check,
    cost=_billed,
)


class OpenAlex(RemoteSystem):
    class Options(Model):
        search: Literal["keyword", "semantic"] = "keyword"

    options: Options
    service = SERVICE
    page_size = 100
    probe_requests = 2

    def configure(self) -> None:
        if self._semantic:
            self.service, self.max_depth = replace(SERVICE, requests_per_second=0.9), 50
            self.usual_totals = "estimated"

    @property
    def _semantic(self) -> bool:
        return self.options.search == "semantic"

    def price(self, size: int) -> float:
        return 0.001

    def search(self, query: Query) -> Results:
        text = query.text if self._semantic else blanked(query, "?*")
        if not query.verbatim and _REFUSED.search(text):
            text = " ".join(_REFUSED.sub(" ", text).split())
        params = {"search.semantic" if self._semantic else "search": text, "select": FIELDS}
        if query.cutoff:
            params["filter"] = self._until(query.cutoff)

        def page(place: PageRequest) -> Page:
            paging = {"per_page": str(place.size)}
            if not self._semantic:
                paging |= {"sort": "relevance_score:desc", "cursor": str(place.cursor or "*")}
            request = Request("GET", "/works", params=params | paging, price=self.price(place.size))
            found = self.client.fetch(request, read_page)
            return replace(found, more=False) if self._semantic else by_cursor(found, place)

        return as_sent(self.paged(query, page), query, text)

    def _until(self, cutoff: Cutoff) -> str:
        # Only the year filter has been seen to work with a semantic search.
        if cutoff.is_year or self._semantic:
            return f"publication_year:<{cutoff.last_day.year + 1}"
        return f"to_publication_date:{cutoff.last_day}"

    def probe(self, paper: Paper) -> bool | None:
        identifiers = paper.identifiers()
        wanted = {
            "pmid": [value for kind, value in identifiers if kind == "pmid"],
            "doi": [value for kind, value in identifiers if kind == "doi"]
            + [f"10.48550/arxiv.{value}" for kind, value in identifiers if kind == "arxiv"],
        }
        held = None
        for kind, values in wanted.items():
            if usable := [
                value for value in dict.fromkeys(values) if not _FILTER_SYNTAX & set(value)
            ]:
                params = {"filter": f"{kind}:{'|'.join(usable)}", "select": FIELDS}
                request = Request("GET", "/works", params=params, price=FILTER_PRICE)
                found = self.client.fetch(request, read_page).papers
                if held := any(set(identifiers) & set(work.identifiers()) for work in found):
                    break
        return held


def read_page(reply: Reply) -> Page:
    body = reply.json()
    papers = [_paper(work) for work in required_list(body["results"])]
    cursor = body["meta"].get("next_cursor")
    return Page(papers, more=bool(cursor and papers), total=body["meta"]["count"], cursor=cursor)


def _paper(work: dict[str, Any]) -> Paper:
    ids = work.get("ids") or {}
    pages = [place.get("landing_page_url") for place in work.get("locations") or ()]
    # Other locations may be other works that were merged in, whose DOIs would join two papers.
    copies = [p for p in pages if p and (identifier_in_link(p) or " ")[0] in ("arxiv", "pmcid")]
    return make_paper(
        title=plain_title(work.get("title")),
        published=publication_day(work.get("publication_date"), work.get("publication_year")),
        doi=work.get("doi"),
        pmid=ids.get("pmid"),
        pmcid=ids.get("pmcid") and ids["pmcid"].rstrip("/").rpartition("/")[2],
        links=[work.get("doi") or work["id"], *copies],
    )
