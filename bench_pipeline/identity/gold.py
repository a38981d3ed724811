"""Gold rows as papers, each with one grade and a key that people can read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import (
    Ints,
    first_with_key,
    flags,
    is_first,
    numbered,
    paired,
    whole,
    with_columns,
)
from bench_pipeline.errors import InputError
from bench_pipeline.identity.answers import MatchAnswer, regrouped_by_answers, with_answers
from bench_pipeline.identity.columns import (
    CONTAINER_DOI,
    PAPER_COLUMNS,
    PAPER_SCHEMA,
    has_column,
    identifiers_of,
    kinds_held,
    present,
    table_to_papers,
    years_of,
)
from bench_pipeline.identity.grouping import (
    FALSE_ID,
    close_in_time,
    first_present,
    group_records,
    join_rows,
    merge_records,
    with_containers,
)
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.identity.paper import Paper
from bench_pipeline.identity.record_keys import identifier_in_key, record_keys
from bench_pipeline.identity.titles import normalise_titles
from bench_pipeline.wording import Warn

KEEP_HIGHEST = "`conflicts: highest` under `gold`, or --conflicts highest"


class MergedGold(NamedTuple):
    papers: pa.Table
    rows: pa.Table
    """The rows before merging."""
    given: pa.Table
    """The same before look-ups, which is what their keys are made from."""
    first: Ints
    """For each of those, the first row of its paper."""


def merge_gold(
    gold: pa.Table,
    as_given: pa.Table | None = None,
    warn: Warn | None = None,
    answers: Sequence[MatchAnswer] = (),
    highest: bool = False,
) -> pa.Table:
    """A row a paper of a topic, in order of first row, with its `gold_id`.

    `as_given` holds the same rows before look-ups. Keys are made from it, so that they stay the
    same from day to day whatever a resolver answers. With `highest`, rows of one paper may differ
    in grade.
    """
    return merge_gold_rows(gold, as_given, warn, answers, highest).papers


def merge_gold_rows(
    gold: pa.Table,
    as_given: pa.Table | None = None,
    warn: Warn | None = None,
    answers: Sequence[MatchAnswer] = (),
    highest: bool = False,
) -> MergedGold:
    """`merge_gold`, and which rows went into each paper."""
    topic = numbered(gold["topic"])[0]
    gold, first = group_records(with_containers(gold), topic)
    given = gold if as_given is None else as_given
    if has_column(gold, FALSE_ID):
        given = with_columns(given, doc_id=gold["doc_id"])
    names, precedence = _names(given)
    first = _joined_by_name(gold, first, topic, names)
    if answers:
        gold, first = regrouped_by_answers(gold, given, first, answers)
    if highest:
        grades = np.full(len(first), -np.inf)
        np.maximum.at(grades, first, whole(gold["grade"]).to_numpy())
        gold = with_columns(gold, grade=pa.array(grades[first]))
    _check_grades(gold, first, names)
    if warn:
        _warn_of_merged_rows(gold, first, warn)
        _warn_of_false_ids(gold, warn)
    heads = np.flatnonzero(first == np.arange(len(first)))
    papers = _merge_judgments(merge_records(gold, first), first).take(heads)
    absent = [field for field in PAPER_COLUMNS if field.name not in papers.column_names]
    papers = with_columns(
        papers,
        gold_id=_distinct(_gold_ids(names, precedence, first, topic), topic[heads], given, heads),
        **{field.name: pa.nulls(len(papers), field.type) for field in absent},
    )
    return MergedGold(with_answers(papers, answers) if answers else papers, gold, given, first)


def papers_to_probe(gold: pa.Table) -> list[Paper]:
    """Without a container's DOI, which an index would know from any one of its papers."""
    if has_column(gold, CONTAINER_DOI):
        shared = flags(pc.equal(gold["doi"], gold[CONTAINER_DOI]))
        gold = with_columns(gold, doi=pc.if_else(shared, None, gold["doi"]))
    return table_to_papers(gold)


def paper_of_each_row(gold: pa.Table) -> Ints:
    """The first row of each row's paper, whatever their grades."""
    topic = numbered(gold["topic"])[0]
    gold, first = group_records(with_containers(gold), topic)
    return _joined_by_name(gold, first, topic, _names(gold)[0])


def _joined_by_name(gold: pa.Table, first: Ints, topic: Ints, names: pa.Array) -> Ints:
    """Repeats of a bare title are one judgment even where other papers have that title too."""
    # So are rows that have a container's DOI and nothing else.
    is_part = present(gold, CONTAINER_DOI) & present(gold, "title")
    named = np.flatnonzero(flags(names.is_valid()) & ~is_part)
    repeats = first_with_key(paired(topic[named], numbered(names.take(named))[0]))
    if (first[named] == first[named[repeats]]).all():
        return first
    years = years_of(gold, named)
    repeats = first_with_key(paired(repeats, np.where(close_in_time(repeats, years), 0, years)))
    return join_rows(first, named, named[repeats])


def _distinct(gold_ids: pa.Array, topic: Ints, given: pa.Table, heads: Ints) -> pa.Array:
    """Papers that would share a key, as those of one container do, each get their record's hash."""
    leaders = first_with_key(paired(topic, numbered(gold_ids)[0]))
    shared = np.bincount(leaders, minlength=len(leaders))[leaders] > 1
    if not shared.any():
        return gold_ids
    seen: Counter[tuple[int, str]] = Counter()
    keys = []
    own = record_keys(given.take(heads[shared]))
    for number, name, key in zip(topic[shared], gold_ids.filter(shared), own, strict=True):
        key = name.as_py() + key.removeprefix(identifier_in_key(key))
        seen[number, key] += 1
        keys.append(key if seen[number, key] == 1 else f"{key}-{seen[number, key]}")
    return pc.replace_with_mask(gold_ids, pa.array(shared), pa.array(keys))


def _names(gold: pa.Table) -> tuple[pa.Array, Ints]:
    """Each row's best name, such as `pmid:123`, and the place of its kind among the kinds."""
    names = pa.nulls(len(gold), pa.string())
    precedence = np.full(len(gold), len(KINDS) + 2)
    for place, kind in enumerate((*KINDS, "title", "url")):
        if not names.null_count or not has_column(gold, kind):
            continue
        texts = whole(gold[kind]).cast(pa.string())
        if kind == "title":
            texts = normalise_titles(pc.if_else(kinds_held(gold) == 0, texts, None))
        precedence[flags(names.is_null()) & flags(texts.is_valid())] = place
        names = pc.coalesce(names, pc.binary_replace_slice(texts, 0, 0, f"{kind}:"))
    return names, precedence


def _gold_ids(names: pa.Array, precedence: Ints, first: Ints, topic: Ints) -> pa.Array:
    """Of each paper's names, the least of the best kind: the order of the rows has no say."""
    heads = np.flatnonzero(first == np.arange(len(first)))
    if len(heads) < len(first):
        rows = pa.table({"paper": first, "precedence": precedence, "name": names})
        order = pc.sort_indices(rows, [(name, "ascending") for name in rows.column_names])
        names = names.take(order.filter(is_first(first[order.to_numpy()])))
    if not names.null_count:
        return names
    seen: dict[int, int] = {}
    placeholders = []
    for number in topic[heads][flags(names.is_null())].tolist():
        seen[number] = seen.get(number, 0) + 1
        placeholders.append(f"unidentified:{seen[number]}")
    return pc.replace_with_mask(names, names.is_null(), pa.array(placeholders))


def _merge_judgments(gold: pa.Table, first: Ints) -> pa.Table:
    members = np.flatnonzero(np.bincount(first, minlength=len(first))[first] > 1)
    if not len(members):
        return gold
    own = [name for name in gold.column_names if name not in PAPER_SCHEMA.names]
    merged = {name: first_present(gold, name, first, members) for name in own}
    if has_column(gold, "seed"):
        seeds = np.bincount(first, weights=flags(gold["seed"].fill_null(False)))
        merged["seed"] = pa.array(seeds[first] > 0)
    if has_column(gold, "resolution"):
        for state in ("unknown", "resolved"):
            rows = np.bincount(first, weights=flags(pc.equal(gold["resolution"], state)))
            merged["resolution"] = pc.if_else(rows[first] > 0, state, merged["resolution"])
    return with_columns(gold, **merged)


def _check_grades(gold: pa.Table, first: Ints, names: pa.Array) -> None:
    grades = whole(gold["grade"]).to_numpy()
    clashes = np.flatnonzero(grades != grades[first])
    if not len(clashes):
        return
    rows = [int(first[clashes[0]]), int(clashes[0])]
    one, other = (
        f"{names[row].as_py()} has grade {grades[row]:g} ({_origin(gold, row)})" for row in rows
    )
    more = f" {len(clashes) - 1:,} more rows clash in this way." if len(clashes) > 1 else ""
    raise InputError(
        f"Topic '{gold['topic'][rows[0]].as_py()}' has two grades for one paper: {one}, and "
        f"{other}. Give both rows one grade or, if they are different papers, correct the "
        f"identifier or title that they share. {KEEP_HIGHEST}, lets the highest grade win.{more}"
    )


def _warn_of_merged_rows(gold: pa.Table, first: Ints, warn: Warn) -> None:
    """Merging two PMIDs or two studies changes a count that the user may have published."""
    if np.array_equal(first, np.arange(len(first))):
        return
    distinctions = {"PMIDs": tuple(identifiers_of(gold, "pmid"))}
    if has_column(gold, "study"):
        studies = whole(gold["study"].drop_null())
        distinctions["studies"] = (np.flatnonzero(present(gold, "study")), studies)
    for what, (rows, texts) in distinctions.items():
        numbers, leaders = numbered(texts)[0], first_with_key(first[rows])
        differing = np.flatnonzero((numbers != numbers[leaders]) & (rows != rows[leaders]))
        if len(differing):
            pair = [int(leaders[differing[0]]), int(differing[0])]
            shown = " and ".join(f"{texts[n].as_py()} ({_origin(gold, rows[n])})" for n in pair)
            warn(
                f"Gold rows with different {what} share an identifier or title, so they count as "
                f"one paper, under the first: {shown}. Papers merged in this way: "
                f"{len(np.unique(first[rows[differing]])):,}. If they are different papers, "
                "correct the identifier or title that they share."
            )


def _warn_of_false_ids(gold: pa.Table, warn: Warn) -> None:
    for name, problem, outcome in (
        (
            CONTAINER_DOI,
            "share a DOI with a row of another title, as the abstracts of a supplement do",
            "They count as different papers, and such a DOI matches only together with the title",
        ),
        (
            FALSE_ID,
            "share their id with a different paper, as row numbers do",
            "Those ids were not used. If the column only counts rows, rename it",
        ),
    ):
        if len(rows := np.flatnonzero(present(gold, name))):
            example = f"{gold[name][rows[0]].as_py()} ({_origin(gold, rows[0])})"
            warn(f"{len(rows):,} gold rows {problem}, such as {example}. {outcome}.")


def _origin(gold: pa.Table, row: int) -> str:
    origin = gold["origin"][row].as_py() if "origin" in gold.column_names else None
    return origin or f"gold row {row + 1}"
