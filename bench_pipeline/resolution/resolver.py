"""Taking papers through the look-ups: each distinct identifier once, and the cache first."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, flags, with_columns
from bench_pipeline.config.project import Project
from bench_pipeline.errors import ServiceError
from bench_pipeline.identity.columns import present
from bench_pipeline.net.client import Client
from bench_pipeline.net.workers import in_order
from bench_pipeline.progress import progress
from bench_pipeline.remedy import remedy
from bench_pipeline.resolution.cache import SCHEMA, AnswerCache
from bench_pipeline.resolution.enrichment import enrich
from bench_pipeline.resolution.lookups import LOOKUPS, SERVICES, Lookup, ResolverName

STATES = ("not_asked", "unknown", "resolved")
_NOT_ASKED, _UNKNOWN, _RESOLVED = range(3)
_FEW_ATTEMPTS = 3

_log = logging.getLogger(__name__)


class Resolver:
    def __init__(
        self,
        project: Project,
        *,
        run_date: date | None = None,
        allow_incomplete: bool = False,
        offline: bool = False,
        retry_briefly: bool = False,
    ) -> None:
        """An `offline` one answers from the cache alone. With `retry_briefly` it soon gives up.

        Answers age by the run date, so that making an old date again asks nothing anew.
        """
        self._run_date, self._retry_briefly = run_date, retry_briefly
        self._project, self._allow_incomplete, self._offline = project, allow_incomplete, offline
        self._clients: dict[ResolverName, Client] = {}
        self._open = ExitStack()
        self.failures: dict[ResolverName, str] = {}
        """Each service's first error, in a run that is allowed to be incomplete."""
        self.unanswered = 0
        """Rows left `not_asked` because of those."""
        self.sent = 0
        """Identifiers that the cache lacked, and a service answered."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def resolve(
        self,
        papers: pa.Table,
        chosen: Flags | None = None,
        lacking: Callable[[pa.Table], Flags] | None = None,
    ) -> pa.Table:
        """The same rows, with what look-ups add to the `chosen` ones and a column `resolution`.

        After each look-up, only the rows that are still `lacking` go on to the next.
        """
        pending = np.ones(len(papers), dtype=np.bool_) if chosen is None else chosen.copy()
        state = np.full(len(papers), _NOT_ASKED, dtype=np.int8)
        for lookup in LOOKUPS:
            asked = pending & present(papers, lookup.kind)
            if lookup.unless:
                asked &= ~present(papers, lookup.unless)
            if not asked.any():
                continue
            answers = self._answers(lookup, pc.if_else(asked, papers[lookup.kind], None))
            papers = enrich(papers, answers)
            found = flags(answers["found"].fill_null(False))
            unanswered = asked & ~present(answers, "found")
            state[asked] = np.maximum(state[asked], _UNKNOWN)
            state[found], state[unanswered] = _RESOLVED, _NOT_ASKED
            pending &= ~(unanswered | (found & lookup.describes))
            if lacking:
                pending &= lacking(papers)
            self.unanswered += int(unanswered.sum())
        return with_columns(papers, resolution=pa.array(STATES).take(state))

    def _answers(self, lookup: Lookup, values: pa.ChunkedArray) -> pa.Table:
        """A row a value; all null where the value is, or where no answer could be had."""
        settings = self._project.systems_file.resolvers.get(lookup.resolver)
        address = (settings and settings.base_url) or SERVICES[lookup.resolver].base_url
        cache = AnswerCache(
            self._project.cache, f"{lookup.resolver}-{lookup.kind}", address, self._run_date
        )
        keys = pc.unique(values).drop_null()
        answers = cache.get(keys)
        missing = keys.filter(pc.invert(pc.is_in(keys, value_set=answers["key"])))
        if len(missing) and not self._offline:
            try:
                answers = pa.concat_tables(
                    [answers, *self._ask(lookup, missing.to_pylist(), cache)]
                )
            finally:
                cache.save()
        return answers.take(pc.index_in(values, value_set=answers["key"]))

    def _ask(self, lookup: Lookup, keys: list[str], cache: AnswerCache) -> list[pa.Table]:
        client = self._client(lookup.resolver)
        batches = [keys[at : at + lookup.batch] for at in range(0, len(keys), lookup.batch)]
        if lookup.resolver == "semantic-scholar" and not client.has_key and client.service.key:
            _log.warning(
                f"Papers that only Semantic Scholar can identify: {len(keys):,}. It often refuses "
                "callers without a key, and waiting for it can take minutes. Its key is free: set "
                f"{client.service.key.variable} in .env."
            )
        label = f"Looking up {lookup.kind} in {lookup.resolver}"

        def ask(batch: list[str]) -> pa.Table:
            try:
                return cache.add(batch, lookup.ask(client, batch))
            except ServiceError as error:
                self._failed(lookup, batch, error)
                return SCHEMA.empty_table()
            finally:
                advance(len(batch))

        with progress(label, len(keys)) as advance:
            answers = list(in_order(batches, ask, client))
        self.sent += sum(map(len, answers))
        return answers

    def _failed(self, lookup: Lookup, batch: list[str], error: ServiceError) -> None:
        if not self._allow_incomplete:
            raise ServiceError(
                f"Identifiers such as {lookup.kind}:{batch[0]} could not be looked up. {error} "
                f"Its settings are under `resolvers: {lookup.resolver}:` in data/systems.yaml. "
                "To go on without it, "
                + remedy("pass --allow-incomplete", "set `allow_incomplete`", allow_incomplete=True)
                + ", or give the spec `resolve: false`.",
                transient=error.transient,
                temporary=error.temporary,
            ) from None
        self.failures.setdefault(lookup.resolver, str(error))

    def _client(self, name: ResolverName) -> Client:
        if name not in self._clients:
            settings = self._project.systems_file.resolvers.get(name)
            client = Client(SERVICES[name], settings, self._project.environment)
            if self._retry_briefly:
                client.retry_policy.attempts = _FEW_ATTEMPTS
            self._clients[name] = self._open.enter_context(client)
        return self._clients[name]
