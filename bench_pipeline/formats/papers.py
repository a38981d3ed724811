"""From a file's columns to papers, with a message for the lines that could not be read."""

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.formats.records import Records, Role, rows_where, shown
from bench_pipeline.identity.identifiers import KIND_NAMES, KINDS, Kind
from bench_pipeline.identity.normalise import (
    IDENTIFYING_FIELDS,
    UnreadRows,
    read_days,
    read_papers,
    replace_column,
)

LEFT_OUT = "no usable identifier and no title, so left out. Add a PMID, a DOI or a title."

_EXPECTED: dict[str, str] = {"url": "a link or an identifier"} | {
    kind: f"{'an' if name[0] in 'aA' else 'a'} {name}" for kind, name in KIND_NAMES.items()
}
_ENTER_AGAIN = "Format the column as text, and enter the ids again."
_DAMAGED = {
    "scientific": "is in scientific notation, so a spreadsheet may have rounded it.",
    "lost_zero": "has lost a zero, as happens when it is taken for a number.",
}
_DATE_PROBLEMS = {
    "ambiguous": "is ambiguous: the day or the month could be first. The earlier reading was "
    "taken. Write dates as 2018-02-14.",
    "invalid": "cannot be read, and was left out. Write a year, or a day as 2018-02-14.",
}


def papers_of(records: Records, ids: Kind | None, role: Role) -> pa.Table:
    """A paper for each row. `ids` is the kind of a value in `id` that does not name its own."""
    bare = ids or "doc_id"
    fields = {name: records.text(name) for name in IDENTIFYING_FIELDS if name in records}
    papers, unread = read_papers(fields, records.text("title"), bare)
    for cells in unread:
        _report(records, papers, cells, bare, role)
    return replace_column(papers, "published", _published(records))


def unidentified(papers: pa.Table) -> np.ndarray:
    """The rows with neither an identifier nor a title."""
    return rows_where(_lacks(papers, (*KINDS, "title")))


def _lacks(papers: pa.Table, names: tuple[str, ...]) -> pa.ChunkedArray:
    return reduce(pc.and_, (papers[name].is_null() for name in names))


def _report(records: Records, papers: pa.Table, cells: UnreadRows, bare: Kind, role: Role) -> None:
    """A cell that cannot be read is a fault unless something else identifies its row."""
    field, cause, rows = cells
    kind = bare if field == "id" else field
    if cause in _DAMAGED:
        warning = fault = f"{_DAMAGED[cause]} {_ENTER_AGAIN}"
        is_fault = np.asarray(_lacks(papers, KINDS))[rows]
    else:
        problem = f"is not {_EXPECTED[kind]}"
        warning = f"{problem}, and was not used. Fix it, or empty the cell."
        fault = f"{problem}. Fix it, or remove the row."
        # A system's malformed DOI is part of its result, which CitationValidity measures.
        is_allowed = field == "url" or (kind == "doi" and role == "run")
        is_fault = np.asarray(_lacks(papers, (*KINDS, "title")))[rows] & (not is_allowed)
    for report, chosen, text in (
        (records.fault, rows[is_fault], fault),
        (records.warn, rows[~is_fault], warning),
    ):
        if len(chosen):
            report(chosen, f"the {field} {_example(records, field, chosen)} {text}")


def _example(records: Records, field: str, rows: np.ndarray) -> str:
    return shown(records.text(field)[int(rows[0])].as_py())


def _days(records: Records, name: str) -> pa.Array:
    days, unread = read_days(name, records.text(name))
    for _, cause, rows in unread:
        records.warn(rows, f"the date {_example(records, name, rows)} {_DATE_PROBLEMS[cause]}")
    return days


def _published(records: Records) -> pa.Array:
    if "citation" in records:
        # PubMed's CSV has the electronic date only here.
        epub = pc.extract_regex(records.text("citation"), r"Epub (?P<day>[0-9]{4}[^.]*)")
        records.table = records.table.append_column("electronic_date", pc.struct_field(epub, "day"))
    day, year = _days(records, "date"), _days(records, "year")
    if day.null_count < len(day):
        # A date refines its year, unless the year column has an earlier year or day.
        is_a_day = pc.greater(pc.day_of_year(year), 1)
        earlier = pc.or_(
            pc.less(pc.year(year), pc.year(day)), pc.and_(is_a_day, pc.less(year, day))
        ).fill_null(False)
        year = pc.if_else(earlier, year, pc.coalesce(day, year))
    electronic = _days(records, "electronic_date")
    return pc.min_element_wise(year, electronic) if "electronic_date" in records else year
