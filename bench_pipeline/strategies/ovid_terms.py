"""Ovid MEDLINE's terms in PubMed's syntax, each with the ways in which it differs."""

import re
from collections.abc import Sequence

from bench_pipeline.strategies.subheadings import subheading
from bench_pipeline.strategies.tree import Change, Node, Term, Unreadable, joined

SHORTEST_STEM = 4
DATE_TAGS = {"ed": "edat", "ez": "edat", "dt": "crdt", "yr": "dp"}
NARROWER_TYPES = "[pt] includes narrower publication types"
OTHER_DATES = Change("mixed", "PubMed's entry dates are not Ovid's")
PUBLICATION_TYPES = (
    "case reports|clinical study|clinical trial(?:, phase (?:i|ii|iii|iv))?|comment"
    "|comparative study|controlled clinical trial|editorial|equivalence trial|evaluation study"
    "|guideline|historical article|journal article|letter|meta[ -]analysis|multicenter study|news"
    "|observational study|practice guideline|pragmatic clinical trial|randomized controlled trial"
    "|review|systematic review|twin study|validation study"
    "|adaptive clinical trial|address|autobiography|bibliography|biography|classical article"
    "|clinical conference|clinical trial protocol|congress|consensus development conference"
    "|dataset|dictionary|directory|duplicate publication|english abstract|festschrift|interview"
    "|introductory journal article|lecture|legal case|legislation|newspaper article"
    "|patient education handout|personal narrative|portrait|preprint|published erratum"
    "|retracted publication|retraction of publication|technical report|video-audio media|webcast"
)

_TEXT = {"ti", "ab", "tw", "kf", "kw"}
_SAME = {"sh": "mh:noexp", "ot": "tt", "lg": "la", "au": "au", "nm": "nm", "rn": "rn"}
_SAME |= {"ui": "pmid", "jn": "ta", "xs": "sh", "in": "ad"}
_WIDER = {
    "mp": ("tw", ".mp. becomes [tw], which also has subheadings and publication types"),
    "hw": ("tw", ".hw. becomes [tw], which also has titles and abstracts"),
    "af": ("all", ".af. becomes [all], which has more fields"),
    "pt": ("pt", NARROWER_TYPES),
    "fs": ("sh", "[sh] includes narrower subheadings"),
}

FieldTags = dict[str, tuple[Change, ...]]


def pubmed_tags(fields: Sequence[str]) -> FieldTags:
    """PubMed's tags for Ovid's fields."""
    tags: FieldTags = {}
    text = _TEXT.intersection(fields)
    if text == {"ti"}:
        tags["ti"] = ()
    elif text and text <= {"kf", "kw"}:
        tags["ot"] = ()
    elif text:
        has = {"titles": {"ti", "tw"}, "abstracts": {"ab", "tw"}, "authors' keywords": {"kf", "kw"}}
        added = " and ".join(name for name, codes in has.items() if not codes & text)
        tags["tiab"] = (Change("wider", f"[tiab] also has {added}"),) if added else ()
    for field in (field for field in fields if field not in _TEXT):
        if field in _WIDER:
            tags[_WIDER[field][0]] = (Change("wider", _WIDER[field][1]),)
        elif tag := _SAME.get(field) or DATE_TAGS.get(field):
            tags[tag] = (OTHER_DATES,) if tag in ("edat", "crdt") else ()
        else:
            raise Unreadable(f"PubMed has no field like Ovid's .{field}. Use another, or drop it.")
    if "tw" in tags:
        return {tag: own for tag, own in tags.items() if tag not in ("ti", "tiab", "ot")}
    return tags


def term(words: str, tags: FieldTags) -> Node:
    return joined("OR", (_tagged(words, tag, changes) for tag, changes in tags.items()))


def _tagged(words: str, tag: str, changes: tuple[Change, ...]) -> Term:
    if tag in DATE_TAGS.values():
        if not (day := re.fullmatch(r"(\d{4})(\d\d)?(\d\d)?[*$]?", words)):
            raise Unreadable(
                f"`{words}` is not a year, a month or a day. Write it as 2018, 201802 or 20180214."
            )
        return Term(f'"{"/".join(filter(None, day.groups()))}"[{tag}]', changes)
    if tag == _SAME["sh"] and _is_publication_type(words):
        tag, changes = "pt", (Change("wider", NARROWER_TYPES),)
    if tag == "sh":
        words, merged = subheading(words)
        changes += merged
    text, of_wildcards = with_wildcards(words)
    # Without quotes, [all] maps a word to MeSH.
    is_bare = re.fullmatch(r"[\w*]+", text) and tag != "all" and not _is_operator(text)
    return Term(f"{text}[{tag}]" if is_bare else f'"{text}"[{tag}]', changes + of_wildcards)


def _is_publication_type(name: str) -> bool:
    """Ovid takes one as a heading. PubMed has it only under [pt]."""
    return bool(re.fullmatch(PUBLICATION_TYPES, name.lower()))


def _is_operator(word: str) -> bool:
    return word.lower() in ("and", "or", "not")


def has_wildcard(words: str) -> bool:
    return bool(re.search(r"[*$?#]|:(?!\S)", words))


def with_wildcards(words: str) -> tuple[str, tuple[Change, ...]]:
    """PubMed has only `*`, and reads Ovid's others as spaces."""
    changes = []
    text = " ".join(re.sub(r"[][()]", " ", words).split())
    if limited := re.search(r"[$*]\d+(?!\w)|[?#]", text):
        changes.append(Change("wider", f"{limited[0]} becomes *, which stands for any letters"))
    text = re.sub(r"(?:[$*]\d+(?!\w)|[$*?#]|(?<=\w):(?!\S))+", "*", text)
    if re.search(r"(?<!\S)\*", text) or not re.search(r"\w", text):
        raise Unreadable(f"PubMed cannot search `{words}`: a word must begin with a letter.")
    for star in reversed(list(re.finditer(r"\*(?!\w)", text))):
        if len(text[: star.start()].replace("*", "")) < SHORTEST_STEM:
            why = f"{text[: star.end()]} loses its *, as PubMed needs {SHORTEST_STEM} letters first"
            changes.append(Change("narrower", why))
            text = text[: star.start()] + text[star.end() :]
    return text, tuple(changes)


def heading(words: str, codes: Sequence[str]) -> Node:
    """Ovid explodes a heading only after `exp`; PubMed does unless it is told not to."""
    parts = re.fullmatch(r"(?i)(exp\b\s*)?(\*\s*)?(.*)", words)
    assert parts
    explodes, is_major, name = parts.groups()
    if not name or has_wildcard(name):
        raise Unreadable(f"`{words}/` is not a MeSH heading. Write it in full, with no wildcard.")
    if not codes and _is_publication_type(name):
        return Term(f'"{name}"[pt]', () if explodes else (Change("wider", NARROWER_TYPES),))
    tag = ("majr" if is_major else "mh") + ("" if explodes else ":noexp")
    if not codes:
        return Term(f'"{name}"[{tag}]')
    exploded = (Change("wider", "PubMed explodes the subheading too"),) if explodes else ()
    named = map(subheading, codes)
    return joined("OR", (Term(f'"{name}/{sub}"[{tag}]', own + exploded) for sub, own in named))
