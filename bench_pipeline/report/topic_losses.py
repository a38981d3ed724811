"""Each topic's score, and the order of topics by how much a system loses on them."""

from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Floats, Ints, places_in
from bench_pipeline.report.gold_status import FOUND
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import ALL


def values_by_topic(run: StoredRun, system: str, measure: str, topics: list[str]) -> Floats:
    """For each of these topics, which need not be the run's; NaN where there is no value."""
    rows = run.partition.read("topic_metrics", ["measure", "basis", "topic", "value"], system)
    rows = rows.filter((pc.field("measure") == measure) & (pc.field("basis") == ALL))
    values = np.append(rows["value"].to_numpy(), np.nan)
    own: Floats = values[places_in(pa.array(topics, pa.string()), rows["topic"])]
    return own


def best_rival(run: StoredRun, system: str, measure: str) -> str | None:
    means = {name: run.means[name, measure]["value"] for name in run.systems if name != system}
    sign = 1 if parse_measure(measure).higher_is_better else -1
    scored = {name: sign * value for name, value in means.items() if value is not None}
    return max(scored, key=scored.__getitem__, default=None)


def gains(measure: str, ours: Floats, theirs: Floats | None) -> Floats:
    """Above 0 where ours is the better. With no other side, the better the higher."""
    difference = (ours if theirs is None else ours - theirs).round(12)
    return difference if parse_measure(measure).higher_is_better else -difference


def worst_first(gain: Floats) -> Ints:
    """Topics with no value come last, and ties stay in the benchmark's order."""
    return np.argsort(gain, kind="stable")


def topics_lost_most(run: StoredRun, most: int) -> tuple[str | None, list[str]]:
    """Where the focus system loses most to its best rival, with that rival's name.

    If it has none, or loses nowhere, those of its topics with a miss where it does worst.
    """
    topics, measure = list(run.topics), run.headline
    ours = values_by_topic(run, run.focus, measure, topics)
    if rival := best_rival(run, run.focus, measure):
        gain = gains(measure, ours, values_by_topic(run, rival, measure, topics))
        if lost := [topics[n] for n in worst_first(gain)[:most] if gain[n] < 0]:
            return rival, lost
    gold = run.partition.read("gold_status", ["topic", "status", "position"], run.focus)
    top = parse_measure(measure).k or np.inf
    missing = gold.filter((pc.field("status") != FOUND) | (pc.field("position") > top))
    missed = set(missing["topic"].to_pylist())
    worst = (topics[n] for n in worst_first(gains(measure, ours, None)))
    return None, list(islice(filter(missed.__contains__, worst), most))
