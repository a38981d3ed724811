"""Small files for the readers' tests, and what the readers make of them."""

import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.formats.detection import read_records
from bench_pipeline.formats.gold import read_gold
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.formats.run import run_of


def write(folder, content, name="file"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def gold_in(folder, content, **options):
    return read_gold([write(folder, content)], ReadOptions(**options))


def read_run(path, format=None, ids=None, encoding=None):
    return run_of(read_records(path, "run", format, encoding), ids)


def cells(table, *names):
    """One column as a list, or several as a list of tuples."""
    columns = [table[name].to_pylist() for name in names]
    return columns[0] if len(names) == 1 else list(zip(*columns, strict=True))


def refusal(read, *arguments, **options):
    with pytest.raises(InputError) as caught:
        read(*arguments, **options)
    return str(caught.value)
