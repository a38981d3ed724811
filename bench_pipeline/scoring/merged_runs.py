"""Telling the runs of several systems from the batches of one."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.wording import Serious

_COLUMNS = ["topic", "id", "score"]


def merged_run_warnings(files: Mapping[Path, pa.Table], remedy: str) -> Iterator[str]:
    """One system gives a paper one score for a topic, in whichever batch it stands."""
    scored = [path for path, table in files.items() if set(_COLUMNS) <= set(table.column_names)]
    if len(scored) < 2:
        return
    hits = pa.concat_tables(
        files[path]
        .select(_COLUMNS)
        .cast(pa.schema(dict.fromkeys(_COLUMNS, pa.string())))
        .append_column("file", pa.repeat(number, len(files[path])))
        for number, path in enumerate(scored)
    )
    papers = hits.drop_null().group_by(["topic", "id"], use_threads=False)
    ranges = papers.aggregate([(name, end) for name in ("file", "score") for end in ("min", "max")])
    clashes = ranges.filter(
        (pc.field("file_min") != pc.field("file_max"))
        & (pc.field("score_min") != pc.field("score_max"))
    )
    for clash in clashes[:1].to_pylist():
        one, other = scored[clash["file_min"]], scored[clash["file_max"]]
        yield Serious(
            f"{one} and {other.name} were merged as batches of one run, but they give the same "
            f"paper different scores. If they are different systems, {remedy}."
        )
