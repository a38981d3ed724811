"""What the two grammars share."""

import re
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput

from bench_pipeline.strategies.syntaxes import unquoted
from bench_pipeline.strategies.tree import Node, Reference, Unreadable, joined

MOST_LINES = 1000
Parsed = Tree[Token]


@cache
def _parser(grammar: str) -> Lark:
    return Lark(grammar, parser="lalr", lexer="basic", propagate_positions=True)


def parse(grammar: str, text: str) -> Parsed:
    if text.count('"') % 2:
        raise Unreadable("a quotation mark is not closed. Add the other, or remove it.")
    try:
        return _parser(grammar).parse(text)
    except UnexpectedInput as error:
        opened, closed = map(unquoted(text).count, "()")
        if opened != closed:
            raise Unreadable(
                f"it opens {opened} brackets and closes {closed}. Make them match."
            ) from None
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise Unreadable(
                "it ends where a term should follow. Add one, or remove the operator."
            ) from None
        rest = text[error.pos_in_stream or 0 :][:25]
        raise Unreadable(f"it cannot be read from `{rest}` on. Check the syntax there.") from None


def line_range(text: str) -> Node:
    """Such as `or/1-5,8`."""
    operator, _, spans = text.partition("/")
    numbers: list[int] = []
    for span in spans.split(","):
        ends = [int(end[:9]) for end in re.findall(r"\d+", span)]
        if not 0 <= ends[-1] - ends[0] <= MOST_LINES:
            raise Unreadable(f"`{span}` is not a range of lines. Write one as `1-5`.")
        numbers += range(ends[0], ends[-1] + 1)
    return joined(operator.strip().upper(), map(Reference, numbers))
