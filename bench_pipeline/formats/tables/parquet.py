"""Parquet tables, of which only the columns in use are read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from bench_pipeline.errors import InputError
from bench_pipeline.formats.mapped_columns import UNREAD
from bench_pipeline.formats.opening import MAX_BYTES, DataFile, read_bytes, read_head
from bench_pipeline.formats.records import Records, Role
from bench_pipeline.formats.tables.column_names import (
    DETAILS,
    LIST_OF_PAPERS,
    choose_columns,
    plain_name,
    unread_column_warnings,
)
from bench_pipeline.formats.tables.typed_columns import typed_table

MAX_ROWS = 100_000_000


@contextmanager
def open_parquet(path: Path) -> Iterator[pq.ParquetFile]:
    read_head(path)
    with path.open("rb") as raw:
        gzipped = raw.read(4) != b"PAR1"
    try:
        with pq.ParquetFile(pa.py_buffer(read_bytes(path)) if gzipped else path) as file:
            yield file
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise InputError(
            f"{path} is a damaged or incomplete Parquet file. Fetch or write it again."
        ) from None


def read_columns(file: pq.ParquetFile, names: list[str], path: Path) -> pa.Table:
    groups = [file.metadata.row_group(group) for group in range(file.metadata.num_row_groups)]
    size = sum(
        chunk.total_uncompressed_size
        for group in groups
        for chunk in map(group.column, range(group.num_columns))
        if chunk.path_in_schema.partition(".")[0] in names
    )
    if file.metadata.num_rows > MAX_ROWS or size > MAX_BYTES:
        raise InputError(
            f"{path} passes the limit of {MAX_ROWS:,} rows or {MAX_BYTES // 10**6:,} MB. Split it."
        )
    return file.read(columns=names)


def read(file: DataFile, role: Role) -> Records:
    path = file.path
    with open_parquet(path) as parquet:
        names = parquet.schema_arrow.names
        chosen = {
            field: places
            for field, places in choose_columns(names, role, file).items()
            if not _is_bulky(field, parquet.schema_arrow.field(places[0]).type)
        }
        used = dict.fromkeys(names[place] for places in chosen.values() for place in places)
        stored = read_columns(parquet, list(used), path)
        table = typed_table(chosen, lambda place: stored[names[place]])
    rows, warnings = range(1, stored.num_rows + 1), unread_column_warnings(names, role, file)
    return Records(path, table, lambda: rows, "row", warnings=warnings)


def _is_bulky(field: str, kind: pa.DataType) -> bool:
    """Vectors and the like are not worth reading to see whether they are decisions."""
    is_list = LIST_OF_PAPERS.fullmatch(plain_name(field.removeprefix(UNREAD)))
    return (
        (field.startswith(UNREAD) or field in DETAILS) and pa.types.is_nested(kind) and not is_list
    )
