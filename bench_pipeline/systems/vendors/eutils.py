"""PubMed's E-utilities: the calls that searching, probing and resolution share."""

import re
from collections.abc import Sequence
from typing import Any

from bench_pipeline.identity.dates import Cutoff, earliest_day
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.net.client import Client
from bench_pipeline.net.faults import BadKey, Blocked, Refused, Retry
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.protocol import Results
from bench_pipeline.systems.vendors.fields import plain_title, required_list

TOOL = "bench-pipeline"
EMAIL = "NCBI_EMAIL"
LONGEST_GET = 1800
_BLOCK_PAGE = "misuse.ncbi.nlm.nih.gov"
_CALLER = re.compile(rb'("api-key"\s*:\s*")[^"]*')
_PLAIN_DOI = re.compile(r"[a-z0-9./_-]+")


def check_not_blocked(reply: Reply) -> None:
    """NCBI redirects a blocked address to a page, which a mirror may pass on as its own reply."""
    is_page = "html" in reply.headers.get("content-type", "")
    if _BLOCK_PAGE in reply.headers.get("location", "") or (is_page and _BLOCK_PAGE in reply.text):
        raise Blocked(
            "NCBI has blocked this network's address for too many requests",
            "Send no more, and write to info@ncbi.nlm.nih.gov to have the block lifted. Then set "
            f"NCBI_API_KEY and {EMAIL}, so that NCBI can warn you first.",
        )


def _check(reply: Reply) -> None:
    check_not_blocked(reply)
    if reply.status == 400 and "api key" in reply.excerpt.lower():
        raise BadKey(reply.excerpt)


def _without_caller(body: bytes) -> bytes:
    """An error repeats the caller's key, or else the caller's address."""
    return _CALLER.sub(rb"\1", body) if b'"api-key"' in body else body


SERVICE = Service(
    name="PubMed",
    base_url="https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
    requests_per_second=3,
    keyed_requests_per_second=10,
    key=Key("NCBI_API_KEY", param="api_key", required=False),
    pace_group="ncbi",
    email_variable=EMAIL,
    check=_check,
    scrub=_without_caller,
)


def call(utility: str, **params: str) -> Request:
    params = {"db": "pubmed", "retmode": "json", "tool": TOOL} | params
    if sum(len(value.encode()) for value in params.values()) > LONGEST_GET:
        return Request("POST", f"/{utility}.fcgi", form=params)
    return Request("GET", f"/{utility}.fcgi", params=params)


def date_limit(cutoff: Cutoff | None) -> dict[str, str]:
    if cutoff is None:
        return {}
    return {
        "datetype": "edat" if cutoff.by_entry else "pdat",
        "mindate": "1800/01/01",  # an upper bound alone is ignored
        "maxdate": f"{cutoff.last_day:%Y/%m/%d}",
    }


def summaries(client: Client, pmids: Sequence[str]) -> dict[str, Paper | None]:
    """Each PMID's record; None where PubMed says that it has none. A book gets no date."""
    request = call("esummary", id=",".join(pmids))
    return client.fetch(request, lambda reply: read_summaries(reply, pmids))


def with_dois(client: Client, dois: Sequence[str]) -> list[Paper]:
    """The records that have one of these DOIs.

    Each is checked, because PubMed drops or splits a term that it does not know.
    """
    term = " OR ".join(map(_doi_term, dois))
    room = min(400, 4 * len(dois) + 20)
    found = client.fetch(call("esearch", term=term, retmax=str(room)), read_search)
    if (found.total or 0) > room and len(dois) > 1:
        half = len(dois) // 2
        return list(dict.fromkeys(with_dois(client, dois[:half]) + with_dois(client, dois[half:])))
    pmids = [paper.pmid for paper in found.papers if paper.pmid]
    records = summaries(client, pmids).values() if pmids else ()
    return [paper for paper in records if paper and paper.doi in dois]


def _doi_term(doi: str) -> str:
    return f"{doi}[doi]" if _PLAIN_DOI.fullmatch(doi) else '"{}"[doi]'.format(doi.replace('"', " "))


def read_search(reply: Reply, lists_ids: bool = True) -> Results:
    result = _part(reply, "esearchresult")
    if "ERROR" in result:
        # Too many wildcards is worded like an outage, and is permanent.
        if "wildcard" in str(result["ERROR"]).lower():
            raise Refused(f"the query has more wildcards than it takes: {result['ERROR']}")
        raise Retry(f"the search failed: {result['ERROR']}")
    pmids, total = required_list(result["idlist"]), int(result["count"])
    if total and lists_ids and not pmids:
        raise Retry(f"it counted {total} records and listed none")
    errors, warnings = result.get("errorlist") or {}, result.get("warninglist") or {}
    lost = {
        "PubMed dropped terms that it does not know": errors.get("phrasesnotfound"),
        "PubMed does not know these fields": errors.get("fieldsnotfound"),
        "PubMed did not find these phrases": warnings.get("quotedphrasesnotfound"),
        "PubMed ignored": warnings.get("phrasesignored"),
        "PubMed says": [m for m in warnings.get("outputmessages", ()) if m != "No items found."],
    }
    return Results(
        [Paper(pmid=str(int(pmid))) for pmid in pmids],
        total=total,
        translation=result.get("querytranslation"),
        warnings=[f"{what}: {', '.join(terms)}" for what, terms in lost.items() if terms],
    )


def read_summaries(reply: Reply, pmids: Sequence[str]) -> dict[str, Paper | None]:
    result = _part(reply, "result")
    return {pmid: _summary(result[pmid]) for pmid in pmids}


def _part(reply: Reply, name: str) -> dict[str, Any]:
    body = reply.json()
    if "error" in body and name not in body:
        raise Retry(f"it answered with an error: {body['error']}")
    part: dict[str, Any] = body[name]
    return part


def _summary(record: dict[str, Any]) -> Paper | None:
    if "error" in record:
        if "cannot get document summary" not in record["error"]:
            raise Retry(f"it could not give record {record['uid']}: {record['error']}")
        return None
    ids = {entry["idtype"]: entry["value"] for entry in reversed(record["articleids"])}
    days = [day for name in ("pubdate", "epubdate") if (day := earliest_day(record.get(name)))]
    is_article = record.get("doctype", "citation") == "citation"
    return make_paper(
        pmid=record["uid"],
        doi=ids.get("doi"),
        pmcid=ids.get("pmc"),
        title=plain_title(record["title"] or record.get("booktitle")),
        published=min(days) if days and is_article else None,
    )
