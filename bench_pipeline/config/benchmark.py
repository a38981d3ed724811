"""The benchmark spec: one YAML file."""

from datetime import date
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from bench_pipeline.config.fields import (
    ColumnNames,
    CronLine,
    CutoffValue,
    Encoding,
    Model,
    Name,
    SpecPath,
)
from bench_pipeline.config.judging import Assessor, Judging
from bench_pipeline.identity.identifiers import Kind
from bench_pipeline.identity.tiers import TIERS, Tier

MAX_DEPTH = 100_000
_ENCODING = "For text that is not UTF-8, UTF-16 or Windows-1252, such as `cp1251`"


class DataRef(Model):
    """Where data is: the user's own files, or a named public source."""

    path: SpecPath | list[SpecPath] | None = Field(
        None, description="A file or folder, or several; relative to the spec"
    )
    source: str | None = Field(
        None, description="A public source, or `irds:NAME` of ir_datasets; downloaded on first use"
    )
    files: list[str] = Field([], description="The files to read within the source")
    format: str | None = Field(None, description="Detected from the content when left out")
    ids: Kind | None = Field(None, description="What a bare id is, such as `pmid`")
    encoding: Encoding | None = Field(None, description=_ENCODING)
    columns: ColumnNames = Field(
        {},
        description="The file's own names for columns, as `{grade: Stage two}`. In the gold, "
        "`tags` lists the columns that become topic tags",
    )
    conflicts: Literal["refuse", "highest"] = Field(
        "refuse", description="In the gold, `highest` lets a paper's highest grade win"
    )

    @model_validator(mode="before")
    @classmethod
    def _with_ids_of_source(cls, given: object) -> object:
        if isinstance(given, dict) and given.get("source") in ("clef-tar", "auto-stop-tar"):
            return {"ids": "pmid", **given}
        return given

    @model_validator(mode="after")
    def _has_path_or_source(self) -> Self:
        if (self.path is None) == (self.source is None):
            raise ValueError("give either `path` or `source`")
        return self


class QueryFile(Model):
    """A Boolean strategy: one query, a PubMed history or an Ovid MEDLINE search."""

    file: SpecPath = Field(description="A text file that holds the strategy")
    encoding: Encoding | None = Field(None, description=_ENCODING)


class NotesFile(Model):
    """The long form of `notes`, for a file that needs more than its path."""

    path: SpecPath = Field(description="The table; relative to the spec")
    encoding: Encoding | None = Field(None, description=_ENCODING)


class TopicSpec(Model):
    id: str = Field(description="The topic's id, as in the gold")
    title: str | None = Field(None, description="The question, or the review's title")
    cutoff: CutoffValue | None = Field(None, description="A day, or a year")
    queries: list[str | QueryFile] = Field([], description="Frozen queries, in pooling order")
    wordings: dict[Name, list[str | QueryFile]] = Field(
        {}, description="For a named system, the queries that it gets instead"
    )
    tags: dict[str, str] = Field({}, description="Results are also cut by each tag")


class Sample(Model):
    topics: int = Field(gt=0, description="How many topics to take")
    seed: int = Field(0, description="The same seed takes the same topics")
    skip: int = Field(
        0, ge=0, description="Pass over the topics of a sample this large, for a held-out set"
    )


class DeepRerun(Model):
    depth: int = Field(250, gt=0, le=MAX_DEPTH, description="Hits to ask for, a query")
    systems: list[Name] = Field([], description="Configurations to ask; by default the run's own")


class PublishedFigure(Model):
    system: str = Field(description="As they name it")
    measure: str = Field(description="Such as `R@20`")
    value: float = Field(description="As a share, not a percentage")
    basis: str = Field("all", description="`all`, `indexed` or `fully_indexed`")
    group: str = Field("all", description="`all`, or a cut such as `specificity=broad`")


class Published(Model):
    """Others' results, shown apart from the run's own."""

    source: str = Field(description="Who published them, and where")
    note: str | None = Field(None, description="How their setting differs")
    figures: list[PublishedFigure] = Field(description="One for each value")


def _gold_or_extends(schema: dict[str, Any]) -> None:
    schema["anyOf"] = [{"required": [key]} for key in ("gold", "extends", "topics", "topic_files")]


class Benchmark(Model):
    model_config = ConfigDict(json_schema_extra=_gold_or_extends)

    extends: Name | None = Field(
        None, description="A benchmark to start from; each key given here replaces that one's"
    )
    title: str | None = Field(None, description="Shown on the report")
    description: str | None = Field(None, description="Shown with every result")
    credit: str | None = Field(None, description="Who made the data, and its licence")
    redistribute: bool = Field(True, description="Whether `export` may include questions and gold")
    gold: DataRef = Field(
        default_factory=lambda: DataRef.model_validate({"path": []}),
        description="The papers that should be found; without it, scores come from `judgments`",
    )
    topics: list[TopicSpec] = Field([], description="Optional where the gold has the questions")
    topic_files: DataRef | None = Field(None, description="Files with the topics' titles and dates")
    corpus: DataRef | None = Field(None, description="What embedded systems search")
    systems: list[Name] = Field([], description="Names from `systems.yaml`, or built-in kinds")
    focus: Name | None = Field(None, description="Compared with the rest; by default the first")
    all_pairs: bool = Field(False, description="Whether to compare every system with every other")
    depth: int = Field(100, gt=0, le=MAX_DEPTH, description="Hits to ask for, a query")
    measures: list[str] = Field(
        ["R@10", "R@100", "nDCG@10", "RR", "Coverage"],
        min_length=1,
        description="The first is the headline",
    )
    cutoff: CutoffValue | None = Field(None, description="For topics with none of their own")
    cutoff_by: Literal["publication", "entry"] = Field(
        "publication",
        description="`entry` has PubMed bound the day that a record was entered, and then no hit "
        "is dropped for its publication date",
    )
    sites: list[str] = Field([], description="The sites that web searches are held to")
    match: list[Tier] = Field(list(TIERS), min_length=1, description="The matching tiers to use")
    ignore_identical_ids: bool = Field(
        False, description="Whether to drop a hit whose id is its topic's, as BEIR does"
    )
    min_grade: float = Field(
        1, gt=0, allow_inf_nan=False, description="The lowest grade that is relevant"
    )
    min_fill: float = Field(0, ge=0, le=1, description="Withhold cutoff k below this Fill@k")
    resolve: bool = Field(True, description="Whether to look identifiers up")
    coverage: bool = Field(True, description="Whether to probe each index for the gold")
    max_cost: float = Field(5, ge=0, description="Dollars a run, probes included")
    sample: Sample | None = Field(None, description="A seeded sample of topics, for a cheap trial")
    deep: DeepRerun | None = Field(None, description="Ask again, deeper, where gold was missed")
    trace: Literal["missed", "all", "none"] = Field(
        "missed", description="The topics that the services in a system's `trace` are asked about"
    )
    notes: SpecPath | NotesFile | None = Field(
        None, description="A table of your findings on gold papers: a path, or these keys"
    )
    matches: SpecPath | list[SpecPath] | None = Field(
        None, description="Your yes or no on doubtful matches: a filled-in review sheet, or several"
    )
    judgments: SpecPath | list[SpecPath] | None = Field(
        None, description="Grades for papers that the gold lacks: a CSV or xlsx file, or several"
    )
    judging: Judging = Field(Judging.model_validate({}), description="How papers are judged")
    assessor: Assessor | None = Field(None, description="The model that `judge --model` asks")
    floors: dict[Name, dict[str, float]] = Field(
        {}, description="By system and measure, the worst mean that passes"
    )
    schedule: CronLine | None = Field(None, description="A cron line, in UTC")
    baseline: date | None = Field(None, description="A run date that drift is also checked against")
    published: list[Published] = Field([], description="Others' figures, shown as context")

    @property
    def match_sheets(self) -> list[Path]:
        return [self.matches] if isinstance(self.matches, Path) else self.matches or []

    @property
    def judgment_files(self) -> list[Path]:
        return [self.judgments] if isinstance(self.judgments, Path) else self.judgments or []

    @property
    def has_gold(self) -> bool:
        return bool(self.gold.path or self.gold.source)

    @model_validator(mode="after")
    def _has_topics(self) -> Self:
        if not (self.has_gold or self.topics or self.topic_files):
            raise ValueError(
                "`gold` is missing. To start without one, give the questions under `topics` or "
                "`topic_files`"
            )
        if self.floors and not self.has_gold:
            raise ValueError("`floors` are checked against the gold, so they need `gold`. Add it")
        return self

    @model_validator(mode="after")
    def _reading_options_apply(self) -> Self:
        if self.topic_files and self.topic_files.columns:
            raise ValueError("`topic_files` takes no `columns`: name them `id` and `query`")
        if any(ref and ref.conflicts != "refuse" for ref in (self.topic_files, self.corpus)):
            raise ValueError("`conflicts` is about grades, so it goes under `gold`")
        return self

    @property
    def notes_file(self) -> NotesFile | None:
        return NotesFile(path=self.notes) if isinstance(self.notes, Path) else self.notes
