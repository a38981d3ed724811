"""Sheets as a formatted workbook. Import it only to write one, as openpyxl is slow to load."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import openpyxl
import pyarrow as pa
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from bench_pipeline.errors import InputError
from bench_pipeline.formats.tables.xlsx import MAX_ROWS
from bench_pipeline.report.tables.sheets import Sheet, rows_of

_LONGEST_CELL, _LONGEST_NAME = 32_767, 31
_NARROWEST, _WIDEST, _ROWS_MEASURED = 9, 60, 200
_HEADING_WIDTH, _PORTRAIT_WIDTH, _PADDING = 14, 80, 3
_LINE_HEIGHT, _MOST_LINES = 15, 27
"""A row can be 409 points high."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HEADER_FILL, _ANSWER_FILL = (PatternFill("solid", fgColor=rgb) for rgb in ("DDE4EE", "FFF8DC"))
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_TOP = Alignment(vertical="top")
_BOLD = Font("Calibri", 11, bold=True)


def write_workbook(path: Path, sheets: Sequence[Sheet]) -> None:
    for sheet in sheets:
        if len(sheet.table) >= MAX_ROWS:
            raise InputError(
                f"The sheet '{sheet.name}' has {len(sheet.table):,} rows, and Excel takes "
                f"{MAX_ROWS - 1:,}. Give it a name that ends in .csv."
            )
    book = openpyxl.Workbook(write_only=True)
    for sheet in sheets:
        # Two characters are left for the number that openpyxl adds to a repeated name.
        name = re.sub(r"[\\/*?:\[\]'\x00-\x1f]", " ", sheet.name)[: _LONGEST_NAME - 2].strip()
        _fill(book.create_sheet(name or None), sheet)
    book.save(path)


def _fill(page: Any, sheet: Sheet) -> None:
    names, last = sheet.table.column_names, len(sheet.table) + 1
    widths = _widths(sheet)
    for number, (name, width) in enumerate(zip(names, widths, strict=True), 1):
        letter = get_column_letter(number)
        page.column_dimensions[letter].width = min(max(width, _NARROWEST), _WIDEST)
        if choices := sheet.answers.get(name):
            menu = DataValidation("list", f'"{",".join(choices)}"', allow_blank=True)
            menu.add(f"{letter}2:{letter}{max(last, 2)}")
            page.data_validations.append(menu)
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{get_column_letter(max(len(names), 1))}{last}"
    _lay_out_for_print(page, sum(min(width, _WIDEST) for width in widths))
    header = [_cell(page, name) for name in names]
    for cell, kind in zip(header, sheet.table.schema.types, strict=True):
        cell.font, cell.fill = _BOLD, _HEADER_FILL
        is_right = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_date(kind)
        cell.alignment = Alignment("right" if is_right else "left", "top", wrap_text=True)
    # The filter's buttons take the last line, where they hide no heading.
    _set_height(page, 1, _lines(names, _HEADING_WIDTH) + 1)
    page.append(header)
    for number, row in enumerate(rows_of(sheet.table), 2):
        wrapped = [value for value, width in zip(row, widths, strict=True) if width > _WIDEST]
        _set_height(page, number, _lines(wrapped, _WIDEST - _PADDING))
        cells = [_cell(page, value) for value in row]
        for cell, name, width in zip(cells, names, widths, strict=True):
            cell.alignment = _WRAPPED if width > _WIDEST else _TOP
            if name in sheet.number_formats:
                cell.number_format = sheet.number_formats[name]
            if name in sheet.answers:
                cell.fill = _ANSWER_FILL
        page.append(cells)


def _widths(sheet: Sheet) -> list[int]:
    """In characters. A long heading wraps, and a formatted fraction shows few of its digits."""
    rows = list(rows_of(sheet.table.slice(0, _ROWS_MEASURED)))
    widths = []
    for at, name in enumerate(sheet.table.column_names):
        values = [row[at] or "" for row in rows]
        if name in sheet.number_formats:
            values = [f"{one:,.2f}" if isinstance(one, float) else one for one in values]
        heading = textwrap.wrap(name, _HEADING_WIDTH, break_long_words=False)
        widths.append(max((len(str(text)) for text in (*heading, *values)), default=0) + _PADDING)
    return widths


def _lines(values: Sequence[Any], width: int) -> int:
    texts = (str(value)[: width * _MOST_LINES].splitlines() for value in values)
    counts = (sum(len(textwrap.wrap(line, width)) or 1 for line in text) for text in texts)
    return max(counts, default=1)


def _set_height(page: Any, row: int, lines: int) -> None:
    """LibreOffice does not fit a row to its wrapped text, and prints it over the next."""
    if lines > 1:
        page.row_dimensions[row].height = min(lines, _MOST_LINES) * _LINE_HEIGHT


def _lay_out_for_print(page: Any, width: int) -> None:
    """All columns on one page, and on each page the headings and the sheet's name."""
    page.sheet_properties.pageSetUpPr.fitToPage = True
    page.page_setup.fitToHeight = 0
    page.page_setup.orientation = "landscape" if width > _PORTRAIT_WIDTH else "portrait"
    page.print_title_rows = "1:1"
    page.oddHeader.left.text = "&A"


def _cell(page: Any, value: Any) -> Any:
    if not isinstance(value, str):
        return WriteOnlyCell(page, value)
    cell = WriteOnlyCell(page, _NOT_IN_XML.sub(" ", value)[:_LONGEST_CELL])
    # openpyxl takes `=1+1` for a formula and `#N/A` for an error. `@` keeps it text if edited.
    cell.data_type, cell.number_format = "s", "@"
    return cell
