"""Where the gold went, and every paper that was missed."""

from collections.abc import Iterator
from urllib.parse import quote_plus

import pyarrow as pa

from bench_pipeline.report.charts.chart import Chart, LegendEntry
from bench_pipeline.report.charts.plots import Stack, stacks_panel
from bench_pipeline.report.gold_status import (
    FOUND,
    FOUND_DEEPER,
    count_misses,
    coverage_sentences,
    cutoffs,
    miss_depth,
    miss_detail,
    misses,
    why_missed,
)
from bench_pipeline.report.page.csv_files import GOLD_STATUS
from bench_pipeline.report.page.document import (
    MOST_BYTES,
    MOST_ROWS,
    Block,
    Depths,
    Folded,
    Link,
    Listing,
    Paragraph,
)
from bench_pipeline.report.paper_links import identifier_of, link_to
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.statuses import count_statuses
from bench_pipeline.report.topic_titles import bytes_of, topic_titles
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import clipped

LONGEST_TEXT = 300
TITLE_SEARCH = "https://www.semanticscholar.org/search?q="
_MOST_ROWS_FOR_EVERY_DEPTH = 3000


def where_the_gold_went(run: StoredRun) -> Iterator[Block]:
    statuses = count_statuses(run)
    keys = {name: LegendEntry(one.words, one.colour) for name, one in statuses.labels.items()}
    if not keys:
        return
    stacks = [
        Stack(
            system,
            f"{counts[FOUND]:,} of {counts.total():,} {statuses.found}",
            [(key, counts[status]) for status, key in keys.items()],
        )
        for system, counts in statuses.by_system.items()
    ]
    note = statuses.note + " A paper counts once for each of its topics." * (len(run.topics) > 1)
    yield Chart(
        "gold",
        "Relevant papers, by status",
        [stacks_panel(stacks)],
        [*keys.values()],
        [note, *coverage_sentences(run)],
    )
    if len(keys) > 1:
        yield Folded("The statuses, as a table", [statuses.grid()])


def every_miss(run: StoredRun) -> Iterator[Block]:
    every, depth = cutoffs(run), miss_depth(run)
    if not (total := count_misses(run, depth)):
        return
    if not run.shows_gold:
        yield Paragraph("The missed papers are not listed, as this gold may not be redistributed.")
        return
    if depth:
        why = f", the cutoff of {run.headline}" * (parse_measure(run.headline).k == depth)
        yield Paragraph(
            f"Here a miss is a relevant paper that is not within a system's first "
            f"{run.depth_text(depth)}{why}. It has a row for each topic and system that missed it."
        )
    listing = None
    # Shallower depths are offered only where their rows push out none of the others.
    if every and (more := count_misses(run, every[0])) <= _MOST_ROWS_FOR_EVERY_DEPTH:
        listing = _listing(run, misses(run, every[0]), total, every, depth)
    if listing is None or len(listing.rows) < more:
        deeper = [k for k in every if k >= (depth or 0)]
        listing = _listing(run, misses(run, depth, MOST_ROWS), total, deeper, depth)
    yield listing


def _listing(
    run: StoredRun, missed: pa.Table, total: int, offered: list[int], depth: int | None
) -> Listing:
    rows, titles = missed.to_pylist(), topic_titles(run)
    choices = {k: f"Not within the first {k:,}" for k in offered}
    ranks = [row["position"] if row["status"] == FOUND else None for row in rows]
    return Listing.of(
        "miss-list",
        "Every miss",
        [_cells(run, row, titles, offered) for row in rows],
        total,
        GOLD_STATUS,
        room=3 * MOST_BYTES - bytes_of(titles),
        numbers=["rank"],
        choices=["topic", "system", "reason"],
        wide="paper",
        depths=Depths(choices, depth, ranks) if depth else None,
    )


def _paper(run: StoredRun, paper: Row) -> Link:
    title, identifier = paper["title"], identifier_of(paper)
    year = paper["published"] and str(paper["published"].year)
    study = paper["study"] and f"study {paper['study']}"
    name = clipped(title or identifier or paper["gold_id"], LONGEST_TEXT)
    address, about = link_to(run.spec, paper), [title and identifier, year, study]
    if title and not address:
        address = TITLE_SEARCH + quote_plus(title[:LONGEST_TEXT])
        about.append("links to a search for the title")
    detail = clipped(" · ".join(filter(None, about)), LONGEST_TEXT)
    return Link(name, address, detail, _if_cut(title, LONGEST_TEXT))


def _if_cut(text: str | None, most: int) -> str:
    return text if text and len(text) > most else ""


def _reason(run: StoredRun, miss: Row, offered: list[int]) -> Link:
    if miss["status"] == FOUND:
        reached = next((k for k in offered if k >= miss["position"]), offered[-1])
        return Link(FOUND_DEEPER, None, f"within the first {reached:,}")
    detail = miss_detail(run, miss)
    return Link(why_missed(run, miss), None, clipped(detail, 200), _if_cut(detail, 200))


def _cells(
    run: StoredRun, miss: Row, titles: dict[str, str], offered: list[int]
) -> dict[str, str | Link]:
    rank, note = miss["position"] or miss["deep_rank"], miss["note"]
    topic = Link(
        clipped(miss["topic"], LONGEST_TEXT), None, clipped(titles.get(miss["topic"], ""), 90)
    )
    return {
        "paper": _paper(run, miss),
        "topic": topic if len(run.topics) > 1 else "",
        "system": run.names[miss["system"]] if len(run.systems) > 1 else "",
        "reason": _reason(run, miss, offered),
        "rank": f"{rank:,}" if rank else "",
        "note": Link(clipped(note, LONGEST_TEXT), None, "", _if_cut(note, LONGEST_TEXT))
        if note
        else "",
    }
