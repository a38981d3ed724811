"""Checks on what the systems replied."""

from collections import Counter
from collections.abc import Sequence

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.monitoring.check import Check, CheckResult, none_of


def failed_requests(partition: Partition, _: Benchmark) -> CheckResult:
    failed: Counter[str] = Counter()
    for table in ("coverage", "searches"):
        failed.update(partition.read(table, ["system", "error"]).drop_null()["system"].to_pylist())
    return none_of(
        failed,
        "failed searches or probes",
        "The scores leave out what they would have shown. "
        + partition.retrying()
        + " sends them again.",
    )


def suspect_replies(partition: Partition, _: Benchmark) -> CheckResult:
    return _none_suspect(suspect_counts(partition), "searches or probes", "scores")


def suspect_deep_replies(partition: Partition, _: Benchmark) -> CheckResult:
    found = suspect_counts(partition, ["deep_searches"])
    return _none_suspect(found, "searches in the deep re-run", "reasons for misses")


def suspect_trace_replies(partition: Partition, _: Benchmark) -> CheckResult:
    found = suspect_counts(partition, ["trace_searches"])
    return _none_suspect(found, "searches in a trace", "steps that are blamed")


def suspect_counts(
    partition: Partition, tables: Sequence[str] = ("coverage", "searches")
) -> Counter[tuple[str, str]]:
    """By system and reason."""
    read = (partition.read(name, ["system", "suspect"]) for name in tables)
    return Counter(
        (row["system"], row["suspect"]) for rows in read for row in rows.drop_null().to_pylist()
    )


def _none_suspect(found: Counter[tuple[str, str]], what: str, at_stake: str) -> CheckResult:
    if not found:
        return CheckResult(True, "No reply is suspect.", {"count": 0})
    listed = ", ".join(
        f"{system} has {count:,} ({reason.replace('_', ' ')})"
        for (system, reason), count in found.items()
    )
    text = (
        f"There are suspect {what}: {listed}. The {at_stake} may be wrong, so check "
        "the system. The run's warnings say what to do."
    )
    return CheckResult(False, text, {"count": found.total()}, [" ".join(pair) for pair in found])


REPLY_CHECKS = [
    Check("hits", failed_requests, "No search or probe failed.", alerts=True),
    Check("hits", suspect_replies, "No reply is suspect.", alerts=True),
]
"""A date that fails one is never the reference for drift."""

LATER_REPLY_CHECKS = [
    Check("deep_hits", suspect_deep_replies, "No reply of the re-run is suspect.", alerts=True),
    Check("trace", suspect_trace_replies, "No reply for a trace is suspect.", alerts=True),
]
"""These replies change no score, so their date can still be the reference."""
