"""A column that says which papers are left out, where a yes means the opposite of a grade's."""

import re

import pyarrow as pa

from bench_pipeline.arrays import with_columns
from bench_pipeline.formats.decisions.words import EXCLUDED, INCLUDED, decision_in
from bench_pipeline.formats.records import Records
from bench_pipeline.formats.tables.cell_values import NO, YES, distinct_texts, folded
from bench_pipeline.formats.tables.column_names import plain_name
from bench_pipeline.wording import Minor

_EXCLUSION = re.compile(r"(?<!not)exclu|irrelevant|notrelevant|ineligible|reject")
_INCLUSION = re.compile(r"inclu|accept|inorex|inex")
_NOT_EXCLUDED = re.compile(r"0(?:[.,]0+)?|not excluded")


def lists_exclusions(name: str) -> bool:
    """Not a column such as `Include or exclude`."""
    return bool(_EXCLUSION.search(plain_name(name)) and not _INCLUSION.search(plain_name(name)))


def read_as_exclusions(records: Records, name: str) -> None:
    """An empty cell is a paper that stays, unless other cells say so of theirs."""
    texts, codes = distinct_texts(records, "grade")
    said = [_decision(folded(text)) if text else None for text in texts]
    empty = None if INCLUDED in said else INCLUDED
    grades = pa.array([word or empty for word in said], pa.string()).take(codes)
    records.table = with_columns(records.table, grade=grades)
    records.warnings.append(
        Minor(f"{records.path}: a yes or a reason under {name!r} was taken to exclude the paper.")
    )


def _decision(cell: str) -> str:
    if cell in NO or _NOT_EXCLUDED.fullmatch(cell):
        return INCLUDED
    return EXCLUDED if cell in YES else decision_in(cell) or EXCLUDED
