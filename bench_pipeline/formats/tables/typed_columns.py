"""Tables whose columns have types: Parquet, DataFrames, and JSON that Arrow has parsed."""

from collections.abc import Callable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.formats.mapped_columns import UNREAD
from bench_pipeline.formats.records import text_array
from bench_pipeline.formats.tables.column_names import standard_table

_NUMBERS = ("rank", "score", "grade")


def typed_table(
    chosen: Mapping[str, list[int]], column_at: Callable[[int], pa.Array | pa.ChunkedArray]
) -> pa.Table:
    """`standard_table` of the chosen columns. All become text, but for ranks, scores and grades."""
    columns = {
        place: _as_read(column_at(place), field)
        for field, places in chosen.items()
        for place in places
    }
    return standard_table(chosen, columns)


def _as_read(column: pa.ChunkedArray, field: str) -> pa.Array | pa.ChunkedArray:
    numeric = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    if numeric and (field in _NUMBERS or field.startswith(UNREAD)):
        return column
    if field.startswith(UNREAD) and not pa.types.is_string(column.type):
        return text_array(column.to_pylist())
    if pa.types.is_float32(column.type) and (pc.max(column).as_py() or 0) >= 2**24:
        # Single precision has rounded these ids, so they are shown as the damage that they are.
        return text_array([value and f"{value:E}" for value in column.to_pylist()])
    if pa.types.is_floating(column.type) or pa.types.is_nested(column.type):
        return text_array(column.to_pylist())
    return column.cast(pa.string())
