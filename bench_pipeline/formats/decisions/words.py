"""The words in which people and tools write a decision."""

import re

from bench_pipeline.formats.tables.cell_values import WORDS, folded

INCLUDED, EXCLUDED, UNSCREENED, DISPUTED = "included", "excluded", "unscreened", "disputed"
EPPI_FLAGS = {"I": INCLUDED, "E": EXCLUDED}

_UNDECIDED = re.compile(
    r"maybe|unsure|unclear|uncertain|undecided|pending|conflict|awaiting\b.*|duplicate"
    r"|un(?:screened|judged|rated|labell?ed)|not[ _](?:yet )?(?:screened|seen|judged|rated)"
)
_OUT = re.compile(r"(?:excluded?|rejected?|reject|not included|ineligible|not eligible)\b.*", re.S)
_IN = re.compile(r"(?:included?|accepted?|accept|eligible)\b[^?]*")
_ANSWERED = re.compile(r"(?:included?|accept(?:ed)?|eligible)\W+(\w[\w ]*)\W*")
_LATER_OUT = re.compile(r"\b(?:excluded|rejected|ineligible)\b")


def decision_in(text: str) -> str | None:
    """A reason may follow the word, as in "Exclude: wrong population".

    What follows a word of inclusion can take it back: "Include: no" is an exclusion, and
    "Included on title, excluded on full text" is left for the user to settle.
    """
    text = folded(text)
    if text == DISPUTED:
        return DISPUTED
    if _UNDECIDED.fullmatch(text):
        return UNSCREENED
    if text in WORDS:
        return INCLUDED if WORDS[text] else EXCLUDED
    if _OUT.fullmatch(text):
        return EXCLUDED
    if answer := _ANSWERED.fullmatch(text):
        if _UNDECIDED.fullmatch(answer[1]):
            return UNSCREENED
        if answer[1] in WORDS:
            return INCLUDED if WORDS[answer[1]] else EXCLUDED
    return INCLUDED if _IN.fullmatch(text) and not _LATER_OUT.search(text) else None
