"""The user's judgments: a table of topic, paper, grade and assessor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa

from bench_pipeline.arrays import with_columns
from bench_pipeline.errors import InputError
from bench_pipeline.formats.filled_sheets import cell_text, sheet_rows
from bench_pipeline.formats.papers import papers_of, unidentified
from bench_pipeline.formats.records import Records, records_of, refuse, shown
from bench_pipeline.formats.tables.column_names import IDENTIFYING, meaning_of, plain_name
from bench_pipeline.identity.columns import PAPER_COLUMNS
from bench_pipeline.identity.identifiers import KINDS, Kind

_SCHEMA = pa.schema(
    [
        ("topic", pa.string()),
        *PAPER_COLUMNS,
        ("grade", pa.float64()),
        ("assessor", pa.string()),
        ("judged_at", pa.timestamp("ms", "UTC")),
        ("origin", pa.string()),
    ]
)
ID_SEPARATOR = "; "
_OWN_COLUMNS = {"assessor": "assessor", "judgedat": "judged_at", "otherids": "other_ids"}
_READ = (*IDENTIFYING, "topic", "grade", "year")
_WORDS = {"yes": 1.0, "no": 0.0}


@dataclass
class JudgmentRows:
    rows: pa.Table
    """A row a grade that was given, in the files' order."""
    warnings: list[str] = field(default_factory=list)


def read_judgments(paths: Sequence[Path], ids: Kind | None = None) -> JudgmentRows:
    """A row with no grade is skipped. So is a file that is not there yet, with a warning."""
    tables, warnings = [_SCHEMA.empty_table()], []
    for path in paths:
        if not path.exists():
            warnings.append(
                f"`judgments` names {path}, which does not exist, so it adds nothing. "
                "If you have already judged papers, check the path."
            )
        elif len(records := _graded(path)):
            tables.append(_judgments(records, ids))
            refuse(records.faults)
            warnings += records.warnings
    return JudgmentRows(pa.concat_tables(tables), warnings)


def column_places(path: Path, header: Sequence[str]) -> dict[str, int]:
    """By standard name. Other columns are the user's own."""
    places: dict[str, int] = {}
    for place, name in enumerate(header):
        meaning = meaning_of(name)
        if not (standard := meaning if meaning in _READ else _OWN_COLUMNS.get(plain_name(name))):
            continue
        if (first := places.setdefault(standard, place)) != place:
            raise InputError(
                f"{path} has two columns for `{standard}`: {shown(header[first])} and "
                f"{shown(name)}. Rename the one that is not to be read."
            )
    lacking = [f"`{name}`" for name in ("topic", "grade") if name not in places]
    lacking += ["that names the paper"] * places.keys().isdisjoint(IDENTIFYING)
    if lacking:
        raise InputError(
            f"{path} has no column {lacking[0]}. A file of judgments has `topic`, `grade`, "
            "`assessor` and an identifier such as `pmid`, `doi` or `doc_id`."
        )
    return places


def _graded(path: Path) -> Records:
    header, *rows = sheet_rows(path) or [[]]
    places = column_places(path, header) if header or rows else {}
    read = (
        (number, {name: cell_text(cells[at]) for name, at in places.items() if at < len(cells)})
        for number, cells in enumerate(rows, 2)
    )
    return records_of(path, ((number, row) for number, row in read if row.get("grade")), "row")


def _judgments(records: Records, ids: Kind | None) -> pa.Table:
    papers = papers_of(records, ids, "notes")
    others = [
        [*(own or ()), *(text.split(ID_SEPARATOR) if text else ())] or None
        for own, text in zip(
            papers["other_ids"].to_pylist(), records.text("other_ids").to_pylist(), strict=True
        )
    ]
    unread = [
        row
        for row, own in enumerate(others)
        if any(one.partition(":")[0] not in KINDS for one in own or ())
    ]
    if unread:
        given = shown(records.text("other_ids")[unread[0]].as_py())
        records.fault(unread, f"write `other_ids` as `pmid:11; doi:10.1000/x`; got {given}.")
    if not records.faults:
        nameless = [row for row in unidentified(papers) if not others[row]]
        records.fault(nameless, "the grade names no paper. Add an identifier or a title.")
    topics = records.text("topic").to_pylist()
    records.fault(
        [row for row, topic in enumerate(topics) if not topic], "the topic is empty. Fill it in."
    )
    table = with_columns(
        papers,
        topic=records.text("topic"),
        other_ids=pa.array(others, pa.list_(pa.string())),
        grade=_grades(records),
        assessor=records.text("assessor").fill_null(""),
        judged_at=_times(records),
        origin=records.origins(),
    )
    return table.select(_SCHEMA.names).cast(_SCHEMA)


def _grades(records: Records) -> pa.Array:
    texts = records.text("grade").to_pylist()
    grades = [*map(_number, texts)]
    if bad := [row for row, grade in enumerate(grades) if not math.isfinite(grade)]:
        records.fault(
            bad, f"the grade {shown(texts[bad[0]])} is not a number. Write one, or leave it empty."
        )
    return pa.array(grades, pa.float64())


def _number(text: str | None) -> float:
    try:
        return float(text or "")
    except ValueError:
        return _WORDS.get((text or "").lower(), math.nan)


def _times(records: Records) -> pa.Array:
    times, unread = [], []
    for row, text in enumerate(records.text("judged_at").to_pylist()):
        try:
            time = datetime.fromisoformat(text) if text else None
        except ValueError:
            time = None
            unread.append(row)
        times.append(time and time.replace(tzinfo=time.tzinfo or UTC))
    if unread:
        given = shown(records.text("judged_at")[unread[0]].as_py())
        records.warn(
            unread, f"`judged_at` cannot be read from {given}. Write it as 2026-02-14T09:30:00Z."
        )
    return pa.array(times, _SCHEMA.field("judged_at").type)
