"""Columns of text, joined and rewritten without a Python loop over every row."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import whole


def joined_text(separator: str, *parts: str | pa.Array | pa.ChunkedArray) -> pa.Array:
    """Null where any part is."""
    texts = (part if isinstance(part, str) else whole(part).cast(pa.string()) for part in parts)
    return pc.binary_join_element_wise(*texts, separator)


def rewritten(texts: pa.Array, pattern: str, rewrite: Callable[[str], str | None]) -> pa.Array:
    """Only the values that match go through Python."""
    if texts.null_count == len(texts):
        return texts
    chosen = pc.match_substring_regex(texts, pattern).fill_null(False)
    if not chosen.true_count:
        return texts
    values = [rewrite(text) for text in texts.filter(chosen).to_pylist()]
    return pc.replace_with_mask(texts, chosen, pa.array(values, pa.string()))
