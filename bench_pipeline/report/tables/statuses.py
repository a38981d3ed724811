"""How many relevant papers have each status, for the report and the terminal."""

from collections import Counter
from typing import NamedTuple

from bench_pipeline.report.charts.colours import STEEL
from bench_pipeline.report.gold_status import (
    FOUND,
    FOUND_DEEPER,
    STATUS_LABELS,
    StatusLabel,
    cutoffs,
    found_beyond_headline,
    found_within,
    headline_cutoff,
    shown_counts,
)
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.grid import Grid


class StatusCounts(NamedTuple):
    labels: dict[str, StatusLabel]
    """Of the statuses that some paper has."""
    by_system: dict[str, Counter[str]]
    """By each system's name as it is shown."""
    found: str
    """The words for `FOUND`, with the headline's cutoff if any paper was found beyond it."""
    note: str

    def grid(self) -> Grid:
        rows = [
            [name, *(f"{counts[status]:,}" for status in self.labels)]
            for name, counts in self.by_system.items()
        ]
        return Grid("", ["system", *(label.words for label in self.labels.values())], rows)


def count_statuses(run: StoredRun) -> StatusCounts:
    """The papers that were found are split at the headline's cutoff."""
    counts, labels = shown_counts(run), dict(STATUS_LABELS)
    note = f"Found means {found_within(run)}."
    if (deeper := found_beyond_headline(run)) and (k := headline_cutoff(run)):
        ranks = dict.fromkeys(f"{rank:,}" for rank in (k + 1, cutoffs(run)[-1]))
        labels = {
            FOUND: labels.pop(FOUND)._replace(words=f"found within {k:,}"),
            FOUND_DEEPER: StatusLabel(f"found at {'-'.join(ranks)}", STEEL),
            **labels,
        }
        note += f" {run.headline} counts only those within {k:,}."
        for system, count in deeper.items():
            counts[system].update({FOUND: -count, FOUND_DEEPER: count})
    return StatusCounts(
        {name: one for name, one in labels.items() if any(own[name] for own in counts.values())},
        {run.names[system]: own for system, own in counts.items()},
        labels[FOUND].words,
        note,
    )
