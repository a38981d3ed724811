"""Sheets as a formatted workbook. Import it only to write one, as openpyxl is slow to load."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from bench_pipeline.errors import InputError
from bench_pipeline.formats.tables.xlsx import MAX_ROWS
from bench_pipeline.report.tables.sheets import Sheet, rows_of

_LONGEST_CELL, _LONGEST_NAME = 32_767, 31
_NARROWEST, _WIDEST, _ROWS_MEASURED = 9, 60, 200
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HEADER_FILL, _ANSWER_FILL = (PatternFill("solid", fgColor=rgb) for rgb in ("DDE4EE", "FFF8DC"))
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_TOP = Alignment(vertical="top")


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
    measured = [names, *rows_of(sheet.table.slice(0, _ROWS_MEASURED))]
    widths = [max(len(str(row[at] or "")) for row in measured) + 3 for at in range(len(names))]
    for number, (name, width) in enumerate(zip(names, widths, strict=True), 1):
        letter = get_column_letter(number)
        page.column_dimensions[letter].width = min(max(width, _NARROWEST), _WIDEST)
        if choices := sheet.answers.get(name):
            menu = DataValidation("list", f'"{",".join(choices)}"', allow_blank=True)
            menu.add(f"{letter}2:{letter}{max(last, 2)}")
            page.data_validations.append(menu)
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{get_column_letter(max(len(names), 1))}{last}"
    header = [_cell(page, name) for name in names]
    for cell in header:
        cell.font, cell.fill = Font(bold=True), _HEADER_FILL
    page.append(header)
    for row in rows_of(sheet.table):
        cells = [_cell(page, value) for value in row]
        for cell, name, width in zip(cells, names, widths, strict=True):
            cell.alignment = _WRAPPED if width > _WIDEST else _TOP
            if name in sheet.number_formats:
                cell.number_format = sheet.number_formats[name]
            if name in sheet.answers:
                cell.fill = _ANSWER_FILL
        page.append(cells)


def _cell(page: Any, value: Any) -> Any:
    if not isinstance(value, str):
        return WriteOnlyCell(page, value)
    cell = WriteOnlyCell(page, _NOT_IN_XML.sub(" ", value)[:_LONGEST_CELL])
    # openpyxl takes `=1+1` for a formula and `#N/A` for an error. `@` keeps it text if edited.
    cell.data_type, cell.number_format = "s", "@"
    return cell
