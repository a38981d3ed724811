import csv
import io

import pytest
from markdown_it import MarkdownIt

from bench_pipeline.report.tables.csv_text import rows_as_csv
from bench_pipeline.report.tables.grid import Grid, to_markdown, to_terminal

ODD = r"[a](http://b.c) <i>*x*</i> | `y` $z$ & 50%_{\}~^#"


@pytest.mark.parametrize("width", [1, 25, 40, 200])
def test_a_narrow_terminal_loses_no_cell(width):
    numbers = [f"0.{n}234 [0.{n}000, 0.{n}999]" for n in range(1, 5)]
    text = to_terminal(Grid("", ["system", *"abcd"], [["bm25", *numbers]]), width)
    rows = [line for line in text.splitlines() if line.startswith("bm25")]
    assert "  ".join(row.removeprefix("bm25").strip() for row in rows) == "  ".join(numbers)
    assert max(map(len, text.splitlines())) <= max(width, len(f"system  {numbers[0]}"))


def test_names_cannot_steer_a_terminal_and_wide_ones_line_up():
    grid = Grid("a\x1b[2Jb", ["name", "n"], [["検索", "1"], ["x\ny\u202e", "22"]])
    assert to_terminal(grid, 80) == "a [2Jb\nname   n\n----  --\n検索   1\nx y   22\n"


def test_markdown_keeps_names_as_text():
    parser = MarkdownIt().enable("table")
    tokens = parser.parse(to_markdown(Grid("", ["name", "n"], [[ODD, "1"]])))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert [[(part.type, part.content) for part in cell] for cell in cells[2:]] == [
        [("text", ODD)],
        [("text", "1")],
    ]


def test_csv_holds_no_live_formula_and_keeps_numbers():
    cells = ["=1+1", " @x", "-2+3", "-0.5", "+0.25", "a,\r=b"]
    _, row = csv.reader(io.StringIO(rows_as_csv(list("abcdef"), [cells])))
    assert row == ["'=1+1", "' @x", "'-2+3", "-0.5", "+0.25", "a,\n=b"]
