"""The order of a report."""

from collections.abc import Callable, Iterable

from bench_pipeline import __version__
from bench_pipeline.report.page.document import Block, Document, Section
from bench_pipeline.report.sections.checks import notices
from bench_pipeline.report.sections.contributions import contributions, deep_rerun
from bench_pipeline.report.sections.databases import databases_compared
from bench_pipeline.report.sections.differences import differences, sweeps
from bench_pipeline.report.sections.finding import finding
from bench_pipeline.report.sections.funnel import loss_funnel, topics_side_by_side
from bench_pipeline.report.sections.judging import what_is_judged
from bench_pipeline.report.sections.limitations import limitations
from bench_pipeline.report.sections.match_review import matches_to_review
from bench_pipeline.report.sections.misses import every_miss, where_the_gold_went
from bench_pipeline.report.sections.provenance import frozen_queries, reproduction
from bench_pipeline.report.sections.recall import recall
from bench_pipeline.report.sections.results import breakdowns, results
from bench_pipeline.report.sections.strategies import strategies
from bench_pipeline.report.sections.trend import trend
from bench_pipeline.report.sections.usage import speed_and_cost
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.topic_titles import topic_titles
from bench_pipeline.wording import counted

_SECTIONS: list[tuple[str, str, Callable[[StoredRun], Iterable[Block]]]] = [
    ("results", "Results", results),
    ("databases", "Databases compared", databases_compared),
    ("sweeps", "Configurations", sweeps),
    ("recall", "Recall", recall),
    ("comparisons", "Differences", differences),
    ("judged", "What is judged", what_is_judged),
    ("fates", "Where the gold went", where_the_gold_went),
    ("strategies", "The strategy, line by line", strategies),
    ("funnel", "Where it was lost", loss_funnel),
    ("side-by-side", "Topics lost most", topics_side_by_side),
    ("usage", "Speed and cost", speed_and_cost),
    ("breakdowns", "Breakdowns", breakdowns),
    ("contributions", "Contributions", contributions),
    ("deep", "The deep re-run", deep_rerun),
    ("misses", "Every miss", every_miss),
    ("review", "Matches to review", matches_to_review),
    ("over-time", "Trend", trend),
    ("limitations", "Limitations", limitations),
    ("queries", "Frozen queries", frozen_queries),
    ("reproduce", "To run it again", reproduction),
]


def compose(run: StoredRun) -> Document:
    sections = [Section(name, title, list(blocks(run))) for name, title, blocks in _SECTIONS]
    return Document(
        title=run.spec.title or run.benchmark,
        facts=[
            f"Run of {run.run_date}",
            counted(len(run.topics), "topic"),
            counted(len(run.relevant_gold), "relevant paper") if run.spec.has_gold else "no gold",
            counted(len(run.systems), "system"),
        ],
        description=run.spec.description,
        notices=notices(run),
        topic_titles=topic_titles(run),
        finding=finding(run),
        sections=[section for section in sections if section.blocks],
        footer=f"{run.benchmark}, run of {run.run_date}. Written by bench-pipeline {__version__}.",
    )
