"""A past date keeps the topics and queries that its answers belong to. The judgments may change."""

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.errors import InputError
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.run_state import RunState
from bench_pipeline.pipeline.partition_run.answers import answered_partition
from bench_pipeline.remedy import refresh_command
from bench_pipeline.wording import Warn

_CUTOFF = ("cutoff", "cutoff_is_year")


def as_asked_then(
    partition: Partition, state: RunState, tables: dict[str, pa.Table], warn: Warn
) -> dict[str, pa.Table]:
    """The tables of the gold stage, held to the questions that were asked, if any answers stand."""
    then = answered_partition(partition) if state.pinned else None
    if then is None or not then.is_intact("gold"):
        return tables
    old = {row["topic"]: row for row in then.read("topics").to_pylist()}
    new = {row["topic"]: row for row in tables["topics"].to_pylist()}
    refresh = refresh_command(partition.benchmark, partition.run_date, state.systems)
    advice = "To ask as the spec is now: " + refresh + "."
    if not old.keys() & new.keys():
        raise InputError(f"None of the benchmark's topics was asked on {then.run_date}. " + advice)
    topics = [
        new.get(topic, row) | {key: row[key] for key in _CUTOFF} for topic, row in old.items()
    ]
    asked = pc.field("topic").isin(list(old))
    # A system that is new here, or is asked anew, may bring wordings of its own.
    others = pa.array(set(state.systems) - set(state.options.standing), pa.string())
    is_free = pc.field("only_for").isin(others)
    before, now = then.read("queries"), tables["queries"].filter(asked)
    queries = pa.concat_tables([before.filter(~is_free), now.filter(is_free)])
    reworded = {row[0] for row in _rows(queries) ^ _rows(now)}
    reworded |= {row["topic"] for row in topics if row != new.get(row["topic"], row)}
    day = partition.run_date
    for found, what in (
        (new.keys() - old.keys(), f"Topics that were not asked on {day} are left out"),
        (reworded & new.keys(), f"Topics keep the queries and cutoffs that were sent on {day}"),
        (
            old.keys() - new.keys(),
            f"Topics of {day} that are no longer in the benchmark are not scored",
        ),
    ):
        if found:
            warn(f"{what}: {len(found):,}, such as {min(found)}. " + advice)
    return tables | {
        "gold": tables["gold"].filter(asked),
        "topics": pa.Table.from_pylist(topics, tables["topics"].schema),
        "queries": queries,
    }


def _rows(queries: pa.Table) -> set[tuple[str, ...]]:
    columns = queries.select(["topic", "query_no", "text", "only_for"]).to_pydict().values()
    return set(zip(*columns, strict=True))
