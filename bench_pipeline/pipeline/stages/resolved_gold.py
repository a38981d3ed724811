"""The gold with its other identifiers, titles and dates, and a row a paper."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.formats.matches import read_answers
from bench_pipeline.identity.columns import PAPER_COLUMNS, column
from bench_pipeline.identity.gold import merge_gold_rows
from bench_pipeline.identity.grouping import with_containers
from bench_pipeline.identity.record_keys import NOT_SAME_AS, SAME_AS
from bench_pipeline.lake.columns import (
    CONTAINER,
    GOLD_ID,
    JUDGMENT_COLUMNS,
    RESOLUTION,
    TOPIC,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.lookups import count_states, resolver_for
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.resolution.enrichment import without_false_joins
from bench_pipeline.resolution.mistyped_ids import SHOWN, mistyped_id_warnings
from bench_pipeline.scoring.relevance import ANY_GRADE, relevant_rows
from bench_pipeline.scoring.review.of_gold import merged_rows, stray_answer_warnings
from bench_pipeline.scoring.review.pairs import PAIR_COLUMNS


def make_resolved_gold(run: StageRun) -> Figures:
    given, answers = run.read("gold"), read_answers(run.spec.match_sheets)
    with resolver_for(run, "gold rows") as resolver:
        resolved = resolver.resolve(given, np.full(len(given), run.spec.resolve))
    for warning in mistyped_id_warnings(given, resolved):
        run.warn(warning)
    resolved = without_false_joins(resolved, with_containers(given))
    highest = run.spec.gold.conflicts == "highest"
    merged = merge_gold_rows(resolved, given, run.warn, answers, highest)
    run.write("resolved_gold", papers := merged.papers)
    run.write("merged_gold", merged_rows(merged, answers))
    # A sample leaves out topics on purpose.
    for warning in () if run.spec.sample else stray_answer_warnings(merged, answers):
        run.warn(warning)
    _warn_of_unknown(run, papers)
    return {
        "papers": len(papers),
        "rows merged": len(given) - len(papers),
        **count_states(papers),
        "identifiers sent": resolver.sent,
    }


def _warn_of_unknown(run: StageRun, papers: pa.Table) -> None:
    unknown = relevant_rows(papers, ANY_GRADE).filter(pc.field("resolution") == "unknown")
    if len(unknown):
        shown = (f"{row['gold_id']} ({row['origin']})" for row in unknown[:SHOWN].to_pylist())
        run.warn(
            f"Gold papers that no look-up service knows: {len(unknown):,}, such as "
            f"{', '.join(shown)}. They still count, and match only by what the gold file gives. "
            "Check their identifiers for a typing mistake."
        )


_ANSWERS = [
    column(name, pa.list_(pa.string()), f"The keys of the hits for which `matches` says {answer}")
    for name, answer in ((SAME_AS, "yes"), (NOT_SAME_AS, "no"))
]

STAGE = Stage(
    make=make_resolved_gold,
    purpose="Adds each gold paper's other identifiers, title and date, and merges repeats.",
    code_version=2,
    reads=("gold",),
    spec_keys=("resolve", "matches"),
    writes=[
        Table(
            "resolved_gold",
            "A row a gold paper of a topic, after look-ups and merging.",
            [TOPIC, GOLD_ID, *PAPER_COLUMNS, *JUDGMENT_COLUMNS, RESOLUTION, CONTAINER, *_ANSWERS],
        ),
        Table(
            "merged_gold",
            "A row a gold row that was merged into another, or that you kept apart from it.",
            PAIR_COLUMNS,
            since=2,
        ),
    ],
)
