"""A small table, and how the terminal and Markdown show it. Its text stays text in each."""

import re
import shutil
import textwrap
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bench_pipeline.wording import plain

_GAP = "  "
_WIDEST_PARAGRAPH = 100
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$#]|:(?=//)|(?<=www)\.")


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    labels: int = 1
    """How many columns, from the left, name the row. The rest hold numbers."""
    bold: Collection[tuple[int, int]] = ()
    """For Markdown and LaTeX, by row and column: the cells whose first word is bold."""
    marks: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """Likewise, a superscript to the first word."""


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", plain(text))


def to_markdown(grid: Grid) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = [":--" if column < grid.labels else "--:" for column in range(len(grid.header))]
    header, *body = map(line, marked_cells(grid, escape_markdown, "**%s**", "<sup>%s</sup>"))
    title = [f"**{escape_markdown(grid.title)}**"] if grid.title else []
    table = "\n".join([header, line(rule), *body])
    return "\n\n".join([*title, table, *map(escape_markdown, grid.notes)]) + "\n"


def marked_cells(
    grid: Grid, escape: Callable[[str], str], bold: str, raised: str
) -> list[list[str]]:
    """The header and the rows."""
    rows = [[*map(escape, row)] for row in grid.rows]
    for place in {*grid.bold, *grid.marks}:
        first, space, rest = rows[place[0]][place[1]].partition(" ")
        first = bold % first if place in grid.bold else first
        first += raised % escape(grid.marks[place]) if place in grid.marks else ""
        rows[place[0]][place[1]] = first + space + rest
    return [[*map(escape, grid.header)], *rows]


def terminal_width() -> int:
    return shutil.get_terminal_size((120, 24)).columns


def paragraph(text: str) -> str:
    """Running text for the terminal, with its line end."""
    width = min(terminal_width(), _WIDEST_PARAGRAPH)
    return textwrap.fill(plain(text), width, break_on_hyphens=False) + "\n"


def to_terminal(grid: Grid, width: int | None = None) -> str:
    """No cell is ever cut: columns that do not fit go on in another block below."""
    width = width or terminal_width()
    rows = [[plain(cell) for cell in row] for row in (grid.header, *grid.rows)]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * size for size in widths])

    def padded(row: list[str], column: int) -> str:
        room = " " * (widths[column] - _width(row[column]))
        return row[column] + room if column < grid.labels else room + row[column]

    blocks = [
        "\n".join(_GAP.join(padded(row, column) for column in columns).rstrip() for row in rows)
        for columns in _blocks(widths, grid.labels, width)
    ]
    title = [_wrapped(grid.title, width)] if grid.title else []
    notes = [_wrapped(note, width) for note in grid.notes]
    return "\n".join([*title, "\n\n".join(blocks), *notes]) + "\n"


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(
        plain(text), width, subsequent_indent=_GAP, break_long_words=False, break_on_hyphens=False
    )


def _blocks(widths: list[int], labels: int, width: int) -> Iterator[list[int]]:
    columns = list(range(labels))
    for column in range(labels, len(widths)):
        used = sum(widths[shown] + len(_GAP) for shown in columns)
        if len(columns) > labels and used + widths[column] > width:
            yield columns
            columns = list(range(labels))
        columns.append(column)
    yield columns


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(mark) in "WF" for mark in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))
