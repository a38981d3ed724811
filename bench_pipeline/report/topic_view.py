"""One topic: what each system returned, and each gold paper's rank on every system and step."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.report.gold_status import STATUS_LABELS, status_in_export
from bench_pipeline.report.paper_links import identifier_of, link_to
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.scoring.series import ALL, Row
from bench_pipeline.wording import DASH

TOP = 10
_PAPER = [*KINDS, "title", "url", "published"]
_HIT = ["system", "topic", "query_no"]


@dataclass(frozen=True)
class ShownPaper:
    title: str
    """Or its identifier, where it has none."""
    identifier: str | None
    year: int | None
    address: str | None


@dataclass(frozen=True)
class Result:
    rank: int
    paper: ShownPaper
    gold_id: str | None
    grade: float | None
    relevant: bool
    score: float | None = None
    snippet: str | None = None
    fields: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class SystemResults:
    results: list[Result]
    length: int
    scores: dict[str, float | None]
    failed: bool
    ranked: bool


@dataclass(frozen=True)
class StepRank:
    step: str
    channel: str | None
    """None where the step has only one."""
    present: bool | None
    rank: int | None
    beyond: int | None

    @property
    def label(self) -> str:
        return f"{self.step}: {self.channel}" if self.channel else self.step

    def __str__(self) -> str:
        if self.rank or self.beyond:
            return f"{self.rank:,}" if self.rank else f">{self.beyond:,}"
        return {True: "yes", False: DASH, None: "?"}[self.present]


@dataclass(frozen=True)
class Outcome:
    """Of one gold paper on one system."""

    rank: int | None
    status: str
    lost_at: str | None
    steps: list[StepRank]

    def __str__(self) -> str:
        return f"{self.rank:,}" if self.rank else STATUS_LABELS[self.status].words


@dataclass(frozen=True)
class _OutcomeInExport(Outcome):
    """A record's place in an export is no rank."""

    def __str__(self) -> str:
        return STATUS_LABELS[status_in_export(self.status)].words


@dataclass(frozen=True)
class GoldPaper:
    gold_id: str
    paper: ShownPaper
    grade: float
    outcomes: dict[str, Outcome]


@dataclass(frozen=True)
class TopicView:
    topic: str
    title: str | None
    queries: list[Row]
    """Each with its `text`, and `only_for` where it is one system's wording."""
    answers: dict[str, SystemResults]
    gold: list[GoldPaper]

    @property
    def gold_heading(self) -> str:
        is_ranked = any(answer.ranked for answer in self.answers.values())
        return "Rank of each relevant paper" if is_ranked else "Which search found each paper"


def topic_view(run: StoredRun, topic: str, top: int = TOP) -> TopicView:
    """For a topic that a user named."""
    if topic not in run.topics:
        raise InputError(f"{run.partition} has no topic '{topic}'. {suggestion(topic, run.topics)}")
    return topic_views(run, [topic], top)[0]


def topic_views(
    run: StoredRun, topics: Sequence[str], top: int = TOP, *, with_fields: bool = True
) -> list[TopicView]:
    """It reads only the parts of each table that hold these topics."""

    def read(table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return run.partition.read_topics(table, topics, columns)

    pool = read("pool", ["system", "topic", "position", "paper_no", "gold_id", "grade", *_PAPER])
    shown = pool.filter(pc.field("position") <= top)
    results = _grouped(shown, "topic", "system")
    lengths = pool.group_by(["topic", "system"]).aggregate([("position", "max")])
    length = {(row["topic"], row["system"]): row["position_max"] for row in lengths.to_pylist()}
    hits = _fields_of_hits(run, topics) if with_fields else {}
    values = read("topic_metrics").filter(pc.field("basis") == ALL)
    scores, queries = _grouped(values, "topic", "system"), _grouped(read("queries"), "topic")
    searches = read("searches", ["system", "topic", "status"])
    failed = _grouped(searches.filter(pc.field("status") != "ok"), "topic", "system")
    statuses = read(
        "gold_status", ["system", "topic", "gold_id", "grade", "status", "position", *_PAPER]
    )
    gold = _gold(run, statuses, read("trace"), read("losses"), pool)
    titles = {(topic, one.gold_id): one.paper.title for topic in topics for one in gold[topic]}

    def result(row: Row) -> Result:
        known = row | {"title": row["title"] or titles.get((row["topic"], row["gold_id"]))}
        relevant = row["grade"] is not None and row["grade"] >= run.spec.min_grade
        more = hits.get((row["system"], row["topic"], row["paper_no"]), {})
        return Result(
            row["position"], _paper(run, known), row["gold_id"], row["grade"], relevant, **more
        )

    def answer(key: tuple[str, str]) -> SystemResults:
        own = {row["measure"]: row["value"] for row in scores[key]}
        listed, is_ranked = list(map(result, results[key])), key[1] not in run.sets
        return SystemResults(listed, length.get(key, 0), own, key in failed, is_ranked)

    return [
        TopicView(
            topic,
            run.topics[topic],
            queries[topic,],
            {system: answer((topic, system)) for system in run.systems},
            gold[topic],
        )
        for topic in topics
    ]


def _gold(
    run: StoredRun, statuses: pa.Table, trace: pa.Table, losses: pa.Table, pool: pa.Table
) -> dict[str, list[GoldPaper]]:
    key = ("topic", "gold_id", "system")
    steps, lost = _grouped(trace, *key), _grouped(losses, *key)
    named = _grouped(pool.select(["topic", "gold_id", "title"]).drop_null(), "topic", "gold_id")
    gold = defaultdict(list)
    for (topic, gold_id), rows in _grouped(statuses, "topic", "gold_id").items():
        outcomes = {
            row["system"]: (_OutcomeInExport if row["system"] in run.exports else Outcome)(
                row["position"],
                row["status"],
                next((loss["lost_at"] for loss in lost[topic, gold_id, row["system"]]), None),
                _step_ranks(steps[topic, gold_id, row["system"]]),
            )
            for row in rows
        }
        title = next(
            (row["title"] for row in (*rows, *named[topic, gold_id]) if row["title"]), None
        )
        paper = _paper(run, rows[0] | {"title": title})
        gold[topic].append(GoldPaper(gold_id, paper, rows[0]["grade"], outcomes))
    return gold


def _step_ranks(rows: list[Row]) -> list[StepRank]:
    names = [row["step"] for row in rows]
    return [
        StepRank(
            row["step"],
            row["channel"] if names.count(row["step"]) > 1 else None,
            row["present"],
            row["rank"],
            row["beyond"],
        )
        for row in rows
    ]


def _fields_of_hits(run: StoredRun, topics: Sequence[str]) -> dict[tuple[str, str, int], Row]:
    """By system, topic and paper: those of its best-ranked hit."""
    read = run.partition.read_topics
    hits = read("hits", topics, [*_HIT, "rank", "score", "snippet", "fields"])
    if all(hits[name].null_count == len(hits) for name in ("score", "snippet", "fields")):
        return {}
    ranked = read("ranked_hits", topics, [*_HIT, "returned_rank", "paper_no"])
    papers = {tuple(row.values())[:4]: row["paper_no"] for row in ranked.to_pylist()}
    return {
        (row["system"], row["topic"], papers[tuple(row.values())[:4]]): {
            "score": row["score"],
            "snippet": row["snippet"],
            "fields": dict(row["fields"] or ()),
        }
        for row in sorted(hits.to_pylist(), key=lambda row: -row["rank"])
    }


def _paper(run: StoredRun, row: Row) -> ShownPaper:
    identifier = identifier_of(row)
    title = row["title"] or identifier or row["url"] or "(no title)"
    year = row["published"] and row["published"].year
    return ShownPaper(
        title, None if title == identifier else identifier, year, link_to(run.spec, row)
    )


def _grouped(table: pa.Table, *keys: str) -> defaultdict[tuple[str, ...], list[Row]]:
    groups = defaultdict(list)
    for row in table.to_pylist():
        groups[tuple(row[key] for key in keys)].append(row)
    return groups
