"""What each database added to a review's search."""

from collections.abc import Iterator

from bench_pipeline.report.charts.chart import Chart
from bench_pipeline.report.charts.overlap import overlap_panel
from bench_pipeline.report.page import csv_files
from bench_pipeline.report.page.document import MOST_ROWS, Block, Heading, Link, Listing, Paragraph
from bench_pipeline.report.paper_links import identifier_of, link_to
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables import databases as tables
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.report.tables.strategies import compares_versions
from bench_pipeline.wording import DASH, counted

_MOST_BARS = 20
_GRID_BYTES = 400_000
_MARKS = {True: "found", False: DASH, None: "unknown"}


def databases_compared(run: StoredRun) -> Iterator[Block]:
    shared, searched = tables.combinations(run), run.table("search_summary")
    if not len(searched) or compares_versions(run) or not (total := tables.overall_totals(run)):
        return
    yield tables.summary_grid(run, total)
    counts = [[label, f"{count:,}"] for label, count in tables.prisma_rows(total)]
    note = (
        "Records are duplicates if they share an identifier, or if they share a title and "
        "nothing else tells them apart. Records with neither in common are counted separately."
    )
    doubt = [tables.prisma_sentence(run, total)] * tables.is_truncated(run)
    yield Grid("For the PRISMA flow diagram", ["step", "records"], counts, [*doubt, note])
    if len(run.systems) < 2:
        return
    yield from map(Paragraph, tables.smallest_set_sentences(total, caveat=True))
    if shared:
        yield _overlap(run, shared)
    if run.shows_gold and len(run.relevant_gold):
        yield Heading("Which database found each study")
        yield _grid(run)


def databases_finding(run: StoredRun) -> Iterator[str]:
    """For a comparison of sets alone, where what they found together matters most."""
    total = tables.overall_totals(run)
    if total and len(run.systems) > 1 and run.has_only_sets and not compares_versions(run):
        if total["relevant"]:
            papers = counted(total["relevant"], "relevant paper")
            yield f"Together the {len(run.systems):,} searches found {total['gold']:,} of {papers}."
        yield tables.prisma_sentence(run, total)
        yield from tables.smallest_set_sentences(total)


def each_database(run: StoredRun) -> Iterator[str]:
    for row in tables.summary_rows(run)[: len(run.systems)]:
        share = "" if row["recall"] is None else f" ({row['recall']:.1%})"
        yield (
            f"The search of {row['system']} found {row['gold']:,}{share}, with "
            f"{row['gold_only_here']:,} that no other found."
        )


def _overlap(run: StoredRun, shared: list[tuple[tuple[str, ...], int]]) -> Chart:
    notes = ["Each bar counts the distinct records that are in the marked databases and no other."]
    if rest := shared[_MOST_BARS:]:
        notes.append(
            f"Not drawn: {counted(len(rest), 'smaller combination')}, with "
            f"{counted(sum(count for _, count in rest), 'record')}. The export's workbook has all."
        )
    panel = overlap_panel(list(run.systems), shared[:_MOST_BARS])
    return Chart("record-overlap", "Overlap of all records", [panel], notes=notes)


def _grid(run: StoredRun) -> Listing:
    studies = tables.included(run, by_study=True)
    # Each of these headings has a space, so none can be a system's name.
    rows = [
        {
            "included study": one.paper["study"]
            or Link(
                one.label,
                link_to(run.spec, one.paper),
                (one.paper["title"] and identifier_of(one.paper)) or "",
            ),
            "in topic": one.paper["topic"] * (len(run.topics) > 1),
            **{system: _MARKS[one.found[system]] for system in run.systems},
            "found by": str(one.finders),
        }
        for one in studies[:MOST_ROWS]
    ]
    return Listing.of(
        "study-grid",
        "Which database found each study",
        rows,
        len(studies),
        csv_files.GOLD_STATUS,
        _GRID_BYTES,
        numbers=["found by"],
        choices=["in topic", *run.systems],
        wide="included study",
    )
