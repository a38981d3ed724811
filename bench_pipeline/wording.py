"""Counts, lists and users' text, as messages write them."""

import re
from collections.abc import Callable, Iterable, Sequence

DASH = "–"
"""Stands for a missing value."""

_NAMES_SHOWN = 5
# Control characters, line separators, and the marks that turn the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
Warn = Callable[[str], None]


class Serious(str):
    """A warning that the numbers are probably wrong."""


class Minor(str):
    """A warning of something that is usually harmless."""


def most_serious_first(warnings: Iterable[str]) -> list[str]:
    return sorted(warnings, key=lambda text: isinstance(text, Minor) - isinstance(text, Serious))


def plain(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return _UNSAFE.sub(" ", text)


def listing(names: Sequence[str], most: int = _NAMES_SHOWN) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duplicates_dropped(count: int, ranked: bool) -> str:
    outcome = "keeps its best rank" if ranked else "is counted once"
    return f"dropped {counted(count, 'duplicate')}; a paper {outcome}."


def clipped(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1].rstrip() + "…"


def in_prose(items: Sequence[str], last: str = "and") -> str:
    """All of them, as in "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def number_or_dash(value: float | None, style: str = ",") -> str:
    return DASH if value is None else format(value, style)


def duration(seconds: float) -> str:
    """In the largest unit of which it has two."""
    units = {"days": 86_400, "h": 3600, "min": 60}
    unit = next((unit for unit, size in units.items() if seconds >= 2 * size), "s")
    return f"{seconds / units.get(unit, 1):,.0f} {unit}"
