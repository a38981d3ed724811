"""EPPI-Reviewer's JSON coding report: references, and the codes that were given to each."""

from collections.abc import Iterator
from typing import Any

from bench_pipeline.errors import InputError
from bench_pipeline.formats.decisions.words import (
    EPPI_FLAGS,
    EXCLUDED,
    INCLUDED,
    UNSCREENED,
    decision_in,
)
from bench_pipeline.formats.opening import DataFile, read_utf8
from bench_pipeline.formats.records import Records, Role, records_of
from bench_pipeline.formats.references.tagged import MAX_BYTES
from bench_pipeline.formats.tables.jsonl import parse_json

_FIELDS = {"title": "Title", "doi": "DOI", "url": "URL", "year": "Year", "abstract": "Abstract"}


def read(file: DataFile, role: Role) -> Records:
    content = parse_json(read_utf8(file, MAX_BYTES), file.path)
    try:
        codes = {code: said for one in content["CodeSets"] for code, said in _codes(one) if said}
        items = content["References"]
        given = [
            {codes.get(code["AttributeId"]) for code in one.get("Codes") or ()} for one in items
        ]
        is_screened = any(said - {None} for said in given)
        rows = [
            {field: item.get(key) for field, key in _FIELDS.items()}
            | {"author": item.get("Authors"), "journal": item.get("ParentTitle")}
            | {"grade": _decision(item.get("ItemStatus") or "I", said, is_screened)}
            for item, said in zip(items, given, strict=True)
        ]
    except (LookupError, TypeError, AttributeError):
        raise InputError(
            f"{file.path} is not laid out as EPPI-Reviewer's JSON report is. Export it again."
        ) from None
    return records_of(file.path, enumerate(rows, 1), "reference")


def _codes(parent: dict[str, Any]) -> Iterator[tuple[int, str | None]]:
    for code in (parent.get("Attributes") or {}).get("AttributesList") or ():
        name = str(code.get("AttributeName"))
        by_name = decision_in(name) if name.startswith(("INCLUDE", "EXCLUDE")) else None
        yield code["AttributeId"], decision_in(str(code.get("AttributeType"))) or by_name
        yield from _codes(code)


def _decision(flag: str, codes: set[str | None], is_screened: bool) -> str:
    """A record that passed one stage and failed the next has both codes."""
    if flag != "I":
        return EPPI_FLAGS.get(flag, UNSCREENED)
    if EXCLUDED in codes:
        return EXCLUDED
    return INCLUDED if INCLUDED in codes or not is_screened else UNSCREENED
