"""Helpers for Arrow and NumPy columns, so that no work on hits needs a Python loop."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def whole(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    """One array, copied only if it is in several chunks."""
    if not isinstance(values, pa.ChunkedArray):
        return values
    return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()


def flags(values: pa.Array | pa.ChunkedArray) -> Flags:
    """A null is False."""
    if values.null_count == len(values):
        return np.zeros(len(values), np.bool_)
    values = whole(values)
    valid, true = values.buffers()
    bits = np.frombuffer(true, np.uint8, (values.offset + len(values) + 7) // 8)
    if values.null_count:
        bits = bits & np.frombuffer(valid, np.uint8, len(bits))
    # Ten times as fast as Arrow's own conversion.
    return np.unpackbits(bits, bitorder="little")[values.offset :][: len(values)].view(np.bool_)


def numbered(values: pa.Array | pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """Each value's number, from 0 in order of first appearance, and the distinct values."""
    coded = pc.dictionary_encode(whole(values), "encode")
    return coded.indices.to_numpy(), coded.dictionary


def numbered_runs(values: pa.Array | pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """`numbered`, and quicker where equal values mostly stand together, as a topic's hits do."""
    values = whole(values)
    starts = np.ones(len(values), np.bool_)
    starts[1:] = ~flags(pc.equal(values[1:], values[:-1]))
    numbers, distinct = numbered(values.filter(starts))
    return np.repeat(numbers, np.diff(np.flatnonzero(starts), append=len(values))), distinct


def encoded(*columns: pa.Array | pa.ChunkedArray) -> tuple[Ints, Ints]:
    """Number the distinct rows as they first appear: each row's number, each number's first row."""
    codes = np.zeros(len(columns[0]), dtype=np.int64)
    for place, column in enumerate(c for c in columns if c.null_count < len(c)):
        own = numbered(column)[0]
        codes = (numbered(pa.array(paired(codes, own)))[0] if place else own).astype(np.int64)
    return codes, np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def places_in(values: pa.Array | pa.ChunkedArray, known: pa.Array | pa.ChunkedArray) -> Ints:
    """Where each value first stands in `known`, or -1."""
    places: Ints = whole(pc.index_in(values, value_set=whole(known)).fill_null(-1)).to_numpy()
    return places


def paired(first: Ints, second: Ints) -> Ints:
    """One key that sorts as the two do. Both are from 0 to 2**31."""
    return (first.astype(np.int64) << 32) | second


def run_starts(keys: Ints) -> Flags:
    """Where a run of equal keys begins."""
    starts = np.ones(len(keys), dtype=np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def first_with_key(keys: Ints) -> Ints:
    """For each key, the index of the first that equals it."""
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    # Most keys stand alone, and are their own first.
    repeated = ~(starts & np.roll(starts, -1))
    order, starts = order[repeated], starts[repeated]
    first = np.arange(len(keys))
    first[order] = np.minimum.reduceat(order, np.flatnonzero(starts))[np.cumsum(starts) - 1]
    return first


def is_first(keys: Ints) -> Flags:
    found: Flags = first_with_key(keys) == np.arange(len(keys))
    return found


def count_within(runs: Ints, counted: Flags | None = None) -> Ints:
    """A running count of the rows, or of the `counted` ones, that starts again in each run."""
    steps = np.ones(len(runs), np.int32) if counted is None else counted.astype(np.int32)
    total = np.cumsum(steps, dtype=np.int32)
    before: Ints = np.maximum.accumulate((total - steps) * run_starts(runs))
    return total - before


def sorting_order(*keys: Ints) -> Ints | None:
    """The stable order by the first key, then the next; None if the rows are in it already."""
    tied = np.ones(max(len(keys[0]) - 1, 0), dtype=np.bool_)
    for key in keys:
        if (tied & (key[1:] < key[:-1])).any():
            return np.lexsort(keys[::-1])
        tied &= key[1:] == key[:-1]
    return None


def listed(rows: Ints, values: pa.Array, length: int) -> pa.Array:
    """A list column that holds each value in its row, in the order given; null where empty."""
    if not len(rows):
        return pa.nulls(length, pa.list_(values.type))
    if (order := sorting_order(rows)) is not None:
        values = values.take(order)
    counts = np.bincount(rows, minlength=length)
    offsets = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, values, mask=pa.array(counts == 0))


def with_columns(table: pa.Table, **columns: pa.Array | pa.ChunkedArray | Ints) -> pa.Table:
    """The table with these columns added or replaced."""
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


# `pa.array`, `to_numpy` and Python values as arguments all make Arrow import pandas, which takes
# longer than scoring a million hits. The functions below avoid that.


def to_arrow(numbers: NDArray[Any]) -> pa.Array:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def to_numpy(numbers: pa.Array, null: int | None = None) -> NDArray[Any]:
    """A read-only view. Without `null`, what stands in the place of a null is arbitrary."""
    if null is not None and numbers.null_count:
        numbers = numbers.fill_null(to_arrow(np.array([null])).cast(numbers.type)[0])
    kind = np.dtype(
        f"{'f' if pa.types.is_floating(numbers.type) else 'i'}{numbers.type.byte_width}"
    )
    if not len(numbers):
        return np.empty(0, kind)
    return np.frombuffer(numbers.buffers()[1], kind, len(numbers), numbers.offset * kind.itemsize)


def text_bytes(texts: pa.Array) -> tuple[NDArray[np.int32], bytes]:
    """The texts' bytes end to end, and the offsets that bound each."""
    if not len(texts):
        return np.zeros(1, np.int32), b""
    _, bounds, data = texts.buffers()
    offsets = np.frombuffer(bounds, np.int32, len(texts) + 1, texts.offset * 4)
    return offsets - offsets[0], data[int(offsets[0]) : int(offsets[-1])].to_pybytes()


def take(column: pa.ChunkedArray, rows: Ints) -> pa.Array:
    """Some rows, in ascending order. Arrow's own `take` would first copy the whole column."""
    starts = np.cumsum([0, *map(len, column.chunks)])
    parts = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    taken = [
        chunk.take(to_arrow(part - start))
        for chunk, part, start in zip(column.chunks, parts, starts, strict=False)
    ]
    return pa.concat_arrays(taken)
