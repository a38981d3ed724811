"""Europe PMC."""

import re
from typing import Any

from pydantic import Field

from bench_pipeline.config.fields import Model
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.net.faults import Refused, Retry
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Service
from bench_pipeline.systems.paging import Page, PageRequest, by_cursor
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.fields import plain_title, publication_day, required_list
from bench_pipeline.systems.vendors.wording import as_sent, blanked

SYNTAX = ':()[]{}"?*\\^~'
_BOOLEAN = re.compile(r"[^?]*\s(?:AND|OR|NOT)\s[^?]*")
_ID_TERMS = {"pmid": "EXT_ID:{} AND SRC:MED", "doi": 'DOI:"{}"', "pmcid": "PMCID:{}"}

SERVICE = Service(
    name="Europe PMC",
    base_url="https://www.ebi.ac.uk/europepmc/webservices/rest",
    requests_per_second=5,
)


class EuropePmc(RemoteSystem):
    class Options(Model):
        synonym: bool = Field(False, description="Expand the query with MeSH synonyms")
        syntax: bool = Field(False, description="Send every query as written")

    options: Options
    service = SERVICE
    page_size = 1000
    max_depth = None
    probe_requests = len(_ID_TERMS)

    def search(self, query: Query) -> Results:
        as_written = self.options.syntax or _BOOLEAN.fullmatch(query.text)
        text = query.text if as_written else blanked(query, SYNTAX)
        if query.cutoff:
            text = f"({text}) AND FIRST_PDATE:[1800-01-01 TO {query.cutoff.last_day}]"
        synonym = {"synonym": "true"} if self.options.synonym else {}

        def page(place: PageRequest) -> Page:
            cursor = str(place.cursor or "*")
            found = self._fetch(query=text, pageSize=str(place.size), cursorMark=cursor, **synonym)
            return by_cursor(found, place)

        return as_sent(self.paged(query, page), query, text)

    def probe(self, paper: Paper) -> bool | None:
        held = None
        for kind, value in paper.identifiers():
            if kind in _ID_TERMS:
                term = _ID_TERMS[kind].format(re.sub(r'(["\\])', r"\\\1", value))
                found = self._fetch(query=term, pageSize="25").papers
                if held := any((kind, value) in hit.identifiers() for hit in found):
                    break
        return held

    def _fetch(self, **params: str) -> Page:
        params |= {"format": "json", "resultType": "lite"}
        return self.client.fetch(Request("GET", "/search", params=params), read_page)


def read_page(reply: Reply) -> Page:
    body = reply.json()
    if "errCode" in body:
        raise Refused(f"error {body['errCode']}: {body.get('errMsg')}")
    if set(body) == {"version"}:
        raise Retry("the reply held nothing but a version, as it does for a query it cannot read")
    papers = [_paper(hit) for hit in required_list(body["resultList"]["result"])]
    cursor = body.get("nextCursorMark")
    return Page(papers, more=bool(cursor and papers), total=int(body["hitCount"]), cursor=cursor)


def _paper(hit: dict[str, Any]) -> Paper:
    """`id` is a PMID only where the source is MED, which the link tells."""
    return make_paper(
        title=plain_title(hit.get("title")),
        published=publication_day(hit.get("firstPublicationDate"), hit.get("pubYear")),
        pmid=hit.get("pmid"),
        doi=hit.get("doi"),
        pmcid=hit.get("pmcid"),
        links=[hit["id"] and f"https://europepmc.org/article/{hit['source']}/{hit['id']}"],
    )
