"""The user's own findings on gold papers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from bench_pipeline.errors import InputError
from bench_pipeline.formats.detection import read_records
from bench_pipeline.formats.papers import papers_of, unidentified
from bench_pipeline.formats.records import refuse
from bench_pipeline.formats.tables.cell_values import topic_column
from bench_pipeline.identity.identifiers import Kind


@dataclass
class Notes:
    rows: pa.Table
    """`topic` and `system` (null for all), the paper columns, `note` and `origin`."""
    warnings: list[str]


def read_notes(path: Path, ids: Kind | None = None, encoding: str | None = None) -> Notes:
    records = read_records(path, "notes", encoding=encoding)
    if len(records) and "note" not in records:
        raise InputError(f"{path} has no `note` column. Put your findings under that name.")
    papers = papers_of(records, ids, "notes")
    refuse(records.faults)
    kept = np.array(records.text("note").is_valid(), dtype=bool)
    nameless = unidentified(papers)
    records.warn(
        nameless[kept[nameless]],
        "the note names no paper, so was left out. Add an identifier or a title.",
    )
    kept[nameless] = False
    rows = papers.add_column(0, "topic", topic_column(records))
    for name in ("system", "note"):
        rows = rows.append_column(name, records.text(name))
    return Notes(rows.append_column("origin", records.origins()).filter(kept), records.warnings)
