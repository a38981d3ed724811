"""Telling a file's format from its content, and handing it to that format's reader."""

import re
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.formats.datasets import beir
from bench_pipeline.formats.mapped_columns import Columns
from bench_pipeline.formats.opening import (
    XLS_SIGNATURE,
    ZIP_SIGNATURE,
    DataFile,
    read_head,
    read_head_text,
)
from bench_pipeline.formats.records import Records, Role
from bench_pipeline.formats.shared_steps import cannot_be_mapped, check_columns, postprocess
from bench_pipeline.formats.tables.column_names import header_strength
from bench_pipeline.formats.tables.csv import Header, find_header
from bench_pipeline.formats.unreadable import refuse_binary, unknown_text, unknown_xml

_ANY: tuple[Role, ...] = ("gold", "run", "corpus", "notes")
_REFERENCES: tuple[Role, ...] = ("gold", "run", "corpus")
_LISTS: tuple[Role, ...] = ("gold", "run")


class Format(NamedTuple):
    """Its module has `read(file, role) -> Records`, and is imported only when a file needs it.

    `text`, `xml` or `json` is a pattern that marks a file of that syntax. Where a pattern is not
    enough, `ask` names the syntax for which the module's `recognises(text)` is tried, in order.
    """

    module: str
    roles: tuple[Role, ...]
    text: str = ""
    xml: str = ""
    json: str = ""
    ask: str = ""


_MEDLINE = r"^(?:PMID|PMC |OWN |STAT|FAU )[-–—]\s|\A\s*[A-Z]{2}  - (?![\s\S]*^ER\b)"
_ELICIT = r'\A(?=.*"question_id").*"(?:gold|candidates)"\s*:\s*\['
_QUEPID = r'(?s)\A(?=.*?"queries"\s*:\s*\[).*"(?:ratings|relevant_documents)"\s*:'
FORMATS = {
    "csv": Format("tables.csv", _ANY),
    "xlsx": Format("tables.xlsx", _ANY),
    "xls": Format("tables.xls", _ANY),
    "jsonl": Format("tables.jsonl", _ANY),
    "parquet": Format("tables.parquet", _ANY),
    "ris": Format("references.ris", _REFERENCES, r"(?i)^[ \t]*TY[ \t\xa0]{1,3}[-–—]\s"),
    "medline": Format("references.medline", _REFERENCES, _MEDLINE),
    "bibtex": Format("references.bibtex", _REFERENCES, r"^[ \t]*@[A-Za-z]+[ \t]*[{(]"),
    "wos": Format("references.web_of_science", _REFERENCES, r"^PT [A-Z] *$|^FN .*\n+VR 1"),
    "enw": Format("references.endnote_tagged", _REFERENCES, r"^%0 \w|^%[AT] .*\n%[A-Z] "),
    "endnote-xml": Format(
        "references.endnote_xml", _REFERENCES, xml=r"<xml>\s*<records\b|<titles>"
    ),
    "refworks": Format("references.refworks", _REFERENCES, r"^RT [A-Z].*\n+[A-Z][A-Z0-9] "),
    "ovid": Format("references.ovid", _REFERENCES, r"^<[0-9]+\.? ?> *\n(?!\s*TY  -)"),
    "revman": Format("references.revman", ("gold",), xml="<COCHRANE_REVIEW"),
    "cochrane": Format(
        "references.cochrane_text", _REFERENCES, r"^ID: .*\n(?:[A-Z]{2}: .*\n){0,99}TI: "
    ),
    "eppi": Format("references.eppi_reviewer", _REFERENCES, json=r'\A\{\s*"CodeSets"\s*:'),
    "beir": Format("datasets.beir", ("gold", "corpus")),
    "bioasq": Format("datasets.bioasq", _LISTS, json=r'(?s)\A.{0,2000}?"questions"\s*:\s*\['),
    "elicit": Format("datasets.elicit", _LISTS, json=_ELICIT),
    "quepid": Format("datasets.quepid", ("gold",), json=_QUEPID),
    "nested-json": Format("datasets.nested_json", _LISTS, ask="json"),
    "litsearch": Format("datasets.litsearch", ("gold",)),
    "golden-set": Format(
        "datasets.golden_set", ("gold", "corpus"), r"""^["']?queries["']?[ \t]*:[ \t]*(?:$|[\[#])"""
    ),
    "ids": Format("references.id_list", _LISTS, ask="text"),
    "qrels": Format("trec.records", ("gold",)),
    "trec-run": Format("trec.records", ("run",)),
    "msmarco": Format("trec.ms_marco", ("run",), ask="text"),
    "references": Format("references.reference_list", _LISTS, ask="text"),
}
_ALIASES = {"tsv": "csv", "json": "jsonl", "nbib": "medline", "bib": "bibtex", "txt": "ids"}
_SIGNATURES = {b"PAR1": "parquet", ZIP_SIGNATURE: "xlsx", XLS_SIGNATURE: "xls"}


def read_records(
    path: Path,
    role: Role,
    format: str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
) -> Records:
    if path.is_fifo():
        raise InputError(f"{path} is a pipe, and has to be read more than once. Save it first.")
    file = DataFile(path, encoding, columns or {})
    check_columns(file, role)
    name = _named(format, role) if format else detect(path, encoding, columns)
    if role not in FORMATS[name].roles:
        raise InputError(
            f"{path} is in the format `{name}`, which cannot be the {role}. Check that the files "
            "are in the right places, or give this one a header row."
        )
    # Of the formats with no named fields, none can be a corpus.
    if "corpus" not in FORMATS[name].roles and any(file.columns.values()):
        raise cannot_be_mapped(path)
    if name == "beir" and role == "corpus":
        name = "jsonl"
    return postprocess(_module(name).read(file, role), file)


def _module(name: str) -> ModuleType:
    return import_module(f"{__package__}.{FORMATS[name].module}")


def _named(format: str, role: Role) -> str:
    name = format.strip().lower()
    if name == "trec":
        return "trec-run" if role == "run" else "qrels"
    if (name := _ALIASES.get(name, name)) not in FORMATS:
        raise InputError(f"There is no format {format!r}. {suggestion(name, FORMATS)}")
    return name


def detect(path: Path, encoding: str | None = None, columns: Columns | None = None) -> str:
    head = read_head(path)
    if name := _SIGNATURES.get(head[:4]):
        return _parquet_format(path) if name == "parquet" else name
    refuse_binary(path, head)
    file = DataFile(path, encoding, columns or {})
    text = read_head_text(file)
    if not (start := text.lstrip()):
        raise InputError(f"{path} is empty. Check that it was saved or exported whole.")
    if re.match(r"<[?!a-zA-Z]", start):
        if matches := _matching_formats(start, "xml"):
            return matches[0][1]
        raise unknown_xml(path, start)
    if re.match(r"\{|\[\s*(?:[\[{\]]|null)", start):
        matches = _matching_formats(start, "json")
        return matches[0][1] if matches else _recognised(start, "json") or "jsonl"
    return _text_format(text, file)


def _matching_formats(text: str, syntax: str) -> list[tuple[int, str]]:
    """The formats whose pattern the text matches, each with the lines above that match."""
    return [
        (text.count("\n", 0, match.start()), name)
        for name, format in FORMATS.items()
        if (mark := getattr(format, syntax)) and (match := re.search(mark, text, re.MULTILINE))
    ]


def _recognised(text: str, syntax: str) -> str | None:
    asked = (name for name, format in FORMATS.items() if format.ask == syntax)
    return next((name for name in asked if _module(name).recognises(text)), None)


def _parquet_format(path: Path) -> str:
    from bench_pipeline.formats.tables.parquet import open_parquet

    with open_parquet(path) as file:
        return "litsearch" if "corpusids" in file.schema_arrow.names else "parquet"


def _is_cited_title(header: Header, text: str) -> bool:
    """A line of a reference list can hold a word such as "title"."""
    is_weak = header.separator == " " or header_strength(header.names) < 2
    is_prose = ". " in text.split("\n", header.lines_above + 1)[header.lines_above]
    return is_weak and is_prose and bool(_module("references").recognises(text))


def _text_format(text: str, file: DataFile) -> str:
    from bench_pipeline.formats.trec.reader import trec_kind

    # A cell or an abstract can hold any line, so the match that comes first decides.
    matches = _matching_formats(text, "text")
    if (header := find_header(text, file.columns)) and not _is_cited_title(header, text):
        matches.append((header.lines_above, "beir" if beir.queries_beside(file.path) else "csv"))
    if matches:
        return min(matches, key=lambda match: match[0])[1]
    if name := _recognised(text, "text"):
        return name
    if kind := trec_kind(file.path, file.encoding):
        return "qrels" if kind == "qrels" else "trec-run"
    raise unknown_text(file.path, text)
