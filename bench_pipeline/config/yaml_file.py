"""Reading a YAML file into a model, with errors that give the line."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from bench_pipeline.config.validation_errors import MOST_PROBLEMS, Location, problems_in
from bench_pipeline.errors import InputError, cannot_read
from bench_pipeline.text_files import decode

MAX_BYTES = 20_000_000
MAX_VALUES = 1_000_000
"""Counted with aliases expanded."""
MAX_NESTING = 50

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_LAYOUT = re.compile(r"^[- \xa0]*(?:[\w.-]+:[ \xa0]+)?", re.MULTILINE)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")

M = TypeVar("M", bound=BaseModel)


def load_model(
    model: type[M],
    path: Path,
    expand: Callable[[Any], Any] = lambda keys: keys,
    encoding: str | None = None,
) -> M:
    """Paths in the file are relative to it. `expand` sees its content before it is checked."""
    root = _parse(path, encoding)
    content = expand(_plain(root, path))
    try:
        return model.model_validate(content, context={"folder": path.parent})
    except ValidationError as invalid:
        problems = dict.fromkeys(
            f"{path}, line {_locate(root, location)[0]}: {text}"
            for location, text in problems_in(invalid, model, content)
        )
        raise InputError("\n".join(list(problems)[:MOST_PROBLEMS])) from None


def load_yaml(path: Path) -> Any:
    return _plain(_parse(path), path)


def line_of(path: Path, location: Location) -> int | None:
    """The line of the deepest of these keys that the file has."""
    line, keys = _locate(_parse(path), location) if path.exists() else (1, [])
    return line if len(keys) >= min(len(location), 2) else None


def _parse(path: Path, encoding: str | None = None) -> yaml.Node | None:
    text = _with_plain_spaces(_read(path, encoding))
    try:
        _check_size(text, path)
        node: yaml.Node | None = yaml.compose(text, Loader=_LOADER)
    except yaml.MarkedYAMLError as error:
        # The scanner reads ahead, and may meet its own limit before ours is reached.
        if "nesting depth" in str(error.problem):
            raise _too_big(path) from None
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{path}, line {line}: not valid YAML ({error.problem}). Indent with spaces, and put "
            "quotes around text that has a colon or starts with a bracket, star or quote."
        ) from None
    except yaml.YAMLError:
        raise InputError(f"{path} holds control characters. Save it as plain UTF-8 text.") from None
    return node


def _read(path: Path, encoding: str | None) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise cannot_read(path, error) from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB, the limit for YAML. Split it.")
    return decode(content, path, encoding)


def _with_plain_spaces(text: str) -> str:
    """Text that was copied from a web page has no-break spaces in its layout."""
    if "\xa0" not in text:
        return text
    return _LAYOUT.sub(lambda layout: layout[0].replace("\xa0", " "), text)


def _check_size(text: str, path: Path) -> None:
    """Measure the document as events, before anything recursive is built from it."""
    values = characters = 0
    # For each anchor: its values, its height and its characters.
    anchored: dict[str | None, tuple[int, int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    heights = [0]
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            heights.append(0)
            # An alias inside its own anchor never ends.
            anchored[event.anchor] = (MAX_VALUES, 0, 0)
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, written = opened.pop()
            anchored[anchor] = (values - before, heights.pop() + 1, characters - written)
            heights[-1] = max(heights[-1], anchored[anchor][1])
        elif isinstance(event, yaml.AliasEvent):
            size, height, length = anchored.get(event.anchor, (1, 0, 0))
            characters += length
            values += size
            heights[-1] = max(heights[-1], height)
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = (1, 0, len(event.value))
            values, characters = values + 1, characters + len(event.value)
        if characters > MAX_BYTES:
            raise InputError(
                f"{path} is over {MAX_BYTES // 10**6} MB with its aliases expanded, the limit for "
                "YAML. Repeat less, or keep the data in a table."
            )
        if values > MAX_VALUES or len(opened) + heights[-1] > MAX_NESTING:
            raise _too_big(path)


def _too_big(path: Path) -> InputError:
    return InputError(
        f"{path} passes the limit of {MAX_VALUES:,} values (with aliases expanded) or "
        f"{MAX_NESTING} levels of nesting. Flatten it, or keep the data in a table."
    )


def _plain(node: yaml.Node | None, path: Path, in_options: bool = False) -> Any:
    if node is None:
        return {}
    if isinstance(node, yaml.ScalarNode):
        return _scalar(node, in_options)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, path, in_options) for item in node.value]
    merged: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key, value in node.value:
        where = f"{path}, line {key.start_mark.line + 1}"
        if not isinstance(key, yaml.ScalarNode):
            raise InputError(f"{where}: a key must be text. Put quotes around text with braces.")
        content = _plain(value, path, in_options or key.value == "options")
        if key.tag.endswith(":merge"):
            for other in content if isinstance(content, list) else [content]:
                if not isinstance(other, dict):
                    raise InputError(
                        f"{where}: `<<` takes an alias of keys and values, as in `<<: *base`."
                    )
                merged = other | merged
        elif key.value in own:
            raise InputError(f"{where}: '{key.value}' is given twice. Keep one.")
        else:
            own[key.value] = content
    return merged | own


def _scalar(node: yaml.ScalarNode, in_options: bool) -> Any:
    """A value is a number only if it prints back as written: `007` and `2101.00010` are ids."""
    text: str = node.value
    if node.style:
        return text
    if node.tag.endswith(":null"):
        return None
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _INTEGER.fullmatch(text):
        return int(text)
    # Options may go into a request as they are, with no model to turn text back into a number.
    if _DECIMAL.fullmatch(text) and (in_options or str(float(text)) == text):
        return float(text)
    return text


def _locate(node: yaml.Node | None, location: Location) -> tuple[int, list[str]]:
    """The line that the location leads to, and those of its keys that the file has."""
    line, keys = 1, []
    for step in location:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
            line = node.start_mark.line + 1
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == step:
                    node, line = value, key.start_mark.line + 1
                    keys.append(str(step))
    return line, keys
