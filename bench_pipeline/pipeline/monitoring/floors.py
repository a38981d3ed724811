"""A spec's floors: the worst mean that passes, by system and measure."""

from collections.abc import Iterator

from bench_pipeline.lake.partition import Partition
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import ALL, Row

_WORST_TOPICS = 5
# A mean of 0.1, 0.2 and 0.3 must not break a floor of 0.2 in its last bit.
_ROUNDING = 1e-12


def broken_floors(partition: Partition, floors: dict[str, dict[str, float]]) -> list[str]:
    return list(broken_floors_by_key(partition, floors).values())


def broken_floors_by_key(
    partition: Partition, floors: dict[str, dict[str, float]]
) -> dict[str, str]:
    """A sentence for each broken floor, by its system, measure and value.

    A mean that is withheld or incomplete breaks its floor, since nothing shows that it holds.
    """
    means = {
        (row["system"], row["measure"]): row
        for row in partition.read("metrics").to_pylist()
        if row["basis"] == row["group"] == ALL
    }
    broken = {}
    for system, name, floor in floors_that_apply(partition, floors):
        measure = parse_measure(name)
        mean = means.get((system, str(measure)), {"value": None, "reason": "it was not scored"})
        key, bound = f"{system} {measure} {floor:g}", f"its floor of {floor:g}"
        if mean["value"] is None:
            broken[key] = f"{system}: {measure} has no value ({mean['reason']}) to meet {bound}."
        elif mean["incomplete"]:
            broken[key] = f"{system}: {measure} is incomplete, so it cannot meet {bound}."
        elif (floor - mean["value"]) * (1 if measure.higher_is_better else -1) > _ROUNDING:
            worst = ", ".join(_worst_topics(partition, mean, measure.higher_is_better))
            value = measure.format(mean["value"])
            broken[key] = f"{system}: {measure} is {value}, worse than {bound}. Worst on: {worst}."
    return broken


def floors_that_apply(
    partition: Partition, floors: dict[str, dict[str, float]]
) -> Iterator[tuple[str, str, float]]:
    for system in partition.record("metrics").systems:
        for measure, floor in floors.get(system, {}).items():
            yield system, measure, floor


def _worst_topics(partition: Partition, mean: Row, higher_is_better: bool) -> list[str]:
    rows = [
        row
        for row in partition.read("topic_metrics", system=mean["system"]).to_pylist()
        if (row["measure"], row["basis"]) == (mean["measure"], ALL) and row["value"] is not None
    ]
    rows.sort(key=lambda row: row["value"], reverse=not higher_is_better)
    return [row["topic"] for row in rows[:_WORST_TOPICS]]
