"""From the papers that each line finds: which line lost a paper, and which alone found it."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from bench_pipeline.strategies.tree import (
    Group,
    Node,
    Reference,
    Strategy,
    references,
    spelled,
    walk,
)

Papers = frozenset[str]


class LineResult(NamedTuple):
    hits: int
    papers: Papers


def queries_to_ask(strategy: Strategy) -> list[str]:
    """Every line, and the terms that stand beside a reference, as in `#3 AND humans[mh]`."""
    mixed = (line.node for line in strategy.lines if line.number in strategy.used)
    parts = (spelled(part) for node in mixed if references(node) for part in _own_terms(node))
    return list(dict.fromkeys([*strategy.queries.values(), *parts]))


def _own_terms(node: Node) -> Iterator[Node]:
    if not references(node):
        yield node
    elif isinstance(node, Group):
        for operand in node.operands:
            yield from _own_terms(operand)


def _chain(node: Node) -> Iterator[tuple[Node, bool]]:
    """The operands of its ANDs and NOTs, each with whether a paper has to be in it."""
    if not isinstance(node, Group) or node.operator == "OR" or not references(node):
        yield node, True
        return
    for place, operand in enumerate(node.operands):
        yield from [(operand, False)] if place and node.operator == "NOT" else _chain(operand)


class Attribution:
    def __init__(self, strategy: Strategy, answers: Mapping[str, LineResult]) -> None:
        """`answers` has one for each of `queries_to_ask`, or at least for the lines in use."""
        self._strategy, self._answers = strategy, answers
        self._used = [line for line in strategy.lines if line.number in strategy.used]

    def of_line(self, number: int) -> LineResult:
        return self._answers[self._strategy.queries[number]]

    def _papers(self, node: Node) -> Papers:
        if isinstance(node, Reference):
            return self.of_line(node.line).papers
        if not isinstance(node, Group) or not references(node):
            return self._answers[spelled(node)].papers
        first, *rest = map(self._papers, node.operands)
        combine = {"AND": first.intersection, "OR": first.union, "NOT": first.difference}
        return combine[node.operator](*rest)

    def _is_empty(self, node: Node) -> bool:
        answer = self._answers.get(spelled(node, self._strategy.queries))
        return answer is not None and not answer.hits

    @cached_property
    def _chains(self) -> dict[int, list[tuple[Node, bool, Papers]]]:
        """PubMed drops an unknown term with its AND, so such an operand shuts nothing out."""
        return {
            line.number: [
                (node, is_required, self._papers(node))
                for node, is_required in _chain(line.node)
                if not (self._is_empty(node) and self.of_line(line.number).hits)
            ]
            for line in self._used
            if references(line.node)
        }

    def lost_at(self, paper: str) -> list[int]:
        """The lines that shut it out; none if the strategy finds it."""
        blamed, pending, seen = set(), [self._strategy.last], set()
        while pending:
            if (number := pending.pop()) in seen or paper in self.of_line(number).papers:
                continue
            seen.add(number)
            chain = self._chains.get(number, [])
            against = [(node, needed) for node, needed, its in chain if (paper in its) != needed]
            if not against:
                blamed.add(number)
            for node, is_required in against:
                if not isinstance(node, Reference):
                    blamed.add(number)
                elif is_required:
                    pending.append(node.line)
                else:
                    blamed.add(node.line)
        return sorted(blamed)

    @cached_property
    def _alternatives(self) -> dict[int, tuple[int, Group, bool]]:
        """By line: the first that ORs it with others, that group, and whether that is all."""
        found: dict[int, tuple[int, Group, bool]] = {}
        for line in self._used:
            for group in walk(line.node):
                if isinstance(group, Group) and group.operator == "OR":
                    for operand in group.operands:
                        if isinstance(operand, Reference):
                            found.setdefault(operand.line, (line.number, group, group is line.node))
        return found

    def alone(self, number: int) -> tuple[int, Papers] | None:
        """Its block, the outermost line that ORs it, and the papers that only it finds there."""
        if number not in self._alternatives:
            return None
        papers, goes_on = self.of_line(number).papers, True
        while goes_on and number in self._alternatives:
            own = Reference(number)
            number, group, goes_on = self._alternatives[number]
            papers = papers.difference(*(self._papers(n) for n in group.operands if n != own))
        return number, papers
