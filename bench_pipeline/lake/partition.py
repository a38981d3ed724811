"""Reading one benchmark and run date from the lake, and knowing whether it is current."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import ValidationError

from bench_pipeline.errors import StageError
from bench_pipeline.lake import row_groups
from bench_pipeline.lake.record import FORMAT_VERSION, RECORD_KEY, VERSION_KEY, StageRecord
from bench_pipeline.lake.stages import Graph
from bench_pipeline.lake.tables import Table
from bench_pipeline.remedy import Advice, remedy

BLOCK_ROWS = 100_000
"""Few enough that a block's memory is reused for the next, and its hash tables stay in cache."""
CONTROL = "_partitions"
"""Beside the tables: a folder for each partition, with its run state and its lock."""
STATE_FILE = "memory.json"
_REPEATED = ("system", "topic", "measure", "basis", "status", "step", "kind", "channel")

Condition = Literal["current", "missing", "stale", "damaged"]


class NotCurrent(StageError):
    def __init__(self, message: str, stage: str, condition: Condition) -> None:
        super().__init__(message)
        self.stage, self.condition = stage, condition


@dataclass
class _KnownFile:
    version: tuple[int, ...]
    record: StageRecord
    rows: int
    content: pa.Table | None = None
    """Of a short table that has been read. Most stages read the topics and the gold."""


@dataclass(frozen=True)
class Lake:
    root: Path
    graph: Graph

    def partition(self, benchmark: str, run_date: date) -> "Partition":
        return Partition(self, benchmark, run_date)

    def partitions(self, benchmark: str | None = None) -> "list[Partition]":
        """Every partition that was ever started, by benchmark and then oldest first."""
        found = set()
        for table in (CONTROL, next(iter(self.graph.tables))):
            for folder in (self.root / table).glob("benchmark=*/run_date=????-??-??"):
                name = folder.parent.name.removeprefix("benchmark=")
                started = any((folder / file).exists() for file in (STATE_FILE, "data.parquet"))
                if started and benchmark in (None, name):
                    found.add((name, date.fromisoformat(folder.name.removeprefix("run_date="))))
        return [self.partition(name, day) for name, day in sorted(found)]


class Partition:
    """Every read refuses a stage that is missing, damaged or older than its inputs."""

    resumable = True
    """Whether `retry` can finish it."""

    def __init__(self, lake: Lake, benchmark: str, run_date: date) -> None:
        self.lake, self.benchmark, self.run_date = lake, benchmark, run_date
        self.graph = lake.graph
        self._records: dict[str, StageRecord] = {}
        self._inputs_checked: set[str] = set()
        self._parsed: dict[str, tuple[bytes, StageRecord]] = {}
        self._files: dict[str, _KnownFile] = {}

    def __str__(self) -> str:
        return f"{self.benchmark} on {self.label}"

    @property
    def label(self) -> str:
        return str(self.run_date)

    def folder(self, table: str) -> Path:
        return self.lake.root / f"{table}/benchmark={self.benchmark}/run_date={self.run_date}"

    def path(self, table: str) -> Path:
        return Path(self.file_name(table))

    def file_name(self, table: str) -> str:
        """As text, which takes a tenth of the time that building a path does."""
        return (
            f"{self.lake.root}/{table}/benchmark={self.benchmark}/run_date={self.run_date}"
            "/data.parquet"
        )

    @property
    def retry_command(self) -> str:
        return f"bench-pipeline retry {self.benchmark} --date {self.run_date}"

    def retrying(self, *, ask_again: bool = False) -> Advice:
        """The subject of a sentence that says what a retry would do."""
        command, in_ui = f"`{self.retry_command}`", f"Materializing {self}"
        if ask_again:
            return remedy(command, f"{in_ui} with `ask_again`", ask_again=True)
        return remedy(command, in_ui)

    def run_again(self, stage: str) -> Advice:
        return remedy(
            f"Run `{stage}` again, with `{self.retry_command}` or from the UI.",
            f"Materialize all of {self} again.",
        )

    def clear_cache(self) -> None:
        """Look at the files afresh from now on."""
        self._records.clear()
        self._inputs_checked.clear()

    def note_written(self, stage: str, record_json: bytes, rows: Mapping[str, int]) -> None:
        """Spare reading the footers of these tables, which have been stored under the lock."""
        self.clear_cache()
        record = self._parse(stage, record_json)
        for table, count in rows.items():
            self._files[table] = _KnownFile(_version_of(self.file_name(table)), record, count)

    def predates(self, table: str) -> bool:
        """Whether it was stored by a release that did not have this table, or this stage."""
        since, stage = self.graph.tables[table].since, self.graph.stage_of[table]
        if since == 1 or os.path.exists(self.file_name(table)):  # noqa: PTH110
            return False
        written_before = next(iter(self.graph.stages)) if table == stage else stage
        try:
            return self._record_in(self.graph.tables[written_before]).format_version < since
        except NotCurrent:
            return table != stage and self.predates(stage)

    def stages(self, upstream_of: str | None = None) -> list[str]:
        """In running order, without any that it predates."""
        every = self.graph.ancestors[upstream_of] if upstream_of else self.graph.stages
        return [stage for stage in every if not self.predates(stage)]

    def _tables_of(self, stage: str) -> list[Table]:
        first, *others = self.graph.stages[stage].writes
        return [first, *(table for table in others if not self.predates(table.name))]

    def record(self, stage: str) -> StageRecord:
        for name in (*self.graph.read_by(stage), stage):
            if name in self._inputs_checked or (name != stage and self.predates(name)):
                continue
            for source, made_from in self.stored_record(name).inputs.items():
                if self._fingerprint(source) != made_from:
                    parent = self.graph.stage_of[source]
                    raise self._refusal(name, "stale", f"`{parent}` has changed since it was made")
            self._inputs_checked.add(name)
        return self.stored_record(stage)

    def inputs(self, stage: str) -> dict[str, str]:
        """What the stage would be made from now. One that reads the queries and not the gold
        depends on that table alone, although one stage writes both."""
        made_from, sources = self.graph.made_from[stage], []
        for parent in self.graph.read_by(stage):
            read = [name for name in self.record(parent).tables if name in made_from]
            sources += read if read and parent not in read else [parent]
        return {source: self._fingerprint(source) for source in sources}

    def _fingerprint(self, source: str) -> str:
        record = self.stored_record(self.graph.stage_of[source])
        return record.fingerprint if source == record.stage else record.tables.get(source, "")

    def stored_record(self, stage: str) -> StageRecord:
        """The record of a whole stage, whether or not its inputs have changed since."""
        if stage not in self._records:
            first, *others = (self._record_in(table) for table in self._tables_of(stage))
            if any(other is not first and other != first for other in others):
                raise self._refusal(stage, "stale", "it was interrupted while being replaced")
            self._records[stage] = first
        return self._records[stage]

    def lacks(self, stage: str) -> bool:
        """Whether it was never stored, which takes far less time to tell than its `condition`."""
        try:
            if stage not in self._records:
                _version_of(self.file_name(stage))
        except OSError as error:
            return isinstance(error, FileNotFoundError)
        return False

    def condition(self, stage: str) -> Condition:
        try:
            self.stored_record(stage)
            self.record(stage)
        except NotCurrent as refusal:
            return refusal.condition if refusal.stage == stage else "stale"
        return "current"

    def is_intact(self, stage: str) -> bool:
        try:
            for table in self._tables_of(stage):
                self.verify(table.name)
        except NotCurrent:
            return False
        return True

    def verify(self, table: str) -> None:
        """Read every page against its checksum, which `condition` does not."""
        with self._open(self.graph.tables[table]) as file:
            file.scan_contents()

    def rows(self, table: str) -> int:
        if self.predates(table):
            return 0
        self.record(self.graph.stage_of[table])
        if table not in self._files:
            self._record_in(self.graph.tables[table])
        return self._files[table].rows

    def head(self, table: str, rows: int) -> pa.Table:
        if not self.rows(table):
            return self.graph.tables[table].empty()
        with self._open(self.graph.tables[table]) as file:
            return pa.Table.from_batches([next(file.iter_batches(rows))])

    def read(
        self, table: str, columns: Sequence[str] | None = None, system: str | None = None
    ) -> pa.Table:
        declared = self.graph.tables[table]
        if not self.rows(table):
            return declared.empty(columns)
        if system is not None:
            return pa.concat_tables([declared.empty(columns), *self.blocks(table, columns, system)])
        with self._refusing_unreadable(declared):
            known, version = self._files[table], _version_of(self.file_name(table))
        if known.content is None or known.version != version:
            with self._open(declared) as file:
                if _is_long(file):
                    return declared.conform(file.read(columns), columns)
                known.content = declared.conform(file.read(use_threads=False))
        return known.content if columns is None else known.content.select(columns)

    def read_topics(
        self, table: str, topics: Sequence[str], columns: Sequence[str] | None = None
    ) -> pa.Table:
        """Their rows, read from only the row groups that hold them. `columns` must have `topic`."""
        declared = self.graph.tables[table]
        parts = [declared.empty(columns)]
        if not self.rows(table):
            return parts[0]
        # As dictionaries, repeated texts are decoded and compared once each.
        with self._open(declared, [n for n in declared.schema.names if n in _REPEATED]) as file:
            found = row_groups.of_topics(file, topics, columns)
            parts += (declared.conform(rows, columns) for rows in found)
        return pa.concat_tables(parts)

    def blocks(
        self, table: str, columns: Sequence[str] | None = None, system: str | None = None
    ) -> Iterator[pa.Table]:
        """One system's whole topics at a time, so that memory does not grow with the run."""
        return self.stored_blocks(table, columns, system) if self.rows(table) else iter(())

    def stored_blocks(
        self, table: str, columns: Sequence[str] | None = None, system: str | None = None
    ) -> Iterator[pa.Table]:
        """As `blocks`, whether or not the stage's inputs have changed since."""
        declared = self.graph.tables[table]
        order = {
            name: n for n, name in enumerate(self.stored_record(self.graph.stage_of[table]).systems)
        }
        wanted = None if columns is None else list(dict.fromkeys([*columns, "system"]))
        with self._open(declared) as file:
            groups = row_groups.by_system(file)
            names = [system] if system else sorted(groups, key=lambda n: order.get(n, len(order)))
            for name in names:
                for numbers in row_groups.in_blocks(file, groups.get(name, []), BLOCK_ROWS):
                    block = file.read_row_groups(numbers, wanted, use_threads=_is_long(file))
                    if not pc.all(own := pc.equal(block["system"], name)).as_py():
                        block = block.filter(own)
                    yield declared.conform(block, columns)

    def _record_in(self, table: Table) -> StageRecord:
        """Every stage asks for those of all its ancestors, so a file is parsed once a version."""
        with self._refusing_unreadable(table):
            version = _version_of(self.file_name(table.name))
        known = self._files.get(table.name)
        if known is None or known.version != version:
            with self._open(table) as file:
                known = _KnownFile(version, self._record_of(file, table), file.metadata.num_rows)
            self._files[table.name] = known
        return known.record

    def _record_of(self, file: pq.ParquetFile, table: Table) -> StageRecord:
        metadata = file.metadata.metadata or {}
        if (version := int(metadata.get(VERSION_KEY.encode(), 0))) > FORMAT_VERSION:
            raise StageError(
                f"{self.path(table.name)} has format version {version}, and this release reads up "
                f"to {FORMAT_VERSION}. Upgrade bench-pipeline."
            )
        return self._parse(self.graph.stage_of[table.name], metadata.get(RECORD_KEY.encode(), b""))

    def _parse(self, stage: str, text: bytes) -> StageRecord:
        """Each of a stage's tables has the same record, and is opened many times."""
        known = self._parsed.get(stage)
        if known is None or known[0] != text:
            known = self._parsed[stage] = text, StageRecord.model_validate_json(text)
        return known[1]

    @contextmanager
    def _open(self, table: Table, coded: list[str] | None = None) -> Iterator[pq.ParquetFile]:
        stage = self.graph.stage_of[table.name]
        with (
            self._refusing_unreadable(table),
            pa.OSFile(self.file_name(table.name)) as source,
            pq.ParquetFile(
                source, page_checksum_verification=True, read_dictionary=coded, pre_buffer=False
            ) as file,
        ):
            known = self._records.get(stage)
            if known and known.fingerprint != self._record_of(file, table).fingerprint:
                raise self._refusal(stage, "stale", "another run is replacing it")
            yield file

    @contextmanager
    def _refusing_unreadable(self, table: Table) -> Iterator[None]:
        stage = self.graph.stage_of[table.name]
        try:
            yield
        except FileNotFoundError:
            raise self._refusal(stage, "missing", f"there is no {table.name} table") from None
        except PermissionError:
            path = self.path(table.name)
            raise StageError(f"{path} may not be read. Check its permissions.") from None
        except (OSError, pa.ArrowInvalid, ValidationError, UnicodeDecodeError):
            raise self._refusal(
                stage, "damaged", f"{self.path(table.name)} cannot be read"
            ) from None

    def _refusal(self, stage: str, condition: Condition, cause: str) -> NotCurrent:
        return NotCurrent(
            f"Stage `{stage}` of {self} is {condition}: {cause}. " + self.run_again(stage),
            stage,
            condition,
        )


def _is_long(file: pq.ParquetFile) -> bool:
    """Handing a short table's columns to threads takes longer than reading them."""
    return bool(file.metadata.num_rows > BLOCK_ROWS // 20)


def _version_of(path: str) -> tuple[int, ...]:
    """The file is opened, since a network file system may answer a plain `stat` from its cache."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        found = os.fstat(descriptor)
    finally:
        os.close(descriptor)
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
