"""A system's trace with each step's systems looked up, and the traces that some kinds bring."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.config.trace import TraceStep
from bench_pipeline.errors import InputError
from bench_pipeline.systems.registry import check_kind

_FUSION_OPTIONS = ("rrf_k", "candidates")


@dataclass(frozen=True)
class Source:
    """A system that answers for a step, or for one of its channels."""

    name: str
    settings: SystemSettings


@dataclass(frozen=True)
class TracedStep:
    declared: TraceStep
    sources: dict[str, Source] = field(default_factory=dict)
    """By channel. For the last step it is the system itself."""

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def probe(self) -> Source:
        return self.sources[self.declared.probe or ""]

    @property
    def holds(self) -> bool:
        return bool(self.declared.list or self.declared.probe)


def traces_of(
    project: Project, spec: Benchmark, systems: Mapping[str, SystemSettings]
) -> dict[str, list[TracedStep]]:
    """Of those of a run's systems that have one."""
    if spec.trace == "none":
        return {}
    traces = {name: _trace_of(project, name, systems) for name in systems}
    return {name: steps for name, steps in traces.items() if steps}


def _trace_of(
    project: Project, name: str, systems: Mapping[str, SystemSettings]
) -> list[TracedStep]:
    own = Source(name, systems[name])
    # From today's file, as a trace may be added to a system whose answers are kept from before.
    trace = project.systems_file.systems.get(name, own.settings).trace
    if trace is True and own.settings.kind not in _READY:
        raise InputError(
            f"{project.systems_path}: '{name}' has `trace: true`, and only "
            f"{' and '.join(_READY)} come with a trace. List its steps under `trace`."
        )
    if trace is True or (trace is None and own.settings.kind == "hybrid"):
        return _READY[own.settings.kind](own)

    def named(step: TraceStep, other: str) -> Source:
        settings = systems.get(other) or project.system(other)
        try:
            check_kind(other, settings.kind, project)
        except InputError as error:
            raise InputError(f"Step '{step.name}' in the trace of '{name}': {error}") from None
        return Source(other, settings)

    return [
        TracedStep(step, {other: named(step, other) for other in others})
        for step in trace or ()
        for others in [[name] if step.is_the_system else filter(None, [step.probe, *step.systems])]
    ]


def _hybrid(own: Source) -> list[TracedStep]:
    options = {k: v for k, v in own.settings.options.items() if k not in _FUSION_OPTIONS}
    words = {key: value for key, value in options.items() if key == "fields"}
    channels = {"bm25": {"kind": "bm25", "options": words}}
    channels["dense"] = {"kind": "dense", "options": options}
    return [_indexed(own), _variants(own, "retrieved", channels), _itself(own, "fusion")]


def _machine_library(own: Source) -> list[TracedStep]:
    """Without the steps that its options switch off."""
    options = own.settings.options
    unreranked = options | {"cross_rerank": False}
    fuses = options.get("mode") in (None, "hybrid")
    steps = [_indexed(own)]
    if fuses:
        modes = {mode: {"options": unreranked | {"mode": mode}} for mode in ("sparse", "binary")}
        steps.append(_variants(own, "retrieved", modes))
    before_reranking = "fusion" if fuses else "retrieved"
    if options.get("cross_rerank") is False:
        return [*steps, _itself(own, before_reranking)]
    steps.append(_variants(own, before_reranking, {"unreranked": {"options": unreranked}}))
    return [*steps, _itself(own, "reranked")]


def _indexed(own: Source) -> TracedStep:
    return TracedStep(TraceStep(name="indexed", probe=own.name), {own.name: own})


def _itself(own: Source, step: str) -> TracedStep:
    return TracedStep(TraceStep(name=step), {own.name: own})


def _variants(own: Source, step: str, changes: Mapping[str, Mapping[str, Any]]) -> TracedStep:
    """Their names have a colon, which no configured system's can."""
    sources = {
        channel: Source(f"{own.name}:{channel}", own.settings.model_copy(update=changed))
        for channel, changed in changes.items()
    }
    return TracedStep(TraceStep(name=step, systems=list(sources)), sources)


_READY: dict[str, Callable[[Source], list[TracedStep]]] = {
    "hybrid": _hybrid,
    "machine-library": _machine_library,
}
