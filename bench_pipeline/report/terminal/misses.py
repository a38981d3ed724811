"""Where the gold went, and why each paper was missed, for the terminal."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow.compute as pc

from bench_pipeline.report.gold_status import (
    count_misses,
    found_within,
    miss_depth,
    miss_detail,
    misses,
    why_missed,
)
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.deep_rerun import deep_rerun_grid
from bench_pipeline.report.tables.grid import to_terminal
from bench_pipeline.report.tables.statuses import count_statuses
from bench_pipeline.scoring.misses.status import STATUSES
from bench_pipeline.wording import clipped, plain

MOST_LISTED = 40
"""Misses, over all systems, up to which each one is listed."""
_TITLE_WIDTH = 60


def misses_text(run: StoredRun) -> str:
    if not (relevant := len(run.relevant_gold)):
        return ""
    statuses = count_statuses(run)
    title, notes = f"Where the gold went ({relevant:,} relevant)", [statuses.note, *_together(run)]
    grids = [replace(statuses.grid(), title=title, notes=notes), deep_rerun_grid(run)]
    parts = [to_terminal(grid) for grid in grids if grid.rows]
    if (count := count_misses(run, miss_depth(run))) <= MOST_LISTED:
        return "\n".join([*parts, *_listed(run, miss_depth(run))])
    parts[-1] += f"The reasons for all {count:,} misses are in the report and in `gold_status`.\n"
    if count_misses(run, None) <= MOST_LISTED:
        parts += _listed(run, None, " at every cutoff")
    return "\n".join(parts)


def _together(run: StoredRun) -> Iterator[str]:
    systems = run.rows("system_contributions")
    if len(systems) < 2 or not (union := systems[0])["topics"]:
        return
    everywhere = union["relevant"] == len(run.relevant_gold)
    yield (
        f"{'Together' if everywhere else 'In the topics that all answered,'} they found "
        f"{union['union_found']:,} of {union['relevant']:,} {found_within(run)} (mean recall "
        f"{union['union_recall']:.4f})."
    )
    alone = ", ".join(f"{row['system']} {row['found_alone']:,}" for row in systems)
    yield f"Found by only one system: {alone}."


def _listed(run: StoredRun, depth: int | None, where: str = "") -> Iterator[str]:
    missed = misses(run, depth)
    several_topics = len(missed["topic"].unique()) > 1
    for system in run.systems:
        own = missed.filter(pc.field("system") == system).to_pylist()
        lines = [f"Missed by {system}{where}"]
        for miss in sorted(own, key=lambda miss: STATUSES.index(miss["status"])):
            title = clipped(miss["title"] or "", _TITLE_WIDTH)
            key = "" if title and miss["gold_id"].startswith("title:") else miss["gold_id"]
            paper = "  ".join(filter(None, [miss["topic"] * several_topics, key, title]))
            reason = ": ".join(filter(None, [why_missed(run, miss), miss_detail(run, miss)]))
            lines += [f"  {paper}", f"    {reason}"]
            lines += [f"    note: {miss['note']}"] * bool(miss["note"])
        if own:
            yield "".join(f"{plain(line)}\n" for line in lines)
