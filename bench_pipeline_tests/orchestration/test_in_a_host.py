"""The definitions, merged into someone else's Dagster project."""

import dagster as dg
import pandas as pd
import pyarrow as pa
import pytest

from bench_pipeline import BenchProject, InputError, StageError, build_definitions
from bench_pipeline.graph import GRAPH
from bench_pipeline.pipeline.monitoring.checks import CHECKS
from bench_pipeline.pipeline.partition_run.status import stages_not_done
from bench_pipeline_tests.orchestration.webhook import Webhook
from bench_pipeline_tests.small_study import NAME, days_ago, small_study

TODAY = dg.MultiPartitionKey({"benchmark": NAME, "run_date": str(days_ago(0))})


@dg.asset
def metrics():
    return 1


@dg.asset(partitions_def=dg.StaticPartitionsDefinition(["north"]))
def report():
    raise ValueError("the host's own trouble")


def host(*definitions, assets=()):
    own = dg.Definitions(assets=[metrics, report, *assets], executor=dg.multiprocess_executor)
    merged = dg.Definitions.merge(own, *definitions)
    dg.Definitions.validate_loadable(merged)
    return merged


def materialize(defs, keys, partition=TODAY, **options):
    return defs.resolve_implicit_global_asset_job_def().execute_in_process(
        asset_selection=asset_keys(keys),
        partition_key=partition,
        **options,
    )


def tables_up_to(stage, prefix):
    stages = [GRAPH.stages[name] for name in (*GRAPH.ancestors[stage], stage)]
    return [f"{prefix}/{table.name}" for one in stages for table in one.writes]


def asset_keys(keys):
    return [dg.AssetKey.from_user_string(key) for key in keys]


def test_two_projects_run_side_by_side_and_each_alerts_for_itself(study, tmp_path, monkeypatch):
    study.configure(schedule="0 6 * * *")
    with (
        small_study(tmp_path / "other", topics=2) as other,
        Webhook() as webhook,
        dg.DagsterInstance.ephemeral() as instance,
    ):
        other.configure(schedule="0 6 * * *", floors={"engine": {"RR": 0.9}})
        other.rank([1, 2], at=2)
        defs = host(build_definitions(study.root, "a"), build_definitions(other.root, ["b", "c-d"]))
        to_metrics = asset_keys(tables_up_to("metrics", "a"))
        for job, selection in {"a_run_benchmark": to_metrics, "b_c_d_run_benchmark": None}.items():
            defs.resolve_job_def(job).execute_in_process(
                partition_key=TODAY, instance=instance, asset_selection=selection
            )
        materialize(defs, ["report"], "north", instance=instance, raise_on_error=False)
        assert (len(study.searches()), len(other.searches())) == (3, 2)
        assert instance.get_latest_materialization_event(dg.AssetKey("metrics")) is None
        assert defs.resolve_schedule_def("a_small_schedule").job_name == "a_run_benchmark"

        monkeypatch.setenv("BENCH_PIPELINE_WEBHOOK", webhook.url)
        defs.resolve_sensor_def("a_alerts")(dg.build_sensor_context(instance=instance))
        assert webhook.bodies == []
        defs.resolve_sensor_def("b_c_d_alerts")(dg.build_sensor_context(instance=instance))
        assert ["RR is 0.5000" in body["text"] for body in webhook.bodies] == [True]


def test_the_project_and_the_options_can_be_configured_for_a_run(study, tmp_path):
    with small_study(tmp_path / "other", topics=2) as other:
        defs = host(build_definitions(study.root, "a"))
        config = {
            "a_bench_project": {"config": {"root": str(other.root)}},
            "a_switches": {"config": {"yes": True}},
        }
        past = dg.MultiPartitionKey({"benchmark": NAME, "run_date": str(days_ago(3))})
        job = defs.resolve_job_def("a_run_benchmark")
        to_hits = asset_keys(tables_up_to("hits", "a"))
        job.execute_in_process({"resources": config}, partition_key=past, asset_selection=to_hits)
        assert (len(study.searches()), len(other.searches())) == (0, 2)


def test_any_table_is_an_input_downstream(study):
    study.chain(days_ago(1), until="metrics")
    study.rank([1], at=2)
    partitions, seen = BenchProject(root=str(study.root)).partitions_def(), {}
    ins = {name: dg.AssetIn(["s", name]) for name in ("metrics", "topic_metrics")}

    @dg.asset(ins=ins, partitions_def=partitions)
    def same_day(metrics, topic_metrics: pa.Table) -> None:
        seen["mean"] = metrics.query("measure == 'RR' and basis == 'all'")["value"].tolist()
        seen["rows"] = topic_metrics.to_pylist()

    @dg.asset(ins={"searches": dg.AssetIn(["s", "searches"])})
    def every_day(searches: pd.DataFrame) -> None:
        seen["days"] = searches.groupby("run_date").size().to_dict()

    defs = host(build_definitions(study.root, "s"), assets=[same_day, every_day])
    with pytest.raises(StageError, match="is missing"):
        materialize(defs, ["same_day"])

    config = {"resources": {"s_switches": {"config": {"yes": True}}}}
    materialize(defs, ["same_day", *tables_up_to("metrics", "s")], run_config=config)
    materialize(defs, ["every_day"], None)
    assert seen["mean"] == [pytest.approx((1 / 2 + 1 + 1) / 3)]
    each = [row["value"] for row in seen["rows"] if (row["measure"], row["basis"]) == ("RR", "all")]
    assert each == [1 / 2, 1, 1]
    assert seen["days"] == {days_ago(1): 3, days_ago(0): 3}


def test_selecting_the_stages_alone_runs_them_in_order_and_reports_every_table(study):
    result = materialize(build_definitions(study.root), GRAPH.stages)
    made = [event.asset_key.path[0] for event in result.get_asset_materialization_events()]
    assert sorted(made) == sorted([*GRAPH.tables, "scores"])
    checked = [one.asset_key.path for one in result.get_asset_check_evaluations()]
    assert len(checked) == 2 * len(CHECKS) == 2 * checked.count(["scores", NAME])

    again = materialize(build_definitions(study.root), ["topic_metrics"])
    assert [event.step_key for event in again.get_step_success_events()] == ["metrics"]


def test_a_job_of_the_first_release_s_assets_finishes_a_newer_stage_that_once_failed(study):
    partition = study.chain()
    (study.specs / "judged.csv").write_text("topic,pmid,grade\nt1,1007,high\n", "utf-8")
    study.configure(judgments="judged.csv")
    with pytest.raises(InputError, match="judged"):
        study.chain()
    del study.spec["judgments"]
    study.configure()
    materialize(build_definitions(study.root), ["report"])
    assert stages_not_done(partition) == {}


def test_lineage_and_code_versions_follow_the_declarations(study):
    specs = {s.key.path[0]: s for s in build_definitions(study.root).resolve_all_asset_specs()}
    upstream = {dep.asset_key.path[0] for dep in specs["metrics"].deps}
    assert upstream == {
        "gold",
        "resolved_gold",
        "coverage",
        "hits",
        "ranked_hits",
        "pool",
        "strategy_lines",
    }
    for name, stage in GRAPH.stages.items():
        assert specs[name].code_version == str(stage.code_version)


def test_all_that_is_defined_runs_together_although_most_benchmarks_have_no_scores(study):
    job = build_definitions(study.root, "s").resolve_implicit_global_asset_job_def()
    study.chain(days_ago(1))
    config = {"resources": {"s_switches": {"config": {"agree_to_pay": True}}}}
    checked = job.execute_in_process(config, partition_key=TODAY).get_asset_check_evaluations()
    assert {one.asset_key.path[-1] for one in checked if "scores" in one.asset_key.path} == {NAME}
