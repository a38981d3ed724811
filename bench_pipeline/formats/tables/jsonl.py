"""JSON Lines, a JSON array, or indented objects: an object a row."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from bench_pipeline.errors import InputError
from bench_pipeline.formats.mapped_columns import mapped, no_such_column
from bench_pipeline.formats.opening import HEAD_BYTES, DataFile, read_utf8
from bench_pipeline.formats.records import Records, Role, text_array
from bench_pipeline.formats.tables.api_records import NESTING_KEYS, flat_rows
from bench_pipeline.formats.tables.column_names import (
    LIST_OF_PAPERS,
    choose_columns,
    header_strength,
    meaning_of,
    place_of,
    plain_name,
    standard_table,
    unread_column_warnings,
)
from bench_pipeline.formats.tables.csv import COLUMNAR_FROM
from bench_pipeline.formats.tables.topic_rows import one_topic_a_row
from bench_pipeline.formats.tables.typed_columns import typed_table

_BATCH = 4_000
_OPEN_LINE = re.compile(rb"\s*\{(?:[^\n]*[{\[,:])?[ \t]*\n")

Numbered = tuple[int, dict[str, Any]]


def parse_json(data: bytes, path: Path, line: int = 1) -> Any:
    # Unlike orjson, it takes NaN and half a surrogate pair, which Python's own writer makes.
    try:
        return json.loads(data.decode())
    except RecursionError:
        raise InputError(
            f"{path}, line {line}: nested past the limit of about 1,000 levels. Flatten it."
        ) from None
    except ValueError as error:
        line += getattr(error, "lineno", 1) - 1
        raise InputError(
            f"{path}, line {line}: not valid JSON ({getattr(error, 'msg', 'too long a number')}). "
            "Fix it, or export the file again."
        ) from None


def json_objects(file: DataFile) -> tuple[Iterator[Numbered], str]:
    """Each object with its number, and what that number counts."""
    path, data = file.path, read_utf8(file)
    if data[:1000].lstrip().startswith(b"["):
        # Semantic Scholar answers with null for a paper that it does not know.
        listed: Iterator[Any] = ({} if value is None else value for value in parse_json(data, path))
        return _checked(enumerate(listed, 1), path, "record"), "record"
    if _OPEN_LINE.match(data, 0, HEAD_BYTES):
        return _checked(_indented(data, path), path, "line"), "line"
    values = (
        (number, parse_json(line.rstrip(), path, number))
        for number, line in enumerate(io.BytesIO(data), 1)
        if not line.isspace()
    )
    return _checked(values, path, "line"), "line"


def _indented(data: bytes, path: Path) -> Iterator[tuple[int, Any]]:
    """One object or, as jq prints them, several that each end at the left margin."""
    line = 1
    with suppress(ValueError, RecursionError):
        yield line, json.loads(data.decode())
        return
    for part in re.split(rb"(?<=\n\})(?=\s*\{)", data):
        yield line + part[: part.find(b"{")].count(b"\n"), parse_json(part, path, line)
        line += part.count(b"\n")


def _checked(values: Iterator[tuple[int, Any]], path: Path, unit: str) -> Iterator[Numbered]:
    for number, value in values:
        if not isinstance(value, dict):
            raise InputError(
                f'{path}, {unit} {number}: not an object. Write each paper as {{"pmid": "123"}}.'
            )
        yield number, value


def read(file: DataFile, role: Role) -> Records:
    path = file.path
    flat = _flat_table(file) if role == "run" and path.stat().st_size >= COLUMNAR_FROM else None
    if flat is None:
        return _by_row(file, role)
    table = typed_table(choose_columns(flat.column_names, role, file), flat.column)
    warnings = unread_column_warnings(flat.column_names, role, file)
    return Records(path, table, lambda: _by_row(file, role).lines, warnings=warnings)


def _flat_table(file: DataFile) -> pa.Table | None:
    """The file through Arrow's parser, if it is regular enough for that to read it the same."""
    from pyarrow import json as arrow_json

    data = read_utf8(file)
    # Arrow has no limit on nesting, so it is given none.
    if b"[" in data or data.count(b"{") != data.count(b"\n{") + 1:
        return None
    try:
        table = arrow_json.read_json(pa.py_buffer(data))
    except pa.ArrowException:
        return None
    meanings = list(filter(None, map(meaning_of, table.column_names)))
    # It takes any text that looks like a day for a time, a topic's id included.
    timed = {meaning_of(field.name) for field in table.schema if pa.types.is_timestamp(field.type)}
    return table if len(set(meanings)) == len(meanings) and timed <= {"date", None} else None


def _by_row(file: DataFile, role: Role) -> Records:
    path = file.path
    nested, unit = json_objects(file)
    objects = _flattened(nested)
    tables, lines = [], []
    keys: dict[str, None] = {}
    while batch := list(islice(objects, _BATCH)):
        lines.append(np.array([number for number, _ in batch]))
        rows = [row for _, row in batch]
        keys |= dict.fromkeys(chain.from_iterable(rows))
        tables.append(_table(rows, file, role))
    if not tables:
        return Records(path, pa.table({}), list, unit)
    for field, name in mapped(file.columns).items():
        if name and place_of(name, list(keys)) is None:
            raise no_such_column(path, field, name, keys)
    table = pa.concat_tables(tables, promote_options="default")
    warnings = unread_column_warnings(list(keys), role, file)
    return Records(path, table, lambda: np.concatenate(lines), unit, warnings=warnings)


def _flattened(objects: Iterator[Numbered]) -> Iterator[Numbered]:
    for number, value in objects:
        if NESTING_KEYS.isdisjoint(value):
            yield number, value
        else:
            yield from ((number, row) for row in flat_rows(value))


def _table(rows: list[dict[str, Any]], file: DataFile, role: Role) -> pa.Table:
    # Rows may spell a key differently, so each set of keys chooses its own columns.
    shapes: dict[tuple[str, ...], list[int]] = {}
    for place, row in enumerate(rows):
        shapes.setdefault(tuple(row), []).append(place)
    if not any(header_strength(keys, file.columns) for keys in shapes):
        _refuse_lists(rows[0], file)
        choose_columns(next(iter(shapes)), role, file)
    named = list(filter(None, mapped(file.columns).values()))
    tables = []
    for keys, places in shapes.items():
        keys = (*keys, *(name for name in named if place_of(name, keys) is None))
        keys = keys if header_strength(keys, file.columns) else (*keys, "id")
        chosen = choose_columns(keys, role, file)
        columns = {
            column: text_array([rows[place].get(keys[column]) for place in places])
            for columns in chosen.values()
            for column in columns
        }
        tables.append(standard_table(chosen, columns))
    if len(tables) == 1:
        return tables[0]
    order = np.argsort(np.concatenate(list(shapes.values())))
    return pa.concat_tables(tables, promote_options="default").take(order)


def _refuse_lists(row: dict[str, Any], file: DataFile) -> None:
    for key, value in row.items():
        if isinstance(value, list | dict) and LIST_OF_PAPERS.fullmatch(plain_name(key)):
            raise one_topic_a_row(str(file.path), key, "record")
