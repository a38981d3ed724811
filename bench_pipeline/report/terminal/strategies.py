"""What `explain` prints of a Boolean strategy."""

import textwrap
from collections.abc import Iterator
from typing import Any

from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.grid import paragraph, terminal_width, to_terminal
from bench_pipeline.report.tables.strategies import (
    OVERFITTING_NOTE,
    StrategyView,
    change_grids,
    compares_versions,
    findings_grids,
    lines_grid,
    strategy_summary,
    strategy_views,
    why_inexact,
    widest_flags,
)
from bench_pipeline.wording import plain

_MOST_IN_FULL = 3
_BESIDE_A_LINE = 40
"""The width of a line's number and its four figures."""
_KEYS = {
    "lines": "strategy_lines",
    "strategy_gold": "strategy_gold",
    "strategy_terms": "strategy_terms",
    "strategy_changes": "strategy_changes",
}


def strategies_as_dict(run: StoredRun, topic: str | None) -> dict[str, Any]:
    return {
        key: [row for row in run.rows(table) if topic in (None, row["topic"])]
        for key, table in _KEYS.items()
    }


def strategies_as_text(run: StoredRun, topic: str | None) -> Iterator[str]:
    width = terminal_width()
    views = strategy_views(run, topic)
    is_brief = topic is None and len({view.lines[0]["topic"] for view in views}) > _MOST_IN_FULL
    for view in views:
        yield paragraph(f"{view.title}. {strategy_summary(view)}")
        if is_brief:
            continue
        if view.is_translated:
            yield _translation(view, width)
        yield to_terminal(lines_grid(view, max(24, width - _BESIDE_A_LINE - widest_flags(view))))
        yield from map(to_terminal, findings_grids(view, max(30, width - 70)))
    if views:
        yield paragraph(OVERFITTING_NOTE)
    if is_brief:
        yield "Give `explain` a topic to see its strategy line by line.\n"


def versions_text(run: StoredRun) -> str:
    if not compares_versions(run):
        return ""
    return "\n".join(
        to_terminal(grid) for view in strategy_views(run) for grid in change_grids(view)
    )


def _translation(view: StrategyView, width: int) -> str:
    """One under the other, since neither may be cut."""
    lines = ["The translation, which has not been checked against Ovid itself"]
    for row in view.lines:
        fit = ": ".join(filter(None, [row["fit"], why_inexact(row)]))
        for start, text in (
            (f"{row['line']:>4}  ", row["text"]),
            ("  ->  ", row["pubmed"]),
            ("", fit),
        ):
            lines += textwrap.wrap(
                plain(text), width, initial_indent=start.ljust(6), subsequent_indent=" " * 6
            )
    return "\n".join(lines) + "\n"
