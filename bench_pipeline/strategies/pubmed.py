"""One line of PubMed's syntax. Its terms stay as they were written."""

import re
from collections.abc import Collection

from lark import Token

from bench_pipeline.strategies.parsing import Parsed, line_range, parse
from bench_pipeline.strategies.syntaxes import LINE_RANGE, PUBMED_TAG, unquoted
from bench_pipeline.strategies.tree import (
    Node,
    Reference,
    Term,
    Unreadable,
    left_to_right,
    references,
)

_RANGE = LINE_RANGE.replace("/", r"\/")
_GRAMMAR = rf"""
start: _unit (OPERATOR? _unit)*
_unit: term | group | REFERENCE | RANGE
group: OPEN start CLOSE TAG?
term: (WORD | PHRASE)+ TAG?

RANGE.4: /{_RANGE}/i
OPERATOR.3: /(and|or|not)(?![^\s()"#])/i
REFERENCE.2: /#\d{{1,9}}(?![^\s()])/
TAG: /\[[^][]*\](\s*:\s*"?[\d\/]+"?\s*\[[^][]*\])?/
PHRASE: /"[^"]*"\*?/
WORD: /[^\s()"\[\]]+/
OPEN: "("
CLOSE: ")"
%ignore /\s+/
"""
_NOTE = re.compile(r"(?:(?<=\])|(?<=#\d)|(?<=#\d\d))\s+\[[^][]*\]$")
"""Brackets where no field can stand."""


def read_line(text: str, earlier: Collection[int]) -> Node:
    """A bare number is a reference where it is one of the `earlier` lines."""
    if re.search(r"\sFilters( applied)?:", unquoted(text)):
        raise Unreadable(
            "the filters of PubMed's side bar are no part of a query. Write them as terms, such as "
            "`AND humans[mh]`."
        )
    if (note := _NOTE.search(text)) and not PUBMED_TAG.search(note[0]):
        text = text[: note.start()]
    if earlier and re.fullmatch(r"(?i)(?:[#\d\s()]|and|or|not)+", text):
        text = re.sub(r"[A-Za-z]+", r" \g<0> ", re.sub(r"#\s+", "#", text))
        text = re.sub(r"(?<![#\d])(?=\d)", "#", text)
    return _chain(parse(_GRAMMAR, text), text, earlier)


def _chain(tree: Parsed, text: str, earlier: Collection[int]) -> Node:
    operands: list[tuple[str, Node]] = []
    operator = "AND"
    for child in tree.children:
        if isinstance(child, Token) and child.type == "OPERATOR":
            operator = child.upper()
            continue
        if operands and not operator and isinstance(operands[-1][1], Reference):
            raise Unreadable(
                "a line's number is followed by words, with no AND, OR or NOT. Add one."
            )
        operands.append((operator or "AND", _unit(child, text, earlier)))
        operator = ""
    return left_to_right(operands[0][1], operands[1:])


def _unit(unit: Parsed | Token, text: str, earlier: Collection[int]) -> Node:
    if isinstance(unit, Token):
        return line_range(unit) if unit.type == "RANGE" else Reference(int(unit[1:]))
    written = " ".join(text[unit.meta.start_pos : unit.meta.end_pos].split())
    if unit.data == "term":
        if earlier and re.search(r"(?<!\w)#\s?\d", unquoted(written)):
            raise Unreadable(
                f"`{written}` is neither a term nor a line's number alone. Put AND, OR or NOT "
                "between them."
            )
        if written.isdecimal() and int(written[:9]) in earlier:
            return Reference(int(written))
        return Term(f"({written})" if re.search(r"\]\s*:", written) else written)
    _, inside, _, *tag = unit.children
    assert not isinstance(inside, Token)
    node = _chain(inside, text, earlier)
    if tag and references(node):
        raise Unreadable("a field cannot be put on a line's number. Put it on each term.")
    # Round bare words the brackets matter: they keep a space from being read as the next AND.
    is_words = isinstance(node, Term) and not node.text.endswith(("]", ")")) and " " in node.text
    return Term(written) if tag or is_words else node
