"""How a table is declared, and how data is held to its schema."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa


@dataclass(frozen=True)
class Table:
    name: str
    meaning: str
    columns: list[pa.Field]
    since: int = 1
    """The format version that added it. In a partition stored before that, it reads as empty."""

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema(self.columns)

    @cached_property
    def _empty(self) -> pa.Table:
        return self.schema.empty_table()

    def empty(self, columns: Sequence[str] | None = None) -> pa.Table:
        return self._empty if columns is None else self._empty.select(columns)

    def conform(self, data: pa.Table, columns: Sequence[str] | None = None) -> pa.Table:
        """Hold data to the schema, or to these columns of it."""
        schema = self.schema
        if columns is not None:
            schema = pa.schema([schema.field(name) for name in columns])
        return conform(data, schema, self.name)


def conform(data: pa.Table, schema: pa.Schema, table: str) -> pa.Table:
    """An optional column that the data lacks is all null."""
    present = set(data.column_names)
    arrays = [
        data[field.name] if field.name in present else pa.nulls(len(data), field.type)
        for field in schema
    ]
    for field, array in zip(schema, arrays, strict=True):
        if not field.nullable and array.null_count:
            raise ValueError(f"{table}.{field.name} is required, and has nulls")
    # It casts only the columns that are of another type.
    return pa.Table.from_arrays(arrays, schema=schema)
