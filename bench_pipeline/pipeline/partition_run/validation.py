"""Mistakes in a spec that its model cannot see, found before anything is paid for."""

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.scoring.measures.names import parse_measure, parse_measures
from bench_pipeline.systems.registry import SYSTEM_KINDS


def check_spec(project: Project, benchmark: str) -> None:
    spec = project.benchmark(benchmark)
    known = {*spec.systems, *project.systems_file.systems, *project.sweeps, *SYSTEM_KINDS}
    try:
        _check_measures(spec)
        _check_names(spec, known)
        for name in filter(None, [spec.focus, *spec.floors]):
            project.system(name)  # Refuses a sweep, which has no one score.
    except InputError as error:
        raise InputError(f"{project.spec_paths()[benchmark]}: {error}") from None


def _check_measures(spec: Benchmark) -> None:
    measures = parse_measures(spec.measures)
    for name in (name for floors in spec.floors.values() for name in floors):
        if parse_measure(name) not in measures:
            raise InputError(f"`floors` names {name}, which is not in `measures`. Add it there.")


def _check_names(spec: Benchmark, known: set[str]) -> None:
    named = {
        "focus": [spec.focus] if spec.focus else [],
        "floors": list(spec.floors),
        "wordings": [name for topic in spec.topics for name in topic.wordings],
    }
    for key, names in named.items():
        for name in names:
            if name not in known:
                raise InputError(
                    f"'{name}' under `{key}` is not a system. {suggestion(name, known)}"
                )
