"""A traced system's funnel and channels, as tables for the terminal, the report and the site."""

from collections.abc import Iterator

import pyarrow.compute as pc

from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.comparisons import interval_text, percent
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.funnel.summary import NOT_ALL_KNOWN
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.rankings.cleaning import AFTER_CUTOFF
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import DASH, counted, listing, number_or_dash


def funnels(run: StoredRun) -> dict[str, list[Row]]:
    """Each traced system's steps."""
    rows = run.rows("funnel")
    every = {name: [row for row in rows if row["system"] == name] for name in run.systems}
    return {name: steps for name, steps in every.items() if steps}


def depth_phrase(run: StoredRun, step: Row) -> str:
    k = step["cutoff"]
    return f"in the first {run.depth_text(k)}" if k else "anywhere in the results"


def unblamed(run: StoredRun, system: str) -> dict[str, int]:
    """The missed papers that no step is blamed for, by reason."""
    reasons = run.table("losses").filter(pc.field("system") == system)["reason"].drop_null()
    return {row["values"]: row["counts"] for row in reasons.value_counts().to_pylist()}


def funnel_grids(run: StoredRun, system: str, steps: list[Row]) -> Iterator[Grid]:
    last = steps[-1]
    title = (
        f"{run.names[system]} has {last['present']:,} of "
        f"{counted(last['relevant'], 'relevant paper')} {depth_phrase(run, last)}"
    )
    header = ["step", "has", "dropped", "rescued", "lost", last["measure"], "net effect"]
    yield Grid(title, header, list(map(_step_row, steps)), list(_step_notes(run, system, steps)))
    channels = [row for row in run.rows("funnel_channels") if row["system"] == system]
    for step in steps:
        if own := [row for row in channels if row["step"] == step["step"]]:
            following = next(s for s in steps[step["step_no"] :] if s["kind"] != "holds")
            yield _channel_grid(run, step, following["step"], own)


def _step_row(step: Row) -> list[str]:
    unknown = f" ({step['unknown']:,} unknown)" if step["unknown"] else ""
    return [
        step["step"],
        f"{step['present']:,}{unknown}",
        number_or_dash(step["dropped"]),
        _papers_and_topics(step["rescued"], step["topics_rescued"]),
        _papers_and_topics(step["lost"], step["topics_lost"]),
        parse_measure(step["measure"]).format(step["value"]),
        _difference(step, "effect"),
    ]


def _papers_and_topics(papers: int | None, topics: int) -> str:
    if not papers:
        return DASH if papers is None else "0"
    return f"{papers:,} ({counted(topics, 'topic')})"


def _step_notes(run: StoredRun, system: str, steps: list[Row]) -> Iterator[str]:
    yield (
        "Dropped and rescued papers are counted against the ranking step before. A paper is lost "
        "at the step after which it never came back, and counts once for each of its topics."
    )
    for reason, count in unblamed(run, system).items():
        why = (
            "they are after the cutoff" if reason == AFTER_CUTOFF else "a step's answer is unknown"
        )
        yield f"Missed papers for which no step is blamed, because {why}: {count:,}."
    if any(step["kind"] == "holds" for step in steps):
        yield "A step that only holds papers is scored as a perfect ranking of those not yet lost."
    if any(step["merged_recall"] is not None for step in steps):
        yield "A step with channels has a paper if any channel does, and is scored by its best one."
    if level := next((step["level"] for step in steps if step["low"] is not None), None):
        rough = " ~ marks a rough interval." * any(step["rough"] for step in steps)
        yield f"Intervals are at {percent(level)}; * marks a clear difference.{rough}"
    reasons = dict.fromkeys(step["reason"] for step in steps if step["reason"])
    for reason in reasons:
        if reason != NOT_ALL_KNOWN:
            yield f"No intervals: {reason}."
        else:
            yield (
                "A net effect needs both steps' ranks in every topic. A service is asked only "
                "about topics with a miss, unless the spec says `trace: all`."
            )


def _channel_grid(run: StoredRun, step: Row, following: str, channels: list[Row]) -> Grid:
    measure = parse_measure(step["measure"])
    header = ["channel", "has", "alone", f"lost at {following}", str(measure), "wins", "losses"]
    rows = [
        [
            row["channel"],
            f"{row['found']:,}",
            f"{row['found_alone']:,}",
            _papers_and_topics(row["lost_next"], len(row["lost_next_topics"])),
            measure.format(row["value"]),
            *(f"{len(row[outcome]):,}" for outcome in ("wins", "losses")),
            _difference(row, "difference"),
        ]
        for row in channels
    ]
    notes = [f"Wins and losses are topics, against {step['system']} itself."]
    if step["unknown"]:
        notes.append(f"The channels' ranks are known in {counted(step['topics_asked'], 'topic')}.")
    if step["merged_recall"] is not None:
        deeper = step["merged_recall_fetched"]
        notes.append(
            f"Merged, what the channels have {depth_phrase(run, step)} reaches a recall of "
            f"{step['merged_recall']:.4f}"
            + ("" if deeper is None else f", and all that was fetched of them {deeper:.4f}")
            + (", over those topics." if step["unknown"] else ".")
        )
    if run.shows_gold:
        notes += [
            f"Topics where {row['channel']} had a paper and {following} lost it: "
            f"{listing(row['lost_next_topics'])}."
            for row in channels
            if row["lost_next"]
        ]
    return Grid(f"The channels of {step['step']}", [*header, "difference"], rows, notes)


def _difference(row: Row, name: str) -> str:
    value = parse_measure(row["measure"]).format(row[name], signed=True)
    return value if row["low"] is None else f"{value}{'*' * bool(row['lead'])} {interval_text(row)}"
