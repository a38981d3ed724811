"""The topic files of CLEF's task on technology-assisted reviews."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from bench_pipeline.errors import InputError
from bench_pipeline.formats.opening import DataFile, read_text
from bench_pipeline.formats.records import Topic

MAX_BYTES = 100_000_000
_SECTION = re.compile(r"^(Topic|Title|Objectives?|Query|Pids):", re.MULTILINE)
_ENTRY_LIMIT = re.compile(r"""\bed\s*=\s*["“]?[0-9]{8}\s*-\s*([0-9]{8})""", re.IGNORECASE)
# The objectives were scraped together with the page's list of translations.
_LANGUAGES = re.compile(r"available in English\b.*?(?=\b(?:To|The|We|Our|This|Primary)\b)")


def is_clef_topic(head: str) -> bool:
    return head.lstrip().startswith("Topic:")


def read_clef_topics(files: Sequence[DataFile]) -> dict[str, Topic]:
    """A review's two files add up: Task 1 has its objective, and Task 2 its date limit."""
    sections: dict[str, dict[str, str]] = {}
    cutoffs = {}
    for file in files:
        path = file.path
        _, *parts = _SECTION.split(read_text(file, MAX_BYTES))
        own = {
            name.rstrip("s"): " ".join(text.split())
            for name, text in zip(parts[::2], parts[1::2], strict=True)
        }
        if not own.get("Topic") or parts[::2].count("Topic") > 1:
            raise InputError(f"{path} is not a CLEF topic file: it needs one `Topic:` line.")
        sections.setdefault(own["Topic"], {}).update(own)
        if limits := _ENTRY_LIMIT.findall(own.get("Query", "")):
            cutoffs[own["Topic"]] = _day(limits[-1], path)
    return {topic: _topic(own, cutoffs.get(topic)) for topic, own in sections.items()}


def _topic(sections: dict[str, str], cutoff: date | None) -> Topic:
    title, objective = sections.get("Title"), _LANGUAGES.sub("", sections.get("Objective", ""), 1)
    return Topic(title, cutoff, queries=tuple(filter(None, (title, objective))))


def _day(digits: str, path: Path) -> date:
    try:
        return date.fromisoformat(digits)
    except ValueError:
        raise InputError(
            f"{path}: the date limit {digits} is not a day. Write it as 20180214."
        ) from None
