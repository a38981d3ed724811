"""How sure a mean is, and whether one system leads another."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, compress, product

import numpy as np

from bench_pipeline.arrays import Floats, Ints
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.scoring.bootstrap import percentile_intervals
from bench_pipeline.scoring.measures.formulas import logarithms
from bench_pipeline.scoring.measures.names import Measure, parse_measure
from bench_pipeline.scoring.power import detectable_difference, topics_needed
from bench_pipeline.scoring.randomization import p_value
from bench_pipeline.scoring.series import ALL, MeanValues, Row, TopicValues, key_of

LEVEL = 0.95
FEWEST_TOPICS = 10
MIN_TOPICS_FOR_LEAD = 50
TOO_FEW_TOPICS = f"an interval needs at least {FEWEST_TOPICS} topics"
UNTESTED: Row = {"p_value": None, "lead": False, "detectable": None, "topics_needed": None}

Pair = tuple[Floats, Floats, bool]

# One value reached by two sums can differ in its last bits, which is no win.
TIE = 1e-12


def mean_intervals(
    means: Sequence[Row], values: TopicValues, groups: Mapping[str, Ints]
) -> list[Row]:
    """The rows of the `metrics` table, each with its interval."""
    over_topics = {
        name: parse_measure(name).declaration.over_topics for name in {m["measure"] for m in means}
    }

    def sample(mean: Row) -> MeanValues:
        kind = over_topics[mean["measure"]]
        if mean["value"] is None or kind == "sum":
            return MeanValues(np.empty(0), mean["reason"] or "a sum has no interval")
        found = values[key_of(mean)][groups[mean["group"]]]
        return _sample(found if kind == "mean" else logarithms(found))

    rows = [
        {**mean, **interval, "topics": mean["topics"]}
        for mean, interval in zip(means, _intervals([*map(sample, means)], LEVEL), strict=True)
    ]
    for row in rows:
        if row["low"] is not None and over_topics[row["measure"]] == "geometric mean":
            row["low"], row["high"] = math.exp(row["low"]), math.exp(row["high"])
    return rows


def paired_differences(
    topics: Sequence[str],
    pairs: Sequence[Pair],
    margin: float | Sequence[float] = 0.0,
) -> list[Row]:
    """One family of comparisons, each of our values, theirs, and whether higher is better.

    A difference is our mean less theirs, over the topics where neither is NaN. With a `margin`, for
    all pairs or for each, `lead` and `p_value` are of a difference beyond it, either way.
    """
    return _family([(topics, _differences(ours, theirs), up) for ours, theirs, up in pairs], margin)


def paired_by_tag(
    topics: Sequence[str], pairs: Sequence[tuple[Row, Pair]], groups: Mapping[str, Ints]
) -> list[Row]:
    """Each pair, with its labels, within each group that has enough topics: a family of its own."""
    differences = [_differences(ours, theirs) for _, (ours, theirs, _) in pairs]
    keys, family = [], []
    for group, members in groups.items():
        if group == ALL or len(members) < FEWEST_TOPICS:
            continue
        names = [topics[number] for number in members.tolist()]
        for (key, (*_, higher_is_better)), whole in zip(pairs, differences, strict=True):
            if np.count_nonzero(~np.isnan(whole[members])) >= FEWEST_TOPICS:
                keys.append({"group": group, **key})
                family.append((names, whole[members], higher_is_better))
    return [key | row for key, row in zip(keys, _family(family), strict=True)]


def _family(
    pairs: Sequence[tuple[Sequence[str], Floats, bool]], margin: float | Sequence[float] = 0.0
) -> list[Row]:
    level = 1 - (1 - LEVEL) / max(1, len(pairs))
    intervals = _intervals([_sample(differences) for _, differences, _ in pairs], level)
    margins = np.broadcast_to(margin, len(pairs)).tolist()
    rows = []
    for pair, interval, beyond in zip(pairs, intervals, margins, strict=True):
        row = {**_outcomes(*pair), **interval, "family": len(pairs)}
        rows.append(row | _verdict(row, pair[1], beyond))
    return rows


def shows_lead(row: Row) -> bool:
    """Whether a comparison supports saying that one side is ahead. An untested one does not."""
    return bool(row.get("lead"))


def with_verdicts(pairs: Sequence[Row], values: TopicValues) -> list[Row]:
    """Rows that were stored with an interval alone, now tested as well."""
    return [pair | _verdict(pair, _differences(*_pair(pair, values)[:2])) for pair in pairs]


def focus_among(systems: Collection[str], named: str | None) -> str:
    """The named system if it is one of them, and else the first."""
    return named if named and named in systems else next(iter(systems))


def check_focus(focus: str | None, systems: Sequence[str]) -> str:
    if focus is not None and focus not in systems:
        raise InputError(f"The focus '{focus}' is not a system here. {suggestion(focus, systems)}")
    return focus_among(systems, focus)


def compare(
    means: Sequence[Row],
    values: TopicValues,
    topics: Sequence[str],
    measures: Sequence[Measure],
    focus: str,
    *,
    all_pairs: bool = False,
) -> list[Row]:
    """The rows of the `comparisons` table: the focus against each rival, where both have a mean.

    With `all_pairs`, the other systems against each other follow, in the same family.
    """
    reported = dict.fromkeys(
        key_of(row) for row in means if row["group"] == ALL and row["value"] is not None
    )
    systems = dict.fromkeys([focus, *(system for system, _, _ in reported)])
    sides = [two for two in combinations(systems, 2) if all_pairs or two[0] == focus]
    keys = [
        {"system": ours, "rival": theirs, "measure": str(measure), "basis": ALL}
        for measure, (ours, theirs) in product(measures, sides)
        if measure.is_mean and all((one, str(measure), ALL) in reported for one in (ours, theirs))
    ]
    keys = [key for key in keys if not np.isnan(np.subtract(*_pair(key, values)[:2])).all()]
    keys.sort(key=lambda key: key["system"] != focus)
    found = paired_differences(topics, [_pair(key, values) for key in keys])
    rows = [key | row | {"headline": False} for key, row in zip(keys, found, strict=True)]
    for measure in measures:
        if rivals := [r for r in rows if (r["system"], r["measure"]) == (focus, str(measure))]:
            closest = min if measure.higher_is_better else max
            closest(rivals, key=lambda row: row["difference"])["headline"] = True
    return rows


def compare_by_tag(
    overall: Sequence[Row], values: TopicValues, topics: Sequence[str], groups: Mapping[str, Ints]
) -> list[Row]:
    """The rows of the `tag_comparisons` table, from those of `comparisons`."""
    labels = ("system", "rival", "measure", "basis")
    pairs = [({name: row[name] for name in labels}, _pair(row, values)) for row in overall]
    return paired_by_tag(topics, pairs, groups)


def _pair(row: Row, values: TopicValues) -> Pair:
    theirs = values[row["rival"], row["measure"], row["basis"]]
    return values[key_of(row)], theirs, parse_measure(row["measure"]).higher_is_better


def _differences(ours: Floats, theirs: Floats) -> Floats:
    differences = ours - theirs
    return np.where(np.abs(differences) < TIE, 0.0, differences)


def _sample(differences: Floats) -> MeanValues:
    shared = differences[~np.isnan(differences)]
    return MeanValues(shared, None if len(shared) else "no topic has a value on both sides")


def _outcomes(topics: Sequence[str], differences: Floats, higher_is_better: bool) -> Row:
    gains = differences if higher_is_better else -differences
    return {
        "difference": _sample(differences).mean,
        "wins": list(compress(topics, (gains > 0).tolist())),
        "ties": list(compress(topics, (gains == 0).tolist())),
        "losses": list(compress(topics, (gains < 0).tolist())),
    }


def _verdict(row: Row, differences: Floats, margin: float = 0.0) -> Row:
    """A lead needs both the interval and the randomization test, at the same corrected level."""
    verdict = dict(UNTESTED)
    if row["low"] is None:
        return verdict
    alpha, shared = (1 - LEVEL) / row["family"], _sample(differences).values
    beyond = _differences(shared, np.copysign(margin, row["difference"]))
    verdict["p_value"] = p_value(beyond, alpha) if abs(row["difference"]) > margin else 1.0
    clear = row["low"] > margin or row["high"] < -margin
    verdict["lead"] = clear and not row["rough"] and verdict["p_value"] <= alpha
    if not (verdict["lead"] or margin):
        needed = topics_needed(shared, alpha)
        verdict["topics_needed"] = needed and max(needed, MIN_TOPICS_FOR_LEAD, len(shared) + 1)
        verdict["detectable"] = None if row["rough"] else detectable_difference(shared, alpha)
    return verdict


def _intervals(samples: Sequence[MeanValues], level: float) -> list[Row]:
    reasons = [
        sample.reason or (TOO_FEW_TOPICS if len(sample.values) < FEWEST_TOPICS else None)
        for sample in samples
    ]
    usable = [sample.values for sample, why in zip(samples, reasons, strict=True) if not why]
    ends = iter(percentile_intervals(usable, level))
    return [
        {
            "low": low,
            "high": high,
            "level": level,
            "rough": not reason and len(sample.values) < MIN_TOPICS_FOR_LEAD,
            "topics": len(sample.values),
            "reason": reason,
        }
        for sample, reason in zip(samples, reasons, strict=True)
        for low, high in [(None, None) if reason else next(ends)]
    ]
