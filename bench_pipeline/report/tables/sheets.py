"""Tables for a spreadsheet, as CSV or a formatted workbook. Text stays text, never a formula."""

import csv
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa

from bench_pipeline.atomic import replacing
from bench_pipeline.errors import InputError
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.report.tables.csv_text import rows_as_csv


@dataclass(frozen=True)
class Sheet:
    name: str
    table: pa.Table
    answers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The columns that the user fills in, each with the values of its menu, if it has one."""
    number_formats: Mapping[str, str] = field(default_factory=dict)
    """By column, Excel's code, such as `0.0%`. CSV has every digit."""


def write_sheets(path: Path, *sheets: Sheet) -> list[Path]:
    """Write a workbook or CSV, by the suffix, and give the files written.

    As CSV, each sheet after the first goes beside `path`, as `<stem>-<name>.csv`. Where a sheet has
    `answers`, a file that the user may have filled in is never replaced.
    """
    if path.suffix.lower() == ".xlsx":
        files = {path: sheets}
    elif path.suffix.lower() == ".csv":
        files = {path: sheets[:1]} | {_beside(path, one.name): (one,) for one in sheets[1:]}
    else:
        raise InputError(f"A sheet's name must end in .csv or .xlsx; got {path}.")
    for file, own in files.items():
        if any(sheet.answers for sheet in own) and is_filled_in(file, *own):
            raise InputError(
                f"{file} has been filled in, or is some other file, so it was left as it is. "
                "Give the new sheet another name."
            )
    for file, own in files.items():
        with replacing(file) as draft:
            if file.suffix.lower() == ".xlsx":
                from bench_pipeline.report.tables.workbook import write_workbook

                write_workbook(draft, own)
            else:
                _write_csv(draft, own[0])
    return list(files)


def is_filled_in(path: Path, *sheets: Sheet) -> bool:
    """Whether the file may hold the user's work: an answer, a column of their own, or anything
    that cannot be read as one of these sheets."""
    if not path.exists():
        return False
    answers = {name for sheet in sheets for name in sheet.answers}
    ours = {name for sheet in sheets for name in sheet.table.column_names} - answers
    try:
        return any(_has_more_than(rows, ours, answers) for rows in _stored_sheets(path))
    except (InputError, UnicodeDecodeError, csv.Error):
        return True


def _stored_sheets(path: Path) -> list[list[list[str]]]:
    if path.suffix.lower() == ".xlsx":
        from bench_pipeline.formats.tables.xlsx import open_worksheets

        with open_worksheets(path, formulas=True) as sheets:
            return [[cells for _, cells in sheet.rows] for sheet in sheets]
    with path.open(encoding="utf-8-sig", newline="") as text:
        return [list(csv.reader(text))]


def _has_more_than(rows: list[list[str]], ours: Collection[str], answers: set[str]) -> bool:
    header, *body = rows or [[]]
    if any(name and name not in ours and name not in answers for name in header):
        return True
    written = {place for place, name in enumerate(header) if name in ours}
    return any(cell and at not in written for row in body for at, cell in enumerate(row))


def _beside(path: Path, name: str) -> Path:
    return path.with_stem("-".join([path.stem, *re.findall(r"\w+", name.lower())]))


def rows_of(table: pa.Table) -> Iterator[list[Any]]:
    for batch in table.to_batches(10_000):
        columns = [map(_value, column.to_pylist()) for column in batch.columns]
        yield from map(list, zip(*columns, strict=True))


def _value(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return "; ".join(map(str, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value.isoformat(" ", "seconds") if isinstance(value, datetime) else value


def _write_csv(path: Path, sheet: Sheet) -> None:
    text = rows_as_csv(sheet.table.column_names, rows_of(sheet.table), (*KINDS, "id"), "\r\n")
    # Without the byte-order mark, Excel reads the file in the machine's own code page.
    path.write_text(text, encoding="utf-8-sig", newline="")
