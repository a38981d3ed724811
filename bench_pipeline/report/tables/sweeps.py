"""The configurations of each sweep, ranked, and the two scores of picking the best."""

from collections.abc import Iterator, Mapping, Sequence

from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.comparisons import FEWEST_TOPICS
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row
from bench_pipeline.scoring.sweeps import FOLDS, SHUFFLES
from bench_pipeline.wording import DASH, counted, number_or_dash

_METHOD = (
    "The optimistic score is on the topics that chose the best. The cross-validated one picks on "
    f"{FOLDS - 1} of {FOLDS} parts of the topics and scores on the other, in turn, over {SHUFFLES} "
    "seeded shuffles: it is the one to publish."
)


def sweep_grids(rows: Sequence[Row], names: Mapping[str, str]) -> Iterator[Grid]:
    """Each sweep is ranked on its first measure."""
    for sweep, by_measure in _by_sweep(rows).items():
        measure, ranked = next(iter(by_measure.items()))
        cells = [
            [
                str(row["rank"]),
                names[row["system"]],
                parse_measure(measure).format(row["value"]),
                number_or_dash(row["picked"], ".0%"),
            ]
            for row in ranked
        ]
        note = (
            f"On the {counted(ranked[0]['topics'], 'topic')} that all of them answered. "
            '"picked" is the share of folds in which it was best on the other topics.'
        )
        header = ["rank", "configuration", measure, "picked"]
        yield Grid(f"The configurations of {sweep}", header, cells, [note], labels=2)
        best = [ranked[0] for ranked in by_measure.values()]
        cells = [
            [row["measure"], _winner(ranked, names), f"{row['topics']:,}", *_both_scores(row)]
            for row, ranked in zip(best, by_measure.values(), strict=True)
        ]
        notes = [_METHOD]
        if any(row["cross_validated"] is None for row in best):
            notes.append(f"{DASH} Cross-validation needs at least {FEWEST_TOPICS} topics.")
        header = ["measure", "best", "topics", "optimistic", "cross-validated"]
        yield Grid(f"Picking the best of {sweep}", header, cells, notes, labels=2)


def sweep_sentences(rows: Sequence[Row], names: Mapping[str, str]) -> Iterator[str]:
    for sweep, by_measure in _by_sweep(rows).items():
        measure, (best, *others) = next(iter(by_measure.items()))
        optimistic, held_out = _both_scores(best)
        ties = sum(row["rank"] == 1 for row in others)
        yield (
            f"Of the {1 + len(others):,} configurations of {sweep}, {names[best['system']]} is "
            f"best on {measure} with {optimistic}"
            + (f", level with {counted(ties, 'other')}." if ties else ".")
        )
        if best["cross_validated"] is None:
            yield "That is optimistic, and there are too few topics to cross-validate it."
        else:
            yield f"On topics that had no part in the choice, picking the best scores {held_out}."


def _winner(ranked: list[Row], names: Mapping[str, str]) -> str:
    level = sum(row["rank"] == 1 for row in ranked)
    return f"{level} tie" if level > 1 else names[ranked[0]["system"]]


def _both_scores(best: Row) -> list[str]:
    return [
        parse_measure(best["measure"]).format(best[one]) for one in ("value", "cross_validated")
    ]


def _by_sweep(rows: Sequence[Row]) -> dict[str, dict[str, list[Row]]]:
    found: dict[str, dict[str, list[Row]]] = {}
    for row in rows:
        found.setdefault(row["sweep"], {}).setdefault(row["measure"], []).append(row)
    return found
