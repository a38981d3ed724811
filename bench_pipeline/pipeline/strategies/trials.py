"""Which strategies a run has, and the known papers to test each on."""

from collections import defaultdict
from typing import NamedTuple

import pyarrow as pa

from bench_pipeline.identity.columns import table_to_papers
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.search.queries import queries_for
from bench_pipeline.pipeline.strategies.asking import Trial
from bench_pipeline.remedy import refresh_flag
from bench_pipeline.scoring.relevance import ANY_GRADE, is_relevant, relevant_rows
from bench_pipeline.scoring.series import Row
from bench_pipeline.strategies.reading import read_strategy
from bench_pipeline.strategies.tree import StrategyError


class KnownPaper(NamedTuple):
    row: Row
    pmids: list[str]
    is_relevant: bool


def known_papers(gold: pa.Table, min_grade: float) -> dict[str, list[KnownPaper]]:
    """By topic: all with a grade above 0, since a measure may have a `min_grade` of its own."""
    graded, papers = relevant_rows(gold, ANY_GRADE), defaultdict(list)
    relevant = is_relevant(graded["grade"], min_grade).tolist()
    for row, paper, flag in zip(graded.to_pylist(), table_to_papers(graded), relevant, strict=True):
        pmids = [value for kind, value in paper.identifiers() if kind == "pmid"]
        papers[row["topic"]].append(KnownPaper(row, pmids, flag))
    return papers


def trials_of(
    run: StageRun, tables: dict[str, pa.Table], papers: dict[str, list[KnownPaper]]
) -> list[Trial]:
    searches = {
        (row["system"], row["topic"], row["query_no"]): row
        for row in tables["searches"].to_pylist()
    }
    trials = []
    for name, settings in run.systems.items():
        if settings.kind != "pubmed":
            continue
        for query in queries_for(tables["topics"], tables["queries"], run.spec, name, settings):
            search = searches.get((name, query.topic, query.number))
            if not (query.verbatim and search and search["status"] == "ok"):
                continue
            try:
                strategy = read_strategy(query.text)
            except StrategyError:
                strategy = None
            if strategy is None or (search["sent"] == query.text != strategy.query):
                run.warn(
                    f"{name}: on {run.run_date} the strategy of topic '{query.topic}' went to "
                    "PubMed unread, as one term, so its figures mean nothing. "
                    + refresh_flag(name)
                    + " runs it line by line."
                )
                continue
            pmids = sorted({pmid for paper in papers[query.topic] for pmid in paper.pmids}, key=int)
            trials.append(Trial(name, query, strategy, pmids, search))
    _pair_versions(trials)
    return trials


def _pair_versions(trials: list[Trial]) -> None:
    """Where systems have different strategies for a topic, each is compared with the first."""
    first: dict[tuple[str, int], Trial] = {}
    for trial in trials:
        base = first.setdefault((trial.query.topic, trial.query.number), trial)
        if base.strategy.query != trial.strategy.query:
            trial.earlier = base
