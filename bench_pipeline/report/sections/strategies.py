"""Each Boolean strategy, line by line."""

from collections.abc import Iterator

from bench_pipeline.report.page.document import Block, Folded, Heading, Paragraph
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.strategies import (
    OVERFITTING_NOTE,
    StrategyView,
    compares_versions,
    findings_grids,
    lines_grid,
    strategy_summary,
    strategy_views,
    translation_grid,
)
from bench_pipeline.wording import counted

_MOST_UNFOLDED, _LONGEST = 2, 400


def strategies(run: StoredRun) -> Iterator[Block]:
    views = strategy_views(run) if run.shows_gold else []
    if views:
        yield Paragraph(OVERFITTING_NOTE)
    for view in views:
        if len(views) > _MOST_UNFOLDED:
            yield Folded(view.title, list(_blocks(view)))
        else:
            yield from [Heading(view.title), *_blocks(view)]


def versions_finding(run: StoredRun) -> Iterator[str]:
    for row in run.rows("strategy_changes") if compares_versions(run) and run.shows_gold else ():
        yield (
            f"From {row['rival']} to {row['system']}, the search gains "
            f"{counted(len(row['gained']), 'known paper')} and loses {len(row['lost']):,}."
        )
        yield f"The records to screen go from {row['rival_hits']:,} to {row['hits']:,}."


def _blocks(view: StrategyView) -> Iterator[Block]:
    yield Paragraph(strategy_summary(view))
    yield lines_grid(view, _LONGEST)
    yield from findings_grids(view, _LONGEST)
    if view.is_translated:
        yield translation_grid(view)
