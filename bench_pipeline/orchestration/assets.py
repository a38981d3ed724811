"""A step for each stage, with an asset for each table that it writes."""

import warnings
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import dagster as dg

from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import BenchError
from bench_pipeline.graph import GRAPH
from bench_pipeline.lake.record import StageRecord
from bench_pipeline.lake.stages import Stage
from bench_pipeline.orchestration.check_results import check_result, for_another_asset
from bench_pipeline.orchestration.events import MESSAGE
from bench_pipeline.orchestration.metadata import (
    report_metadata,
    schema_of,
    stage_metadata,
    table_metadata,
)
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.remedies import for_the_ui
from bench_pipeline.orchestration.resources import LockedPartition
from bench_pipeline.orchestration.scores import (
    current_spec,
    is_latest,
    repeat_latest,
    scores_materialization,
)
from bench_pipeline.orchestration.stage_lines import log_failure, log_stage
from bench_pipeline.pipeline.monitoring.check import Check
from bench_pipeline.pipeline.monitoring.checks import checks_of
from bench_pipeline.pipeline.partition_run.runner import is_up_to_date, run_stage

RETRY_WAITS = (2, 8)
"""Seconds. Requests have retries of their own, so these only bridge a restart."""


def assets_of(
    stage: Stage, names: Names, partitions: dg.PartitionsDefinition[str]
) -> dg.AssetsDefinition:
    checks = {dg.AssetCheckKey(names.asset(stage.name), c.name): c for c in checks_of(stage.name)}

    @dg.multi_asset(
        name=names.step(stage.name),
        specs=list(_specs(stage, names, partitions)),
        check_specs=_check_specs(checks, partitions),
        # Selecting any one of a stage's tables runs the stage.
        can_subset=True,
        required_resource_keys={names.lock, names.options},
    )
    def step(context: dg.AssetExecutionContext) -> Iterator[Any]:
        locked: LockedPartition = getattr(context.resources, names.lock)
        project, partition = locked
        if context.selected_asset_keys:
            options = getattr(context.resources, names.options).options()
            for one in [*_unselected_newer_stages(context, stage, names), stage]:
                if one is not stage and is_up_to_date(project, partition, one, options):
                    continue
                record = _run(context, locked, one, options, names)
                yield from _materializations(context, locked, record, names)
        for key, check in checks.items():
            if key in context.selected_asset_check_keys:
                verdict = check.evaluate(partition, current_spec(project, partition.benchmark))
                yield (result := check_result(key.asset_key, check, verdict, partition))
                if is_latest(partition, stage.name):
                    context.log_event(for_another_asset(result, names.scores(partition.benchmark)))

    return step


def _check_specs(
    checks: dict[dg.AssetCheckKey, Check], partitions: dg.PartitionsDefinition[str]
) -> list[dg.AssetCheckSpec]:
    with warnings.catch_warnings():
        # Without partitions, a check shows its latest result, of whichever benchmark.
        warnings.filterwarnings("ignore", ".*partitions_def on an AssetCheckSpec")
        return [
            dg.AssetCheckSpec(
                key.name, asset=key.asset_key, description=check.purpose, partitions_def=partitions
            )
            for key, check in checks.items()
        ]


def _unselected_newer_stages(
    context: dg.AssetExecutionContext, stage: Stage, names: Names
) -> list[Stage]:
    """Stages that came after the first release, which a job or backfill of its assets lacks."""
    selected, needed = context.run.asset_selection, {stage.name}
    for name in reversed(GRAPH.ancestors[stage.name] if selected else []):
        tables = GRAPH.stages[name].writes
        left_out = not any(names.asset(table.name) in (selected or ()) for table in tables)
        if tables[0].since > 1 and left_out and any(name in GRAPH.parents[n] for n in needed):
            needed.add(name)
    return [GRAPH.stages[name] for name in GRAPH.ancestors[stage.name] if name in needed]


def _specs(
    stage: Stage, names: Names, partitions: dg.PartitionsDefinition[str]
) -> Iterator[dg.AssetSpec]:
    """Stages depend on each other's first tables, so that any selection runs in order."""
    for table in stage.writes:
        is_first = table.name == stage.name
        reads = {"reads": ", ".join(stage.reads)} if is_first and stage.reads else {}
        yield dg.AssetSpec(
            names.asset(table.name),
            description=stage.purpose if is_first else table.meaning,
            deps=map(names.asset, GRAPH.parents[stage.name] if is_first else [stage.name]),
            partitions_def=partitions,
            group_name=names.prefixed("benchmark" if is_first else "other_tables"),
            kinds={"parquet"},
            code_version=str(stage.code_version),
            metadata={"dagster/column_schema": schema_of(table), **reads},
        ).with_io_manager_key(names.io_manager)


def _run(
    context: dg.AssetExecutionContext,
    locked: LockedPartition,
    stage: Stage,
    options: RunOptions,
    names: Names,
) -> StageRecord:
    started = datetime.now(UTC)
    # Re-executing a run carries on with its refresh, rather than paying for another.
    run_id = context.run.root_run_id or context.run.run_id
    try:
        record = run_stage(locked.project, locked.partition, stage, options, run_id)
    except BenchError as error:
        if error.transient and context.retry_number < len(RETRY_WAITS):
            wait = RETRY_WAITS[context.retry_number]
            log_failure(stage.name, retry_in=wait)
            raise dg.RetryRequested(len(RETRY_WAITS), wait) from error
        log_failure(stage.name)
        raise dg.Failure(
            for_the_ui(error, names, context.run.run_config),
            metadata={"exit_status": error.exit_status, MESSAGE: str(error)},
            allow_retries=False,
        ) from None
    seconds = None if record.made_at < started else (datetime.now(UTC) - started).total_seconds()
    log_stage(locked.partition, stage.name, seconds)
    for warning in _warnings(context, record, names):
        context.log.warning(warning)
    return record


def _warnings(context: dg.AssetExecutionContext, record: StageRecord, names: Names) -> list[str]:
    return [for_the_ui(text, names, context.run.run_config) for text in record.marked_warnings()]


def _materializations(
    context: dg.AssetExecutionContext, locked: LockedPartition, record: StageRecord, names: Names
) -> Iterator[dg.MaterializeResult[None] | dg.AssetMaterialization]:
    """Every table has been written, so those that were not selected are reported too."""
    project, partition = locked
    of_stage = stage_metadata(partition, record)
    if record.warnings:
        of_stage["warnings"] = dg.MetadataValue.text("\n".join(_warnings(context, record, names)))
    if record.stage == "report":
        report = report_metadata(project, partition)
        yield scores_materialization(partition, record, report, names)
        repeat_latest(context, partition, names)
        scores = dg.MetadataValue.asset(names.scores(partition.benchmark))
        of_stage = {"scores by date": scores} | report | of_stage
    for table in GRAPH.stages[record.stage].writes:
        key, metadata = names.asset(table.name), table_metadata(partition, table.name)
        if table.name == record.stage:
            metadata = of_stage | metadata
        if key in context.selected_asset_keys:
            version = dg.DataVersion(record.fingerprint)
            yield dg.MaterializeResult(asset_key=key, metadata=metadata, data_version=version)
        else:
            yield dg.AssetMaterialization(key, partition=context.partition_key, metadata=metadata)
