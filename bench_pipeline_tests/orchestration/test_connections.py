import sqlite3
from contextlib import closing

import pytest
import sqlalchemy

from bench_pipeline.orchestration.connections import reusing_connections


def connect(path):
    return sqlalchemy.create_engine(f"sqlite:///{path}", poolclass=sqlalchemy.NullPool).connect()


def underlying(path):
    with connect(path) as connection:
        return connection.connection.dbapi_connection


def test_only_the_historys_connections_are_reused_and_only_within_the_block(tmp_path):
    (home := tmp_path / "home").mkdir()
    with reusing_connections(home):
        kept = underlying(home / "a.db")
        assert underlying(home / "b.db") is not kept
        with connect(home / "a.db") as in_use:
            assert in_use.connection.dbapi_connection is kept
            assert underlying(home / "a.db") is not kept
        assert underlying(tmp_path / "other.db") is not underlying(tmp_path / "other.db")
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        kept.execute("select 1")
    assert underlying(home / "a.db") is not underlying(home / "a.db")


def test_a_reused_connection_sees_what_another_process_has_written_since(tmp_path):
    path = tmp_path / "a.db"
    with reusing_connections(tmp_path), closing(sqlite3.connect(path)) as other:
        other.executescript(
            "pragma journal_mode = wal; create table t (n); insert into t values (1), (2), (3)"
        )
        with connect(path) as connection:
            half_read = connection.exec_driver_sql("select n from t")
            assert half_read.fetchone() == (1,)
        other.executescript("insert into t values (4)")
        with connect(path) as connection:
            assert connection.exec_driver_sql("select count(*) from t").scalar() == 4
