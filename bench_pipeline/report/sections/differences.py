"""The focus system against each rival."""

from collections.abc import Iterator
from dataclasses import replace

from bench_pipeline.report.charts.chart import CIRCLE, QUIET, Chart, LegendEntry
from bench_pipeline.report.charts.colours import BLUE
from bench_pipeline.report.charts.plots import Interval, intervals_panel
from bench_pipeline.report.page.document import Block, Folded
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.comparisons import correction_notes
from bench_pipeline.report.tables.scores import comparisons_grid, tag_comparisons_grid
from bench_pipeline.report.tables.sweeps import sweep_grids
from bench_pipeline.scoring.comparisons import MIN_TOPICS_FOR_LEAD, shows_lead
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row

_MOST_ROWS = 1000
_CLEAR = LegendEntry("clear difference", BLUE, shape=CIRCLE)
_UNCLEAR = LegendEntry("no clear difference", QUIET, shape=CIRCLE, hollow=True)


def differences(run: StoredRun) -> Iterator[Block]:
    pairs = run.scores.comparisons
    # One review's searches are compared by what each added, in a section of their own.
    if not pairs or (len(run.topics) == 1 and run.has_only_sets):
        return
    grid = comparisons_grid(run.scores)
    # Records to read and shares of the gold cannot stand on one axis.
    drawn = [
        pair
        for pair in pairs
        if pair["system"] == run.focus
        and pair["low"] is not None
        and not parse_measure(pair["measure"]).declaration.counts_records
    ]
    if drawn:
        yield _chart(run, drawn)
    yield Folded("Every comparison, as a table", [grid]) if len(drawn) == len(pairs) else grid
    if (by_tag := tag_comparisons_grid(run.scores)).rows:
        if len(by_tag.rows) > _MOST_ROWS:
            note = (
                f"These are the first {_MOST_ROWS:,} of {len(by_tag.rows):,} rows. "
                "The table `tag_comparisons` has them all."
            )
            by_tag = replace(by_tag, rows=by_tag.rows[:_MOST_ROWS], notes=[note, *by_tag.notes])
        yield Folded("Differences by tag", [by_tag])


def sweeps(run: StoredRun) -> Iterator[Block]:
    return sweep_grids(run.scores.sweeps, run.names)


def _chart(run: StoredRun, pairs: list[Row]) -> Chart:
    focus, rivals = run.names[run.focus], {pair["rival"] for pair in pairs}
    rows = []
    for pair in pairs:
        measure = parse_measure(pair["measure"])
        gap, low, high = (
            measure.format(pair[c], signed=True) for c in ("difference", "low", "high")
        )
        label = f"{measure}, {run.names[pair['rival']]}" if len(rivals) > 1 else str(measure)
        key = _CLEAR if shows_lead(pair) else _UNCLEAR
        span = (pair["low"], pair["high"])
        rows.append(Interval(label, f"{gap} [{low}, {high}]", pair["difference"], span, key))
    note = " ".join(correction_notes(pairs[0]))
    if any(pair["rough"] for pair in pairs):
        note += f" From under {MIN_TOPICS_FOR_LEAD} topics they are rough, and show no lead."
    other = "each rival" if len(rivals) > 1 else run.names[pairs[0]["rival"]]
    panel = intervals_panel(rows, f"Above 0 favours {focus}")
    return Chart("differences", f"{focus} minus {other}", [panel], [_CLEAR, _UNCLEAR], [note])
