"""Asking a system's probe what a step holds."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, flags
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.identity.columns import table_to_papers
from bench_pipeline.identity.paper import Paper
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.search.before_spending import authorize_spending
from bench_pipeline.pipeline.search.fan_out import Answer, FanOut
from bench_pipeline.pipeline.search.queries import without_repeats
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.remedy import remedy
from bench_pipeline.scoring.funnel.steps import Presence
from bench_pipeline.scoring.rankings.from_pool import KeyedJudgments


def stored_probes(run: StageRun, system: str, gold: KeyedJudgments) -> Presence:
    """What the `coverage` stage was told."""
    rows = run.read("coverage", ["topic", "gold_id", "coverage"], system)
    sides = np.zeros((2, len(gold.topic)), np.bool_)
    for side, state in zip(sides, ("indexed", "not_indexed"), strict=True):
        side[gold.rows(rows)] = flags(pc.equal(rows["coverage"], state))
    return Presence.held(*sides)


def new_probes(
    run: StageRun, name: str, settings: SystemSettings, gold: pa.Table, wanted: Flags
) -> Presence:
    """Each distinct paper among the `wanted` is probed once."""
    chosen = gold.filter(wanted)
    papers, numbers = without_repeats(table_to_papers(chosen))
    run_systems = RunSystems(run, {name: settings}, run.warn)
    authorize_spending(run_systems, {name: []}, papers)
    fan_out, answers = FanOut(run, run_systems, "probes"), list[Answer[bool | None]]()
    unasked: list[Paper] = []
    probe = partial(run_systems.probe, name, unasked)
    fan_out.run_all([name], lambda _: answers.extend(fan_out.answers(name, papers, probe)))
    if unasked:
        run.warn(
            f"{name} was not probed for {len(unasked):,} papers, as the traced system "
            f"keeps its answers of {run.run_date}. Its step is not blamed for them. "
            "To ask anew, name the traced system in " + remedy("--refresh", "`refresh`") + "."
        )
    gold_ids = dict(zip(numbers, chosen["gold_id"].to_pylist(), strict=True))
    rows = [
        {"system": name, "gold_id": gold_ids[number], "present": answer.value, **answer.spending()}
        for number, answer in enumerate(answers)
    ]
    run.write_rows("trace_probes", rows)
    sides = np.zeros((2, len(gold)), np.bool_)
    for side, value in zip(sides, (True, False), strict=True):
        side[wanted] = [answers[number].value is value for number in numbers]
    return Presence.held(*sides)
