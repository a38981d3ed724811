"""A small table as LaTeX that fits its page. Its text stays text."""

import re
from collections.abc import Iterator

from bench_pipeline.report.tables.grid import Grid, marked_cells
from bench_pipeline.wording import plain

_MINUS = re.compile(r"(?:^|(?<= )|(?<=\{\[\}))-(?=\d)")
_QUOTED = re.compile(r'"([^"]*)"')
_CODE = re.compile(r"`([^`]*)`")
_INTERVAL = re.compile(r" ((?:\$\\sim\$)?\{\[\}.*\{\]\})$")
"""At the end of a cell that has been escaped."""
_LINES_A_PAGE = 30
_LATEX = {
    **{ord(mark): f"\\{mark}" for mark in "&%$#_{}"},
    # In braces, or the first cell of a row would be read as an argument of the `\\` before it.
    **{ord(mark): f"{{{mark}}}" for mark in "[]*"},
    ord("\\"): r"\textbackslash{}",
    ord("~"): r"$\sim$",
    ord("^"): r"\textasciicircum{}",
    ord("<"): r"\textless{}",
    ord(">"): r"\textgreater{}",
    ord("|"): r"\textbar{}",
    ord("–"): "--",
    ord("↑"): r"$\uparrow$",
    ord("↓"): r"$\downarrow$",
}


def to_latex(grid: Grid, benchmark: str = "") -> str:
    """The label has the `benchmark`, since a paper may hold the tables of several."""
    label = "-".join(re.findall("[a-z0-9]+", f"{benchmark} {grid.title}".lower()))
    header, *body = marked_cells(grid, _escaped, r"\textbf{%s}", r"\textsuperscript{%s}")
    title = grid.title.rstrip(".")
    alignment = "l" * grid.labels + "r" * (len(grid.header) - grid.labels)
    lines = [r"% Needs \usepackage{booktabs}, and graphicx to shrink a table that is too wide."]
    for number, rows in enumerate(_pages([_lines_of(row, grid.labels) for row in body])):
        caption = f"{title}, continued." if number else " ".join([f"{title}.", *grid.notes])
        lines += [
            r"\begin{table}",
            r"\centering",
            r"\providecommand{\resizebox}[3]{#3}",
            rf"\caption{{{_escaped(caption)}}}",
            rf"\label{{tab:{label}{f'-{number + 1}' if number else ''}}}",
            rf"\sbox0{{\begin{{tabular}}{{{alignment}}}",
            *[r"\toprule", _line(header), r"\midrule", *rows, r"\bottomrule"],
            r"\end{tabular}}",
            r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    """LaTeX would print a minus as a hyphen, and an opening quote as a closing one."""
    text = _CODE.sub(r"\\texttt{\1}", _MINUS.sub("$-$", plain(text).translate(_LATEX)))
    return _QUOTED.sub(r"``\1''", text)


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _lines_of(row: list[str], labels: int) -> list[str]:
    """Several intervals go beneath their means, as side by side they need twice a page's width."""
    found = [None] * labels + [_INTERVAL.search(cell) for cell in row[labels:]]
    if sum(map(bool, found)) < 2:
        return [_line(row)]
    means = [cell[: one.start()] if one else cell for cell, one in zip(row, found, strict=True)]
    beneath = [rf"{{\scriptsize {one[1]}}}" if one else "" for one in found]
    return [_line(means) + "[-2pt]", _line(beneath) + "[3pt]"]


def _pages(rows: list[list[str]]) -> Iterator[list[str]]:
    """LaTeX does not break a table: what passes the foot of the page is lost."""
    page: list[str] = []
    for lines in rows:
        if len(page) + len(lines) > _LINES_A_PAGE:
            yield page
            page = []
        page += lines
    yield page
