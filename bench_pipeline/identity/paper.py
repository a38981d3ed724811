"""One record of a paper: the shape shared by gold, hits and corpora."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple, Self, cast

from bench_pipeline.identity.dates import day_comes_first, has_year_last
from bench_pipeline.identity.identifiers import KINDS, Identifier, Kind, implied_by_doi
from bench_pipeline.identity.links import identifier_in_bare_link, is_link, read_identifier
from bench_pipeline.identity.values import (
    IS_PLAIN,
    POINT_ZERO,
    Cause,
    cleaned,
    identifier_in_web_link,
    read_day,
    read_odd_id,
    split_links,
)

ID_FIELDS = (*KINDS[:-1], "id")
"""The fields that hold one identifier, in the order of `KINDS`."""
_PLACES = {kind: place for place, kind in enumerate(KINDS)}
_DOI, _ID = _PLACES["doi"], _PLACES["doc_id"]


class Paper(NamedTuple):
    """Build one with `make_paper`, which gives every identifier its stored spelling."""

    pmid: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    pmcid: str | None = None
    corpus_id: str | None = None
    acl: str | None = None
    doc_id: str | None = None
    other_ids: tuple[str, ...] | None = None
    title: str | None = None
    other_titles: tuple[str, ...] | None = None
    url: str | None = None
    published: date | None = None
    malformed_doi: str | None = None

    def identifiers(self) -> list[Identifier]:
        found = [(kind, value) for kind, value in zip(KINDS, self, strict=False) if value]
        others = [tuple(other.split(":", 1)) for other in self.other_ids or ()]
        return cast("list[Identifier]", found + others)


class Unread(NamedTuple):
    field: str
    cause: Cause
    text: str


class _PaperWithNotes(Paper):
    """A paper that keeps what its list needs to know, and is in every other way a `Paper`.

    The notes travel with it because a user's class may make its papers at any time, in any thread.
    """

    unread: tuple[Unread, ...] = ()
    date_text: str | None = None
    """A date such as 03/04/2018, whose order the list's other dates may settle."""
    fields: Mapping[str, object] = MappingProxyType({})
    """What a hit said besides: `score`, `snippet` and any others."""

    def _replace(self, **changes: Any) -> Self:
        paper = super()._replace(**changes)
        vars(paper).update(vars(self))
        if paper.published != self.published:
            paper.unread = tuple(one for one in self.unread if one.field != "date")
            paper.date_text = None
        return paper

    def __repr__(self) -> str:
        return repr(Paper(*self))


def noted_papers(papers: Sequence[Paper]) -> dict[int, _PaperWithNotes]:
    """By their places, the papers that may have unread values or fields. Most lists have none."""
    if _PaperWithNotes not in map(type, papers):
        return {}
    return {place: paper for place, paper in enumerate(papers) if type(paper) is _PaperWithNotes}


def unread_in(paper: Paper) -> tuple[Unread, ...]:
    """The values that the paper was made from and that could not be read."""
    return paper.unread if type(paper) is _PaperWithNotes else ()


def fields_of(paper: Paper) -> Mapping[str, object]:
    return paper.fields if type(paper) is _PaperWithNotes else _PaperWithNotes.fields


def with_fields(paper: Paper, fields: Mapping[str, object]) -> Paper:
    """A copy, as one paper of a corpus is a hit of many queries."""
    if not fields:
        return paper
    hit = tuple.__new__(_PaperWithNotes, paper)
    if type(paper) is _PaperWithNotes:
        vars(hit).update(vars(paper))
    hit.fields = fields
    return hit


def make_paper(
    *,
    title: str | None = None,
    published: date | str | int | None = None,
    links: Iterable[str | None] = (),
    pmid: str | int | None = None,
    doi: str | None = None,
    arxiv: str | None = None,
    pmcid: str | int | None = None,
    corpus_id: str | int | None = None,
    acl: str | None = None,
    doc_id: str | int | None = None,
    score: float | None = None,
    snippet: str | None = None,
    fields: Mapping[str, object] | None = None,
) -> Paper:
    """A paper from whatever is known of it. Identifiers may be bare, prefixed or links.

    A hit can also have a `score`, a `snippet` and other named `fields`, such as an inner rank.
    """
    ids = (pmid, doi, arxiv, pmcid, corpus_id, acl, doc_id)
    paper = read_paper(ids, (links,) if type(links) is str else links, title, published)
    if score is None and snippet is None and not fields:
        return paper
    given = {"score": score, "snippet": snippet}
    return with_fields(
        paper, {**(fields or {}), **{k: v for k, v in given.items() if v is not None}}
    )


def read_paper(
    ids: Sequence[object],
    links: Iterable[object] = (),
    title: object = None,
    published: object = None,
    bare: Kind = "doc_id",
    labelled: Sequence[str] = (),
    clean: Callable[[object], str | None] = cleaned,
) -> Paper:
    """The one rule for a row of a file or a hit of a reply.

    `ids` has a value for each of `ID_FIELDS`, and `bare` is the kind of an `id` that names none.
    `labelled` holds the likes of `PMID: 7`, from a record's notes. A file's reader has cleaned
    its columns in the way that suits its format, and passes `str` for `clean`.
    """
    own: list[Any] = [None, None, None, None, None, None, None]
    found: list[Identifier] = []
    unread: tuple[Unread, ...] = ()
    url = malformed_doi = date_text = None
    for place, value in enumerate(ids):
        if value is None or not (text := clean(value)):
            continue
        kind = KINDS[place] if place < _ID else bare
        if IS_PLAIN[kind](spelled := text.lower() if kind == "doi" else text):
            # The first of a kind is the paper's own, and an earlier field may have held one.
            if found or (place == _ID and kind != "doc_id"):
                found.append((kind, spelled))
            else:
                own[place] = spelled
        elif isinstance(read := read_odd_id(text, kind), tuple):
            found.append(read)
        else:
            unread += (Unread(ID_FIELDS[place], read, text),)
            malformed_doi = text if place == _DOI else malformed_doi
    title = None if title is None else clean(title)
    if links:
        url, unused = _read_links(links, clean, found)
        if unused:
            unread += (Unread("url", "invalid", unused),)
    if labelled:
        found += filter(None, (read_identifier(text, "doi") for text in labelled))
    if url and not (title or found or any(own)):
        own[_ID] = url
    if published is not None and not isinstance(published, date):
        published, problems, date_text = read_date(str(published))
        unread += problems
    others = _add_identifiers(found, own) if found else None
    own += (others, title, None, url, published, malformed_doi)
    return _with_notes(own, unread, date_text) if unread or date_text else tuple.__new__(Paper, own)


def _read_links(
    fields: Iterable[object], clean: Callable[[object], str | None], found: list[Identifier]
) -> tuple[str | None, str | None]:
    """Add their identifiers to `found`. Give the first web link, and a text if none was of use."""
    url = unused = None
    known = len(found)
    for field in fields:
        if field is None or not (text := clean(field)):
            continue
        is_one = " " not in text and text.isprintable()
        for link in (text.rstrip(";,"),) if is_one else split_links(text):
            if is_link(link):
                url, read = url or link, identifier_in_web_link(link)
            else:
                read = identifier_in_bare_link(link, False) or read_identifier(link, "doi")
            if read:
                found.append(read)
            else:
                unused = unused or text
    return url, None if url or len(found) > known else unused


@lru_cache(maxsize=1 << 16)
def read_date(value: str) -> tuple[date | None, tuple[Unread, ...], str | None]:
    """The day, what was wrong with it, and its text if the year comes last."""
    if not (text := cleaned(value)):
        return None, (), None
    day, cause = read_day(text)
    return (
        day,
        (Unread("date", cause, text),) if cause else (),
        text if has_year_last(text) else None,
    )


def _add_identifiers(found: list[Identifier], own: list[str | None]) -> tuple[str, ...] | None:
    """The first of each kind goes in `own`. Give the others."""
    others: tuple[str, ...] = ()
    for kind, value in found:
        place = _PLACES[kind]
        if own[place] is None:
            own[place] = value
        elif own[place] != value and f"{kind}:{value}" not in others:
            others += (f"{kind}:{value}",)
        if place == _DOI and (implied := implied_by_doi(value)):
            found.append(implied)
    return others or None


def _with_notes(
    values: Iterable[object], unread: Iterable[Unread], date_text: str | None = None
) -> Paper:
    paper = tuple.__new__(_PaperWithNotes, values)
    paper.unread, paper.date_text = tuple(unread), date_text
    return paper


def respelled(paper: Paper) -> Paper:
    """A `Paper` built by hand with `10.1/ABC` would otherwise match nothing, in silence."""
    ids = {kind: getattr(paper, kind) for kind in KINDS}
    made = make_paper(title=paper.title, published=paper.published, links=[paper.url], **ids)
    others = (*(paper.other_ids or ()), *(made.other_ids or ()))
    made = made._replace(
        other_ids=tuple(dict.fromkeys(others)) or None,
        other_titles=paper.other_titles,
        malformed_doi=paper.malformed_doi or made.malformed_doi,
    )
    if type(paper) is _PaperWithNotes:
        noted = _with_notes(made, (*paper.unread, *unread_in(made)), paper.date_text)
        return with_fields(noted, paper.fields)
    return made


def read_as_one_list(papers: Sequence[Paper]) -> list[Paper]:
    """Settle what a file settles by looking at a whole column: `.0` on ids, and date order."""
    papers = list(papers)
    ids = [paper.doc_id for paper in papers if paper.doc_id and paper.doc_id != paper.url]
    if ids and all(text.endswith(".0") for text in ids):
        papers = [_without_point_zero(paper) if paper.doc_id else paper for paper in papers]
    dated = {
        place: (paper.date_text, paper.unread)
        for place, paper in noted_papers(papers).items()
        if paper.date_text
    }
    if (day_first := day_comes_first(text for text, _ in dated.values())) is not None:
        for place, (text, unread) in dated.items():
            day, cause = read_day(text, day_first)
            kept = [one for one in unread if one.field != "date"]
            kept += [Unread("date", cause, text)] if cause else []
            settled = _with_notes(papers[place]._replace(published=day), kept)
            papers[place] = with_fields(settled, fields_of(papers[place]))
    return papers


def _without_point_zero(paper: Paper) -> Paper:
    text = paper.doc_id or ""
    return paper._replace(doc_id=text[:-2]) if re.fullmatch(POINT_ZERO, text) else paper
