"""An asset for each benchmark, partitioned by date alone, with its scores and its checks.

Dagster plots and checks an asset as a whole, so the stages' assets mix all the benchmarks.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import dagster as dg

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.graph import lake_of
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.record import StageRecord
from bench_pipeline.orchestration.check_results import check_result, for_another_asset
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.partitions import benchmarks_of, run_dates
from bench_pipeline.pipeline.monitoring.checks import CHECKS


def score_definitions(project: Project, names: Names) -> dg.Definitions:
    benchmarks = benchmarks_of(project)
    specs = [
        dg.AssetSpec(
            names.scores(name),
            description=f"The scores of {name} by run date, and the checks of its latest date. "
            "Materializing the stages fills it.",
            partitions_def=run_dates(),
            group_name=names.prefixed("scores"),
        )
        for name in benchmarks
    ]
    return dg.Definitions(assets=specs, asset_checks=[_checks(name, names) for name in benchmarks])


def _checks(benchmark: str, names: Names) -> dg.AssetChecksDefinition:
    """Runs report these as they go. This is for the UI's "Execute", after a change of floors."""
    asset = names.scores(benchmark)

    @dg.multi_asset_check(
        name=names.checks_step(benchmark),
        specs=[dg.AssetCheckSpec(one.name, asset=asset, description=one.purpose) for one in CHECKS],
        can_subset=True,
        required_resource_keys={names.project},
    )
    def evaluate(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        project = Project(getattr(context.resources, names.project).root)
        for check in CHECKS:
            if dg.AssetCheckKey(asset, check.name) in context.selected_asset_check_keys:
                stored = reversed(lake_of(project).partitions(benchmark))
                latest = next((p for p in stored if p.condition(check.stage) == "current"), None)
                if latest is None:
                    context.log.info(f"{benchmark} has no `{check.stage}` yet to check.")
                    continue
                result = check.evaluate(latest, current_spec(project, benchmark))
                yield check_result(asset, check, result, latest)

    return evaluate


def current_spec(project: Project, benchmark: str) -> Benchmark | None:
    with suppress(InputError):
        return project.benchmark(benchmark)
    return None


def is_latest(partition: Partition, stage: str) -> bool:
    """Only then is a result the benchmark's own: filling in an old date must not replace it."""
    return _latest_after(partition, stage) is None


def _latest_after(partition: Partition, stage: str) -> Partition | None:
    stored = reversed(partition.lake.partitions(partition.benchmark))
    later = (one for one in stored if one.run_date > partition.run_date)
    return next((one for one in later if one.condition(stage) == "current"), None)


def scores_materialization(
    partition: Partition, report: StageRecord, shown: dict[str, Any], names: Names
) -> dg.AssetMaterialization:
    means = {name: value for name, value in report.figures.items() if value is not None}
    return dg.AssetMaterialization(
        names.scores(partition.benchmark),
        partition=str(partition.run_date),
        metadata=shown | means,
    )


def repeat_latest(context: dg.AssetExecutionContext, partition: Partition, names: Names) -> None:
    """Log again the latest date's scores and checks, where they come from another run.

    The UI shows an asset's last materialization, of whichever date, and hides the checks of
    earlier runs. So filling in an old date would turn a broken floor from red to grey.
    """
    asset, instance = names.scores(partition.benchmark), context.instance
    if latest := _latest_after(partition, "report"):
        of_date = dg.AssetRecordsFilter(asset, asset_partitions=[str(latest.run_date)])
        for stored in instance.fetch_materializations(of_date, limit=1).records:
            if scores := stored.asset_materialization:
                context.log_event(scores)
    for check in CHECKS:
        last = instance.get_latest_asset_check_evaluation_record(
            dg.AssetCheckKey(asset, check.name)
        )
        if last and last.run_id != context.run.run_id and last.evaluation:
            context.log_event(for_another_asset(last.evaluation, asset))
