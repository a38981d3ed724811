"""Plain text with an identifier a line, or with all of them on one line."""

import re

from bench_pipeline.formats.opening import DataFile, read_text
from bench_pipeline.formats.records import Records, Role, place, records_of, shown
from bench_pipeline.identity.links import read_identifier

_BULLET = re.compile(r"(?:[-*•]|[0-9]{1,4}[.)])\s+")
_SEPARATOR = re.compile(r"[\s,;|]")
_LABEL = re.compile(r"(?:PMIDs?|PubMed IDs?):? +", re.IGNORECASE)
# As PubMed and Ovid want them in a query.
_PMID_FIELD = re.compile(r" ?\[(?:pmid|uid)\]|\.(?:ui|pm)\.$", re.IGNORECASE)
_BETWEEN = re.compile(r"\s+(?:OR|or)\s+|\s*[,;]\s*|(?<!:)\s+")


def recognises(text: str) -> bool:
    listed = entries(text)[:50]
    return sum(is_identifier(entry) for _, entry in listed) * 2 >= len(listed)


def is_identifier(text: str) -> bool:
    """An opaque id is one word here, so that a table with no header is not taken for a list."""
    found = read_identifier(text)
    return bool(found and (found[0] != "doc_id" or not _SEPARATOR.search(text)))


def entries(text: str) -> list[tuple[int, str]]:
    lines = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
    filled = [(number, line) for number, line in lines if line and not line.startswith("#")]
    # Several lines of several ids could be a table, unless each says that it goes on.
    with_ids = [line for _, line in filled[:1000] if re.search("[0-9]{4}", line)]
    if all(line.endswith((",", ";", " OR", " or")) for line in with_ids[:-1]):
        return [(number, entry) for number, line in filled for entry in _on_one_line(line)]
    return [(number, _bare(line)) for number, line in filled]


def _on_one_line(line: str) -> list[str]:
    text, named = _PMID_FIELD.subn("", re.sub(r" (?:OR|or)$", "", line))
    label = _LABEL.match(text)
    parts = _BETWEEN.split((_LABEL.sub("", text) if label else text).strip("()[],;. "))
    parts = [part.strip("\"'") for part in parts]
    found = [read_identifier(part) for part in parts]
    if (named or label) and all(part.isdecimal() for part in parts):
        return [f"pmid:{part}" for part in parts]
    # A line of TREC text has numbers too, but small ones.
    sure = sum(bool(one and (one[0] != "doc_id" or len(one[1]) > 4)) for one in found)
    # A bare number beside a DOI is as likely to be a row of one paper.
    are_ids = all(map(str.isdecimal, parts)) or all(one and one[0] != "doc_id" for one in found)
    is_list = sure == len(parts) or (sure * 2 > len(parts) > 3 and "," in line)
    return parts if are_ids and is_list and len(parts) > 1 else [_bare(line)]


def _bare(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() if bullet else 0 :].rstrip(",;").strip('"')


def read(file: DataFile, role: Role) -> Records:
    path = file.path
    listed = entries(read_text(file))
    above = _heading(listed)
    heading, listed = listed[:above], listed[above:]
    records = records_of(path, ((line, {"id": text}) for line, text in listed))
    if heading:
        where = place(path, [line for line, _ in heading])
        records.warnings.append(
            f"{where}: {shown(heading[0][1])} was taken for a heading. If it is a paper, "
            "give its PMID or DOI."
        )
    if others := [row for row, (_, text) in enumerate(listed) if not is_identifier(text)]:
        records.fault(
            others,
            f"{shown(listed[others[0]][1])} is not one identifier. Put one on each line, or give "
            "the file a header row such as `topic,pmid`.",
        )
    return records


def _heading(listed: list[tuple[int, str]]) -> int:
    """How many lines of words stand above a list whose every entry has a digit."""
    wordy = [not re.search("[0-9]", text) or not is_identifier(text) for _, text in listed[:20]]
    above = wordy.index(False) if False in wordy else 0
    return 0 if any(wordy[above:]) else above
