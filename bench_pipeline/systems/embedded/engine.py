"""What the embedded engines share: the corpus, its probe, and numbers turned back into papers."""

from abc import ABC, abstractmethod
from datetime import date
from functools import cached_property

from pydantic import Field

from bench_pipeline.config.fields import Model
from bench_pipeline.errors import InputError
from bench_pipeline.formats.corpus import read_corpus
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.identity.paper import Paper, with_fields
from bench_pipeline.sources import local_paths
from bench_pipeline.systems.base import EmbeddedSystem
from bench_pipeline.systems.embedded.corpus import NumberedCorpus, TextField
from bench_pipeline.systems.embedded.matches import ScoredDocs
from bench_pipeline.systems.protocol import Query, Results


class CorpusOptions(Model):
    fields: list[TextField] = Field(
        ["title", "abstract"], min_length=1, description="The text that is searched"
    )


class CorpusEngine(EmbeddedSystem, ABC):
    needs_corpus = True
    options: CorpusOptions

    @abstractmethod
    def rank(self, text: str, depth: int, last_day: date | None) -> ScoredDocs:
        """The best papers, by number, of those that are undated or no later than `last_day`."""

    def search(self, query: Query) -> Results:
        if not query.text.strip():
            raise InputError(
                f"Topic '{query.topic}' has no query for {self.name} to search with. Give the gold "
                "a `query` column, or list `queries` under the spec's `topics`."
            )
        if query.verbatim:
            self.warn(
                f"{self.name} has no Boolean syntax, so it read each strategy as plain words. "
                "Give it queries of its own under `wordings`."
            )
        # A corpus has no dates of entry, and a publication date says nothing of one.
        last_day = query.cutoff.last_day if query.cutoff and not query.cutoff.by_entry else None
        matches = self.rank(query.text, query.depth, last_day)
        scored = zip(matches.rows, matches.scores, strict=True)
        papers = [with_fields(self.corpus.papers[row], {"score": score}) for row, score in scored]
        return Results(papers, total=matches.total)

    def probe(self, paper: Paper) -> bool | None:
        return self.corpus.holds(paper)

    @cached_property
    def corpus(self) -> NumberedCorpus:
        place = self.spec.corpus
        if place is None:
            raise InputError(f"{self.name} searches a corpus. Add `corpus: {{path: ...}}`.")
        paths = local_paths(place, "corpus", self.project)
        read = read_corpus(paths, ReadOptions.of(place))
        for warning in read.warnings:
            self.warn(warning)
        corpus = NumberedCorpus(read.papers, self.options.fields)
        if not any(corpus.texts):
            raise InputError(
                f"{paths[0]}: no paper has any {' or '.join(self.options.fields)} for {self.name} "
                "to search. Add that column, or change the system's `fields` option."
            )
        return corpus
