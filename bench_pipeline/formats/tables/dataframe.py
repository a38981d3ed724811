"""DataFrames and dicts, as the records that a file would give."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bench_pipeline.errors import InputError
from bench_pipeline.formats.mapped_columns import Columns
from bench_pipeline.formats.opening import DataFile
from bench_pipeline.formats.records import Records, Role, Topic, text_array
from bench_pipeline.formats.shared_steps import check_columns, postprocess
from bench_pipeline.formats.tables.column_names import (
    choose_columns,
    unread_column_warnings,
)
from bench_pipeline.formats.tables.typed_columns import typed_table


def records_in(data: object, role: Role, name: str, columns: Columns | None = None) -> Records:
    """`name` stands where a message would name a file. Rows are counted from 1."""
    if isinstance(data, pd.DataFrame):
        file = DataFile(Path(name), columns=columns or {})
        check_columns(file, role)
        return postprocess(_of_frame(data, role, file), file)
    if isinstance(data, Mapping):
        return _of_dict(data, role, Path(name))
    raise InputError(f"{name} is a {type(data).__name__}. Give a path, a DataFrame or a dict.")


def _of_frame(frame: pd.DataFrame, role: Role, file: DataFile) -> Records:
    if any(level and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()
    names = list(frame.columns)
    table = typed_table(choose_columns(names, role, file), lambda at: _column(frame.iloc[:, at]))
    warnings = unread_column_warnings(names, role, file)
    return Records(file.path, table, lambda: range(1, len(frame) + 1), "row", warnings=warnings)


def _column(values: "pd.Series[Any]") -> pa.Array:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return text_array(values.astype(object).where(values.notna(), None).tolist())


def _of_dict(topics: Mapping[Any, Any], role: Role, name: Path) -> Records:
    rows: list[tuple[object, object, object]] = []
    for topic, papers in topics.items():
        rows += [(topic, paper, value) for paper, value in _valued(papers, role, name, topic)]
    columns = ["topic", "id", "grade" if role == "gold" else "score"]
    records = _of_frame(pd.DataFrame(rows, columns=columns, dtype=object), role, DataFile(name))
    records.topics = {topic: Topic() for topic in text_array(list(topics)).to_pylist()}
    return records


def _valued(papers: Any, role: Role, name: Path, topic: object) -> Iterable[tuple[object, object]]:
    if isinstance(papers, Mapping):
        return papers.items()
    held = type(papers).__name__
    unordered = role == "run" and isinstance(papers, set | frozenset)
    # A Series could be ids, or scores by id; a DataFrame would be read as its column names.
    unclear = isinstance(papers, str | bytes | pd.Series | pd.DataFrame)
    if isinstance(papers, Iterable) and not (unordered or unclear):
        ids = list(papers)
        if not (nested := [paper for paper in ids if isinstance(paper, tuple | list | dict)]):
            return [(paper, 1 if role == "gold" else -place) for place, paper in enumerate(ids)]
        held += f" of {type(nested[0]).__name__}s"
    raise InputError(
        f"{name}: topic {topic!r} holds a {held}. Give a list of ids, or a dict from id to "
        f"{'grade' if role == 'gold' else 'score'}."
    )
