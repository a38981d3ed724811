"""Having a model label the unjudged papers of a stored run."""

import uuid
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError, ServiceError, StageError
from bench_pipeline.graph import lake_of
from bench_pipeline.net.budget import Budget
from bench_pipeline.pipeline.judging.assessor import ModelAssessor
from bench_pipeline.pipeline.judging.queue import Candidates, Item, Queue
from bench_pipeline.pipeline.search.estimate import Estimate
from bench_pipeline.progress import progress
from bench_pipeline.report.judging.recording import judgments_file, record
from bench_pipeline.wording import Warn, counted

_LABELS_A_WRITE = 500
"""If the process is killed, none is lost: those that the file lacks are in the journal."""


@dataclass
class Labelled:
    papers: int = 0
    dollars: float = 0.0
    failures: Counter[str] = field(default_factory=Counter)


class Labelling:
    """What the model has yet to label, and what that would cost."""

    def __init__(
        self,
        project: Project,
        benchmark: str,
        candidates: Candidates,
        warn: Warn,
        max_cost: float | None = None,
        *,
        offline: bool = False,
    ) -> None:
        self._project, self._benchmark = project, benchmark
        spec = project.benchmark(benchmark)
        self.assessor, self.file = ModelAssessor(project, spec), judgments_file(project, benchmark)
        queue = Queue(project, spec, candidates, warn)
        waiting = queue.with_abstracts(queue.for_model(self.assessor.name).items, offline=offline)
        self.items = [
            # A plan looks nothing up, so it counts the papers that a look-up may yet describe.
            item
            for item in waiting
            if self.assessor.can_read(item) or (offline and spec.resolve and item.paper.pmid)
        ]
        if blank := len(waiting) - len(self.items):
            warn(f"Not sent to the model: {counted(blank, 'paper')} with no title and no abstract.")
        self.estimate = self.assessor.estimate(self.items)
        self.budget = Budget(
            project.spending,
            f"{benchmark} labels {uuid.uuid4().hex[:12]}",
            spec.max_cost if max_cost is None else max_cost,
            project.systems_file.max_cost_30_days,
        )

    def refusal(self) -> str | None:
        if self.estimate.requests and (missing := self.assessor.lacks_key()):
            return missing
        if self.estimate.dollars and (over := self.budget.refusal(self.estimate.dollars)):
            return f"Labelling {counted(self.estimate.requests, 'paper')} costs too much: {over}"
        return None

    def run(self) -> Labelled:
        if refusal := self.refusal():
            raise InputError(refusal)
        self.assessor.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.assessor.folder / "lock", timeout=0):
                return self._label()
        except Timeout:
            raise StageError(
                "Another command is asking this model under this rubric. Run again when it has "
                "finished, so that no paper is paid for twice."
            ) from None

    def _label(self) -> Labelled:
        outcome, unwritten = Labelled(), list[tuple[Item, int]]()

        def write() -> None:
            if unwritten:
                record(self._project, self._benchmark, self.assessor.name, unwritten)
                outcome.papers += len(unwritten)
                unwritten.clear()

        with (
            progress("Labelling papers", len(self.items)) as advance,
            closing(self.assessor.label(self.items, self.budget)) as grades,
        ):
            try:
                for item, grade in zip(self.items, grades, strict=True):
                    if isinstance(grade, ServiceError):
                        outcome.failures[str(grade)] += 1
                    else:
                        unwritten.append((item, grade))
                    if len(unwritten) == _LABELS_A_WRITE:
                        write()
                    advance(1)
            finally:
                write()
        outcome.dollars = self.budget.spent().run
        return outcome


def planned_labels(project: Project, benchmark: str) -> Estimate | None:
    """For the newest scored date, if there is one and the spec has an assessor."""
    spec, partitions = project.benchmark(benchmark), lake_of(project).partitions(benchmark)
    if not (spec.assessor and spec.judgments):
        return None
    scored = (one for one in reversed(partitions) if one.condition("comparisons") == "current")
    if not (partition := next(scored, None)):
        return None
    candidates = Candidates.of(project, partition, spec.judging.top)
    return Labelling(project, benchmark, candidates, lambda _: None, offline=True).estimate
