"""The rows of an SQL query, as text."""

import json
import math

import pyarrow as pa

from bench_pipeline.report.tables.csv_text import rows_as_csv
from bench_pipeline.report.tables.grid import Grid, to_terminal
from bench_pipeline.wording import counted

MOST_TERMINAL_ROWS = 1000


def rows_as_text(table: pa.Table, form: str) -> str:
    names = table.column_names
    shown = table.slice(0, MOST_TERMINAL_ROWS) if form == "table" else table
    rows = list(zip(*(column.to_pylist() for column in shown.columns), strict=True))
    if form == "json":
        objects = [dict(zip(names, map(_finite, row), strict=True)) for row in rows]
        return json.dumps(objects, default=str)
    if form == "csv":
        return rows_as_csv(names, rows).rstrip("\r\n")
    notes = [f"{counted(len(table), 'row')}."]
    if len(shown) < len(table):
        notes.append(f"The first {len(shown):,} are shown; --format csv gives them all.")
    cells = [[_cell(value) for value in row] for row in rows]
    return to_terminal(Grid("", names, cells, notes, labels=len(names)))


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
