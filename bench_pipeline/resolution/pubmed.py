"""Look-ups in PubMed."""

from collections.abc import Sequence
from datetime import date
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from bench_pipeline.identity.dates import earliest_day
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.net.client import Client
from bench_pipeline.net.faults import Retry
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.systems.vendors.eutils import call, summaries, with_dois


def by_pmid(client: Client, pmids: Sequence[str]) -> list[Paper | None]:
    """Summaries are a tenth the size of full records, which only books and undated ones need."""
    found = summaries(client, pmids)
    if undated := [pmid for pmid, paper in found.items() if paper and not paper.published]:
        full = {
            paper.pmid: paper for paper in client.fetch(full_records(undated), read_full_records)
        }
        found |= {pmid: full[pmid] for pmid in undated if pmid in full}
    return [found[pmid] for pmid in pmids]


def by_doi(client: Client, dois: Sequence[str]) -> list[Paper | None]:
    """Where several records have one DOI, the oldest is given, with the others' PMIDs."""
    found: dict[str | None, Paper] = {}
    asked = [doi for doi in dois if not doi.startswith("10.48550/")]  # arXiv's are not in PubMed
    records = with_dois(client, asked) if asked else []
    for paper in sorted(records, key=lambda paper: int(paper.pmid or 0)):
        if (first := found.setdefault(paper.doi, paper)) is not paper:
            others = (*(first.other_ids or ()), f"pmid:{paper.pmid}")
            found[paper.doi] = first._replace(other_ids=others)
    return [found.get(doi) for doi in dois]


def full_records(pmids: Sequence[str]) -> Request:
    return call("efetch", id=",".join(pmids), retmode="xml")


def citations(reply: Reply) -> list[Element]:
    """The part of each article or book that has its title, abstract and headings."""
    root = _record_set(reply)
    return [*root.findall("*/MedlineCitation"), *root.findall("*/BookDocument")]


def _record_set(reply: Reply) -> Element:
    try:
        root: Element = fromstring(reply.body)
    except ParseError as error:
        raise Retry(f"its XML is broken ({error})") from None
    if root.tag != "PubmedArticleSet":
        raise Retry(f"it answered with {reply.excerpt}")
    return root


def read_full_records(reply: Reply) -> list[Paper]:
    """Every path is exact, since a record's reference list holds other papers' identifiers."""
    root = _record_set(reply)
    return [
        *map(_article, root.findall("PubmedArticle")),
        *map(_book, root.findall("PubmedBookArticle")),
    ]


def _article(record: Element) -> Paper:
    article, ids = "MedlineCitation/Article", "PubmedData/ArticleIdList/ArticleId"
    dates = ("Journal/JournalIssue/PubDate", "ArticleDate")
    days = [day for name in dates if (day := _day(record, f"{article}/{name}"))]
    return make_paper(
        pmid=text_at(record, "MedlineCitation/PMID"),
        doi=text_at(record, f"{ids}[@IdType='doi']", f"{article}/ELocationID[@EIdType='doi']"),
        pmcid=text_at(record, f"{ids}[@IdType='pmc']"),
        title=text_at(record, f"{article}/ArticleTitle"),
        published=min(days, default=None),
    )


def _book(record: Element) -> Paper:
    """A chapter can be decades younger than its book, so its own date comes first."""
    return make_paper(
        pmid=text_at(record, "BookDocument/PMID"),
        doi=text_at(record, "BookDocument/ArticleIdList/ArticleId[@IdType='doi']"),
        title=text_at(record, "BookDocument/ArticleTitle", "BookDocument/Book/BookTitle"),
        published=_day(record, "BookDocument/ContributionDate")
        or _day(record, "BookDocument/Book/PubDate"),
    )


def text_at(record: Element, *paths: str) -> str | None:
    found = (element for path in paths for element in record.findall(path))
    return next(filter(None, (" ".join("".join(e.itertext()).split()) for e in found)), None)


def _day(record: Element, path: str) -> date | None:
    return earliest_day(" ".join(part.text or "" for part in record.findall(f"{path}/*")))
