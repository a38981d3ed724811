"""A strategy as numbered lines, each a tree of PubMed terms and references to earlier lines."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from bench_pipeline.errors import InputError
from bench_pipeline.wording import clipped

Fit = Literal["exact", "wider", "narrower", "mixed"]
"""How a translation's records stand to the original's. A `mixed` one both gains and loses."""

EFFECTS = {
    "wider": "it can find records that the original does not, so recall may be too high",
    "narrower": "it can miss records that the original finds, so recall may be too low",
    "mixed": "it can both gain and lose records, so its figures may be too high or too low",
}
LONGEST_QUERY = 200_000
_OPPOSITE: dict[Fit, Fit] = {"wider": "narrower", "narrower": "wider"}


class Unreadable(Exception):
    """Why a line cannot be run. The reader adds which line it is."""


class StrategyError(InputError):
    def __init__(self, line: int, text: str, why: str) -> None:
        super().__init__(f"line {line} (`{clipped(text, 70)}`): {why}")
        self.line = line


class Change(NamedTuple):
    fit: Fit
    why: str


@dataclass(frozen=True)
class Term:
    text: str
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Reference:
    line: int


@dataclass(frozen=True)
class Group:
    operator: str
    """`AND`, `OR`, or `NOT`, which takes all later operands from the first."""
    operands: tuple["Node", ...]
    changes: tuple[Change, ...] = ()


Node = Term | Reference | Group


def joined(operator: str, operands: Iterable[Node], *changes: Change) -> Node:
    nodes = tuple(operands) if operator == "NOT" else tuple(dict.fromkeys(operands))
    return nodes[0] if len(nodes) == 1 and not changes else Group(operator, nodes, changes)


def left_to_right(first: Node, rest: Iterable[tuple[str, Node]]) -> Node:
    operator, operands = "AND", [first]
    for following, node in rest:
        if following != operator:
            operator, operands = following, [joined(operator, operands)]
        operands.append(node)
    return joined(operator, operands)


def walk(node: Node) -> Iterator[Node]:
    yield node
    for operand in node.operands if isinstance(node, Group) else ():
        yield from walk(operand)


def references(node: Node) -> list[int]:
    return [one.line for one in walk(node) if isinstance(one, Reference)]


def spelled(node: Node, lines: Mapping[int, str] | None = None) -> str:
    """In PubMed's syntax. With `lines`, each reference is written out."""
    if isinstance(node, Term):
        return node.text
    if isinstance(node, Reference):
        return f"#{node.line}" if lines is None else lines[node.line]
    parts, length = [], 0
    for operand in node.operands:
        text = spelled(operand, lines)
        is_bare = isinstance(operand, Term) or (isinstance(operand, Reference) and lines is None)
        parts.append(text if is_bare else f"({text})")
        if (length := length + len(text)) > LONGEST_QUERY:
            raise Unreadable(
                f"written out, it has over {LONGEST_QUERY:,} characters. Refer to each line once."
            )
    return f" {node.operator} ".join(parts)


def overall(fits: Iterable[Fit]) -> Fit:
    inexact = set(fits) - {"exact"}
    return "mixed" if len(inexact) > 1 else next(iter(inexact), "exact")


def inexact_translation(fit: str) -> str:
    return f"the figures are those of a {fit} translation from Ovid: {EFFECTS[fit]}."


def _fit(node: Node, lines: Mapping[int, Fit]) -> Fit:
    if isinstance(node, Reference):
        return lines[node.line]
    fits = [change.fit for change in node.changes]
    if isinstance(node, Group):
        for place, operand in enumerate(node.operands):
            fit = _fit(operand, lines)
            fits.append(_OPPOSITE.get(fit, fit) if place and node.operator == "NOT" else fit)
    return overall(fits)


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    """As written."""
    node: Node

    @property
    def caveats(self) -> list[str]:
        """Why its own terms are not translated exactly."""
        own = (one for one in walk(self.node) if not isinstance(one, Reference))
        return list(dict.fromkeys(change.why for one in own for change in one.changes))


@dataclass(frozen=True)
class Strategy:
    syntax: Literal["PubMed", "Ovid"]
    lines: tuple[Line, ...]
    """In rising order. The last is the search."""
    verbatim: str | None = None
    """A single PubMed query, which is sent as it was written."""
    comments: tuple[str, ...] = ()
    """Lines of the file that were taken for headings, and are not searched."""

    @property
    def last(self) -> int:
        return self.lines[-1].number

    @cached_property
    def queries(self) -> dict[int, str]:
        """Each line as a query that stands alone."""
        queries: dict[int, str] = {}
        for line in self.lines:
            try:
                queries[line.number] = spelled(line.node, queries)
            except Unreadable as why:
                raise StrategyError(line.number, line.text, str(why)) from None
        return queries | ({self.last: self.verbatim} if self.verbatim else {})

    @property
    def query(self) -> str:
        return self.queries[self.last]

    @cached_property
    def fits(self) -> dict[int, Fit]:
        """A line takes on the fit of those that it refers to, reversed after a NOT."""
        fits: dict[int, Fit] = {}
        for line in self.lines:
            fits[line.number] = _fit(line.node, fits)
        return fits

    @cached_property
    def used(self) -> set[int]:
        used = {self.last}
        for line in reversed(self.lines):
            if line.number in used:
                used.update(references(line.node))
        return used
