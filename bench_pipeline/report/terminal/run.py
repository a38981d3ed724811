"""What `run` prints for a finished partition."""

import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from bench_pipeline.config.project import STARTERS, Project
from bench_pipeline.report.judging.terminal import judging_as_dict, judging_text
from bench_pipeline.report.sections.results import published_grids
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.grid import paragraph, to_terminal
from bench_pipeline.report.tables.scores import results_grid
from bench_pipeline.report.tables.statuses import count_statuses
from bench_pipeline.report.tables.usage import usage_grid
from bench_pipeline.report.terminal.databases import databases_text
from bench_pipeline.report.terminal.misses import misses_text
from bench_pipeline.report.terminal.scores import scores_text
from bench_pipeline.report.terminal.strategies import versions_text
from bench_pipeline.report.usage import SystemUsage, system_usage, usage_as_dict
from bench_pipeline.wording import clipped, duration, listing, plain

_MOST_REVIEWS = 40
"""Pooled topics are reviews, which people read one by one unless there are very many."""
_MOST_READINGS, _LONGEST_READING = 5, 300
_PROGRAM = "bench-pipeline"


def run_as_dict(run: StoredRun, per_topic: bool) -> dict[str, Any]:
    labels = {"benchmark": run.benchmark, "run_date": str(run.run_date)}
    return (run.topic_scores if per_topic else run.scores).to_dict(**labels) | {
        "systems": [labels | usage_as_dict(usage) for usage in system_usage(run.partition)],
        **judging_as_dict(run, labels),
        "checks": [labels | row for row in run.checks],
        "reports": [labels | {"path": str(run.report_path)}],
    }


def run_text(run: StoredRun, per_topic: bool, began: datetime | None = None) -> str:
    """`began` is when the command did, to tell which replies are older."""
    per_topic = per_topic or (run.is_pooled and 1 < len(run.topics) <= _MOST_REVIEWS)
    usages = system_usage(run.partition)
    usage = usage_grid([one for one in usages if one.requests], run.names, datetime.now(UTC))
    parts = [
        _heading(run),
        _ages(usages, began) if began else "",
        scores_text(run.topic_scores if per_topic else run.scores, per_topic)
        if run.spec.has_gold or len(run.table("judgments"))
        else "",
        judging_text(run),
        *(
            f"Published by others, not from this run:\n{to_terminal(grid)}"
            for grid in published_grids(run)
        ),
        versions_text(run) or databases_text(run),
        _readings(run),
        misses_text(run),
        to_terminal(replace(usage, title="Speed and cost")) if usage.rows else "",
        f"Report: {_from_here(run.report_path)}\n"
        f"Tables: {_from_here(run.partition.folder('*'))}\n\n",
    ]
    return "\n".join(filter(None, parts))


def brief_text(run: StoredRun) -> str:
    """The means, and where the gold went."""
    scores = replace(results_grid(run.scores), title="")
    grids = (scores, count_statuses(run).grid())
    report = f"Report: {_from_here(run.report_path)}\n\n"
    return "\n".join([_heading(run), *map(to_terminal, grids)]) + report


def next_steps(project: Project, benchmark: str | None) -> str:
    """`benchmark` is None after the starters, whose results were brief."""
    elsewhere = [] if project.root == Path.cwd() else ["--project", str(_from_here(project.root))]
    # As it was called, since after `make run` the command is not yet on the path.
    called = Path(sys.argv[0])
    is_script = called.stem == _PROGRAM and not shutil.which(_PROGRAM)
    program = str(_from_here(called)) if is_script else _PROGRAM

    def command(*words: str) -> str:
        return f"`{shlex.join([program, *words, *elsewhere])}`"

    if benchmark and not project.benchmark(benchmark).has_gold:
        return f"To judge the results, and see every topic side by side: {command('browse')}\n"
    first = (
        f"{command('explain', benchmark)} shows where papers were lost."
        if benchmark
        else f"{command('run', STARTERS[-1])} prints one of these in full."
    )
    return f"{first}\nTo see the reports, and every topic side by side: {command('browse')}\n"


def _heading(run: StoredRun) -> str:
    heading = plain(f"== {run.spec.title or run.benchmark} ({run.partition}) ==") + "\n"
    if run.spec.description:
        heading += paragraph(run.spec.description)
    return heading


def _ages(usages: Sequence[SystemUsage], began: datetime) -> str:
    ages = [
        f"{usage.system} {duration((began - usage.oldest_reply).total_seconds())}"
        for usage in usages
        if usage.oldest_reply and usage.oldest_reply < began
    ]
    text = f"Stored replies were used (oldest: {listing(ages)}). --refresh SYSTEM asks anew."
    return f"{text}\n" if ages else ""


def _readings(run: StoredRun) -> str:
    """How a Boolean strategy was read. The report has this in full, for every query."""
    sets = run.readings.filter(pc.invert(pc.field("ranked")))
    return "".join(
        plain(f"{row['system']} read query {row['query_no']} of {row['topic']} as:")
        + f"\n  {clipped(plain(row['translation']), _LONGEST_READING)}\n"
        for row in (sets.to_pylist() if len(sets) <= _MOST_READINGS else ())
    )


def _from_here(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
