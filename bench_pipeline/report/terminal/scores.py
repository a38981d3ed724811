"""Scores as text, for the terminal or for a paper."""

from collections.abc import Iterable
from dataclasses import replace

from bench_pipeline.report.tables.grid import Grid, to_markdown, to_terminal
from bench_pipeline.report.tables.latex import to_latex
from bench_pipeline.report.tables.scores import score_grids
from bench_pipeline.report.tables.significance import with_significance
from bench_pipeline.scoring.scores import Scores


def scores_text(scores: Scores, per_topic: bool = False) -> str:
    grids: list[Grid] = []
    for grid in score_grids(scores, per_topic):
        said = {note for earlier in grids for note in earlier.notes}
        grids.append(replace(grid, notes=[note for note in grid.notes if note not in said]))
    return grids_text(grids)


def grids_text(grids: Iterable[Grid]) -> str:
    return "\n".join(map(to_terminal, grids))


def tables_text(scores: Scores, format: str, per_topic: bool = False) -> str:
    """As LaTeX or Markdown, every table; as CSV, a row for each mean or each topic's value."""
    if format == "csv":
        # Imported here, so that a plain `score` does not load Arrow's writer.
        from bench_pipeline.report.tables.csv_text import rows_as_csv

        rows = scores.per_topic if per_topic else scores.results
        return rows_as_csv(list(rows[0]), (list(row.values()) for row in rows))
    write = to_latex if format == "latex" else to_markdown
    overall, *others = score_grids(scores, per_topic)
    return "\n".join(map(write, [with_significance(overall, scores, scores.comparisons), *others]))
