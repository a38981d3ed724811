"""Each line to paste is read as the Launchpad reads it, by plain YAML."""

import re

import dagster as dg
import pytest
import yaml

from bench_pipeline import build_definitions
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import BenchError, ServiceError
from bench_pipeline.graph import GRAPH
from bench_pipeline.net.budget import Budget, Spent
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.partitions import key_of
from bench_pipeline.orchestration.remedies import for_the_ui
from bench_pipeline.orchestration.resources import RunOptionsResource
from bench_pipeline.pipeline.partition_run.runner import run_stage
from bench_pipeline_tests.small_study import NAME, days_ago
from bench_pipeline_tests.stand_ins import Reply, write_systems
from bench_pipeline_tests.stand_ins.wrong_replies import WrongReplies


def pasted(message):
    return [yaml.safe_load(line) for line in re.findall(r"^resources: .*", message, re.MULTILINE)]


def test_each_remedy_works_as_printed_under_a_prefix(study):
    study.configure(max_cost=0.01, coverage=False)
    study.engine.intercept = lambda r: Reply(400, {}) if "q3" in r.json["query"] else None
    job = build_definitions(study.root, ["team", "a-b"]).resolve_job_def("team_a_b_run_benchmark")
    stages = ("gold", "resolved_gold", "coverage", "hits")

    def launch(config):
        result = job.execute_in_process(
            config,
            partition_key=key_of(NAME, days_ago(2)),
            asset_selection=[dg.AssetKey(["team", "a-b", stage]) for stage in stages],
            raise_on_error=False,
        )
        for event in result.get_step_failure_events():
            message = event.step_failure_data.user_failure_data.description
            assert not re.search("--[a-z]|bench-pipeline (run|retry)", message)
            return pasted(message)
        return None

    (config,) = launch(None)
    options = config["resources"]["team_a_b_switches"]["config"]
    assert (options, study.searches()) == ({"max_cost": 1, "agree_to_pay": True}, [])
    (config,) = launch(config)
    assert config["resources"]["team_a_b_switches"]["config"] == options | {
        "allow_incomplete": True
    }
    assert launch(config) is None


def shown(message):
    """The words, and what each line sets besides the consent that the run already had."""
    config = {"resources": {"switches": {"config": {"yes": True, "refresh": []}}}}
    text = for_the_ui(message, Names(), config)
    assert not re.search(r"(?<!\w)--[a-z]|bench-pipeline (run|retry)", text)
    lines = [one["resources"]["switches"]["config"] for one in pasted(text)]
    assert all(line.pop("agree_to_pay") for line in lines)
    return text.partition("\n\n")[0], lines


def error_of(work, *arguments, **options):
    with pytest.raises(BenchError) as raised:
        work(*arguments, **options)
    return raised.value


def two_systems(study, **of_two):
    two = study.engine.settings() | {"revision": "two"} | of_two
    write_systems(study.root, {"one": study.engine, "two": two}, max_cost_30_days=1000)
    study.configure(systems=["one", "two"], coverage=False)


def warnings_of(study, stage, day):
    return run_stage(
        study.project, study.partition(day), GRAPH.stages[stage], RunOptions()
    ).marked_warnings()


def test_only_the_system_that_changed_is_offered_a_refresh(study):
    day = days_ago(2)
    two_systems(study)
    study.chain(day, until="hits")
    two_systems(study, revision="one")
    warning = warnings_of(study, "hits", day)[-1]
    assert f"`bench-pipeline run {NAME} --date {day} --refresh two`" in warning
    words, lines = shown(warning)
    assert words.endswith(f"materialize {NAME} on {day} with `refresh`.")
    assert lines == [{"refresh": ["two"]}]


def test_a_stored_warning_keeps_its_remedy(study):
    day = days_ago(2)
    two_systems(study)
    study.chain(day, until="hits")
    study.write_gold({n: [1000 + n] for n in range(1, study.topics + 2)})
    (warning,) = study.chain(day, until="gold").record("gold").marked_warnings()
    assert shown(warning)[1] == [{"refresh": ["one", "two"]}]


def test_the_cap_to_paste_covers_what_the_run_has_spent(tmp_path):
    refusal = Budget(tmp_path, "run", 5, 9999).refusal(1200.5, Spent(3, 3))
    words, lines = shown(refusal)
    assert "with `max_cost`" in words
    assert lines == [{"max_cost": 1204}]


def test_a_cap_that_stops_the_requests_has_a_line_for_each_alternative(study, monkeypatch):
    two_systems(study)
    study.configure(max_cost=0)
    # As when a service bills more than was estimated.
    monkeypatch.setattr(
        "bench_pipeline.pipeline.search.before_spending.over_a_cap", lambda *_: None
    )
    _, lines = shown(error_of(study.chain, until="hits"))
    assert lines == [{"max_cost": 1}, {"allow_incomplete": True}]


def test_a_stage_that_is_missing_needs_no_option(study):
    words, lines = shown(error_of(warnings_of, study, "hits", days_ago(2)))
    assert words.endswith(f"Materialize all of {NAME} on {days_ago(2)} again.")
    assert lines == []


def test_a_system_is_added_to_those_of_the_run(study):
    two_systems(study)
    (line,) = shown(error_of(study.chain, until="hits", systems=["one"], refresh=["two"]))[1]
    assert line == {"systems": ["one", "two"]}
    study.chain(until="hits", refresh=["two"], **line)


def test_text_that_only_looks_like_a_remedy_is_left_alone():
    text = "The query 'a--yes or --refresh one' failed."
    assert for_the_ui(text, Names(), {}) == for_the_ui(ServiceError(text), Names(), {}) == text


def test_the_line_for_suspect_replies_asks_for_them_again(study):
    study.configure(coverage=False)
    study.engine.intercept = WrongReplies(study.engine, "nothing_found")
    (warning,) = study.chain(until="hits").record("hits").marked_warnings()
    (config,) = pasted(for_the_ui(warning, Names(), {}))
    study.engine.intercept = None
    options = RunOptionsResource(**config["resources"]["switches"]["config"]).options()
    assert study.chain(until="hits", **options.model_dump()).record("hits").warnings == []
