"""How much of each ranking has a grade, and whether the rest could matter."""

from collections.abc import Iterator

from bench_pipeline.report.judging.sentences import next_step, worst_case_sentences
from bench_pipeline.report.judging.tables import judging_grids
from bench_pipeline.report.page.document import Block, Paragraph
from bench_pipeline.report.stored_run import StoredRun


def what_is_judged(run: StoredRun) -> Iterator[Block]:
    is_judged = run.spec.judgments or not run.spec.has_gold
    if not is_judged and run.has_only_sets:
        return  # A set has no top.
    yield from map(Paragraph, worst_case_sentences(run))
    yield from judging_grids(run)
    if run.shows_results and (step := next_step(run)):
        yield Paragraph(step)
