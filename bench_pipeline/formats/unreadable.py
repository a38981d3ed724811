"""Files that cannot be read, each refused under its own name."""

import re
from pathlib import Path

from bench_pipeline.errors import InputError
from bench_pipeline.formats.opening import XLS_SIGNATURE, ZIP_SIGNATURE, read_head
from bench_pipeline.formats.references.reference_list import CITED_YEAR
from bench_pipeline.formats.tables.column_names import no_header

_EXPORT = "Export the references as RIS or CSV"
_BINARY = {
    b"%PDF": f"a PDF. {_EXPORT}, or paste its reference list into a text file",
    b"{\\rtf": "rich text. Save it as plain text",
    b"BZh9": "packed with bzip2. Unpack it, or use gzip",
    b"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or use gzip",
    b"\x1f\x8b": "gzipped twice. Unpack it",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the real file with `git lfs pull`",
    b"SQLite format 3": f"an SQLite database, such as an EndNote or Zotero library. {_EXPORT}",
    b"ARROW1": "an Arrow file. Save it as Parquet",
    b"\x80\x04\x95": "a Python pickle. Save it as JSON or Parquet",
    b"\x80\x05\x95": "a Python pickle. Save it as JSON or Parquet",
}
_XML = {
    "<PubmedArticle": "PubMed's XML. Save the search in the format that it calls PubMed",
    "<mods": f"MODS XML. {_EXPORT}",
    "<rdf:RDF": f"RDF, as Zotero writes it. {_EXPORT}",
    "<refworks": "RefWorks' XML. Export the references as RIS or as tagged text",
    "<Workbook": "a spreadsheet in Excel's XML. Save it as xlsx or CSV",
    "<ovidresults": "Ovid's XML. Export the references as RIS",
}
_NO_STRATEGY = {
    ZIP_SIGNATURE + b"|" + XLS_SIGNATURE: "a Word or Excel file",
    rb"%PDF": "a PDF",
    rb"\{\\rtf": "rich text",
    rb"\W*(?:TY  |PMID)- ": "an export of records",
}
# A name, then several PMIDs or DOIs.
_TOPIC_A_LINE = re.compile(
    r"""[^\n]{1,300}?[\s,:;]["']?(?:(?:[0-9]{6,8}|10\.[0-9]+/[^\s,;]+)["']?(?:[\s,;|]+["']?|$)){2,}"""
)


def refuse_binary(path: Path, head: bytes) -> None:
    for mark, problem in _BINARY.items():
        if head.startswith(mark):
            raise InputError(f"{path} is {problem}.")


def refuse_as_strategy(path: Path) -> None:
    head = read_head(path)
    for mark, kind in _NO_STRATEGY.items():
        if re.match(mark, head):
            raise InputError(
                f"{path} is {kind}. Paste the search strategy into a plain text file, such as "
                "strategy.txt, and give that."
            )


def unknown_xml(path: Path, text: str) -> InputError:
    named = (problem for mark, problem in _XML.items() if mark in text[:2000])
    return InputError(f"{path} is {next(named, f'XML or a web page. {_EXPORT}')}.")


def unknown_text(path: Path, text: str) -> InputError:
    lines = [line.strip()[:2000] for line in text.split("\n", 50)[:50] if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    if sum(bool(_TOPIC_A_LINE.match(line)) for line in lines) * 2 >= len(lines):
        return InputError(
            f"{path} has several identifiers on a line, as if each line were a review. Give each "
            "paper a line of its own, under a header row such as `topic,pmid`."
        )
    if sum(bool(CITED_YEAR.search(line)) for line in lines) * 2 >= len(lines):
        return InputError(
            f"{path} is a reference list with few or no DOIs or PMIDs. Add them, or list the "
            "titles under a header row `title`."
        )
    return no_header(path, lines[:1])
