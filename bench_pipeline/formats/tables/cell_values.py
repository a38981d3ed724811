"""Numbers, yes-or-no marks and topics in a table's cells, however they are spelled."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import encoded
from bench_pipeline.formats.records import Records, rows_where, shown
from bench_pipeline.identity.normalise import without_point_zero
from bench_pipeline.identity.values import GROUPED, ungrouped

_MOST_WARNINGS = 20
YES, NO = ("yes", "y", "true", "t", "x", "✓", "✔"), ("no", "n", "false", "f")
"""These answer the question in a column's heading, which may be "Include?" or "Exclude?"."""
_RELEVANT = ("include", "included", "relevant", "seed")
_NOT_RELEVANT = ("exclude", "excluded", "irrelevant", "not relevant")
WORDS = dict.fromkeys(YES + _RELEVANT, 1.0) | dict.fromkeys(NO + _NOT_RELEVANT, 0.0)

_NUMBER = re.compile(r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf(?:inity)?)")
_GROUPED_DECIMAL = re.compile(rf"({GROUPED.pattern})(?!\2)[.,]([0-9]+)".replace(r"\1", r"\2"))


def distinct_texts(records: Records, name: str) -> tuple[list[str | None], np.ndarray]:
    """A column's distinct texts, and for each row the place of its own among them."""
    column = records.text(name)
    codes, firsts = encoded(column)
    return column.take(firsts).to_pylist(), codes


def rows_with(codes: np.ndarray, places: list[int]) -> np.ndarray:
    return np.flatnonzero(np.isin(codes, places))


def folded(text: str) -> str:
    """The same for texts that differ only in case, or in how their characters are encoded."""
    return unicodedata.normalize("NFKC", text).casefold()


def numbers(records: Records, name: str, *, whole: bool = False, words: bool = False) -> np.ndarray:
    """A column as floats, with NaN for an empty cell. Anything unreadable is a fault."""
    column = records.table[name]
    try:
        values = np.asarray(pc.cast(column, pa.float64(), safe=False))
        # A rank of 1.000 is a thousand in much of the world.
        grouped = whole and column.type == pa.string() and _any_match(column, r"\.[0-9]{3}$")
        if not grouped:
            return values
    except pa.ArrowInvalid:
        pass
    texts, codes = distinct_texts(records, name)
    plain = [folded(text or "").replace("−", "-").lstrip("'") for text in texts]
    plain = list(map(ungrouped, plain)) if whole else list(_with_points(plain, records, name))
    known = WORDS if words else {}
    read = [float(text) if _NUMBER.fullmatch(text) else known.get(text, np.nan) for text in plain]
    if bad := [place for place, text in enumerate(texts) if text and np.isnan(read[place])]:
        expected = "a number, yes or no" if words else "a number"
        problem = f"the {name} {shown(texts[bad[0]])} cannot be read. Write {expected}."
        problem += " If the column means something else, rename it." * words
        records.fault(rows_with(codes, bad), problem)
    return np.take(read, codes).astype(np.float64)


def _any_match(column: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(column, pattern)).as_py())


def _with_points(texts: list[str], records: Records, name: str) -> Iterator[str]:
    """The whole column decides whether `1,234` has a decimal comma or a thousands separator."""
    clear = [text for text in texts if not GROUPED.fullmatch(text)]
    marks = {match[1] for text in clear if (match := re.search(r"([.,])[0-9]+(?:e.*)?$", text))}
    unclear = [text for text in texts if "," in text and GROUPED.fullmatch(text)]
    if unclear and len(marks) != 1:
        records.faults.append(
            f"{records.path}: the {name} {shown(unclear[0])} could have a decimal comma or a "
            "thousands separator. Write numbers with a decimal point and no separator."
        )
    for text in texts:
        if match := _GROUPED_DECIMAL.fullmatch(text):
            yield f"{ungrouped(match[1])}.{match[3]}"
        elif (match := GROUPED.fullmatch(text)) and marks and match[1] not in marks:
            yield ungrouped(text)
        else:
            yield text.replace(",", ".")


def topic_column(records: Records) -> pa.ChunkedArray:
    """Each row's topic. Where a table has questions and no ids, a question is its own id."""
    topics = without_point_zero(records.text("topic"))
    topics = records.text("query") if topics.null_count == len(topics) else topics
    spellings: dict[str, str] = {}
    for topic in pc.unique(topics.drop_null()).to_pylist():
        first = spellings.setdefault(" ".join(folded(topic).split()).rstrip("."), topic)
        if first != topic and len(records.warnings) < _MOST_WARNINGS:
            records.warn(
                rows_where(pc.equal(topics, topic)),
                f"the topic {shown(topic)} is spelled almost like {shown(first)}, and is scored "
                "apart from it. If they are one topic, spell them alike.",
            )
    return topics
