from datetime import UTC, datetime
from pathlib import Path

import dagster as dg
import pytest

from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.config.yaml_file import load_yaml
from bench_pipeline.errors import InputError
from bench_pipeline.graph import GRAPH
from bench_pipeline.orchestration.home import DEFAULT_SETTINGS
from bench_pipeline.orchestration.launch import materialize, open_history
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.schedules import schedule_name
from bench_pipeline.orchestration.sensors import alerts_sensor
from bench_pipeline.orchestration.wiring import standalone_definitions
from bench_pipeline_tests.orchestration.webhook import Webhook
from bench_pipeline_tests.small_study import NAME, days_ago


def test_the_checkout_has_the_settings_of_a_bare_project():
    assert load_yaml(Path(__file__).parents[2] / "dagster.yaml") == DEFAULT_SETTINGS


# Dagster warns of the tags that it gives every multi-partitioned run itself.
@pytest.mark.filterwarnings("ignore:Non-compliant tag keys")
def test_a_schedule_starts_stopped_and_asks_for_its_own_day_despite_a_broken_spec(study):
    study.configure(schedule="30 23 * * *")
    (study.specs / "broken.yaml").write_text("gold: [", encoding="utf-8")
    defs = standalone_definitions(study.project)
    dg.Definitions.validate_loadable(defs)
    (notice,) = (s for s in defs.resolve_all_asset_specs() if s.group_name == "broken_specs")
    assert notice.key.path == ["broken_spec", "broken"]
    assert "broken.yaml, line 2" in notice.metadata["problem"]
    schedule = defs.resolve_schedule_def("small_schedule")
    assert schedule.default_status == dg.DefaultScheduleStatus.STOPPED
    context = dg.build_schedule_context(
        scheduled_execution_time=datetime(2025, 3, 4, 23, 30, tzinfo=UTC),
        repository_def=defs.get_repository_def(),
    )
    (request,) = schedule.evaluate_tick(context).run_requests
    assert request.tags["dagster/partition/run_date"] == "2025-03-04"
    assert request.tags["dagster/partition/benchmark"] == NAME
    assert request.run_config["resources"]["switches"]["config"] == {"yes": True}


def test_similar_benchmarks_get_different_schedules():
    assert len({schedule_name(name) for name in ("a-b", "a_b", "a.b")}) == 3


def test_runs_reach_the_history_and_only_regressions_reach_the_webhook(study, monkeypatch):
    study.chain(days_ago(2), until="metrics")
    with Webhook() as webhook, open_history(study.project) as instance:
        monkeypatch.setenv("BENCH_PIPELINE_WEBHOOK", webhook.url)
        context = dg.build_sensor_context(instance=instance)
        sensor = alerts_sensor(study.project, Names())

        yesterday = study.partition(days_ago(1))
        materialize(study.project, instance, yesterday, RunOptions(yes=True))
        shown = instance.get_latest_materialization_event(dg.AssetKey("hits")).asset_materialization
        assert shown.partition == f"{NAME}|{days_ago(1)}"
        assert shown.metadata["hits rows"].value == 15
        assert shown.metadata["preview"].records[0].data["pmid"] == "1001"
        sensor(context)
        assert webhook.bodies == []

        study.drop([2])
        to_metrics = [*GRAPH.ancestors["metrics"], "metrics"]
        materialize(study.project, instance, study.partition(), RunOptions(yes=True), to_metrics)
        webhook.status = 500
        assert webhook.url not in sensor(context).skip_message
        webhook.status = 200
        sensor(context)
        sensor(context)
        (alert,) = webhook.bodies
        assert (alert["kind"], alert["run_date"]) == ("regression", str(days_ago(0)))
        assert "left the index (lost coverage): pmid:1002" in alert["text"]

        study.write_gold({1: ["<!channel>"]})
        with pytest.raises(InputError):
            materialize(study.project, instance, study.partition(), RunOptions())
        (study.specs / "broken.yaml").write_text("gold: [", encoding="utf-8")
        sensor(context)
        sensor(context)
        assert [body["kind"] for body in webhook.bodies[1:]] == ["broken_spec", "failure"]
        assert "Stage gold failed" in webhook.bodies[2]["text"]
        assert "&lt;!channel&gt;" in webhook.bodies[2]["text"]
