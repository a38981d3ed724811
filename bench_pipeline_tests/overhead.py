"""Fixed costs of other people's code, which the tests would pay thousands of times.

Importing this module removes them, and must come before importing Dagster. Commands that run in a
new interpreter, such as those of the manual, still pay them as a user does.
"""

import gc
import os
from functools import cache

import sqlalchemy
from alembic.script import ScriptDirectory

_create_engine = sqlalchemy.create_engine
_compiled = {}


@cache
def _dialect():
    with _create_engine("sqlite://", poolclass=sqlalchemy.NullPool).connect() as connection:
        return connection.dialect


def _engine_with_shared_statements(address, **options):
    """Dagster makes an engine for each query, and so compiles each statement again."""
    url = sqlalchemy.make_url(address)
    if url.drivername != "sqlite" or url.query or not url.database:
        return _create_engine(address, **options)
    dialect, arguments = _dialect(), options.get("connect_args", {})

    def connect():
        listeners = dialect.dispatch.do_connect
        offers = (one(dialect, None, [url.database], arguments) for one in listeners)
        connection = next(offers, None) or dialect.connect(url.database, **arguments)
        connection.execute("pragma synchronous = off")
        return connection

    pool = sqlalchemy.NullPool(connect, dialect=dialect)
    return sqlalchemy.Engine(pool, dialect, url, execution_options={"compiled_cache": _compiled})


sqlalchemy.create_engine = _engine_with_shared_statements
# Dagster would load all its migrations twice for each database, and each run has a database.
ScriptDirectory.from_config = cache(ScriptDirectory.from_config)
# It guards against a power cut, which no test makes. A killed process loses nothing without it.
os.fsync = os.fstat
gc.set_threshold(100_000)
