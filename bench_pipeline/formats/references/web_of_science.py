"""Web of Science's tagged text, which it calls a plain text file."""

import re

from bench_pipeline.formats.opening import DataFile, read_text
from bench_pipeline.formats.records import Records, Role
from bench_pipeline.formats.references import ris
from bench_pipeline.formats.references.tagged import (
    CUT_SHORT,
    MAX_BYTES,
    Tags,
    first,
    records_of_tags,
    renamed,
    tagged_records,
)

_TAG = re.compile(r"([A-Z][A-Z0-9])(?:\s|$)")
_OF_THE_FILE = re.compile(r"^(?:FN .*|VR [0-9.]+|EF)[ \t]*$", re.MULTILINE)
_AS_RIS = {"TI": "TI", "DI": "DO", "PM": "PM", "UT": "AN", "PY": "PY", "EA": "ET", "AB": "AB"}


def read(file: DataFile, role: Role) -> Records:
    text = _OF_THE_FILE.sub("", read_text(file, MAX_BYTES))
    records = records_of_tags(file, role, list(tagged_records(text, _TAG, {"PT"}, "ER")), _row)
    if len(records) and not text.rstrip().endswith("\nER"):
        records.warn([len(records) - 1], CUT_SHORT)
    return records


def _row(tags: Tags) -> dict[str, str | None]:
    fields = renamed(tags, _AS_RIS | {"SO": "T2"})
    fields["AU"] = tags.get("AU", [""])[0].split("\n")
    # The day stands apart from its year, as `DEC 16`, and may be a season or a span of months.
    if month := re.match(
        r"(?:[0-9]{4}-)?([A-Za-z]{3})\b(?:[ -]([0-9]{1,2})\b)?", first(tags, "PD") or ""
    ):
        fields["DA"] = [f"{first(tags, 'PY') or ''} {month[1]} {month[2] or ''}".strip()]
    return ris.row(fields)
