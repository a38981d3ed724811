"""How much is judged, and how far systems and assessors agree, as tables."""

from dataclasses import replace

from bench_pipeline.report.judging.model_labels import corrected_grids
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.comparisons import (
    OUTCOMES,
    correction_notes,
    differences_grid,
)
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import DASH, number_or_dash

JUDGING_TABLES = (
    *("judged_shares", "top_overlap", "worst_case", "agreement"),
    *("extended_comparisons", "corrected_precision"),
)
_SOURCES = {"gold": "in the gold", "people": "by people", "model": "model-labelled"}
_RULE = (
    "Where people differ, the median grade counts, and of two middle grades the lower. A person's "
    "grade overrides a model's."
)


def judging_grids(run: StoredRun) -> list[Grid]:
    grids = [_shares(run), _overlap(run), extended_differences(run), _agreement(run)]
    return [grid for grid in (*grids, *corrected_grids(run)) if grid.rows]


def _shares(run: StoredRun) -> Grid:
    rows = run.rows("judged_shares")
    sources = {name: label for name, label in _SOURCES.items() if any(row[name] for row in rows)}
    cells = [
        [
            run.names[row["system"]],
            str(row["k"]),
            *(f"{row[name]:,}" for name in ("returned", *sources, "unjudged")),
            _share(row["returned"] - row["unjudged"], row["returned"]),
        ]
        for row in rows
    ]
    header = ["system", "top", "papers", *sources.values(), "unjudged", "judged"]
    note = "Papers are summed over the topics. An unjudged paper counts as not relevant."
    return Grid("How much of each top k is judged", header, cells, [note], labels=2)


def _overlap(run: StoredRun) -> Grid:
    rows = run.rows("top_overlap")
    cells = [
        [
            *(run.names[row[side]] for side in ("system", "rival")),
            *(f"{row[name]:,}" for name in ("shared", "only_system", "only_rival")),
            _share(row["shared"], in_either(row)),
        ]
        for row in rows
    ]
    header = ["system", "other", "in both", "system only", "other only", "overlap"]
    note = "Overlap is the papers that both have, divided by those that either has."
    return Grid(f"Overlap of the top {run.spec.judging.top}", header, cells, [note], labels=2)


def extended_differences(run: StoredRun) -> Grid:
    pairs = run.rows("extended_comparisons")
    labels = {"measure": [pair["measure"] for pair in pairs]}
    labels |= {side: [run.names[pair[side]] for pair in pairs] for side in ("system", "rival")}
    grid = differences_grid("Differences with the judgments (extended)", pairs, labels)
    if not any(pair["model_labelled"] for pair in pairs):
        return grid
    shown = grid.header.index(OUTCOMES) + 1
    note = "Model labels count here uncorrected, so these differences support no lead."
    return replace(
        grid,
        title=f"{grid.title[:-1]}, model-labelled)",
        header=grid.header[:shown],
        rows=[row[:shown] for row in grid.rows],
        notes=[note, *correction_notes(pairs[0])[:1]] if "p" in grid.header else [note],
    )


def _agreement(run: StoredRun) -> Grid:
    rows, aliases = [], dict[str, str]()

    def name(assessor: str) -> str:
        alias = aliases.setdefault(assessor, f"person {len(aliases) + 1}")
        return (assessor or "(not named)") if run.shows_results else alias

    for row in run.rows("agreement"):
        sides = [row["assessor"], row["other"]]
        rows.append(
            [
                *(["the model", "people, on the sample"] if row["of_model"] else map(name, sides)),
                f"{row['papers']:,}",
                f"{row['agreement']:.1%}",
                number_or_dash(row["kappa"], ".2f"),
                *(f"{row[side]:,}" for side in ("only_assessor", "only_other")),
            ]
        )
    header = ["assessor", "other", "papers", "agree", "kappa", "assessor only", "other only"]
    note = (
        "Agreement is on whether a paper is relevant. The last two columns count the papers that "
        "only one of the two found relevant."
    )
    return Grid("Agreement between assessors", header, rows, [note, _RULE], labels=2)


def in_either(row: Row) -> int:
    return int(row["shared"] + row["only_system"] + row["only_rival"])


def _share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{part * 1000 // whole / 10:.1f}%" if whole else DASH
