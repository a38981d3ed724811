"""The arithmetic of the measures, for all topics at once. NaN stands for undefined."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bench_pipeline.arrays import Flags, Floats, Ints, count_within
from bench_pipeline.scoring.measures.conventions import Convention
from bench_pipeline.scoring.rankings.judged import JudgedRanking, Judgments

GEOMETRIC_FLOOR = 1e-5
"""trec_eval's least value of a topic in a geometric mean, which one 0 would otherwise make 0."""


class RelevantHits(NamedTuple):
    """The relevant papers in the rankings, by topic and then by position."""

    topic: Ints
    position: Ints
    nth: Ints


@dataclass(frozen=True)
class View:
    """One system's rankings against the gold that one basis counts."""

    gold: Judgments
    ranking: JudgedRanking
    relevant: Flags
    gain: Floats
    indexed: Flags | None
    convention: Convention
    min_grade: float

    @cached_property
    def wanted(self) -> Ints:
        return self.gold.count(self.relevant)

    @cached_property
    def found(self) -> RelevantHits:
        rows = self.in_order(self.relevant & (self.ranking.position > 0))
        topic = self.gold.topic[rows]
        return RelevantHits(topic, self.ranking.position[rows], count_within(topic))

    def within(self, k: float) -> Flags:
        return self.ranking.within(k)

    def in_order(self, ranked: Flags) -> Ints:
        """These judgments, by topic and then by position."""
        rows = np.flatnonzero(ranked)
        return rows[np.argsort((self.gold.topic[rows] << 32) | self.ranking.position[rows])]

    def hits(self, k: float) -> Ints:
        return self.gold.count(self.relevant & self.within(k))

    def judged(self, k: float) -> Ints:
        judged = self.gold.count(self.within(k))
        if self.ranking.uncredited is None:
            return judged
        topic, position = self.ranking.uncredited
        return judged + np.bincount(topic[position <= k], minlength=len(judged))

    def total(self, topic: Ints, amounts: Floats) -> Floats:
        return np.bincount(topic, amounts, len(self.gold.topics)).astype(np.float64)

    def undefined(self) -> Floats:
        return np.full(len(self.gold.topics), np.nan)


def ratio(part: Ints | Floats, whole: Ints | Floats, otherwise: float = 0.0) -> Floats:
    shares: Floats = np.divide(part, whole, out=np.full(len(part), otherwise), where=whole > 0)
    return shares


def recall(view: View, k: float) -> Floats:
    return ratio(view.hits(k), view.wanted)


def study_recall(view: View, k: float) -> Floats:
    study = view.gold.study
    if study is None:
        return recall(view, k)

    def studies(papers: Flags) -> Ints:
        first = np.unique(study[papers], return_index=True)[1]
        return np.bincount(view.gold.topic[papers][first], minlength=len(view.gold.topics))

    return ratio(studies(view.relevant & view.within(k)), studies(view.relevant))


def non_seed_recall(view: View, k: float) -> Floats:
    if view.gold.seed is not None:
        view = replace(view, relevant=view.relevant & ~view.gold.seed)
    return ratio(view.hits(k), view.wanted, np.nan)


def precision(view: View, k: float) -> Floats:
    return view.hits(k) / k


def set_precision(view: View, k: float) -> Floats:
    return ratio(view.hits(k), view.ranking.length)


def set_f(view: View, k: float, beta: float = 1) -> Floats:
    both = (beta * view.wanted + view.ranking.length).astype(np.float64)
    return (1 + beta) * ratio(view.hits(k), both)


def needed_to_read(view: View, k: float) -> Floats:
    return ratio(view.ranking.length, view.hits(k), np.nan)


def success(view: View, k: float) -> Floats:
    return (view.hits(k) > 0).astype(np.float64)


def reciprocal_rank(view: View, k: float) -> Floats:
    topic, position, nth = view.found
    return view.total(topic, ((nth == 1) & (position <= k)) / position)


def average_precision(view: View, k: float) -> Floats:
    topic, position, nth = view.found
    return ratio(view.total(topic, (position <= k) * nth / position), view.wanted)


def log_average_precision(view: View, k: float) -> Floats:
    return logarithms(average_precision(view, k))


def logarithms(values: Floats) -> Floats:
    return np.log(np.maximum(values, GEOMETRIC_FLOOR))


def interpolated_precision(view: View, share: Fraction) -> Floats:
    topic, position, nth = view.found
    if view.convention.rounds_recall_to_nearest:
        needed = np.floor(float(share) * view.wanted + 0.5)
    else:
        needed = _papers_for(view, share, math.ceil)
    best = np.zeros(len(needed))
    np.maximum.at(best, topic, (nth >= needed[topic]) * nth / position)
    return best


def r_precision(view: View, _: float) -> Floats:
    topic, position, _nth = view.found
    return ratio(view.total(topic, np.where(position <= view.wanted[topic], 1.0, 0.0)), view.wanted)


def ndcg(view: View, k: float) -> Floats:
    def discounted(rows: Ints, position: Ints) -> Floats:
        gains = view.gain[rows] / np.log2(position + 1)
        return view.total(view.gold.topic[rows], gains * (position <= k))

    ideal = view.gold.best_first[view.gain[view.gold.best_first] > 0]
    # Summed in rank order, as the ideal is, so that a perfect ranking scores exactly 1.
    got = ideal[view.within(k)[ideal]]
    got = got[np.argsort(view.ranking.position[got])]
    return ratio(
        discounted(got, view.ranking.position[got]),
        discounted(ideal, count_within(view.gold.topic[ideal])),
    )


def judged(view: View, k: float) -> Floats:
    return ratio(view.judged(k), np.minimum(view.ranking.length, k))


def coverage(view: View, _: float) -> Floats:
    if view.indexed is None:
        return view.undefined()
    return ratio(view.gold.count(view.relevant & view.indexed), view.wanted)


def _position_of(view: View, number: Ints) -> Floats:
    topic, position, nth = view.found
    chosen = nth == number[topic]
    values = view.undefined()
    values[topic[chosen]] = position[chosen]
    return values


def last_relevant(view: View, k: float) -> Floats:
    return _position_of(view, view.hits(k))


def read_to(view: View, share: Fraction) -> Floats:
    to_whole = round if view.convention.rounds_share_to_nearest else math.ceil
    return _position_of(view, _papers_for(view, share, to_whole))


def _papers_for(view: View, share: Fraction, to_whole: Callable[[Fraction], int]) -> Ints:
    # Fractions, since 0.55 * 100 is above 55 in floating point.
    sizes, size_of_topic = np.unique(view.wanted, return_inverse=True)
    needed = np.array([max(1, to_whole(share * size)) for size in sizes.tolist()], np.int64)
    return needed.take(size_of_topic)


def work_saved(view: View, share: Fraction) -> Floats:
    records = np.bincount(view.gold.topic, minlength=len(view.gold.topics))
    if view.convention.lenient_work_saved:
        records = np.maximum(records, view.ranking.length)
    saved = ratio(records - read_to(view, share), records, np.nan) - float(1 - share)
    if view.convention.lenient_work_saved:
        return np.nan_to_num(saved)
    all_judged = view.judged(math.inf) == view.ranking.length
    has_irrelevant = view.gold.count(~view.relevant) > 0
    return np.where(all_judged & has_irrelevant, saved, np.nan)


def topic_count(view: View, _: float) -> Floats:
    return np.ones(len(view.gold.topics))


def relevant_count(view: View, _: float) -> Floats:
    return view.wanted.astype(np.float64)


def returned_count(view: View, _: float) -> Floats:
    return view.ranking.length.astype(np.float64)


def found_count(view: View, k: float) -> Floats:
    return view.hits(k).astype(np.float64)


def fill(view: View, k: float) -> Floats:
    return (view.ranking.length >= k).astype(np.float64)


def citation_validity(view: View, _: float) -> Floats:
    if view.ranking.citable is None:
        return view.undefined()
    return ratio(view.ranking.citable, view.ranking.length)


def duplicates(view: View, _: float) -> Floats:
    lists = view.ranking.lists
    return ratio(lists.duplicates, lists.hits) if lists else view.undefined()


def empty_lists(view: View, _: float) -> Floats:
    lists = view.ranking.lists
    return ratio(lists.empty, lists.lists, 1.0) if lists else view.undefined()
