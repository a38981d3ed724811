"""The search summary, as `run` prints it."""

from dataclasses import replace

from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables import databases as tables
from bench_pipeline.report.tables.grid import to_terminal


def databases_text(run: StoredRun) -> str:
    if len(run.systems) < 2 or not (total := tables.overall_totals(run)):
        return ""
    grid = tables.summary_grid(run, total, about=())
    notes = [*grid.notes, tables.prisma_sentence(run, total), *tables.smallest_set_sentences(total)]
    return to_terminal(replace(grid, notes=notes))
