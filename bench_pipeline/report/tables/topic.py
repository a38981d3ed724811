"""One topic as tables: the gold's ranks, and the systems' results."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.report.topic_view import GoldPaper, Result, SystemResults, TopicView
from bench_pipeline.wording import DASH, clipped, counted

STEP_KEY = f"A number is a rank. {DASH} is absent, ? is unknown, and >N is not in the first N."


def gold_grids(view: TopicView, gold: Sequence[GoldPaper], longest: int) -> Iterator[Grid]:
    """The ranks on every system, and then those at each traced system's steps."""
    if not gold:
        return
    names = [clipped(one.paper.title, longest) for one in gold]
    rows = [
        [name, f"{one.grade:g}", *(str(one.outcomes[system]) for system in view.answers)]
        for name, one in zip(names, gold, strict=True)
    ]
    cut = f"These are {len(gold):,} of the topic's {len(view.gold):,} relevant papers."
    notes = [cut] * (len(gold) < len(view.gold))
    yield Grid(view.gold_heading, ["paper", "grade", *view.answers], rows, notes)
    for system in view.answers:
        outcomes = [one.outcomes[system] for one in gold]
        if steps := outcomes[0].steps:
            header = ["paper", *(step.label for step in steps), "lost at"]
            rows = [
                [name, *map(str, outcome.steps), outcome.lost_at or ""]
                for name, outcome in zip(names, outcomes, strict=True)
            ]
            yield Grid(f"Inside {system}", header, rows, [STEP_KEY])


def returned_grid(title: str, answer: SystemResults, longest: int) -> Grid:
    scored = any(result.score is not None for result in answer.results)
    header = [*["rank"] * answer.ranked, "grade", *["score"] * scored, "paper"]
    rows = [
        [
            *[str(result.rank)] * answer.ranked,
            "" if result.grade is None else f"{result.grade:g}",
            *["" if result.score is None else f"{result.score:.4g}"] * scored,
            clipped(result.paper.title, longest),
        ]
        for result in answer.results
    ]
    return Grid(title, header, rows, labels=len(header))


def side_by_side_grid(view: TopicView, systems: Sequence[str], longest: int) -> Grid:
    def cell(result: Result | None) -> str:
        if result is None:
            return ""
        grade = "" if result.grade is None else f"{'✓ ' * result.relevant}(grade {result.grade:g}) "
        return grade + clipped(result.paper.title, longest)

    lists = zip_longest(*(view.answers[system].results for system in systems))
    rows = [[str(rank), *map(cell, results)] for rank, results in enumerate(lists, start=1)]
    return Grid("What came back", ["rank", *systems], rows, labels=len(systems) + 1)


def extent(answer: SystemResults) -> str:
    if answer.failed:
        return "a request failed, so this topic is not scored"
    shown = len(answer.results)
    if not answer.ranked:
        some = f"{shown:,} of " * (shown < answer.length)
        return f"{some}{counted(answer.length, 'result')}, in no order"
    return f"the first {shown:,} of " * (shown < answer.length) + counted(answer.length, "result")
