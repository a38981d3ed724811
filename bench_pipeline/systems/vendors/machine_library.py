"""Machine Library."""

import calendar
from datetime import date, timedelta
from typing import Any, Literal

import orjson
from pydantic import Field

from bench_pipeline.config.fields import Model
from bench_pipeline.identity.dates import Cutoff
from bench_pipeline.identity.identifiers import Identifier
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.net.depth_cap import CapCheck
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.paging import Page, PageRequest
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem, any_held
from bench_pipeline.systems.vendors.fields import plain_title, required_list
from bench_pipeline.systems.vendors.wording import as_sent, blanked, fitted, plain_words_only

CAPPED_FROM = 250
"""The schema allows 500, but the vendor's own benchmark was refused from here on."""
REQUESTS_A_MINUTE = 12
SHORTEST_WINDOW = 1
"""Seconds that a rate limit is given to pass, however fast the pace."""
QUOTES = '"“”«»'
QUOTED = "Words in double quotes are a required phrase here; `quotes: remove` lifts that."
_SCHEMES = {"pmid": "pubmed", "doi": "doi", "arxiv": "arxiv"}


def _without_feedback_token(body: bytes) -> bytes:
    """The vendor asks that the token in `trajectory` is not published."""
    if b'"trajectory"' not in body:
        return body
    try:
        return orjson.dumps({k: v for k, v in orjson.loads(body).items() if k != "trajectory"})
    except (ValueError, AttributeError):
        return body.partition(b'"trajectory"')[0]


SERVICE = Service(
    name="Machine Library",
    base_url="https://api.machinelibrary.ai",
    requests_per_second=REQUESTS_A_MINUTE / 60,
    key=Key("MACHINELIBRARY_API_KEY", header="X-Api-Key"),
    scrub=_without_feedback_token,
)


class MachineLibrary(RemoteSystem):
    class Options(Model):
        mode: Literal["hybrid", "sparse", "binary", "fulltext", "short_document"] | None = None
        ranking_mode: Literal["auto", "documents", "passages"] | None = None
        cross_rerank: bool | None = None
        deduplicate: bool | None = None
        filter_types: list[str] | None = Field(None, description="Such as `journal-article`")
        index_names: list[str] | None = None
        quotes: Literal["keep", "remove"] = Field("keep", description="Kept, they mark a phrase")

    options: Options
    service = SERVICE
    page_size = 50
    max_depth = 500
    probe_requests = len(_SCHEMES)
    usual_totals = "approximate"

    def price(self, size: int) -> float:
        return 0.01 + 0.001 * size

    def search(self, query: Query) -> Results:
        text = blanked(query, QUOTES) if self.options.quotes == "remove" else query.text
        if len(text.encode()) > 16384:
            text = fitted(query, 4096)
        body = {"query": text, **self.options.model_dump(exclude_none=True, exclude={"quotes"})}
        if query.cutoff:
            body["filter_issued_before"] = _issued_before(query.cutoff)

        def page(place: PageRequest) -> Page:
            request = self._request(body, place.offset, place.size)
            window = max(SHORTEST_WINDOW, self.scaled_wait(60))
            cap = CapCheck(place.offset, self._request(body, 0, 1), window)
            capped = place.offset >= CAPPED_FROM
            return self.client.fetch(request, read_page, cap=cap if capped else None)

        quoted = QUOTED if set(QUOTES) & set(text) else None
        return as_sent(self.paged(query, page), query, text, quoted, plain_words_only(query))

    def probe(self, paper: Paper) -> bool | None:
        return any_held(self._holds(one) for one in paper.identifiers() if one[0] in _SCHEMES)

    def _holds(self, identifier: Identifier) -> bool | None:
        """The filter takes a prefix, so longer neighbours may fill pages before the paper comes."""
        body = {
            "query": "",
            "filter_uri_prefixes": [f"{_SCHEMES[identifier[0]]}://{identifier[1]}"],
            "cross_rerank": False,
            "deduplicate": False,
        }
        offset, limit = 0, 10
        while offset < CAPPED_FROM:
            page = self.client.fetch(self._request(body, offset, limit), read_page)
            if any(identifier in hit.identifiers() for hit in page.papers):
                return True
            if not page.more:
                return False
            offset, limit = offset + limit, 50
        return None

    def _request(self, body: dict[str, Any], offset: int, limit: int) -> Request:
        body = body | {"limit": limit, "offset": offset}
        return Request("POST", "/v2/search/", json=body, price=self.price(limit))


def read_page(reply: Reply) -> Page:
    body = reply.json()
    hits = required_list(body["hits"])
    if hits and not any(hit.get("document") for hit in hits):
        raise ValueError("no hit has a document")
    papers = [_paper(hit) for hit in hits]
    corrected = body.get("corrected_query")
    warnings = [f"The query was corrected to: {corrected}"] if corrected else []
    more = bool(body.get("has_next", papers))
    return Page(papers, more=more, total=body.get("total_hits"), warnings=warnings)


def _paper(hit: dict[str, Any]) -> Paper:
    document = hit.get("document") or {}
    seconds = document.get("issued_at")
    return make_paper(
        title=plain_title(document.get("title")),
        published=None if seconds is None else _day(seconds),
        links=document.get("uris") or (),
        score=hit.get("score"),
        snippet=_snippet(hit.get("snippets")),
    )


def _snippet(snippets: object) -> str | None:
    """No score depends on it, so an odd shape does not fail the reply."""
    first = snippets[0] if isinstance(snippets, list) and snippets else None
    return first.get("text") if isinstance(first, dict) else None


def _day(seconds: float) -> date | None:
    try:
        # Not `fromtimestamp`, which refuses times before 1970 on Windows.
        return date(1970, 1, 1) + timedelta(days=seconds // 86400)
    except OverflowError:
        return None


def _issued_before(cutoff: Cutoff) -> int:
    """A day is sent as its first second, as in the vendor's benchmark; a year as its last."""
    return calendar.timegm(cutoff.last_day.timetuple()) + (86399 if cutoff.is_year else 0)
