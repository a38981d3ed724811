"""What a check is, and what it gives."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.errors import BenchError
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.partition_run.fingerprints import spec_of
from bench_pipeline.remedy import as_advice


@dataclass(frozen=True)
class CheckResult:
    passed: bool
    text: str
    """A sentence or two a line."""
    figures: dict[str, int | float] = field(default_factory=dict)
    subjects: list[str] = field(default_factory=list)
    """What failed, such as a system's floor. An alert is posted when a subject starts to fail,
    and not on the following dates. With none, each date's failure is posted."""
    applies: bool = True
    """False where there was nothing to check, as with drift on the first date."""


@dataclass(frozen=True)
class Check:
    stage: str
    rule: Callable[[Partition, Benchmark], CheckResult]
    purpose: str
    alerts: bool = False
    """Whether failing it is a regression, which the webhook is told of."""

    @property
    def name(self) -> str:
        return self.rule.__name__

    def evaluate(self, partition: Partition, current: Benchmark | None = None) -> CheckResult:
        """The floors and baseline are `current`'s, since changing them makes no table again."""
        if partition.predates(self.stage):
            return CheckResult(True, f"This date has no `{self.stage}` stage.", applies=False)
        try:
            spec = spec_of(partition.record(self.stage))
            if current:
                spec = spec.model_copy(
                    update={"floors": current.floors, "baseline": current.baseline}
                )
            return self.rule(partition, spec)
        except BenchError as error:
            return CheckResult(False, "It could not be checked. " + as_advice(error))

    def as_dict(self, result: CheckResult) -> dict[str, Any]:
        return {
            "check": self.name,
            "passed": result.passed,
            "applies": result.applies,
            "alerts": self.alerts,
            "text": str(result.text),
            "figures": result.figures,
        }


def none_of(counts: Counter[str], what: str, advice: str) -> CheckResult:
    """Passes if no system has any of `what`."""
    if not counts:
        return CheckResult(True, f"There are no {what}.", {"count": 0})
    listed = ", ".join(f"{system} has {count:,}" for system, count in counts.items())
    return CheckResult(False, f"There are {what}: {listed}. " + advice, {"count": counts.total()})
