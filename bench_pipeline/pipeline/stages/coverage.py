"""The `coverage` stage: which gold papers each system has indexed."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.identity.gold import papers_to_probe
from bench_pipeline.identity.paper import Paper
from bench_pipeline.lake.columns import (
    COVERAGE,
    GOLD_ID,
    SPENDING_COLUMNS,
    SYSTEM,
    TOPIC,
)
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table, conform
from bench_pipeline.net.client import Usage
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.search.before_spending import authorize_spending, validate_inputs
from bench_pipeline.pipeline.search.fan_out import Answer, FanOut
from bench_pipeline.pipeline.search.queries import queries_for, without_repeats
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.pipeline.search.suspects import Answered, flag_probes, report_suspects
from bench_pipeline.scoring.relevance import ANY_GRADE, relevant_rows

_STATES = {True: "indexed", False: "not_indexed", None: "unknown"}


def make_coverage(run: StageRun) -> Figures:
    gold = relevant_rows(run.read("resolved_gold"), ANY_GRADE)
    run_systems = RunSystems(run, run.systems, run.warn)
    probed = [
        name for name, one in run_systems.systems.items() if one.can_probe and run.spec.coverage
    ]
    papers, numbers = without_repeats(papers_to_probe(gold)) if probed else ([], [0] * len(gold))
    topics, texts = run.read("topics"), run.read("queries")
    # The searches are authorized too, so that no probe is paid for in a run that cannot finish.
    queries = {
        name: queries_for(topics, texts, run.spec, name, one) for name, one in run.systems.items()
    }
    if not all(map(run_systems.is_kept, run_systems.remote)):
        validate_inputs(run_systems, queries)
    authorize_spending(run_systems, queries, papers)
    tables = {}
    fan_out = FanOut(run, run_systems, "probes")

    def probe(name: str) -> None:
        stored = _stored_rows(run, name, gold)
        is_stored = stored["coverage"].is_valid().to_numpy(zero_copy_only=False)
        places = np.flatnonzero(~is_stored)
        wanted, own_numbers = np.unique(np.array(numbers, np.int64)[places], return_inverse=True)
        unanswered: list[Paper] = []
        ask = partial(run_systems.probe, name, unanswered)
        answers = list(fan_out.answers(name, [papers[number] for number in wanted], ask))
        new = _rows(name, gold.take(places), answers, own_numbers.tolist())
        rows = pa.concat_tables([stored.filter(is_stored), conform(new, stored.schema, "coverage")])
        rows = rows.take(np.argsort(np.append(np.flatnonzero(is_stored), places)))
        answered = [Answered(answer.usage.replies) for answer in answers]
        tables[name] = flag_probes(run_systems, name, rows, answered)
        if unanswered:
            run.warn(
                f"{name} keeps its answers of {run.run_date}, when it was not probed for "
                f"{len(unanswered):,} of the gold papers. Their coverage is unknown. "
                + run.how_to_ask(name)
            )

    fan_out.run_all(probed, probe)
    figures: Figures = {"gold graded above 0": len(gold)}
    for name in run.systems:
        if name in tables:
            figures[f"{name}: indexed"] = _count(tables[name], "indexed")
            figures[f"{name}: unknown"] = _count(tables[name], "unknown")
            run.write("coverage", tables[name])
            report_suspects(run, name, tables[name], "probes")
        else:
            run.write("coverage", _rows(name, gold, [Answer(None, Usage())], [0] * len(gold)))
    return figures


def _stored_rows(run: StageRun, name: str, gold: pa.Table) -> pa.Table:
    """For each gold paper the answer that stands, or a row of nulls."""
    schema = pa.schema([field.with_nullable(True) for field in run.schema("coverage")])
    blocks = (block.cast(schema) for block in run.previous("coverage", name) or ())
    rows = pa.concat_tables([schema.empty_table(), *blocks])
    is_final = pc.field("error").is_valid() if name in run.options.kept else pc.scalar(False)
    rows = rows.filter((pc.field("coverage") != "unknown") | is_final)
    if run.asks_again(name):
        rows = rows.filter(pc.field("suspect").is_null())
    keys, known = (
        pc.binary_join_element_wise(t["topic"], t["gold_id"], "\n") for t in (gold, rows)
    )
    return rows.take(pc.index_in(keys, known.combine_chunks()))


def _rows(
    name: str, gold: pa.Table, answers: Iterable[Answer[bool | None]], numbers: list[int]
) -> pa.Table:
    """A paper of several topics was probed once, so only its first row has what that took."""
    schema = STAGE.writes[0].schema
    firsts = [{"coverage": _STATES[answer.value], **answer.spending()} for answer in answers]
    unspent: dict[str, Any] = {"requests": 0, "replayed": 0, "cost": 0.0}
    own = pa.schema([field for field in schema if field.name not in ("system", "topic", "gold_id")])
    each = pa.Table.from_pylist([*firsts, *(row | unspent for row in firsts)], own)
    seen: set[int] = set()
    places = []
    for number in numbers:
        places.append(number + len(firsts) * (number in seen))
        seen.add(number)
    rows = each.take(pa.array(places, pa.int64()))
    keys = {
        "system": pa.repeat(name, len(gold)),
        "topic": gold["topic"],
        "gold_id": gold["gold_id"],
    }
    return pa.table(keys | dict(zip(rows.column_names, rows.columns, strict=True)))


def _count(rows: pa.Table, state: str) -> int:
    return int(pc.sum(pc.equal(rows["coverage"], state), min_count=0).as_py())


STAGE = Stage(
    make=make_coverage,
    purpose="Asks each system whether it has indexed each gold paper.",
    code_version=2,
    reads=("topics", "queries", "resolved_gold"),
    spec_keys=("coverage", "corpus", "systems"),
    writes=[
        Table(
            "coverage",
            "A row a system and gold paper of a topic with a grade above 0, as probed.",
            [
                SYSTEM,
                TOPIC,
                GOLD_ID,
                COVERAGE,
                *SPENDING_COLUMNS,
            ],
        )
    ],
)
