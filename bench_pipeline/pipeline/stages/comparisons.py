"""Intervals for every mean, and the focus system against each rival."""

import pyarrow as pa

from bench_pipeline.config.systems import sweeps_of
from bench_pipeline.identity.columns import column
from bench_pipeline.lake.columns import (
    BASIS,
    COMPARISON_COLUMNS,
    GROUP,
    INTERVAL_COLUMNS,
    MEASURE,
    REASON,
    SYSTEM,
    TOPIC_COUNT,
    VALUE,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.stored_scores import stored_topic_values
from bench_pipeline.scoring.comparisons import (
    compare,
    compare_by_tag,
    focus_among,
    mean_intervals,
    shows_lead,
)
from bench_pipeline.scoring.measures.names import parse_measures
from bench_pipeline.scoring.series import groups_of
from bench_pipeline.scoring.sweeps import rank_sweeps


def make_comparisons(run: StageRun) -> Figures:
    topics = run.read("topics", ["topic", "tags"])
    names = topics["topic"].to_pylist()
    means = run.read("metrics").to_pylist()
    values = stored_topic_values(run.partition, run.systems, names)
    measures = parse_measures(run.spec.measures)
    pairs = compare(means, values, names, measures, _focus(run), all_pairs=run.spec.all_pairs)
    groups = groups_of(topics["tags"].to_pylist(), len(names))
    run.write_rows("comparisons", pairs)
    run.write_rows("intervals", mean_intervals(means, values, groups))
    run.write_rows("tag_comparisons", compare_by_tag(pairs, values, names, groups))
    run.write_rows("sweeps", rank_sweeps(sweeps_of(run.systems), means, values, names, measures))
    return {
        "comparisons": len(pairs),
        "clear differences": sum(map(shows_lead, pairs)),
        **{
            f"{pair['system']} less best rival, {pair['measure']}": pair["difference"]
            for pair in pairs
            if pair["headline"]
        },
    }


def _focus(run: StageRun) -> str:
    focus = focus_among(run.systems, named := run.spec.focus)
    if named not in (None, focus) and len(run.systems) > 1:
        run.warn(
            f"The spec's `focus`, {named}, is not in this run, so {focus} is compared with the "
            f"rest. Add {named} to the run's systems, or change `focus`."
        )
    return focus


STAGE = Stage(
    make=make_comparisons,
    purpose="Gives means and paired differences their intervals.",
    code_version=2,
    reads=("topics", "metrics", "topic_metrics"),
    spec_keys=("focus", "all_pairs"),
    writes=[
        Table(
            "comparisons",
            "A row a paired difference of the focus system (with `all_pairs`, any) from a rival.",
            COMPARISON_COLUMNS,
        ),
        Table(
            "intervals",
            "A row a mean, with its interval.",
            [SYSTEM, MEASURE, BASIS, GROUP, VALUE, *INTERVAL_COLUMNS, TOPIC_COUNT, REASON],
        ),
        Table(
            "tag_comparisons",
            "A row a comparison within a group of 10 topics or more. They are one family.",
            [GROUP, *(field for field in COMPARISON_COLUMNS if field.name != "headline")],
            since=2,
        ),
        Table(
            "sweeps",
            "A row a configuration of a sweep and a measure, on the topics that all answered.",
            [
                column("sweep", pa.string(), "The system that has the grid", required=True),
                SYSTEM,
                MEASURE,
                column("rank", pa.int32(), "From 1 for the best; ties share one", required=True),
                VALUE,
                TOPIC_COUNT,
                column("picked", pa.float64(), "Share of the folds in which it was picked"),
                column("cross_validated", pa.float64(), "The sweep's score for picking the best"),
            ],
            since=2,
        ),
    ],
)
