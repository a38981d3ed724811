"""What `explain` prints."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import pyarrow.compute as pc

from bench_pipeline.report.gold_status import (
    coverage_sentences,
    distinct_coverage,
    status_counts,
)
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.databases import included
from bench_pipeline.report.tables.funnel import funnel_grids, funnels
from bench_pipeline.report.tables.grid import Grid, terminal_width, to_terminal
from bench_pipeline.report.tables.statuses import count_statuses
from bench_pipeline.report.tables.topic import extent, gold_grids, returned_grid
from bench_pipeline.report.terminal.strategies import strategies_as_dict, strategies_as_text
from bench_pipeline.report.topic_losses import topics_lost_most
from bench_pipeline.report.topic_view import TopicView
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import DASH, clipped, listing, plain

_TOPICS_NAMED, _PAPERS_LISTED, _TITLE_WIDTH = 5, 100, 60


def explanation_as_dict(run: StoredRun, view: TopicView | None) -> dict[str, Any]:
    """With a topic, `losses` has only its rows."""
    whole = {
        "benchmark": run.benchmark,
        "run_date": str(run.run_date),
        "losses": loss_rows(run, view.topic if view else None),
        **strategies_as_dict(run, view.topic if view else None),
        "funnel": run.rows("funnel"),
        "channels": run.rows("funnel_channels"),
        "statuses": [
            {"system": system, "status": status, "papers": count}
            for system, counts in status_counts(run).items()
            for status, count in counts.items()
        ],
        "coverage": distinct_coverage(run),
        "warnings": trace_warnings(run),
    }
    return whole | ({"topic": asdict(view)} if view else {})


def loss_rows(run: StoredRun, topic: str | None) -> list[Row]:
    losses = run.table("losses")
    return list(
        (losses if topic is None else losses.filter(pc.field("topic") == topic)).to_pylist()
    )


def trace_warnings(run: StoredRun) -> list[str]:
    stages = filter(run.records.__contains__, ("strategy_lines", "trace"))
    return [warning for stage in stages for warning in run.records[stage].warnings]


def funnel_as_text(run: StoredRun) -> str:
    traced = funnels(run)
    grids = [grid for name, steps in traced.items() for grid in funnel_grids(run, name, steps)]
    statuses = count_statuses(run)
    counts = replace(statuses.grid(), notes=[statuses.note, *coverage_sentences(run)])
    parts = [
        f"Where the gold went in {run.partition}\n",
        *map(to_terminal, [counts, *grids]),
        *strategies_as_text(run, None),
        *_which_database(run),
    ]
    explained = {*traced, *run.exports, *run.table("strategy_lines")["system"].to_pylist()}
    return "\n".join([*parts, *(f"{plain(line)}\n" for line in _next_steps(run, explained))])


def topic_as_text(run: StoredRun, view: TopicView) -> str:
    width = terminal_width()
    lines = [f"Topic {view.topic} of {run.partition}"]
    if view.title and all(query["text"] != view.title for query in view.queries):
        lines.append(view.title)
    for query in (query for query in view.queries if query["text"]):
        label = f"Query {query['query_no']}" if view.queries[1:] else "Query"
        lines.append(label + (f" for {query['only_for']}:" if query["only_for"] else ":"))
        lines += [f"  {line}" for line in query["text"].splitlines()]
    grids = list(gold_grids(view, view.gold, max(30, width // 2 - 10)))
    for system, answer in view.answers.items():
        value = parse_measure(run.headline).format(answer.scores.get(run.headline))
        title = f"{system}, {run.headline} {value}: {extent(answer)}"
        grids.append(returned_grid(title, answer, max(40, width - 24)))
    heading = "".join(f"{plain(line)}\n" for line in lines)
    return "\n".join([heading, *map(to_terminal, grids), *strategies_as_text(run, view.topic)])


def _which_database(run: StoredRun) -> Iterator[str]:
    """An export has no steps, so all that explains a miss is whether another database has it."""
    if not run.exports or len(run.topics) > 1:
        return
    missed = [one for one in included(run) if one.finders < len(run.systems)]
    cells = {True: "found", False: DASH, None: "not known"}
    rows = [
        [clipped(one.label, _TITLE_WIDTH), *(cells[one.found[name]] for name in run.systems)]
        for one in missed[:_PAPERS_LISTED]
    ]
    notes = [f"The report has all {len(missed):,}."] * (len(missed) > len(rows))
    header = ["paper", *run.systems]
    if rows:
        yield to_terminal(Grid("Papers that a database missed", header, rows, notes, len(header)))


def _next_steps(run: StoredRun, traced: set[str]) -> Iterator[str]:
    if untraced := [name for name in run.systems if name not in traced]:
        yield (
            f"No inner steps are known for {listing(untraced)}. To see which step lost a paper, "
            "give the system a `trace` in data/systems.yaml."
        )
    rival, topics = topics_lost_most(run, _TOPICS_NAMED)
    if topics and len(run.topics) > 1:
        where = f"loses most to {rival}" if rival else "does worst"
        command = shlex.join(["bench-pipeline", "explain", run.benchmark, topics[0]])
        yield f"Topics where {run.focus} {where} on {run.headline}: {listing(topics)}."
        yield f"`{command}` shows one topic, and `bench-pipeline browse` shows all."
