"""The gold stage: what should be found, for which topics, and with which queries."""

import pyarrow.compute as pc

from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.pipeline.gold_inputs import GOLD, QUERIES, TOPICS, Inputs, read_inputs
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.past_questions import as_asked_then
from bench_pipeline.pipeline.search.queries import queries_for
from bench_pipeline.pipeline.search.strategy_checks import check_strategies
from bench_pipeline.scoring.relevance import ANY_GRADE, is_relevant


def make_gold(run: StageRun) -> Figures:
    tables = read_inputs(run.project, run.spec, run.warn)._asdict()
    inputs = Inputs(**as_asked_then(run.partition, run.state, tables, run.warn))
    if pc.any(inputs.queries["verbatim"]).as_py():
        # Here, since the look-ups come before the stage that checks what is to be searched.
        for name in sorted(run.systems.keys() - run.options.standing):
            asked = queries_for(inputs.topics, inputs.queries, run.spec, name, run.systems[name])
            check_strategies(name, run.systems[name], asked)
    for name, table in inputs._asdict().items():
        run.write(name, table)
    return {
        "topics": len(inputs.topics),
        "queries": len(inputs.queries),
        "judgments": len(inputs.gold),
        "graded above 0": int(is_relevant(inputs.gold["grade"], ANY_GRADE).sum()),
    }


STAGE = Stage(
    make=make_gold,
    purpose="Reads the gold list, the topics and the frozen queries.",
    code_version=2,
    spec_keys=("gold", "topics", "topic_files", "cutoff", "sample"),
    also_follows=("corpus", "resolve", "min_grade"),
    writes=[GOLD, TOPICS, QUERIES],
)
