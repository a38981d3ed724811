"""The two drift checks. A verdict is saved, and stands until its own date's tables change."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from bench_pipeline.atomic import write_text
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.lake.partition import CONTROL, Partition
from bench_pipeline.lake.record import fingerprint
from bench_pipeline.pipeline.monitoring.check import CheckResult
from bench_pipeline.pipeline.monitoring.drift import Drift, drift_between
from bench_pipeline.pipeline.monitoring.reference import has_sound_replies, previous_complete

_NO_GOLD = "Drift is measured on the frozen gold, and there is none."


class _Saved(BaseModel):
    key: str
    result: CheckResult


def drift(partition: Partition, spec: Benchmark) -> CheckResult:
    if not spec.has_gold:
        return CheckResult(True, _NO_GOLD, applies=False)

    def compare() -> CheckResult:
        earlier = previous_complete(partition)
        if drifts := [drift_between(before, partition, only=names) for before, names in earlier]:
            return _verdict_on(drifts)
        if partition.lake.partitions(partition.benchmark)[0].run_date == partition.run_date:
            return CheckResult(True, "There is no earlier run.", applies=False)
        why = (
            "There is no earlier date to compare with: each lacks these systems, has failed or "
            "suspect replies, or was asked after this one."
        )
        return CheckResult(True, why, applies=False)

    return _saved(partition, "drift", "", compare)


def drift_from_baseline(partition: Partition, spec: Benchmark) -> CheckResult:
    if not spec.has_gold:
        return CheckResult(True, _NO_GOLD, applies=False)
    if spec.baseline is None or spec.baseline >= partition.run_date:
        return CheckResult(True, "The spec pins no earlier baseline.", applies=False)
    baseline = partition.lake.partition(partition.benchmark, spec.baseline)
    if not has_sound_replies(baseline):
        return CheckResult(
            False,
            f"The baseline, {spec.baseline}, had failed or suspect replies, so nothing is compared "
            "with it. Set `baseline` to another date.",
            subjects=[f"baseline {spec.baseline}"],
        )
    against = baseline.record("metrics").fingerprint + str(spec.baseline)
    return _saved(
        partition, "baseline", against, lambda: _verdict_on([drift_between(baseline, partition)])
    )


def _saved(
    partition: Partition, name: str, against: str, compare: Callable[[], CheckResult]
) -> CheckResult:
    """So that pruning or refreshing an earlier date does not clear a regression."""
    record = partition.record("metrics")
    key = fingerprint([record.fingerprint, record.inputs, against])
    path = partition.folder(CONTROL) / f"{name}.json"
    with suppress(OSError, ValidationError):
        if (saved := _Saved.model_validate_json(path.read_bytes())).key == key:
            return saved.result
    result = compare()
    if result.applies:
        # A project that may only be read can still be checked.
        with suppress(OSError):
            write_text(path, _Saved(key=key, result=result).model_dump_json())
    return result


def _verdict_on(drifts: list[Drift]) -> CheckResult:
    lines, subjects, count = [], list[str](), 0
    for found in drifts:
        alarms, before, after = found.alarms(), found.before.run_date, found.after
        lines.append(f"{'Worse than' if alarms else 'No regression since'} {before}.")
        lines += [*alarms, *found.differences]
        if alarms:
            lines.append(f"See `bench-pipeline diff {after.benchmark} {before} {after.run_date}`.")
        subjects += _subjects(found)
        count += len(alarms)
    return CheckResult(not count, "\n".join(lines), {"alarms": count}, subjects)


def _subjects(found: Drift) -> Iterator[str]:
    for system, what in found.regressions():
        yield f"{system} {what} since {found.before.run_date}"
