"""Reusing SQLite connections to a history, of which Dagster would open a thousand in one run.

Each new one reads the schema, and closing the last one copies the write-ahead log to the database.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

from sqlalchemy import event
from sqlalchemy.engine import Dialect, Engine

_idle_by_home: dict[Path, defaultdict[str, list["_Reused"]]] = {}


class _Reused(sqlite3.Connection):
    home: Path
    path: str
    cursors: WeakSet[sqlite3.Cursor]

    def cursor(self, *arguments: Any) -> Any:
        self.cursors.add(cursor := super().cursor(*arguments))
        return cursor

    def close(self) -> None:
        # A query that was not read to its end would hide later writes from the next user.
        while self.cursors:
            self.cursors.pop().close()
        if (idle := _idle_by_home.get(self.home)) is None:
            super().close()
        else:
            self.rollback()
            idle[self.path].append(self)


@contextmanager
def reusing_connections(home: Path) -> Iterator[None]:
    """For the databases under this folder. They are closed when the block ends."""
    _idle_by_home.setdefault(home, defaultdict(list))
    try:
        yield
    finally:
        for connections in list(_idle_by_home.pop(home, {}).values()):
            while connections:
                sqlite3.Connection.close(connections.pop())


@event.listens_for(Engine, "do_connect")
def _connect(
    dialect: Dialect, _: object, arguments: list[Any], options: dict[str, Any]
) -> _Reused | None:
    """With None, SQLAlchemy connects as usual."""
    if dialect.name != "sqlite":
        return None
    path = arguments[0]
    for home, by_path in list(_idle_by_home.items()):
        if Path(path).is_relative_to(home):
            try:
                return by_path[path].pop()
            except IndexError:
                options = options | {"check_same_thread": False}
                made = _Reused(path, **options)
                made.home, made.path, made.cursors = home, path, WeakSet()
                return made
    return None
