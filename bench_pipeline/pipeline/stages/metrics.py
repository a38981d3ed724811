"""Every measure on every basis, from the pool."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags
from bench_pipeline.identity.columns import column
from bench_pipeline.lake.columns import (
    BASIS,
    GROUP,
    MEASURE,
    REASON,
    SYSTEM,
    TOPIC,
    TOPIC_COUNT,
    VALUE,
)
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.strategies.scoring import set_sizes, translation_fits
from bench_pipeline.scoring.caveats import caveats, some_topics
from bench_pipeline.scoring.evaluation import Evaluation, evaluate
from bench_pipeline.scoring.measures.declarations import MEASURES_OF_LISTS
from bench_pipeline.scoring.measures.names import Measure, parse_measures
from bench_pipeline.scoring.rankings.citations import CITATION_COLUMNS
from bench_pipeline.scoring.rankings.from_pool import (
    JUDGING_COLUMNS,
    KeyedJudgments,
    judge_pool,
    judgments_of,
    probes_of,
)
from bench_pipeline.scoring.rankings.judged import JudgedRanking
from bench_pipeline.scoring.rankings.list_shares import LIST_COLUMNS, count_lists
from bench_pipeline.scoring.relevance import MIN_GRADE, check_min_grade
from bench_pipeline.scoring.series import ALL, Series
from bench_pipeline.threads import in_parallel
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


RANKING_TABLES = (
    "topics",
    "resolved_gold",
    "coverage",
    "searches",
    "strategy_lines",
    "ranked_hits",
    "pool",
    "uncredited_gold",
)
"""What `judged_rankings` reads."""


def judged_rankings(
    partition: Partition,
    systems: Iterable[str],
    measures: Iterable[Measure],
    min_grade: float = MIN_GRADE,
) -> tuple[KeyedJudgments, list[JudgedRanking]]:
    gold = judgments_of(
        partition.read("resolved_gold", ["topic", "gold_id", "grade", "study", "seed"]),
        partition.read("topics", ["topic", "tags"]),
    )
    names = {measure.name for measure in measures}
    cites = "CitationValidity" in names
    rankings = in_parallel(lambda name: _judge(partition, gold, name, cites, min_grade), systems)
    if names.isdisjoint(MEASURES_OF_LISTS):
        return gold, rankings
    return gold, [_with_lists(partition, gold, ranking) for ranking in rankings]


def _with_lists(
    partition: Partition, gold: KeyedJudgments, ranking: JudgedRanking
) -> JudgedRanking:
    asked = gold.topic_numbers(partition.read("searches", ["topic"], ranking.system))
    ranked = partition.blocks("ranked_hits", LIST_COLUMNS, ranking.system)
    lists = np.bincount(asked, minlength=len(gold.topics))
    return replace(ranking, lists=count_lists(gold, ranked, lists))


def _judge(
    partition: Partition, gold: KeyedJudgments, system: str, cites: bool, min_grade: float
) -> JudgedRanking:
    blocks = partition.blocks("pool", JUDGING_COLUMNS + (CITATION_COLUMNS if cites else []), system)
    searches = partition.read("searches", ["topic", "status", "ranked"], system)
    coverage = partition.read("coverage", ["topic", "gold_id", "coverage", "error"], system)
    uncredited = partition.read("uncredited_gold", ["topic", "gold_id"], system)
    failed = gold.topic_numbers(coverage.drop_null())
    run_year = partition.run_date.year if cites else None
    ranking = judge_pool(gold, system, blocks, run_year=run_year, min_grade=min_grade)
    sizes, length = set_sizes(partition, system), ranking.length.copy()
    length[gold.topic_numbers(sizes)] = sizes["set_size"].to_numpy()
    return replace(
        ranking,
        length=length,
        answered=~_topics_with(gold, searches, "status", ["failed"]),
        probes=probes_of(gold, coverage, uncredited),
        ranked=pc.all(searches["ranked"]).as_py() is not False,
        probe_failed=np.isin(np.arange(len(gold.topics)), failed) if len(failed) else None,
    )


def _topics_with(gold: KeyedJudgments, searches: pa.Table, column: str, values: list[str]) -> Flags:
    chosen = searches.filter(pc.is_in(searches[column], pa.array(values)))
    return np.bincount(gold.topic_numbers(chosen), minlength=len(gold.topics)) > 0


def _cut_short(
    gold: KeyedJudgments, ranking: JudgedRanking, searches: pa.Table, measures: list[Measure]
) -> str | None:
    """Say where a measure looks further than a list was fetched, though the list went on."""
    cut = _topics_with(gold, searches, "stopped", ["depth", "max_depth", "depth_cap"])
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
        "A deeper list could score higher."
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
                column("incomplete", pa.bool_(), "Whether failed requests left topics out"),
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
                column("k", pa.int32(), "The cutoff", required=True),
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
                    "matched_by", pa.string(), "`pmid`, `doi`, `other` or `title`", required=True
                ),
                column("matches", pa.int64(), "Relevant gold papers credited", required=True),
            ],
        ),
    ],
)
