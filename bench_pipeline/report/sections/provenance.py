"""All that it takes to run the benchmark again, and to credit its data."""

import json
from collections.abc import Iterator
from typing import Any

from bench_pipeline.pipeline.partition_run.answers import systems_with_failures
from bench_pipeline.report.page import csv_files
from bench_pipeline.report.page.document import (
    MOST_BYTES,
    MOST_ROWS,
    Block,
    Command,
    Folded,
    Heading,
    Listing,
    Paragraph,
)
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.relevance import MIN_GRADE
from bench_pipeline.wording import listing

_TIERS = {
    "pmid": "PMID",
    "doi": "DOI",
    "other": "other identifiers",
    "title": "title",
    "folded_title": "folded title",
}


def frozen_queries(run: StoredRun) -> Iterator[Block]:
    queries = run.table("queries")
    # The topics of exports have no query.
    if not any(queries["text"].to_pylist()) and not run.table("topics")["cutoff"].drop_null():
        return
    if not run.shows_gold:
        yield Paragraph("The queries are not shown, as they may not be redistributed.")
        return
    cutoffs = {
        row["topic"]: str(row["cutoff"].year if row["cutoff_is_year"] else row["cutoff"])
        for row in run.rows("topics", ["topic", "cutoff", "cutoff_is_year"])
        if row["cutoff"]
    }
    rows = [
        {
            "topic": row["topic"],
            "no.": str(row["query_no"]) * run.is_pooled,
            "query": row["text"],
            "only for": row["only_for"] or "",
            "cutoff": cutoffs.get(row["topic"], ""),
        }
        for row in queries.slice(0, MOST_ROWS).to_pylist()
    ]
    yield Listing.of(
        "frozen-list",
        "The frozen queries",
        rows,
        len(queries),
        csv_files.QUERIES,
        numbers=["no."],
        choices=["topic"] * run.is_pooled,
        wide="query",
    )
    yield from _readings(run)


def _readings(run: StoredRun) -> Iterator[Block]:
    if not len(searches := run.readings):
        return
    title = "How the queries were read"
    rows = [
        {
            "topic": row["topic"] * (len(run.topics) > 1),
            "system": run.names[row["system"]],
            "no.": str(row["query_no"]) * run.is_pooled,
            "read as": row["translation"],
        }
        for row in searches.slice(0, MOST_ROWS).to_pylist()
    ]
    table = Listing.of(
        "reading-list",
        title,
        rows,
        len(searches),
        csv_files.SEARCHES,
        room=MOST_BYTES // 4,
        numbers=["no."],
        choices=["system"],
        wide="read as",
    )
    # For a Boolean strategy, the reading is the search.
    if False in searches["ranked"].to_pylist():
        yield Heading(title)
        yield table
    else:
        yield Folded(title, [table])


def reproduction(run: StoredRun) -> Iterator[Block]:
    yield Command(command_of(run))
    versions = ", ".join(dict.fromkeys(record.version for record in run.records.values()))
    yield Paragraph(
        f"Run with bench-pipeline {versions}. In the project that made it, the command replays the "
        "stored replies. Anywhere else it searches anew, and a live index may have changed."
    )
    yield Paragraph(" ".join(_method(run)))
    if any(settings != {"kind": name} for name, settings in run.settings.items()):
        systems = [[name, one["kind"], _settings(one)] for name, one in run.settings.items()]
        yield Grid("", ["system", "kind", "settings"], systems, labels=3)
    rows = [
        [stage, record.fingerprint, f"{record.made_at:%Y-%m-%d %H:%M}"]
        for stage, record in run.records.items()
    ]
    note = "Each is a hash of the stage's rows and settings."
    grid = Grid("", ["stage", "fingerprint", "made (UTC)"], rows, [note], labels=3)
    yield Folded("Fingerprints", [grid])
    if credits := credits_of(run):
        yield Heading("Credit and licence")
        yield from map(Paragraph, credits)


def command_of(run: StoredRun) -> str:
    # A failed look-up of hits only warns, so it needs no flag.
    has_failures = systems_with_failures(run.partition)
    incomplete = bool(has_failures or run.records["resolved_gold"].incomplete)
    return (
        f"bench-pipeline run {run.benchmark} --date {run.run_date} "
        f"--systems {','.join(run.systems)}{' --allow-incomplete' * incomplete}"
    )


def credits_of(run: StoredRun) -> list[str]:
    """The spec's own words, or else what is known of its sources."""
    return [run.spec.credit] if run.spec.credit else [source.credit for source in run.sources]


def _method(run: StoredRun) -> Iterator[str]:
    spec = run.spec
    # A run from before the last tier was added stored no `match` where it had the default.
    used = set(spec.match) - ({"folded_title"} if run.records["pool"].code_version == 1 else set())
    tiers = ", then ".join(name for tier, name in _TIERS.items() if tier in used)
    sets = [name for name, settings in run.systems.items() if not settings.get("ranked", True)]
    if len(sets) < len(run.systems):
        yield f"Each query {'of a ranked system ' * bool(sets)}asked for {spec.depth:,} hits."
    if sets:
        yield f"The results of {listing(sets)} were asked for whole, as a set."
    if spec.cutoff_by == "entry" and any(one["kind"] == "pubmed" for one in run.systems.values()):
        yield "PubMed's cutoff was on the day that a record was entered."
    yield f"Papers match the gold by {tiers}."
    if spec.ignore_identical_ids:
        yield "A hit with the same id as its topic is dropped."
    if spec.min_grade != MIN_GRADE:
        yield f"A paper is relevant from grade {spec.min_grade:g} up."
    if spec.sites:
        yield f"Web searches were limited to {', '.join(spec.sites)}."
    if spec.min_fill:
        yield f"Cutoff k is reported only where {spec.min_fill * 100:g}% of topics have k results."


def _settings(settings: dict[str, Any]) -> str:
    shown = {key: value for key, value in settings.items() if key not in ("kind", "options")}
    shown |= settings.get("options", {})
    listed = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in shown.items()]
    return ", ".join(listed) or "the defaults"
