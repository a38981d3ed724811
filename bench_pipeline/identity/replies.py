"""Reading a reply's hits a field at a time, which is several times as quick as hit by hit.

Most hits are plain: every value can be read, and no two disagree. The others go to `read_paper`,
which is the rule, and a property test holds the two equal.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import repeat
from typing import Any, cast

from bench_pipeline.identity.identifiers import KINDS, Identifier, Kind, implied_by_doi
from bench_pipeline.identity.paper import ID_FIELDS, Paper, read_date, read_paper
from bench_pipeline.identity.values import (
    IS_PLAIN,
    PLAIN,
    Cause,
    cleaned,
    identifier_in_web_link,
    read_odd_id,
)

Values = Sequence[object]
"""One field of every hit: text, a number or None. A `url` may also be a list of those."""

_is_one_link = re.compile(r"https?://[!-~]+(?<![;,])").fullmatch
_PLAIN_LINES = {
    kind: re.compile(f"(?:(?:{pattern})\n)*+", re.ASCII).fullmatch
    for kind, pattern in PLAIN.items()
}


def read_hits(fields: Mapping[str, Values], count: int, bare: Kind = "doc_id") -> list[Paper]:
    """`fields` are any of `ID_FIELDS`, `url`, `title` and `date`, each with `count` values."""
    hits = _PlainHits(count)
    for name, kind in zip(ID_FIELDS, (*KINDS[:-1], bare), strict=True):
        hits.read_ids(fields.get(name, ()), kind)
    hits.read_titles(fields.get("title", ()))
    hits.read_links(fields.get("url", ()))
    hits.read_dates(fields.get("date", ()))
    papers = hits.papers()
    for row in hits.odd_rows:
        field = {name: values[row] for name, values in fields.items()}.get
        links = url if isinstance(url := field("url"), list) else [url]
        papers[row] = read_paper(
            [*map(field, ID_FIELDS)], links, field("title"), field("date"), bare
        )
    return papers


def _are_all_plain(values: Sequence[Any], kind: Kind) -> bool:
    """One pattern over the whole field, in place of a few calls for each hit."""
    texts = [value for value in values if value is not None]
    try:
        lines = "\n".join([*texts, ""])
    except TypeError:
        return False
    is_one_a_line = lines.count("\n") == len(texts)
    return bool(is_one_a_line and kind in _PLAIN_LINES and _PLAIN_LINES[kind](lines))


class _PlainHits:
    """The columns of the papers, which mean nothing in `odd_rows`."""

    def __init__(self, count: int) -> None:
        self._columns: dict[str, list[str | date | None]] = {
            name: [None] * count for name in Paper._fields
        }
        self.odd_rows: set[int] = set()

    def papers(self) -> list[Paper]:
        return list(map(tuple.__new__, repeat(Paper), zip(*self._columns.values(), strict=True)))

    def read_ids(self, values: Values, kind: Kind) -> None:
        column, is_plain = self._columns[kind], IS_PLAIN[kind]
        if values and not any(column) and _are_all_plain(values, kind):
            texts = cast("list[str | None]", values)
            column[:] = [text and text.lower() for text in texts] if kind == "doi" else texts
            return
        for row, value in enumerate(values):
            if value is not None and (text := cleaned(value)):
                spelled = text.lower() if kind == "doi" else text
                if not is_plain(spelled):
                    self._add(row, read_odd_id(text, kind))
                elif column[row] is None:
                    column[row] = spelled
                else:
                    self._add(row, (kind, spelled))

    def read_titles(self, values: Values) -> None:
        self._columns["title"][: len(values)] = map(cleaned, values)

    def read_links(self, values: Values) -> None:
        titles, links = self._columns["title"], self._columns["url"]
        for row, link in enumerate(values):
            if link is None:
                continue
            # With no title, the link may have to serve as the paper's id.
            if titles[row] and isinstance(link, str) and _is_one_link(link):
                links[row] = link
                if found := identifier_in_web_link(link):
                    self._add(row, found)
            else:
                self.odd_rows.add(row)

    def read_dates(self, values: Values) -> None:
        days = self._columns["published"]
        for row, value in enumerate(values):
            if value is not None:
                days[row], unread, unsettled = read_date(str(value))
                if unread or unsettled:
                    self.odd_rows.add(row)

    def _add(self, row: int, found: Identifier | Cause) -> None:
        if isinstance(found, tuple):
            kind, value = found
            column = self._columns[kind]
            if column[row] in (None, value) and not (kind == "doi" and implied_by_doi(value)):
                column[row] = value
                return
        self.odd_rows.add(row)
