import shutil
from dataclasses import replace

import pytest

from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import StageError
from bench_pipeline.graph import GRAPH
from bench_pipeline.lake.partition import Lake
from bench_pipeline.lake.stages import Graph
from bench_pipeline.pipeline.partition_run.runner import run_stage
from bench_pipeline.pipeline.partition_run.status import stages_to_retry
from bench_pipeline_tests.chain import STAGES
from bench_pipeline_tests.small_study import NAME, days_ago
from bench_pipeline_tests.stand_ins import write_systems

DAY = days_ago(2)


def after_upgrade(study, *changed):
    stages = [
        replace(stage, code_version=stage.code_version + (name in changed))
        for name, stage in GRAPH.stages.items()
    ]
    return Lake(study.project.lake, Graph(*stages)).partition(NAME, DAY)


def run(study, partition, stages, **options):
    for name in stages:
        run_stage(study.project, partition, partition.graph.stages[name], RunOptions(**options))


def test_an_unfinished_run_is_made_again_by_the_new_code_and_sends_nothing(study):
    before = study.chain(DAY, until="pool").record("hits").fingerprint
    sent = len(study.engine.requests)
    partition = after_upgrade(study, "coverage", "hits")
    with pytest.raises(StageError, match=r"`coverage` .* made by another release"):
        run(study, partition, ["metrics"])
    assert stages_to_retry(study.project, partition) == list(STAGES[2:])
    run(study, partition, STAGES[2:])
    assert stages_to_retry(study.project, partition) == []
    assert partition.record("hits").fingerprint != before
    assert len(study.engine.requests) == sent


def test_the_same_rows_from_other_code_have_another_fingerprint(study):
    before = study.chain(DAY, until="resolved_gold").record("gold").fingerprint
    partition = after_upgrade(study, "gold")
    run(study, partition, ["gold"])
    assert partition.record("gold").fingerprint != before
    assert partition.condition("resolved_gold") == "stale"


def test_a_finished_run_stands(finished_two_days_ago):
    study = finished_two_days_ago
    assert stages_to_retry(study.project, after_upgrade(study, *STAGES)) == []


def test_a_past_dates_answers_are_copied_by_the_new_code(finished_two_days_ago):
    study = finished_two_days_ago
    other = study.engine.settings(options={"mode": "sparse"})
    write_systems(study.root, {"engine": study.engine, "other": other})
    before = study.partition(DAY).read("searches")
    shutil.rmtree(study.project.journal)
    partition = after_upgrade(study, "hits")
    run(study, partition, STAGES[:4], systems=["other"], yes=True)
    assert partition.read("searches", system="engine") == before
    assert len(study.searches()) == 6
