"""From a strategy as people save it to lines that PubMed can be asked."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache, partial

from bench_pipeline.strategies import ovid, pubmed
from bench_pipeline.strategies.numbering import (
    has_numbers,
    has_search_syntax,
    is_title,
    split_lines,
)
from bench_pipeline.strategies.parsing import MOST_LINES
from bench_pipeline.strategies.syntaxes import combines_lines, is_ovid, other_syntax
from bench_pipeline.strategies.tree import (
    Group,
    Line,
    Node,
    Reference,
    Strategy,
    StrategyError,
    Term,
    Unreadable,
    references,
    spelled,
)

MOST_WILDCARDS = 256
_MOST_BLOCKS, _DEEPEST = 60, 60


def needs_rewriting(text: str) -> bool:
    """Whether it has numbered lines or Ovid's syntax, and so means nothing as one query."""
    return has_numbers(text) or combines_lines(text) or is_ovid(text)


@lru_cache(256)
def read_strategy(text: str) -> Strategy:
    """Raise `StrategyError` for the first line that PubMed cannot be asked."""
    if not needs_rewriting(text):
        _check_syntax(dict(enumerate(text.splitlines(), start=1)))
        return _single_query(text)
    texts, comments = split_lines(text)
    if not texts:
        raise StrategyError(
            1, text.partition("\n")[0], "no search follows it. Paste the whole strategy."
        )
    if len(texts) > MOST_LINES:
        raise StrategyError(
            max(texts), texts[max(texts)], f"the limit is {MOST_LINES:,} lines. Combine some."
        )
    _check_syntax(texts)
    for comment in comments:
        _check_syntax({min(texts): comment})
    unread = tuple(comment for comment in comments if not is_title(comment))
    if not is_ovid("\n".join(texts.values())):
        strategy = Strategy("PubMed", _lines(texts, pubmed.read_line), None, unread)
    else:
        for spell_out in (True, False):
            lines = _lines(texts, partial(_ovid_line, spell_out))
            strategy = Strategy("Ovid", lines, None, unread)
            if strategy.query.count("*") <= MOST_WILDCARDS:
                break
    if not has_numbers(text):
        _check_for_a_title(strategy)
    _check_wildcards(strategy)
    return strategy


def _ovid_line(spell_out: bool, text: str, earlier: Collection[int]) -> Node:
    return ovid.read_line(text, earlier, spell_out)


def _check_syntax(texts: dict[int, str]) -> None:
    for number, text in texts.items():
        if platform := other_syntax(text):
            raise StrategyError(
                number,
                text,
                f"this is for {platform}, and only PubMed and Ovid MEDLINE strategies can be run. "
                "Run it there, and give its export to `init` with --export.",
            )


def _lines(texts: dict[int, str], read: Callable[[str, Collection[int]], Node]) -> tuple[Line, ...]:
    lines: dict[int, Line] = {}
    for number, text in texts.items():
        try:
            node = read(text, lines)
            unknown = [line for line in references(node) if line not in lines]
            if _depth(node) > _DEEPEST:
                raise RecursionError
        except Unreadable as why:
            raise StrategyError(number, text, str(why)) from None
        except RecursionError:
            raise StrategyError(
                number, text, "its brackets are nested too deeply. Split it into several lines."
            ) from None
        if unknown:
            why_not = "does not come before it" if unknown[0] in texts else "the strategy lacks"
            raise StrategyError(
                number,
                text,
                f"it refers to line {unknown[0]}, which {why_not}. Correct the number.",
            )
        lines[number] = Line(number, text, node)
    return tuple(lines.values())


def _depth(node: Node) -> int:
    return 1 + max(map(_depth, node.operands)) if isinstance(node, Group) else 0


def _single_query(text: str) -> Strategy:
    """Split into its blocks. What cannot be split is one line, since PubMed may accept it."""
    written = " ".join(text.split())
    node: Node = Term(written)
    with suppress(Unreadable, RecursionError):
        # Without brackets, each change of operator nests what came before it.
        if len(re.findall(r"(?i)\b(?:and|not)\b", written)) <= _MOST_BLOCKS:
            node = pubmed.read_line(written, ())
    if missing := references(node):
        raise StrategyError(
            1,
            written,
            f"it refers to line {missing[0]}, which the file lacks. Paste the whole strategy.",
        )
    is_list = isinstance(node, Group) and node.operator == "OR"
    if not isinstance(node, Group) or (is_list and all(isinstance(n, Term) for n in node.operands)):
        return Strategy("PubMed", (Line(1, written, node),), text)
    lines: list[Line] = []

    def blocks(group: Group) -> Group:
        operands: list[Node] = []
        is_chain = group.operator != "OR"
        for place, operand in enumerate(group.operands):
            if is_chain and not place and isinstance(operand, Group) and operand.operator != "OR":
                operands.append(blocks(operand))
            else:
                lines.append(Line(len(lines) + 1, spelled(operand), operand))
                operands.append(Reference(len(lines)))
        return Group(group.operator, tuple(operands))

    whole = blocks(node)
    return Strategy("PubMed", (*lines, Line(len(lines) + 1, spelled(whole), whole)), text)


def _check_for_a_title(strategy: Strategy) -> None:
    """A title that is counted moves every line down, so nothing refers to the last but one."""
    first, last = strategy.lines[0], strategy.lines[-1]
    is_moved = references(last.node) and last.number - 1 not in strategy.used
    if is_moved and not has_search_syntax(first.text):
        raise StrategyError(
            first.number,
            first.text,
            "this may be a title, since if it is counted the last line makes no use of the line "
            "before it. Put `# ` before a title, or number the lines.",
        )


def _check_wildcards(strategy: Strategy) -> None:
    for line in strategy.lines:
        count = strategy.queries[line.number].count("*")
        if count > MOST_WILDCARDS and line.number in strategy.used:
            raise StrategyError(
                line.number,
                line.text,
                f"written out, it has {count:,} wildcards, and PubMed takes at most "
                f"{MOST_WILDCARDS}. A line that is used twice counts twice. Spell some words out.",
            )
