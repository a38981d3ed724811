"""Where traced systems lost the gold, and what came back in the topics lost most."""

from collections.abc import Iterator

from bench_pipeline.report.charts.chart import Chart, LegendEntry
from bench_pipeline.report.charts.plots import Stack, stacks_panel
from bench_pipeline.report.gold_status import FOUND, STATUS_LABELS
from bench_pipeline.report.page.document import Block, Folded, Paragraph
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.funnel import depth_phrase, funnel_grids, funnels, unblamed
from bench_pipeline.report.tables.topic import gold_grids, side_by_side_grid
from bench_pipeline.report.topic_losses import topics_lost_most
from bench_pipeline.report.topic_view import GoldPaper, TopicView, topic_views
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import clipped, counted

# With these limits the section stays under 200 kB, however large the run.
_TOPICS, _SYSTEMS, _GOLD_PAPERS, _LONGEST = 10, 4, 15, 140

_LEFT = LegendEntry("not yet lost", STATUS_LABELS[FOUND].colour)
_LOST = LegendEntry("lost at this step", STATUS_LABELS["indexed_not_retrieved"].colour)
_EARLIER = LegendEntry("lost before it", STATUS_LABELS["after_cutoff"].colour)
_UNBLAMED = LegendEntry("missed, with no step to blame", STATUS_LABELS["not_retrieved"].colour)


def loss_funnel(run: StoredRun) -> Iterator[Block]:
    for number, (system, steps) in enumerate(funnels(run).items(), start=1):
        yield _chart(run, f"funnel-{number}", system, steps)
        yield from funnel_grids(run, system, steps)


def _chart(run: StoredRun, name: str, system: str, steps: list[Row]) -> Chart:
    other, earlier, stacks = sum(unblamed(run, system).values()), 0, []
    for step in steps:
        left = step["relevant"] - other - earlier - step["lost"]
        parts = [(_LEFT, left), (_LOST, step["lost"]), (_EARLIER, earlier), (_UNBLAMED, other)]
        stacks.append(Stack(step["step"], f"{step['lost']:,} lost", parts))
        earlier += step["lost"]
    title = f"{run.names[system]}: where relevant papers were lost"
    note = f"A paper is missed unless it ends {depth_phrase(run, steps[-1])}."
    if any(step["rescued"] for step in steps):
        note += " One that a later step rescues is not yet lost."
    legend = [_LEFT, _LOST, _EARLIER, *[_UNBLAMED] * bool(other)]
    return Chart(name, title, [stacks_panel(stacks)], legend, [note])


def topics_side_by_side(run: StoredRun) -> Iterator[Block]:
    if not run.shows_results:
        return
    rival, topics = topics_lost_most(run, _TOPICS)
    if not topics:
        return
    where = f"loses most to {rival}" if rival else "does worst"
    yield Paragraph(
        f"The {counted(len(topics), 'topic')} where {run.focus} {where} on {run.headline}. "
        "`bench-pipeline browse` shows every topic in this way."
    )
    systems = list(dict.fromkeys(filter(None, [run.focus, rival, *run.systems])))[:_SYSTEMS]
    for view in topic_views(run, topics, with_fields=False):
        blocks: list[Block] = [*gold_grids(view, _missed_first(view, run.focus), _LONGEST)]
        if (results := side_by_side_grid(view, systems, _LONGEST)).rows:
            blocks.append(results)
        yield Folded(_heading(run, view, systems[: 1 + bool(rival)]), blocks)


def _missed_first(view: TopicView, system: str) -> list[GoldPaper]:
    ranks = {one.gold_id: one.outcomes[system].rank or float("inf") for one in view.gold}
    return sorted(view.gold, key=lambda one: -ranks[one.gold_id])[:_GOLD_PAPERS]


def _heading(run: StoredRun, view: TopicView, systems: list[str]) -> str:
    measure = parse_measure(run.headline)
    scores = (f"{n} {measure.format(view.answers[n].scores.get(run.headline))}" for n in systems)
    words = view.title or next((query["text"] for query in view.queries), "")
    about = f": {clipped(words, _LONGEST)}" if words and words != view.topic else ""
    return f"{clipped(view.topic, _LONGEST)}{about} ({', '.join(scores)})"
