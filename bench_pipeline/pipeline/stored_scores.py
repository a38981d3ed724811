"""A partition's values by topic, and its comparisons, as they are read back."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Floats
from bench_pipeline.lake.partition import Partition
from bench_pipeline.scoring.comparisons import (
    with_verdicts,
)
from bench_pipeline.scoring.series import TopicValues


def stored_comparisons(partition: Partition) -> pa.Table:
    """Format 1 stored no test, so its rows get theirs from the stored values of the topics."""
    table = partition.read("comparisons")
    if not table["lead"].null_count:
        return table
    topics = partition.read("topics", ["topic"])["topic"].to_pylist()
    values = stored_topic_values(partition, partition.record("metrics").systems, topics)
    return pa.Table.from_pylist(with_verdicts(table.to_pylist(), values), table.schema)


def stored_topic_values(
    partition: Partition, systems: Iterable[str], topics: list[str]
) -> TopicValues:
    values: dict[tuple[str, str, str], Floats] = {}
    for system in systems:
        table = partition.read("topic_metrics", ["measure", "basis", "topic", "value"], system)
        table = table.set_column(2, "topic", pc.index_in(table["topic"], pa.array(topics)))
        lists = table.group_by(["measure", "basis"], use_threads=False).aggregate(
            [("topic", "list"), ("value", "list")]
        )
        columns = lists.select(["measure", "basis", "topic_list", "value_list"]).columns
        for measure, basis, numbers, listed in zip(*columns, strict=True):
            series = values[system, measure.as_py(), basis.as_py()] = np.full(len(topics), np.nan)
            series[numbers.values.to_numpy()] = listed.values.to_numpy(zero_copy_only=False)
    return values
