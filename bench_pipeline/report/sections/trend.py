"""The headline measure on this run date and those before it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

import pyarrow as pa

from bench_pipeline.errors import StageError
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.partition_run.fingerprints import affecting_results
from bench_pipeline.report.charts.axes import date_axis, linear_axis
from bench_pipeline.report.charts.chart import Chart, LegendEntry
from bench_pipeline.report.charts.plots import PlotSeries, Point, series_panel
from bench_pipeline.report.page.document import Block, Folded, Paragraph
from bench_pipeline.report.sections.recall import system_keys
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import ALL, Row
from bench_pipeline.wording import DASH, listing

MOST_DATES = 30
_MOST_DATES_UNFOLDED = 8
_SPEC_KEYS = (
    "depth",
    "match",
    "resolve",
    "sites",
    "cutoff_by",
    "corpus",
    "min_grade",
    "ignore_identical_ids",
)


@dataclass(frozen=True)
class _Day:
    date: date
    means: dict[str, Row]
    remarks: list[tuple[str | None, str]]
    """Why it may not be comparable, for one system or for all."""

    def has_remark(self, system: str) -> bool:
        return any(whose in (None, system) for whose, _ in self.remarks)

    def note(self) -> str:
        whose: dict[str, list[str]] = {}
        for system, text in self.remarks:
            whose.setdefault(text, []).extend([system] if system else [])
        texts = (f"{text} ({', '.join(names)})" if names else text for text, names in whose.items())
        return f"{self.date}: {'; '.join(texts)}."


def trend(run: StoredRun) -> Iterator[Block]:
    """Later dates are left out, so that a report reads the same whenever it is rebuilt."""
    stored = run.partition.lake.partitions(run.benchmark)
    earlier = [one for one in stored if one.run_date < run.run_date]
    days, unusable = _days(run, earlier[-(MOST_DATES - 1) :], run.headline)
    if days:
        yield from _trend(run, run.headline, days, unusable, len(earlier))
    elif earlier:
        yield from _without_the_headline(run, earlier[-(MOST_DATES - 1) :])


def _without_the_headline(run: StoredRun, earlier: list[Partition]) -> Iterator[Block]:
    """Says so, and follows the first measure that an earlier date does have."""
    dates = [str(one.run_date) for one in earlier]
    yield Paragraph(
        f"There is no trend in {run.headline}, as no earlier date has a current value of it for "
        f"these systems: {listing(dates)}."
    )
    for measure in run.measures:
        days, unusable = _days(run, earlier, measure)
        if days:
            yield from _trend(run, measure, days, unusable, len(earlier))
            return


def _days(run: StoredRun, earlier: list[Partition], measure: str) -> tuple[list[_Day], list[str]]:
    """Those that have the measure, and the dates of the rest."""
    days, unusable = [], []
    for partition in earlier:
        day = None
        with suppress(StageError):
            day = _day(run, partition, measure)
        if day and day.means:
            days.append(day)
        else:
            unusable.append(str(partition.run_date))
    return days, unusable


def _trend(
    run: StoredRun, measure: str, days: list[_Day], unusable: list[str], earlier: int
) -> Iterator[Block]:
    days.append(_day(run, run.partition, measure))
    yield from _chart(run, measure, days)
    grid = _grid(run, measure, days)
    yield grid if len(days) <= _MOST_DATES_UNFOLDED else Folded("Each date's figures", [grid])
    notes = [f"Only the latest {MOST_DATES} dates are read."] * (earlier >= MOST_DATES)
    if unusable:
        notes.append(f"These dates have no current {measure}: {', '.join(unusable)}.")
    diff = f"bench-pipeline diff {run.benchmark} {days[-2].date} {run.run_date}"
    notes.append(f"`{diff}` shows what changed last, and whether it could be chance.")
    yield Paragraph(" ".join(notes))


def _day(run: StoredRun, partition: Partition, measure: str) -> _Day:
    incomplete = {
        row["system"] for row in partition.read("metrics").to_pylist() if row["incomplete"]
    }
    means = {
        row["system"]: row
        for row in partition.read("intervals").to_pylist()
        if (row["measure"], row["basis"], row["group"]) == (measure, ALL, ALL)
        and row["system"] in run.systems
    }
    if not means:
        return _Day(partition.run_date, {}, [])
    remarks = [*_changes(run, partition), *_other_days(run, partition)]
    remarks += [(system, "requests failed") for system in means if system in incomplete]
    return _Day(partition.run_date, means, remarks)


def _changes(run: StoredRun, partition: Partition) -> Iterator[tuple[str | None, str]]:
    if partition.record("gold").fingerprint != run.records["gold"].fingerprint:
        yield None, "the gold, topics or queries differed from this run's"
    then, now = partition.record("pool"), run.records["pool"]
    if keys := [key for key in _SPEC_KEYS if then.spec.get(key) != now.spec.get(key)]:
        yield None, f"the spec differed in {', '.join(keys)}"
    for system, settings in then.systems.items():
        if affecting_results(settings) != affecting_results(now.systems.get(system, settings)):
            yield system, "the settings differed"


def _other_days(run: StoredRun, partition: Partition) -> Iterator[tuple[str | None, str]]:
    searches = partition.read("searches", ["system", "fetched_at"]).drop_null()
    fetched = searches["fetched_at"].cast(pa.timestamp("ms")).cast(pa.date32())
    spans = searches.append_column("day", fetched).group_by("system", use_threads=False)
    for row in spans.aggregate([("day", "min"), ("day", "max")]).to_pylist():
        ends = dict.fromkeys([row["day_min"], row["day_max"]])
        if list(ends) != [partition.run_date] and row["system"] in run.systems:
            yield row["system"], f"replies were fetched on {' to '.join(map(str, ends))}"


def _chart(run: StoredRun, name: str, days: list[_Day]) -> Iterator[Chart]:
    measure, series = parse_measure(name), list[PlotSeries]()
    for system, key in system_keys(run).items():
        valued = [day for day in days if day.means.get(system, {}).get("value") is not None]
        points = {day.date: _point(day, system, key) for day in valued}
        firm = [points[day.date] for day in valued if not day.has_remark(system)]
        doubtful = [points[day.date] for day in valued if day.has_remark(system)]
        series.append(PlotSeries(replace(key, hollow=True), points=doubtful))
        series.append(PlotSeries(key, [(point.x, point.y) for point in points.values()], firm))
    drawn = [point for one in series for point in one.points]
    if not drawn:
        return
    y = linear_axis(
        [end for point in drawn for end in (point.y, *(point.span or ()))], str(measure)
    )
    notes = ["Bars are 95% intervals."] * any(point.span for point in drawn)
    if any(one.points for one in series if one.key.hollow):
        notes.append("A hollow mark has a remark under the table.")
    panel = series_panel(date_axis([day.date for day in days]), y, series, height=190)
    legend = [one.key for one in series if one.line]
    yield Chart("trend", f"{measure} by run date", [panel], legend, [" ".join(notes)] * bool(notes))


def _point(day: _Day, system: str, key: LegendEntry) -> Point:
    mean = day.means[system]
    span = None if mean["low"] is None else (mean["low"], mean["high"])
    tip = f"{key.label}, {day.date}: {parse_measure(mean['measure']).format(mean['value'])}"
    return Point(day.date.toordinal(), mean["value"], tip, span)


def _grid(run: StoredRun, measure: str, days: list[_Day]) -> Grid:
    show = parse_measure(measure).format
    rows = [
        [str(day.date), *(show(day.means.get(system, {}).get("value")) for system in run.systems)]
        for day in days
    ]
    notes = [day.note() for day in days if day.remarks]
    if any(DASH in row for row in rows):
        notes.append(f"{DASH} not run on that date, or withheld.")
    return Grid("", ["run date", *run.systems], rows, notes)
