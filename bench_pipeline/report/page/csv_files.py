"""The CSV files that hold in full what a report may have to cut."""

import io
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from bench_pipeline.report.stored_run import BATCH_ROWS, StoredRun
from bench_pipeline.report.tables.grid import escape_cell
from bench_pipeline.threads import worked_ahead

GOLD_STATUS = "gold-status.csv"
QUERIES = "queries.csv"
QUERY_CONTRIBUTIONS = "query-contributions.csv"
DEEP_PAPERS = "deep-rerun.csv"
SEARCHES = "searches.csv"
MATCH_REVIEW = "listed-pairs.csv"
STRATEGY_FILES = {
    f"strategy-{name}.csv": f"strategy_{name}" for name in ("lines", "gold", "terms", "changes")
}

CSV_FILES = {
    **STRATEGY_FILES,
    GOLD_STATUS: "gold_status",
    QUERIES: "queries",
    QUERY_CONTRIBUTIONS: "query_contributions",
    DEEP_PAPERS: "deep_papers",
    SEARCHES: "searches",
    MATCH_REVIEW: "match_review",
}
# Looser than `escape_cell`, which decides. Unicode classes would take long to compile each time.
_MAY_BE_LIVE = r"^[^!-~]*[-=+@\t\r]"


def csv_file(run: StoredRun, name: str) -> Iterator[bytes]:
    table = run.table(CSV_FILES[name])

    def lines(start: int) -> bytes:
        part, written = table.slice(start, BATCH_ROWS), io.BytesIO()
        # Taking the rows gives lists offsets of their own, which a slice does not.
        part = part.take(np.arange(len(part)))
        cells = {name: _as_cells(part[name].combine_chunks()) for name in part.column_names}
        options = pyarrow.csv.WriteOptions(include_header=not start)
        pyarrow.csv.write_csv(pa.table(cells), written, options)
        return written.getvalue()

    yield from worked_ahead(lines, range(0, len(table) or 1, BATCH_ROWS))


def rewritten(texts: pa.Array, pattern: str, rewrite: Callable[[str], str | None]) -> pa.Array:
    """Only the values that match go through Python."""
    chosen = pc.match_substring_regex(texts, pattern).fill_null(False)
    if not chosen.true_count:
        return texts
    values = [rewrite(text) for text in texts.filter(chosen).to_pylist()]
    return pc.replace_with_mask(texts, chosen, pa.array(values, pa.string()))


def _as_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        items = column.values
        if pa.types.is_struct(items.type):
            fields = (field.cast(pa.string()) for field in items.flatten())
            items = pc.binary_join_element_wise(*fields, ":")
        items = items.cast(pa.string())
        column = pc.binary_join(pa.ListArray.from_arrays(column.offsets, items), "; ")
    if column.type != pa.string():
        return column
    # Matching every value would take longer than writing it.
    firsts = pc.utf8_slice_codeunits(column, 0, 1).unique().drop_null().to_pylist()
    return column if all(map(str.isalnum, firsts)) else rewritten(column, _MAY_BE_LIVE, escape_cell)
