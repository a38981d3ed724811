"""The `ranked_hits` stage: hits become papers, less those past the cutoff and the repeats."""

from collections import Counter
from collections.abc import Iterator

import pyarrow as pa

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.identity.columns import PAPER_COLUMNS, column
from bench_pipeline.identity.tiers import matches_titles
from bench_pipeline.lake.columns import (
    CONTAINER,
    PAPER_NO,
    QUERY_NO,
    SYSTEM,
    TOPIC,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.cleaning_rules import publication_cutoffs, returns_pages
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.progress import progress
from bench_pipeline.scoring.rankings.cleaning import (
    clean_hits,
    cleaning_counts,
    false_id_counts,
    false_id_warnings,
)
from bench_pipeline.scoring.rankings.own_ids import own_id_warnings
from bench_pipeline.threads import worked_ahead
from bench_pipeline.wording import counted, duplicates_dropped


def make_ranked_hits(run: StageRun) -> Figures:
    cutoffs = publication_cutoffs(run.read("topics", ["topic", "cutoff"]), run.spec)
    counts: dict[str, Counter[str]] = {system: Counter() for system in run.systems}

    def clean(hits: pa.Table) -> tuple[pa.Table, Counter[str]]:
        pages = returns_pages(run.systems[hits["system"][0].as_py()])
        ranked = clean_hits(hits, cutoffs, pages, run.spec.ignore_identical_ids)
        return ranked, cleaning_counts(ranked, cutoffs) + false_id_counts(ranked)

    with progress("Cleaning hits", run.partition.rows("resolved_hits")) as advance:
        for ranked, of_block in worked_ahead(clean, run.blocks("resolved_hits")):
            run.write("ranked_hits", ranked)
            counts[ranked["system"][0].as_py()].update(of_block)
            advance(len(ranked))
    columns = {
        name: [own[name] for own in counts.values()] for name in (*CLEANING_COUNTS, "own_ids")
    }
    run.write("cleaning", pa.table({"system": list(counts), **columns}))
    for system, own in counts.items():
        for warning in _warnings(own, run.spec, run.systems[system]):
            run.warn(f"{system}: {warning}")
    return {name: sum(values) for name, values in columns.items()}


def _warnings(counts: Counter[str], spec: Benchmark, system: SystemSettings) -> Iterator[str]:
    kept, by_title = counts["kept"], matches_titles(spec.match)
    yield from own_id_warnings(
        counts["own_ids"], spec.ignore_identical_ids, "`ignore_identical_ids: true`"
    )
    if counts["after_cutoff"] and not kept:
        yield f"all {counts['hits']:,} hits are later than the cutoff. Check the spec's `cutoff`."
    elif counts["after_cutoff"] and system.kind == "file":
        yield (
            f"dropped {counted(counts['after_cutoff'], 'hit')} published after the cutoff. If the "
            "search was limited by the day of entry, say `cutoff_by: entry`."
        )
    yield from false_id_warnings(counts)
    if counts["duplicates"] > kept:
        yield (
            f"{counts['duplicates']:,} of {counts['hits']:,} hits repeat a paper in their list and "
            "were dropped. If they are different papers, check which field gives their identifier."
        )
    elif counts["duplicates"] and system.kind == "file":
        # A few are usual in a live system's replies, but in a run file they are a fault.
        yield duplicates_dropped(counts["duplicates"], system.ranked)
    if counts["undated"]:
        yield (
            f"{counts['undated']:,} of {kept:,} hits have no known date. They are kept, and some "
            "may be later than the cutoff."
            + ("" if spec.resolve else " `resolve: true` looks dates up.")
        )
    if unusable := counts["untitled" if by_title else "unidentified"]:
        lacking = "no identifier and no title" if by_title else "no identifier"
        yield (
            f"{unusable:,} of {kept:,} hits have {lacking}. They keep their places, and can "
            "match no gold paper. Check which field gives their identifier."
        )


CLEANING_COUNTS = {
    "hits": "Hits returned",
    "kept": "Those that have a rank after cleaning",
    "after_cutoff": "Those dropped as later than the cutoff",
    "duplicates": "Those dropped as repeats within one query's list",
    "undated": "Kept hits that have no known date, in topics with a cutoff",
    "unidentified": "Kept hits whose paper has no identifier",
    "untitled": "Kept hits whose paper has neither identifier nor title",
}

STAGE = Stage(
    make=make_ranked_hits,
    purpose="Groups hits into papers; drops repeats and those past the cutoff.",
    code_version=2,
    reads=("topics", "resolved_hits"),
    spec_keys=(
        "cutoff_by",
        "ignore_identical_ids",
    ),
    also_follows=("match",),
    writes=[
        Table(
            "ranked_hits",
            "A row a hit, kept or dropped, with all that is known of its paper.",
            [
                SYSTEM,
                TOPIC,
                QUERY_NO,
                column("returned_rank", pa.int32(), "Place as returned", required=True),
                column("rank", pa.int32(), "Place after cleaning; null if dropped"),
                column(
                    "dropped", pa.string(), "`after_cutoff`, `duplicate` or `own_id`, if it was"
                ),
                PAPER_NO,
                *PAPER_COLUMNS,
                CONTAINER,
            ],
        ),
        Table(
            "cleaning",
            "A row a system: what became of its hits.",
            [
                SYSTEM,
                *(
                    column(name, pa.int64(), doc, required=True)
                    for name, doc in CLEANING_COUNTS.items()
                ),
                column("own_ids", pa.int64(), "Hits with their topic's own id, kept or dropped"),
            ],
        ),
    ],
)
