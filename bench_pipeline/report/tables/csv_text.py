"""Rows and tables as CSV, in which a spreadsheet finds no formula."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from bench_pipeline.report.text_columns import joined_text, rewritten
from bench_pipeline.threads import worked_ahead

_ROWS_AT_ONCE = 10_000
_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?")
# A spreadsheet would drop these zeros, or round the digits past the fifteenth.
_CHANGED_AS_A_NUMBER = re.compile(r"0[0-9.]+|[0-9]+\.[0-9]*0|[0-9]{12,}")
# Looser than `escape_cell`, which decides. Unicode classes would take long to compile each time.
_MAY_BE_A_FORMULA = r"^[^!-~]*[-=+@\t\r]"


def escape_cell(text: str, is_id: bool = False) -> str:
    """Text that a spreadsheet will not run as a formula, nor round if it is an identifier."""
    if is_id and _CHANGED_AS_A_NUMBER.fullmatch(text):
        return f"'{text}"
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula and not _NUMBER.fullmatch(text) else text


def rows_as_csv(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    ids: Collection[str] = (),
    line_end: str = "\n",
) -> str:
    """`ids` names the columns that hold identifiers."""

    def cell(value: object, name: str) -> object:
        if not isinstance(value, str):
            return value
        # The writer quotes a carriage return only if lines end in one.
        return escape_cell(value if "\r" in line_end else value.replace("\r", "\n"), name in ids)

    out = io.StringIO()
    writer = csv.writer(out, lineterminator=line_end)
    writer.writerows(map(cell, row, header) for row in (header, *rows))
    return out.getvalue()


def table_as_csv(table: pa.Table) -> Iterator[bytes]:
    """For tables that are too long to go through Python a cell at a time."""

    def lines(start: int) -> bytes:
        part, written = table.slice(start, _ROWS_AT_ONCE), io.BytesIO()
        # Taking the rows gives lists offsets of their own, which a slice does not.
        part = part.take(np.arange(len(part)))
        cells = {name: _as_cells(part[name].combine_chunks()) for name in part.column_names}
        options = pyarrow.csv.WriteOptions(include_header=not start)
        pyarrow.csv.write_csv(pa.table(cells), written, options)
        return written.getvalue()

    yield from worked_ahead(lines, range(0, len(table) or 1, _ROWS_AT_ONCE))


def _as_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        items = column.values
        if pa.types.is_struct(items.type):
            items = joined_text(":", *items.flatten())
        items = items.cast(pa.string())
        column = pc.binary_join(pa.ListArray.from_arrays(column.offsets, items), "; ")
    if column.type != pa.string():
        return column
    # Matching every value would take longer than writing it.
    firsts = pc.utf8_slice_codeunits(column, 0, 1).unique().drop_null().to_pylist()
    if all(map(str.isalnum, firsts)):
        return column
    return rewritten(column, _MAY_BE_A_FORMULA, escape_cell)
