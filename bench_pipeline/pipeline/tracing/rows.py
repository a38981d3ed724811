"""A system's steps as rows of the `trace` table, and back."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, flags, with_columns
from bench_pipeline.identity.columns import column
from bench_pipeline.lake.columns import count_column
from bench_pipeline.scoring.funnel.steps import Presence, Step
from bench_pipeline.scoring.rankings.from_pool import KeyedJudgments

HOLDS, RANKS = "holds", "ranks"
STEP = column("step", pa.string(), "The step's name in the trace", required=True)
STEP_COLUMNS = [
    STEP,
    count_column("step_no", "Its place in the trace, from 1"),
    column("kind", pa.string(), "`holds` or `ranks`", required=True),
]


def trace_rows(
    system: str, steps: Sequence[Step], gold: pa.Table, kept: Flags
) -> Iterator[pa.Table]:
    """For the `kept` rows of the gold."""
    keys = gold.select(["topic", "gold_id"])
    for number, step in enumerate(steps, start=1):
        for channel, one in step.channels.items():
            same = {"system": system, "step": step.name, "step_no": number, "channel": channel}
            same["kind"] = HOLDS if step.holds else RANKS
            yield with_columns(
                keys,
                **{name: pa.repeat(value, len(keys)) for name, value in same.items()},
                present=pa.array(one.present, mask=~(one.present | one.absent)),
                rank=pa.array(one.rank, mask=one.rank == 0),
                beyond=pa.array(one.beyond, mask=one.beyond == 0),
            ).filter(kept)


def steps_in(rows: pa.Table, gold: KeyedJudgments) -> list[Step]:
    """From one system's rows. A paper that has none gains nothing, so it is taken for absent."""
    steps: dict[str, Step] = {}
    lists = rows.group_by(["step", "kind", "channel"], use_threads=False).aggregate([])
    for name, kind, channel in zip(*lists.to_pydict().values(), strict=True):
        own = rows.filter((pc.field("step") == name) & (pc.field("channel") == channel))
        at, size = gold.rows(own), len(gold.topic)
        one = Presence(np.zeros(size, bool), np.ones(size, bool), *np.zeros((2, size), np.int64))
        one.present[at], one.absent[at] = flags(own["present"]), flags(pc.invert(own["present"]))
        one.rank[at], one.beyond[at] = (own[n].fill_null(0).to_numpy() for n in ("rank", "beyond"))
        steps.setdefault(name, Step(name, kind == HOLDS, {})).channels[channel] = one
    return list(steps.values())
