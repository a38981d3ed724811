"""How long each system took and what it cost, beside what it found."""

from collections.abc import Callable, Iterator

from bench_pipeline.report.charts.axes import linear_axis
from bench_pipeline.report.charts.chart import Chart, LegendEntry
from bench_pipeline.report.charts.plots import PlotSeries, Point, series_panel
from bench_pipeline.report.page.document import Block
from bench_pipeline.report.sections.recall import system_keys
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.usage import queueing_notes, usage_grid
from bench_pipeline.report.usage import SystemUsage, system_usage
from bench_pipeline.scoring.measures.names import parse_measure

_AGAINST: dict[str, Callable[[SystemUsage], float | None]] = {
    "Median seconds to the first page": lambda used: used.latency_median,
    "Dollars for 1,000 queries": lambda used: (
        1000 * used.search_cost / (used.queries - used.failed)
        if used.queries > used.failed
        else None
    ),
}


def speed_and_cost(run: StoredRun) -> Iterator[Block]:
    usage = system_usage(run.partition)
    if not any(used.requests for used in usage):
        return
    yield from _chart(run, [used for used in usage if used.system in run.systems])
    yield usage_grid(usage, run.names)


def _chart(run: StoredRun, usage: list[SystemUsage]) -> Iterator[Chart]:
    measure = parse_measure(_recall_measure(run))
    values = {
        used.system: value
        for used in usage
        if (value := run.means[used.system, str(measure)]["value"]) is not None
    }
    keys = {
        s: LegendEntry(key.label, key.colour, shape=key.shape)
        for s, key in system_keys(run).items()
    }
    y, panels, drawn = linear_axis(values.values(), str(measure)), [], set[str]()
    for title, figure in _AGAINST.items():
        xs = {u.system: x for u in usage if u.system in values and (x := figure(u)) is not None}
        if len(xs) > 1 and any(xs.values()):
            series = [
                PlotSeries(keys[s], points=[Point(x, values[s], f"{keys[s].label}: {x:.3g}")])
                for s, x in xs.items()
            ]
            panels.append(series_panel(linear_axis(xs.values(), title), y, series, height=170))
            drawn.update(xs)
    if panels:
        note = f"{'Higher' if measure.higher_is_better else 'Lower'} and further left is better."
        legend = [key for system, key in keys.items() if system in drawn]
        yield Chart(
            "speed-and-cost",
            f"{measure} against time and cost",
            panels,
            legend,
            [note, *queueing_notes(usage)],
        )


def _recall_measure(run: StoredRun) -> str:
    """The first measure of recall that most systems have a value for."""
    recalls = [name for name in run.measures if parse_measure(name).name in ("R", "SetR")]
    return max(
        recalls or [run.headline],
        key=lambda name: sum(
            run.means[system, name]["value"] is not None for system in run.systems
        ),
    )
