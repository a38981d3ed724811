"""Every measure on every basis, from the pool."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.identity.columns import column
from bench_pipeline.lake.columns import (
    BASIS,
    CUTOFF_K,
    GROUP,
    INCOMPLETE,
    MEASURE,
    REASON,
    SYSTEM,
    TOPIC,
    TOPIC_COUNT,
    VALUE,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.rankings import RANKING_TABLES, judged_rankings, topics_with
from bench_pipeline.pipeline.strategies.scoring import set_sizes, translation_fits
from bench_pipeline.scoring.caveats import caveats, some_topics
from bench_pipeline.scoring.evaluation import Evaluation, evaluate
from bench_pipeline.scoring.measures.names import Measure, parse_measures
from bench_pipeline.scoring.rankings.from_pool import (
    KeyedJudgments,
)
from bench_pipeline.scoring.rankings.judged import JudgedRanking
from bench_pipeline.scoring.relevance import check_min_grade
from bench_pipeline.scoring.series import ALL, Series
from bench_pipeline.wording import listing


def make_metrics(run: StageRun) -> Figures:
    measures = parse_measures(run.spec.measures)
    gold, rankings = judged_rankings(run.partition, run.systems, measures, run.spec.min_grade)
    check_min_grade(gold.grade, run.spec.min_grade)
    evaluation = evaluate(
        gold, rankings, measures, min_fill=run.spec.min_fill, min_grade=run.spec.min_grade
    )
    for ranking in rankings:
        searches = run.read("searches", ["topic", "depth_reached", "stopped"], ranking.system)
        whole = set_sizes(run.partition, ranking.system)["topic"]
        searches = searches.filter(pc.invert(pc.is_in(searches["topic"], whole)))
        own = (series for series in evaluation.series if series.system == ranking.system)
        reported = {series.measure for series in own if not series.withheld}
        if warning := _cut_short(gold, ranking, searches, [m for m in measures if m in reported]):
            run.warn(f"{ranking.system}: {warning}")
    for caveat in caveats(evaluation):
        run.warn(caveat)
    means = evaluation.means()
    fits = translation_fits(run.partition)
    run.write_rows("metrics", [row | {"translation_fit": fits.get(row["system"])} for row in means])
    run.write_rows("gold_counts", list(evaluation.gold_counts()))
    run.write_rows("fill", evaluation.fill())
    run.write_rows("matching", evaluation.matching())
    for table in _topic_metrics(evaluation, gold):
        run.write("topic_metrics", table)
    return {
        f"{mean['system']} {mean['measure']}": mean["value"]
        for mean in means
        if mean["basis"] == mean["group"] == ALL and mean["value"] is not None
    }


def _cut_short(
    gold: KeyedJudgments, ranking: JudgedRanking, searches: pa.Table, measures: list[Measure]
) -> str | None:
    """Say where a measure looks further than a list was fetched, though the list went on."""
    cut = topics_with(gold, searches, "stopped", ["depth", "max_depth", "depth_cap"])
    if not ranking.ranked:
        return (
            f"its set is truncated in {some_topics(gold, cut)}, so its set measures describe only "
            "the part that was fetched."
            if cut.any()
            else None
        )
    depths = searches["depth_reached"].to_numpy()
    fetched = np.bincount(gold.topic_numbers(searches), depths, len(gold.topics))
    beyond = [measure for measure in measures if (cut & (fetched < (measure.k or 0))).any()]
    if not beyond:
        return None
    short = cut & (fetched < max(measure.k or 0 for measure in beyond))
    return (
        f"fetching stopped short of the cutoff of {listing([*map(str, beyond)])}, after at most "
        f"{int(fetched[short].max()):,} hits, in {some_topics(gold, short)}. "
        "A deeper list could score higher: raise `depth`, if the system goes deeper."
    )


def _topic_metrics(evaluation: Evaluation, gold: KeyedJudgments) -> Iterator[pa.Table]:
    def table(series: Series) -> pa.Table:
        values = pa.array(series.values[series.listed], from_pandas=True)
        labels = {name: pa.repeat(label, len(values)) for name, label in series.key.items()}
        topics = gold.topic_names.filter(series.listed)
        return pa.table({**labels, "topic": topics, "value": values})

    for view in evaluation.views:
        system = view.ranking.system
        yield pa.concat_tables(table(one) for one in evaluation.series if one.system == system)


STAGE = Stage(
    make=make_metrics,
    purpose="Scores every measure on every basis.",
    code_version=1,
    reads=RANKING_TABLES,
    spec_keys=("measures", "min_grade", "min_fill"),
    writes=[
        Table(
            "metrics",
            "A row a macro mean.",
            [
                SYSTEM,
                MEASURE,
                BASIS,
                GROUP,
                VALUE,
                TOPIC_COUNT,
                REASON,
                INCOMPLETE,
                column(
                    "translation_fit",
                    pa.string(),
                    "`wider`, `narrower` or `mixed`, where a strategy was not translated exactly",
                ),
            ],
        ),
        Table("topic_metrics", "A row a topic's value.", [SYSTEM, MEASURE, BASIS, TOPIC, VALUE]),
        Table(
            "gold_counts",
            "A row a system and topic: its relevant gold by coverage.",
            [
                SYSTEM,
                TOPIC,
                column("relevant", pa.int32(), "Relevant gold papers", required=True),
                column("indexed", pa.int32(), "Those indexed; null with no probe"),
                column("unknown", pa.int32(), "Those of unknown coverage", required=True),
                column("found", pa.int32(), "Those anywhere in the pool", required=True),
                column("pooled", pa.int32(), "Papers in the pool", required=True),
            ],
        ),
        Table(
            "fill",
            "A row a system and cutoff: the share of topics with that many results.",
            [
                SYSTEM,
                CUTOFF_K,
                column("share", pa.float64(), "Fill@k"),
                column("required", pa.float64(), "The spec's `min_fill`"),
                column(
                    "reported", pa.bool_(), "Whether the fill rule lets it stand", required=True
                ),
            ],
        ),
        Table(
            "matching",
            "A row a system and tier: how its relevant matches were made.",
            [
                SYSTEM,
                column(
                    "matched_by",
                    pa.string(),
                    "`pmid`, `doi`, `other`, `title`, `folded_title` or `user`",
                    required=True,
                ),
                column("matches", pa.int64(), "Relevant gold papers credited", required=True),
            ],
        ),
    ],
)
