"""The papers of a stored run that wait for a grade, in the order in which to judge them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from bench_pipeline.arrays import Flags, with_columns
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.identity.columns import table_to_papers
from bench_pipeline.identity.grouping import with_containers
from bench_pipeline.identity.matching import match_gold
from bench_pipeline.identity.paper import Paper
from bench_pipeline.identity.record_keys import record_keys
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.judging.inputs import judgments_for
from bench_pipeline.pipeline.judging.texts import with_texts
from bench_pipeline.resolution.abstracts import abstracts_of
from bench_pipeline.resolution.enrichment import without_false_joins
from bench_pipeline.resolution.resolver import Resolver
from bench_pipeline.scoring.judging.corrected import draw_sample
from bench_pipeline.scoring.judging.labels import (
    LABELLING_COLUMNS,
    Labels,
    in_gold,
    is_model,
    match_judgments,
)
from bench_pipeline.scoring.judging.top_papers import (
    distinct_papers,
    labels_of_hits,
    top_hits,
    urgency,
)
from bench_pipeline.wording import Warn

Task = Literal["unjudged", "second", "sample"]
TASKS: dict[Task, str] = {
    "unjudged": "Unjudged papers",
    "second": "A second opinion",
    "sample": "The blind sample",
}


@dataclass(frozen=True)
class Item:
    """All that an assessor sees. It has no system, no rank and nobody's grade."""

    key: str
    topic: str
    question: str
    paper: Paper
    title: str | None
    abstract: str | None
    snippet: str | None


@dataclass(frozen=True)
class Waiting:
    items: list[Item]
    done: int
    unmatchable: int = 0
    """Papers left out, as no grade could be tied to them by the tiers in `match`."""


class _Items(NamedTuple):
    items: list[Item]
    urgency: list[int]
    matchable: set[int]
    of_hit: list[int]


@dataclass(frozen=True)
class Candidates:
    """What does not change as papers are judged."""

    top: int
    hits: pa.Table
    """Every system's top, with texts."""
    gold: pa.Table
    topics: pa.Table
    questions: dict[str, str]
    systems: list[str]
    headline: tuple[int, int]
    """The places in `systems` of the focus and its best rival."""

    @classmethod
    def of(cls, project: Project, partition: Partition, top: int) -> "Candidates":
        spec, systems = (
            project.benchmark(partition.benchmark),
            list(partition.record("pool").systems),
        )
        if max(spec.judging.grades) < spec.min_grade:
            raise InputError(
                f"`min_grade` is {spec.min_grade:g}, and no grade on offer reaches it. List the "
                "grades in the spec, as `judging: {grades: {0: none, 1: partly, 2: fully}}`."
            )
        empty = partition.graph.tables["pool"].empty(LABELLING_COLUMNS)
        hits = top_hits(partition.blocks("pool", LABELLING_COLUMNS), top, empty)
        topics = partition.read("topics", ["topic", "title"])
        questions = {
            row["topic"]: row["text"] for row in partition.read("queries").to_pylist()[::-1]
        }
        questions |= {row["topic"]: row["title"] for row in topics.to_pylist() if row["title"]}
        pairs = partition.read("comparisons", ["system", "rival", "headline"]).to_pylist()
        sides = next(((p["system"], p["rival"]) for p in pairs if p["headline"]), systems[:1] * 2)
        return cls(
            top,
            with_texts(project, spec, partition, hits),
            partition.read("resolved_gold").combine_chunks(),
            topics,
            questions,
            systems,
            (systems.index(sides[0]), systems.index(sides[1])),
        )


class Queue:
    """The candidates against the judgments as they are on disk now."""

    def __init__(
        self, project: Project, spec: Benchmark, candidates: Candidates, warn: Warn = lambda _: None
    ) -> None:
        self._project, self._spec, self._candidates = project, spec, candidates
        files = spec.judgment_files
        # The first is made by the first grade, so here its absence needs no warning.
        files = files[1:] if files and not files[0].exists() else files
        present = spec.model_copy(update={"judgments": files})
        rows = resolved = judgments_for(present, candidates.topics, warn)
        if len(rows) and spec.resolve:
            resolved = Resolver(project, offline=True).resolve(rows)
            resolved = without_false_joins(resolved, with_containers(rows))
        hits = candidates.hits
        self.labels: Labels = match_judgments(rows, candidates.gold, [hits], spec.match, resolved)
        self._label = labels_of_hits(hits, self.labels)

    def waiting(self, task: Task, assessor: str = "") -> Waiting:
        labels = self.labels
        if task == "sample":
            return self._sample()
        if task == "second":
            judged = np.array([bool(own) for own in labels.people], np.bool_) & labels.is_new
            mine = np.array([assessor in own for own in labels.people], np.bool_)
            return self._by_urgency(self._of(judged & ~mine), self._count(judged & mine))
        unjudged = ~in_gold(self._candidates.hits) & (self._label < 0)
        return self._by_urgency(unjudged, self._count(np.ones(len(labels.papers), np.bool_)))

    def for_model(self, assessor: str) -> Waiting:
        """The unjudged papers, and those last labelled by another model or rubric."""
        labels = self.labels
        other = np.array(
            [_last_model(own) not in (None, assessor) for own in labels.votes], np.bool_
        )
        mine = np.array([_last_model(own) == assessor for own in labels.votes], np.bool_)
        unjudged = ~in_gold(self._candidates.hits) & (self._label < 0)
        return self._by_urgency(unjudged | self._of(other & labels.is_new), self._count(mine))

    def find(self, key: str, task: Task, assessor: str) -> Item | None:
        """A paper that waits, or else one that has had a grade since it was shown."""
        if item := next(
            (one for one in self.waiting(task, assessor).items if one.key == key), None
        ):
            return item
        judged = self._items(self._candidates.hits.filter(self._label >= 0))[0]
        return next((one for one in judged if one.key == key), None)

    def with_abstracts(self, items: list[Item], *, offline: bool) -> list[Item]:
        pmids = {item.paper.pmid for item in items if item.paper.pmid and not item.abstract}
        found = abstracts_of(self._project, pmids, offline=offline or not self._spec.resolve)
        return [
            replace(
                item, title=item.title or title, abstract=item.abstract or abstract or item.snippet
            )
            for item in items
            for title, abstract in [found.get(item.paper.pmid or "", (None, None))]
        ]

    def _of(self, papers: Flags) -> Flags:
        """The hits of these judged papers."""
        return np.append(papers, False)[self._label]

    def _count(self, papers: Flags) -> int:
        return len(np.unique(self._label[self._of(papers)]))

    def _sample(self) -> Waiting:
        judging = self._spec.judging
        drawn = draw_sample(self.labels, judging.top, judging.seed).order[: judging.sample]
        unchecked = drawn[np.isnan(self.labels.person_grade[drawn])]
        chosen = np.isin(self._label, unchecked)
        items, _, _, of_hit = self._items(self._candidates.hits.filter(chosen))
        places = dict(zip(self._label[chosen].tolist(), of_hit, strict=True))
        return Waiting(
            [items[places[one]] for one in unchecked.tolist()], len(drawn) - len(unchecked)
        )

    def _by_urgency(self, chosen: Flags, done: int) -> Waiting:
        """Within a level and a topic the order is by hash, which says nothing of a rank."""
        items, levels, matchable, _ = self._items(self._candidates.hits.filter(chosen))
        places = {
            topic: place for place, topic in enumerate(self._candidates.topics["topic"].to_pylist())
        }
        order = sorted(matchable, key=lambda n: (levels[n], places[items[n].topic], items[n].key))
        return Waiting([items[number] for number in order], done, len(items) - len(order))

    def _items(self, hits: pa.Table) -> _Items:
        if not len(hits):
            return _Items([], [], set(), [])
        top = distinct_papers(hits, self._candidates.systems)
        papers, texts = top.papers, {}
        for name in ("heading", "abstract", "snippet"):
            texts[name] = _longest(hits[name].to_pylist(), top.paper_of_hit.tolist())
        topics, keys = papers["topic"].to_pylist(), record_keys(papers)
        items = [
            Item(
                hashlib.sha256(f"{topic}\n{key}".encode()).hexdigest()[:20],
                topic,
                self._candidates.questions.get(topic) or topic,
                paper,
                *(own.get(number) for own in texts.values()),
            )
            for number, (topic, key, paper) in enumerate(
                zip(topics, keys, table_to_papers(papers), strict=True)
            )
        ]
        as_gold = with_columns(
            papers, grade=pa.array(np.zeros(len(papers))), gold_id=pa.array(keys)
        )
        found, same, _ = match_gold(papers, as_gold, self._spec.match)
        levels = urgency(top.position, *self._candidates.headline).tolist()
        return _Items(items, levels, set(found[found == same].tolist()), top.paper_of_hit.tolist())


def _last_model(votes: Iterable[str]) -> str | None:
    return next((name for name in reversed(list(votes)) if is_model(name)), None)


def _longest(texts: list[str | None], papers: list[int]) -> dict[int, str]:
    given = ((paper, text) for paper, text in zip(papers, texts, strict=True) if text)
    return dict(sorted(given, key=lambda pair: (len(pair[1]), pair[1])))
