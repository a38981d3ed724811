"""From a saved search history to its numbered lines, less result counts and comments."""

import csv
import io
import re
from typing import NamedTuple

from bench_pipeline.strategies.history_tables import table_rows
from bench_pipeline.strategies.syntaxes import PUBMED_TAG, is_ovid, unquoted
from bench_pipeline.strategies.tree import StrategyError

_OPERATOR = r"(?:and|or|not|adj\d*)"
_LABEL = re.compile(
    rf"(?:search\s+)?(?P<hash>#\s?|S)?(?P<number>\d{{1,4}})(?P<stop>[.):](?!\d)|(?=\s))\s*+"
    rf"(?!{_OPERATOR}[\s(])(?P<text>\S.*)",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:#(?!\s?\d)|//|[-=*_]{3}).*")
_TRAILING_COMMENT = re.compile(r'("[^"]*")|\s(?://|#\s(?!\d)|--\s).*|/\*.*?\*/')
_NUMBER = r"\d(?:[\d,]|\.\d{3}| \d{3}\b)*"
_COUNT = re.compile(
    rf"(?:(?:\t|\s\s|(?<=[\])\"./\d])\s)\s*{_NUMBER}|\s\((?:n\s?=\s?)?{_NUMBER}\)?"
    rf"|\s[-=(\[]?\s?(?:{_NUMBER} (?:results?|hits?|records?)|(?:results?|hits):? {_NUMBER})[)\]]?"
    rf"|\s=\s{_NUMBER})(?:\s+\d\d?:\d\d:\d\d)?$",
    re.IGNORECASE,
)
_BARE_COUNT = re.compile(rf"\s{_NUMBER}$")
_OPEN_END = re.compile(rf"(?:\b{_OPERATOR}|\bfrom|\bto|=|\b(?:and|or)/|[,-])\s*$", re.IGNORECASE)
_GOES_ON = re.compile(rf"{_OPERATOR}(?:[\s(]|$)|\)", re.IGNORECASE)
_SYNTAX = re.compile(r"\b(?:AND|OR|NOT)\b|\w[*$]|#\d|^\(|^\"")
_WRAPPED_COUNT = re.compile(rf"\({_NUMBER}\)")
_HEADING = re.compile(
    r"(?i)(?:appendix \w+[.:]? )?(?:medline|pubmed)(?:[ (),]+(?:via|ovid\w*|search|strategy))*\)?"
    r"|search(?:es| strategy| history| terms)"
)
_STRAIGHT = str.maketrans(
    dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("\u2010\u2011\u2013\u2212", "-")
    | {"\xa0": " "}
)


class History(NamedTuple):
    lines: dict[int, str]
    comments: list[str]
    """Lines that hold no search, and are not marked as comments."""


def has_numbers(text: str) -> bool:
    return _is_download(text) or _are_numbered(_rows(text))


def split_lines(text: str) -> History:
    if _is_download(text):
        return _download(text)
    rows = _rows(text)
    numbered = _are_numbered(rows)
    lines: dict[int, str] = {}
    comments, number = [], 0
    for row in rows:
        label = _LABEL.fullmatch(row) if numbered else None
        is_open = bool(lines) and _is_open(lines[number])
        if label and (_is_marked(label) or not is_open or abs(int(label["number"]) - number) == 1):
            if (number := int(label["number"])) in lines:
                raise StrategyError(
                    number, label["text"], "two lines have this number. Keep one search in a file."
                )
            lines[number] = label["text"]
        elif lines and _WRAPPED_COUNT.fullmatch(row) and not is_open:
            continue
        elif not lines and _HEADING.fullmatch(row):
            # Counted as line 1, it would move every reference by one.
            comments.append(row)
        elif is_title(row) or (
            numbered and not (is_open or _GOES_ON.match(row) or has_search_syntax(row))
        ):
            comments.append(row)
        elif lines and (_GOES_ON.match(row) or (is_open and (numbered or not _ends_a_line(row)))):
            lines[number] += f" {row}"
        elif numbered:
            why = "it is followed by" if lines else "it comes after"
            raise StrategyError(
                number or 1, row, f"{why} this search with no number. Number it, or join the two."
            )
        else:
            lines[number := number + 1] = row
    return History(_cleaned(dict(sorted(lines.items()))), comments)


def _rows(text: str) -> list[str]:
    rows = table_rows(text.translate(_STRAIGHT))
    # `# 3` is a line's number only where none is written as `#3`.
    marks = ("# ",) if re.search(r"(?m)^[ \t]*#\d", text) else ()
    kept = (row for row in rows if not (_COMMENT.fullmatch(row) or row.startswith(marks)))
    return list(filter(None, (_TRAILING_COMMENT.sub(r"\1", row).strip() for row in kept)))


def _is_marked(label: re.Match[str]) -> bool:
    return bool(label["hash"] or label["stop"])


def _are_numbered(rows: list[str]) -> bool:
    """A term can begin with a number too, as `5 year survival` does."""
    first = next((row for row in rows if _LABEL.fullmatch(row) or has_search_syntax(row)), "")
    if not (label := _LABEL.fullmatch(first)):
        return False
    numbers = {int(one["number"]) for one in map(_LABEL.fullmatch, rows) if one}
    number = int(label["number"])
    is_plain_mark = (label["hash"] or "").startswith("#") or (label["stop"] and number == 1)
    return bool(is_plain_mark or numbers & {number - 1, number + 1})


def is_title(row: str) -> bool:
    starts = r"(?i)(?:database|search strategy|date( run| searched)?)\s*:|ovid "
    return bool(re.match(starts, row)) or (row.endswith(":") and " " in row and "[" not in row)


def has_search_syntax(row: str) -> bool:
    return not is_title(row) and bool(_SYNTAX.search(row) or PUBMED_TAG.search(row) or is_ovid(row))


def _is_open(line: str) -> bool:
    bare = unquoted(_without_count(line))
    is_unclosed = bare.count("(") > bare.count(")") or bare.count("[") > bare.count("]")
    return is_unclosed or bool(re.search(rf"(?i)\s{_OPERATOR}$", bare))


def _ends_a_line(row: str) -> bool:
    """Whether it is whole, so that the bracket left open before it is a slip and not a wrap."""
    return row.count("(") == row.count(")") and bool(re.fullmatch(r"(?i)[\d#\s()andortz/,-]+", row))


def _without_count(line: str, count: re.Pattern[str] = _COUNT) -> str:
    found = count.search(line, max(0, len(line) - 60))
    return line if not found or _OPEN_END.search(line[: found.start()]) else line[: found.start()]


def _cleaned(lines: dict[int, str]) -> dict[int, str]:
    texts = list(lines.values())
    # After a bare word a number may be part of the term, unless every line ends in one.
    all_counted = len(texts) > 1 and all(_without_count(t, _BARE_COUNT) != t for t in texts)
    prefix = "Search:? " if all(text.startswith("Search") for text in texts) else "Search: "
    cleaned = {}
    for number, text in lines.items():
        bare = _without_count(text)
        bare = _without_count(text, _BARE_COUNT) if all_counted and bare == text else bare
        bare = re.sub(rf"^{prefix}|\sSort by: [A-Za-z ]+$", "", bare.strip())
        cleaned[number] = " ".join(bare.split())
    return cleaned


def _is_download(text: str) -> bool:
    return text.lstrip('"').startswith("Search number")


def _download(text: str) -> History:
    """The CSV file that PubMed's Advanced page saves."""
    lines = {}
    for place, row in enumerate(csv.DictReader(io.StringIO(text)), start=1):
        number, query = row.get("Search number") or "", row.get("Query") or ""
        if not (number.isdecimal() and query):
            raise StrategyError(place, query, "the row lacks its `Search number` or its `Query`.")
        lines[int(number)] = query + (f" Filters: {row['Filters']}" if row.get("Filters") else "")
    return History(dict(sorted(lines.items())), [])
