"""What a partition keeps beside its tables: the open run, and how far it has got."""

import os
from datetime import date
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from bench_pipeline.atomic import clear_drafts, write_text
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import StageError
from bench_pipeline.lake.partition import CONTROL, STATE_FILE, Partition
from bench_pipeline.lake.record import FORMAT_VERSION, SystemFingerprints
from bench_pipeline.remedy import remedy


class OpenRun(RunOptions):
    """The options in force until the last stage has finished, however often the run is resumed."""

    standing: tuple[str, ...] = ()
    """Systems whose stored answers are copied: the date is past, or --systems left them out."""
    kept: tuple[str, ...] = ()
    """Systems that are not asked for anything, not even for what those answers lack."""
    run: str = ""
    """Its id. Its spending counts against one `max_cost`, and its consent and refresh carry on."""
    on_time: bool = False
    """Whether it began on its run date, and so may go on past midnight."""
    launch: str = ""
    """The id of the command or Dagster run that is carrying it out, or last did."""
    launched_at: float = 0.0
    """`ask_again` replaces no reply from after this, so that a stage's retry does not pay again."""

    def spending_name(self, benchmark: str, run_date: date) -> str:
        """Under which its requests are booked."""
        return f"{benchmark} {run_date} {self.run}"


class RunState(BaseModel):
    format_version: int = FORMAT_VERSION
    systems: dict[str, dict[str, Any]] = {}
    """In order, with their settings, which outlive their entries in `systems.yaml`."""
    system_fingerprints: SystemFingerprints = {}
    """For each, a fingerprint of the settings and files that its answers come from."""
    listed: list[str] = []
    """The spec's systems at the time, to tell later what was taken out of it."""
    pinned: dict[str, Any] = {}
    """On a past date, the spec keys that its answers were asked with. None is the default."""
    options: OpenRun = Field(default=OpenRun(), alias="switches")
    unfinished: dict[str, str | None] = {}
    """Stages that began and did not end, with the error where there was one."""
    answered: list[str] = []
    """Systems that answered every query as they are now set up, even if `hits` then failed."""
    refreshing: list[str] = []
    """Systems whose refresh has been authorized and has begun."""
    begun: bool = False
    """Whether any run here was meant and allowed, unlike one refused in a backfill over dates."""
    failed_lastingly: bool = False
    """Whether the open run has failed for a reason that waiting does not cure."""
    complete: bool = False
    """Whether every stage was current, with no failed request, when the last one finished."""
    seen: dict[str, tuple[int, int]] = {}
    """The size and time of each table's file when it was last known to be whole."""

    def has_seen(self, partition: Partition, stage: str) -> bool:
        tables = partition.graph.stages[stage].writes
        return all(self._is_as_seen(partition, table.name) for table in tables)

    def is_still_complete(self, partition: Partition) -> bool:
        """Known without opening a table, so that hundreds of dates take no time."""
        return self.complete and all(self._is_as_seen(partition, name) for name in self.seen)

    def note_seen(self, partition: Partition, stage: str) -> None:
        for table in partition.graph.stages[stage].writes:
            if stamp := _stamp(partition, table.name):
                self.seen[table.name] = stamp

    def forget(self, partition: Partition, stage: str) -> None:
        """Have the stage's files read through before they are trusted again."""
        self.complete = False
        for table in partition.graph.stages[stage].writes:
            self.seen.pop(table.name, None)

    def _is_as_seen(self, partition: Partition, table: str) -> bool:
        return table in self.seen and self.seen[table] == _stamp(partition, table)

    @classmethod
    def load(cls, partition: Partition) -> "RunState":
        path = partition.folder(CONTROL) / STATE_FILE
        try:
            state = cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return cls()
        except ValidationError:
            raise StageError(
                f"{path} is damaged. Delete it, then "
                + remedy(
                    f"use `bench-pipeline run {partition.benchmark} --date {partition.run_date}` "
                    "with the --systems that you want there.",
                    f"materialize {partition} with the `systems` that you want there.",
                )
            ) from None
        if state.format_version > FORMAT_VERSION:
            raise StageError(f"{path} was written by a later release. Upgrade bench-pipeline.")
        if not state.options.run:
            # Format 1 kept --allow-incomplete after its run had ended.
            state.options = OpenRun(systems=state.options.systems)
        return state

    def save(self, partition: Partition) -> None:
        """Call it under the partition's lock."""
        self.format_version = FORMAT_VERSION
        clear_drafts(folder := partition.folder(CONTROL))
        write_text(folder / STATE_FILE, self.model_dump_json(indent=1, by_alias=True))


def _stamp(partition: Partition, table: str) -> tuple[int, int] | None:
    try:
        found = os.stat(partition.file_name(table))  # noqa: PTH116
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns
