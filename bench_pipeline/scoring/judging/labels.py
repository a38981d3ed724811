"""Judgments as papers: each with one grade, and matched to the hits that are that paper."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, Floats, Ints, first_with_key, run_starts, with_columns
from bench_pipeline.identity.columns import CONTAINER_DOI, PAPER_SCHEMA, present
from bench_pipeline.identity.gold import merge_gold_rows
from bench_pipeline.identity.grouping import join_rows
from bench_pipeline.identity.matching import answered, match_gold
from bench_pipeline.identity.record_keys import NOT_SAME_AS, record_keys
from bench_pipeline.scoring.relevance import is_relevant
from bench_pipeline.wording import counted

MODEL = "model:"
"""How the name of an assessor that is a model begins."""
LABELLING_COLUMNS = [
    *("system", "topic", "position", "paper_no", "gold_id", "uncredited"),
    *PAPER_SCHEMA.names,
    CONTAINER_DOI,
]
HIT_KEY = ["system", "topic", "position"]
_HITS = pa.schema(
    [
        ("system", pa.string()),
        ("topic", pa.string()),
        ("position", pa.int32()),
        ("paper", pa.int64()),
    ]
)


class Vote(NamedTuple):
    grade: float
    row: int


@dataclass(frozen=True)
class Labels:
    rows: pa.Table
    """The judgments, as given."""
    paper_of_row: Ints
    papers: pa.Table
    """A row a judged paper of a topic. Each array has an entry for each."""
    gold_row: Ints
    """Its row in the frozen gold, whose grade then stands, or -1."""
    hits: pa.Table
    """`system`, `topic`, `position` and `paper` of each hit that has a judgment and no gold."""

    @cached_property
    def votes(self) -> list[dict[str, Vote]]:
        """Each assessor's latest grade, oldest first. A row with no time counts as the oldest."""
        votes: list[dict[str, Vote]] = [{} for _ in range(len(self.papers))]
        grades, names = (self.rows[name].to_pylist() for name in ("grade", "assessor"))
        times = self.rows["judged_at"].cast(pa.int64()).fill_null(-(2**62)).to_numpy()
        for row in np.argsort(times, kind="stable").tolist():
            own = votes[self.paper_of_row[row]]
            own.pop(names[row], None)
            own[names[row]] = Vote(grades[row], row)
        return votes

    @cached_property
    def people(self) -> list[dict[str, float]]:
        return [
            {name: vote.grade for name, vote in own.items() if not is_model(name)}
            for own in self.votes
        ]

    @cached_property
    def person_grade(self) -> Floats:
        """The median, and of two middle grades the lower: a tie does not make a paper relevant."""
        return np.array([median_low(own.values()) if own else np.nan for own in self.people], float)

    @cached_property
    def model_grade(self) -> Floats:
        """The latest, so that a new rubric's labels replace the old one's."""
        grades = ([v.grade for name, v in own.items() if is_model(name)] for own in self.votes)
        return np.array([own[-1] if own else np.nan for own in grades], float)

    @property
    def grade(self) -> Floats:
        return np.where(np.isnan(self.person_grade), self.model_grade, self.person_grade)

    @property
    def is_new(self) -> Flags:
        return self.gold_row < 0

    @property
    def model_labelled(self) -> Flags:
        """Whether a model's label is what counts."""
        return np.isnan(self.person_grade) & self.is_new

    def first_model_keys(self) -> dict[int, str]:
        """By paper, a name that later rows and look-ups leave as it is."""
        rows = [n for n, name in enumerate(self.rows["assessor"].to_pylist()) if is_model(name)]
        own = self.rows.take(np.array(rows, np.int64))
        keys: dict[int, str] = {}
        for row, topic, key in zip(rows, own["topic"].to_pylist(), record_keys(own), strict=True):
            keys.setdefault(int(self.paper_of_row[row]), f"{topic}\n{key}")
        return keys


def is_model(assessor: str) -> bool:
    return assessor.lower().startswith(MODEL)


def in_gold(pool: pa.Table) -> Flags:
    return present(pool, "gold_id") | present(pool, "uncredited")


def match_judgments(
    rows: pa.Table,
    gold: pa.Table,
    pools: Iterable[pa.Table],
    tiers: Collection[str],
    resolved: pa.Table | None = None,
) -> Labels:
    """`resolved` has the same rows after look-ups. Papers that one hit matches are one paper."""
    none = np.arange(0)
    if not len(rows):
        return Labels(
            rows, none, with_columns(rows, gold_id=rows["topic"]), none, _HITS.empty_table()
        )
    given, known = (_ungraded(table) for table in (rows, rows if resolved is None else resolved))
    merged = merge_gold_rows(known, given)
    papers, first = merged.papers.combine_chunks(), np.arange(len(merged.papers))
    matched, gold_rows, _ = match_gold(papers, gold, tiers) if len(gold) else (none, none, none)
    same_as_gold = list(zip(matched.tolist(), gold_rows.tolist(), strict=True))
    hits, by_way_of_hits = [_HITS.empty_table()], set()
    for pool in pools:
        found, paper, _ = match_gold(pool, papers, tiers)
        first = join_rows(first, paper, paper[first_with_key(found)])
        is_gold, deciding = in_gold(pool)[found], run_starts(found)
        new = deciding & ~is_gold
        hits.append(
            with_columns(pool.select(HIT_KEY).take(found[new]), paper=paper[new]).cast(_HITS)
        )
        credited = pool.select(["topic", "gold_id"]).take(found[is_gold]).to_pylist()
        by_way_of_hits |= {
            (number, row["topic"], row["gold_id"])
            for number, row in zip(paper[is_gold].tolist(), credited, strict=True)
            if row["gold_id"]
        }
    same_as_gold += _in_gold_by_way_of_hits(by_way_of_hits, papers, gold)
    heads, number = np.unique(first, return_inverse=True)
    gold_row = np.full(len(heads), -1)
    for one, row in reversed(same_as_gold):
        gold_row[number[one]] = row
    every_hit = pa.concat_tables(hits)
    return Labels(
        rows,
        number[np.unique(merged.first, return_inverse=True)[1]],
        papers.take(heads),
        gold_row,
        with_columns(every_hit, paper=number[every_hit["paper"].to_numpy()]),
    )


def _ungraded(rows: pa.Table) -> pa.Table:
    """Merging refuses a paper with two grades, which two assessors may well give."""
    papers = rows.select(["topic", *PAPER_SCHEMA.names])
    return with_columns(papers, grade=pa.array(np.zeros(len(rows))))


def _in_gold_by_way_of_hits(
    found: set[tuple[int, str, str]], papers: pa.Table, gold: pa.Table
) -> list[tuple[int, int]]:
    """A hit with a judgment's DOI and a gold paper's PMID shows them to be one paper."""
    if not found:
        return []
    keys = zip(gold["topic"].to_pylist(), gold["gold_id"].to_pylist(), strict=True)
    rows = {key: row for row, key in enumerate(keys)}
    denied = zip(*(side.tolist() for side in answered(papers, gold, NOT_SAME_AS)), strict=True)
    return sorted({(paper, rows[topic, key]) for paper, topic, key in found} - set(denied))


def label_warnings(labels: Labels, gold: pa.Table, min_grade: float) -> Iterator[str]:
    origins = labels.rows["origin"]
    frozen = np.flatnonzero(~labels.is_new)
    theirs = is_relevant(gold["grade"].take(labels.gold_row[frozen]), min_grade)
    if len(against := frozen[theirs != is_relevant(labels.grade[frozen], min_grade)]):
        row = int(np.flatnonzero(labels.paper_of_row == against[0])[0])
        yield (
            f"The judgments contradict the frozen gold on {counted(len(against), 'paper')}, as in "
            f"{origins[row]}. The gold's grade stands. If it is wrong, correct the gold."
        )
    untimed = np.flatnonzero(np.asarray(pc.is_null(labels.rows["judged_at"])))
    grades: dict[tuple[int, str], dict[float, int]] = defaultdict(dict)
    own = labels.rows.select(["assessor", "grade"]).take(untimed).to_pylist()
    for row, judgment in zip(untimed.tolist(), own, strict=True):
        grades[labels.paper_of_row[row], judgment["assessor"]][judgment["grade"]] = row
    if twice := [list(rows.values()) for rows in grades.values() if len(rows) > 1]:
        yield (
            f"One assessor gave two grades to {counted(len(twice), 'paper')}, as in "
            f"{origins[twice[0][0]]} and {origins[twice[0][1]]}. The later row counts. If two "
            "people gave them, name each under `assessor`."
        )
