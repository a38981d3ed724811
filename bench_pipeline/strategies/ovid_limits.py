"""Ovid's `limit N to ...`, as terms to AND with line N."""

import re

from bench_pipeline.strategies.ovid_terms import (
    DATE_TAGS,
    NARROWER_TYPES,
    OTHER_DATES,
    PUBLICATION_TYPES,
)
from bench_pipeline.strategies.tree import Change, Node, Term, Unreadable, joined

_LANGUAGES = (
    "arabic|chinese|czech|danish|dutch|english|finnish|french|german|greek|hebrew|hungarian|italian"
    "|japanese|korean|norwegian|persian|polish|portuguese|russian|spanish|swedish|turkish"
)
_TERMS = {
    **dict.fromkeys(("human", "humans"), "humans[mh]"),
    "female": "female[mh]",
    "male": "male[mh]",
    "abstracts": "hasabstract",
    "all infant (birth to 23 months)": "infant[mh]",
    "all child (0 to 18 years)": "(infant[mh] OR child[mh] OR adolescent[mh])",
    "all adult (19 plus years)": "adult[mh]",
    "all aged (65 and over)": "aged[mh]",
    "newborn infant (birth to 1 month)": '"infant, newborn"[mh]',
    "infant (1 to 23 months)": "infant[mh:noexp]",
    "preschool child (2 to 5 years)": '"child, preschool"[mh]',
    "child (6 to 12 years)": "child[mh:noexp]",
    "adolescent (13 to 18 years)": "adolescent[mh]",
    "young adult (19 to 24 years)": '"young adult"[mh]',
    "adult (19 to 44 years)": "adult[mh:noexp]",
    "middle age (45 to 64 years)": '"middle aged"[mh]',
    "aged (80 and over)": '"aged, 80 and over"[mh]',
}
_SPAN = re.compile(r"(yr|ed|ez|dt) ?= ?(\d{8}|\d{4})(?: ?- ?(\d{8}|\d{4}|current))?")


def limit(words: str) -> Node:
    text = " ".join(words.lower().replace('"', " ").split())
    if span := _SPAN.fullmatch(text):
        field, first, last = span.groups()
        ends = (f'"{_day(end)}"[{DATE_TAGS[field]}]' for end in (first, last or first))
        return Term(f"({' : '.join(ends)})", () if field == "yr" else (OTHER_DATES,))
    if language := re.fullmatch(rf"({_LANGUAGES})(?: language)?", text):
        return Term(f"{language[1]}[la]")
    if kind := re.fullmatch(rf"({PUBLICATION_TYPES})([,/] ?all)?", text):
        wider = Change("wider", NARROWER_TYPES)
        return Term(f'"{kind[1]}"[pt]', () if kind[2] else (wider,))
    if text in _TERMS:
        return Term(_TERMS[text])
    raise Unreadable(
        f"PubMed has nothing like Ovid's limit `{words}`. Write it as terms, or leave it out."
    )


def limits(written: str) -> Node:
    """Ovid writes several in brackets, with the choices of one kind in brackets of their own."""
    text = written.strip()
    for operator in ("and", "or"):
        if len(parts := _split(text, operator)) > 1:
            return joined(operator.upper(), map(limits, parts))
    return limits(text[1:-1]) if text.startswith("(") and text.endswith(")") else limit(text)


def _split(text: str, operator: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for mark in re.finditer(rf'(?i)"[^"]*"|[()]|\s{operator}\s', text):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if not depth and mark[0].strip().lower() == operator:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [*parts, text[start:]]


def _day(written: str) -> str:
    if written == "current":
        return "3000"
    return "/".join(filter(None, (written[:4], written[4:6], written[6:])))
