"""What `diff` prints."""

import math
from itertools import zip_longest
from typing import Any

from bench_pipeline.pipeline.monitoring.drift import Drift, moved
from bench_pipeline.pipeline.monitoring.step_changes import StepChanges, step_changes
from bench_pipeline.report.tables.comparisons import ROUGH, interval_text, p_text, percent
from bench_pipeline.report.tables.grid import Grid, to_terminal
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import DASH, listing, number_or_dash, plain

MOST_ROWS = 30
_LONGEST_TITLE = 50


def drift_as_dict(drift: Drift) -> dict[str, Any]:
    steps = _step_changes(drift)
    return {
        "benchmark": drift.after.benchmark,
        "before": drift.before.label,
        "after": drift.after.label,
        "changes": drift.changes,
        "papers": drift.papers,
        "steps": steps.rows,
        "alarms": drift.alarms(),
        "warnings": drift.differences + steps.notes,
    }


def drift_as_text(drift: Drift, everything: bool) -> str:
    steps = _step_changes(drift)
    grids = [
        _changes(drift),
        _steps(steps.rows),
        _topics(drift, everything),
        _papers(drift, everything),
    ]
    alarms = drift.alarms()
    verdict = [f"Regression: {alarm}" for alarm in alarms] or ["No regression."]
    notes = [f"Note: {difference}" for difference in drift.differences + steps.notes]
    tables = [to_terminal(grid) for grid in grids if grid.rows]
    return "\n".join([*tables, *map(plain, verdict + notes)])


def _changes(drift: Drift) -> Grid:
    header = [
        "System",
        "Measure",
        "Before",
        "After",
        "Change",
        "Interval",
        "p",
        "Coverage",
        "Ranking",
    ]
    notes = ["Coverage and Ranking are the parts of the change that each accounts for."]
    if levels := [row["level"] for row in drift.changes if row["low"] is not None]:
        notes.append(f"Intervals are at {percent(levels[0])}, widened for all the rows.")
        notes.append(f"A regression also needs p of at most {1 - levels[0]:.2g}.")
    if any(row["rough"] for row in drift.changes):
        notes.append(ROUGH)
    if any(row["cause"] == "unknown" for row in drift.changes):
        notes.append(f"{DASH} A change is split only where the index was probed on both dates.")
    notes += dict.fromkeys(f"{DASH} {row['reason']}." for row in drift.changes if row["reason"])
    title = f"{drift.after.benchmark}, from {drift.before.label} to {drift.after.label}"
    return Grid(title, header, [_change(row) for row in drift.changes], notes, labels=2)


def _change(row: Row) -> list[str]:
    measure = parse_measure(row["measure"])

    def signed(column: str) -> str:
        return measure.format(row[column], signed=True)

    return [
        row["system"],
        row["measure"],
        measure.format(row["before"]),
        measure.format(row["after"]),
        signed("difference"),
        interval_text(row),
        p_text(row),
        signed("from_coverage"),
        signed("from_ranking"),
    ]


def _step_changes(drift: Drift) -> StepChanges:
    systems = dict.fromkeys(row["system"] for row in drift.changes)
    return step_changes(drift.before, drift.after, list(systems))


def _steps(steps: list[Row]) -> Grid:
    def cells(then: int | None, now: int | None) -> list[str]:
        change = DASH if then is None or now is None else f"{now - then:+,}" if now != then else "0"
        return [number_or_dash(then), number_or_dash(now), change]

    rows = [
        [
            step["system"],
            ": ".join(filter(None, [step["step"], step["channel"]])),
            *cells(step["present_before"], step["present_after"]),
            *cells(step["lost_before"], step["lost_after"]),
        ]
        for step in steps
    ]
    notes = ["Had and Has count the papers that a step holds, or ranks within the funnel's cutoff."]
    if any(None in (step["present_before"], step["present_after"]) for step in steps):
        notes.append(f"{DASH} They need every topic, which is asked if the spec says `trace: all`.")
    header = ["System", "Step", "Had", "Has", "Change", "Lost before", "Lost now", "Change"]
    return Grid("Relevant papers at each step", header, rows, notes, labels=2)


def _topics(drift: Drift, everything: bool) -> Grid:
    def listed(topics: list[str]) -> str:
        return ", ".join(topics) if everything else listing(topics)

    rows = [
        [row["system"], row["measure"], f"{len(row[column]):,} {outcome}", listed(row[column])]
        for row in drift.changes
        for outcome, column in (("won", "wins"), ("lost", "losses"))
        if row[column]
    ]
    return Grid("Topics", ["System", "Measure", "Outcome", "Topics"], rows, labels=4)


def _papers(drift: Drift, everything: bool) -> Grid:
    papers = sorted(drift.papers, key=_losses_from_the_top_first)
    systems = list(dict.fromkeys(paper["system"] for paper in drift.papers))
    # The systems take turns, so that one with many changes does not hide the others.
    turns = zip_longest(*([one for one in papers if one["system"] == name] for name in systems))
    in_turn = [paper for turn in turns for paper in turn if paper]
    shown = in_turn if everything else in_turn[:MOST_ROWS]
    shown.sort(key=lambda paper: systems.index(paper["system"]))
    rows = [
        [
            paper["system"],
            moved(paper),
            paper["topic"],
            f"{paper['gold_id']} {paper['title'] or ''}".strip()[:_LONGEST_TITLE],
            *(str(paper[when] or DASH) for when in ("position_before", "position_after")),
        ]
        for paper in shown
    ]
    cut = len(shown) < len(papers)
    notes = [f"{len(shown)} of {len(papers):,} are shown; --all gives the rest."] if cut else []
    header = ["System", "Change", "Topic", "Paper", "Was at", "Now at"]
    return Grid("Gold papers", header, rows, notes, labels=4)


def _losses_from_the_top_first(paper: Row) -> tuple[bool, float]:
    has_left = paper["change"].startswith("left")
    return not has_left, paper["position_before" if has_left else "position_after"] or math.inf
