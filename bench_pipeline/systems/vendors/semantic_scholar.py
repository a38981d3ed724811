"""Semantic Scholar: search, and the batch look-up that probes and resolution share."""

from collections.abc import Sequence
from typing import Any

from bench_pipeline.identity.identifiers import Identifier
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.net.client import Client
from bench_pipeline.net.faults import Refused
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.paging import Page, PageRequest
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.fields import (
    field_of,
    plain_title,
    publication_day,
    required_list,
)
from bench_pipeline.systems.vendors.wording import as_sent, blanked, plain_words_only

FIELDS = "externalIds,title,year,publicationDate"
HYPHENS = "-‐‑"
PREFIXES = {
    "pmid": "PMID",
    "doi": "DOI",
    "arxiv": "ARXIV",
    "pmcid": "PMCID",
    "corpus_id": "CorpusId",
    "acl": "ACL",
}

SERVICE = Service(
    name="Semantic Scholar",
    base_url="https://api.semanticscholar.org/graph/v1",
    requests_per_second=1,
    key=Key("SEMANTIC_SCHOLAR_API_KEY", header="x-api-key", required=False),
)


class SemanticScholar(RemoteSystem):
    service = SERVICE
    page_size = 100
    max_depth = 999
    probe_requests = 1
    usual_totals = "approximate"

    def search(self, query: Query) -> Results:
        text = blanked(query, HYPHENS)
        params = {"query": text, "fields": FIELDS}
        if query.cutoff and query.cutoff.is_year:
            params["year"] = f"-{query.cutoff}"
        elif query.cutoff:
            params["publicationDateOrYear"] = f":{query.cutoff}"

        def page(place: PageRequest) -> Page:
            window = {"offset": str(place.offset), "limit": str(place.size)}
            return self.client.fetch(Request("GET", "/paper/search", params | window), read_page)

        return as_sent(self.paged(query, page), query, text, plain_words_only(query))

    def probe(self, paper: Paper) -> bool | None:
        identifiers = [pair for pair in paper.identifiers() if pair[0] in PREFIXES]
        return any(look_up(self.client, identifiers)) if identifiers else None


def look_up(client: Client, identifiers: Sequence[Identifier]) -> list[Paper | None]:
    """For each of up to 500 identifiers, the paper; None where the service knows none."""
    ids = [f"{PREFIXES[kind]}:{value.removeprefix('PMC')}" for kind, value in identifiers]
    request = Request("POST", "/paper/batch", {"fields": FIELDS}, json={"ids": ids}, accept=(400,))
    return client.fetch(request, lambda reply: read_batch(reply, len(ids)))


def read_batch(reply: Reply, asked: int) -> list[Paper | None]:
    if reply.status == 400:
        if field_of(reply, "error") != "No valid paper ids given":
            raise Refused(reply.excerpt)
        return [None] * asked
    entries = required_list(reply.json())
    if len(entries) != asked:
        raise ValueError(f"{len(entries)} entries came for {asked} ids")
    return [None if entry is None else _paper(entry) for entry in entries]


def read_page(reply: Reply) -> Page:
    body = reply.json()
    total = int(body["total"])
    # `data` is left out where there are no hits, and the total drifts from one page to the next.
    entries = body.get("data", []) if total == 0 or body["offset"] else body["data"]
    papers = [_paper(entry) for entry in required_list(entries)]
    return Page(papers, more="next" in body, total=total)


def _paper(entry: dict[str, Any]) -> Paper:
    ids = entry.get("externalIds") or {}
    return make_paper(
        title=plain_title(entry.get("title")),
        published=publication_day(entry.get("publicationDate"), entry.get("year")),
        pmid=ids.get("PubMed"),
        doi=ids.get("DOI"),
        arxiv=ids.get("ArXiv"),
        pmcid=ids.get("PubMedCentral"),
        corpus_id=ids.get("CorpusId"),
        acl=ids.get("ACL"),
        links=[entry["paperId"] and f"https://www.semanticscholar.org/paper/{entry['paperId']}"],
    )
