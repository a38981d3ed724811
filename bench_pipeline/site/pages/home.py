"""The benchmarks, with their latest scores and their trend."""

from collections import defaultdict
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any

import pyarrow.compute as pc
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bench_pipeline.config.project import Project
from bench_pipeline.errors import BenchError
from bench_pipeline.graph import lake_of
from bench_pipeline.lake.lock import is_locked
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.monitoring.drift import differences_between, system_differences
from bench_pipeline.pipeline.partition_run.status import stages_not_done, stored_partition
from bench_pipeline.report.sections.checks import notices
from bench_pipeline.report.sections.trend import MOST_DATES
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import ALL
from bench_pipeline.site.rendering import path_to, render
from bench_pipeline.site.requests import project_of
from bench_pipeline.wording import listing

_WIDTH, _HEIGHT = 100, 20
_LEAST_RANGE = 0.05
"""Of the largest value, so that a change in the fourth digit does not look like a fall."""


def home(request: Request) -> Response:
    project, partitions = project_of(request), defaultdict(list)
    for partition in lake_of(project).partitions():
        partitions[partition.benchmark].append(partition)
    benchmarks = [_benchmark(project, name, own) for name, own in partitions.items()]
    return render(request, "home.html", project=project, benchmarks=benchmarks)


def _benchmark(project: Project, name: str, partitions: list[Partition]) -> dict[str, Any]:
    shown = {"name": name, "partitions": partitions[::-1], "run": None}
    try:
        run = StoredRun(project, stored_partition(project, lake_of(project), name, None))
        trends = _trends(run, partitions[-MOST_DATES:])
        rows = [
            {
                "name": run.names[system],
                "values": [
                    parse_measure(m).format(run.means[system, m]["value"]) for m in run.measures
                ],
                "trend": trends.get(system),
            }
            for system in run.systems
        ]
        alarms = [f"{one.title}. See the report." for one in notices(run) if one.level == "alarm"]
        unscored = _unscored([one for one in partitions if one.run_date > run.run_date])
    except BenchError as error:
        return shown | {"problem": str(error)}
    return shown | {"run": run, "rows": rows, "alarms": alarms, "unscored": unscored}


def _unscored(later: list[Partition]) -> list[str]:
    """Without this, the last good night would pass for the present."""
    if not later:
        return []
    last, dates = later[-1], listing([str(one.run_date) for one in reversed(later)])
    lines = [f"Later dates have no scores: {dates}."]
    if is_locked(last):
        lines.append(f"The run of {last.run_date} is under way.")
    elif first := next(iter(stages_not_done(last).items()), None):
        stage, state = first
        lines.append(f"{last.run_date}: `{stage}` {state}. `{last.retry_command}` finishes it.")
    return lines


def _series(run: StoredRun, partitions: list[Partition]) -> dict[str, dict[date, float]]:
    """Only complete scores on the same gold, as others are not comparable."""
    wanted = (pc.field("basis") == ALL) & (pc.field("group") == ALL)
    wanted &= (pc.field("measure") == run.headline) & pc.field("value").is_valid()
    series: dict[str, dict[date, float]] = defaultdict(dict)
    gold = run.partition.read("resolved_gold", ["topic", "gold_id", "grade"])
    for partition in partitions:
        with suppress(BenchError):
            if partition.read("resolved_gold", gold.column_names).equals(gold):
                for row in partition.read("metrics").filter(wanted).to_pylist():
                    if not row["incomplete"]:
                        series[row["system"]][partition.run_date] = row["value"]
    return series


def _trends(run: StoredRun, partitions: list[Partition]) -> dict[str, dict[str, str]]:
    """Only those that end in the score beside them, as a change would be read as that score's."""
    by_date, series = {one.run_date: one for one in partitions}, _series(run, partitions)

    @cache
    def runs_differ(before: Partition) -> bool:
        return any(differences_between(before, run.partition, [], shared_gold=False))

    trends = {}
    for system in run.systems:
        if len(values := series[system]) < 2 or max(values) != run.run_date:
            continue
        before = by_date[list(values)[-2]]
        differs = runs_differ(before) or any(system_differences(before, run.partition, system))
        link = path_to(run, "topics", system=system, against=before.run_date)
        trends[system] = _trend(run.headline, values) | {"differences": link * differs}
    return trends


def _trend(measure: str, values: dict[date, float]) -> dict[str, str]:
    first, *_, last = days = list(values)
    low, high = min(values.values()), max(values.values())
    span = max(high - low, _LEAST_RANGE * abs(high)) or 1

    def point(day: date) -> str:
        down = 0.5 - (values[day] - (low + high) / 2) / span
        return f"{(day - first) / (last - first) * _WIDTH:.1f},{down * _HEIGHT:.1f}"

    change = parse_measure(measure).format(values[last] - values[days[-2]], signed=True)
    return {"points": " ".join(map(point, days)), "change": f"{change} since {days[-2]}"}


ROUTES = [Route("/", home)]
