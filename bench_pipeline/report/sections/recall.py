"""Recall against depth: the mean over topics, and each review's own curve."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyarrow.compute as pc

from bench_pipeline.report.charts.axes import depth_axis, share_axis
from bench_pipeline.report.charts.chart import Chart, LegendEntry, Panel, series_key
from bench_pipeline.report.charts.plots import PlotSeries, Point, series_panel
from bench_pipeline.report.page.document import Block
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import clipped, counted

MOST_REVIEWS = 48
_MARKS = (80, 95)

Steps = Sequence[Row]


def system_keys(run: StoredRun) -> dict[str, LegendEntry]:
    return {system: series_key(name, n) for n, (system, name) in enumerate(run.names.items())}


def recall(run: StoredRun) -> Iterator[Block]:
    curves = curves_of(run, None)
    series = [
        PlotSeries(key, _line(steps, curve_end(run, system, steps)), list(_means(run, system)))
        for system, key in system_keys(run).items()
        if (steps := curves.get((None, system))) and curve_end(run, system, steps)
    ]
    if not series:
        return
    deepest = max(int(one.line[-1][0]) for one in series)
    by_topic = run.is_pooled and run.shows_gold
    if not by_topic or len(run.topics) > 1:
        yield _mean_chart(run, series, deepest)
    if by_topic:
        yield _reviews(run, deepest)


def _mean_chart(run: StoredRun, series: list[PlotSeries], deepest: int) -> Chart:
    x = depth_axis(deepest, f"{'Pooled records' if run.is_pooled else 'Results'} read (log scale)")
    notes = ["Mean over topics, on all gold."]
    if points := [point for one in series for point in one.points]:
        rough = "rough " * any(mean.get("rough", False) for mean in run.means.values())
        bars = f", with their {rough}95% intervals" * any(point.span for point in points)
        notes.append(f"Marks are the reported cutoffs{bars}.")
    if run.spec.min_fill:
        notes.append("A line stops at the deepest cutoff that the fill rule does not withhold.")
    if len(series) < len(run.systems):
        notes.append("A system that is unranked, or has no result to report, has no line.")
    panel = series_panel(x, share_axis("Recall"), series, height=260)
    legend = [one.key for one in series]
    return Chart("recall-by-depth", "Recall against depth", [panel], legend, [" ".join(notes)])


def _reviews(run: StoredRun, deepest: int) -> Chart:
    sizes = {
        row["values"]: row["counts"] for row in run.relevant_gold["topic"].value_counts().tolist()
    }
    topics = [topic for topic in run.topics if topic in sizes]
    curves, keys = curves_of(run, topics[:MOST_REVIEWS]), system_keys(run)
    panels = [_review(run, topic, sizes[topic], curves, deepest) for topic in topics[:MOST_REVIEWS]]
    notes = [
        "Dotted lines are 80% and 95% of the gold. A mark is where the pool first reaches one; "
        "with no mark, it is never reached."
    ]
    if len(topics) > MOST_REVIEWS:
        notes.append(
            f"Only the first {MOST_REVIEWS} of {len(topics):,} topics are drawn. All the curves "
            "are in results.json, which `bench-pipeline export` writes."
        )
    legend = [key for system, key in keys.items() if any(system == s for _, s in curves)]
    title = "Pooled recall, topic by topic" if panels[1:] else "Pooled recall against depth"
    return Chart("recall-by-topic", title, panels, legend, notes)


def _review(
    run: StoredRun, topic: str, size: int, curves: dict[tuple[str | None, str], Steps], deepest: int
) -> Panel:
    series = [
        PlotSeries(key, _line(steps, end), list(_reached(steps, size, end, key)))
        for system, key in system_keys(run).items()
        if (steps := curves.get((topic, system)))
        and (end := curve_end(run, system, steps) if run.spec.min_fill else steps[-1]["depth"])
    ]
    alone = len(run.topics) == 1
    x = depth_axis(deepest, "Records read (log scale)", most_ticks=7 if alone else 5)
    levels = [mark / 100 for mark in _MARKS]
    name = clipped(": ".join(dict.fromkeys(filter(None, [topic, run.topics[topic]]))), 120)
    title, y = f"{name} ({counted(size, 'paper')})", share_axis(marked=[0, 0.25, 0.5, *levels])
    return series_panel(x, y, series, title=title, height=260 if alone else 130, levels=levels)


def curves_of(run: StoredRun, topics: list[str] | None) -> dict[tuple[str | None, str], Steps]:
    wanted = pc.field("topic").is_null() if topics is None else pc.field("topic").isin(topics)
    curves = defaultdict(list)
    for step in run.table("recall_curve").filter(wanted).sort_by("depth").to_pylist():
        curves[step["topic"], step["system"]].append(step)
    return dict(curves)


def curve_end(run: StoredRun, system: str, steps: Steps) -> int:
    """A curve must not show what the fill rule withholds from the table."""
    reported = [row["k"] for row in run.scores.fill if row["system"] == system and row["reported"]]
    if run.spec.min_fill and run.scores.fill:
        return max(reported, default=0)
    return int(max([steps[-1]["depth"], *reported]))


def _line(steps: Steps, end: int) -> list[tuple[float, float]]:
    line, recall = {1: 0.0}, 0.0
    for step in steps:
        if 0 < step["depth"] <= end:
            line.setdefault(max(step["depth"] - 1, 1), recall)
            line[step["depth"]] = recall = step["recall"]
    return [*line.items(), (end, recall)]


def _means(run: StoredRun, system: str) -> Iterator[Point]:
    for measure in map(parse_measure, run.measures):
        mean = run.means[system, str(measure)]
        if (
            measure.name == "R"
            and measure.k
            and not measure.parameters
            and mean["value"] is not None
        ):
            span = None if mean.get("low") is None else (mean["low"], mean["high"])
            tip = f"{run.names[system]}: {measure} {measure.format(mean['value'])}"
            yield Point(measure.k, mean["value"], tip, span)


def _reached(steps: Steps, size: int, end: int, key: LegendEntry) -> Iterator[Point]:
    for mark in _MARKS:
        step = next((step for step in steps if step["found"] * 100 >= mark * size), None)
        if step and step["depth"] <= end:
            tip = f"{key.label}: {mark}% after {counted(step['depth'], 'record')}"
            yield Point(step["depth"], mark / 100, tip)
