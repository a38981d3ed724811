"""Excel's older workbooks (xls), which Ovid and Web of Science still export."""

import io
import struct
from collections.abc import Iterator

import xlrd
from xlrd.biffh import XLRDError
from xlrd.book import Book
from xlrd.compdoc import CompDocError
from xlrd.sheet import Sheet

from bench_pipeline.errors import InputError
from bench_pipeline.formats.opening import DataFile, read_bytes
from bench_pipeline.formats.records import Records, Role
from bench_pipeline.formats.tables import sheets
from bench_pipeline.formats.tables.rows import NumberedRow

MAX_BYTES = 200_000_000
_DAMAGE = (
    XLRDError,
    CompDocError,
    struct.error,
    AssertionError,
    LookupError,
    ValueError,
    ArithmeticError,
)


def read(file: DataFile, role: Role) -> Records:
    content = read_bytes(file.path, MAX_BYTES)
    try:
        book = xlrd.open_workbook(
            file_contents=content, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
        )
        ordered = sorted(book.sheets(), key=lambda sheet: sheet.visibility)
        return sheets.first_table((_sheet(book, sheet) for sheet in ordered), file, role)
    except _DAMAGE:
        raise InputError(
            f"{file.path} is an Office file that is password-protected, damaged or not a "
            "workbook. Save it as xlsx or CSV."
        ) from None


def _sheet(book: Book, sheet: Sheet) -> sheets.Worksheet:
    hidden = [at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden]
    return sheets.Worksheet(sheet.name, _rows(book, sheet), lambda: hidden)


def _rows(book: Book, sheet: Sheet) -> Iterator[NumberedRow]:
    for at in range(sheet.nrows):
        cells = []
        for cell in sheet.row(at):
            if cell.ctype == xlrd.XL_CELL_DATE:
                cells.append(str(xlrd.xldate_as_datetime(float(cell.value), book.datemode)))
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                cells.append("#N/A")
            elif cell.ctype == xlrd.XL_CELL_NUMBER:
                cells.append(str(cell.value).removesuffix(".0"))
            else:
                cells.append(str(cell.value))
        yield at + 1, cells
