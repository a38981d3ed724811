"""Rows of cells under a header, as a spreadsheet or delimited text holds them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bench_pipeline.formats.mapped_columns import UNREAD
from bench_pipeline.formats.opening import DataFile
from bench_pipeline.formats.records import Records, Role, place, shown, text_array
from bench_pipeline.formats.tables.column_names import (
    DETAILS,
    choose_columns,
    plain_name,
    standard_table,
    unread_column_warnings,
)

NumberedRow = tuple[int, list[str]]

_TOTAL = re.compile(r"\s*(?:(?:grand )?totals?|sum|count):?\s*", re.IGNORECASE)
_ABSTRACKR_HEADING = "citations that are not yet labeled by anyone"


def records_under(
    header: Sequence[str],
    numbered: Iterable[NumberedRow],
    file: DataFile,
    role: Role,
    unit: str = "line",
) -> Records:
    """Empty rows, comments and repeats of the header are skipped. All else is a record."""
    path, chosen = file.path, choose_columns(header, role, file)
    values: dict[int, list[str]] = {at: [] for places in chosen.values() for at in places}
    read = {field: places for field, places in chosen.items() if not field.startswith(UNREAD)}
    named = {at: plain_name(header[at]) for places in read.values() for at in places}
    # Abstrackr ends the rows of unscreened records early.
    optional = (*DETAILS, "consensus")
    needed = [at for field, places in read.items() if field not in optional for at in places]
    width, last = len(header), max(needed)
    warnings = unread_column_warnings(header, role, file)
    if role == "gold":
        rows = list(numbered)
        others = dict(_not_papers(rows, named))
        numbered = [row for row in rows if row[0] not in others]
        warnings += [f"{place(path, [line], unit)}: {said}" for line, said in others.items()]
    lines: list[int] = []
    long, short = [], []
    for line, cells in numbered:
        if not "".join(cells).strip() or _is_comment(cells) or _is_header(cells, named):
            continue
        if "".join(cells[width:]).strip():
            long.append(len(lines))
        elif len(cells) < width:
            short += [len(lines)] * (len(cells) <= last)
            cells = cells + [""] * width
        lines.append(line)
        for at, column in values.items():
            column.append(cells[at])
    table = standard_table(chosen, {at: text_array(cells) for at, cells in values.items()})
    records = Records(path, table, lambda: lines, unit, warnings=list(dict.fromkeys(warnings)))
    records.names = {field: header[places[0]] for field, places in read.items()}
    records.fault(
        long,
        f"more cells than the header's {width}, so the columns may have shifted. Put quotes around "
        "a cell that holds the separator.",
    )
    records.warn(
        short,
        f"fewer cells than the header's {width}. The last were taken as empty. "
        "Check that no separator is missing.",
    )
    return records


def _not_papers(rows: list[NumberedRow], named: dict[int, str]) -> Iterator[tuple[int, str]]:
    """A heading between two tables and a last row of totals, each with what to say of it."""
    filled = [(line, cells) for line, cells in rows if "".join(cells).strip()]
    for before, (line, cells), after in zip(filled, filled[1:], filled[2:], strict=False):
        if line > before[0] + 1 and _is_header(after[1], named) and not _is_comment(cells):
            text, *others = filter(None, map(str.strip, cells))
            if not others and re.match(r"[^\W\d]+(?:\s|$)", text):
                yield line, f"{shown(text)} was taken for a heading. The papers under it are gold."
    totals = [line for line, cells in filled if _TOTAL.fullmatch(cells[0])]
    if len(filled) > 1 and totals == [filled[-1][0]]:
        yield totals[0], "taken for a row of totals, and left out."


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ") or cells[0] == _ABSTRACKR_HEADING


def _is_header(cells: list[str], named: dict[int, str]) -> bool:
    for at, name in named.items():
        if at >= len(cells) or cells[at].isdigit() or plain_name(cells[at]) != name:
            return False
    return True
