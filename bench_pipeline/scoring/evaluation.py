"""The one evaluation: judged rankings to values, on every basis."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bench_pipeline.arrays import Flags, Ints
from bench_pipeline.identity.tiers import MATCHED_BY
from bench_pipeline.scoring.measures.conventions import DEFAULT, Convention
from bench_pipeline.scoring.measures.formulas import View
from bench_pipeline.scoring.measures.names import Measure, parse_measure, parse_measures
from bench_pipeline.scoring.rankings.judged import JudgedRanking, Judgments
from bench_pipeline.scoring.relevance import MIN_GRADE, is_relevant
from bench_pipeline.scoring.series import ALL, Row, Series, groups_of


@dataclass(frozen=True)
class Evaluation:
    gold: Judgments
    views: Sequence[View]
    """Each system on the basis `all`."""
    asked: Sequence[Measure]
    min_fill: float

    @cached_property
    def measures(self) -> list[Measure]:
        """Those asked for, and those that the gold or the systems call for."""
        measures = list(self.asked)
        if not all(view.ranking.ranked for view in self.views):
            measures += parse_measures(["SetR", "SetP", "NNR"])
        calls = {"Study": self.gold.study is not None, "NonSeed": self.gold.seed is not None}
        shown = []
        for measure in measures:
            shown.append(measure)
            if measure.name in ("R", "SetR"):
                shown += [parse_measure(f"{kind}{measure}") for kind in calls if calls[kind]]
        return list(dict.fromkeys(shown))

    @cached_property
    def groups(self) -> dict[str, Ints]:
        return groups_of(self.gold.tags, len(self.gold.topics))

    @cached_property
    def series(self) -> list[Series]:
        return [series for view in self.views for series in self._series_of(view)]

    def _series_of(self, whole: View) -> Iterator[Series]:
        ranking = whole.ranking
        grades = {measure.min_grade for measure in self.measures}
        bases = {grade: [*_bases(_from_grade(whole, grade))] for grade in grades}
        for on_one_basis in zip(*(bases[one.min_grade] for one in self.measures), strict=True):
            for measure, (basis, view, on_basis) in zip(self.measures, on_one_basis, strict=True):
                if basis != ALL and measure.name == "Coverage":
                    continue
                rests_on_probes = basis != ALL or measure.name == "Coverage"
                failed = ranking.probe_failed if rests_on_probes else None
                counted = on_basis if failed is None else on_basis & ~failed
                withheld = self._withheld(whole, measure)
                values = view.undefined() if withheld else measure.compute(view)
                yield Series(
                    ranking.system,
                    measure,
                    basis,
                    np.where(counted, values, np.nan),
                    counted,
                    whole.ranking.answered_topics if basis == ALL and failed is None else counted,
                    withheld,
                    ranking.incomplete or failed is not None,
                )

    def _withheld(self, view: View, measure: Measure) -> str | None:
        if not view.ranking.answered_topics.any():
            return "no topic was answered"
        if measure.declaration.needs_order and not view.ranking.ranked:
            return "the system returns a set, not a ranking"
        if measure.k and measure.name != "Fill":
            share = _fill(view, measure.k)
            if share is not None and share < self.min_fill:
                # Rounded down, so that a near miss never reads as the threshold itself.
                shown = math.floor(round(share * 10_000, 6)) / 10_000
                return f"Fill@{measure.k} is {shown:g}, under the {self.min_fill:g} required"
        return None

    def means(self) -> list[Row]:
        return [
            {
                **series.key,
                "group": group,
                "value": sample.mean,
                "topics": len(sample.values),
                "reason": sample.reason,
                "incomplete": series.incomplete,
            }
            for series in self.series
            for group, topics in self.groups.items()
            for sample in [series.sample(topics)]
        ]

    def per_topic(self) -> list[Row]:
        return [
            {**key, "topic": topic, "value": None if math.isnan(value) else value}
            for series in self.series
            for key in [series.key]
            for topic, value, listed in zip(
                self.gold.topics, series.values.tolist(), series.listed.tolist(), strict=True
            )
            if listed
        ]

    def fill(self) -> list[Row]:
        return [
            {
                "system": view.ranking.system,
                "k": k,
                "share": share,
                "required": self.min_fill,
                "reported": share is not None and share >= self.min_fill,
            }
            for view in self.views
            for k in sorted({measure.k for measure in self.measures if measure.k})
            for share in [_fill(view, k)]
        ]

    def matching(self) -> list[Row]:
        return [
            {"system": view.ranking.system, "matched_by": tier, "matches": matches}
            for view in self.views
            for tier in MATCHED_BY
            if (matches := view.ranking.matches.get(tier))
        ]

    def gold_counts(self) -> Iterator[Row]:
        for view in self.views:
            indexed = view.indexed
            columns = {
                "relevant": view.wanted.tolist(),
                "indexed": [None] * len(view.wanted)
                if indexed is None
                else self.gold.count(view.relevant & indexed).tolist(),
                "unknown": self.gold.count(unknown(view)).tolist(),
                "found": view.hits(math.inf).tolist(),
                "pooled": view.ranking.length.tolist(),
            }
            for number in np.flatnonzero(view.ranking.answered_topics).tolist():
                counts = {name: column[number] for name, column in columns.items()}
                yield {"system": view.ranking.system, "topic": self.gold.topics[number], **counts}


def evaluate(
    gold: Judgments,
    rankings: Sequence[JudgedRanking],
    measures: Sequence[Measure],
    *,
    min_fill: float = 0,
    min_grade: float = MIN_GRADE,
    convention: Convention = DEFAULT,
) -> Evaluation:
    relevant, gain = is_relevant(gold.grade, min_grade), np.maximum(gold.grade, 0)
    views = [
        View(gold, ranking, relevant, gain, _indexed(ranking), convention, min_grade)
        for ranking in rankings
    ]
    return Evaluation(gold, views, measures, min_fill)


def unknown(view: View) -> Flags:
    """The relevant gold of which no probe could say whether it is indexed."""
    probes = view.ranking.probes
    return view.relevant & ~(probes.indexed | probes.not_indexed) if probes else view.relevant


def _indexed(ranking: JudgedRanking) -> Flags | None:
    return ranking.probes.overruled_by(ranking.position).indexed if ranking.probes else None


def _counted(view: View) -> Flags:
    return view.ranking.answered_topics & (
        (view.wanted > 0) | view.convention.scores_topics_without_gold
    )


def _fill(view: View, k: int) -> float | None:
    lengths = view.ranking.length[_counted(view)]
    return int((lengths >= k).sum()) / len(lengths) if len(lengths) else None


def _from_grade(view: View, min_grade: float | None) -> View:
    if min_grade is None:
        return view
    return replace(view, relevant=is_relevant(view.gold.grade, min_grade), min_grade=min_grade)


def _bases(whole: View) -> Iterator[tuple[str, View, Flags]]:
    yield ALL, whole, _counted(whole)
    if whole.indexed is None:
        return
    absent = whole.relevant & ~whole.indexed
    # A paper under `min_grade` still has a gain, and it too can be missing from the index.
    lacking = whole.ranking.probes.not_indexed & ~whole.indexed if whole.ranking.probes else absent
    indexed = replace(
        whole, relevant=whole.relevant & ~absent, gain=whole.gain * ~(absent | lacking)
    )
    some = whole.ranking.answered_topics & (indexed.wanted > 0)
    yield "indexed", indexed, some
    yield "fully_indexed", whole, some & (indexed.wanted == whole.wanted)
