"""Excel workbooks (xlsx)."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl
from defusedxml import DefusedXmlException

from bench_pipeline.errors import InputError
from bench_pipeline.formats.opening import DataFile, check_size
from bench_pipeline.formats.records import Records, Role
from bench_pipeline.formats.tables.sheets import Worksheet, first_table

MAX_BYTES = 1_000_000_000
MAX_ROWS = 1_048_576
MAX_COLUMNS = 1_000
_LONGEST_TAG = 1_000
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row(?=[^<>]* hidden="(?:1|true)")[^<>]* r="([0-9]{1,7})"')
_OTHER_ARCHIVES = {
    "word/document.xml": "a Word document. Paste its reference list into a text file",
    "content.xml": "an OpenDocument file. Save it as xlsx, CSV or plain text",
    "project.json": "an ASReview project. Export its records as CSV or RIS",
}
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    SyntaxError,
    LookupError,
    ValueError,
    TypeError,
    OSError,
    EOFError,
    RuntimeError,
)


def read(file: DataFile, role: Role) -> Records:
    with open_worksheets(file.path) as sheets:
        return first_table(sheets, file, role)


@contextmanager
def open_worksheets(
    path: Path, limit: int = MAX_BYTES, *, formulas: bool = False
) -> Iterator[Iterator[Worksheet]]:
    """Visible sheets come first. With `formulas`, a cell gives its formula and not its value."""
    try:
        _check_archive(path, limit)
        with warnings.catch_warnings(), path.open("rb") as stream:
            # Its warnings are about styles and extensions, none of which is read here.
            warnings.filterwarnings("ignore", module="openpyxl")
            book = openpyxl.load_workbook(stream, read_only=True, data_only=not formulas)
            with closing(book):
                yield _sheets(book, path)
    except _DAMAGE as error:
        # openpyxl parses with defusedxml, whose refusal it may wrap.
        if any(isinstance(one, DefusedXmlException) for one in (error, error.__cause__)):
            raise InputError(
                f"{path} declares XML entities, which are refused. Save it as CSV."
            ) from None
        raise InputError(f"{path} is a damaged workbook. Save it again as xlsx or CSV.") from None


def _check_archive(path: Path, limit: int) -> None:
    with zipfile.ZipFile(path) as archive:
        check_size(path, sum(member.file_size for member in archive.infolist()), limit)
        for member, problem in _OTHER_ARCHIVES.items():
            if member in archive.namelist():
                raise InputError(f"{path} is {problem}.")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                f"{path} is a zip archive and not an xlsx workbook. Unpack it, or save it as xlsx."
            )


def _sheets(book: Any, path: Path) -> Iterator[Worksheet]:
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        yield Worksheet(sheet.title, _rows(sheet, path), partial(_hidden_rows, sheet))


def _hidden_rows(sheet: Any) -> list[int]:
    """openpyxl reports them only when it loads a whole workbook, which takes far more memory."""
    hidden: list[int] = []
    with sheet._get_source() as source:
        rest = b""
        while block := source.read(1 << 20):
            whole, _, rest = (rest[-_LONGEST_TAG:] + block).rpartition(b">")
            hidden += map(int, _HIDDEN_ROW.findall(whole))
    return hidden


def _rows(sheet: Any, path: Path) -> Iterator[tuple[int, list[str]]]:
    # Some writers record a wrong size for the sheet, which would cut it short.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_ROWS:
            raise InputError(f"{path} passes Excel's limit of {MAX_ROWS:,} rows. Save it as CSV.")
        yield number, ["" if value is None else str(value) for value in values[:MAX_COLUMNS]]
