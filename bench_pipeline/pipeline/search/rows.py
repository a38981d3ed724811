"""Turning a system's answers into rows of `hits` and `searches`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Any

import numpy as np
import pyarrow as pa

from bench_pipeline.arrays import Ints, count_within, run_starts, with_columns
from bench_pipeline.identity.columns import values_to_table
from bench_pipeline.identity.paper import Paper, noted_papers
from bench_pipeline.lake.columns import HIT_COLUMNS, HIT_FIELD_COLUMNS, SEARCH_COLUMNS
from bench_pipeline.lake.tables import conform
from bench_pipeline.net.client import Usage
from bench_pipeline.pipeline.search.fan_out import Answer
from bench_pipeline.pipeline.search.suspects import Answered
from bench_pipeline.scoring.rankings.lists import rows_within_depth
from bench_pipeline.systems.base import System
from bench_pipeline.systems.hit_fields import field_columns
from bench_pipeline.systems.protocol import Query, Results, Stop
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.suspicions import SHORT_OF_AN_ESTIMATE, Assessment, assess

_SCHEMA = pa.schema([*HIT_COLUMNS, *HIT_FIELD_COLUMNS])
_PAPERS_A_TABLE = 10_000
"""Papers take ten times the room as objects that they do as columns."""


class _Block:
    """Some lists' hits. It keeps their values, as kept papers would slow the garbage collector."""

    def __init__(self) -> None:
        self.rows = 0
        self.lengths: list[int] = []
        self._values: list[object] = []
        self._fields: dict[int, Mapping[str, object]] = {}

    def add(self, papers: Sequence[Paper]) -> None:
        self._values += chain.from_iterable(papers)
        for place, paper in noted_papers(papers).items():
            self._fields[self.rows + place] = paper.fields
        self.rows += len(papers)
        self.lengths.append(len(papers))

    def table(self) -> pa.Table:
        return with_columns(values_to_table(self._values), **field_columns(self._fields, self.rows))


class HitRows:
    """Either method yields tables of whole topics; `searches` is ready once it has ended."""

    def __init__(self, system: System, queries: Sequence[Query]) -> None:
        self._system, self._queries = system, queries
        self._topics = pa.array([query.topic for query in queries], pa.string())
        self._numbers = pa.array([query.number for query in queries], pa.int32())
        self._searches: list[dict[str, Any]] = []
        self.answered: list[Answered] = []
        """What was noticed of each query's replies."""

    def from_answers(self, answers: Iterable[Answer[Results]]) -> Iterator[pa.Table]:
        block = _Block()
        pairs = zip(self._queries, answers, strict=True)
        for _, of_topic in groupby(pairs, lambda pair: pair[0].topic):
            for query, answer in of_topic:
                # Cut here already, so that no surplus paper is turned into a row.
                found = answer.value.papers[: query.depth] if answer.value else ()
                block.add(found)
                self._searches.append(self._search(query, answer, len(found)))
            if block.rows >= _PAPERS_A_TABLE or len(self._searches) == len(self._queries):
                end = len(self._searches)
                asked = np.repeat(np.arange(end - len(block.lengths), end), block.lengths)
                yield self._hits(block.table(), asked)
                block = _Block()

    def from_tables(self, tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
        depths = np.array([query.depth for query in self._queries], np.int64)
        totals, reached = np.zeros((2, len(depths)), np.int64)
        for table in tables:
            asked = table["query"].to_numpy().astype(np.int64)
            totals += np.bincount(asked, minlength=len(totals))
            starts = np.flatnonzero(run_starts(asked))
            # A set has no first hits, so all that is at hand is kept.
            depth = depths[asked[starts]] if self._system.settings.ranked else None
            if (rows := rows_within_depth(np.diff(starts, append=len(asked)), depth)) is not None:
                table, asked = table.take(rows), asked[rows]
            reached += np.bincount(asked, minlength=len(reached))
            yield self._hits(table, asked)
        for query, total, kept in zip(
            self._queries, totals.tolist(), reached.tolist(), strict=True
        ):
            self._searches.append(self._search(query, Answer(Results((), total), Usage()), kept))

    def searches(self) -> pa.Table:
        return pa.Table.from_pylist(self._searches, pa.schema(SEARCH_COLUMNS))

    def _hits(self, papers: pa.Table, asked: Ints) -> pa.Table:
        keys = {
            "system": pa.repeat(self._system.name, len(asked)),
            "topic": self._topics.take(asked),
            "query_no": self._numbers.take(asked),
            "rank": pa.array(count_within(asked), pa.int32()),
        }
        given = {name: papers[name] for name in _SCHEMA.names if name in papers.column_names}
        return conform(pa.table(given | keys), _SCHEMA, "hits")

    def _search(self, query: Query, answer: Answer[Results], reached: int) -> dict[str, Any]:
        row = {
            "system": self._system.name,
            "topic": query.topic,
            "query_no": query.number,
            "sent": query.text,
            "status": "failed",
            "ranked": self._system.settings.ranked,
            "depth_reached": reached,
            **answer.spending(),
        }
        if (results := answer.value) is None:
            self.answered.append(Answered(answer.usage.replies))
            return row
        found = self._assess(results)
        self.answered.append(Answered(answer.usage.replies, found))
        results = replace(results, total=found.total, warnings=[*results.warnings, *found.warnings])
        return row | {
            "sent": query.text if results.sent is None else results.sent,
            "status": "ok",
            "total": results.total,
            "stopped": results.stopped or self._stop(query, results, reached),
            "translation": results.translation,
            "warnings": list(results.warnings) or None,
            "latency": answer.usage.latency,
        }

    def _assess(self, results: Results) -> Assessment:
        if isinstance(system := self._system, RemoteSystem):
            return assess(results, system.totals, system.gives_identifiers)
        return Assessment(results.total)

    def _stop(self, query: Query, results: Results, reached: int) -> Stop:
        system = self._system
        reach = system.reach(query) if isinstance(system, RemoteSystem) else query.depth
        total = max(results.total or 0, len(results.papers))
        if total <= reached and (results.total is not None or reached < reach):
            return "exhausted"
        if reached == query.depth:
            return "depth"
        # A service's total is often an estimate, so a list a little short of it is not capped.
        is_exact = isinstance(system, RemoteSystem) and system.totals == "exact"
        is_cut = is_exact and reached < SHORT_OF_AN_ESTIMATE * total
        return "max_depth" if is_cut or reach < query.depth else "exhausted"
