"""What `golden` prints."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from bench_pipeline.golden.floors import MEASURES
from bench_pipeline.golden.gate import GoldenResult
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.report.terminal.scores import grids_text
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import ALL, Row
from bench_pipeline.wording import clipped, counted, plain

if TYPE_CHECKING:
    from bench_pipeline.golden.crossref import DoiCheck

_QUERY_WIDTH = 48


def golden_as_dict(result: GoldenResult, checks: "Sequence[DoiCheck] | None") -> dict[str, Any]:
    dois = {} if checks is None else {"dois": [check._asdict() for check in checks]}
    return result.to_dict() | dois


def golden_text(result: GoldenResult, checks: "Sequence[DoiCheck] | None") -> str:
    dois = [] if checks is None else _doi_lines(checks)
    return "\n".join([grids_text(_grids(result)), *dois]) + "\n" * bool(dois)


def _doi_lines(checks: "Sequence[DoiCheck]") -> list[str]:
    tally = Counter("wrong" if check.is_wrong else check.status for check in checks)
    counts = ", ".join(f"{tally[name]:,} {name}" for name in ("confirmed", "unchecked", "wrong"))
    return [f"DOIs with their titles: {counts}."] + [
        plain(
            f"{'Wrong' if check.is_wrong else 'Unchecked'}: {check.doi} in "
            f"{', '.join(check.topics)}, given as '{check.title}': {check.detail}"
        )
        for check in checks
        if check.status != "confirmed"
    ]


def _grids(result: GoldenResult) -> list[Grid]:
    by_query = _pivot(result.scores.per_topic, "topic")
    by_group = _pivot(result.scores.results, "group")
    means = {result.ranker: by_group.pop(ALL), "random order": result.random_order}
    if result.floors:
        means["floor"] = result.floors
    queries = [
        [topic, clipped(result.queries[topic], _QUERY_WIDTH), *_cells(values)]
        for topic, values in by_query.items()
    ]
    domains = [
        [group.removeprefix("domain="), *_cells(values)] for group, values in by_group.items()
    ]
    size = (
        f"Queries: {len(queries):,}, with {counted(result.candidates, 'candidate')}, "
        f"including {counted(result.duplicates, 'duplicate')}."
    )
    grids = [
        Grid("By query", ["Id", "Query", *MEASURES], queries, labels=2),
        Grid("By domain", ["Domain", *MEASURES], domains),
        Grid(
            f"Means. Ranker: {result.ranker} ({result.about_ranker})",
            ["", *MEASURES],
            [[name, *_cells(values)] for name, values in means.items()],
            [size, *filter(None, [result.description, result.invalid_citations])],
        ),
    ]
    return [grid for grid in grids if grid.rows]


def _pivot(rows: Iterable[Row], column: str) -> dict[str, Mapping[str, float | None]]:
    values: dict[str, dict[str, float | None]] = defaultdict(dict)
    for row in rows:
        values[row[column]][row["measure"]] = row["value"]
    return dict(values)


def _cells(values: Mapping[str, float | None]) -> list[str]:
    return [parse_measure(name).format(values.get(name)) for name in MEASURES]
