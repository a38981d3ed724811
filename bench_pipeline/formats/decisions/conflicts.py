"""Rows that give one paper two grades."""

import numpy as np
import pyarrow as pa

from bench_pipeline.arrays import Ints, encoded, first_with_key, paired, with_columns
from bench_pipeline.formats.records import shown
from bench_pipeline.identity.gold import KEEP_HIGHEST, paper_of_each_row
from bench_pipeline.identity.identifiers import KINDS


def contradictions(judgments: pa.Table) -> list[str]:
    grades = np.asarray(judgments["grade"])
    faults: dict[int, str] = {}
    for kind, rows, earlier in _same_papers(judgments):
        for place in np.flatnonzero(grades[earlier] != grades[rows])[:100]:
            one, other = judgments.take([earlier[place], rows[place]]).to_pylist()
            faults[rows[place]] = (
                f"{one['origin']} gives {shown(one[kind])} the grade {one['grade']:g}, and "
                f"{other['origin']} gives it {other['grade']:g} in the same topic. Keep one"
                + ("." if faults else f", or let the highest grade win with {KEEP_HIGHEST}.")
            )
    return list(faults.values())


def with_highest_grades(judgments: pa.Table) -> pa.Table:
    grades, pairs = np.asarray(judgments["grade"]).copy(), _same_papers(judgments)
    # Two rows can be one paper by way of a third.
    while any((grades[earlier] != grades[rows]).any() for _, rows, earlier in pairs):
        for _, rows, earlier in pairs:
            np.maximum.at(grades, earlier, grades[rows])
            grades[rows] = grades[earlier]
    return with_columns(judgments, grade=pa.array(grades))


def _same_papers(judgments: pa.Table) -> list[tuple[str, Ints, Ints]]:
    """For each kind of identifier: the rows that have one, and the first row with the same."""
    nameless = np.logical_and.reduce([np.asarray(judgments[kind].is_null()) for kind in KINDS])
    pairs = []
    for kind in (*KINDS, "title"):
        if judgments[kind].null_count == len(judgments):
            continue
        # Two papers can share a title, so it counts only where there is nothing else.
        rows = np.flatnonzero(
            np.asarray(judgments[kind].is_valid()) & (kind != "title" or nameless)
        )
        codes, firsts = encoded(judgments["topic"].take(rows), judgments[kind].take(rows))
        pairs.append((kind, rows, rows[firsts[codes]]))
    grades = np.asarray(judgments["grade"])
    if not any((grades[earlier] != grades[rows]).any() for _, rows, earlier in pairs):
        return pairs
    # A supplement's DOI, a row number or the title of two editions is not one paper's.
    paper = paper_of_each_row(judgments)
    return [
        (kind, rows, rows[first_with_key(paired(earlier, paper[rows]))])
        for kind, rows, earlier in pairs
    ]
