"""The quick forms against Arrow's own, on sliced and chunked columns."""

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from bench_pipeline.arrays import flags, numbered, numbered_runs


def columns(values, kind):
    chunks = st.lists(st.tuples(st.lists(values, max_size=20), st.integers(0, 11)), max_size=3)
    return chunks.map(
        lambda parts: pa.chunked_array([pa.array(one, kind)[cut:] for one, cut in parts], kind)
    )


@given(columns(st.none() | st.booleans(), pa.bool_()))
def test_flags_are_true_only_where_the_column_is(column):
    assert flags(column).tolist() == [value is True for value in column.to_pylist()]


@given(columns(st.sampled_from([None, "", "a", "b"]), pa.string()))
def test_numbering_by_runs_gives_the_same_numbers(column):
    (numbers, distinct), (expected, known) = numbered_runs(column), numbered(column)
    assert (numbers.tolist(), distinct) == (expected.tolist(), known)
