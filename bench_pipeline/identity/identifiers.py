"""Kinds of identifier, and the one spelling of each that is stored and compared."""

import re
from typing import Literal, get_args
from urllib.parse import unquote

from bench_pipeline.errors import InputError, suggestion

Kind = Literal["pmid", "doi", "arxiv", "pmcid", "corpus_id", "acl", "doc_id"]
KINDS: tuple[Kind, ...] = get_args(Kind)
"""In the order that matching tries them."""
TRUE_KINDS = KINDS[:-1]
"""Those that mean the same paper everywhere, as an opaque document id need not."""
KIND_NAMES: dict[Kind, str] = {
    "pmid": "PMID",
    "doi": "DOI",
    "arxiv": "arXiv id",
    "pmcid": "PMCID",
    "corpus_id": "corpus id",
    "acl": "ACL id",
    "doc_id": "document id",
}

Identifier = tuple[Kind, str]

_NUMBER = re.compile(r"0*([1-9][0-9]*)")
_PMCID = re.compile(r"(?:pmc)?\s*0*([1-9][0-9]*)(?:\.[0-9]+)?", re.IGNORECASE)
_DOI = re.compile(r"10\.[0-9]{4,9}(?:\.[0-9]+)*/\S+")
_ARXIV = re.compile(
    r"(?:([0-9]{4}\.[0-9]{4,5})|([a-z-]+)(?:\.[a-z-]{2,})?(/[0-9]{7}))(?:v[0-9]+)?(?:\.pdf)?"
    r"(?: ?\[[a-z.-]+\])?"
)
_ACL = re.compile(r"[a-z][0-9]{2}-[0-9]{4}|[0-9]{4}\.[a-z0-9]+-[a-z0-9]+\.[0-9]+")
# What a word processor or a PDF makes of a hyphen, and what it adds unseen or as quotes.
_AS_TYPED = str.maketrans("‐‑‒–—―−", "-------", "\xad\u200b\u200c\u200d\u2060\ufeff“”‘’")
_AFTER_A_DOI = ".,;:/\"'"
_OPENING = {")": "(", "]": "[", "}": "{", ">": "<"}


def read_kind(name: str) -> Kind:
    for kind in KINDS:
        if kind == name.lower():
            return kind
    raise InputError(f"There is no kind of id '{name}'. {suggestion(name, KINDS)}")


def normalise(kind: Kind, text: str) -> str | None:
    """The stored spelling of a bare value of this kind, or None if it is not one."""
    text = text.strip()
    if kind in ("pmid", "corpus_id"):
        return match[1] if (match := _NUMBER.fullmatch(text)) else None
    if kind == "doi":
        return _doi(text.lower())
    if kind == "pmcid":
        return f"PMC{match[1]}" if (match := _PMCID.fullmatch(text)) else None
    if kind == "arxiv":
        match = _ARXIV.fullmatch(text.lower())
        return (match[1] or match[2] + match[3]) if match else None
    if kind == "acl":
        return text.lower().capitalize() if _ACL.fullmatch(text.lower()) else None
    return text or None


def _doi(text: str) -> str | None:
    if "%" in text:
        text = unquote(text).lower()
    if not text.isascii():
        text = text.translate(_AS_TYPED)
    if "&" in text:
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    # The end of the citation that it was copied from.
    text = text.removesuffix(" [doi]").replace("\\_", "_").lstrip("([{<\"'").rstrip(_AFTER_A_DOI)
    for _ in range(2):
        # A DOI may end in a bracket of its own, which it has opened.
        if (opening := _OPENING.get(text[-1:])) and text.count(opening) < text.count(text[-1]):
            text = text[:-1].rstrip(_AFTER_A_DOI)
    return text if _DOI.fullmatch(text) else None


def identifier(kind: Kind, text: str) -> Identifier | None:
    return (kind, value) if (value := normalise(kind, text)) else None


def implied_by_doi(doi: str) -> Identifier | None:
    """The arXiv or ACL Anthology id that a DOI spells out."""
    if doi.startswith("10.48550/arxiv."):
        return identifier("arxiv", doi.removeprefix("10.48550/arxiv."))
    if doi.startswith("10.18653/v1/"):
        return identifier("acl", doi.removeprefix("10.18653/v1/"))
    return None
