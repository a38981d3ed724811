"""Writing a stage's tables, so that they appear whole or not at all."""

import hashlib
import io
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bench_pipeline.atomic import clear_drafts, draft_of, sync
from bench_pipeline.identity.columns import PAPER_SCHEMA
from bench_pipeline.lake.partition import BLOCK_ROWS, Partition
from bench_pipeline.lake.record import (
    FORMAT_VERSION,
    RECORD_KEY,
    VERSION_KEY,
    StageRecord,
    fingerprint,
)
from bench_pipeline.lake.tables import Table

# Trying a dictionary on these costs more than all the rest of writing them, and saves nothing.
_NO_DICTIONARY = {*PAPER_SCHEMA.names, "gold_id", "query_no", "returned_rank", "position"}
# Writing and reading these is half of a large run's time, so they take the quicker codec.
_EVERY_HIT = {"hits", "resolved_hits", "ranked_hits", "pool"}
# One topic's page reads a whole row group of these, titles and all, for each system.
_SMALLER_GROUPS = {"pool": BLOCK_ROWS // 4, "gold_status": BLOCK_ROWS // 20}


class _HashedFile(io.BufferedWriter):
    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path, "w"))
        self.hash = hashlib.sha256()

    def write(self, content: bytes, /) -> int:  # type: ignore[override]
        self.hash.update(content)
        return super().write(content)


class _Draft:
    def __init__(self, table: Table, path: Path) -> None:
        self.table, self.path, self.rows = table, path, 0
        clear_drafts(path.parent)
        self.draft = draft_of(path)
        self.file = _HashedFile(self.draft)
        # Each call into Python waits for its lock, which the threads that make the rows hold.
        buffer_bytes = 1 << 22 if table.name in _EVERY_HIT else 1 << 17
        self.buffer = pa.BufferedOutputStream(pa.PythonFile(self.file, "w"), buffer_bytes)
        self.parquet = pq.ParquetWriter(
            self.buffer,
            table.schema,
            compression="lz4" if table.name in _EVERY_HIT else "zstd",
            use_dictionary=[name for name in table.schema.names if name not in _NO_DICTIONARY],
            write_batch_size=1 << 14,
            write_statistics=["system"],
            write_page_checksum=True,
        )

    def close(self) -> None:
        try:
            self.parquet.close()
        finally:
            self.parquet.is_open = False
            self.buffer.close()

    def content_hash(self) -> str:
        self.buffer.flush()
        return self.file.hash.hexdigest()


class StageWriter:
    """Use it as a context manager, under the partition's lock; only `commit` changes the lake."""

    def __init__(self, partition: Partition, stage: str) -> None:
        self._partition = partition
        self._tables = {table.name: table for table in partition.graph.stages[stage].writes}
        self._drafts: dict[str, _Draft] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> "StageWriter":
        return self

    def __exit__(self, *_: object) -> None:
        for draft in self._drafts.values():
            with suppress(OSError, pa.ArrowException):
                draft.close()
            draft.draft.unlink(missing_ok=True)

    def write(self, table: str, data: pa.Table) -> None:
        data = self._tables[table].conform(data)
        with self._lock:
            for rows in _row_groups(data, _SMALLER_GROUPS.get(table, BLOCK_ROWS)):
                draft = self._draft(table)
                draft.parquet.write_table(rows, row_group_size=len(rows))
                draft.rows += len(rows)

    def commit(self, record: StageRecord) -> StageRecord:
        drafts = [self._draft(name) for name in self._tables]
        content = [draft.content_hash() for draft in drafts]
        made_from: list[object] = [content, record.settings]
        # The first version has no mark, so that fingerprints stored without one still compare.
        made_from += [record.code_version] * (record.code_version > 1)
        record = record.model_copy(
            update={
                "fingerprint": fingerprint(made_from),
                "tables": dict(zip(self._tables, map(fingerprint, content), strict=True)),
                "format_version": FORMAT_VERSION,
            }
        )
        metadata = {VERSION_KEY: str(FORMAT_VERSION), RECORD_KEY: record.model_dump_json()}
        for draft in drafts:
            draft.parquet.add_key_value_metadata(metadata)
            draft.close()
            sync(draft.draft)
        for draft in drafts:
            draft.draft.replace(draft.path)
        self._partition.note_written(
            record.stage,
            metadata[RECORD_KEY].encode(),
            {draft.table.name: draft.rows for draft in drafts},
        )
        return record

    def _draft(self, table: str) -> _Draft:
        if table not in self._drafts:
            self._drafts[table] = _Draft(self._tables[table], self._partition.path(table))
        return self._drafts[table]


def _row_groups(data: pa.Table, size: int) -> Iterator[pa.Table]:
    """Cut long tables between topics, so that a reader can take a row group at a time."""
    if len(data) <= size or "topic" not in data.column_names:
        yield from [data] if len(data) else []
        return
    topics = pc.dictionary_encode(data["topic"].combine_chunks(), "encode").indices.to_numpy()
    # A cut is safe only where no topic seen so far comes again.
    seen = np.maximum.accumulate(topics)[:-1]
    to_come = np.minimum.accumulate(topics[::-1])[::-1][1:]
    cuts = np.append(np.flatnonzero(seen < to_come) + 1, len(data))
    start = 0
    while start < len(data):
        end = int(cuts[min(int(np.searchsorted(cuts, start + size)), len(cuts) - 1)])
        yield data.slice(start, end - start)
        start = end
