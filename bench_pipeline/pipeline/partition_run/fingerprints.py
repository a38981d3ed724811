"""Specs and system settings in the form that the lake stores."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.lake.record import StageRecord, fingerprint
from bench_pipeline.scoring.funnel.cutoff import headline_of
from bench_pipeline.systems.registry import is_embedded, searches_corpus
from bench_pipeline.systems.traces import traces_of

_NOT_AFFECTING_RESULTS = {
    "requests_per_second",
    "key_env",
    "timeout",
    "concurrency",
    "price",
    "trace",
    "platform",
    "searched",
}


def freeze(model: BaseModel, project: Project) -> dict[str, Any]:
    """Defaults are left out, so that a release that adds a key outdates nothing."""
    frozen: dict[str, Any] = _portable(model.model_dump(exclude_defaults=True), project)
    return frozen


def _portable(value: Any, project: Project, with_content: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: _portable(item, project, with_content) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_portable(item, project, with_content) for item in value]
    if isinstance(value, Path):
        name = project.portable(value)
        return [name, *project.digests(value)] if with_content else name
    return to_jsonable_python(value)


def spec_of(record: StageRecord) -> Benchmark:
    """The spec as it was when a stage was made. Its paths are for show."""
    return Benchmark.model_validate(record.spec)


def stored_settings(frozen: dict[str, Any], project: Project) -> SystemSettings:
    return SystemSettings.model_validate(frozen, context={"folder": project.root})


def affecting_results(system: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in system.items() if key not in _NOT_AFFECTING_RESULTS}


def settings_of(
    project: Project, spec: Benchmark, keys: tuple[str, ...], systems: dict[str, dict[str, Any]]
) -> dict[str, str]:
    """A fingerprint for each of these keys that is set, which covers the files that it names."""
    given = spec.model_dump(include=set(keys), exclude_defaults=True)
    if "systems" in keys:
        given["systems"] = {
            name: affecting_results(stored_settings(one, project).model_dump(exclude_defaults=True))
            for name, one in systems.items()
        }
    if "trace" in keys and (traces := _traces(project, spec, systems)):
        given["trace"] = [spec.trace, traces]
    return {key: fingerprint(_portable(value, project, True)) for key, value in given.items()}


def _traces(
    project: Project, spec: Benchmark, systems: dict[str, dict[str, Any]]
) -> dict[str, list[object]]:
    """The steps, the systems that answer for them, and what decides the topics that are asked."""
    settings = {name: stored_settings(one, project) for name, one in systems.items()}
    described: dict[str, list[object]] = {}
    for name, steps in traces_of(project, spec, settings).items():
        sources = [one for step in steps[:-1] for one in step.sources.values()]
        others = {one.name: one.settings for one in sources if one.name not in systems}
        sends = any(not is_embedded(one.settings.kind) for one in sources)
        described[name] = [
            [step.declared.model_dump(exclude_defaults=True) for step in steps],
            {
                n: affecting_results(one.model_dump(exclude_defaults=True))
                for n, one in others.items()
            },
            any(searches_corpus(one.kind) for one in others.values())
            and spec.model_dump(include={"corpus"}),
            sends and spec.trace == "missed" and headline_of(spec.measures, spec.depth).k,
        ]
    return described


def changed_keys(then: dict[str, str], now: dict[str, str]) -> list[str]:
    return sorted(key for key in then.keys() | now.keys() if then.get(key) != now.get(key))
