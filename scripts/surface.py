"""The public surface, a line a promise."""

import dataclasses
import inspect

import typer

import bench_pipeline
from bench_pipeline.cli import app
from bench_pipeline.graph import GRAPH
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.resources import RunOptionsResource
from bench_pipeline.pipeline.monitoring.checks import CHECKS
from bench_pipeline.scoring.measures.declarations import DECLARATIONS
from bench_pipeline.systems.registry import SYSTEM_KINDS, kind_named
from scripts import ROOT
from scripts.references import MODELS, keys_of

PROMISED = ROOT / "bench_pipeline_tests/promises/surface.txt"


def _parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if parameter.kind == parameter.KEYWORD_ONLY else f"at {place}"
        yield f"python {name}({parameter.name}) {where}"
        if parameter.default is not parameter.empty:
            yield f"python {name}({parameter.name}) is optional"


def _python():
    for name in bench_pipeline.__all__:
        yield f"python {name}"
        value = getattr(bench_pipeline, name)
        is_record = dataclasses.is_dataclass(value) or hasattr(value, "_fields")
        if inspect.isfunction(value) or is_record:
            yield from _parameters(name, value)
        for member in vars(value) if inspect.isclass(value) else ():
            if not member.startswith(("_", "model_")):
                yield f"python {name}.{member}"
                if inspect.isroutine(method := getattr(value, member)):
                    yield from _parameters(f"{name}.{member}", method)


def _commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"command {name}"
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        yield from (f"command {name} argument {n}" for n in range(1, len(arguments) + 1))
        for option in (one for one in command.params if one not in arguments):
            yield from (f"command {name} {flag}" for flag in option.opts + option.secondary_opts)


def surface():
    models = MODELS | {f"{kind} option": kind_named(kind).Options for kind in SYSTEM_KINDS}
    return {
        *_python(),
        *_commands(),
        *(f"key {name} {key}" for name, model in models.items() for key, _ in keys_of(model)),
        *(f"kind {kind}" for kind in SYSTEM_KINDS),
        *(f"measure {name}" for one in DECLARATIONS for name in (one.name, *one.aliases)),
        *(f"asset {table}" for table in GRAPH.tables),
        *(f"check {check.stage} {check.name}" for check in CHECKS),
        *(f"switch {name}" for name in RunOptionsResource.model_fields),
        f"job {Names().job}",
        *(f"column {t.name} {c.name} {c.type}" for t in GRAPH.tables.values() for c in t.columns),
    }


def promised():
    return set(PROMISED.read_text(encoding="utf-8").splitlines())
