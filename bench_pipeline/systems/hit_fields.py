"""What a hit says besides which paper it is: a score, a snippet and other named fields."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from bench_pipeline.arrays import flags, whole
from bench_pipeline.lake.columns import HIT_FIELD_COLUMNS

LONGEST_TEXT = 1000
"""Longer text is cut, since every hit is stored."""


def stored_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The score as a number and all else as text. A score that is no number stays as text."""
    stored: dict[str, Any] = {}
    for name, value in fields.items():
        if value is not None:
            number = _number(value) if name == "score" else None
            stored[str(name)] = _text(value) if number is None else number
    return stored


def field_columns(given: Mapping[int, Mapping[str, Any]], count: int) -> dict[str, pa.Array]:
    """The columns of `hits` that hold the fields of some of its rows; none if there are none."""
    if not any(given.values()):
        return {}
    rows = [stored_fields(given.get(row, {})) for row in range(count)]
    scores = [row.pop("score") if type(row.get("score")) is float else None for row in rows]
    snippets = [row.pop("snippet", None) for row in rows]
    columns = (scores, snippets, [list(row.items()) or None for row in rows])
    return {
        field.name: pa.array(values, field.type)
        for field, values in zip(HIT_FIELD_COLUMNS, columns, strict=True)
    }


def named_fields(texts: pa.Table) -> pa.Array:
    """Columns of text as the one column `fields`, less their nulls."""
    values = pa.concat_arrays([whole(column) for column in texts.columns])
    by_row = np.arange(len(values)).reshape(texts.num_columns, len(texts)).T
    given = flags(values.is_valid())[by_row]
    offsets = np.concatenate([[0], np.cumsum(given.sum(axis=1))]).astype(np.int32)
    names = pa.array(texts.column_names).take(np.nonzero(given)[1])
    return pa.MapArray.from_arrays(offsets, names, values.take(by_row[given]))


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _text(value: object) -> str:
    text = " … ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    # Half of a surrogate pair, as in a snippet that was cut by bytes, cannot be stored.
    return text[:LONGEST_TEXT].encode(errors="replace").decode()
