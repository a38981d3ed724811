"""A reference list as it is pasted from a paper or from PubMed, with DOIs or PMIDs in it."""

import re

from bench_pipeline.formats.opening import DataFile, read_text
from bench_pipeline.formats.records import Records, Role, place, records_of, shown
from bench_pipeline.formats.references.tagged import MAX_BYTES
from bench_pipeline.wording import Minor

Entry = tuple[int, str]

_NUMBERED = re.compile(r"\s*(?:\[([0-9]{1,4})\]|([0-9]{1,4})[.):])(?:\s+|$)")
_DOI = re.compile(r"(?i)(?:doi:|doi\.org/|/doi/(?:\w+/)?|[\s(\[])(10\.[0-9]{4,9}/[^\s\"]+)")
_PMID = re.compile(
    r"(?i)(?:\b(?:PMID|PubMed(?: ID)?):? ?|/pubmed/|pubmed\.ncbi[a-z.]+/)([0-9]{1,8})\b"
)
_TREC_LINE = re.compile(r"\s*\S+ +Q?0 +\S+ +-?[0-9]")
_PMCID = re.compile(r"\bPMC[0-9]+")
_ARXIV = re.compile(r"(?i)arxiv(?::|\.org/abs/) ?([0-9]{4}\.[0-9]{4,5})")
CITED_YEAR = re.compile(r"\((?:19|20)[0-9]{2}[a-z]?\)|\. (?:19|20)[0-9]{2}[^.;]{0,8};")
_YEAR = re.compile(r"[\s(](?:19|20)[0-9]{2}[a-z]?(?:[\s).,;:]|$)")
_AUTHOR_YEAR = re.compile(r"[^\W\d_]{2}[^\d]{0,200} \(?(?:19|20)[0-9]{2}[a-z]?\b")
# After the year in APA and Harvard style, and after the authors in Vancouver's.
_TITLES = [
    re.compile(
        r"[^()]{1,600}\((?:19|20)[0-9]{2}[a-z]?\)[.:]? ['‘“\"]?(.{10,}?)(?:[.?!] |['’”\"],)"
    ),
    re.compile(r"[^.]{1,600}(?: [A-Z]{1,3}|et al)\. (.{10,}?)[.?!] "),
]


def recognises(text: str) -> bool:
    head = text[:50_000]
    if _TREC_LINE.match(head):
        return False
    # A table with no header has grades or topics that would be lost.
    if sum(line.strip().count("\t") > 1 for line in head.split("\n")) * 2 > head.count("\n"):
        return False
    entries = [entry for _, entry in _entries(head) if _is_reference(entry)]
    cited = [one for one in entries if _has_id(one) and (". " in one or _AUTHOR_YEAR.match(one))]
    return bool(cited) and len(cited) * 4 >= len(entries)


def read(file: DataFile, role: Role) -> Records:
    entries = _entries(read_text(file, MAX_BYTES))
    cited = [
        (line, text)
        for line, text in entries
        if not text.startswith("#") and (_YEAR.search(text) or _has_id(text) or _is_reference(text))
    ]
    rows = [(line, _ids(text) if _has_id(text) else _guessed(text)) for line, text in cited]
    records = records_of(file.path, rows)
    records.warn(
        [at for at, (_, row) in enumerate(rows) if "title" in row],
        "the reference has no DOI or PMID, so it can match only by a title that was guessed from "
        "its text. Add an identifier, or remove the line if it is no reference.",
    )
    if headings := sorted(set(entries) - set(cited)):
        where = place(file.path, [line for line, _ in headings])
        records.warnings.append(
            Minor(
                f"{where}: {shown(headings[0][1])} was taken for a heading. If it is a paper, "
                "give its PMID or DOI."
            )
        )
    return records


def _entries(text: str) -> list[Entry]:
    """References start at their numbers, or else after empty lines, or else on every line."""
    lines = ["" if line.startswith("# ") else line for line in text.split("\n")]
    filled = [at for at, line in enumerate(lines) if line.strip()]
    numbered, expected = [], None
    for at in filled:
        # A wrapped line can start with a year or a page, so the numbers have to count on.
        if (match := _NUMBERED.match(lines[at])) and (
            (number := int(match[1] or match[2])) in (expected, 1)
            or not lines[at - 1].strip()
            or (number < 1000 and (expected is None or _has_id(lines[at - 1])))
        ):
            numbered.append(at)
            expected = number + 1
    paragraphs = [at for at in filled if at == 0 or not lines[at - 1].strip()]
    if numbered:
        return _joined(lines, sorted({filled[0], *numbered}))
    entries = _joined(lines, paragraphs)
    if len(entries) > 1 and all(_is_one(entry) for _, entry in entries):
        return entries
    return _joined(lines, [at for at in filled if at == filled[0] or not _continues(lines, at)])


def _continues(lines: list[str], at: int) -> bool:
    """A hanging indent, or an identifier on a line of its own under its reference."""
    hangs = lines[at][0].isspace() and not lines[0][:1].isspace()
    return hangs or (
        _has_id(f" {lines[at]}") and len(lines[at].split()) < 5 and not _has_id(lines[at - 1])
    )


def _joined(lines: list[str], starts: list[int]) -> list[Entry]:
    ends = [*starts[1:], len(lines)]
    texts = (" ".join(" ".join(lines[a:b]).split()) for a, b in zip(starts, ends, strict=False))
    return [(start + 1, text) for start, text in zip(starts, texts, strict=True)]


def _is_one(text: str) -> bool:
    years = len(CITED_YEAR.findall(text))
    return max(len(_DOI.findall(text)), len(_PMID.findall(text)), years) < 2


def _is_reference(text: str) -> bool:
    return bool(len(text.split()) >= 6 or _AUTHOR_YEAR.match(text)) and not text.startswith("#")


def _has_id(text: str) -> bool:
    return any(_ids(text).values())


def _ids(text: str) -> dict[str, str | None]:
    """The first of each kind, since a note of an erratum may follow."""
    patterns = {"doi": _DOI, "pmid": _PMID, "pmcid": _PMCID, "arxiv": _ARXIV}
    found = {kind: pattern.search(f" {text}") for kind, pattern in patterns.items()}
    ids = {kind: match and match[match.lastindex or 0] for kind, match in found.items()}
    return ids | {"doi": ids["doi"] and _without_closing_marks(ids["doi"])}


def _without_closing_marks(doi: str) -> str:
    doi = doi.rstrip(".,;")
    for opening, closing in ("()", "[]", "<>"):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            return doi[:-1].rstrip(".,;")
    return doi


def _guessed(text: str) -> dict[str, str | None]:
    text = text[number.end() :] if (number := _NUMBERED.match(text)) else text
    titles = (match[1] for pattern in _TITLES if (match := pattern.match(text[:2000])))
    return {"title": next(titles, text)}
