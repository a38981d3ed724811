"""For each ranker, the lowest means that pass, and each query's values when those were set."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import AfterValidator, Field

from bench_pipeline.atomic import write_text
from bench_pipeline.config.fields import Model
from bench_pipeline.config.yaml_file import load_model
from bench_pipeline.errors import InputError
from bench_pipeline.scoring.measures.names import parse_measure

MEASURES = ("R@5", "nDCG@10", "RR", "CitationValidity")
MARGIN = 0.005
_QUERIES_NAMED = 3
_DECIMALS = 4
_ROUNDING = 1e-9
_HEADER = (
    "# Floors for `bench-pipeline golden`, rewritten by --tighten. `queries` holds each query's\n"
    "# values at that time, so that a failure can name the queries that fell.\n"
)

ByMeasure = Mapping[str, float]
ByQuery = Mapping[str, ByMeasure]


def _harness_measure(name: str) -> str:
    try:
        if (spelled := str(parse_measure(name))) in MEASURES:
            return spelled
    except InputError:
        pass
    raise ValueError(f"'{name}' is not one of {', '.join(MEASURES)}")


_Values = dict[
    Annotated[str, AfterValidator(_harness_measure)], Annotated[float, Field(ge=0, le=1)]
]


class RankerFloors(Model):
    floors: _Values = Field({}, description="By measure, the lowest mean that passes")
    queries: dict[str, _Values] = Field({}, description="Each query's values when last tightened")

    def failures(self, means: ByMeasure, by_query: ByQuery) -> list[str]:
        return [
            f"{measure} is {means[measure]:.4f}, under its floor of {floor:g}. "
            f"{self._worst_queries(measure, by_query)}"
            for measure, floor in self.floors.items()
            if means[measure] < floor - _ROUNDING
        ]

    def _worst_queries(self, measure: str, by_query: ByQuery) -> str:
        now = {query: values[measure] for query, values in by_query.items() if measure in values}
        falls = {
            query: (before, value)
            for query, value in now.items()
            if round(value, _DECIMALS) < (before := self.queries.get(query, {}).get(measure, 0))
        }
        if not falls:
            lowest = sorted(now, key=now.__getitem__)[:_QUERIES_NAMED]
            return f"Lowest: {'; '.join(f'{query} ({now[query]:.4f})' for query in lowest)}."
        worst = sorted(falls, key=lambda query: falls[query][1] - falls[query][0])
        named = ["{} ({:.4f} to {:.4f})".format(query, *falls[query]) for query in worst]
        return f"Fell most: {'; '.join(named[:_QUERIES_NAMED])}."

    def tightened(self, means: ByMeasure, by_query: ByQuery) -> "RankerFloors":
        just_under = {
            measure: math.floor(round((mean - MARGIN) * 1000, 6)) / 1000
            for measure, mean in means.items()
        }
        return RankerFloors(
            floors={name: max(new, self.floors.get(name, 0.0)) for name, new in just_under.items()},
            queries={
                query: {measure: round(value, _DECIMALS) for measure, value in values.items()}
                for query, values in by_query.items()
            },
        )


class FloorsFile(Model):
    version: Literal[1] = 1
    rankers: dict[str, RankerFloors] = Field({}, description="By the ranker's name")


def floors_beside(golden_set: Path) -> Path:
    return golden_set.with_name(f"{golden_set.stem}.floors.yaml")


def read_floors(path: Path) -> FloorsFile:
    return load_model(FloorsFile, path) if path.exists() else FloorsFile()


def write_floors(path: Path, ranker: str, floors: RankerFloors) -> None:
    """The other rankers' floors stay as they are."""
    content = FloorsFile(rankers=read_floors(path).rankers | {ranker: floors}).model_dump()
    text = yaml.safe_dump(
        content, sort_keys=False, default_flow_style=None, allow_unicode=True, width=math.inf
    )
    try:
        write_text(path, _HEADER + text)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Name another file with --floors."
        ) from None
