"""Warnings of columns that were not read and look like decisions, by their cells or their names."""

import re

import numpy as np
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, Floats
from bench_pipeline.formats.decisions.words import EXCLUDED, INCLUDED, decision_in
from bench_pipeline.formats.mapped_columns import UNREAD
from bench_pipeline.formats.records import Records
from bench_pipeline.formats.tables.cell_values import distinct_texts
from bench_pipeline.formats.tables.column_names import meaning_of, not_read, plain_name
from bench_pipeline.scoring.relevance import is_relevant
from bench_pipeline.wording import Serious

_NAME = re.compile("grade|relevan|inclu|exclu|label|decision|judg|rating|eligib|verdict|screen")
_FILLERS = ("", "iteration", "iter", "q0")
# Exports are full of flags and small counts.
_BIBLIOGRAPHIC = re.compile(
    r"volume|issue|pages?$|cit(?:ed|ation|ing)|references?$|count$|^num(?:ber)?of|month|^day$"
    r"|openaccess|isoa|retracted|paratext|^hasfulltext|^isxpac|peerreviewed|hotpaper|altmetric"
    r"|^(?:unnamed0|column1|index|recordid|asreviewprior|iteration|iter|q0)$"
)
_PLAINLY_OUT = re.compile(
    r"(?:excluded?|irrelevant|not (?:relevant|included)|rejected|ineligible)\b", re.I
)
_SMALL = re.compile(r"(-[12]|[0-4])(?:[.,]0+)?")
_OTHER_PAIRS = (
    *("in out", "keep drop", "keep discard", "keep remove", "i e", "+ -", "pass fail"),
    *("ja nein", "ja nee", "ja nej", "oui non", "sí no", "si no", "sim não", "да нет", "✓ ✗"),
)


def warn_of_unread_decisions(records: Records, grades: Floats, min_grade: float) -> None:
    columns = records.table.column_names
    names = [name.removeprefix(UNREAD) for name in columns if name.startswith(UNREAD)]
    names = [name for name in names if records.table[UNREAD + name].null_count < len(records)]
    if "grade" in records:
        suspects = [name for name in names if _contradicts(records, name, grades, min_grade)]
        effect = "It disagrees with the grades that were read."
    else:
        suspects = [name for name in names if _is_suspect(records, name)]
        others = [name for name in names if not meaning_of(name)]
        others = [name for name in others if plain_name(name) not in _FILLERS]
        # A topic, a document and one thing more is the shape of qrels, whatever its name.
        if len(others) == 1 and {name for name in columns if ":" not in name} == {"topic", "id"}:
            suspects = suspects or others
        effect = "As it is, every row counts as relevant."
    records.warnings += [
        Serious(f"{not_read(records.path, name, 'grade')} {effect}") for name in suspects
    ]


def _is_suspect(records: Records, name: str) -> bool:
    # Only EndNote's `label` can be left unread, and it is usually a citation key.
    if _NAME.search(plain_name(name)) and name != "label":
        return True
    if _BIBLIOGRAPHIC.search(plain_name(name)) or meaning_of(name) == "rank":
        return False
    return bool(_said_no(records, name).any())


def _contradicts(records: Records, name: str, grades: Floats, min_grade: float) -> bool:
    """Beside a grade, a column of yes and no is more often about something else."""
    cells, relevant = records.text(UNREAD + name), is_relevant(grades, min_grade)
    if not _NAME.search(plain_name(name)):
        out = pc.match_substring_regex(cells, f"^(?:{_PLAINLY_OUT.pattern})", ignore_case=True)
        return bool((np.asarray(out.fill_null(False)) & relevant).any())
    no, filled = _said_no(records, name), np.asarray(cells.is_valid())
    if "exclu" in plain_name(name):
        # Here a yes, or any reason, is what leaves a paper out.
        return bool((filled & ~no & relevant).any())
    is_rival = meaning_of(name) == "grade" and (filled & ~no & np.isnan(grades)).any()
    return bool(is_rival or (no & filled & relevant).any())


def _said_no(records: Records, name: str) -> Flags:
    """The rows that the column would leave out, were it the grade."""
    texts, codes = distinct_texts(records, UNREAD + name)
    cells = [(text or "").casefold() for text in texts]
    said = [_decision(cell) if cell else None for cell in cells]
    filled = set(cells) - {""}
    if len(cells) == len(records) > 2 and cells == list(map(str, range(len(cells)))):
        return np.zeros(len(records), dtype=bool)
    for pair in map(str.split, _OTHER_PAIRS):
        if pair[0] in filled and filled <= {*pair, "?", "maybe", "m"}:
            said = [INCLUDED if cell == pair[0] else EXCLUDED if cell else None for cell in cells]
    known = np.array([word is not None for word in said])[codes].sum()
    if known < 0.8 * np.array(list(map(bool, cells)))[codes].sum():
        no = [bool(_PLAINLY_OUT.match(cell)) for cell in cells]
    elif len(filled) == 1 and INCLUDED in said:
        # Ticks beside empty cells.
        no = [not cell for cell in cells]
    else:
        no = [word is not None and word != INCLUDED for word in said]
    return np.take(no, codes).astype(bool)


def _decision(cell: str) -> str | None:
    if number := _SMALL.fullmatch(cell):
        return INCLUDED if int(number[1]) > 0 else EXCLUDED
    return decision_in(cell[:200])
