"""The systems that a run's traces must ask, for the stage and for `plan`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.errors import InputError
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.run_state import OpenRun, RunState
from bench_pipeline.pipeline.partition_run.answers import stored, systems_with_failures
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline.pipeline.partition_run.fingerprints import affecting_results, settings_of
from bench_pipeline.pipeline.search.queries import queries_for
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.pipeline.tracing.lists import check_list
from bench_pipeline.systems.protocol import Query
from bench_pipeline.systems.registry import is_embedded
from bench_pipeline.systems.traces import Source, traces_of


@dataclass
class Asked:
    settings: SystemSettings
    owners: list[str] = field(default_factory=list)
    """The traced systems that it answers for."""


class TraceSources:
    def __init__(
        self, project: Project, spec: Benchmark, systems: Mapping[str, SystemSettings]
    ) -> None:
        self._project, self.spec, self.systems = project, spec, systems
        self.traces = traces_of(project, spec, systems)
        self.searched: dict[str, Asked] = {}
        self.probed: dict[str, Asked] = {}
        for owner, step in ((name, step) for name, steps in self.traces.items() for step in steps):
            for source in step.sources.values():
                if not self.answered_by(owner, source, probes=step.holds):
                    asked = self.probed if step.holds else self.searched
                    asked.setdefault(source.name, Asked(source.settings)).owners.append(owner)

    @property
    def settings(self) -> dict[str, SystemSettings]:
        return {name: one.settings for name, one in (self.probed | self.searched).items()}

    def answered_by(self, owner: str, source: Source, *, probes: bool = False) -> str | None:
        """The run's own system whose stored answers are the source's, so that nothing is sent."""
        if source.name in self.systems:
            return source.name if self.spec.coverage or not probes else None
        worded = {name for topic in self.spec.topics for name in topic.wordings}
        if probes or worded & {owner, source.name}:
            return None
        alike = (n for n, one in self.systems.items() if _asking(one) == _asking(source.settings))
        return next((name for name in alike if name not in worded), None)

    def asks_everything(self, settings: SystemSettings) -> bool:
        return self.spec.trace == "all" or is_embedded(settings.kind)

    def queries(self, name: str, topics: pa.Table, texts: pa.Table) -> list[Query]:
        """In the traced system's wording, unless the source has its own."""
        asked = self.searched[name]
        wording = name if name in texts["only_for"].to_pylist() else asked.owners[0]
        queries = queries_for(topics, texts, self.spec, wording, asked.settings)
        return [replace(one, rerun=not self.asks_everything(asked.settings)) for one in queries]

    def options(self, partition: Partition, state: RunState) -> OpenRun:
        """A source is asked anew with its system, and left alone while that system's answers stand.

        Otherwise the steps would describe the index at another time than the list they explain.
        Only what failed or is suspect may still be asked of it.
        """
        own, unfinished = state.options, self._unfinished(partition, state)
        refresh, standing, kept = list(own.refresh), list(own.standing), list(own.kept)
        for name, asked in self._outside_the_run():
            owners = set(asked.owners)
            if name in own.refresh or owners & set(own.refresh):
                refresh.append(name)
                kept = [other for other in kept if other != name]
            elif owners <= set(own.standing):
                standing.append(name)
                owner = self.systems[asked.owners[0]]
                follows = not is_embedded(asked.settings.kind) or is_embedded(owner.kind)
                kept += [name] * (follows and owners <= set(own.kept) and name not in unfinished)
        lists = {
            "refresh": list(dict.fromkeys(refresh)),
            "standing": (*standing,),
            "kept": (*kept,),
        }
        return own.model_copy(update=lists)

    def check(self, run_systems: RunSystems) -> None:
        """Raise the `InputError` that the stage would, before the main search is paid for."""
        for name in self.settings:
            if not run_systems.is_kept(name):
                run_systems.systems[name].check()
        for owner, step in ((name, step) for name, steps in self.traces.items() for step in steps):
            check_list(owner, step.declared)
            if (probe := step.declared.probe) and not run_systems.systems[probe].can_probe:
                raise InputError(
                    f"Step '{step.name}' in the trace of '{owner}' has `probe: {probe}`, and that "
                    "system has no probe. Give it one, or give the step a `list`."
                )

    def _unfinished(self, partition: Partition, state: RunState) -> set[str]:
        """Nothing if the traces have changed, as old and new answers would then be mixed."""
        then, ask_again = stored(partition, "trace"), state.options.ask_again
        if not (self.traces and then and (ask_again or partition.run_date < today())):
            return set()
        now = settings_of(self._project, self.spec, ("trace",), state.systems)
        is_same = then.settings.get("trace") == now.get("trace")
        return systems_with_failures(partition, ask_again) if is_same else set()

    def _outside_the_run(self) -> Iterator[tuple[str, Asked]]:
        every = [*self.probed.items(), *self.searched.items()]
        return ((name, asked) for name, asked in every if name not in self.systems)


def _asking(settings: SystemSettings) -> dict[str, Any]:
    return affecting_results(settings.model_dump(exclude_defaults=True))
