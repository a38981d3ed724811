"""What scoring takes: the gold, and where each system put each gold paper.

No measure needs more of the unjudged hits than their number, so millions of hits shrink to one
position for each judgment before any measure is computed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bench_pipeline.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Judgments:
    """Each array has an entry for each gold paper of each topic."""

    topics: Sequence[str]
    topic: Ints
    """An index into `topics`."""
    grade: Floats
    study: Ints | None = None
    """The reports of one study in one topic share a number."""
    seed: Flags | None = None
    tags: Sequence[Sequence[str]] = ()
    """For each topic, its tags as `name=value`."""

    @cached_property
    def best_first(self) -> Ints:
        """The judgments by topic, and then from the highest grade down."""
        return np.lexsort((-self.grade, self.topic))

    def count(self, chosen: Flags) -> Ints:
        """How many of the chosen papers each topic has."""
        return np.bincount(self.topic[chosen], minlength=len(self.topics))


@dataclass(frozen=True)
class Probes:
    """For each judgment, what a system's index said. A paper that is neither is unknown."""

    indexed: Flags
    not_indexed: Flags
    returned: Flags
    """Those that a query returned but the ranking does not credit, such as after the cutoff."""

    def contradicted(self, position: Ints) -> Flags:
        """The gold that a probe did not find and a query did."""
        return self.not_indexed & (self.returned | (position > 0))

    def overruled_by(self, position: Ints) -> "Probes":
        """A query overrules a probe's "no".

        It never settles an unknown: such a paper would join the denominator only when found.
        """
        wrong = self.contradicted(position)
        return Probes(self.indexed | wrong, self.not_indexed & ~wrong, self.returned)


class ListCounts(NamedTuple):
    """For each topic, of what was returned before cleaning."""

    hits: Ints
    duplicates: Ints
    lists: Ints
    empty: Ints

    def of(self, topics: Ints) -> "ListCounts":
        return ListCounts(*(counts[topics] for counts in self))


@dataclass(frozen=True)
class JudgedRanking:
    system: str
    position: Ints
    """For each judgment, its place in the topic's ranking from 1, or 0 if it is not there."""
    length: Ints
    """For each topic, the papers in its ranking."""
    citable: Ints | None = None
    """For each topic, how many of those are valid citations; None where that is not known."""
    matches: Mapping[str, int] = field(default_factory=dict)
    """Relevant papers credited, by matching tier."""
    uncredited: tuple[Ints, Ints] | None = None
    """Topic and position of each paper that earns nothing as its gold paper came earlier."""
    answered: Flags | None = None
    """For each topic, whether every query was answered; None if all were."""
    probes: Probes | None = None
    ranked: bool = True
    probe_failed: Flags | None = None
    """For each topic, whether a probe of its gold failed; None if none did."""
    lists: ListCounts | None = None
    """None where no measure needs them."""
    invalid_citations: str | None = None
    """A sentence that names the papers that are not `citable`, and says why."""

    @property
    def incomplete(self) -> bool:
        return self.answered is not None and not self.answered.all()

    @property
    def answered_topics(self) -> Flags:
        return np.ones(len(self.length), np.bool_) if self.answered is None else self.answered

    def within(self, k: float) -> Flags:
        return (self.position > 0) & (self.position <= k)

    @property
    def contradicted_probes(self) -> Flags:
        if self.probes is None:
            return np.zeros(len(self.position), np.bool_)
        return self.probes.contradicted(self.position)
