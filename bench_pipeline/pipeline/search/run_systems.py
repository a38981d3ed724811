"""The systems of one run, with the journals and the budget that they share."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Protocol, cast

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.identity.paper import Paper
from bench_pipeline.lake.run_state import OpenRun
from bench_pipeline.net.budget import Budget
from bench_pipeline.net.faults import NotJournalled
from bench_pipeline.net.journal import Journal
from bench_pipeline.remedy import remedy
from bench_pipeline.systems.protocol import ProbedSystem
from bench_pipeline.systems.registry import make_system
from bench_pipeline.systems.remote import RemoteSystem


class RunContext(Protocol):
    """A stage's run, or one that is only being planned."""

    project: Project
    benchmark: str
    run_date: date
    spec: Benchmark
    options: OpenRun


class RunSystems:
    def __init__(
        self,
        run: RunContext,
        systems: Mapping[str, SystemSettings],
        warn: Callable[..., None] = lambda text, system: None,
        tables: tuple[str, ...] = ("coverage", "searches"),
    ) -> None:
        """In a run that asks again, the replies that are suspect in `tables` are not replayed."""
        self.run, self._tables = run, tables
        self.systems = {
            name: make_system(name, settings, run.project, run.spec, partial(warn, system=name))
            for name, settings in systems.items()
        }
        self.remote = {
            name: system
            for name, system in self.systems.items()
            if isinstance(system, RemoteSystem)
        }
        self.budget = Budget(
            run.project.spending,
            run.options.spending_name(run.benchmark, run.run_date),
            run.spec.max_cost if run.options.max_cost is None else run.options.max_cost,
            run.project.systems_file.max_cost_30_days,
        )
        self._journals: dict[Path, Journal] = {}

    def folder(self, system: RemoteSystem, day: date | None = None) -> Path:
        run = self.run
        return (
            run.project.journal / run.benchmark / str(day or run.run_date) / system.journal_name()
        )

    def journal(self, system: RemoteSystem) -> Journal:
        """Systems that differ only in name have the same one, and so pay once between them."""
        folder = self.folder(system)
        if folder not in self._journals:
            options = self.run.options
            refreshed = (self.remote[name] for name in options.refresh if name in self.remote)
            anew = any(self.folder(other) == folder for other in refreshed)
            self._journals[folder] = Journal(folder, options.run if anew else None, shared=True)
        journal = self._journals[folder]
        if self.run.options.ask_again and not self.is_kept(system.name):
            until = self.run.options.launched_at
            for table in self._tables:
                for replies in (journal.noted(f"suspect {table} {system.name}") or {}).values():
                    journal.pass_over({key: min(at, until) for key, at in replies.items()})
        return journal

    def mark_suspects(self, name: str, table: str, found: Mapping[str, dict[str, float]]) -> None:
        """By the key of an answer's first request: its suspect replies' keys and times, if any."""
        if not (system := self.remote.get(name)):
            return
        journal, note = self._journals[self.folder(system)], f"suspect {table} {name}"
        before = journal.noted(note) or {}
        now = {key: replies for key, replies in (before | dict(found)).items() if replies}
        if now != before:
            was, marked = (
                {key: time for replies in marks.values() for key, time in replies.items()}
                for marks in (before, now)
            )
            for key, time in (dict.fromkeys(was, 0.0) | marked).items():
                if time != was.get(key):
                    journal.mark_suspect(key, time)
            journal.note(note, now)

    def shared_reply_warnings(self) -> Iterator[str]:
        """A warning for systems that share replies, though they seem meant to differ."""
        asked = [one for name, one in self.remote.items() if not self.is_kept(name)]
        refresh = self.run.options.refresh
        for one, other in combinations(asked, 2):
            traits = [(s.settings.key_env, s.name in refresh) for s in (one, other)]
            if traits[0] != traits[1] and one.journal_name() == other.journal_name():
                yield (
                    f"{one.name} and {other.name} send the same requests to one address, so they "
                    "share their replies, whatever the key or "
                    + remedy("--refresh", "`refresh`")
                    + ". To ask them separately, give one a `revision`."
                )

    def probe(self, name: str, unasked: list[Paper], paper: Paper) -> bool | None:
        """A system that keeps its answers is not asked: its index is no longer what it was then.

        The paper is added to `unasked` instead.
        """
        if name in self.remote or not self.is_kept(name):
            with suppress(NotJournalled):
                return cast("ProbedSystem", self.systems[name]).probe(paper)
        unasked.append(paper)
        return None

    def is_guarded(self, name: str) -> bool:
        """Whether its requests must be counted before any is sent: they cost, or lack a key."""
        system = self.remote.get(name)
        return bool(system and not self.is_kept(name) and (system.is_paid or system.lacks_key()))

    def is_kept(self, name: str) -> bool:
        return name in self.run.options.kept
