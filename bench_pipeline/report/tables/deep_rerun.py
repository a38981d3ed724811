"""What the deep re-run reached, for the report and the terminal."""

from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.comparisons import OUTCOMES, outcome_counts
from bench_pipeline.report.tables.grid import Grid

_NOTE = (
    "“Only there” counts the papers reached that the system's own deepest list lacks. A win is a "
    "topic where the one asked again reached more gold."
)


def deep_rerun_grid(run: StoredRun) -> Grid:
    if not (summaries := run.rows("deep_summary")):
        return Grid("", [], [])
    rows = [
        [
            run.names[row["system"]],
            row["configuration"],
            *(f"{row[name]:,}" for name in ("topics", "missed", "reached", "lost_by_system")),
            outcome_counts(row),
        ]
        for row in summaries
    ]
    title = f"Topics with a miss, asked again for {summaries[0]['depth']:,} hits a query"
    header = ["misses of", "asked of", "topics", "missed", "reached", "only there", OUTCOMES]
    return Grid(title, header, rows, [_NOTE], labels=2)
