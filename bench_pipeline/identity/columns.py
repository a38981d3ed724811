"""Papers as Arrow columns, in which a paper may have several identifiers and titles."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, Ints, flags, whole
from bench_pipeline.identity.identifiers import KINDS, Kind
from bench_pipeline.identity.paper import Paper


def column(name: str, kind: pa.DataType, meaning: str, *, required: bool = False) -> pa.Field:
    """A field that carries its own documentation."""
    return pa.field(name, kind, nullable=not required, metadata={"doc": meaning})


PAPER_COLUMNS = [
    column("pmid", pa.string(), "PubMed id, with no leading zeros"),
    column("doi", pa.string(), "DOI, in lower case"),
    column("arxiv", pa.string(), "arXiv id, with no version"),
    column("pmcid", pa.string(), "PubMed Central id, such as `PMC123`"),
    column("corpus_id", pa.string(), "Semantic Scholar corpus id"),
    column("acl", pa.string(), "ACL Anthology id"),
    column("doc_id", pa.string(), "An opaque document id"),
    column("other_ids", pa.list_(pa.string()), "Further identifiers, as `kind:value`"),
    column("title", pa.string(), "Title as given"),
    column("other_titles", pa.list_(pa.string()), "Further titles of the same paper"),
    column("url", pa.string(), "Web link as given"),
    column("published", pa.date32(), "Earliest known day of publication"),
    column("malformed_doi", pa.string(), "Text that was given as a DOI and is not one"),
]
PAPER_SCHEMA = pa.schema(PAPER_COLUMNS)
BYLINE_COLUMNS = [
    column("first_author", pa.string(), "First author, where the file gave one"),
    column("journal", pa.string(), "Journal, where the file gave one"),
]
CONTAINER_DOI = "container_doi"
"""The column that holds a record's DOI again, where that DOI is a container."""


def papers_to_table(papers: Sequence[Paper]) -> pa.Table:
    # `zip(*papers)` would make an iterator for each paper, and keep the garbage collector busy.
    return values_to_table(list(chain.from_iterable(papers)))


def values_to_table(values: list[object]) -> pa.Table:
    """From the values of one paper after another."""
    width = len(PAPER_SCHEMA)
    columns = [values[place::width] for place in range(width)]
    return pa.table(columns, schema=PAPER_SCHEMA)


def table_to_papers(table: pa.Table) -> list[Paper]:
    """For gold and other small tables; work on hits stays columnar."""
    columns = [
        [tuple(value) if value else None for value in table[field.name].to_pylist()]
        if pa.types.is_list(field.type)
        else table[field.name].to_pylist()
        for field in PAPER_COLUMNS
    ]
    return [Paper(*row) for row in zip(*columns, strict=True)]


class RowTexts(NamedTuple):
    """Texts, each with the row that it came from. A row's own column comes before its list."""

    rows: Ints
    texts: pa.Array

    def where(self, chosen: Flags) -> "RowTexts":
        return RowTexts(self.rows[chosen], self.texts.filter(chosen))


def has_column(papers: pa.Table, name: str) -> bool:
    """A column that is absent and one that is all null mean the same."""
    number = papers.schema.get_field_index(name)
    return bool(number >= 0 and papers.column(number).null_count < len(papers))


def present(papers: pa.Table, name: str) -> Flags:
    if not has_column(papers, name):
        return np.zeros(len(papers), dtype=np.bool_)
    return flags(papers[name].is_valid())


def years_of(papers: pa.Table, rows: Ints) -> Ints:
    """The year of each of these rows, or 0 where it is not known."""
    if not has_column(papers, "published"):
        return np.zeros(len(rows), dtype=np.int64)
    years: Ints = whole(pc.year(papers["published"].take(rows)).fill_null(0)).to_numpy()
    return years


def identifiers_of(papers: pa.Table, kind: Kind) -> RowTexts:
    others = in_lists(papers, "other_ids")
    if len(others.rows):
        others = others.where(flags(pc.starts_with(others.texts, f"{kind}:")))
        others = RowTexts(others.rows, pc.utf8_slice_codeunits(others.texts, len(kind) + 1))
    return _joined(_in_column(papers, kind), others)


def titles_of(papers: pa.Table) -> RowTexts:
    return _joined(_in_column(papers, "title"), in_lists(papers, "other_titles"))


def kinds_held(papers: pa.Table) -> Ints:
    """For each row, a bit for each kind of identifier that it has, in the order of `KINDS`."""
    held = np.zeros(len(papers), dtype=np.int16)
    others = in_lists(papers, "other_ids")
    for bit, kind in enumerate(KINDS):
        if has_column(papers, kind):
            held |= present(papers, kind).astype(np.int16) << bit
        if len(others.rows):
            held[others.rows[flags(pc.starts_with(others.texts, f"{kind}:"))]] |= 1 << bit
    return held


def _none() -> RowTexts:
    return RowTexts(np.zeros(0, dtype=np.int64), pa.nulls(0, pa.string()))


def _in_column(papers: pa.Table, name: str) -> RowTexts:
    if not has_column(papers, name):
        return _none()
    texts = whole(papers[name].drop_null()).cast(pa.string())
    return RowTexts(np.flatnonzero(present(papers, name)), texts)


def in_lists(papers: pa.Table, name: str) -> RowTexts:
    if not has_column(papers, name):
        return _none()
    rows = np.flatnonzero(present(papers, name))
    lists = whole(papers[name].take(rows))
    return RowTexts(
        rows[pc.list_parent_indices(lists).to_numpy()], lists.flatten().cast(pa.string())
    )


def _joined(first: RowTexts, second: RowTexts) -> RowTexts:
    if not len(second.rows):
        return first
    rows = np.concatenate([first.rows, second.rows])
    return RowTexts(rows, pa.concat_arrays([first.texts, second.texts]))
