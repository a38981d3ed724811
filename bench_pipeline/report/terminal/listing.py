"""What a project holds: its benchmarks and partitions."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from bench_pipeline.config.fields import BUILTIN
from bench_pipeline.config.project import Project
from bench_pipeline.lake.lock import is_locked
from bench_pipeline.lake.partition import Lake, Partition
from bench_pipeline.lake.run_state import RunState
from bench_pipeline.pipeline.partition_run.status import (
    stages_not_done,
    stages_with_failed_requests,
    stages_with_suspect_replies,
)
from bench_pipeline.report.tables.grid import Grid, to_terminal
from bench_pipeline.wording import plain

LATEST_DATES = 5
"""Older partitions are listed only if they need attention, or their benchmark is asked for."""

Rows = list[dict[str, Any]]


def list_project(project: Project, lake: Lake, only: str | None) -> dict[str, Any]:
    partitions = lake.partitions(only)
    if only and not partitions:
        project.benchmark(only)
    broken = project.broken_specs()
    benchmarks = [
        {"name": name, "built_in": path.is_relative_to(BUILTIN), "error": broken.get(name)}
        | ({} if name in broken else _summary(project, name))
        for name, path in sorted(project.spec_paths().items())
        if only in (None, name)
    ]
    return {
        "benchmarks": benchmarks,
        "partitions": [_state(partition) for partition in partitions],
        "warnings": [
            f"Benchmark '{row['name']}' cannot be run. {row['error']}"
            for row in benchmarks
            if row["error"]
        ],
    }


def _summary(project: Project, name: str) -> dict[str, Any]:
    spec = project.benchmark(name)
    return {"title": spec.title, "systems": spec.systems, "schedule": spec.schedule}


def _state(partition: Partition) -> dict[str, Any]:
    run_state, left = RunState.load(partition), stages_not_done(partition)
    causes = [stage for stage, state in left.items() if state not in ("missing", "stale")]
    stage = next(iter(causes or left), None)
    whole = "suspect" if stages_with_suspect_replies(partition) else "complete"
    whole = "incomplete" if stages_with_failed_requests(partition) else whole
    return {
        "benchmark": partition.benchmark,
        "run_date": str(partition.run_date),
        "systems": list(run_state.systems),
        "state": ("running" if is_locked(partition) else left[stage]) if stage else whole,
        "stage": stage,
        "error": run_state.unfinished.get(stage or ""),
        "stages_not_done": left,
    }


def listing_lines(found: dict[str, Any], every_date: bool) -> Iterator[str]:
    header = ["Benchmark", "Spec", "Title"]
    rows = [_benchmark_row(row) for row in found["benchmarks"]]
    yield to_terminal(Grid("Benchmarks", header, rows, labels=len(header)))
    shown = found["partitions"] if every_date else _worth_showing(found["partitions"])
    if not shown:
        yield "Nothing has been run yet. `bench-pipeline run` runs the starter benchmarks."
        return
    header = ["Benchmark", "Run date", "State", "Systems"]
    rows = [_partition_row(row) for row in shown]
    yield to_terminal(Grid("Partitions", header, rows, labels=len(header)))
    if hidden := len(found["partitions"]) - len(shown):
        yield f"{hidden} older complete partitions are shown by `bench-pipeline list BENCHMARK`."
    for row in shown:
        if row["error"]:
            yield plain(f"{row['benchmark']} on {row['run_date']}: {row['error']}")
    if any(row["state"] not in ("complete", "running") for row in shown):
        yield "`bench-pipeline retry` runs what is left, and sends only what is missing."


def _benchmark_row(row: dict[str, Any]) -> list[str]:
    title = "(broken)" if row["error"] else row["title"] or ""
    cadence = f" (schedule: {row['schedule']})" if row.get("schedule") else ""
    return [row["name"], "built in" if row["built_in"] else "yours", title + cadence]


def _partition_row(row: dict[str, Any]) -> list[str]:
    state = f"{row['stage']} {row['state']}" if row["stage"] else row["state"]
    return [row["benchmark"], row["run_date"], state, ", ".join(row["systems"])]


def _worth_showing(partitions: Rows) -> Rows:
    shown: Rows = []
    for _, group in groupby(partitions, key=lambda row: row["benchmark"]):
        rows = list(group)
        shown += [row for row in rows[:-LATEST_DATES] if row["state"] != "complete"]
        shown += rows[-LATEST_DATES:]
    return shown
