"""The line that the terminal shows for each stage of a run."""

import logging

from bench_pipeline.lake.partition import Partition

_log = logging.getLogger(__name__)


def log_stage(partition: Partition, stage: str, seconds: float | None) -> None:
    """`seconds` is None if it had nothing to do."""
    took = "unchanged" if seconds is None else f"{seconds:6.1f} s"
    _log.info(f"  {stage:<14}{partition.rows(stage):>11,} rows {took}")


def log_failure(stage: str, retry_in: int | None = None) -> None:
    _log.info(f"  {stage:<14} failed" + (f"; trying again in {retry_in} s" if retry_in else ""))
