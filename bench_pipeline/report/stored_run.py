"""One finished partition, as reports and exports read it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.record import StageRecord
from bench_pipeline.pipeline.monitoring.checks import CHECKS
from bench_pipeline.pipeline.partition_run.fingerprints import freeze, settings_of
from bench_pipeline.pipeline.stored_scores import stored_comparisons
from bench_pipeline.scoring.comparisons import focus_among
from bench_pipeline.scoring.relevance import relevant_rows
from bench_pipeline.scoring.scores import Scores
from bench_pipeline.scoring.series import ALL, Row
from bench_pipeline.sources.licences import Terms, terms_of
from bench_pipeline.wording import counted, most_serious_first

BATCH_ROWS = 10_000
"""Long files are written a part at a time, so that memory does not grow with them."""

_SCORED = ("metrics", "intervals", "comparisons", "tag_comparisons", "sweeps", "fill", "matching")
_SCORED_WITH_JUDGMENTS = (*_SCORED, "extended_metrics")
_SHOWN_SETTINGS = ("kind", "options", "revision", "sweep", "ranked", "ids")
_WORDING = ("title", "description", "credit", "published")


class StoredRun:
    """It needs neither the spec's file nor `systems.yaml`, which may have changed since."""

    shows_gold = True
    """Whether questions, queries and gold papers may be shown."""
    shows_results = True
    """Whether the papers that systems returned may be shown."""

    def __init__(self, project: Project, partition: Partition) -> None:
        self.project, self.partition = project, partition
        self.benchmark, self.run_date = partition.benchmark, partition.run_date
        self.records: dict[str, StageRecord] = {
            stage: partition.record(stage) for stage in partition.stages(upstream_of="report")
        }
        self.systems: dict[str, dict[str, Any]] = self.records["metrics"].systems
        self._tables: dict[str, pa.Table] = {}

    def table(self, name: str) -> pa.Table:
        """Any table but those with a row a hit, which are too big to keep."""
        if name not in self._tables:
            self._tables[name] = self._read(name)
        return self._tables[name]

    def rows(self, name: str, columns: Sequence[str] | None = None) -> list[Row]:
        table = self.table(name)
        return list((table.select(columns) if columns else table).to_pylist())

    def _read(self, name: str) -> pa.Table:
        if name == "comparisons":
            return stored_comparisons(self.partition)
        table = self.partition.read(name)
        if name in ("gold_status", "deep_papers") and table["title"].null_count:
            keys, titles = self._titles_of_hits
            title = pc.coalesce(table["title"], titles.take(pc.index_in(_keys(table), keys)))
            return table.set_column(table.column_names.index("title"), "title", title)
        return table

    @cached_property
    def _titles_of_hits(self) -> tuple[pa.Array, pa.ChunkedArray]:
        """Qrels hold only ids, but any system that found a gold paper may have named it."""
        columns = ["topic", "gold_id", "title"]
        found = [self.partition.graph.tables["pool"].empty(columns)]
        for table in ("pool", "deep_hits"):
            found += [block.drop_null() for block in self.partition.blocks(table, columns)]
        named = pa.concat_tables(found)
        return _keys(named).combine_chunks(), named["title"]

    @cached_property
    def frozen_spec(self) -> dict[str, Any]:
        """Each key as the stage that uses it saw it.

        The wording follows today's file as long as that describes the same run, so that a title
        or a credit can be fixed without running anything.
        """
        spec = dict(max(self.records.values(), key=lambda record: record.made_at).spec)
        stages = self.partition.graph.stages
        used = {
            key: stage
            for stage in self.records
            for key in stages[stage].spec_keys
            if key not in stages[stage].uses_only
        }
        spec |= {key: self.records[stage].spec.get(key) for key, stage in used.items()}
        now = self._spec_today()
        if now and all(now.get(key) == spec[key] for key in used if key != "systems"):
            spec |= {key: now.get(key) for key in _WORDING}
        if now.get("redistribute") is False:
            spec["redistribute"] = False
        spec["systems"] = list(self.systems)
        return {key: spec[key] for key in Benchmark.model_fields if spec.get(key) is not None}

    def _spec_today(self) -> dict[str, Any]:
        try:
            return freeze(self.project.benchmark(self.benchmark), self.project)
        except InputError:
            return {}

    def unscored_judgments(self) -> list[str]:
        """A warning, if papers have been judged since the run."""
        if "judgments" not in self.records or not self._spec_today().get("judgments"):
            return []
        spec = self.project.benchmark(self.benchmark)
        now = settings_of(self.project, spec, ("judgments",), {})
        if now.items() <= self.records["judgments"].settings.items():
            return []
        return [
            "The `judgments` have changed since this run, and these results lack the changes. "
            f"Score them with `bench-pipeline run {self.benchmark} --date {self.run_date}`, then "
            "repeat this command."
        ]

    @cached_property
    def spec(self) -> Benchmark:
        return Benchmark.model_validate(self.frozen_spec)

    @cached_property
    def sources(self) -> list[Terms]:
        return terms_of(self.spec.gold, self.spec.topic_files, self.spec.corpus)

    @cached_property
    def question_sources(self) -> list[Terms]:
        return terms_of(self.spec.gold, self.spec.topic_files)

    @cached_property
    def settings(self) -> dict[str, dict[str, Any]]:
        """Of each system, what a reader needs: no address, path or key variable."""
        return {
            name: {
                key: settings[key]
                for key in _SHOWN_SETTINGS
                if key in settings and not (key == "options" and self.has_private_options(name))
            }
            for name, settings in self.systems.items()
        }

    def has_private_options(self, system: str) -> bool:
        """Those of `http` and `mcp` are templates, and a user's own class may take anything."""
        return "options" in self.systems[system] and self.is_own_engine(system)

    def is_own_engine(self, system: str) -> bool:
        kind = self.systems[system]["kind"]
        return kind in ("http", "mcp") or ":" in kind

    @property
    def report_path(self) -> Path:
        files = {row["format"]: row["path"] for row in self.rows("report")}
        return self.project.root / str(files["html"])

    @cached_property
    def warnings(self) -> list[str]:
        said = (text for record in self.records.values() for text in record.marked_warnings())
        return most_serious_first(dict.fromkeys(said))

    @cached_property
    def checks(self) -> list[Row]:
        """A row a check. Today's floors and baseline hold, unless the measures have changed."""
        today = self._spec_today()
        same = today and today.get("measures") == self.records["metrics"].spec.get("measures")
        spec = self.project.benchmark(self.benchmark) if same else None
        return [check.as_dict(check.evaluate(self.partition, spec)) for check in CHECKS]

    @cached_property
    def scores(self) -> Scores:
        tables = {name: self.table(name) for name in _SCORED_WITH_JUDGMENTS}
        return Scores.from_tables(tables, self.warnings)

    @cached_property
    def topic_scores(self) -> Scores:
        names = (*_SCORED_WITH_JUDGMENTS, "topic_metrics", "extended_topic_metrics", "gold_counts")
        return Scores.from_tables({name: self.table(name) for name in names}, self.warnings)

    @cached_property
    def means(self) -> dict[tuple[str, str], Row]:
        """By system and measure, over all topics and all gold."""
        return {
            (row["system"], row["measure"]): row
            for row in self.scores.results
            if row["basis"] == row["group"] == ALL
        }

    @cached_property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(measure for _, measure in self.means))

    @cached_property
    def focus(self) -> str:
        return focus_among(self.systems, self.spec.focus)

    @cached_property
    def headline(self) -> str:
        """The first measure that the focus system has a value for."""
        valued = [m for m in self.measures if self.means[self.focus, m]["value"] is not None]
        # A set has none of a spec's rank measures, and Coverage says nothing of the search.
        is_set = not self.systems[self.focus].get("ranked", True)
        if is_set and self.measures[0] not in valued and "SetR" in valued:
            return "SetR"
        return next(iter(valued), self.measures[0])

    @cached_property
    def names(self) -> dict[str, str]:
        """Each system as it is to be shown."""
        incomplete = {row["system"] for row in self.means.values() if row["incomplete"]}
        return {name: name + " (incomplete)" * (name in incomplete) for name in self.systems}

    @cached_property
    def topics(self) -> dict[str, str | None]:
        """Each topic's title, in the benchmark's order."""
        table = self.table("topics")
        return dict(zip(table["topic"].to_pylist(), table["title"].to_pylist(), strict=True))

    @cached_property
    def relevant_gold(self) -> pa.Table:
        return relevant_rows(self.table("resolved_gold"), self.spec.min_grade)

    @cached_property
    def statuses(self) -> pa.Table:
        """Enough of `gold_status` to count by. Its titles can take a pass over every pool."""
        return self.partition.read("gold_status", ["system", "status", "position"])

    @cached_property
    def has_only_sets(self) -> bool:
        return not any(self.table("searches")["ranked"].to_pylist())

    @cached_property
    def sets(self) -> list[str]:
        """The systems whose results have no order."""
        searches = self.partition.read("searches", ["system", "ranked"])
        unranked = searches.filter(~pc.field("ranked"))["system"].unique().to_pylist()
        return [name for name in self.systems if name in unranked]

    @cached_property
    def exports(self) -> list[str]:
        """The sets that come from a file, as a database's export does."""
        return [name for name in self.sets if self.systems[name]["kind"] == "file"]

    @cached_property
    def is_pooled(self) -> bool:
        """Whether some topic has several queries, as a review has."""
        return (pc.max(self.table("queries")["query_no"]).as_py() or 0) > 1

    def depth_text(self, count: int) -> str:
        """A depth, in words that cannot be taken for one query's where there are several."""
        return counted(count, "pooled record" if self.is_pooled else "result")

    @cached_property
    def readings(self) -> pa.Table:
        """The searches of which the system said how it read the query."""
        return self.table("searches").filter(pc.field("translation").is_valid())


def each_row(table: pa.Table) -> Iterator[Row]:
    for batch in table.to_batches(BATCH_ROWS):
        yield from batch.to_pylist()


def _keys(table: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(table["topic"], table["gold_id"], "\n")
