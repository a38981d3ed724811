import shutil
from contextlib import ExitStack

import dagster as dg
import pytest

from bench_pipeline import build_definitions
from bench_pipeline.graph import GRAPH
from bench_pipeline.net.webhook import post_alert
from bench_pipeline.orchestration.partitions import key_of, partitions_of
from bench_pipeline.orchestration.posted import Posted
from bench_pipeline_tests.orchestration.webhook import Webhook
from bench_pipeline_tests.small_study import NAME, days_ago


class Host:
    """The definitions under a prefix, with a history and a webhook."""

    def __init__(self, study, instance, webhook):
        self.study, self.instance, self.webhook = study, instance, webhook
        self.defs = build_definitions(study.root, "s")
        self._contexts = {
            name: dg.build_sensor_context(instance=instance, definitions=self.defs)
            for name in ("alerts", "outdated_partitions")
        }

    def run(self, days, stages=None):
        self.defs.resolve_job_def("s_run_benchmark").execute_in_process(
            {"resources": {"s_switches": {"config": {"agree_to_pay": True}}}},
            instance=self.instance,
            partition_key=key_of(NAME, days_ago(days)),
            asset_selection=stages and [dg.AssetKey(["s", stage]) for stage in stages],
        )

    def tick(self, sensor="alerts"):
        """Give what it posted."""
        before = len(self.webhook.bodies)
        self.defs.resolve_sensor_def(f"s_{sensor}")(self._contexts[sensor])
        return self.webhook.bodies[before:]

    def passed(self, check):
        key = dg.AssetCheckKey(dg.AssetKey(["s", "scores", NAME]), check)
        record = self.instance.get_latest_asset_check_evaluation_record(key)
        return record.event.dagster_event.event_specific_data.passed

    def failed_stages(self):
        key, partitions = key_of(NAME, days_ago(0)), partitions_of(self.study.project)
        states = {
            stage: self.instance.get_status_by_partition(
                dg.AssetKey(["s", stage]), [key], partitions
            )
            for stage in GRAPH.stages
        }
        return [stage for stage, state in states.items() if state[key].value == "FAILED"]


@pytest.fixture
def host(study, monkeypatch):
    with ExitStack() as stack:
        webhook = stack.enter_context(Webhook())
        monkeypatch.setenv("BENCH_PIPELINE_WEBHOOK", webhook.url)
        yield Host(study, stack.enter_context(dg.DagsterInstance.ephemeral()), webhook)


def test_a_regression_is_posted_once_and_an_old_date_does_not_clear_it(study, host):
    study.configure(floors={"engine": {"RR": 0.9}})
    study.chain(days_ago(3), until="metrics")
    study.rank([1], at=4)
    study.chain(days_ago(2), until="metrics")
    host.run(2, ["metrics"])
    (alert,) = host.tick()
    assert [text[:10] for text in alert["problems"]] == ["engine: RR", "Worse than"]

    host.run(2, ["metrics"])
    host.run(3, ["metrics"])
    assert host.tick() == []
    assert not host.passed("floors")
    assert not host.passed("drift")

    study.rank([2], at=4)
    study.chain(days_ago(1), until="metrics")
    host.run(1, ["metrics"])
    (alert,) = host.tick()
    (problem,) = alert["problems"]
    assert "pmid:1002 in t2" in problem, "the floor was posted when it broke"


def test_filling_in_an_old_date_leaves_the_latest_scores_and_checks_on_show(study, host):
    study.configure(floors={"engine": {"RR": 0.9}})
    study.chain(days_ago(2))
    study.rank([1], at=4)
    study.chain(days_ago(1))
    host.run(1, ["metrics", "report"])
    host.run(2, ["report"])

    asset = dg.AssetKey(["s", "scores", NAME])
    shown = host.instance.get_latest_materialization_event(asset)
    assert shown.asset_materialization.partition == str(days_ago(1))
    assert shown.asset_materialization.metadata["engine RR"].value == (1 / 4 + 1 + 1) / 3
    floors = host.instance.get_latest_asset_check_evaluation_record(
        dg.AssetCheckKey(asset, "floors")
    )
    assert floors.run_id == shown.run_id, "Dagster hides the checks of an earlier run"
    assert not host.passed("floors")
    assert len(host.tick()) == 1


def test_a_floor_that_breaks_again_is_posted_again():
    posted, news = Posted(), []
    for day, keys in [("1", "a"), ("2", "a"), ("3", ""), ("2", "a"), ("4", "a"), ("4", "ab")]:
        news.append(posted.is_news("floors", day, keys))
        posted.note("floors", day, keys)
    assert news == [True, False, False, False, True, True]


@pytest.mark.parametrize("text", ["webhook_env: HOOK\nsystms: {}", "systems: ["])
def test_a_broken_systems_file_is_posted_and_silences_nothing(study, host, monkeypatch, text):
    monkeypatch.delenv("BENCH_PIPELINE_WEBHOOK")
    monkeypatch.setenv("HOOK", host.webhook.url)
    file = study.root / "data/systems.yaml"
    file.write_text("webhook_env: HOOK", encoding="utf-8")
    assert host.tick() == []
    file.write_text(text, encoding="utf-8")
    (study.specs / "broken.yaml").write_text("gold: [", encoding="utf-8")
    systems, spec = host.tick()
    assert "systems.yaml, line 2" in systems["text"]
    assert spec["benchmark"] == "broken"
    assert host.tick() == []
    specs = build_definitions(study.root).resolve_all_asset_specs()
    assert dg.AssetKey("broken_systems") in [one.key for one in specs]


def test_a_stale_partition_turns_red_once_and_raises_no_alert(study, host):
    host.run(0)
    host.tick("outdated_partitions")
    assert host.failed_stages() == []
    shutil.rmtree(study.partition().folder("comparisons"))
    host.tick("outdated_partitions")
    host.tick("outdated_partitions")
    assert host.failed_stages() == GRAPH.with_descendants(["comparisons"])
    assert len(host.instance.get_runs()) == 2
    assert host.tick() == []


def test_a_long_alert_loses_whole_lines_and_keeps_its_command():
    drops, command = [f"{n:02}".ljust(99, ".") for n in range(50)], "See `bench-pipeline diff`."
    with Webhook() as webhook:
        post_alert(webhook.url, "\n".join([*drops, command]), {}, {})
    # 34 lines of 100 characters leave room for the last two within 3,500.
    assert webhook.bodies[0]["text"].split("\n") == [*drops[:34], "… and 16 more lines.", command]
