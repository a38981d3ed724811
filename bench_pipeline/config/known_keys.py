"""Which keys a model takes at each place in a file, and so what an unknown one was meant to be."""

from collections.abc import Sequence
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel

from bench_pipeline.errors import did_you_mean, suggestion


def keys_at(model: type[BaseModel], keys: Sequence[str]) -> list[str]:
    return list({name: None for one in _models_at(model, keys) for name in one.model_fields})


def advice_on_unknown(model: type[BaseModel], keys: Sequence[str], unknown: str) -> str:
    """A key that is right at another indent is more likely than a misspelling of one here."""
    known = keys_at(model, keys)
    for depth in reversed(range(len(keys))):
        if unknown in keys_at(model, keys[:depth]):
            place = f"directly under '{'.'.join(keys[:depth])}'" if depth else "at the top level"
            return f"'{unknown}' belongs {place}. The keys here are: {', '.join(sorted(known))}."
    if parents := [f"'{key}'" for key in known if unknown in keys_at(model, [*keys, key])]:
        return f"'{unknown}' belongs under {' or '.join(parents)}."
    if "options" in known and not did_you_mean(unknown, known):
        return f"{suggestion(unknown, known)} An option of the kind goes under 'options'."
    return suggestion(unknown, known)


def _models_at(model: type[BaseModel], keys: Sequence[str]) -> list[type[BaseModel]]:
    """A key of a mapping is the user's own name, and never a field of what it holds."""
    kinds: list[Any] = [model]
    for key in keys:
        inner = []
        for kind in kinds:
            if get_origin(kind) is dict:
                inner += _alternatives(get_args(kind)[1])
            elif field := kind.model_fields.get(key):
                inner += _alternatives(field.annotation)
        kinds = inner
    return [kind for kind in kinds if get_origin(kind) is not dict]


def _alternatives(annotation: Any) -> list[Any]:
    """The models and mappings that it may be, or be a list of."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is dict or (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [annotation]
    within = arguments[:1] if origin is Annotated else arguments
    return [kind for argument in within for kind in _alternatives(argument)]
