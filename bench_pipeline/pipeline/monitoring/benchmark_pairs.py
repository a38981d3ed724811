"""Two benchmarks that share topics, set against each other. Each keeps its own gold and rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from bench_pipeline.arrays import Floats
from bench_pipeline.errors import InputError
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.partition_run.fingerprints import affecting_results
from bench_pipeline.pipeline.stored_scores import stored_topic_values
from bench_pipeline.scoring.comparisons import Pair, paired_by_tag, paired_differences
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import ALL, MeanValues, Row, groups_of
from bench_pipeline.wording import listing

_NOT_OF_THE_SCORES = {
    *("title", "description", "credit", "redistribute", "published", "notes", "deep", "systems"),
    *("measures", "focus", "all_pairs", "floors", "schedule", "baseline", "max_cost"),
}


@dataclass(frozen=True)
class BenchmarkPair:
    """A difference is the second benchmark's mean less the first's."""

    first: Partition
    second: Partition
    overall: list[Row]
    by_tag: list[Row]
    notes: list[str]


def pair_benchmarks(first: Partition, second: Partition) -> BenchmarkPair:
    ours, theirs = (
        {row["topic"]: row for row in one.read("topics", ["topic", "title", "tags"]).to_pylist()}
        for one in (first, second)
    )
    if not (topics := [topic for topic in ours if topic in theirs]):
        raise InputError(
            f"{first} and {second} have no topic in common: one has {listing([*ours])}, and the "
            f"other {listing([*theirs])}. Choose two benchmarks with the same topic ids."
        )
    pairs = _pairs(
        first, second, _values(first, [*ours], topics), _values(second, [*theirs], topics)
    )
    found = paired_differences(topics, [pair for _, pair in pairs])
    overall = [{"group": ALL, **key, **row} for (key, _), row in zip(pairs, found, strict=True)]
    groups = groups_of([ours[one]["tags"] + theirs[one]["tags"] for one in topics], len(topics))
    by_tag = paired_by_tag(topics, pairs, groups)
    sides = {(key["system"], key["measure"]): pair[:2] for key, pair in pairs}
    for row in (*overall, *by_tag):
        after, before = (
            side[groups[row["group"]]] for side in sides[row["system"], row["measure"]]
        )
        paired = ~np.isnan(after - before)
        row["before"], row["after"] = (MeanValues(side[paired]).mean for side in (before, after))
    notes = [*_topic_notes(ours, theirs, topics), *_setting_notes(first, second, overall)]
    return BenchmarkPair(first, second, overall, by_tag, notes)


def _values(
    partition: Partition, own: list[str], shared: list[str]
) -> dict[tuple[str, str], Floats]:
    """By system and measure, wherever the run reports a mean on all gold."""
    values = stored_topic_values(partition, partition.record("metrics").systems, own)
    numbers = {topic: number for number, topic in enumerate(own)}
    chosen = [numbers[topic] for topic in shared]
    return {
        (row["system"], row["measure"]): values[row["system"], row["measure"], ALL][chosen]
        for row in partition.read("metrics").to_pylist()
        if row["basis"] == row["group"] == ALL and row["value"] is not None
        if parse_measure(row["measure"]).is_mean
    }


def _pairs(
    first: Partition,
    second: Partition,
    before: dict[tuple[str, str], Floats],
    after: dict[tuple[str, str], Floats],
) -> list[tuple[Row, Pair]]:
    pairs: list[tuple[Row, Pair]] = []
    for system, measure in filter(after.__contains__, before):
        sides = after[system, measure], before[system, measure]
        if not np.isnan(sides[0] - sides[1]).all():
            key = {"system": system, "measure": measure}
            pairs.append((key, (*sides, parse_measure(measure).higher_is_better)))
    if not pairs:
        has = [
            " on ".join(listing([*dict.fromkeys(key[n] for key in side)]) for n in (0, 1))
            for side in (before, after)
        ]
        raise InputError(
            f"{first} scored {has[0]}, and {second} scored {has[1]}. Run both with a system and a "
            "measure in common."
        )
    return pairs


def _topic_notes(ours: dict[str, Row], theirs: dict[str, Row], shared: list[str]) -> Iterator[str]:
    if len(shared) < max(len(ours), len(theirs)):
        yield (
            f"Only the {len(shared):,} topics that both have are compared, of {len(ours):,} and "
            f"{len(theirs):,}."
        )
    if other := [one for one in shared if ours[one]["title"] != theirs[one]["title"]]:
        yield (
            f"The question differs in {len(other):,} of the {len(shared):,} topics "
            f"({listing(other)}). Topics are paired by id: check that these are the same topics."
        )


def _setting_notes(first: Partition, second: Partition, rows: list[Row]) -> Iterator[str]:
    one, other = first.record("metrics"), second.record("metrics")
    keys = [key for key in one.spec | other.spec if key not in _NOT_OF_THE_SCORES]
    if differing := [f"`{key}`" for key in keys if one.spec.get(key) != other.spec.get(key)]:
        yield f"The specs differ in {', '.join(differing)}."
    if first.run_date != second.run_date:
        yield "The runs are of different dates, so a live index may also have changed."
    systems = list(dict.fromkeys(row["system"] for row in rows))
    if left := [name for name in one.systems | other.systems if name not in systems]:
        yield f"Not compared, since only one of the runs has a score for them: {listing(left)}."
    for name in systems:
        if affecting_results(one.systems[name]) != affecting_results(other.systems[name]):
            yield f"The settings of {name} differ between the runs."
    for name, partition in product(systems, (first, second)):
        if any(partition.read("metrics", ["incomplete"], name)["incomplete"].to_pylist()):
            yield f"{name} is incomplete in {partition}; its failed topics are not compared."
