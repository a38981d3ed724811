"""The warnings about values in a system's replies that could not be read."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bench_pipeline.identity.paper import noted_papers, read_as_one_list
from bench_pipeline.systems.protocol import Query, Results

_UNREAD = "could not be read, and was not used"
_AMBIGUOUS = "could have the day or the month first, and the earlier reading was taken"
# The `searches` table stores warnings as text, so a system's totals are read back from that.
_WARNING = re.compile(
    rf"In ([0-9,]+) hits? the (\w+ (?:{_UNREAD}|{_AMBIGUOUS}))\. Example: (.+)", re.DOTALL
)
_EXAMPLE_LENGTH = 60

Count = tuple[int, str, str]
"""A number of hits, what is wrong with them, and an example."""


def finish_reading(results: Results, query: Query) -> Results:
    """Apply the rules that need the whole list, and warn of what is left unread."""
    papers = read_as_one_list(results.papers)
    counts = (
        (1, f"{field} {_AMBIGUOUS if cause == 'ambiguous' else _UNREAD}", _shown(text))
        for paper in noted_papers(papers[: query.depth]).values()
        for field, cause, text in paper.unread
    )
    return replace(results, papers=papers, warnings=[*results.warnings, *_added_up(counts)])


def sum_unread(warnings: Iterable[str]) -> tuple[list[str], list[str]]:
    """From many searches' warnings: a total for each unread field, and all the other warnings."""
    counts, others = [], []
    for text in warnings:
        if match := _WARNING.fullmatch(text):
            counts.append((int(match[1].replace(",", "")), match[2], match[3]))
        else:
            others.append(text)
    return _added_up(counts), others


def _added_up(counts: Iterable[Count]) -> list[str]:
    totals: dict[str, tuple[int, str]] = {}
    for hits, problem, example in counts:
        so_far, first = totals.get(problem, (0, example))
        totals[problem] = (so_far + hits, first)
    return [
        f"In {hits:,} hit{'s' * (hits > 1)} the {problem}. Example: {example}"
        for problem, (hits, example) in totals.items()
    ]


def _shown(text: str) -> str:
    return repr(text if len(text) <= _EXAMPLE_LENGTH else f"{text[: _EXAMPLE_LENGTH - 3]}...")
