"""Finding the table in a workbook."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from bench_pipeline.formats.opening import DataFile
from bench_pipeline.formats.records import Records, Role
from bench_pipeline.formats.tables.column_names import HEADER_WITHIN, header_strength, no_header
from bench_pipeline.formats.tables.rows import NumberedRow, records_under


class Worksheet(NamedTuple):
    name: str
    rows: Iterator[NumberedRow]
    hidden_rows: Callable[[], list[int]]


def first_table(sheets: Iterable[Worksheet], file: DataFile, role: Role) -> Records:
    tables = []
    start: list[str] = []
    for sheet in sheets:
        top = list(islice(sheet.rows, HEADER_WITHIN + 1))
        line, header = max(
            top, key=lambda row: header_strength(row[1], file.columns), default=(0, [])
        )
        start = start or [cell for cell in header if cell]
        if header_strength(header, file.columns):
            # A column with no heading may still hold decisions.
            width = max(len(cells) for _, cells in top[line - 1 :])
            header = header + [""] * (width - len(header))
            tables.append((sheet, header, chain(top[line:], sheet.rows)))
    if not tables:
        raise no_header(file.path, start)
    (sheet, header, body), *others = tables
    # A cell cannot slip out of its column here, so a row's length says nothing.
    width = len(header)
    even = ((line, (cells + [""] * width)[:width]) for line, cells in body if cells)
    records = records_under(header, even, file, role, unit="row")
    records.warn(
        np.flatnonzero(np.isin(records.lines, sheet.hidden_rows())),
        "hidden or filtered out, but still read. Delete the rows that should not count.",
    )
    if others:
        left = ", ".join(repr(other[0].name) for other in others)
        records.warnings.append(
            f"{file.path}: only the sheet {sheet.name!r} was read, not {left}. To read another, "
            "make it the first sheet."
        )
    return records
