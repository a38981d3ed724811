"""Paired differences as tables, and the words for intervals and verdicts."""

from collections.abc import Mapping, Sequence

from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.comparisons import (
    FEWEST_TOPICS,
    MIN_TOPICS_FOR_LEAD,
    TOO_FEW_TOPICS,
    shows_lead,
)
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.power import POWER
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import DASH

ROUGH = f"~ marks a rough interval, from under {MIN_TOPICS_FOR_LEAD} topics."
OUTCOMES = "wins/ties/losses"
_TOO_FEW = f"With under {FEWEST_TOPICS} topics there is no interval, and no lead can be shown."
_POWER = (
    f'With no lead, "detectable" is the true difference that these topics would show {POWER:.0%} '
    'of the time, and "needs" is about how many topics it would take to show the observed one.'
)


def differences_grid(
    title: str, pairs: Sequence[Row], labels: Mapping[str, Sequence[str]], notes: Sequence[str] = ()
) -> Grid:
    """One family of comparisons. `labels` has the columns that name the rows."""
    if not pairs:
        return Grid("", [], [])
    columns = {
        **labels,
        "difference": [with_interval(pair, "difference") for pair in pairs],
        "topics": [f"{pair['topics']:,}" for pair in pairs],
        OUTCOMES: [outcome_counts(pair) for pair in pairs],
    }
    notes = list(notes)
    if any(pair["low"] is not None for pair in pairs):
        columns["p"] = [p_text(pair) for pair in pairs]
        columns["verdict"] = [verdict_text(pair) for pair in pairs]
        notes += correction_notes(pairs[0])
    if any(pair["detectable"] or pair["topics_needed"] for pair in pairs):
        columns["detectable"] = [parse_measure(p["measure"]).format(p["detectable"]) for p in pairs]
        columns["needs"] = [rounded_topics(pair["topics_needed"]) for pair in pairs]
        notes.append(_POWER)
    notes += interval_notes(pairs)
    measures = dict.fromkeys(pair["measure"] for pair in pairs)
    if lower := [name for name in measures if not parse_measure(name).higher_is_better]:
        notes.append(f"Lower is better for {', '.join(lower)}.")
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Grid(title, list(columns), rows, notes, len(labels))


def correction_notes(pair: Row) -> list[str]:
    intervals = f"Paired bootstrap intervals at {percent(pair['level'])}"
    test = f"p of at most {1 - pair['level']:.2g} in a paired randomization test"
    widened = f": 95% widened for {pair['family']:,} comparisons" * (pair["family"] > 1)
    return [f"{intervals}{widened}.", f"A lead needs an interval that excludes 0, and {test}."]


def with_interval(row: Row, column: str) -> str:
    signed = column != "value"
    value = parse_measure(row["measure"]).format(row[column], signed=signed)
    return value if row.get("low") is None else f"{value} {interval_text(row, signed=signed)}"


def interval_text(row: Row, *, signed: bool = True) -> str:
    if row["low"] is None:
        return DASH
    measure = parse_measure(row["measure"])
    low, high = (measure.format(row[end], signed=signed) for end in ("low", "high"))
    return f"{'~' * bool(row['rough'])}[{low}, {high}]"


def outcome_counts(row: Row) -> str:
    return "/".join(str(len(row[outcome] or ())) for outcome in ("wins", "ties", "losses"))


def interval_notes(rows: Sequence[Row]) -> list[str]:
    rough = any(row.get("rough") for row in rows)
    too_few = any(row["reason"] == TOO_FEW_TOPICS for row in rows)
    return [f"{ROUGH} It cannot show a lead."] * rough + [_TOO_FEW] * too_few


def p_text(pair: Row) -> str:
    """The smallest are bounds, since sampling cannot tell them apart."""
    if (p := pair["p_value"]) is None:
        return DASH
    least = 1e-4
    while least > 1 - pair["level"]:
        least /= 10
    return f"<{least:.1g}" if p < least else f"{p:.2g}"


def rounded_topics(topics: int | None) -> str:
    """Rounded up to two digits, which is all that an estimate from one sample can give."""
    if topics is None:
        return DASH
    unit = 10 ** max(0, len(str(topics)) - 2)
    return "over 1,000,000" if topics > 10**6 else f"{-(-topics // unit) * unit:,}"


def percent(level: float) -> str:
    return f"{level * 100:.5g}%"


def is_ahead(pair: Row) -> bool:
    return bool((pair["difference"] > 0) == parse_measure(pair["measure"]).higher_is_better)


def verdict_text(pair: Row) -> str:
    if not shows_lead(pair):
        return "too few topics" if pair["low"] is None or pair["rough"] else "no clear lead"
    return "ahead" if is_ahead(pair) else "behind"
