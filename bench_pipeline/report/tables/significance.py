"""The table of means as papers print it: the best in bold, and leads as superscripts."""

from collections import defaultdict
from dataclasses import replace
from itertools import count, islice, product
from string import ascii_lowercase

from bench_pipeline.report.tables.comparisons import is_ahead
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.comparisons import shows_lead
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.scores import Scores
from bench_pipeline.scoring.series import ALL, Row
from bench_pipeline.wording import counted


def with_significance(grid: Grid, scores: Scores, pairs: list[Row]) -> Grid:
    """`grid` is the means on the basis of `pairs`, with a row for each system."""
    if not pairs or pairs[0].get("model_labelled"):
        return grid
    basis = pairs[0]["basis"]
    means = [row for row in scores.results if (row["basis"], row["group"]) == (basis, ALL)]
    systems = list(dict.fromkeys(row["system"] for row in means))

    def cell(system: str, measure: str) -> tuple[int, int]:
        return systems.index(system), grid.header.index(measure)

    words = ("".join(word) for size in count(1) for word in product(ascii_lowercase, repeat=size))
    letters = dict(zip(systems, islice(words, len(systems)), strict=True))
    every_pair = len({pair["system"] for pair in pairs}) > 1
    marks = defaultdict(list)
    for pair in filter(shows_lead, pairs):
        ours, theirs = pair["system"], pair["rival"]
        if every_pair:
            leader, other = (ours, theirs) if is_ahead(pair) else (theirs, ours)
            marks[cell(leader, pair["measure"])].append(letters[other])
        else:
            marks[cell(theirs, pair["measure"])].append("↓" if is_ahead(pair) else "↑")
    meaning = (
        f"↑ and ↓ mark a mean significantly better and worse than that of {pairs[0]['system']}"
    )
    if every_pair:
        meaning = "Letters name the systems that a mean is significantly better than"
        rows = zip(letters.values(), grid.rows, strict=True)
        grid = replace(grid, rows=[[f"({letter}) {row[0]}", *row[1:]] for letter, row in rows])
    notes = ["The best mean is in bold."]
    if any(pair["low"] is not None and not pair["rough"] for pair in pairs):
        notes.append(
            f"{meaning}, by both a paired bootstrap and a paired randomization test at 0.05, with "
            f"Bonferroni's correction for {counted(pairs[0]['family'], 'comparison')}."
        )
    compared = {pair["measure"] for pair in pairs}
    return replace(
        grid,
        notes=[*grid.notes, *notes],
        bold={cell(row["system"], name) for name in compared for row in _best(means, name)},
        marks={place: ",".join(sorted(found)) for place, found in marks.items()},
    )


def _best(means: list[Row], name: str) -> list[Row]:
    """All that print as the best does."""
    measure = parse_measure(name)
    rows = [row for row in means if row["measure"] == name and row["value"] is not None]
    best = (max if measure.higher_is_better else min)(row["value"] for row in rows)
    return [row for row in rows if measure.format(row["value"]) == measure.format(best)]
