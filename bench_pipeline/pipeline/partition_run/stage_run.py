"""What a stage's function is given."""

import re
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from typing import Any, Self

import pyarrow as pa

from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.record import StageRecord
from bench_pipeline.lake.replaced import pending_snapshot, replaced_versions
from bench_pipeline.lake.run_state import RunState
from bench_pipeline.lake.writer import StageWriter
from bench_pipeline.pipeline.partition_run.answers import (
    SEARCH_STAGE,
    answered_partition,
    fingerprint_now,
    fingerprints_in,
    same_questions,
    stored,
)
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline.pipeline.partition_run.fingerprints import affecting_results
from bench_pipeline.pipeline.partition_run.selection import spec_for, systems_of
from bench_pipeline.remedy import Advice, refresh_flag, remedy


class StageRun:
    """All that a stage's function sees. It never handles a path in the lake."""

    def __init__(
        self,
        project: Project,
        partition: Partition,
        state: RunState,
        record: StageRecord,
        writer: StageWriter,
    ) -> None:
        self.project, self.partition = project, partition
        self.benchmark, self.run_date = partition.benchmark, partition.run_date
        self.spec = spec_for(project, partition, state)
        self.systems = systems_of(state, project)
        self.options = state.options
        self.stage, self.state = record.stage, state
        self._record, self._writer = record, writer
        self._marking = threading.Lock()
        self._warning_prefix = ""
        self._stored: dict[str, Partition | None] = {}

    def read(
        self, table: str, columns: Sequence[str] | None = None, system: str | None = None
    ) -> pa.Table:
        return self.partition.read(table, columns, system)

    def blocks(
        self, table: str, columns: Sequence[str] | None = None, system: str | None = None
    ) -> Iterator[pa.Table]:
        return self.partition.blocks(table, columns, system)

    def write(self, table: str, data: pa.Table) -> None:
        """Add rows. For a table with a row a hit, each call holds whole topics."""
        self._writer.write(table, data)
        if "error" in data.column_names and data["error"].null_count < len(data):
            self.mark_incomplete()

    def write_rows(self, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
        self.write(table, pa.Table.from_pylist(rows, self.schema(table)))

    def schema(self, table: str) -> pa.Schema:
        return self.partition.graph.tables[table].schema

    def mark_incomplete(self) -> None:
        """Say that requests failed and were passed over, so that `retry` sends them again."""
        self._record.incomplete = True

    def mark_suspect(self, system: str) -> None:
        """Say that some of its replies are in doubt, so that `retry` asks for them again."""
        self._record.suspect.append(system)

    def asks_again(self, system: str) -> bool:
        """Whether its suspect answers give way to new ones."""
        return self.options.ask_again and system not in self.options.kept

    def mark_answered(self, system: str) -> None:
        """Keep this system in the partition, even if the stage fails or is killed."""
        with self._marking:
            if system not in self.state.answered:
                self.state.answered.append(system)
                self.state.save(self.partition)

    def begin_asking(self, systems: Mapping[str, SystemSettings]) -> None:
        """Record what the answers come from, so that a change to it outdates this stage."""
        then = stored(self.partition, self.stage)
        for name in systems.keys() - self.systems.keys():
            now = fingerprint_now(self.project, self.spec, systems[name])
            is_kept = then and name in self.options.kept
            self._record.system_fingerprints[name] = (
                then.system_fingerprints.get(name, now) if then and is_kept else now
            )
        if begun := [name for name in self.options.refresh if name not in self.state.refreshing]:
            self.state.refreshing += begun
            self.state.save(self.partition)

    def warn(self, text: str, system: str | None = None) -> None:
        """Name the `system` if the warning is to be kept for as long as its answers are."""
        self._record.add_warning(text, self._warning_prefix, [system] if system else ())

    def how_to_ask(self, system: str) -> Advice:
        """The remedy for a system that keeps its answers."""
        if self.run_date < today():
            return "Use " + refresh_flag(system) + " to ask it anew."
        flag = remedy("--systems", "`systems`", systems=[*self.options.systems, system])
        return "Add it to " + flag + " to ask it."

    def with_warning_prefix(self, prefix: str) -> Self:
        prefixed = copy(self)
        prefixed._warning_prefix = prefix
        return prefixed

    def previous(self, table: str, system: str) -> Iterator[pa.Table] | None:
        """A system's stored rows in one of this stage's tables, if its answers are to stand."""
        earlier = self._stored_for(system)
        if earlier is None or earlier.predates(table):
            return None
        return earlier.stored_blocks(table, system=system)

    def repeat_warnings(self, copied: Collection[str], asked: Collection[str]) -> None:
        """Say again what was said when the copied answers were given, such as of a file."""
        for earlier in filter(None, map(self._stored_for, copied)):
            then = earlier.stored_record(self.stage)
            others = {*asked, *then.systems.keys() - set(copied)}
            for text in then.marked_warnings():
                by = then.warned_by.get(text, [])
                kept = [name for name in by if name in copied]
                # Format 1 does not record whose a warning is, so the names in it decide.
                if kept or (not by and others.isdisjoint(re.findall(r"\w(?:[\w.-]*\w)?", text))):
                    prefix = "" if text.startswith(self._warning_prefix) else self._warning_prefix
                    self._record.add_warning(text, prefix, kept)

    def _stored_for(self, system: str) -> Partition | None:
        if system not in self.options.standing and system not in self.options.kept:
            return None
        if system not in self._stored:
            self._stored[system] = next(
                (one for one in self._candidates(system) if self._has_answers(one, system)), None
            )
        return self._stored[system]

    def _candidates(self, system: str) -> list[Partition]:
        asked = answered_partition(self.partition)
        if self.stage == SEARCH_STAGE:
            is_same = asked and same_questions(asked, self.partition, self._record, system)
            return [asked] if asked and is_same else []
        before = pending_snapshot(self.partition)
        if SEARCH_STAGE not in self.partition.graph.ancestors[self.stage]:
            # Its own rows may be those of a refresh that was given up.
            return [before] if system in self.state.refreshing else [self.partition, before]
        if self.state.pinned:
            return [self.partition]
        # A later stage's rows answer the questions that `hits` had when they were made.
        then = stored(self.partition, self.stage)
        if then is None or then.settings != self._record.settings:
            return []
        for hits in (self.partition, before, *reversed(replaced_versions(self.partition))):
            made = stored(hits, SEARCH_STAGE)
            if made and then.inputs.get(SEARCH_STAGE) == made.fingerprint:
                is_same = same_questions(hits, self.partition, self._record, system)
                return [self.partition] if is_same else []
        return []

    def _has_answers(self, earlier: Partition, system: str) -> bool:
        if (then := stored(earlier, self.stage)) is None:
            return False
        if system not in self.systems:
            is_same = True
        elif then.system_fingerprints or "systems" in then.settings:
            fingerprints = fingerprints_in(then, self.project, self.spec)
            is_same = fingerprints.get(system) == self.state.system_fingerprints[system]
        else:
            settings = (then.systems.get(system, {}), self.state.systems[system])
            is_same = affecting_results(settings[0]) == affecting_results(settings[1])
        return is_same and earlier.is_intact(self.stage)
