"""For a review's authors: the search summary as a workbook, and the de-duplicated records."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.export.ris import paper_fields, ris_record
from bench_pipeline.report.stored_run import each_row
from bench_pipeline.report.tables import databases as tables
from bench_pipeline.report.tables.sheets import Sheet, write_sheets
from bench_pipeline.report.tables.strategies import compares_versions
from bench_pipeline.scoring.series import Row

WORKBOOK, RECORDS = "search-summary.xlsx", "deduplicated.ris"

_OF_RECORDS = {
    "system": "Database",
    "platform": "Platform",
    "searched": "Date searched",
    "records": "Records",
    "papers": "Distinct records",
    "only_here": "Only here",
}
_OF_GOLD = {
    "gold": "Included papers found",
    "gold_only_here": "Included only here",
    "relevant": "Included papers",
    "recall": "Recall",
    "precision": "Precision",
    "nnr": "Number needed to read",
}
_FORMATS = {
    "Date searched": "yyyy-mm-dd",
    "Recall": "0.0%",
    "Precision": "0.00%",
    "Number needed to read": "#,##0.0",
    **dict.fromkeys(("Records", "Distinct records", "Only here"), "#,##0"),
}
_VERSIONS = (
    "These counts add up versions of one search, so they are not for PRISMA. Report the records of "
    "the version that you use."
)
_MARKS = {True: "yes", False: None, None: "unknown"}


def database_files(run: PublicRun) -> Iterator[tuple[str, Iterator[bytes]]]:
    if total := tables.overall_totals(run):
        yield WORKBOOK, _workbook(run, total)
        if run.shows_gold:
            yield RECORDS, _records(run)


def _workbook(run: PublicRun, total: Row) -> Iterator[bytes]:
    with TemporaryDirectory() as folder:
        (path,) = write_sheets(Path(folder, WORKBOOK), *_sheets(run, total))
        yield path.read_bytes()


def _sheets(run: PublicRun, total: Row) -> Iterator[Sheet]:
    systems, each = list(run.systems), run.rows("search_totals")[1:]
    has_gold = bool(total["relevant"])
    columns = _OF_RECORDS | _OF_GOLD if has_gold else _OF_RECORDS
    summary = [[row[name] for name in columns] for row in tables.summary_rows(run)]
    yield _sheet("Search summary", list(columns.values()), summary)
    identified = [(f"   from {row[0]}", row[3]) for row in summary[: len(systems)]]
    doubt = [(tables.prisma_sentence(run, total), None)] * tables.is_truncated(run)
    doubt += [(_VERSIONS, None)] * compares_versions(run)
    first, *rest = tables.prisma_rows(total)
    yield _sheet("PRISMA", ["Step", "Records"], [first, *identified, *rest, *doubt])
    if run.shows_gold and has_gold:
        yield from _grids(run)
    shared = [
        [*(_MARKS[system in names] for system in systems), count]
        for names, count in tables.combinations(run)
    ]
    yield _sheet("Overlap", [*systems, "Distinct records"], shared)
    if len(run.topics) > 1:
        rows = [[row[name] for name in ("topic", *columns)] for row in run.rows("search_summary")]
        yield _sheet("Summary by topic", ["Topic", *columns.values()], rows)
        counts = [[row["topic"], *(n for _, n in tables.prisma_rows(row))] for row in each]
        yield _sheet("PRISMA by topic", ["Topic", *dict(tables.prisma_rows(total))], counts)
    sets = [
        [row["topic"] or "all topics", " + ".join(names), len(names), row["studies_found"]]
        for row in ([total, *each] if each[1:] else each)
        for names in row["smallest_sets"] or ()
        if names
    ]
    if has_gold:
        yield _sheet("Smallest sets", ["Topic", "Databases", "Size", "Studies found"], sets)
    notes = [
        f"{run.spec.title or run.benchmark}, run of {run.run_date}.",
        *tables.summary_notes(run, total),
        *tables.smallest_set_sentences(total, caveat=True),
        *(f"Warning: {row['text']}" for row in run.checks if not row["passed"]),
        *(f"Warning: {text}" for text in run.warnings),
    ]
    yield _sheet("Notes", ["Note"], [[note] for note in notes])


def _grids(run: PublicRun) -> Iterator[Sheet]:
    def marks(one: tables.Included) -> list[Any]:
        return [*(_MARKS[one.found[system]] for system in run.systems), one.finders]

    columns, by_study = [*run.systems, "Found by"], tables.names_studies(run)
    if by_study:
        rows = [
            [one.paper["topic"], one.paper["study"] or one.label, *marks(one)]
            for one in tables.included(run, by_study)
        ]
        yield _sheet("Studies by database", ["Topic", "Study", *columns], rows)
    about = {"topic": "Topic", **({"study": "Study"} if by_study else {})}
    rows = [
        [*map(one.paper.get, about), one.label, one.paper["pmid"], one.paper["doi"], *marks(one)]
        for one in tables.included(run)
    ]
    header = [*about.values(), "Paper", "PMID", "DOI", *columns]
    yield _sheet("Papers by database" if by_study else "Studies by database", header, rows)


def _sheet(name: str, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> Sheet:
    columns = [pa.array([row[at] for row in rows]) for at in range(len(header))]
    return Sheet(name, pa.table(columns, names=list(header)), number_formats=_FORMATS)


def _records(run: PublicRun) -> Iterator[bytes]:
    """A keyword for each source, since every reference manager can filter by keyword."""
    private = set(filter(run.is_own_engine, run.systems))
    for paper in each_row(run.table("distinct_records")):
        sources = paper["sources"]
        if private.issuperset(sources):
            paper |= dict.fromkeys(("title", "first_author", "journal", "url"))
        yield ris_record(
            [
                *paper_fields(run, paper),
                ("AU", paper["first_author"]),
                ("T2", paper["journal"]),
                ("C2", paper["pmcid"]),
                *(("KW", f"Source: {source}") for source in sources),
                ("N1", f"Found in {', '.join(sources)}"),
                ("N1", f"Topic: {paper['topic']}" * (len(run.topics) > 1)),
            ]
        )
