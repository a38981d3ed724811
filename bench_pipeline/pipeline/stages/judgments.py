"""The `judgments` stage: the basis `extended`, and how much of each ranking has a grade.

It comes after `metrics`, and only the report reads it, so that a judgment cannot move `all`, a
floor, drift or the gate.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from bench_pipeline.arrays import with_columns
from bench_pipeline.identity.grouping import with_containers
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.pipeline.judging.inputs import judgments_for
from bench_pipeline.pipeline.judging.tables import TABLES
from bench_pipeline.pipeline.lookups import resolver_for
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.rankings import RANKING_TABLES, judged_rankings
from bench_pipeline.resolution.enrichment import without_false_joins
from bench_pipeline.scoring.comparisons import (
    UNTESTED,
    compare,
    focus_among,
    mean_intervals,
    shows_lead,
)
from bench_pipeline.scoring.evaluation import evaluate
from bench_pipeline.scoring.judging.agreement import agreement, between_people
from bench_pipeline.scoring.judging.corrected import CorrectedPrecision, draw_sample
from bench_pipeline.scoring.judging.extended import Extended, extend, judged_shares
from bench_pipeline.scoring.judging.labels import (
    LABELLING_COLUMNS,
    Labels,
    in_gold,
    label_warnings,
    match_judgments,
)
from bench_pipeline.scoring.judging.scale import scale_warnings
from bench_pipeline.scoring.judging.top_papers import (
    distinct_papers,
    labels_of_hits,
    overlaps,
    positions_in,
    top_hits,
)
from bench_pipeline.scoring.judging.worst_case import without, worst_case
from bench_pipeline.scoring.measures.declarations import MEASURES_OF_LISTS
from bench_pipeline.scoring.measures.names import Measure, parse_measure, parse_measures
from bench_pipeline.scoring.rankings.from_pool import KeyedJudgments
from bench_pipeline.scoring.series import EXTENDED, Row, key_of

_DEEPEST_WORST_CASE = 100
"""Telling which hits are one paper takes time, and nobody judges further down."""
_OF_NO_GRADE = ("Coverage", "Judged", "Fill", "CitationValidity")


def make_judgments(run: StageRun) -> Figures:
    spec, measures = run.spec, parse_measures(run.spec.measures)
    labels = _labels(run)
    gold, rankings = judged_rankings(run.partition, run.systems, measures, spec.min_grade)
    extended = extend(gold, rankings, labels)
    run.write("judgments", _judged_papers(labels, gold))
    cutoffs = sorted({spec.judging.top, *(measure.k for measure in measures if measure.k)})
    shares = {k: judged_shares(extended, k) for k in cutoffs}
    run.write_rows("judged_shares", [row for rows in shares.values() for row in rows])
    pairs = run.read("comparisons").to_pylist()
    if len(labels.papers):
        on_extended = _score(run, extended, measures)
        pairs = pairs or on_extended
        run.write_rows("agreement", between_people(labels, spec.min_grade))
        _check_the_model(run, extended, labels, shares[spec.judging.top])
    if len(run.systems) > 1 and (spec.judgments or not spec.has_gold):
        systems = list(run.systems)
        top = distinct_papers(_top(run, systems, spec.judging.top), systems)
        topic = gold.topic_numbers(top.papers)
        run.write_rows("top_overlap", overlaps(top, topic, rankings, spec.judging.top))
    run.write_rows("worst_case", list(_worst_case(run, pairs, gold, extended, labels)))
    return {
        "judged papers": len(labels.papers),
        "model-labelled": int(labels.model_labelled.sum()),
        **{f"{row['system']}: unjudged": row["unjudged"] for row in shares[spec.judging.top]},
    }


def _labels(run: StageRun) -> Labels:
    rows = resolved = judgments_for(run.spec, run.read("topics", ["topic"]), run.warn)
    if len(rows) and run.spec.resolve:
        with resolver_for(run, "judgments", required=False) as resolver:
            resolved = without_false_joins(resolver.resolve(rows), with_containers(rows))
    gold = run.read("resolved_gold").combine_chunks()
    labels = match_judgments(
        rows, gold, run.blocks("pool", LABELLING_COLUMNS), run.spec.match, resolved
    )
    for warning in label_warnings(labels, gold, run.spec.min_grade):
        run.warn(warning)
    if run.spec.judgments:
        for warning in scale_warnings(run.spec.judging.grades, gold, rows):
            run.warn(warning)
    return labels


def _judged_papers(labels: Labels, gold: KeyedJudgments) -> pa.Table:
    grade, frozen = labels.grade, ~labels.is_new
    grade[frozen] = gold.grade[labels.gold_row[frozen]]
    source = np.select([frozen, labels.model_labelled], ["gold", "model"], "people")
    return with_columns(
        labels.papers,
        grade=pa.array(grade),
        graded_by=pa.array(source.tolist(), pa.string()),
        person_grade=pa.array(labels.person_grade, from_pandas=True),
        model_grade=pa.array(labels.model_grade, from_pandas=True),
        people=pa.array(map(len, labels.people), pa.int32()),
    )


def _score(run: StageRun, extended: Extended, asked: list[Measure]) -> list[Row]:
    """Write the basis `extended`, and give its comparisons."""
    spec, measures = run.spec, [measure for measure in asked if measure.name != "Coverage"]
    evaluation = evaluate(
        extended.gold, extended.rankings, measures, min_fill=spec.min_fill, min_grade=spec.min_grade
    )
    means, values = evaluation.means(), {key_of(one.key): one.values for one in evaluation.series}
    topics, focus = extended.gold.topics, focus_among(run.systems, spec.focus)
    pairs = compare(means, values, topics, measures, focus, all_pairs=spec.all_pairs)
    marks = {"basis": EXTENDED, "model_labelled": bool(extended.model_labelled.any())}
    if marks["model_labelled"]:
        pairs = [pair | UNTESTED for pair in pairs]
    for table, rows in (
        ("extended_metrics", mean_intervals(means, values, evaluation.groups)),
        ("extended_topic_metrics", evaluation.per_topic()),
        ("extended_comparisons", pairs),
    ):
        run.write_rows(table, [row | marks for row in rows])
    return pairs


def _check_the_model(run: StageRun, extended: Extended, labels: Labels, shares: list[Row]) -> None:
    judging, min_grade = run.spec.judging, run.spec.min_grade
    if not len((sample := draw_sample(labels, judging.top, judging.seed)).order):
        return
    if len(checked := sample.order[: sample.checked]):
        row = agreement(labels.model_grade[checked], labels.person_grade[checked], min_grade)
        run.write_rows(
            "agreement", [{"assessor": "model", "other": "people", "of_model": True} | row]
        )
    precision = CorrectedPrecision(extended, labels, sample, judging.top, min_grade)
    unjudged = {row["system"]: row["unjudged"] for row in shares}
    focus = focus_among(run.systems, run.spec.focus)
    run.write_rows("corrected_precision", precision.rows(focus, unjudged))


def _top(run: StageRun, systems: list[str], k: int) -> pa.Table:
    pools = (pool for system in systems for pool in run.blocks("pool", LABELLING_COLUMNS, system))
    return top_hits(pools, k, run.schema("pool").empty_table().select(LABELLING_COLUMNS))


def _below(run: StageRun, system: str, k: int, measure: Measure) -> Iterator[pa.Table]:
    for pool in run.blocks("pool", LABELLING_COLUMNS, system):
        position = pool["position"].to_numpy()
        yield pool.filter((position > k) & (position <= (measure.k or np.inf)))


def _worst_case(
    run: StageRun, pairs: list[Row], gold: KeyedJudgments, extended: Extended, labels: Labels
) -> Iterator[Row]:
    """For the headline comparison. A model's label settles nothing, so its paper is open too."""
    if not (pair := next((pair for pair in pairs if pair["headline"]), None)):
        return
    measure = parse_measure(pair["measure"])
    if not pair["difference"] or measure.name in (*_OF_NO_GRADE, *MEASURES_OF_LISTS):
        return
    names = [pair["system"], pair["rival"]]
    names = names if (pair["difference"] > 0) == measure.higher_is_better else names[::-1]
    rankings = {ranking.system: ranking for ranking in extended.rankings}
    if not all(rankings[name].ranked for name in names):
        return  # The first records of a set bound nothing.
    k = min(measure.k or run.spec.judging.top, _DEEPEST_WORST_CASE)
    hits = _top(run, names, k)
    is_settled = np.append(~labels.model_labelled, False)[labels_of_hits(hits, labels)]
    (settled, leader), (_, other) = (
        without(extended.gold, rankings[name], extended.model_labelled) for name in names
    )
    is_compared = (leader.answered_topics & other.answered_topics)[gold.topic_numbers(hits)]
    top = distinct_papers(hits.filter(~in_gold(hits) & ~is_settled & is_compared), names)
    position = top.position
    if measure.k != k:
        # The measure reads on below k, where a side may have a paper of the other's top.
        deeper = [
            positions_in(top.papers, _below(run, n, k, measure), run.spec.match) for n in names
        ]
        position = np.where(position > 0, position, deeper)
    topic, min_grade = gold.topic_numbers(top.papers), run.spec.min_grade
    yield {
        "system": names[0],
        "rival": names[1],
        "measure": str(measure),
        "k": k,
        "lead": shows_lead(pair),
        "open": len(top.papers),
        **worst_case(settled, [leader, other], topic, position, measure, min_grade, pair["family"]),
    }


STAGE = Stage(
    make=make_judgments,
    purpose="Scores the basis `extended`, and says how much of each ranking is judged.",
    code_version=1,
    reads=(*RANKING_TABLES, "comparisons"),
    spec_keys=(
        *("judgments", "judging", "measures", "min_grade", "min_fill"),
        *("match", "resolve", "focus", "all_pairs"),
    ),
    also_follows=("gold", "sample"),
    writes=TABLES,
)
