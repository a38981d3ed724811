"""Finding what each step did with the gold, asking no more than the attribution needs."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags
from bench_pipeline.lake.record import Figures
from bench_pipeline.pipeline.search.estimate import Estimator
from bench_pipeline.pipeline.search.reruns import search_and_pool
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.pipeline.tracing.fields import reported_ranks
from bench_pipeline.pipeline.tracing.lists import listed_gold
from bench_pipeline.pipeline.tracing.probes import new_probes, stored_probes
from bench_pipeline.pipeline.tracing.sources import TraceSources
from bench_pipeline.pipeline.tracing.trace_run import TraceRun
from bench_pipeline.remedy import refresh_flag
from bench_pipeline.scoring.funnel.cutoff import headline_of
from bench_pipeline.scoring.funnel.steps import Presence, Step
from bench_pipeline.scoring.rankings.from_pool import judgments_of
from bench_pipeline.scoring.relevance import is_relevant
from bench_pipeline.systems.protocol import Query
from bench_pipeline.systems.traces import Source, TracedStep
from bench_pipeline.wording import counted

_CREDITS = ["topic", "gold_id", "position"]


class Tracer:
    """The holding steps come first, since a paper that they lack needs no search."""

    def __init__(self, run: TraceRun, sources: TraceSources) -> None:
        self.run, self.sources = run, sources
        self.papers, self.topics = run.read("resolved_gold").combine_chunks(), run.read("topics")
        self.gold = judgments_of(self.papers, self.topics)
        self.relevant = is_relevant(self.gold.grade, run.spec.min_grade)
        self.figures: Figures = {}
        self._ranks: dict[str, Presence] = {}
        self._unexplained = {name: self._missed(name) for name in sources.traces}

    def steps(self) -> dict[str, list[Step]]:
        traces = self.sources.traces
        holding = {
            (owner, step.name): self._held(owner, step)
            for owner, steps in traces.items()
            for step in steps
            if step.holds
        }
        self._search()
        return {
            owner: [
                Step(
                    step.name,
                    step.holds,
                    holding.get((owner, step.name)) or self._ranked(owner, step),
                )
                for step in steps
            ]
            for owner, steps in traces.items()
        }

    def _missed(self, system: str) -> Flags:
        spec = self.run.spec
        top = headline_of(spec.measures, spec.depth, ranked=self.run.systems[system].ranked).top
        return self.relevant & self._of_the_run(system).outside(top)

    def _held(self, owner: str, step: TracedStep) -> dict[str, Presence]:
        if step.declared.list:
            held = self._listed(owner, step)
        elif self.sources.answered_by(owner, source := step.probe, probes=True):
            held = stored_probes(self.run, source.name, self.gold)
        else:
            everything = self.sources.asks_everything(source.settings)
            wanted = self.relevant if everything else self._unexplained[owner]
            held = new_probes(self.run, source.name, source.settings, self.papers, wanted)
        if blamed := int(
            (self._unexplained[owner] & held.absent & self._ranks[owner].present).sum()
        ):
            self.run.warn(
                f"{owner} returned {counted(blamed, 'missed paper')} that step '{step.name}' is "
                "said to lack, and is blamed for. Check that step, unless the system can find a "
                "paper without it."
            )
        self._unexplained[owner] = self._unexplained[owner] & ~held.absent
        return {step.name: held}

    def _listed(self, owner: str, step: TracedStep) -> Presence:
        papers, sides = self.papers.filter(self.relevant), np.zeros((2, len(self.papers)), np.bool_)
        held = listed_gold(
            step.declared, papers, self.run.spec, lambda text: self.run.warn(f"{owner}: {text}")
        )
        sides[:, self.relevant] = held.present, held.absent
        return Presence.held(*sides)

    def _search(self) -> None:
        run, credits = self.run, defaultdict[str, list[pa.Table]](list)
        queries = {name: self._queries(name) for name in self.sources.searched}
        asked = {name: one.settings for name, one in self.sources.searched.items() if queries[name]}

        def take(pool: pa.Table) -> None:
            run.write("trace_hits", pool)
            for name in pool["system"].unique().to_pylist():
                own = pool.select(["system", *_CREDITS]).drop_null()
                credits[name].append(own.filter(pc.field("system") == name))

        self.figures = search_and_pool(run, asked, queries, "trace_searches", take, "trace_hits")
        for name in queries:
            own = [rows.filter(pc.field("system") == name) for rows in run.searches]
            self._ranks[name] = self._presence(credits[name], own)

    def _queries(self, name: str) -> list[Query]:
        run, asked, topics = self.run, self.sources.searched[name], self.topics
        if not self.sources.asks_everything(asked.settings):
            missed = np.logical_or.reduce([self._unexplained[owner] for owner in asked.owners])
            topics = topics.filter(self.gold.count(missed) > 0)
        queries = self.sources.queries(name, topics, run.read("queries"))
        if name not in run.options.kept:
            return queries
        stored = run.previous("trace_searches", name) or ()
        answered = {topic for block in stored for topic in block["topic"].to_pylist()}
        if name in (run_systems := RunSystems(run, {name: asked.settings})).remote:
            answered |= Estimator(run_systems).journalled_topics(name, queries)
        if unasked := {query.topic for query in queries} - answered:
            owner = asked.owners[0]
            run.warn(
                f"{name} was not asked about {counted(len(unasked), 'topic')}, as {owner} keeps "
                f"its answers of {run.run_date}, so no step is blamed there. "
                + refresh_flag(owner)
                + " asks both anew."
            )
        return [query for query in queries if query.topic in answered]

    def _ranked(self, owner: str, step: TracedStep) -> dict[str, Presence]:
        own = self._of_the_run(owner)
        answered = self.gold.count(own.present | own.absent) > 0
        return {
            **{channel: self._of(owner, source) for channel, source in step.sources.items()},
            **{
                field: reported_ranks(self.run, owner, field, self.gold, answered)
                for field in step.declared.fields
            },
        }

    def _of(self, owner: str, source: Source) -> Presence:
        own = self.sources.answered_by(owner, source)
        return self._of_the_run(own) if own else self._ranks[source.name]

    def _of_the_run(self, system: str) -> Presence:
        if system not in self._ranks:
            credits = [block.drop_null() for block in self.run.blocks("pool", _CREDITS, system)]
            searches = self.run.read("searches", ["topic", "status"], system)
            self._ranks[system] = self._presence(credits, [searches])
        return self._ranks[system]

    def _presence(self, credits: list[pa.Table], searches: list[pa.Table]) -> Presence:
        rank = np.zeros(len(self.papers), np.int64)
        for rows in filter(len, credits):
            rank[self.gold.rows(rows)] = rows["position"].to_numpy()
        asked, failed = np.zeros((2, len(self.topics)), np.bool_)
        for rows in searches:
            asked[self.gold.topic_numbers(rows)] = True
            failed[self.gold.topic_numbers(rows.filter(pc.field("status") != "ok"))] = True
        return Presence.ranked(rank, (asked & ~failed)[self.gold.topic])
