"""RIS, as EndNote, Zotero, Rayyan, Covidence, Embase, Scopus, Ovid and Cochrane write it."""

import re
from collections.abc import Mapping

from bench_pipeline.formats.opening import DataFile, read_text
from bench_pipeline.formats.records import Records, Role
from bench_pipeline.formats.references.pmids import pmid_of
from bench_pipeline.formats.references.tagged import (
    CUT_SHORT,
    MAX_BYTES,
    Tags,
    every,
    first,
    records_of_tags,
    tagged_records,
)
from bench_pipeline.identity.values import read_day

# A word processor changes the dash and the spaces, and some writers leave a space out.
_TAG = re.compile(r"\s*([A-Z][A-Z0-9]|[a-z][a-z0-9](?=  - ))(?:  -|\s{1,3}[-–—](?=\s|$))")
_END = re.compile(r"^\s*ER\b", re.MULTILINE | re.IGNORECASE)
# Rayyan folds the tags that it does not know into the line before.
_FOLDED_TAG = re.compile(r" {3}(?=[A-Z][A-Z0-9]  - )")
_PMCID = re.compile(r"\bPMC[0-9]+")
_NEXT_LINK = re.compile(r";(?=https?://)")
_OWN = ("N1", "RN", "LB", "KW", *(f"C{n}" for n in range(1, 9)), *(f"U{n}" for n in range(1, 6)))


def read(file: DataFile, role: Role) -> Records:
    text = read_text(file, MAX_BYTES)
    tagged = [(line, _unfolded(tags)) for line, tags in tagged_records(text, _TAG, {"TY"}, "ER")]
    if tagged and all(first(tags, "TY") == "LABEL" for _, tags in tagged):
        records = records_of_tags(file, role, tagged, _abstrackr_label)
    else:
        records = records_of_tags(file, role, tagged, row, _OWN)
    if tagged and not _END.search(text.split("\n", tagged[-1][0])[-1]):
        records.warn([len(tagged) - 1], CUT_SHORT)
    return records


def own_tags(as_ris: Mapping[str, str]) -> list[str]:
    """Another format's tags for notes, labels and custom fields."""
    return [tag for tag, name in as_ris.items() if name in _OWN]


def _unfolded(tags: Tags) -> Tags:
    unfolded: Tags = {}
    for tag, values in tags.items():
        for value in values:
            own, *folded = _FOLDED_TAG.split(value)
            unfolded.setdefault(tag, []).append(own.strip())
            for part in folded:
                unfolded.setdefault(part[:2], []).append(part[6:].strip())
    return unfolded


def row(tags: Tags) -> dict[str, str | None]:
    """The readers of other tagged formats rename their tags, and call this too."""
    pmcid = _PMCID.search(every(tags, "C2", "AN"))
    # EndNote keeps the publisher's own id beside the DOI.
    dois = [line for line in every(tags, "DO", "DI").strip().split("\n") if "[pii]" not in line]
    links = _NEXT_LINK.sub("\n", every(tags, "UR", "L2", "LK"))
    return {
        "pmid": pmid_of(tags),
        "doi": next(iter(dois), "") or _doi_elsewhere(tags),
        "pmcid": pmcid and pmcid[0],
        "url": "\n".join([links, *dois[1:]]),
        "extra": every(tags, "N1", "M2", "AN", "U1", "U2"),
        "title": first(tags, "TI", "T1", "CT", "BT"),
        "date": _earliest([*tags.get("DA", ()), *tags.get("Y1", ())]),
        "electronic_date": _electronic_date(first(tags, "ET") or ""),
        "year": first(tags, "PY"),
        "abstract": first(tags, "AB", "N2"),
        "author": first(tags, "AU", "A1"),
        "journal": first(tags, "T2", "JF", "JO", "JA", "J2"),
    }


def _abstrackr_label(tags: Tags) -> dict[str, str | None]:
    """A record for each decision of each reviewer, who stands in place of the author."""
    return {
        "pmid": (first(tags, "C2") or "").lstrip("0"),
        "title": first(tags, "TI"),
        "abstrackr_id": first(tags, "ID"),
        "abstrackr_label": first(tags, "LB"),
    }


def _earliest(dates: list[str]) -> str | None:
    """A year alone gives way to a day within it. EndNote's date is often a month and day alone."""
    dated = [date for date in dates if re.search("[0-9]{4}", date)]
    if len(dated) < 2:
        return next(iter(dated), None)
    days = {text: day for text in dated if (day := read_day(text)[0])}
    return min(
        days,
        key=lambda text: (days[text].year, len(text.strip("/ ")) == 4, days[text]),
        default=dated[0],
    )


def _electronic_date(edition: str) -> str | None:
    """EndNote keeps an article's Epub date where it keeps a book's edition."""
    is_date = re.fullmatch(r"[0-9]{4}[-/]?[0-9]{2}[-/]?[0-9]{2}|[A-Za-z]{3} [0-9]{4}", edition)
    return edition if is_date else None


def _doi_elsewhere(tags: Tags) -> str | None:
    values = every(tags, "M3", "L3").split("\n")
    return next((value for value in values if re.match(r"(?:doi: ?)?10\.[0-9]+/", value)), None)
