"""The decisions of screening tools, few of which write a plain column of grades."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator

import pyarrow.compute as pc

from bench_pipeline.formats.decisions.words import (
    DISPUTED,
    EPPI_FLAGS,
    EXCLUDED,
    INCLUDED,
    UNSCREENED,
)
from bench_pipeline.formats.mapped_columns import UNREAD
from bench_pipeline.formats.records import Records

Votes = list[set[str]]
"""For each row, what its reviewers said."""

_IN_NOTES = r"RAYYAN-INCLUSION|ASReview_(?:relevant|irrelevant|not_seen)|(?:IN|EX)CLUDE on "
_RAYYAN = re.compile(r"RAYYAN-INCLUSION:\s*\\?\{?([^{}|]*)")
_RAYYAN_VOTE = re.compile(r"""(?:=>|["']\s*:)[\s"'\\]*(-?\w+)""")
_ASREVIEW_OR_EPPI = re.compile(r"ASReview_(\w+)|(?:^|[;|>] ?)((?:IN|EX)CLUDE) on ", re.MULTILINE)
_SAID = {
    **dict.fromkeys(("included", "include", "relevant", "true", "1"), INCLUDED),
    **dict.fromkeys(("excluded", "exclude", "irrelevant", "false", "-1"), EXCLUDED),
    **dict.fromkeys(("maybe", "0"), DISPUTED),
}
_ASREVIEW = {"1": INCLUDED, "1.0": INCLUDED, "0": EXCLUDED, "0.0": EXCLUDED}
_COVIDENCE_FILE = re.compile(r"review_[0-9]+_(excluded|irrelevant|screen|select)_")
_COVIDENCE_REASON = r"(?m)(?:^|[;>] ?)Exclusion reason: ?\S"


def tool_decisions(records: Records, highest: bool) -> list[str] | None:
    """A decision for each row, if the file is a screening tool's. `highest` settles disputes."""
    for read in (_asreview, _abstrackr, _abstrackr_labels, _in_notes, _covidence, _eppi_flags):
        if votes := read(records):
            return [_settled(said, highest) for said in votes]
    return None


def _settled(votes: set[str], highest: bool) -> str:
    if len(votes) < 2:
        return next(iter(votes), UNSCREENED)
    return INCLUDED if highest and INCLUDED in votes else DISPUTED


def _votes(words: list[str | None], meanings: dict[str, str]) -> set[str]:
    return {meanings[word] for word in words if word in meanings}


def _asreview(records: Records) -> Votes | None:
    if "asreview_label" not in records:
        return None
    return [_votes([label], _ASREVIEW) for label in records.text("asreview_label").to_pylist()]


def _abstrackr(records: Records) -> Votes | None:
    """Its consensus is `o` where one person has screened, and `x` where two disagree."""
    if "consensus" not in records:
        return None
    columns = [records.text(name).to_pylist() for name in _unread(records)]
    reviewers = [cells for cells in columns if set(cells) <= {"1", "0", "-1", "o", None}]
    return [
        _votes([agreed], _SAID) or _votes(labels, _SAID) or _votes([agreed], {"x": DISPUTED})
        for agreed, *labels in zip(records.text("consensus").to_pylist(), *reviewers, strict=True)
    ]


def _abstrackr_labels(records: Records) -> Votes | None:
    """Its RIS has a record for each vote, and every record of a paper gets them all."""
    if "abstrackr_label" not in records:
        return None
    ids = records.text("abstrackr_id").to_pylist()
    papers = [paper or row for row, paper in enumerate(ids)]
    said: dict[str | int, set[str]] = defaultdict(set)
    for paper, label in zip(papers, records.text("abstrackr_label").to_pylist(), strict=True):
        said[paper] |= _votes([label], _SAID)
    return [said[paper] for paper in papers]


def _in_notes(records: Records) -> Votes | None:
    if not (notes := list(_notes_with(records, _IN_NOTES))):
        return None
    votes = [_in_note("\n".join(filter(None, cells))) for cells in zip(*notes, strict=True)]
    unseen = any("ASReview_not_seen" in (cell or "") for cells in notes for cell in cells)
    return votes if any(votes) or unseen else None


def _in_note(note: str) -> set[str]:
    note = html.unescape(html.unescape(note))
    codes = _ASREVIEW_OR_EPPI.findall(note)
    # EPPI-Reviewer's codes are those of successive stages, so an exclusion is the last word.
    if ("", "EXCLUDE") in codes:
        return {EXCLUDED}
    words = [word for votes in _RAYYAN.findall(note) for word in _RAYYAN_VOTE.findall(votes)]
    return _votes([word.lower() for word in (*words, *map("".join, codes))], _SAID)


def _covidence(records: Records) -> Votes | None:
    """It exports a list at a time, and only the file's name or a reason in a note says which."""
    if named := _COVIDENCE_FILE.match(records.path.name):
        return [{EXCLUDED if named[1] in ("excluded", "irrelevant") else UNSCREENED}] * len(records)
    if re.match(r"review_[0-9]+_included_", records.path.name):
        return None
    notes = _notes_with(records, _COVIDENCE_REASON)
    return [
        {EXCLUDED if re.search(_COVIDENCE_REASON, "\n".join(filter(None, cells))) else INCLUDED}
        for cells in zip(*notes, strict=True)
    ]


def _eppi_flags(records: Records) -> Votes | None:
    flags = records.text("eppi_flag").to_pylist() if "eppi_flag" in records else []
    return [_votes([flag], EPPI_FLAGS) for flag in flags]


def _unread(records: Records) -> list[str]:
    return [name for name in records.table.column_names if name.startswith(UNREAD)]


def _notes_with(records: Records, pattern: str) -> Iterator[list[str | None]]:
    for name in ("extra", *_unread(records)):
        if pc.any(pc.match_substring_regex(records.text(name), pattern)).as_py():
            yield records.text(name).to_pylist()
