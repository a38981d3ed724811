"""How PubMed has indexed a record: what a strategy's terms can match in it."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bench_pipeline.net.client import Client
from bench_pipeline.resolution.pubmed import citations, full_records, text_at
from bench_pipeline.systems.vendors.pubmed_lines import batches


class Indexing(NamedTuple):
    title: str | None
    mesh: list[str]
    has_abstract: bool


def indexing_of(client: Client, pmids: Sequence[str]) -> dict[str, Indexing]:
    found: dict[str, Indexing] = {}
    for batch in batches(pmids):
        records = client.fetch(full_records(batch), citations)
        found |= {text_at(record, "PMID") or "": _indexing(record) for record in records}
    return found


def _indexing(record: Element) -> Indexing:
    headings = record.findall("MeshHeadingList/MeshHeading/DescriptorName")
    return Indexing(
        text_at(record, "Article/ArticleTitle", "ArticleTitle", "Book/BookTitle"),
        [heading.text for heading in headings if heading.text],
        bool(text_at(record, "Article/Abstract/AbstractText", "Abstract/AbstractText")),
    )
