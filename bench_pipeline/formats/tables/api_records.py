"""Records of the Semantic Scholar and OpenAlex APIs, as flat rows."""

from collections.abc import Iterator
from typing import Any

from bench_pipeline.formats.tables.column_names import header_strength, meaning_of

JsonObject = dict[str, Any]

_LISTS = ("data", "results", "records", "papers", "items", "hits", "works", "recommendedPapers")
_EXTERNAL_IDS = {
    "DOI": "doi",
    "PubMed": "pmid",
    "PubMedCentral": "pmcid",
    "ArXiv": "arxiv",
    "ACL": "acl",
    "CorpusId": "corpus_id",
}
NESTING_KEYS = frozenset(
    {*_LISTS, "externalIds", "externalids", "citedPaper", "citingPaper", "ids", "display_name"}
)
"""A row with none of these is flat already."""


def flat_rows(value: JsonObject) -> Iterator[JsonObject]:
    """A page of results gives a row for each, with the page's topic or query if it has one."""
    lists = [value[key] for key in _LISTS if isinstance(value.get(key), list)]
    is_page = len(lists) == 1 and all(isinstance(row, dict) for row in lists[0])
    if is_page and not header_strength(list(value)):
        shared = {
            key: text
            for key, text in value.items()
            if meaning_of(key) in ("topic", "query") and isinstance(text, str | int)
        }
        yield from (_filled(_flat(row), shared) for row in lists[0])
    else:
        yield _flat(value)


def _flat(row: JsonObject) -> JsonObject:
    if isinstance(paper := row.get("citedPaper") or row.get("citingPaper"), dict):
        row = paper
    if isinstance(ids := row.get("externalIds") or row.get("externalids"), dict):
        byline = {
            "author": _first(row.get("authors"), "name"),
            "journal": _object(row.get("journal")).get("name"),
        }
        row = {key: value for key, value in row.items() if key not in ("authors", "journal")}
        return _filled(row, byline | {field: ids.get(key) for key, field in _EXTERNAL_IDS.items()})
    if "openalex.org/" in str(row.get("id")) or "openalex" in _object(row.get("ids")):
        ids = _object(row.get("ids"))
        found = {
            "doi": ids.get("doi"),
            "pmid": ids.get("pmid"),
            # Its link may lack the letters PMC.
            "pmcid": str(ids.get("pmcid") or "").rstrip("/").rpartition("/")[2] or None,
            "title": row.get("display_name"),
            "abstract": _abstract(_object(row.get("abstract_inverted_index"))),
            "author": _first(row.get("authorships"), "author", "display_name"),
            "journal": _first([row.get("primary_location")], "source", "display_name"),
        }
        return _filled(row, found)
    return row


def _filled(row: JsonObject, found: JsonObject) -> JsonObject:
    """What the row itself says under any name stands."""
    said = {meaning_of(key) for key, value in row.items() if value is not None}
    new = {key: value for key, value in found.items() if value and meaning_of(key) not in said}
    meanings = set(map(meaning_of, new)) - {None}
    return {key: value for key, value in row.items() if meaning_of(key) not in meanings} | new


def _object(value: object) -> JsonObject:
    return value if isinstance(value, dict) else {}


def _first(values: object, *keys: str) -> object:
    found = values[0] if isinstance(values, list) and values else None
    for key in keys:
        found = _object(found).get(key)
    return found


def _abstract(places: JsonObject) -> str:
    words = [
        (place, word)
        for word, at in places.items()
        for place in (at if isinstance(at, list) else ())
        if isinstance(place, int)
    ]
    return " ".join(word for _, word in sorted(words))
