"""Ovid's `limit N to ...`, as terms to AND with line N."""

import re

from bench_pipeline.strategies.ovid_terms import DATE_TAGS, NARROWER_TYPES, OTHER_DATES
from bench_pipeline.strategies.tree import Change, Node, Term, Unreadable, joined

_LANGUAGES = (
    "arabic|chinese|czech|danish|dutch|english|finnish|french|german|greek|hebrew|hungarian|italian"
    "|japanese|korean|norwegian|persian|polish|portuguese|russian|spanish|swedish|turkish"
)
_TYPES = (
    "case reports|clinical trial|comment|comparative study|controlled clinical trial|editorial"
    "|guideline|journal article|letter|meta analysis|multicenter study|observational study"
    "|practice guideline|randomized controlled trial|review|systematic review"
)
_TERMS = {
    **dict.fromkeys(("human", "humans"), "humans[mh]"),
    "female": "female[mh]",
    "male": "male[mh]",
    "abstracts": "hasabstract",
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
    if kind := re.fullmatch(rf"({_TYPES})([,/] ?all)?", text):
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
