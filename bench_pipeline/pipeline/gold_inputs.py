"""A benchmark's gold, topics and queries as tables, read from its spec and files."""

from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.formats.gold import Gold, bare_numbers, read_gold
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.formats.records import Topic
from bench_pipeline.formats.tables.cell_values import folded
from bench_pipeline.identity.columns import PAPER_COLUMNS, column
from bench_pipeline.identity.dates import Cutoff
from bench_pipeline.lake.columns import (
    JUDGMENT_COLUMNS,
    QUERY_NO,
    TOPIC,
)
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.topics import FullTopic, choose_topics
from bench_pipeline.scoring.relevance import check_min_grade
from bench_pipeline.sources import local_paths
from bench_pipeline.wording import Warn

GOLD = Table("gold", "A row a judgment, as read.", [TOPIC, *PAPER_COLUMNS, *JUDGMENT_COLUMNS])
TOPICS = Table(
    "topics",
    "A row a topic, in the benchmark's order.",
    [
        TOPIC,
        column("title", pa.string(), "The question, or the review's title"),
        column("cutoff", pa.date32(), "Last day on which a paper may have been published"),
        column("cutoff_is_year", pa.bool_(), "Whether the cutoff was given as a year"),
        column("tags", pa.list_(pa.string()), "Tags, as `name=value`", required=True),
    ],
)
QUERIES = Table(
    "queries",
    "A row a frozen query.",
    [
        TOPIC,
        QUERY_NO,
        column("text", pa.string(), "The query as written", required=True),
        column("verbatim", pa.bool_(), "Whether it is a Boolean strategy", required=True),
        column(
            "only_for",
            pa.string(),
            "A system whose own wordings replace the topic's queries; null for all others",
        ),
    ],
)


class Inputs(NamedTuple):
    gold: pa.Table
    topics: pa.Table
    queries: pa.Table


def read_inputs(project: Project, spec: Benchmark, warn: Warn) -> Inputs:
    if not spec.has_gold:
        return _inputs(GOLD.empty(), choose_topics(project, spec, {}, warn))
    paths = local_paths(spec.gold, "gold", project)
    gold = read_gold(paths, ReadOptions.of_gold(spec))
    for warning in gold.warnings:
        warn(warning)
    _name_the_only_topic(gold, spec)
    _spell_as_the_spec(gold, spec)
    topics = choose_topics(project, spec, gold.topics, warn)
    chosen = pa.array([topic.id for topic in topics])
    judgments = gold.judgments.filter(pc.is_in(gold.judgments["topic"], chosen))
    check_min_grade(judgments["grade"], spec.min_grade)
    _warn_of_bare_numbers(judgments, spec, warn)
    return _inputs(judgments, topics)


def _inputs(judgments: pa.Table, topics: list[FullTopic]) -> Inputs:
    return Inputs(
        judgments,
        pa.Table.from_pylist(list(map(_topic_row, topics)), TOPICS.schema),
        pa.Table.from_pylist(
            [row for topic in topics for row in _query_rows(topic)], QUERIES.schema
        ),
    )


def _name_the_only_topic(gold: Gold, spec: Benchmark) -> None:
    """A gold list with no topic ids belongs to the spec's one topic."""
    if gold.judgments["topic"].null_count:
        if len(spec.topics) > 1:
            raise InputError(
                f"The spec lists {len(spec.topics)} topics, and the gold does not say which each "
                f"paper is for ({gold.judgments['origin'][0]}). Add a `topic` column."
            )
        topic = gold.topics.get("", Topic())
    elif len(gold.topics) == len(spec.topics) == 1:
        ((name, topic),) = gold.topics.items()
        if name != topic.title:
            return
    else:
        return
    name = spec.topics[0].id if spec.topics else "1"
    gold.topics = {name: topic}
    gold.judgments = gold.judgments.set_column(0, "topic", pa.repeat(name, len(gold.judgments)))


def _spell_as_the_spec(gold: Gold, spec: Benchmark) -> None:
    """The gold's `cd001261` is the spec's `CD001261`, unless the spec also has the former."""
    listed = {topic.id for topic in spec.topics}
    spellings = {folded(topic): topic for topic in listed - gold.topics.keys()}
    names = {
        topic: spellings.pop(folded(topic))
        for topic in gold.topics
        if topic not in listed and folded(topic) in spellings
    }
    if names:
        gold.topics = {names.get(topic, topic): one for topic, one in gold.topics.items()}
        topics = [names.get(topic, topic) for topic in gold.judgments["topic"].to_pylist()]
        gold.judgments = gold.judgments.set_column(0, "topic", pa.array(topics))


def _warn_of_bare_numbers(judgments: pa.Table, spec: Benchmark, warn: Warn) -> None:
    if spec.corpus or spec.gold.ids or not spec.resolve:
        return
    if count := bare_numbers(judgments):
        warn(
            f"{count:,} of the gold's ids are bare numbers, which were read as document ids and "
            "match no PMID. If they are PMIDs, add `ids: pmid` under `gold`."
        )


def _topic_row(topic: FullTopic) -> dict[str, object]:
    cutoff = Cutoff.of(topic.cutoff) if topic.cutoff else None
    return {
        "topic": topic.id,
        "title": topic.title,
        "cutoff": cutoff and cutoff.last_day,
        "cutoff_is_year": cutoff and cutoff.is_year,
        "tags": [f"{name}={value}" for name, value in topic.tags.items()],
    }


def _query_rows(topic: FullTopic) -> Iterator[dict[str, object]]:
    for system, queries in topic.queries.items():
        for number, query in enumerate(queries, 1):
            yield {"topic": topic.id, "query_no": number, "only_for": system, **query._asdict()}
