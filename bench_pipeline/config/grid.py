"""A system's `grid`: every combination of some of its options, each as a system of its own."""

import math
import re
from collections.abc import Mapping
from itertools import product
from typing import Any

from bench_pipeline.config.systems import SystemSettings

MOST_CONFIGURATIONS = 200

_LONGEST_NAME = 80
_PLAIN_VALUE = re.compile(r"[A-Za-z0-9._-]{1,30}")


def expanded(systems: Mapping[str, SystemSettings]) -> dict[str, SystemSettings]:
    """Each system with a grid is replaced by its configurations. Raises `ValueError`."""
    found: dict[str, SystemSettings] = {}
    for name, settings in systems.items():
        if not settings.grid:
            found[name] = settings
            continue
        for own, options in _configurations(name, settings).items():
            if own in systems or own in found:
                raise ValueError(f"the grid of '{name}' makes '{own}', which is taken. Rename one")
            changes = {"options": options, "grid": {}, "sweep": settings.sweep or name}
            found[own] = settings.model_copy(update=changes)
    for name, settings in found.items():
        if settings.sweep in found:
            raise ValueError(
                f"the `sweep` of '{name}' has the name of a system, '{settings.sweep}'. Rename one"
            )
    return found


def _configurations(name: str, settings: SystemSettings) -> dict[str, dict[str, Any]]:
    grid = settings.grid
    if settings.kind == "file" and "path" in grid:
        raise ValueError(
            f"the grid of '{name}' varies `path`, which is not an option. Give each run file an "
            f"entry of its own with `sweep: {name}`, and they are ranked together"
        )
    if (size := math.prod(map(len, grid.values()))) > MOST_CONFIGURATIONS:
        raise ValueError(
            f"the grid of '{name}' makes {size:,} configurations, and the most is "
            f"{MOST_CONFIGURATIONS}. List fewer values"
        )
    for key, values in grid.items():
        if len(set(map(repr, values))) < len(values):
            raise ValueError(f"the grid of '{name}' lists a value of `{key}` twice. List it once")
    labels = product(*(_labels(key, values) for key, values in grid.items()))
    names = [".".join([name, *parts]) for parts in labels]
    if max(map(len, names)) > _LONGEST_NAME:
        raise ValueError(
            f"the grid of '{name}' makes the name '{max(names, key=len)}', which is over "
            f"{_LONGEST_NAME} characters. Shorten the system's name, or vary fewer options"
        )
    configurations = {}
    for own, chosen in zip(names, product(*grid.values()), strict=True):
        options = settings.options
        for key, value in zip(grid, chosen, strict=True):
            options = _with_option(options, key.split("."), value, name)
        configurations[own] = options
    return configurations


def _labels(key: str, values: list[Any]) -> list[str]:
    """By value where that makes a name, and else by place in the list."""
    texts = ["_".join(map(str, one)) if isinstance(one, list) else str(one) for one in values]
    distinct = len({text.lower() for text in texts}) == len(texts)
    if not (distinct and all(map(_PLAIN_VALUE.fullmatch, texts))):
        texts = [f"no{number}" for number in range(1, len(values) + 1)]
    option = re.sub(r"[^A-Za-z0-9_-]", "_", key.rpartition(".")[2])
    return [f"{option}-{text}" for text in texts]


def _with_option(options: object, path: list[str], value: object, name: str) -> dict[str, Any]:
    if not isinstance(options, dict):
        raise ValueError(
            f"the grid of '{name}' sets `{'.'.join(path)}` within an option that has no keys. "
            "List whole values of that option"
        )
    key, *rest = path
    return {
        **options,
        key: _with_option(options.get(key, {}), rest, value, name) if rest else value,
    }
