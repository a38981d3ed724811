"""Which gold papers a paper is, and on what evidence."""

from collections.abc import Callable, Collection, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import (
    Flags,
    Ints,
    first_with_key,
    flags,
    is_first,
    numbered,
    numbered_runs,
    paired,
    places_in,
    whole,
)
from bench_pipeline.identity.columns import (
    CONTAINER_DOI,
    RowTexts,
    has_column,
    identifiers_of,
    in_lists,
    kinds_held,
    present,
    titles_of,
    years_of,
)
from bench_pipeline.identity.false_ids import evidence_columns, false_doi_pairs, false_id_pairs
from bench_pipeline.identity.folded_titles import squeezed_titles, with_unmarked
from bench_pipeline.identity.grouping import MOST_YEARS_APART
from bench_pipeline.identity.identifiers import KINDS, Kind
from bench_pipeline.identity.record_keys import NOT_SAME_AS, SAME_AS, rows_with_keys
from bench_pipeline.identity.tiers import MATCHED_BY, TIERS, matches_titles, tier_of
from bench_pipeline.identity.titles import normalise_titles, title_checksums

_STEPS = ("user", *KINDS, "title", "folded_title")
"""The kinds of evidence, strongest first."""
_TIER_AT_STEP = np.array([MATCHED_BY.index(tier_of(step)) for step in _STEPS])
_HAS_PMID = 1 << KINDS.index("pmid")

Pairs = tuple[Ints, Ints]
"""Rows of the papers, and the row of the gold beside each."""


class Matches(NamedTuple):
    """Pairs of a paper and a gold paper, by paper. A paper's first pair is the one that decides."""

    rows: Ints
    gold_rows: Ints
    tiers: Ints
    """Places in `MATCHED_BY`."""


class _Sides(NamedTuple):
    papers: pa.Table
    topic: Ints
    gold: pa.Table
    """Only that of the papers' topics."""
    gold_topic: Ints
    in_play: Ints
    """Its rows in the whole gold."""

    @classmethod
    def of(cls, papers: pa.Table, gold: pa.Table) -> "_Sides":
        topic, topics = numbered_runs(papers["topic"])
        gold_topic = places_in(gold["topic"], topics)
        in_play = np.flatnonzero(gold_topic >= 0)
        if len(in_play) < len(gold):
            gold, gold_topic = gold.take(in_play), gold_topic[in_play]
        return cls(papers, topic, gold, gold_topic, in_play)

    def equal(self, offered: RowTexts, wanted: RowTexts) -> Pairs:
        return _equal(offered, self.topic, wanted, self.gold_topic)


def match_gold(papers: pa.Table, gold: pa.Table, tiers: Collection[str] = TIERS) -> Matches:
    """Match papers to the merged gold of their topics. Titles count only where no id matched.

    The user's answers, which the gold carries, override every rule.
    """
    sides = _Sides.of(papers, gold)
    denied = paired(*_answered(sides, NOT_SAME_AS))
    found = {"user": _answered(sides, SAME_AS)}
    undecided = np.ones(len(papers), dtype=np.bool_)
    undecided[found["user"][0]] = False
    # Lazy, so that the titles are offered only what the identifiers have left.
    for step, (rows, gold_rows) in chain(
        _by_identifier(sides, tiers), _by_title(sides, tiers, undecided)
    ):
        allowed = ~np.isin(paired(rows, gold_rows), denied)
        found[step] = rows[allowed], gold_rows[allowed]
        undecided[rows[allowed]] = False
    steps = np.repeat([*map(_STEPS.index, found)], [len(rows) for rows, _ in found.values()])
    rows, gold_rows = map(np.concatenate, zip(*found.values(), strict=True))
    order = _best_first(rows, steps, sides.gold.select(["grade", "gold_id"]).take(gold_rows))
    order = order[is_first(paired(rows[order], gold_rows[order]))]
    return Matches(rows[order], sides.in_play[gold_rows[order]], _TIER_AT_STEP[steps[order]])


def sharing(papers: pa.Table, gold: pa.Table, kind: Kind) -> Pairs:
    """Every pair of a topic that has an identifier of this kind in common, true or false."""
    sides = _Sides.of(papers, gold)
    rows, gold_rows = sides.equal(identifiers_of(papers, kind), identifiers_of(sides.gold, kind))
    return rows, sides.in_play[gold_rows]


def refused_by_id(papers: pa.Table, gold: pa.Table) -> Pairs:
    """The pairs that have one opaque id and disagree otherwise, so that it does not match them."""
    if not (has_column(papers, "doc_id") and evidence_columns(papers) and evidence_columns(gold)):
        return np.arange(0), np.arange(0)
    rows, gold_rows = sharing(papers, gold, "doc_id")
    false = false_id_pairs(papers, rows, gold, gold_rows)
    return rows[false], gold_rows[false]


def answered(papers: pa.Table, gold: pa.Table, column: str) -> Pairs:
    """The pairs to which the user gave the answer that this column of the gold holds."""
    sides = _Sides.of(papers, gold)
    rows, gold_rows = _answered(sides, column)
    return rows, sides.in_play[gold_rows]


def _answered(sides: _Sides, column: str) -> Pairs:
    wanted = in_lists(sides.gold, column)
    if not len(wanted.rows):
        return wanted.rows, wanted.rows
    rows = np.flatnonzero(np.isin(sides.topic, sides.gold_topic[wanted.rows]))
    named = rows_with_keys(sides.papers.take(rows), set(wanted.texts.to_pylist()))
    keys = pa.array([key for _, key in named], pa.string())
    return sides.equal(RowTexts(rows[[row for row, _ in named]], keys), wanted)


def _by_identifier(sides: _Sides, tiers: Collection[str]) -> Iterator[tuple[str, Pairs]]:
    papers, _, gold, _, _ = sides
    for kind in KINDS:
        if tier_of(kind) not in tiers or not len((wanted := identifiers_of(gold, kind)).rows):
            continue
        offered = identifiers_of(papers, kind)
        if kind == "doi":
            yield kind, _by_doi(sides, offered, wanted)
            continue
        rows, gold_rows = sides.equal(offered, wanted)
        if kind == "doc_id":
            true = ~false_id_pairs(papers, rows, gold, gold_rows)
            rows, gold_rows = rows[true], gold_rows[true]
        yield kind, (rows, gold_rows)


def _by_doi(sides: _Sides, offered: RowTexts, wanted: RowTexts) -> Pairs:
    """A container's DOI, on either side, counts only together with the title."""
    papers, _, gold, _, _ = sides
    within = (offered.rows[:0], offered.rows[:0])
    if has_column(papers, CONTAINER_DOI) or has_column(gold, CONTAINER_DOI):
        ours = _in_containers(sides, offered, sides.topic)
        theirs = _in_containers(sides, wanted, sides.gold_topic)
        within = sides.equal(
            _with_titles(papers, offered.where(ours)), _with_titles(gold, wanted.where(theirs))
        )
        within = _without_two_pmids(sides, *within)
        offered, wanted = offered.where(~ours), wanted.where(~theirs)
    rows, gold_rows = sides.equal(offered, wanted)
    true = ~false_doi_pairs(papers, rows, gold, gold_rows)
    return np.concatenate([rows[true], within[0]]), np.concatenate([gold_rows[true], within[1]])


def _in_containers(sides: _Sides, dois: RowTexts, topic: Ints) -> Flags:
    """For each DOI, whether the gold or the papers of its topic show it to be a container."""
    inside = np.zeros(len(dois.rows), dtype=np.bool_)
    places = RowTexts(np.arange(len(dois.rows)), dois.texts)
    for table, scope in ((sides.papers, sides.topic), (sides.gold, sides.gold_topic)):
        if has_column(table, CONTAINER_DOI):
            rows = np.flatnonzero(present(table, CONTAINER_DOI))
            marks = RowTexts(rows, whole(table[CONTAINER_DOI].drop_null()))
            marks = marks.where(is_first(paired(scope[rows], numbered(marks.texts)[0])))
            inside[_equal(places, topic[dois.rows], marks, scope)[0]] = True
    return inside


def _with_titles(records: pa.Table, dois: RowTexts) -> RowTexts:
    places, titles = _keyed(with_unmarked(titles_of(records.take(dois.rows))), squeezed_titles)
    names = pc.binary_join_element_wise(dois.texts.take(places), titles, " ")
    return RowTexts(dois.rows[places], names)


def _by_title(
    sides: _Sides, tiers: Collection[str], undecided: Flags
) -> Iterator[tuple[str, Pairs]]:
    papers, topic, gold, gold_topic, _ = sides
    if not matches_titles(tiers) or not len((wanted := titles_of(gold)).rows):
        return
    open_to_titles = undecided
    if "pmid" in tiers and present(gold, "pmid").all():
        open_to_titles = undecided & ~present(papers, "pmid")
    offered = titles_of(papers)
    # Choosing titles copies them, which pays only if it leaves many out.
    if open_to_titles.sum() < 0.8 * len(offered.rows):
        offered = offered.where(open_to_titles[offered.rows])
    counts = len(offered.rows), len(wanted.rows)
    if "folded_title" in tiers:
        offered, wanted = with_unmarked(offered), with_unmarked(wanted)
    sums = paired(topic[offered.rows], title_checksums(offered.texts))
    gold_sums = paired(gold_topic[wanted.rows], title_checksums(wanted.texts))
    likely = (_look_up(sums, gold_sums) >= 0) & open_to_titles[offered.rows]
    for tier, key, (ours, theirs) in (
        ("title", normalise_titles, counts),
        ("folded_title", squeezed_titles, (len(sums), len(gold_sums))),
    ):
        chosen = likely & undecided[offered.rows] & (np.arange(len(sums)) < ours)
        if tier in tiers and chosen.any():
            gold_likely = _look_up(gold_sums, sums[chosen]) >= 0
            known = _keyed(wanted.where(gold_likely & (np.arange(len(gold_sums)) < theirs)), key)
            pairs = sides.equal(_keyed(offered.where(chosen), key), _unshared(known, gold_topic))
            yield tier, _without_distant_years(sides, *_without_two_pmids(sides, *pairs))


def _without_two_pmids(sides: _Sides, rows: Ints, gold_rows: Ints) -> Pairs:
    papers, gold = sides.papers, sides.gold
    both_have_pmids = (kinds_held(papers)[rows] & kinds_held(gold)[gold_rows] & _HAS_PMID) > 0
    if both_have_pmids.any():
        # They can share one only where the PMID tier is left out.
        ours = identifiers_of(papers.take(rows), "pmid")
        theirs = identifiers_of(gold.take(gold_rows), "pmid")
        pair = np.arange(len(rows))
        both_have_pmids[_equal(ours, pair, theirs, pair)[0]] = False
    return rows[~both_have_pmids], gold_rows[~both_have_pmids]


def _without_distant_years(sides: _Sides, rows: Ints, gold_rows: Ints) -> Pairs:
    ours, theirs = years_of(sides.papers, rows), years_of(sides.gold, gold_rows)
    close = (ours == 0) | (theirs == 0) | (abs(ours - theirs) <= MOST_YEARS_APART)
    return rows[close], gold_rows[close]


def _keyed(titles: RowTexts, key: Callable[[pa.Array], pa.Array]) -> RowTexts:
    keys = key(titles.texts)
    return RowTexts(titles.rows, keys).where(flags(keys.is_valid()))


def _unshared(titles: RowTexts, topic: Ints) -> RowTexts:
    """Without the titles that two papers of a topic have."""
    leaders = first_with_key(paired(topic[titles.rows], numbered(titles.texts)[0]))
    shared = np.zeros(len(leaders), dtype=np.bool_)
    shared[leaders[titles.rows != titles.rows[leaders]]] = True
    return titles.where(~shared[leaders])


def _equal(
    offered: RowTexts, scope: Ints, wanted: RowTexts, wanted_scope: Ints
) -> tuple[Ints, Ints]:
    """The pairs of rows that have the same text in the same scope."""
    numbers, distinct = numbered(wanted.texts)
    known = places_in(offered.texts, distinct)
    rows, known = offered.rows[known >= 0], known[known >= 0]
    keys, gold_keys = paired(scope[rows], known), paired(wanted_scope[wanted.rows], numbers)
    order = np.argsort(gold_keys)
    start = np.searchsorted(gold_keys[order], keys)
    counts = np.searchsorted(gold_keys[order], keys, "right") - start
    places = np.arange(counts.sum()) + np.repeat(start - (np.cumsum(counts) - counts), counts)
    return np.repeat(rows, counts), wanted.rows[order[places]]


def _look_up(keys: Ints, known: Ints) -> Ints:
    """A place in `known` of each key, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    order = np.argsort(known)
    places = order[np.minimum(np.searchsorted(known[order], keys), len(known) - 1)]
    return np.where(known[places] == keys, places, -1)


def _best_first(rows: Ints, steps: Ints, gold: pa.Table) -> Ints:
    """By paper; then the earlier kind of evidence, the higher grade and the smaller key."""
    pairs = gold.append_column("step", pa.array(paired(rows, steps)))
    by = [("step", "ascending"), ("grade", "descending"), ("gold_id", "ascending")]
    order: Ints = pc.sort_indices(pairs, by).to_numpy().astype(np.int64)
    return order
