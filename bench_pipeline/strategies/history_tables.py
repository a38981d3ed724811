"""A search history that was kept as a table, as rows of a number and a search."""

import csv
import re

from bench_pipeline.strategies.syntaxes import LINE_RANGE, PUBMED_TAG, is_ovid

_NUMBER = r"#?\d{1,4}\.?"
_COUNT = r"\d[\d,. ]*"
_MARKED_CELLS = re.compile(r"(?m)^(#\d+|\d+\.)[ \t]*\n\s*(\S.*)(?:\n\s*\d[\d,]*[ \t]*$)?")
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


def table_rows(text: str) -> list[str]:
    """Text that is no table comes back as its own rows."""
    rows = [row.strip() for row in _MARKED_CELLS.sub(r"\1 \2", text).splitlines()]
    rows = _without_leading_counts(list(filter(None, rows)))
    return _from_single_cells(rows) or _from_csv(rows) or list(map(_from_tabs, rows))


def _without_leading_counts(rows: list[str]) -> list[str]:
    """Some tables have the count before the search, where it would be read as a word."""
    for mark in "\t,;":
        lines = [row for row in rows if re.match(rf"{_NUMBER}{mark}", row)]
        count = rf'"{_COUNT}"|\d[\d. ]*' if mark == "," else _COUNT
        counted = re.compile(rf"^({_NUMBER}{mark})(?:{count}){mark}(?!{_COUNT}(?:{mark}|$))")
        if len(lines) > 1 and all(map(counted.match, lines)):
            return [counted.sub(r"\1", row) for row in rows]
    return rows


def _from_single_cells(rows: list[str]) -> list[str]:
    """A table pasted from a page can have each cell on a line: number, search and count."""
    start = rows.index("1") if "1" in rows else len(rows)
    for width in (3, 2):
        numbers, searches = rows[start::width], rows[start + 1 :: width]
        counts = rows[start + 2 :: width] if width == 3 else []
        if (
            len(numbers) == len(searches) > 1
            and numbers == [str(number + 1) for number in range(len(numbers))]
            and all(re.fullmatch(_COUNT, count) for count in counts)
        ):
            return rows[:start] + [f"{n}\t{one}" for n, one in zip(numbers, searches, strict=True)]
    return []


def _from_csv(rows: list[str]) -> list[str]:
    """As a spreadsheet saves it. Every row from the first line on must start with its number."""
    for mark in ",;":
        numbered = [bool(re.match(rf"{_NUMBER}{mark}", row)) for row in rows if row.strip(mark)]
        if sum(numbered) > 1 and numbered == sorted(numbered):
            cells = [next(csv.reader([row], delimiter=mark)) for row in rows if row.strip(mark)]
            width = min(map(len, cells[numbered.index(True) :]))
            return [
                _csv_line(row, mark, width) if is_line else " ".join(row).strip()
                for row, is_line in zip(cells, numbered, strict=True)
            ]
    return []


def _csv_line(cells: list[str], mark: str, width: int) -> str:
    """A cell that is not the count may be the rest of a search whose comma was not quoted."""
    if re.fullmatch(LINE_RANGE, cells[1], re.IGNORECASE):
        # Only the width of the other rows tells the 2 of `or/1,2` from a count.
        return f"{cells[0]}\t{mark.join(cells[1 : 2 + len(cells) - width]).rstrip(mark)}"
    if cells[2:] and not re.fullmatch(f"{_COUNT}|", cells[2]):
        return f"{cells[0]}\t{mark.join(cells[1:])}"
    return f"{cells[0]}\t{cells[1]}"


def _from_tabs(row: str) -> str:
    """Ovid's page has buttons after the count, and a spreadsheet puts some cells in quotes."""
    if not (cells := re.fullmatch(rf"({_NUMBER})\t+([^\t]+)(?:(\t{_COUNT})(?:\t.*)?)?", row)):
        return row
    number, search, count = cells.groups("")
    quoted = _QUOTED_CELL.fullmatch(search)
    if quoted and ('""' in quoted[1] or is_ovid(quoted[1]) or PUBMED_TAG.search(quoted[1])):
        search = quoted[1].replace('""', '"')
    return f"{number}\t{search}{count}"
