"""The `losses` stage: the step at which each traced system lost each paper, and the funnel."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import with_columns
from bench_pipeline.identity.columns import column
from bench_pipeline.lake.columns import (
    GOLD_ID,
    HIGH,
    LEAD,
    LOW,
    MEASURE,
    ROUGH,
    SYSTEM,
    TOPIC,
    count_column,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.strategies.scoring import line_losses
from bench_pipeline.pipeline.tracing.rows import STEP, STEP_COLUMNS, steps_in
from bench_pipeline.scoring.funnel.cutoff import headline_of
from bench_pipeline.scoring.funnel.steps import NO_STEP
from bench_pipeline.scoring.funnel.summary import Funnel
from bench_pipeline.scoring.rankings.cleaning import AFTER_CUTOFF
from bench_pipeline.scoring.rankings.from_pool import KeyedJudgments, judgments_of
from bench_pipeline.scoring.relevance import is_relevant

UNKNOWN = "unknown"


def make_losses(run: StageRun) -> Figures:
    traced = run.read("trace", ["system"])["system"].unique().to_pylist()
    papers = run.read("resolved_gold", ["topic", "gold_id", "grade", "study", "seed"])
    gold = judgments_of(papers, run.read("topics", ["topic"]))
    figures: Figures = {}
    for system in traced:
        funnel = _funnel(run, system, gold)
        steps = funnel.step_rows()
        run.write("losses", _losses(system, funnel, papers))
        for table, rows in (("funnel", steps), ("funnel_channels", funnel.channel_rows())):
            run.write_rows(table, [row | {"system": system} for row in rows])
        figures |= {f"{system}: lost at {row['step']}": row["lost"] for row in steps}
    if len(tested := run.read("strategy_gold")):
        statuses = run.read("gold_status", ["system", "topic", "gold_id", "status"])
        run.write_rows("losses", line_losses(tested, statuses))
    return figures


def _funnel(run: StageRun, system: str, gold: KeyedJudgments) -> Funnel:
    statuses = run.read("gold_status", ["topic", "gold_id", "status"], system)
    late = np.zeros(len(gold.topic), np.bool_)
    late[gold.rows(statuses.filter(pc.field("status") == AFTER_CUTOFF))] = True
    headline = headline_of(run.spec.measures, run.spec.depth, ranked=run.systems[system].ranked)
    steps = steps_in(run.read("trace", system=system), gold)
    min_grade = run.spec.min_grade
    return Funnel(gold, is_relevant(gold.grade, min_grade), steps, headline, min_grade, late)


def _losses(system: str, funnel: Funnel, papers: pa.Table) -> pa.Table:
    unblamed = funnel.blamed == NO_STEP
    (own,) = funnel.steps[-1].channels.values()
    names = pa.array([step.name for step in funnel.steps])
    reasons = pa.array([UNKNOWN, AFTER_CUTOFF])
    return with_columns(
        papers.select(["topic", "gold_id"]),
        system=pa.repeat(system, len(papers)),
        lost_at=names.take(pa.array(funnel.blamed, mask=unblamed)),
        reason=reasons.take(pa.array(funnel.excused.astype(np.int8), mask=~unblamed)),
        position=pa.array(own.rank, mask=own.rank == 0),
    ).filter(funnel.missed)


_TOPIC_IDS = pa.list_(pa.string())
_INTERVAL = [
    LOW,
    HIGH,
    column("level", pa.float64(), "The confidence level, widened over the system's whole funnel"),
    ROUGH,
    LEAD,
    column("reason", pa.string(), "Why there is no figure, or no interval"),
]

STAGE = Stage(
    make=make_losses,
    purpose="Names the step of a traced system, or the line of a strategy, that lost a paper.",
    code_version=1,
    reads=("topics", "resolved_gold", "strategy_gold", "gold_status", "trace"),
    spec_keys=("measures", "min_grade"),
    writes=[
        Table(
            "losses",
            "A row a relevant gold paper that a traced system lacks within the headline cutoff. "
            "For a strategy, a row a missed paper and line to blame.",
            [
                SYSTEM,
                TOPIC,
                GOLD_ID,
                column(
                    "lost_at", pa.string(), "The step to blame, or `line N`; null if there is none"
                ),
                column(
                    "reason",
                    pa.string(),
                    "Why there is none: `unknown`, `after_cutoff`, `no_pmid` or `not_in_pubmed`",
                ),
                column(
                    "query_no", pa.int32(), "For a strategy: its place among the topic's queries"
                ),
                column("position", pa.int32(), "Its place in the system's pool"),
            ],
            since=2,
        ),
        Table(
            "funnel",
            "A row a step of a traced system. A paper counts once for each of its topics.",
            [
                SYSTEM,
                *STEP_COLUMNS,
                column("cutoff", pa.int32(), "The top k that counts; null for the whole list"),
                count_column("relevant", "Gold papers of the topics that the system answered"),
                count_column("present", "Those that the step holds, or has in a top k"),
                count_column("unknown", "Those of which that is not known, or was not asked"),
                count_column("topics_asked", "Topics with a paper of which it is known"),
                count_column("lost", "Papers whose `lost_at` is this step"),
                count_column("topics_lost", "Topics with such a paper"),
                column("dropped", pa.int32(), "Papers in the last ranking step's top k, not here"),
                column("rescued", pa.int32(), "Papers in its top k, not in that step's"),
                column("topics_rescued", pa.int32(), "Topics with a rescued paper"),
                MEASURE,
                column(
                    "value",
                    pa.float64(),
                    "The step's score, or its best channel's. For a holding step, that of a "
                    "perfect ranking of the papers not yet lost",
                ),
                column("effect", pa.float64(), "That less the value before the step"),
                *_INTERVAL,
                column("merged_recall", pa.float64(), "Mean recall of the channels' top k, merged"),
                column("merged_recall_fetched", pa.float64(), "The same, of all that was fetched"),
            ],
            since=2,
        ),
        Table(
            "funnel_channels",
            "A row a channel of a step that has several.",
            [
                SYSTEM,
                STEP,
                column("channel", pa.string(), "The channel's system or field", required=True),
                count_column("topics_asked", "Topics in which its ranks are known"),
                count_column("found", "Gold papers in its top k"),
                count_column("found_alone", "Those in no other channel's"),
                count_column("lost_next", "Those that the next ranking step lost"),
                column("lost_next_topics", _TOPIC_IDS, "Their topics"),
                MEASURE,
                column("value", pa.float64(), "Its score; null unless known for every topic"),
                column("difference", pa.float64(), "That less the system's own"),
                *_INTERVAL,
                column("wins", _TOPIC_IDS, "Topics where it did better than the system"),
                column("losses", _TOPIC_IDS, "Topics where it did worse"),
            ],
            since=2,
        ),
    ],
)
