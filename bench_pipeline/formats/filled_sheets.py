"""The cells of a sheet that the user fills in: judgments, or answers on doubtful matches."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

from bench_pipeline.errors import InputError
from bench_pipeline.formats.opening import ZIP_SIGNATURE, DataFile, read_head, read_text

_MAX_BYTES = 200_000_000
# Our writers put it before what a spreadsheet would run as a formula, or change as a number.
_APOSTROPHE = re.compile(r"^'(?=\s*[-=+@]|[0-9.]+$)")


def sheet_rows(path: Path) -> list[list[str]]:
    """Of a CSV file, or of a workbook's first sheet."""
    if read_head(path).startswith(ZIP_SIGNATURE):
        from bench_pipeline.formats.tables.xlsx import open_worksheets

        with open_worksheets(path, _MAX_BYTES) as sheets:
            return [cells for sheet in islice(sheets, 1) for _, cells in sheet.rows]
    text = read_text(DataFile(path), _MAX_BYTES)
    reader = csv.reader(io.StringIO(text), delimiter=separator_of(text), strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: the file is damaged ({error}). Check its quotes, or "
            "save it again as CSV or xlsx."
        ) from None


def separator_of(text: str) -> str:
    return max(",;\t", key=text.partition("\n")[0].count)


def cell_text(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from changing it."""
    return _APOSTROPHE.sub("", cell.strip()).strip()
