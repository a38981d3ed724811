"""The tables of means: overall, beside what others published, and cut by tag or topic."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bench_pipeline.config.benchmark import Published
from bench_pipeline.errors import InputError
from bench_pipeline.report.page.document import Aside, Block, Bullets, Folded, Paragraph
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables import scores as score_grids
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.measures.parameters import PARAMETERS
from bench_pipeline.scoring.series import ALL, EXTENDED
from bench_pipeline.wording import counted

MOST_TOPICS_TABLED = 60
_MOST_ROWS_UNFOLDED = 30
_MOST_CUT_ROWS = 1000


def results(run: StoredRun) -> Iterator[Block]:
    overall = score_grids.results_grid(run.scores)
    if run.spec.has_gold:
        yield overall
    figures = _figures(overall)
    repeats = []
    for basis in _bases(run)[1:]:
        grid = score_grids.results_grid(run.scores, basis)
        if _figures(grid) == figures:
            repeats.append(grid)
        elif any(row["topics"] for row in run.scores.results if row["basis"] == basis):
            yield grid
        else:
            yield _folded(grid, f"{grid.title}: there are none")
    if repeats:
        yield Folded("The other bases give the same figures", repeats)
    yield Folded("What the measures and bases mean", [Bullets(list(_definitions(run)))])
    if run.spec.published:
        note = Paragraph(
            "Others measured these, in their own settings. They are not from this run."
        )
        yield Aside("Published figures, for context", [note, *published_grids(run)])


def breakdowns(run: StoredRun) -> Iterator[Block]:
    for basis in _bases(run):
        grid = score_grids.cuts_grid(run.scores, basis)
        if len(grid.rows) > _MOST_CUT_ROWS:
            note = (
                f"The table is cut to its first {_MOST_CUT_ROWS:,} of {len(grid.rows):,} rows. "
                "All of them are in summary.json, which `bench-pipeline export` writes."
            )
            grid = replace(grid, rows=grid.rows[:_MOST_CUT_ROWS], notes=[note, *grid.notes])
        yield from _shown(grid, folded=basis != ALL)
    if 1 < len(run.topics) <= MOST_TOPICS_TABLED:
        grid = score_grids.topics_grid(run.topic_scores, ALL if run.spec.has_gold else EXTENDED)
        yield from _shown(grid, folded=not run.is_pooled)
    yield from _shown(score_grids.fill_grid(run.scores) if run.scores.fill else None)
    yield from _shown(score_grids.matching_grid(run.scores) if run.scores.matching else None)


def _shown(grid: Grid | None, *, folded: bool = False) -> Iterator[Block]:
    if grid is None or not grid.rows:
        return
    if folded or len(grid.rows) > _MOST_ROWS_UNFOLDED:
        yield _folded(grid, grid.title)
    else:
        yield grid


def _folded(grid: Grid, title: str) -> Folded:
    return Folded(title, [replace(grid, title="")])


def _bases(run: StoredRun) -> list[str]:
    return list(dict.fromkeys(row["basis"] for row in run.scores.results))


def _figures(grid: Grid) -> set[tuple[str, str, str]]:
    """But for Coverage, which only the basis `all` has."""
    cells = ((row[0], *cell) for row in grid.rows for cell in zip(grid.header, row, strict=True))
    return {cell for cell in cells if cell[1] != "Coverage"}


def _definitions(run: StoredRun) -> Iterator[str]:
    yield "Gold is the papers known to be relevant. Each figure is a mean of the topics' values."
    if run.is_pooled:
        yield (
            "A topic's ranking is a pool: the first result of each query, then the second, and "
            "so on, with repeats passed over."
        )
    for declaration in dict.fromkeys(parse_measure(name).declaration for name in run.measures):
        takes = f"@{declaration.takes[-1]}" if declaration.takes in ("k", "p", "r") else ""
        lower = "" if declaration.higher_is_better else " Lower is better."
        yield f"{declaration.name}{takes}: {declaration.definition}{lower}"
    for name in dict(one for text in run.measures for one in parse_measure(text).parameters):
        yield f"{name}: {PARAMETERS[name].meaning}".replace("`", "")
    if EXTENDED in _bases(run):
        yield "Gold and judgments: the frozen gold, and the papers that were judged after it."
    if "indexed" in _bases(run):
        yield "Indexed gold only: papers that the system does not hold are not counted against it."
        yield "Fully indexed topics only: just the topics of which the system holds all the gold."


def published_grids(run: StoredRun) -> list[Grid]:
    return [_published_grid(source, _chosen_topics(run)) for source in run.spec.published]


def _chosen_topics(run: StoredRun) -> str | None:
    """A note, if the run may have fewer topics than others measured."""
    topics, sample = counted(len(run.topics), "topic"), run.spec.sample
    if sample and (sample.skip or sample.topics <= len(run.topics)):
        return f"This run is a sample of {topics}, so do not compare it with figures for all."
    # The public copy's own spec may withhold the list.
    if run.records["gold"].spec.get("topics"):
        return (
            f"This run has only the {topics} that its spec lists. Compare it only with figures "
            "for the same topics."
        )
    return None


def _published_grid(source: Published, chosen_topics: str | None) -> Grid:
    values: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    # No more digits than were published.
    decimals = max((len(f"{one.value:g}".partition(".")[2]) for one in source.figures), default=0)
    for figure in source.figures:
        basis = score_grids.BASIS_TITLES.get(figure.basis, figure.basis).lower()
        setting = [basis] * (figure.basis != ALL) + [figure.group] * (figure.group != ALL)
        measure = figure.measure
        with suppress(InputError):
            measure = str(parse_measure(measure))
        values[figure.system, ", ".join(setting) or ALL][measure] = f"{figure.value:.{decimals}f}"
    labels = 2 if any(setting != ALL for _, setting in values) else 1
    measures = list(dict.fromkeys(measure for row in values.values() for measure in row))
    rows = [[*key[:labels], *(row.get(m, "") for m in measures)] for key, row in values.items()]
    header = [*["system", "over"][:labels], *measures]
    has_means = any(not figure.group.startswith("topic=") for figure in source.figures)
    notes = [note for note in (source.note, chosen_topics if has_means else None) if note]
    return Grid(source.source, header, rows, notes, labels)
