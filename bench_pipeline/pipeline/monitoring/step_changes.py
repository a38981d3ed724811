"""The funnels of two run dates side by side, which shows the step that has changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bench_pipeline.lake.partition import Partition
from bench_pipeline.scoring.series import Row

_SAME_ON_BOTH = ("step", "cutoff", "relevant")
_GOLD = ["topic", "gold_id", "grade"]


class StepChanges(NamedTuple):
    rows: list[Row]
    """A row a step, and under it a row a channel. A count that is not known in full is None."""
    notes: list[str]
    """Why a traced system has no rows."""


def step_changes(before: Partition, after: Partition, systems: Sequence[str]) -> StepChanges:
    found = StepChanges([], [])
    for system in systems:
        then, now = (_rows(one, "funnel", system) for one in (before, after))
        if then and now and _are_alike(then, now) and _gold(before) == _gold(after):
            found.rows.extend(_paired(before, after, then, now))
        elif then or now:
            why = (
                "its trace, the cutoff, the gold or the topics answered differ between the dates"
                if then and now
                else f"it was not traced on {(after if then else before).label}"
            )
            found.notes.append(f"The steps of {system} are not compared: {why}.")
    return found


def _rows(partition: Partition, table: str, system: str) -> list[Row]:
    if partition.condition("losses") != "current":
        return []
    return [row for row in partition.read(table).to_pylist() if row["system"] == system]


def _are_alike(then: list[Row], now: list[Row]) -> bool:
    return all([row[key] for row in then] == [row[key] for row in now] for key in _SAME_ON_BOTH)


def _gold(partition: Partition) -> set[tuple[object, ...]]:
    return set(zip(*partition.read("resolved_gold", _GOLD).to_pydict().values(), strict=True))


def _paired(before: Partition, after: Partition, then: list[Row], now: list[Row]) -> Iterator[Row]:
    system = now[0]["system"]
    had, has = (
        {(row["step"], row["channel"]): row for row in _rows(one, "funnel_channels", system)}
        for one in (before, after)
    )
    for old, new in zip(then, now, strict=True):
        place = {"system": system, "step": new["step"], "cutoff": new["cutoff"]}
        yield place | {
            "channel": None,
            "present_before": _if_known(old, old["present"]),
            "present_after": _if_known(new, new["present"]),
            "lost_before": old["lost"],
            "lost_after": new["lost"],
        }
        for key in (key for key in has if key in had and key[0] == new["step"]):
            yield place | {
                "channel": key[1],
                "present_before": _of_channel(had[key]),
                "present_after": _of_channel(has[key]),
                "lost_before": None,
                "lost_after": None,
            }


def _if_known(step: Row, count: int) -> int | None:
    """Two dates ask about different misses, so counts of those alone cannot be compared."""
    return None if step["unknown"] else count


def _of_channel(channel: Row) -> int | None:
    """A channel has a score only where its ranks are known in every topic."""
    return None if channel["value"] is None else int(channel["found"])
