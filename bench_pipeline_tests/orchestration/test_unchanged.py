"""A command's run has a step only for stages that may have work, or that the UI does not show."""

import shutil

import pytest

from bench_pipeline import run
from bench_pipeline.errors import StageError
from bench_pipeline.graph import GRAPH
from bench_pipeline.orchestration.home import HOME
from bench_pipeline.orchestration.launch import open_history
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.partitions import key_of, partitions_of
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline_tests.small_study import NAME


def steps_of_a_run(study):
    run(NAME, study.root)
    with open_history(study.project) as instance:
        [latest] = instance.get_runs(limit=1)
        return {step.step_key for step in instance.get_run_step_stats(latest.run_id)}


def shown(study):
    key, partitions = key_of(NAME, today()), partitions_of(study.project)
    with open_history(study.project) as instance:
        return {
            instance.get_status_by_partition(Names().asset(stage), [key], partitions)[key].value
            for stage in ("gold", "pool", "gold_status", "report")
        }


def test_only_stages_with_work_get_a_step_until_the_ui_lacks_the_others_or_shows_them_red(study):
    study.chain()
    assert steps_of_a_run(study) == set(GRAPH.stages), "Dagster has not heard of these tables"
    assert steps_of_a_run(study) == {"metrics", "report"}

    study.configure(measures=["R@2", "AP"])
    assert steps_of_a_run(study) == {"metrics", "comparisons", "judgments", "losses", "report"}
    assert {row["measure"] for row in study.tables()["metrics"]} == {"R@2", "AP"}
    assert len(study.searches()) == 3

    shutil.rmtree(study.root / HOME)
    assert steps_of_a_run(study) == set(GRAPH.stages)

    # Stages that a failed run left red turn green, although they have no work.
    report = study.partition().path("report")
    report.unlink()
    shutil.rmtree(study.project.reports)
    study.project.reports.touch()
    study.partition().path("gold").unlink()
    with pytest.raises(StageError):
        run(NAME, study.root)
    assert "FAILED" in shown(study)

    study.project.reports.unlink()
    assert steps_of_a_run(study) == set(GRAPH.stages)
    assert shown(study) == {"MATERIALIZED"}
