"""Identifiers that are false evidence: a DOI of many papers, and an id that only counts rows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, Ints, flags, is_first, numbered, paired
from bench_pipeline.identity.columns import RowTexts, has_column, identifiers_of, present, titles_of
from bench_pipeline.identity.identifiers import KINDS, TRUE_KINDS, Kind
from bench_pipeline.identity.likeness import related, unlike

COUNTER = re.compile(r"#?[0-9]{1,6}")
_MOST_COMPARED = 100
_FEWEST_OF_A_COUNT = 0.8
"""Duplicates and papers after the cutoff leave gaps in row numbers."""


@dataclass
class Evidence:
    """What a record, or a group of records, says of its paper."""

    ids: dict[Kind, set[str]] = field(default_factory=lambda: defaultdict(set))
    titles: set[str] = field(default_factory=set)

    def shares_an_id(self, other: "Evidence") -> bool:
        return any(self.ids[kind] & other.ids[kind] for kind in TRUE_KINDS)

    def differs_in(self, other: "Evidence", *kinds: Kind) -> bool:
        pairs = ((self.ids[kind], other.ids[kind]) for kind in kinds)
        return any(ours and theirs and not ours & theirs for ours, theirs in pairs)

    def is_unlike(self, other: "Evidence") -> bool:
        return unlike(self.titles, other.titles)


def evidence_of(records: pa.Table, rows: Ints, groups: Ints | None = None) -> list[Evidence]:
    """For each of the rows. Rows with one number in `groups` share what they say."""
    names = [*KINDS, "other_ids", "title", "other_titles"]
    own = records.select([name for name in names if name in records.column_names]).take(rows)
    by_group: dict[int, Evidence] = defaultdict(Evidence)
    found = [by_group[n] for n in (range(len(rows)) if groups is None else groups.tolist())]
    for kind in KINDS:
        for row, text in _each(identifiers_of(own, kind)):
            found[row].ids[kind].add(text)
    for row, text in _each(titles_of(own)):
        if any(map(str.isalnum, text)):
            found[row].titles.add(text)
    return found


def false_among(
    records: pa.Table, kind: Kind, held: RowTexts, leaders: Ints, first: Ints, pages: bool = False
) -> Flags:
    """For each DOI or opaque id in `held`, whether the records that carry it are not one paper.

    `leaders` has the place of the first that equals each, and `first` the groups so far. The
    titles of web `pages` differ for one paper, so there only identifiers can show it.
    """
    rows = held.rows
    found = np.zeros(len(rows), dtype=np.bool_)
    later = np.flatnonzero(first[rows] != first[rows[leaders]])
    compared = ["title"] if kind == "doi" else ["title", *TRUE_KINDS]
    later = later[_differ(records, compared, rows[later], records, rows[leaders[later]])]
    if not len(later):
        return found
    places = np.flatnonzero(np.isin(leaders, leaders[later]))
    groups = first[rows[places]]
    holders: dict[int, dict[int, Evidence]] = defaultdict(dict)
    said = evidence_of(records, rows[places], paired(leaders[places], groups))
    for leader, group, one in zip(leaders[places].tolist(), groups.tolist(), said, strict=True):
        holders[leader][group] = one
    for leader, own in holders.items():
        pairs = combinations(islice(own.values(), _MOST_COMPARED), 2)
        if kind == "doi":
            found[leader] = any(
                (not pages or one.differs_in(other, "pmid")) and one.is_unlike(other)
                for one, other in pairs
            )
        else:
            counts = bool(COUNTER.fullmatch(held.texts[leader].as_py()))
            found[leader] = any(
                _contradict(one, other) or (counts and one.is_unlike(other)) for one, other in pairs
            )
    return found[leaders]


def false_doi_pairs(papers: pa.Table, rows: Ints, gold: pa.Table, gold_rows: Ints) -> Flags:
    """Of pairs with one DOI, those that have different PMIDs and unlike titles."""
    found = np.zeros(len(rows), dtype=np.bool_)
    if has_column(papers, "pmid") and has_column(gold, "pmid"):
        differ = pc.not_equal(papers["pmid"].take(rows), gold["pmid"].take(gold_rows))
        if len(at := np.flatnonzero(flags(differ))):
            pairs = zip(
                evidence_of(papers, rows[at]), evidence_of(gold, gold_rows[at]), strict=True
            )
            found[at] = [a.differs_in(b, "pmid") and a.is_unlike(b) for a, b in pairs]
    return found


def false_id_pairs(papers: pa.Table, rows: Ints, gold: pa.Table, gold_rows: Ints) -> Flags:
    """Of pairs with one opaque id, those that it does not make one paper.

    Where a pair says too little, the topic's other pairs show whether the ids mean anything. If
    they do not, a mere count of rows cannot join records that name their papers in other ways.
    """
    votes, weak = np.zeros(len(rows), np.int8), np.zeros(len(rows), np.bool_)
    ours, theirs = evidence_columns(papers), evidence_columns(gold)
    if not (ours and theirs and len(rows)):
        return weak
    names = [name for name in ours if name in theirs]
    topic = numbered(papers["topic"].take(rows))[0]
    for name in names:
        votes[_same(name, papers[name].take(rows), gold[name].take(gold_rows))] = 1
    at = np.flatnonzero(_differ(papers, names, rows, gold, gold_rows))
    pairs = zip(evidence_of(papers, rows[at]), evidence_of(gold, gold_rows[at]), strict=True)
    for place, (one, other) in zip(at, pairs, strict=True):
        votes[place] = _vote(one, other)
        counts = all(map(COUNTER.fullmatch, one.ids["doc_id"]))
        weak[place] = counts and one.is_unlike(other)
    balance = np.bincount(topic, weights=votes)[topic]
    named = _has_any(papers, ours, rows) & _has_any(gold, theirs, gold_rows)
    if (undecided := named & (balance == 0) & ~weak).any():
        weak[undecided] = _ids_count_rows(papers)[rows[undecided]]
    found: Flags = (votes < 0) | ((votes == 0) & (balance < weak))
    return found


def evidence_columns(records: pa.Table) -> list[str]:
    """The columns that can confirm or refute an opaque id."""
    return [name for name in ("title", *TRUE_KINDS) if has_column(records, name)]


def _has_any(records: pa.Table, names: Sequence[str], rows: Ints) -> Flags:
    found: Flags = np.logical_or.reduce([present(records, name)[rows] for name in names])
    return found


def _ids_count_rows(papers: pa.Table) -> Flags:
    """For each paper, whether its topic's opaque ids count upwards, with few gaps."""
    topic, topics = numbered(papers["topic"])
    ids = identifiers_of(papers, "doc_id")
    ids = ids.where(flags(pc.match_substring_regex(ids.texts, f"^{COUNTER.pattern}$")))
    values = np.asarray(pc.utf8_ltrim(ids.texts, "#").cast(pa.int64()))
    once = is_first(paired(topic[ids.rows], values))
    order = np.lexsort((ids.rows[once], topic[ids.rows][once]))
    of_topic, values = topic[ids.rows][once][order], values[once][order]
    lowest, highest = np.full(len(topics), values.max(initial=0)), np.zeros(len(topics), np.int64)
    np.minimum.at(lowest, of_topic, values)
    np.maximum.at(highest, of_topic, values)
    count = np.bincount(of_topic, minlength=len(topics))
    # Two neighbours are chance, unless they start the count.
    enough = count >= np.where(lowest <= 1, 2, 3)
    found: Flags = enough & (count >= _FEWEST_OF_A_COUNT * (highest - lowest + 1))
    # A ranking of a whole corpus has every number too, in another order.
    found[of_topic[1:][(np.diff(values) < 0) & (np.diff(of_topic) == 0)]] = False
    return np.take(found, topic)


def _vote(one: Evidence, other: Evidence) -> int:
    """1 if all else says that they are one paper, -1 if it says that they are two, or else 0."""
    if _contradict(one, other):
        return -1
    if one.shares_an_id(other) or (one.titles and other.titles and not one.is_unlike(other)):
        return 1
    pairs = [(ours, theirs) for ours in one.titles for theirs in other.titles]
    return -1 if pairs and not any(related(*pair) for pair in pairs) else 0


def _contradict(one: Evidence, other: Evidence) -> bool:
    """Different DOIs under one title are a preprint and its published version."""
    if one.differs_in(other, "pmid"):
        return True
    if one.shares_an_id(other) and not one.is_unlike(other):
        return False
    titles_agree = one.titles and other.titles and not one.is_unlike(other)
    return not titles_agree and one.differs_in(other, *TRUE_KINDS)


def _differ(
    ours: pa.Table, names: Sequence[str], rows: Ints, theirs: pa.Table, their_rows: Ints
) -> Flags:
    """Where ours has a value in one of these columns, and theirs has not the same."""
    differ: Flags = (
        present(ours, "other_titles")[rows] | present(theirs, "other_titles")[their_rows]
    )
    for name in names:
        if len(rows) and has_column(ours, name):
            own, other = ours[name].take(rows), theirs[name].take(their_rows)
            differ |= flags(own.is_valid()) & ~_same(name, own, other)
    return differ


def _same(name: str, ours: pa.ChunkedArray, theirs: pa.ChunkedArray) -> Flags:
    """Most titles differ only in case or a final full stop, and need no closer look."""
    if name == "title":
        ours, theirs = (pc.ascii_lower(pc.ascii_rtrim(side, ".")) for side in (ours, theirs))
    return flags(pc.equal(ours, theirs))


def _each(values: RowTexts) -> Iterator[tuple[int, str]]:
    return zip(values.rows.tolist(), values.texts.to_pylist(), strict=True)
