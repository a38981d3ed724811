"""New entries in the project's `systems.yaml`, with the user's own entries and comments kept."""

import sys
from collections.abc import Collection, Mapping
from typing import Any

import yaml

from bench_pipeline.atomic import write_text
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.errors import InputError
from bench_pipeline.systems.registry import SYSTEM_KINDS

Settings = Mapping[str, Any]


def free_name(
    project: Project, wanted: str, settings: Settings, benchmark: str, taken: Collection[str] = ()
) -> str:
    """`wanted`, unless other benchmarks could mean another system by it."""
    new = SystemSettings.model_validate(settings, context={"folder": project.data})
    known = project.systems_file.systems
    for name in (wanted, f"{benchmark}-{wanted}"[:80]):
        if name not in {*SYSTEM_KINDS, *project.sweeps, *taken} and known.get(name, new) == new:
            return name
    raise InputError(
        f"There are already other systems named '{wanted}' and '{name}'. Choose another name, or "
        f"take them out of {project.systems_path}."
    )


def systems_text(project: Project, systems: Mapping[str, Settings]) -> str:
    """What the file is to hold. It is checked here, so that a refusal comes before any writing."""
    path = project.systems_path
    new = {name: one for name, one in systems.items() if name not in project.systems_file.systems}
    entries = [f"{_flow(name)}: {_flow(dict(one))}" for name, one in new.items()]
    try:
        before = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        after = _with_entries(before, entries) if entries else before
        held = yaml.safe_load(before) or {}
        if yaml.safe_load(after) == held | {"systems": (held.get("systems") or {}) | new}:
            return after
    except (yaml.YAMLError, UnicodeDecodeError):
        pass
    raise InputError(
        f"Nothing was written, since systems cannot be added to {path} as it is laid out. Save it "
        "as UTF-8, with `systems:` on a line of its own and each system below that."
    )


def save_systems(project: Project, text: str) -> None:
    write_text(project.systems_path.resolve(), text)


def _with_entries(text: str, entries: list[str]) -> str:
    def lines(indent: int) -> str:
        return "".join(f"\n{' ' * indent}{entry}" for entry in entries)

    root = yaml.compose(text, Loader=yaml.SafeLoader)
    found = [(key, value) for key, value in (root.value if root else ()) if key.value == "systems"]
    if not found:
        return f"{text.rstrip()}\nsystems:{lines(2)}\n".lstrip("\n")
    key, value = found[0]
    start, end = value.start_mark.index, value.end_mark.index
    if not value.value:
        return text[:start].rstrip(" ") + lines(key.start_mark.column + 2) + text[end:]
    if value.flow_style:
        return f"{text[: start + 1]}{', '.join(entries)}, {text[start + 1 :]}"
    line_end = text.index("\n", key.end_mark.index)
    return text[:line_end] + lines(value.value[0][0].start_mark.column) + text[line_end:]


def _flow(value: object) -> str:
    listed = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )
    return listed.strip()[1:-1]
