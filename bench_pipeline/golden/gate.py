"""`run_golden_evaluation`: try a ranker, and hold it to its floors."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench_pipeline.config.fields import BUILTIN
from bench_pipeline.errors import InputError
from bench_pipeline.formats.datasets.golden_set import GoldenSet, read_golden_set
from bench_pipeline.golden.floors import (
    ByQuery,
    RankerFloors,
    floors_beside,
    read_floors,
    write_floors,
)
from bench_pipeline.golden.harness import try_ranker
from bench_pipeline.golden.rankers import Ranker, choose_ranker
from bench_pipeline.scoring.scores import Scores
from bench_pipeline.scoring.series import ALL

STARTER_SET = BUILTIN / "starter" / "questions.yaml"


@dataclass(frozen=True, kw_only=True)
class GoldenResult:
    """Measures are named as they print, such as `nDCG@10`."""

    ranker: str
    """The one that ran."""
    about_ranker: str = field(repr=False)
    means: dict[str, float]
    random_order: dict[str, float]
    """The means to expect of a ranker that knows nothing."""
    floors: dict[str, float]
    """Empty if the ranker has none."""
    failures: list[str]
    """For each broken floor, the measure and the queries that fell most."""
    scores: Scores = field(repr=False)
    """The values by query and by domain, and the warnings."""
    queries: dict[str, str] = field(repr=False)
    """The text of each query, by its id."""
    description: str | None = field(repr=False)
    candidates: int = field(repr=False)
    duplicates: int = field(repr=False)
    floors_path: Path = field(repr=False)
    invalid_citations: str | None = field(default=None, repr=False)
    """A sentence that names the candidates that fail CitationValidity, and says why."""

    @property
    def passed(self) -> bool:
        return not self.failures

    def to_dict(self) -> dict[str, Any]:
        """The object that `golden --json` prints."""
        own = ("ranker", "means", "random_order", "floors", "failures", "passed", "queries")
        more = ("description", "candidates", "duplicates", "invalid_citations")
        return self.scores.to_dict() | {name: getattr(self, name) for name in (*own, *more)}


def run_golden_evaluation(
    path: str | os.PathLike[str] | None = None,
    ranker: str | Ranker = "auto",
    *,
    floors: str | os.PathLike[str] | None = None,
    floors_of: str | None = None,
    tighten: bool = False,
    model: str | None = None,
    download: bool = False,
) -> GoldenResult:
    """Score a ranker on a golden set (by default the starter questions), with no request.

    `ranker` is `keyword`, `embeddings`, `auto` (embeddings if they can run, else keyword), a
    function of a query and its candidates, or such a function's `module:name`. The keywords are
    the options of `bench-pipeline golden`. A broken floor does not raise: check `passed`.
    """
    path = STARTER_SET if path is None else Path(path)
    golden = read_golden_set(path)
    chosen = choose_ranker(ranker, model, download)
    floors_path = floors_beside(path) if floors is None else Path(floors)
    floors_name = floors_of or chosen.name
    if tighten:
        _check_tightening(floors_path, floors_name, chosen.name)
    held = _floors(floors_path, floors_name, required=bool(floors or floors_of) and not tighten)

    scores, candidates, duplicates, invalid_citations = try_ranker(golden, path, chosen)
    overall = [row for row in scores.results if row["group"] == ALL]
    # CitationValidity has no value where nothing was returned, which must not pass a floor.
    means = {row["measure"]: row["value"] or 0.0 for row in overall}
    by_query = _by_query(golden, scores)
    failures = held.failures(means, by_query)
    if tighten and not failures:
        held = held.tightened(means, by_query)
        write_floors(floors_path, floors_name, held)
    elif not held.floors:
        scores.warnings.append(
            f"{floors_name} has no floors, so nothing can fail. --tighten sets them."
        )
    return GoldenResult(
        ranker=chosen.name,
        about_ranker=chosen.about,
        means=means,
        random_order={row["measure"]: row["random_order"] for row in overall},
        floors=dict(held.floors),
        failures=failures,
        scores=scores,
        queries={topic: query.query for topic, query in golden.topics().items()},
        description=golden.description,
        candidates=candidates,
        duplicates=duplicates,
        floors_path=floors_path,
        invalid_citations=invalid_citations,
    )


def _check_tightening(path: Path, floors_name: str, ranker: str) -> None:
    if floors_name != ranker:
        raise InputError(
            f"{ranker} cannot tighten the floors of {floors_name}. Leave out --floors-of."
        )
    installed = not (BUILTIN.parents[1] / "pyproject.toml").exists()
    if installed and path.is_relative_to(BUILTIN):
        raise InputError(
            "The starter set's floors are part of the installed package. "
            "Keep your own with --floors FILE."
        )


def _floors(path: Path, ranker: str, *, required: bool) -> RankerFloors:
    rankers = read_floors(path).rankers
    held = rankers.get(ranker, RankerFloors())
    if required and not held.floors:
        others = f" It has floors for: {', '.join(rankers)}." if rankers else ""
        problem = f"has no floors for {ranker}" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}.{others} Check the name, or set them with --tighten.")
    return held


def _by_query(golden: GoldenSet, scores: Scores) -> ByQuery:
    """By a query's own id or else its text, since q1, q2 and so on shift when one is added."""
    topics = golden.topics()
    values: dict[str, dict[str, float]] = defaultdict(dict)
    for row in scores.per_topic:
        if row["value"] is not None:
            query = topics[row["topic"]]
            values[query.id or query.query][row["measure"]] = row["value"]
    return values
