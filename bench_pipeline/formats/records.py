"""What every reader gives: rows under standard column names, and where each came from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import flags
from bench_pipeline.errors import InputError
from bench_pipeline.identity.normalise import cleaned_column
from bench_pipeline.wording import clipped

Role = Literal["gold", "run", "corpus", "notes"]
Rows = Sequence[int] | np.ndarray

_LINES_NAMED = 12
_FAULTS_SHOWN = 10


@dataclass(frozen=True)
class Topic:
    """What a file says about a topic."""

    title: str | None = None
    cutoff: date | int | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    queries: tuple[str, ...] = ()
    wordings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass
class Records:
    path: Path
    table: pa.Table
    find_lines: Callable[[], Rows]
    """Called only when a line is wanted, since the fast parsers do not count them."""
    unit: str = "line"
    topics: dict[str, Topic] = field(default_factory=dict)
    edition: str | None = None
    """Topics of one id stay apart where their files are of different editions."""
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """What has to be fixed before a number can be trusted."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What the file itself calls each column, where that is known."""
    mapped: Mapping[str, str | None] = field(default_factory=dict)
    """The columns that the user has named."""

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def __contains__(self, name: str) -> bool:
        return name in self.table.column_names

    @cached_property
    def lines(self) -> np.ndarray:
        return np.asarray(self.find_lines(), dtype=np.int64)

    def text(self, name: str) -> pa.ChunkedArray:
        """A column as text, all null if the file lacks it."""
        if name not in self:
            return pa.chunked_array([pa.nulls(len(self), pa.string())])
        return self.table[name].cast(pa.string())

    def origins(self) -> pa.Array:
        lines = pa.array(self.lines).cast(pa.string())
        return pc.binary_join_element_wise(f"{self.path.name}, {self.unit}", lines, " ")

    def where(self, rows: Rows) -> str:
        return place(self.path, self.lines[np.asarray(rows)], self.unit)

    def warn(self, rows: Rows, problem: str) -> None:
        if len(rows):
            self.warnings.append(f"{self.where(rows)}: {problem}")

    def fault(self, rows: Rows, problem: str) -> None:
        if len(rows):
            self.faults.append(f"{self.where(rows)}: {problem}")


def place(path: Path, lines: Rows, unit: str = "line") -> str:
    named = ", ".join(map(str, lines[:_LINES_NAMED]))
    more = f" and {len(lines) - _LINES_NAMED:,} more" if len(lines) > _LINES_NAMED else ""
    return f"{path}, {unit}{'s' if len(lines) > 1 else ''} {named}{more}"


def shown(value: object) -> str:
    """A cell as it is quoted in a message: short, and with no control characters."""
    return repr(clipped(str(value), 60))


def refuse(faults: Sequence[str]) -> None:
    if faults:
        more = [f"There are {len(faults) - _FAULTS_SHOWN:,} more."] * (len(faults) > _FAULTS_SHOWN)
        raise InputError("\n".join([*faults[:_FAULTS_SHOWN], *more]))


def tidy(columns: Mapping[str, pa.Array | pa.ChunkedArray]) -> pa.Table:
    """Text loses its padding, and the usual ways of writing "no value" become null."""
    return pa.table({name: _tidy(name, column) for name, column in columns.items()})


def _tidy(name: str, column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    if not pa.types.is_string(column.type):
        return column
    return cleaned_column(column, frozenset({""})) if name == "topic" else cleaned_column(column)


def text_array(values: Sequence[object]) -> pa.Array:
    try:
        if set(map(type, values)) <= {int, type(None)}:
            return pa.array(values, pa.int64()).cast(pa.string())
        return pa.array(values, pa.string())
    except (pa.ArrowException, UnicodeEncodeError, OverflowError):
        return pa.array([_as_text(value) for value in values], pa.string())


def _as_text(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return None if value is None else str(value).encode(errors="replace").decode()


def records_of(
    path: Path, numbered: Iterable[tuple[int, Mapping[str, object]]], unit: str = "line"
) -> Records:
    """Records from a reader that makes one at a time, each with its line."""
    pairs = list(numbered)
    names = dict.fromkeys(name for _, row in pairs for name in row)
    table = tidy({name: text_array([row.get(name) for _, row in pairs]) for name in names})
    lines = [line for line, _ in pairs]
    return Records(path, table, lambda: lines, unit)


def rows_where(mask: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.flatnonzero(flags(mask))
