"""`columns:`, in which the user says which column of a file is what."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.wording import listing

Columns: TypeAlias = Mapping[str, str | Sequence[str] | None]
"""From a standard name to the file's own, or to None for no column. `tags` takes several."""

TAG, UNREAD = "tag:", "unread:"
"""In a table of records, these go before the names of tag columns and of columns left over."""


def mapped(columns: Columns) -> dict[str, str | None]:
    """The file's name for each column, with an entry of its own for each tag."""
    found: dict[str, str | None] = {}
    for field, given in columns.items():
        names = [given] if isinstance(given, str) else list(given or ())
        if field == "tags":
            found |= {TAG + name: name for name in names}
        elif len(names) > 1:
            raise InputError(
                f"`columns` gives {len(names)} columns for `{field}`: {listing(names)}. Choose one."
            )
        else:
            found[field] = (names[0] or None) if names else None
    return found


def no_such_column(path: Path, field: str, name: str, names: Iterable[object]) -> InputError:
    known = [str(one)[:60] for one in names if one not in (None, "")]
    meant = "a tag" if field.startswith(TAG) else f"the {field}"
    return InputError(
        f"{path} has no column {name!r}, which was named as {meant}. {suggestion(name, known)}"
    )


def from_flags(flags: Iterable[str], tags: Sequence[str] = ()) -> dict[str, str | list[str] | None]:
    """From flags such as `grade=Stage two`."""
    columns: dict[str, str | list[str] | None] = {}
    tags = list(tags)
    for flag in flags:
        field, equals, name = (part.strip() for part in flag.partition("="))
        if not equals or field.lower() in columns:
            raise InputError(
                f"Cannot use the column mapping {flag!r}. Give each standard name once, with "
                "the file's name for it, as in 'grade=Stage two'."
            )
        if field.lower() == "tags":
            tags.append(name)
        else:
            columns[field.lower()] = name or None
    return columns | ({"tags": tags} if tags else {})


def is_highest(conflicts: str) -> bool:
    if conflicts not in ("refuse", "highest"):
        raise InputError(f"`conflicts` must be 'refuse' or 'highest'; got {conflicts!r}.")
    return conflicts == "highest"
