"""Records of tagged lines, the shape that most reference exports share."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from bench_pipeline.formats.mapped_columns import UNREAD, mapped, no_such_column
from bench_pipeline.formats.opening import DataFile
from bench_pipeline.formats.records import Records, Role, records_of

MAX_BYTES = 1_000_000_000
CUT_SHORT = "the last record has no end. The file may be cut short, so export it again."

Tags = dict[str, list[str]]


def tagged_records(
    text: str,
    tag_line: re.Pattern[str],
    once: Collection[str],
    closes: str | None = None,
    *,
    at_empty_lines: bool = False,
) -> Iterator[tuple[int, Tags]]:
    """Each record with its first line. Any tag outside a record starts one, so none is lost.

    A record has each tag of `once` only once, so the second starts the next record.
    """
    start, after_empty_line = 0, False
    record: Tags = {}
    values: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        match = tag_line.match(line)
        if not match:
            after_empty_line = at_empty_lines and not line.strip()
            if record and line.strip():
                values[-1] += f"\n{line.strip()}"
            continue
        tag = match[1].upper()
        if record and (tag == closes or after_empty_line or (tag in once and tag in record)):
            yield start, record
            record = {}
        after_empty_line = False
        if tag != closes:
            start = start if record else number
            values = record.setdefault(tag, [])
            values.append(line[match.end() :].strip())
    if record:
        yield start, record


def records_of_tags(
    file: DataFile,
    role: Role,
    tagged: Sequence[tuple[int, Tags]],
    row: Callable[[Tags], Mapping[str, str | None]],
    own: Collection[str] = (),
    unit: str = "line",
) -> Records:
    """`own` are the tags in which people write what they like, such as a decision."""
    columns = mapped(file.columns)
    held = {tag for _, tags in tagged for tag in tags}
    for field, tag in columns.items():
        if tag and tag not in held:
            raise no_such_column(file.path, field, tag, sorted(held))
    if role == "gold":
        columns |= {UNREAD + tag: tag for tag in own if tag in held - set(columns.values())}
    rows = (
        (line, {**row(tags), **{field: tag and every(tags, tag) for field, tag in columns.items()}})
        for line, tags in tagged
    )
    return records_of(file.path, rows, unit)


def renamed(record: Tags, names: Mapping[str, str]) -> Tags:
    """Only the tags that `names` has, under their new names."""
    found: Tags = {}
    for tag, name in names.items():
        if tag in record:
            found[name] = found.get(name, []) + record[tag]
    return found


def every(record: Tags, *tags: str) -> str:
    return "\n".join(value for tag in tags for value in record.get(tag, ()))


def first(record: Tags, *tags: str) -> str | None:
    """The first value of the first of these tags that has one, on one line."""
    values = (value for tag in tags for value in record.get(tag, ()) if value)
    return next((value.replace("\n", " ").strip() for value in values), None)
