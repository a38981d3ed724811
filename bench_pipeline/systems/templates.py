"""Request templates. `$query` stands for a whole value, so no query is ever spliced into text."""

from collections.abc import Collection, Mapping
from functools import cache
from string import Template
from typing import Any

from bench_pipeline.errors import suggestion

_WHOLE_ONLY = ("query", "id", "cursor")
"""These come from outside. The rest are numbers and dates of our own, which are safe anywhere."""
_LEFT_OUT = object()


def placeholders(template: Any, known: Collection[str]) -> set[str]:
    """The names that a template uses. Raises ValueError for one that is unknown or spliced."""
    if isinstance(template, dict):
        if any("$" + name in str(key) for key in template for name in known):
            raise ValueError("a placeholder can be a value, but not a key")
        template = list(template.values())
    if isinstance(template, list):
        return {name for item in template for name in placeholders(item, known)}
    if not isinstance(template, str):
        return set()
    text = Template(template)
    if not text.is_valid():
        raise ValueError(f"in {template!r}, write $$ for a plain $")
    for name in text.get_identifiers():
        if name not in known:
            advice = suggestion(name, known)
            raise ValueError(f"${name} is not a placeholder here. {advice} Write $$ for a plain $")
        if name in _WHOLE_ONLY and _whole(template) is None:
            raise ValueError(
                f"${name} must be a whole value: inside {template!r} it could change the meaning "
                "of the request. Give it a field or parameter of its own"
            )
    return set(text.get_identifiers())


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """Whatever needs a value that is None is left out, with any list or mapping that it empties."""
    result = _fill(template, values)
    return type(template)() if result is _LEFT_OUT else result


def _fill(template: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(template, dict) and template:
        pairs = ((key, _fill(item, values)) for key, item in template.items())
        return {key: item for key, item in pairs if item is not _LEFT_OUT} or _LEFT_OUT
    if isinstance(template, list) and template:
        items = (_fill(item, values) for item in template)
        return [item for item in items if item is not _LEFT_OUT] or _LEFT_OUT
    if not isinstance(template, str) or "$" not in template:
        return template
    if any(values[name] is None for name in _names(template)):
        return _LEFT_OUT
    return values[name] if (name := _whole(template)) else Template(template).substitute(values)


@cache
def _names(template: str) -> list[str]:
    return Template(template).get_identifiers()


def _whole(template: str) -> str | None:
    names = _names(template)
    return names[0] if names and template in (f"${names[0]}", f"${{{names[0]}}}") else None
