"""Scores laid out as tables for people."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bench_pipeline.report.tables.comparisons import (
    differences_grid,
    interval_notes,
    percent,
    with_interval,
)
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.report.tables.sweeps import sweep_grids
from bench_pipeline.scoring.bootstrap import RESAMPLES
from bench_pipeline.scoring.comparisons import (
    FEWEST_TOPICS,
)
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.scores import Scores
from bench_pipeline.scoring.series import ALL, EXTENDED, Row
from bench_pipeline.strategies.tree import inexact_translation
from bench_pipeline.wording import DASH, listing, number_or_dash

BASIS_TITLES = {
    ALL: "All gold",
    "indexed": "Indexed gold only",
    "fully_indexed": "Fully indexed topics only",
    EXTENDED: "Gold and judgments (extended)",
}
_OWN_GOLD = "Each system has its own gold here, so compare systems on all gold."
_MODEL_LABELS = "A model's labels count here, uncorrected. They support no lead."
_INCOMPLETE = "(incomplete): topics with a failed request are left out."


def grids_by_basis(scores: Scores) -> dict[str, Grid]:
    """The means on each basis that has something to say. The last notes why the others do not."""
    left_out = {basis: _nothing_new(scores, basis) for basis in _distinct(scores.results, "basis")}
    bases = [basis for basis, why in left_out.items() if not why]
    if has_only_judgments(scores):
        bases, left_out = [EXTENDED], {}
    grids = [results_grid(scores, basis) for basis in bases]
    grids[-1] = replace(grids[-1], notes=[*grids[-1].notes, *filter(None, left_out.values())])
    return dict(zip(bases, grids, strict=True))


def score_grids(scores: Scores, per_topic: bool = False) -> list[Grid]:
    """Every table that has something to say."""
    bases = grids_by_basis(scores)
    grids = [*bases.values(), *(cuts_grid(scores, basis) for basis in bases)]
    # On one topic a difference says no more than the two values.
    if any(pair["topics"] > 1 for pair in scores.comparisons):
        grids += [comparisons_grid(scores), tag_comparisons_grid(scores)]
    grids += sweep_grids(scores.sweeps, _names(scores))
    if any(row["required"] for row in scores.fill):
        grids.append(fill_grid(scores))
    if len(_distinct(scores.matching, "matched_by")) > 1 or any(
        row["matched_by"] == "title" for row in scores.matching
    ):
        grids.append(matching_grid(scores))
    if per_topic:
        grids += [topics_grid(scores, basis) for basis in bases if basis != "fully_indexed"]
        grids.append(outcomes_grid(scores))
    return [grid for grid in grids if grid.rows]


def has_only_judgments(scores: Scores) -> bool:
    """Whether no topic has relevant gold, and some have a relevant judgment."""
    return {row["basis"] for row in scores.results if row["topics"]} == {EXTENDED}


def _title(scores: Scores, basis: str) -> str:
    by_model = any(row.get("model_labelled") for row in scores.results if row["basis"] == basis)
    return BASIS_TITLES[basis] + ", model-labelled" * by_model


def _nothing_new(scores: Scores, basis: str) -> str | None:
    """Why a basis needs no tables of its own."""

    def figures(wanted: str) -> set[tuple[object, ...]]:
        columns = ("system", "measure", "group", "value", "topics")
        return {tuple(map(row.get, columns)) for row in scores.results if row["basis"] == wanted}

    if basis == ALL:
        return None
    if not any(topics for *_, topics in figures(basis)):
        return f"No topic counts on the basis `{basis}`."
    if figures(basis) <= figures(ALL):
        systems = _distinct([row for row in scores.results if row["basis"] == basis], "system")
        return f"On the basis `{basis}`, the figures of {listing(systems)} are those on all gold."
    if basis == "fully_indexed" and figures(basis) == figures("indexed"):
        return f"On the basis `{basis}`, the figures are those on `indexed`."
    return None


def results_grid(scores: Scores, basis: str = ALL, group: str = ALL) -> Grid:
    means = [row for row in scores.results if (row["basis"], row["group"]) == (basis, group)]
    title = _title(scores, basis) + ("" if group == ALL else f", {group}")
    notes = [] if basis in (ALL, EXTENDED) else [_OWN_GOLD]
    notes += [_MODEL_LABELS] * any(row.get("model_labelled") for row in means)
    return _means_grid(scores, title, means, ["system"], notes)


def cuts_grid(scores: Scores, basis: str = ALL) -> Grid:
    means = [row for row in scores.results if row["basis"] == basis and row["group"] != ALL]
    order = {group: place for place, group in enumerate(_distinct(means, "group"))}
    means.sort(key=lambda row: order[row["group"]])
    return _means_grid(scores, f"{_title(scores, basis)}, by tag", means, ["group", "system"], [])


def comparisons_grid(scores: Scores) -> Grid:
    return _pairs_grid(scores, scores.comparisons, [])


def tag_comparisons_grid(scores: Scores) -> Grid:
    note = f"Groups of {FEWEST_TOPICS} topics or more, corrected separately from the overall ones."
    grid = _pairs_grid(scores, scores.tag_comparisons, [note])
    return replace(grid, title=f"{grid.title}, by tag")


def _pairs_grid(scores: Scores, pairs: list[Row], notes: list[str]) -> Grid:
    if not pairs:
        return Grid("", [], [])
    names = _names(scores)
    starred = len(_distinct(pairs, "rival")) > 1 and "headline" in pairs[0]
    every_pair = len(_distinct(pairs, "system")) > 1
    labels: dict[str, list[str]] = {
        name: [pair[name] for pair in pairs] for name in ("group", "measure") if name in pairs[0]
    }
    if every_pair:
        labels["system"] = [names[pair["system"]] for pair in pairs]
    labels["rival"] = [
        names[pair["rival"]] + " *" * (starred and pair["headline"]) for pair in pairs
    ]
    title = "Differences between each two systems (system minus rival)"
    if not every_pair:
        title = f"Differences: {names[pairs[0]['system']]} minus each rival"
    notes = ["* marks the best rival on a measure."] * starred + notes
    return differences_grid(title, pairs, labels, notes)


def outcomes_grid(scores: Scores) -> Grid:
    rows = [
        [pair["measure"], pair["rival"], outcome, line]
        for pair in scores.comparisons
        if pair["headline"] and pair["topics"] > 1
        for outcome in ("wins", "losses")
        for line in textwrap.wrap(
            ", ".join(pair[outcome]), 50, break_long_words=False, break_on_hyphens=False
        )
    ]
    return Grid("Topics won and lost", ["measure", "best rival", "outcome", "topics"], rows, (), 4)


def fill_grid(scores: Scores) -> Grid:
    def cell(row: Row) -> str:
        share = parse_measure("Fill@1").format(row["share"])
        return share if row["reported"] or row["share"] is None else f"{share} (withheld)"

    names, cutoffs = _names(scores), _distinct(scores.fill, "k")
    rows = [
        [names[system], *map(cell, found)]
        for (system,), found in _grouped(scores.fill, ["system"]).items()
    ]
    header = ["system", *(f"Fill@{k}" for k in cutoffs)]
    required = [row["required"] for row in scores.fill if row["required"]]
    notes = [f"A value at k is withheld where Fill@k is under {share:g}." for share in required]
    return Grid("Share of topics whose list reaches each cutoff", header, rows, notes[:1])


def matching_grid(scores: Scores) -> Grid:
    matches = {(row["system"], row["matched_by"]): row["matches"] for row in scores.matching}
    tiers = {"pmid": "PMID", "doi": "DOI", "other": "other id", "title": "title"}
    rarer = {"folded_title": "folded title", "user": "by hand"}
    tiers |= {tier: rarer[tier] for tier in rarer if any(tier == used for _, used in matches)}
    rows = [
        [name, *(f"{matches.get((system, tier), 0):,}" for tier in tiers)]
        for system, name in _names(scores).items()
    ]
    header = ["system", *tiers.values()]
    return Grid("Relevant papers found at any rank, by what matched", header, rows)


def topics_grid(scores: Scores, basis: str = ALL) -> Grid:
    values = [row for row in scores.per_topic if row["basis"] == basis]
    counts = {(row["topic"], row["system"]): row for row in scores.gold_counts}
    probed = any(row["indexed"] is not None for row in scores.gold_counts)
    shown = ["relevant", *["indexed"] * probed] if counts else []
    if any(row["indexed"] is not None and row["unknown"] for row in scores.gold_counts):
        shown.append("unknown")
    names, measures = _names(scores), _distinct(values, "measure")
    rows = [
        [
            topic,
            names[system],
            *(number_or_dash(counts[topic, system][column]) for column in shown),
            *(parse_measure(measure).format(found.get(measure)) for measure in measures),
        ]
        for (topic,), of_topic in _grouped(values, ["topic"]).items()
        for (system,), of_system in _grouped(of_topic, ["system"]).items()
        for found in [{row["measure"]: row["value"] for row in of_system}]
    ]
    dashes = any(row["value"] is None for row in values)
    notes = [f"{DASH} not reached, undefined or withheld."] if dashes else []
    header = ["topic", "system", *shown, *measures]
    return Grid(f"{_title(scores, basis)}, by topic", header, rows, notes, labels=2)


def _means_grid(
    scores: Scores, title: str, means: list[Row], labels: list[str], notes: list[str]
) -> Grid:
    names, rows, fewer = _names(scores), [], False
    for label, found in _grouped(means, labels).items():
        usual = max(row["topics"] for row in found)
        fewer |= any(row["topics"] != usual for row in found)
        cells = [
            with_interval(row, "value") + ("" if row["topics"] == usual else f" n={row['topics']}")
            for row in found
        ]
        rows.append([*label[:-1], names[label[-1]], f"{usual:,}", *cells])
    if levels := [row["level"] for row in means if row.get("low") is not None]:
        notes = [f"{percent(levels[0])} bootstrap intervals, {RESAMPLES:,} resamples.", *notes]
    notes = [*notes, *interval_notes(means), *_dash_notes(means)]
    notes += ["n= gives the topics that have a value, where some have none."] * fewer
    notes += [_INCOMPLETE] * any(row["incomplete"] for row in means)
    fits = {row["system"]: fit for row in means if (fit := row.get("translation_fit"))}
    notes += [f"{name}: {inexact_translation(fit)}" for name, fit in fits.items()]
    return Grid(title, [*labels, "topics", *_distinct(means, "measure")], rows, notes, len(labels))


def _dash_notes(means: list[Row]) -> list[str]:
    dashes = _grouped([row for row in means if row["value"] is None], ["reason", "system"])
    systems: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (reason, system), rows in dashes.items():
        systems[", ".join(_distinct(rows, "measure")), reason].append(system)
    return [
        f"{DASH} {measures} of {listing(names)}: {reason}."
        for (measures, reason), names in systems.items()
    ]


def _names(scores: Scores) -> dict[str, str]:
    incomplete = {row["system"] for row in scores.results if row["incomplete"]}
    systems = _distinct(scores.results, "system")
    return {name: name + " (incomplete)" * (name in incomplete) for name in systems}


def _distinct(rows: Iterable[Row], column: str) -> list[str]:
    return list(dict.fromkeys(row[column] for row in rows))


def _grouped(rows: Iterable[Row], columns: Sequence[str]) -> dict[tuple[str, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return groups
