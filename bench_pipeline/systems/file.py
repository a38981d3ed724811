"""`file`: replays a run or an export, as if a system had just returned it."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from bench_pipeline.config.benchmark import DataRef
from bench_pipeline.config.fields import Model
from bench_pipeline.errors import InputError
from bench_pipeline.formats.batches import run_of_batches
from bench_pipeline.formats.detection import read_records
from bench_pipeline.formats.files import files_in
from bench_pipeline.formats.gold import inspect_gold
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.identity.columns import BYLINE_COLUMNS, PAPER_SCHEMA, table_to_papers
from bench_pipeline.scoring.rankings.lists import UNNAMED_TOPIC, QueryId, Topics, bind_lists
from bench_pipeline.sources import direct, local_paths
from bench_pipeline.systems.base import EmbeddedSystem
from bench_pipeline.systems.hit_fields import named_fields
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.wording import listing


class File(EmbeddedSystem):
    """A TREC run, a table of results or a reference export, in one file or in several."""

    class Options(Model):
        format: str | None = Field(None, description="Detected from the content when left out")
        source: str | None = Field(None, description="A public source, in place of `path`")
        file: str | None = Field(None, description="The file to read within the source")

    options: Options

    def check(self) -> None:
        if self.settings.path is not None and self.options.source is not None:
            raise InputError(
                f"System '{self.name}' has both a `path` and `source: {self.options.source}`. "
                "Remove one of them in systems.yaml."
            )
        if self.settings.path is None and self.options.source is None:
            raise InputError(
                f"System '{self.name}' needs a file to replay. In systems.yaml, write it as "
                "`my-run: {kind: file, path: runs/my-run.trec}`."
            )
        if path := next((path for path in self._own_paths() if not path.exists()), None):
            raise InputError(
                f"There is no file {path}, which system '{self.name}' replays. "
                "Fix its `path` in systems.yaml; it is relative to that file."
            )

    def search(self, query: Query) -> Results:
        papers = table_to_papers(next(self.search_all([query])))
        return Results(papers[: query.depth], total=len(papers))

    def search_all(self, queries: Sequence[Query]) -> Iterator[pa.Table]:
        paths = self._paths()
        # What the user said of the gold's bare ids holds for a run against it.
        ids = self.settings.ids or self.spec.gold.ids
        files = [
            read_records(
                path, "run", self.options.format, self.settings.encoding, self.settings.columns
            )
            for path in files_in(paths, "run")
        ]
        run = run_of_batches(files, ids)
        for warning in run.warnings:
            self.warn(warning)
        lists = bind_lists(
            listing(list(map(str, paths))), run.lengths, self._topics(queries, run.lengths)
        )
        if queries and not any(query.rerun for query in queries):
            lists.require_shared_topic()
            depth = queries[0].depth if self.settings.ranked else None
            for warning in lists.warnings(self.name, depth, sampled=bool(self.spec.sample)):
                self.warn(warning)
        places = {QueryId(query.topic, query.number): at for at, query in enumerate(queries)}
        answered = {name: places.get(query) for name, query in lists.answers.items()}
        asked = pa.array([answered.get(name) for name in run.lengths], pa.int32())
        asked = asked.take(run.list_numbers())
        hits = run.hits.select([*PAPER_SCHEMA.names, "score"]).append_column("query", asked)
        if "journal" in run.hits.column_names:
            bylines = run.hits.select([field.name for field in BYLINE_COLUMNS])
            hits = hits.append_column("fields", named_fields(bylines))
        # The sort is stable, so each list keeps its order; unasked lists go last and are cut.
        yield hits.take(pc.sort_indices(asked)[: len(asked) - asked.null_count])

    def _own_paths(self) -> list[Path]:
        given = self.settings.path or []
        return list(map(direct, given if isinstance(given, list) else [given]))

    def _paths(self) -> list[Path]:
        self.check()
        if self.settings.path is not None:
            return self._own_paths()
        files = [self.options.file] if self.options.file else []
        place = DataRef(source=self.options.source, files=files)
        return local_paths(place, "corpus", self.project)[:1]

    def _topics(self, queries: Sequence[Query], lists: Collection[str | None]) -> Topics:
        # A topic's queries come in order, so the last number stands.
        counts = {query.topic: query.number for query in queries}
        may_be_unnamed = not self.spec.topics and list(counts) == [UNNAMED_TOPIC]
        # Only a run of one list can be taken for it, so the gold is seldom read.
        unnamed = may_be_unnamed and len(lists) == 1 and self._gold_names_no_topic()
        return Topics("the benchmark", counts, unnamed)

    def _gold_names_no_topic(self) -> bool:
        """A sample or a deep re-run may also ask about one topic whose own id is `1`."""
        if not self.spec.has_gold:
            return False
        paths = local_paths(self.spec.gold, "gold", self.project)
        gold = inspect_gold(paths, ReadOptions.of_gold(self.spec))
        return bool(gold.judgments["topic"].null_count)
