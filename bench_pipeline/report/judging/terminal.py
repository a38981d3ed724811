"""What `run` prints of the judgments."""

from collections.abc import Mapping

from bench_pipeline.report.judging.sentences import next_step, worst_case_sentences
from bench_pipeline.report.judging.tables import JUDGING_TABLES, judging_grids
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.grid import paragraph, to_terminal
from bench_pipeline.scoring.series import Row


def judging_as_dict(run: StoredRun, labels: Mapping[str, str]) -> dict[str, list[Row]]:
    return {table: [{**labels, **row} for row in run.rows(table)] for table in JUDGING_TABLES}


def judging_text(run: StoredRun) -> str:
    """Nothing for a benchmark that nobody judges, where unjudged papers could overturn nearly any
    lead. Its report says so."""
    if run.spec.has_gold and not run.spec.judgments:
        return ""
    sentences = [*worst_case_sentences(run), next_step(run)]
    if not run.spec.has_gold and not len(run.table("judgments")):
        sentences.insert(0, "With no gold and no judgments there are no scores yet.")
    text = " ".join(filter(None, sentences))
    return "\n".join([*map(to_terminal, judging_grids(run)), *[paragraph(text)] * bool(text)])
