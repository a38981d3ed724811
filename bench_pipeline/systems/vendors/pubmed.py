"""PubMed, in Best Match order."""

from dataclasses import replace

from pydantic import Field

from bench_pipeline.config.fields import Model
from bench_pipeline.identity.paper import Paper
from bench_pipeline.net.messages import Request
from bench_pipeline.remedy import Advice, refresh_flag
from bench_pipeline.strategies.reading import read_strategy
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.eutils import (
    SERVICE,
    call,
    date_limit,
    read_search,
    summaries,
    with_dois,
)
from bench_pipeline.systems.vendors.pubmed_syntax import (
    check_wildcards,
    syntax_warnings,
    without_operators,
)
from bench_pipeline.systems.vendors.wording import as_sent


def stored_with_operators(system: str) -> Advice:
    return (
        "This date's stored reply is to the query with its `or` or `not`, which PubMed may have "
        "read as operators. " + refresh_flag(system) + " asks again without them."
    )


class PubMed(RemoteSystem):
    class Options(Model):
        syntax: bool = Field(False, description="Send every query as written")

    options: Options
    service = SERVICE
    page_size = None
    max_depth = 9999
    probe_requests = 2

    def search(self, query: Query) -> Results:
        as_written = query.verbatim or self.options.syntax
        text, stored = query.text if as_written else without_operators(query.text), None
        if query.verbatim:
            text = read_strategy(query.text).query
            if whole := self._stored_whole(query, text):
                return as_sent(whole, query, text, *syntax_warnings(text, whole.translation))
        elif text != query.text and self._is_stored(query, query.text):
            # An earlier release sent it so, and a past date cannot be asked for again.
            text, stored = query.text, stored_with_operators(self.name)
        check_wildcards(text)
        results = self.client.fetch(self._request(query, text), read_search)
        if len(results.papers) < min(query.depth, results.total or 0):
            results = replace(results, stopped="max_depth")
        return as_sent(results, query, text, *syntax_warnings(text, results.translation), stored)

    def _request(self, query: Query, text: str) -> Request:
        params = {"term": text, "sort": "relevance", "retmax": str(self.reach(query))}
        return call("esearch", **params, **date_limit(query.cutoff))

    def _stored_whole(self, query: Query, text: str) -> Results | None:
        """A stored reply to the strategy as a ranking, if it holds the whole set."""
        if self._spec is None or self.settings.ranked or self._is_stored(query, text):
            return None
        if not self._is_stored(shallow := replace(query, depth=self._spec.depth), text):
            return None
        results = self.client.fetch(self._request(shallow, text), read_search)
        return results if len(results.papers) == results.total else None

    def _is_stored(self, query: Query, text: str) -> bool:
        journal = self.client.journal
        return journal is not None and journal.answers(self._request(query, text).key())

    def probe(self, paper: Paper) -> bool | None:
        pmids, dois = (
            [value for kind, value in paper.identifiers() if kind == wanted]
            for wanted in ("pmid", "doi")
        )
        if pmids and any(summaries(self.client, pmids).values()):
            return True
        if dois:
            return bool(with_dois(self.client, dois))
        return False if pmids else None
