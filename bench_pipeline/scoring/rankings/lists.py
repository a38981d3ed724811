"""Which query each of a run's lists answers, and how much of each list is scored."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bench_pipeline.arrays import Ints
from bench_pipeline.errors import InputError
from bench_pipeline.wording import counted, listing

UNNAMED_TOPIC = "1"
"""The id of the only topic, where the gold gives it none."""
_NUMBERED = re.compile(r"(.*):0*([1-9][0-9]{0,3})", re.DOTALL)
_NAMING = "Name each list by its topic's id, or as `<topic>:<n>` for its nth query, from 1."


class QueryId(NamedTuple):
    topic: str
    number: int


@dataclass(frozen=True)
class Topics:
    """What a run is scored against."""

    owner: str
    """As messages call it: "the gold" or "the benchmark"."""
    queries: Mapping[str, int | None]
    """How many queries each topic has; None where only the run can say."""
    unnamed: bool = False
    """Whether there is one topic, to which the user gave no id."""

    def query_named(self, name: str) -> QueryId | None:
        """A topic's own id means its first query, even if it looks like `<topic>:<n>`."""
        if name in self.queries:
            return QueryId(name, 1)
        if not (match := _NUMBERED.fullmatch(name)) or match[1] not in self.queries:
            return None
        most, number = self.queries[match[1]], int(match[2])
        return QueryId(match[1], number) if most is None or number <= most else None


@dataclass(frozen=True)
class BoundLists:
    run: str
    topics: Topics
    lengths: Mapping[str | None, int]
    """The hits in each list, by its name. An export's one list has no name."""
    answers: Mapping[str | None, QueryId]
    """The lists that answer a query. The others are not scored."""

    def require_shared_topic(self) -> None:
        if self.lengths and self.topics.queries and not self.answers:
            owner = self.topics.owner
            raise InputError(
                f"{self.run} has no topic in common with {owner}: it has "
                f"{next(iter(self.lengths))!r} where {owner} has "
                f"{next(iter(self.topics.queries))!r}. {_NAMING}"
            )

    def warnings(self, system: str, depth: int | None, sampled: bool = False) -> list[str]:
        """All that either side lacks. A sample of topics is meant to leave lists unused."""
        found = [*self._missing(), *(() if sampled else self._unused()), *self._cut(depth)]
        return [f"{system}: {warning}" for warning in found]

    def _missing(self) -> Iterator[str]:
        queries, answered = self.topics.queries, set(self.answers.values())
        present = {query.topic for query in answered}
        if absent := [topic for topic in queries if topic not in present]:
            yield (
                f"the run leaves out {len(absent):,} of {counted(len(queries), 'topic')} "
                f"({listing(absent)}), scored as empty lists."
            )
        last: dict[str, int] = {}
        for name, (topic, number) in self.answers.items():
            if name is None or name == topic:
                continue
            if self.topics.query_named(name):
                last[topic] = queries[topic] or max(number, last.get(topic, 0))
            else:
                yield f"the run's {name!r} was taken for {self.topics.owner}'s only topic."
        if skipped := [
            f"{topic}:{number}"
            for topic in queries
            for number in range(1, last.get(topic, 0) + 1)
            if (topic, number) not in answered
        ]:
            yield f"the run has no hits for {_some(skipped)}."

    def _unused(self) -> Iterator[str]:
        if not (unused := [name for name in self.lengths if name and name not in self.answers]):
            return
        owner = self.topics.owner
        warning = f"the run has {_some(unused)} that {owner} lacks. Their hits are ignored."
        if any(name.rpartition(":")[0] in self.topics.queries for name in unused):
            warning += " A topic's queries are numbered from 1"
            listed = any(self.topics.queries.values())
            warning += ", as its `queries` in the spec list them." if listed else "."
        yield warning

    def _cut(self, depth: int | None) -> Iterator[str]:
        longest = max((self.lengths[name] for name in self.answers), default=0)
        if depth is not None and longest > depth:
            yield (
                f"the run has lists of up to {longest:,} hits, and only the first {depth:,} of "
                "each are scored. Raise `depth` to score them all."
            )


def bind_lists(run: str, lengths: Mapping[str | None, int], topics: Topics) -> BoundLists:
    """Find the query that each list answers. `run` is the file, as errors name it."""
    answers: dict[str | None, QueryId] = {
        name: query for name in lengths if name is not None and (query := topics.query_named(name))
    }
    if None in lengths and len(topics.queries) != 1:
        raise InputError(
            f"{run} names no topic, so it does not say which of {topics.owner}'s "
            f"{len(topics.queries):,} topics it answers. Give it a `topic` column, or score each "
            "topic by itself."
        )
    if not answers and len(lengths) == 1 and (None in lengths or topics.unnamed):
        (name,), (topic,) = lengths, topics.queries
        answers = {name: QueryId(topic, 1)}
    _refuse_two_lists_for_a_query(run, answers)
    return BoundLists(run, topics, lengths, answers)


def _refuse_two_lists_for_a_query(run: str, answers: Mapping[str | None, QueryId]) -> None:
    names: dict[QueryId, str | None] = {}
    for name, query in answers.items():
        if name == query.topic:
            continue
        other = query.topic if query.topic in answers else names.setdefault(query, name)
        if other != name:
            raise InputError(
                f"{run} has hits under both {other!r} and {name!r}. "
                "Give a topic one list, or one for each of its queries."
            )


def _some(names: list[str]) -> str:
    return f"{counted(len(names), 'query id')} ({listing(names)})"


def rows_within_depth(lengths: Ints, depth: int | Ints | None) -> Ints | None:
    """The rows to keep of lists that stand end to end, best first; None if that is all of them.

    Depth is how many hits a system is asked for, so repeats and late papers count towards it.
    """
    if depth is None or not (lengths > depth).any():
        return None
    kept = np.minimum(lengths, depth)
    dropped = lengths - kept
    rows: Ints = np.arange(kept.sum()) + np.repeat(np.cumsum(dropped) - dropped, kept)
    return rows
