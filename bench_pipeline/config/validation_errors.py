"""Pydantic's errors in plain words: the setting, what it must be, and what was given."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bench_pipeline.config.known_keys import advice_on_unknown, keys_at

Location = tuple[int | str, ...]

MOST_PROBLEMS = 5
_MOST_ERRORS_READ = 100
_LONGEST_QUOTED = 30
_MAPPING = "keys and values"
# By Pydantic's type of error, or else by its first word.
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite_number": "a finite number",
    "bool": "true or false",
    "date": "a day, such as 2018-02-14",
    "string_type": "text",
    "path_type": "a path",
    "list_type": "a list",
    "dict_type": _MAPPING,
    "model_type": _MAPPING,
    "greater_than": "more than {gt:,.15g}",
    "greater_than_equal": "at least {ge:,.15g}",
    "less_than": "less than {lt:,.15g}",
    "less_than_equal": "at most {le:,.15g}",
    "literal_error": "{expected}",
}


class Problem(NamedTuple):
    location: Location
    """The keys and list positions that lead to the value."""
    text: str


def problems_in(
    invalid: ValidationError, model: type[BaseModel], given: object, under: Sequence[str] = ()
) -> Iterator[Problem]:
    """`given` is what was validated, and `under` the keys that it stands under in its file."""
    errors = [(_location(error, given), error) for error in invalid.errors()[:_MOST_ERRORS_READ]]
    for location, error in errors:
        keys = [step for step in location if isinstance(step, str)]
        name = ".".join([*under, *keys])
        # A value that may take several forms has an error for each. The one that it has matters.
        within = [other for at, other in errors if at[: len(location)] == location]
        forms = [other for at, other in errors if at == location and _is_wrong_form(other)]
        if not _is_wrong_form(error):
            yield Problem(location, _problem(error, name, model, keys))
        elif len(forms) == len(within):
            yield Problem(location, _wrong_form(forms, name, keys_at(model, keys)))


def _location(error: ErrorDetails, given: Any) -> Location:
    """Pydantic's own also holds the names of a union's types."""
    steps: list[int | str] = []
    is_about_a_key = error["type"] in ("missing", "extra_forbidden")
    for step in error["loc"][:-1] if is_about_a_key else error["loc"]:
        is_key = isinstance(given, dict) and step in given
        if is_key or (isinstance(given, list) and isinstance(step, int)):
            given = given[step]
            steps.append(step)
    return (*steps, error["loc"][-1]) if is_about_a_key else tuple(steps)


def _is_wrong_form(error: ErrorDetails) -> bool:
    return error["type"].endswith("_type") and bool(_expected(error))


def _expected(error: ErrorDetails) -> str:
    words = _EXPECTED.get(error["type"]) or _EXPECTED.get(error["type"].partition("_")[0], "")
    return words.format_map(error.get("ctx", {}))


def _problem(error: ErrorDetails, name: str, model: type[BaseModel], keys: list[str]) -> str:
    if error["type"] == "extra_forbidden":
        return f"unknown key '{name}'. {advice_on_unknown(model, keys[:-1], keys[-1])}"
    if error["type"] == "missing":
        return f"`{name}` is missing. Add it."
    if error["type"] == "too_short":
        fewest, length = error["ctx"]["min_length"], error["ctx"]["actual_length"]
        return f"`{name}` must list at least {fewest}; got {length}."
    return wrong_value(error, name)


def wrong_value(error: ErrorDetails, name: str = "") -> str:
    """Give no `name` where the words before it have named the setting."""
    if not (expected := _expected(error)):
        message = error["msg"].removeprefix("Value error, ").removesuffix(".")
        return f"`{name}`: {message}." if name else f"{message}."
    value = error["input"]
    # Longer text could be a key.
    is_quoted = isinstance(value, str) and len(value) <= _LONGEST_QUOTED
    subject = f"`{name}`" if name else "it"
    return f"{subject} must be {expected}; got {repr(value) if is_quoted else _described(value)}."


def _wrong_form(errors: list[ErrorDetails], name: str, known: list[str]) -> str:
    forms, value = list(dict.fromkeys(map(_expected, errors))), errors[0]["input"]
    example = f"{known[0]}: ..." if known else "key: value"
    expected = " or ".join(forms).replace(_MAPPING, f"{_MAPPING}, such as {{{example}}}")
    remedy = ""
    if value is None:
        remedy = " Give it a value, or remove it."
    elif isinstance(value, int | float) and {"text", "a path"} & set(forms):
        remedy = " Put quotes around it."
    elif forms == ["a list"] and not isinstance(value, dict):
        remedy = " Put square brackets around it."
    subject = f"`{name}`" if name else "the file"
    return f"{subject} must be {expected}; got {_described(value)}.{remedy}"


def _described(value: object) -> str:
    """Text is not quoted, as it could be a key."""
    if isinstance(value, int | float):
        return str(value).lower()
    forms = {str: "text", list: "a list", dict: _MAPPING, type(None): "nothing"}
    return forms.get(type(value), type(value).__name__)
