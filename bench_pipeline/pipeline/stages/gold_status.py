"""The `gold_status` stage: what became of every gold paper, and who found what."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from bench_pipeline.arrays import with_columns
from bench_pipeline.identity.columns import PAPER_COLUMNS, column
from bench_pipeline.lake.columns import (
    COVERAGE,
    DEPTH_REACHED,
    FOUND_BY,
    GOLD_ID,
    MATCHED_BY,
    QUERY_NO,
    RIVAL,
    SEARCH_STATUS,
    SENT,
    STOPPED,
    SYSTEM,
    TOPIC,
    count_column,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.cleaning_rules import publication_cutoffs
from bench_pipeline.pipeline.corpus_titles import with_corpus_titles
from bench_pipeline.pipeline.misses import gold_status_of, is_ranked, read_pooled
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.strategies.scoring import with_lines_blamed
from bench_pipeline.scoring.misses import contributions
from bench_pipeline.scoring.misses.deep_rerun import deep_findings
from bench_pipeline.scoring.misses.details import miss_details
from bench_pipeline.scoring.misses.notes import notes_on
from bench_pipeline.scoring.misses.status import (
    STATUSES,
    GoldStatus,
    Pooled,
    RelevantGold,
    deepest_cutoff,
)


def make_gold_status(run: StageRun) -> Figures:
    gold = RelevantGold.of(
        with_corpus_titles(run, run.read("resolved_gold")),
        publication_cutoffs(run.read("topics"), run.spec),
        run.spec.min_grade,
    )
    configurations = run.read("deep_searches", ["system"])["system"].unique().to_pylist()
    deep = {
        name: read_pooled(run, gold, name, "deep_hits", "deep_searches") for name in configurations
    }
    notes = _notes(run, gold)
    systems = [gold_status_of(run, gold, system, deep) for system in run.systems]
    for gold_status in systems:
        statuses = _statuses(gold_status, deep, notes.get(gold_status.system))
        tested = run.read("strategy_gold", system=gold_status.system)
        _write(run, "gold_status", gold_status, with_lines_blamed(statuses, tested))
        queries = contributions.query_contributions(gold, gold_status.pool)
        _write(run, "query_contributions", gold_status, queries)
        if is_ranked(run, gold_status.system, gold_status.pool):
            _write(
                run, "recall_curve", gold_status, contributions.recall_curve(gold, gold_status.pool)
            )
        _write_deep_findings(run, gold_status, deep)
    run.write_rows("system_contributions", contributions.system_contributions(systems))
    run.write_rows("system_overlap", contributions.system_overlap(systems))
    counts = sum(
        np.bincount(gold_status.status, minlength=len(STATUSES)) for gold_status in systems
    )
    return dict(zip(STATUSES, np.asarray(counts).tolist(), strict=True))


def _statuses(
    gold_status: GoldStatus, deep: Mapping[str, Pooled], notes: pa.Array | None
) -> pa.Table:
    return with_columns(
        gold_status.gold.papers,
        status=pa.array(STATUSES).take(gold_status.status),
        detail=miss_details(gold_status, deep),
        note=pa.nulls(len(gold_status.status), pa.string()) if notes is None else notes,
        coverage=gold_status.coverage,
        probe_contradicted=pa.array(gold_status.contradicted),
        deep_rank=gold_status.deep.credits["position"],
        **{name: gold_status.pool.credits[name] for name in ("position", "found_by", "matched_by")},
    )


def _write_deep_findings(
    run: StageRun, gold_status: GoldStatus, deep: Mapping[str, Pooled]
) -> None:
    for name, asked in deep.items():
        papers, summary = deep_findings(gold_status, name, asked)
        if summary["topics"] and run.spec.deep:
            _write(run, "deep_papers", gold_status, papers)
            run.write_rows("deep_summary", [summary | {"depth": run.spec.deep.depth}])


def _notes(run: StageRun, gold: RelevantGold) -> dict[str, pa.Array]:
    if (file := run.spec.notes_file) is None:
        return {}
    from bench_pipeline.formats.notes import read_notes

    notes = read_notes(file.path, run.spec.gold.ids, file.encoding)
    for warning in notes.warnings:
        run.warn(warning)
    found = {system: notes_on(gold.papers, notes.rows, system) for system in run.systems}
    used = set().union(*(rows for _, rows in found.values()))
    if unused := sorted(set(range(len(notes.rows))) - used):
        origins = ", ".join(notes.rows["origin"].take(unused[:3]).to_pylist())
        run.warn(
            f"{len(unused):,} of {len(notes.rows):,} notes are about no relevant gold paper or "
            f"system of this run, and are not shown: {origins}{', ...' if unused[3:] else '.'} "
            "Check their topics, identifiers and system names."
        )
    return {system: texts for system, (texts, _) in found.items()}


def _write(run: StageRun, table: str, gold_status: GoldStatus, rows: pa.Table) -> None:
    run.write(table, with_columns(rows, system=pa.repeat(gold_status.system, len(rows))))


_CONFIGURATION = column("configuration", pa.string(), "The system asked again", required=True)
_TOPIC_IDS = pa.list_(pa.string())

STAGE = Stage(
    make=make_gold_status,
    purpose="Gives every relevant gold paper its status: found, or why it was missed.",
    code_version=1,
    reads=(
        "topics",
        "resolved_gold",
        "coverage",
        "searches",
        "strategy_gold",
        "pool",
        "uncredited_gold",
        "unmatchable_gold",
        "deep_hits",
        "deep_searches",
    ),
    spec_keys=("cutoff_by", "min_grade", "notes", "measures"),
    uses_only={"measures": deepest_cutoff},
    writes=[
        Table(
            "gold_status",
            "A row a relevant gold paper of a topic and system: what became of it.",
            [
                SYSTEM,
                TOPIC,
                GOLD_ID,
                column(
                    "status",
                    pa.string(),
                    "`retrieved`, `ranked_too_deep`, `after_cutoff`, `request_failed`, "
                    "`not_indexed`, `indexed_not_retrieved` or `not_retrieved`",
                    required=True,
                ),
                column("detail", pa.string(), "The evidence for a miss, in words"),
                column("note", pa.string(), "The user's own finding, from the notes file"),
                COVERAGE,
                column(
                    "probe_contradicted",
                    pa.bool_(),
                    "Whether a query returned it although the probe said `not_indexed`",
                    required=True,
                ),
                column("position", pa.int32(), "Place in the pool"),
                column("deep_rank", pa.int32(), "Place in the pool of this system's deep re-run"),
                FOUND_BY,
                MATCHED_BY,
                column("grade", pa.float64(), "The paper's grade", required=True),
                column("study", pa.string(), "The study that it reports"),
                column(
                    "seed", pa.bool_(), "Whether it was used to write the queries", required=True
                ),
                *(
                    field
                    for field in PAPER_COLUMNS
                    if field.name not in ("other_titles", "malformed_doi")
                ),
            ],
        ),
        Table(
            "recall_curve",
            "A row a step in recall against depth, and one for the end of the longest pool. "
            "Recall holds its value between rows, and is 0 before the first. Ranked systems only.",
            [
                SYSTEM,
                column("topic", pa.string(), "The topic's id; null for the mean over topics"),
                count_column("depth", "Pooled records read"),
                count_column("found", "Gold papers within that depth"),
                column("recall", pa.float64(), "R@depth, before the fill rule", required=True),
            ],
        ),
        Table(
            "query_contributions",
            "A row a query and system: the gold in its list, at any rank.",
            [
                SYSTEM,
                TOPIC,
                QUERY_NO,
                SENT,
                SEARCH_STATUS,
                DEPTH_REACHED,
                STOPPED,
                count_column("found", "Gold papers that it found"),
                count_column("found_alone", "Those that no other query of the topic found"),
                column(
                    "greedy_order",
                    pa.int32(),
                    "Its place in a small subset of queries that finds the same gold; else null",
                ),
                column(
                    "greedy_gain", pa.int32(), "Gold papers that it adds to those before it there"
                ),
            ],
        ),
        Table(
            "system_contributions",
            "A row a system: its share of what all retrieved, over the topics that all answered.",
            [
                SYSTEM,
                column("depth", pa.int32(), "The deepest reported cutoff; null for the whole pool"),
                count_column("topics", "Topics behind the figures"),
                count_column("relevant", "Their gold papers"),
                count_column("found", "Those that it retrieved"),
                count_column("found_alone", "Those that no other system retrieved"),
                column("recall", pa.float64(), "Its mean recall"),
                count_column("union_found", "Gold papers that any system retrieved"),
                column("union_recall", pa.float64(), "The mean recall of all systems together"),
            ],
        ),
        Table(
            "system_overlap",
            "A row an ordered pair of systems, over the same topics as `system_contributions`.",
            [
                SYSTEM,
                RIVAL,
                count_column("found_by_both", "Gold papers that both retrieved"),
                count_column(
                    "only_system", "Those that the system retrieved and the rival did not"
                ),
                count_column("only_rival", "Those that the rival retrieved and the system did not"),
            ],
        ),
        Table(
            "deep_papers",
            "A row a gold paper that a system missed, and a configuration that was asked again.",
            [
                SYSTEM,
                _CONFIGURATION,
                TOPIC,
                GOLD_ID,
                column("title", pa.string(), "The paper's title"),
                column(
                    "deep_rank", pa.int32(), "Place in the configuration's pool; null if absent"
                ),
                column(
                    "lost_by_system",
                    pa.bool_(),
                    "Whether the configuration reached it and the system's deepest list did not",
                    required=True,
                ),
            ],
        ),
        Table(
            "deep_summary",
            "A row a system and configuration: what the deep re-run made of the system's misses.",
            [
                SYSTEM,
                _CONFIGURATION,
                count_column("depth", "Hits asked for, a query"),
                count_column("topics", "Topics with a miss that the configuration answered"),
                count_column(
                    "missed", "Their missed gold papers, but for those not indexed or too late"
                ),
                count_column("reached", "Those that the configuration returned"),
                count_column(
                    "lost_by_system", "Those of them that the system's own deepest list lacks"
                ),
                column("wins", _TOPIC_IDS, "Topics where it reached more gold than the system"),
                column("ties", _TOPIC_IDS, "Topics where they reached as much"),
                column("losses", _TOPIC_IDS, "Topics where it reached less"),
            ],
        ),
    ],
)
