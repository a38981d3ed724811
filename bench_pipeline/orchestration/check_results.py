"""A check's result as Dagster's event, and read back for an alert."""

import dagster as dg

from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.record import fingerprint
from bench_pipeline.pipeline.monitoring.check import Check, CheckResult
from bench_pipeline.remedy import as_advice

_SUBJECTS = "alert keys"


def check_result(
    asset: dg.AssetKey, check: Check, result: CheckResult, partition: Partition
) -> dg.AssetCheckResult:
    subjects = result.subjects or [f"{partition.run_date} {result.text}"]
    text = as_advice(result.text).in_ui
    keys = {} if result.passed or not check.alerts else {_SUBJECTS: _keys(subjects)}
    return dg.AssetCheckResult(
        asset_key=asset,
        check_name=check.name,
        passed=result.passed,
        severity=dg.AssetCheckSeverity.ERROR if check.alerts else dg.AssetCheckSeverity.WARN,
        description=text,
        metadata={"partition": str(partition), "verdict": text, **result.figures, **keys},
    )


def for_another_asset(
    result: dg.AssetCheckResult | dg.AssetCheckEvaluation, asset: dg.AssetKey
) -> dg.AssetCheckEvaluation:
    return dg.AssetCheckEvaluation(
        asset_key=asset,
        check_name=str(result.check_name),
        passed=result.passed,
        severity=result.severity,
        description=result.description,
        metadata={name: value for name, value in result.metadata.items() if name != _SUBJECTS},
    )


def alert_keys(evaluation: dg.AssetCheckEvaluation) -> list[str]:
    """A key for each thing that failed, which is the same for as long as it goes on failing."""
    if evaluation.passed or evaluation.severity != dg.AssetCheckSeverity.ERROR:
        return []
    stored = evaluation.metadata.get(_SUBJECTS)
    return str(stored.value if stored else _keys([evaluation.description or ""])).split()


def _keys(subjects: list[str]) -> str:
    return " ".join(fingerprint(subject)[:8] for subject in subjects)
