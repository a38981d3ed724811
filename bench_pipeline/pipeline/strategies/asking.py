"""The requests that test strategies: each query's size, and the known papers that it finds."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bench_pipeline.errors import ServiceError
from bench_pipeline.identity.dates import Cutoff
from bench_pipeline.net.client import Client
from bench_pipeline.net.faults import NotJournalled
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.search.fan_out import FanOut
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.resolution.indexing import Indexing, indexing_of
from bench_pipeline.scoring.series import Row
from bench_pipeline.strategies.attribution import queries_to_ask
from bench_pipeline.strategies.reading import MOST_WILDCARDS
from bench_pipeline.strategies.tree import Strategy
from bench_pipeline.systems.protocol import Query
from bench_pipeline.systems.vendors.pubmed_lines import among, count
from bench_pipeline.systems.vendors.pubmed_syntax import syntax_warnings

IDS_ALONE = ""
"""In place of a query: which of the known papers PubMed has at all."""


@dataclass
class Trial:
    """One strategy, on one system and topic."""

    system: str
    query: Query
    strategy: Strategy
    pmids: list[str]
    search: Row
    """Its row of `searches`."""
    earlier: "Trial | None" = None
    """The version that it is compared with."""
    answers: dict[str, Row] = field(default_factory=dict)
    """Rows of `strategy_searches` that have an answer, by query."""
    indexing: dict[str, Indexing] = field(default_factory=dict)

    @property
    def key(self) -> dict[str, Any]:
        return {"system": self.system, "topic": self.query.topic, "query_no": self.query.number}

    @property
    def new_records(self) -> str | None:
        """A query for what the earlier version does not find, if PubMed would take it."""
        if not self.earlier:
            return None
        query = f"({self.strategy.query}) NOT ({self.earlier.strategy.query})"
        return query if query.count("*") <= MOST_WILDCARDS else None


def askable(strategy: Strategy) -> list[str]:
    """A line that is never used may have more wildcards than PubMed takes."""
    return [term for term in queries_to_ask(strategy) if term.count("*") <= MOST_WILDCARDS]


class Asker:
    """A system that keeps its answers is not asked: PubMed is no longer what it was then."""

    def __init__(self, run: StageRun, trials: Sequence[Trial]) -> None:
        self._run, self._trials = run, trials
        self._names = list(dict.fromkeys(trial.system for trial in trials))
        systems = {name: run.systems[name] for name in self._names}
        self._systems = RunSystems(run, systems, run.warn, ())
        self._fan_out = FanOut(run, self._systems, "lines")
        self._rows: dict[str, list[Row]] = {name: [] for name in self._names}
        self._stored = {name: self._previous("strategy_searches", name) for name in self._names}
        self._indexed = {name: self._previous("strategy_gold", name) for name in self._names}

    def ask(self) -> list[Row]:
        """Fill the trials in, and give the rows of `strategy_searches`."""
        self._fan_out.run_all(self._names, self._ask_system)
        return [row for name in self._names for row in self._rows[name]]

    def _previous(self, table: str, name: str) -> list[Row]:
        return [row for block in self._run.previous(table, name) or () for row in block.to_pylist()]

    def _ask_system(self, name: str) -> None:
        client = self._systems.remote[name].client
        trials = [trial for trial in self._trials if trial.system == name]
        self._ask_each(name, [(trial, IDS_ALONE) for trial in trials], client)
        if self._fan_out.has_failures(name):
            return
        terms = [
            (trial, term)
            for trial in trials
            for term in filter(None, [*askable(trial.strategy), trial.new_records])
        ]
        self._ask_each(name, terms, client)
        for trial in trials if self._run.spec.resolve else ():
            self._look_up(trial, client)

    def _ask_each(self, name: str, items: list[tuple[Trial, str]], client: Client) -> None:
        stored = {
            (row["topic"], row["query_no"], row["sent"]): row
            for row in self._stored[name]
            if row["error"] is None
        }
        new = []
        for trial, term in items:
            if row := stored.get((trial.query.topic, trial.query.number, term)):
                trial.answers[term] = row
                self._rows[name].append(row)
            else:
                new.append((trial, term))
        ask: Callable[[tuple[Trial, str]], Row | None] = partial(_answer, client)
        for (trial, term), answer in zip(new, self._fan_out.answers(name, new, ask), strict=True):
            row = trial.key | {"sent": term} | (answer.value or {}) | answer.spending()
            if answer.value:
                trial.answers[term] = row
            if answer.value or answer.error:
                self._rows[name].append(row)

    def _look_up(self, trial: Trial, client: Client) -> None:
        trial.indexing = {
            row["pmid"]: Indexing(row["title"], row["mesh"], row["has_abstract"])
            for row in self._indexed[trial.system]
            if row["mesh"] is not None
        }
        held = trial.answers[IDS_ALONE]["found"] if IDS_ALONE in trial.answers else []
        try:
            with suppress(NotJournalled):
                trial.indexing |= indexing_of(client, [p for p in held if p not in trial.indexing])
        except ServiceError:
            self._run.mark_incomplete()
            self._run.warn(
                f"{trial.system}: the look-up of MeSH headings failed, so their grid is left out. "
                + self._run.partition.retrying()
                + " looks them up again."
            )


def _answer(client: Client, item: tuple[Trial, str]) -> Row | None:
    trial, term = item
    with suppress(NotJournalled):
        if term == IDS_ALONE:
            held = among(client, None, trial.pmids, trial.query.cutoff)
            return {"asked": trial.pmids, "found": held}
        if known := trial.answers.get(IDS_ALONE):
            held = [] if term == trial.new_records else known["found"]
            return _line(client, term, held, trial.query.cutoff)
    return None


def _line(client: Client, term: str, held: Iterable[str], cutoff: Cutoff | None) -> Row:
    hits, translation, warnings = count(client, term, cutoff)
    return {
        "hits": hits,
        "translation": translation,
        "warnings": [*warnings, *syntax_warnings(term, translation if hits else None)] or None,
        "found": among(client, term, list(held), cutoff) if hits else [],
    }
