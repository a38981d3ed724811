"""Files that are generated from the code."""

import json
import re
from typing import get_args

import pyarrow as pa
import typer
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from bench_pipeline.cli import app
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.systems import ServiceSettings, SystemSettings, SystemsFile
from bench_pipeline.formats.datasets.golden_set import GoldenSet
from bench_pipeline.graph import GRAPH
from bench_pipeline.identity.columns import PAPER_COLUMNS
from scripts import ROOT
from scripts.measures_page import measures_page

MODELS = {"benchmark": Benchmark, "systems": SystemsFile, "golden": GoldenSet}
_MARKED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


class _AsWritten(GenerateJsonSchema):
    def str_schema(self, schema):
        """Our reader takes an unquoted number where text is wanted, so an editor must as well."""
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def field_title_should_be_set(self, schema):
        return False


def json_schema(model):
    schema = model.model_json_schema(schema_generator=_AsWritten)
    return json.dumps({"$schema": _AsWritten.schema_dialect, **schema}, indent=1) + "\n"


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cell.replace('|', '/') for cell in line)} |\n" for line in lines)


def _models_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in get_args(annotation) for model in _models_in(argument)]


def keys_of(model, only=None, prefix=""):
    """Each key with its field, and those within the keys named by `only`, or within all."""
    for name, field in model.model_fields.items():
        yield prefix + name, field
        for inner in _models_in(field.annotation) if only is None or name in only else ():
            yield from keys_of(inner, prefix=f"{prefix}{name}.")


def _keys(model, only=None):
    for name, field in keys_of(model, only):
        is_group = field.default_factory or isinstance(field.default, BaseModel)
        given = None if is_group else field.default
        default = "required" if field.is_required() else to_jsonable_python(given)
        shown = "" if default in (None, [], {}) else json.dumps(default).replace('"', "")
        yield [f"`{name}`", shown, field.description or ""]


def benchmark_keys():
    nested = set(Benchmark.model_fields) - {"topic_files", "corpus"}
    return _table(["Key", "Default", "Meaning"], _keys(Benchmark, only=nested))


def systems_keys():
    shared = ", ".join(f"`{name}`" for name in ServiceSettings.model_fields)
    return (
        _table(["Key", "Default", "Meaning"], _keys(SystemsFile, only=()))
        + f"\nA system takes these keys. A resolver takes {shared}.\n\n"
        + _table(["Key", "Default", "Meaning"], _keys(SystemSettings))
    )


def _kind(kind):
    if pa.types.is_list(kind):
        return f"list of {_kind(kind.value_type)}"
    names = {"string": "text", "double": "number", "bool": "flag", "date32": "date"}
    name = re.match(r"[a-z0-9]+", str(kind))[0]
    return "whole number" if name.startswith("int") else names.get(name, name)


def _columns(fields):
    rows = ([f"`{f.name}`", _kind(f.type), f.metadata[b"doc"].decode()] for f in fields)
    return _table(["Column", "Type", "Meaning"], rows)


def tables():
    parts = ["### The paper columns\n\n" + _columns(PAPER_COLUMNS)]
    for table in GRAPH.tables.values():
        has_papers = all(field in table.columns for field in PAPER_COLUMNS)
        own = [field for field in table.columns if not (has_papers and field in PAPER_COLUMNS)]
        about = f"{table.meaning} Written by `{GRAPH.stage_of[table.name]}`."
        about += " It also has the paper columns." if has_papers else ""
        parts.append(f"### `{table.name}`\n\n{about}\n\n{_columns(own)}")
    return "\n".join(parts)


def commands():
    group = typer.main.get_command(app)
    parts = []
    for name, command in group.commands.items():
        context = command.context_class(
            command, info_name=f"bench-pipeline {name}", terminal_width=96, max_content_width=96
        )
        parts.append(f"## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(parts)


def generated_files():
    parts = {part.__name__: part for part in (benchmark_keys, systems_keys, tables, commands)}
    files = {f"bench_pipeline/schemas/{name}.json": json_schema(m) for name, m in MODELS.items()}
    for page in ("docs/specs.md", "docs/tables.md", "docs/commands.md"):
        text = (ROOT / page).read_text(encoding="utf-8")
        files[page] = _MARKED.sub(lambda mark: mark[1] + parts[mark[2]]() + mark[3], text)
    return files | {"docs/measures.md": measures_page()}
