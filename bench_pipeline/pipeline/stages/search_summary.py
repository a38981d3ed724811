"""The `search_summary` stage: what each database added, and all their records de-duplicated."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Ints, flags, places_in, whole, with_columns
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.errors import InputError
from bench_pipeline.identity.columns import (
    BYLINE_COLUMNS,
    CONTAINER_DOI,
    PAPER_COLUMNS,
    PAPER_SCHEMA,
    column,
)
from bench_pipeline.lake.columns import SYSTEM, TOPIC, count_column
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.cleaning_rules import returns_pages
from bench_pipeline.pipeline.partition_run.answers import fingerprint_now
from bench_pipeline.pipeline.partition_run.fingerprints import freeze
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.strategies.scoring import set_sizes
from bench_pipeline.scoring.databases.doubts import duplicates_left
from bench_pipeline.scoring.databases.overlap import Overlap
from bench_pipeline.scoring.databases.summary import MOST_SETS, Counts, Summary
from bench_pipeline.scoring.rankings.cleaning import DUPLICATE

MOST_RANKED_PAPERS = 250_000
"""Past this, rankings alone are not de-duplicated across systems, which would hold them all in
memory for a figure that only reviews report."""

_OF_A_PAPER = [
    "system",
    "topic",
    "paper_no",
    "gold_id",
    "grade",
    *PAPER_SCHEMA.names,
    CONTAINER_DOI,
]
_SEARCH = ["system", "topic", "status", "ranked", "depth_reached", "stopped", "fetched_at"]


def make_search_summary(run: StageRun) -> Figures:
    topics, searches = whole(run.read("topics", ["topic"])["topic"]), run.read("searches", _SEARCH)
    has_sets = pc.all(searches["ranked"]).as_py() is False
    overlap = None
    if has_sets or (len(run.systems) > 1 and run.partition.rows("pool") <= MOST_RANKED_PAPERS):
        overlap = _overlap(run, topics, has_sets)
    statuses = run.read("gold_status", ["system", "topic", "gold_id", "study", "position"])
    summary = Summary(list(run.systems), topics, _counts(run, topics, searches), statuses, overlap)
    for at, name in enumerate(run.systems):
        rows = summary.of_system(at)
        settings = (
            _today(run.project, run.spec, name, run.state.system_fingerprints) or run.systems[name]
        )
        searched = settings.searched or _day_asked(searches, name, settings)
        about = {
            "platform": pa.repeat(pa.scalar(settings.platform, pa.string()), len(rows)),
            "searched": pa.repeat(pa.scalar(searched, pa.date32()), len(rows)),
        }
        run.write("search_summary", with_columns(rows, **about))
    if not (overlap and has_sets):
        return {}
    for warning in duplicates_left(overlap):
        run.warn(warning)
    answered = pc.field("topic").isin(topics.filter(~summary.partial))
    run.write_rows("search_totals", totals := summary.totals(overlap))
    if len(overlap.records):
        run.write("record_overlap", overlap.combinations(topics).filter(answered))
        run.write("distinct_records", overlap.distinct().filter(answered))
    return {name: row[name] for row in totals[:1] for name in ("records", "duplicates", "papers")}


def _counts(run: StageRun, topics: pa.Array, searches: pa.Table) -> Counts:
    def tally(blocks: Iterable[pa.Table], weight: str | None = None) -> Ints:
        counts = np.zeros((len(run.systems), len(topics)), np.int64)
        for rows in blocks:
            system = places_in(rows["system"], pa.array(list(run.systems)))
            amounts = whole(rows[weight]).to_numpy() if weight else 1
            np.add.at(counts, (system, places_in(rows["topic"], topics)), amounts)
        return counts

    hits = run.blocks("ranked_hits", ["topic", "dropped", "system"])
    is_cut = ~pc.field("ranked") & (pc.field("stopped") != "exhausted")
    dropped = tally(rows.filter(flags(pc.not_equal(rows["dropped"], DUPLICATE))) for rows in hits)
    pooled = tally(run.blocks("pool", ["system", "topic"]))
    # A strategy past PubMed's limit is scored by its count, and the figures here must agree.
    size = tally([set_sizes(run.partition)], "set_size")
    return Counts(
        records=np.where(size, size, tally([searches], "depth_reached")),
        dropped=np.where(size, 0, dropped),
        papers=np.where(size, size, pooled),
        unlisted=np.where(size, size - pooled, 0),
        failed=tally([searches.filter(pc.field("status") == "failed")]) > 0,
        truncated=tally([searches.filter(is_cut)]) > 0,
    )


def _overlap(run: StageRun, topics: pa.Array, with_bylines: bool) -> Overlap:
    pools = run.read("pool", _OF_A_PAPER)
    hits = run.blocks("hits", ["system", "topic", "query_no", "rank", "fields"])
    if with_bylines:
        pools = _with_bylines(pools, hits, run)
    containers = run.read("resolved_gold", [CONTAINER_DOI])[CONTAINER_DOI].drop_null().unique()
    pages = any(map(returns_pages, run.systems.values()))
    return Overlap.of(pools.combine_chunks(), topics, list(run.systems), containers, pages)


def _with_bylines(pools: pa.Table, hits: Iterable[pa.Table], run: StageRun) -> pa.Table:
    """Each paper's first author and journal, from the first of its hits."""
    place = ["system", "topic", "query_no"]
    if not (blocks := list(hits)):
        return pools
    given = pa.concat_tables(blocks)
    ranked = run.read("ranked_hits", [*place, "returned_rank", "paper_no"])
    paper = ["system", "topic", "paper_no"]
    own = ranked.take(pc.index_in(_keys(pools, paper), _keys(ranked, paper)))
    rows = pc.index_in(_keys(own, [*place, "returned_rank"]), _keys(given, [*place, "rank"]))
    names = [field.name for field in BYLINE_COLUMNS]
    return with_columns(
        pools, **{name: pc.map_lookup(given["fields"], name, "first").take(rows) for name in names}
    )


def _keys(table: pa.Table, names: list[str]) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*(table[name].cast(pa.string()) for name in names), "\n")


def _day_asked(searches: pa.Table, name: str, settings: SystemSettings) -> date | None:
    """Nothing says when a file was exported."""
    first = pc.min(searches.filter(pc.field("system") == name)["fetched_at"].cast(pa.date32()))
    return None if settings.kind == "file" else first.as_py()


def _today(
    project: Project, spec: Benchmark, name: str, fingerprints: dict[str, str]
) -> SystemSettings | None:
    """Today's settings, if they still describe the stored answers: a platform can be added late."""
    with suppress(InputError):
        settings = project.system(name)
        if fingerprint_now(project, spec, settings) == fingerprints.get(name):
            return settings
    return None


def is_fresh(project: Project, partition: Partition) -> bool:
    record, spec = partition.record("search_summary"), project.benchmark(partition.benchmark)
    for name, then in record.systems.items():
        if settings := _today(project, spec, name, record.system_fingerprints):
            now = freeze(settings, project)
            if any(now.get(key) != then.get(key) for key in ("platform", "searched")):
                return False
    return True


def _count(name: str, meaning: str) -> pa.Field:
    return column(name, pa.int32(), meaning)


_NAMES = pa.list_(pa.string())
_DROPPED = "Records dropped as later than the cutoff, or as their topic's own id"

STAGE = Stage(
    make=make_search_summary,
    purpose="Counts what each database added, and de-duplicates the records of all.",
    code_version=1,
    reads=(
        "topics",
        "resolved_gold",
        "hits",
        "searches",
        "ranked_hits",
        "strategy_lines",
        "pool",
        "gold_status",
    ),
    is_fresh=is_fresh,
    writes=[
        Table(
            "search_summary",
            "A row a system and topic: its records, and the gold among them at any rank. A figure "
            "that a failed request leaves unknown is null, as are the "
            "rates of a truncated set whose size is not known.",
            [
                SYSTEM,
                TOPIC,
                _count("records", "Records as exported or returned"),
                _count("dropped", _DROPPED),
                _count("duplicates", "Records that repeat another of this system"),
                _count("papers", "Distinct papers"),
                _count("unlisted", "Those of a strategy that PubMed counted and would not list"),
                _count(
                    "only_here",
                    "Papers that no other system has; null if a set is truncated, or if all "
                    "systems are ranked and their "
                    f"pools hold over {MOST_RANKED_PAPERS:,} papers",
                ),
                _count("gold", "Relevant papers found"),
                _count("gold_only_here", "Those that no other system found"),
                count_column("relevant", "The topic's relevant papers"),
                column("recall", pa.float64(), "`gold` over `relevant`"),
                column("precision", pa.float64(), "`gold` over `papers`"),
                column("nnr", pa.float64(), "The number needed to read: `papers` over `gold`"),
                column("truncated", pa.bool_(), "Whether a set was fetched in part", required=True),
                column("platform", pa.string(), "As the system's settings give it"),
                column("searched", pa.date32(), "Likewise; else the day that a service was asked"),
            ],
            since=2,
        ),
        Table(
            "search_totals",
            "A row a topic that every system answered, and one for all of them: the counts that "
            "PRISMA asks for. Only where some system returns a set.",
            [
                column("topic", pa.string(), "The topic's id; null for the sum over topics"),
                count_column("topics", "Topics behind the figures"),
                count_column("records", "Records of all systems, before de-duplication"),
                count_column("dropped", _DROPPED),
                count_column("duplicates", "Records removed as repeats, within or across systems"),
                count_column("papers", "Records after de-duplication, with any `unlisted`"),
                count_column("relevant", "Relevant papers"),
                count_column("gold", "Those that any system found"),
                count_column("studies", "Their studies; a paper that names none is its own"),
                count_column("studies_found", "Those of which any system found a paper"),
                column(
                    "smallest_sets",
                    pa.list_(_NAMES),
                    f"Up to {MOST_SETS} smallest sets of systems that find all those studies, by "
                    "the sum of their `papers`; null if there are too many sets to try",
                ),
            ],
            since=2,
        ),
        Table(
            "record_overlap",
            "A row a topic of `search_totals` and a combination of systems.",
            [
                TOPIC,
                column("sources", _NAMES, "The systems", required=True),
                count_column("papers", "Papers that all of these have, and no other system"),
            ],
            since=2,
        ),
        Table(
            "distinct_records",
            "A row a paper in a topic of `search_totals`, after de-duplication across systems.",
            [
                TOPIC,
                column("sources", _NAMES, "The systems that have it", required=True),
                column("gold_id", pa.string(), "The gold paper that it is credited as"),
                column("grade", pa.float64(), "That paper's grade; null if unjudged"),
                *PAPER_COLUMNS,
                *BYLINE_COLUMNS,
            ],
            since=2,
        ),
    ],
)
