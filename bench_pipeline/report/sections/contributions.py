"""What each system and each query found that the others did not, and the deep re-run."""

from collections.abc import Iterator

import pyarrow.compute as pc

from bench_pipeline.report.gold_status import found_within
from bench_pipeline.report.page import csv_files
from bench_pipeline.report.page.document import (
    MOST_ROWS,
    Block,
    Folded,
    Heading,
    Listing,
    Paragraph,
)
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.deep_rerun import deep_rerun_grid
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.wording import counted

_STOPS = {
    "depth": "depth reached",
    "exhausted": "no more hits",
    "max_depth": "service's limit",
    "depth_cap": "service refused more",
}


def contributions(run: StoredRun) -> Iterator[Block]:
    if len(run.systems) > 1:
        yield from _systems(run)
    if run.is_pooled:
        yield from _queries(run)


def _systems(run: StoredRun) -> Iterator[Grid]:
    shares = run.rows("system_contributions")
    if not shares or not shares[0]["relevant"]:
        return
    both = {(row["system"], row["rival"]): row["only_system"] for row in run.rows("system_overlap")}
    # With two systems, what one found alone is what the other missed.
    rivals = list(run.systems) if len(run.systems) > 2 else []
    rows = [
        [
            run.names[row["system"]],
            f"{row['found']:,}",
            f"{row['found_alone']:,}",
            *(_count(both.get((row["system"], rival))) for rival in rivals),
        ]
        for row in shares
    ]
    whole = shares[0]
    note = (
        f"Together they found {whole['union_found']:,} of {whole['relevant']:,} relevant papers "
        f"{found_within(run)}, which is the depth of every count here: "
        f"a mean recall of {whole['union_recall']:.4f}."
    )
    if whole["relevant"] < len(run.relevant_gold):
        note += f" This counts only the {counted(whole['topics'], 'topic')} that all answered."
    header = ["system", "found", "that no other found", *(f"that {r} missed" for r in rivals)]
    yield Grid("What each system found", header, rows, [note])


def _queries(run: StoredRun) -> Iterator[Block]:
    table = run.table("query_contributions")
    yield Heading("What each query found")
    own = table.filter(pc.field("system") == run.focus)
    if needed := len(own) - own["greedy_order"].null_count:
        yield Paragraph(
            f"For {run.names[run.focus]}, {needed:,} of the {len(own):,} queries find all the gold "
            "that the whole set finds. “Adds” is what each of those adds, taking the most useful "
            "first; “alone” counts papers that no other query of the topic found. These counts "
            "take a query's whole list, at any rank, so they can exceed those at a cutoff."
        )
    rows = [
        {
            "query": row["sent"] or "",
            "topic": row["topic"] * (len(run.topics) > 1),
            "system": run.names[row["system"]] * (len(run.systems) > 1),
            "no.": str(row["query_no"]),
            "hits": f"{row['depth_reached']:,}",
            "stopped": "failed" if row["status"] == "failed" else _STOPS.get(row["stopped"], ""),
            "gold in list": f"{row['found']:,}",
            "alone": f"{row['found_alone']:,}",
            "adds": _count(row["greedy_gain"]),
        }
        for row in table.slice(0, MOST_ROWS).to_pylist()
    ]
    yield Listing.of(
        "query-list",
        "What each query found",
        rows,
        len(table),
        csv_files.QUERY_CONTRIBUTIONS,
        numbers=["no.", "hits", "gold in list", "alone", "adds"],
        choices=["topic", "system"],
        wide="query",
    )


def deep_rerun(run: StoredRun) -> Iterator[Block]:
    if not (grid := deep_rerun_grid(run)).rows:
        return
    yield Paragraph("The deep re-run explains misses. It changes none of the scores above.")
    yield grid
    papers = run.table("deep_papers")
    if run.shows_gold and len(reached := papers.filter(pc.field("deep_rank").is_valid())):
        cells = [
            {
                "paper reached": row["title"] or row["gold_id"],
                "topic": row["topic"],
                "missed by": run.names[row["system"]],
                "asked of": row["configuration"],
                "rank": f"{row['deep_rank']:,}",
            }
            for row in reached.slice(0, MOST_ROWS).to_pylist()
        ]
        title = "The papers that it reached"
        listing = Listing.of(
            "deep-list",
            title,
            cells,
            len(reached),
            csv_files.DEEP_PAPERS,
            numbers=["rank"],
            choices=["missed by", "asked of"],
            wide="paper reached",
        )
        yield Folded(title, [listing])


def _count(number: int | None) -> str:
    return "" if number is None else f"{number:,}"
