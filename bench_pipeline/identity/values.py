"""The rules for one value of a paper's field, whether it came from a file or in a reply."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache
from typing import Any, Literal

from bench_pipeline.identity.dates import AmbiguousDate, written_day
from bench_pipeline.identity.identifiers import Identifier, Kind, identifier
from bench_pipeline.identity.links import has_prefix, identifier_in_bare_link, read_identifier

Cause = Literal["invalid", "scientific", "lost_zero", "ambiguous"]
"""Why a value could not be read. Of an ambiguous date, the earlier reading is used."""

PADDING = (
    " \t\n\r\v\f\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    "\u2008\u2009\u200a\u200b\u200e\u200f\u2028\u2029\u202f\u205f\u3000\ufeff"
)
NO_VALUE = frozenset(
    {"", "-", "--", "–", "—", "?", "\\N", "#N/A", "N/A", "n/a", "N/a", "NA", "<NA>", "n.a."}
    | {"NULL", "null", "None", "none", "NaN", "nan"}
)
GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,' \xa0\u202f])[0-9]{3}(?:\1[0-9]{3})*")
POINT_ZERO = r"[0-9]+\.0"
"""Opaque ids that are all of this form have been through a column of floats."""

_WHOLE_FLOAT = re.compile(r"([0-9]+)[.,]0+")
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]{1,2}")
# Since 2015 the part after the dot has five digits. A spreadsheet drops zeros at either end.
_CLIPPED_ARXIV = re.compile(
    r"(?:1[5-9]|[2-9][0-9])[0-9]{2}\.[0-9]{1,4}|[0-9]{3}\.[0-9]+|[0-9]{4}\.[0-9]{1,3}"
)

# A plain id is its own stored spelling (a DOI, once in lower case) and implies no other id.
# Both Python and Arrow run these patterns, so they use no look-ahead and no Unicode classes.
PLAIN: dict[Kind, str] = {
    "pmid": r"[1-9][0-9]*",
    # Not those of arXiv and the ACL Anthology, which imply a second identifier.
    "doi": r"10\.(?:[0-9]{4}|[235-9][0-9]{4}|1[0-79][0-9]{3})/[-\w./()<>:;]*\w",
    "arxiv": r"[0-9]{4}\.[0-9]{5}|(?:0[7-9]|1[0-4])[0-9]{2}\.[0-9]{4}",
    "pmcid": r"PMC[1-9][0-9]*",
    "corpus_id": r"[1-9][0-9]*",
    "acl": r"[A-Z][0-9]{2}-[0-9]{4}|[0-9]{4}\.[a-z0-9]+-[a-z0-9]+\.[0-9]+",
}
ODD_DOC_ID = (
    "^(?:[A-Za-z_]+[: \t\xa0]"
    r"|[(<\[]?10\.|(?i:pmc)[0-9]|.*\.(?i:org|gov|com)[:/]"
    rf"|['=]|{POINT_ZERO}$|{_SCIENTIFIC.pattern}$)"
)
"""An opaque id is plain unless it may name another kind, or a spreadsheet may have changed it."""
ODD_DOC_ID_MARKS = b":.,+'= \t\xa0"
"""Every odd one has one of these bytes, or starts with `pmc`."""

_is_odd_doc_id = re.compile(ODD_DOC_ID, re.ASCII).match
IS_PLAIN: dict[Kind, Callable[[str], object]] = {
    **{kind: re.compile(pattern, re.ASCII).fullmatch for kind, pattern in PLAIN.items()},
    "doc_id": lambda text: text.isdigit() or not _is_odd_doc_id(text),
}
_USUAL_LINKS: dict[Kind, str] = {
    "pmid": r"pubmed\.ncbi\.nlm\.nih\.gov/",
    "doi": r"doi\.org/",
    "arxiv": r"arxiv\.org/abs/",
    "pmcid": r"pmc\.ncbi\.nlm\.nih\.gov/articles/",
}
_usual_link = re.compile(
    "https?://(?:{})/?".format(
        "|".join(f"{start}(?P<{kind}>{PLAIN[kind]})" for kind, start in _USUAL_LINKS.items())
    ),
    re.ASCII,
).fullmatch


def identifier_in_web_link(link: str) -> Identifier | None:
    """A plain id at its registry's own address is known at once, and most links are such."""
    if not (match := _usual_link(link)):
        return identifier_in_bare_link(link, True)
    kind: Any = match.lastgroup
    return kind, match[kind].lower() if kind == "doi" else match[kind]


def cleaned(value: object) -> str | None:
    """A value as text without its padding, or None if it is a way of writing "no value"."""
    if type(value) is not str:
        if type(value) is int:
            return str(value)
        if value is None:
            return None
        is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
        value = f"{value:.0f}" if is_whole else str(value)
    # On ASCII the two agree, and the first is quicker.
    value = value.strip() if value.isascii() else value.strip(PADDING)
    return None if value in NO_VALUE else value


def ungrouped(text: str) -> str:
    """A whole number without its thousands separators. Any other text is left as it is."""
    match = GROUPED.fullmatch(text)
    return text.replace(match[1], "") if match else text


def read_odd_id(text: str, kind: Kind) -> Identifier | Cause:
    """What a value that is not plain identifies, in a field of this kind, or why nothing."""
    if text.isdigit() and text.isascii():
        return identifier(kind, text) or "invalid"
    if kind != "doc_id" and not text.isascii():
        # A footnote mark would otherwise become one more digit: 123² is not 1232.
        if kind != "doi" and any(mark.isdigit() and not mark.isdecimal() for mark in text):
            return "invalid"
        text = unicodedata.normalize("NFKC", text)
    # A spreadsheet's ways of keeping a number as text.
    if text.startswith('="') or (text.startswith("'") and not _is_own_quote(text, kind)):
        text = text.lstrip("'=").strip('"')
    if _SCIENTIFIC.fullmatch(text):
        return "scientific"
    if kind == "arxiv" and _CLIPPED_ARXIV.fullmatch(text):
        return "lost_zero"
    if kind in ("pmid", "corpus_id", "pmcid"):
        text = ungrouped(text)
        text = ungrouped(match[1]) if (match := _WHOLE_FLOAT.fullmatch(text)) else text
    return read_identifier(text, kind) or "invalid"


def _is_own_quote(text: str, kind: Kind) -> bool:
    """An opaque id may start with an apostrophe, as the names of some Wikipedia pages do."""
    rest = text[1:]
    found = read_identifier(rest, kind)
    return bool(found and found[0] == "doc_id" and not re.fullmatch("[-+.0-9]+", rest))


def split_links(text: str) -> Iterator[str]:
    """The links in one field. A line such as `PMID: 7` is one link, despite its space."""
    for line in text.splitlines():
        if "http" not in line and has_prefix(line) and read_identifier(line, "doi"):
            yield line.strip()
        else:
            yield from (link.rstrip(";,") for link in line.split())


@lru_cache(maxsize=1 << 16)
def read_day(text: str, day_first: bool | None = None) -> tuple[date | None, Cause | None]:
    """The earliest day that a date can mean, and what was wrong with it, if anything."""
    try:
        day = written_day(text, day_first)
    except AmbiguousDate as readings:
        return readings.earlier, "ambiguous"
    return day, None if day else "invalid"
