import json

import pytest

from bench_pipeline.api.gate import run_gate
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import InputError
from bench_pipeline.graph import lake_of
from bench_pipeline.lake.lock import lock_partition
from bench_pipeline.orchestration.launch import open_history
from bench_pipeline.pipeline.monitoring.gate import Verdict
from bench_pipeline.pipeline.pruning import Choice, plan_pruning, remove
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.small_study import NAME, days_ago
from bench_pipeline_tests.stand_ins import write_systems


def prune(study, benchmark=None, keep_days=None, day=None, paid_replies=False):
    choice = Choice(benchmark, keep_days, day, paid_replies)
    pruning = plan_pruning(study.project, lake_of(study.project), choice, {})
    for removal in pruning.removals:
        remove(removal)
    return pruning


def ages(study):
    return [(days_ago(0) - one.run_date).days for one in lake_of(study.project).partitions(NAME)]


def files_of(study, day):
    data = study.project.data
    found = (path.relative_to(data) for path in data.rglob("*") if str(day) in path.name)
    return {path.parts[0] for path in found}


def test_old_dates_go_but_for_the_baseline_and_paid_replies(study):
    for age in (9, 8, 3):
        study.chain(days_ago(age), until="report" if age == 8 else "hits")
    study.configure(baseline=days_ago(9))
    pruning = prune(study, keep_days=3)
    assert ages(study) == [9, 3]
    assert "baseline" in pruning.spared[0]
    assert files_of(study, days_ago(8)) == {"journal"}
    assert prune(study, keep_days=3).removals == []
    prune(study, keep_days=3, paid_replies=True)
    assert files_of(study, days_ago(8)) == set()
    assert files_of(study, days_ago(9)) == {"lake", "journal"}


def test_free_replies_go_with_their_date(study):
    write_systems(study.root, {"engine": study.engine.settings(price=0)})
    study.chain(days_ago(2), until="hits")
    prune(study, NAME, day=days_ago(2))
    assert files_of(study, days_ago(2)) == set()


def test_by_default_only_past_dates_without_answers_go(study):
    study.chain(days_ago(5), until="hits")
    with pytest.raises(InputError, match="is past"):
        study.chain(days_ago(4), yes=False)
    study.chain(days_ago(1), until="coverage")
    prune(study)
    assert ages(study) == [5, 1], "`run` would go back to the latter, for its paid probes"


def test_a_partition_in_use_or_with_a_broken_spec_stays(study):
    partition = study.chain(days_ago(5), until="gold")
    with lock_partition(partition):
        assert "under way" in prune(study, keep_days=0).spared[0]
    study.configure(dept=3)
    assert "does not load" in prune(study, keep_days=0).spared[0]
    assert ages(study) == [5]


def test_a_benchmark_that_shared_the_replies_still_has_them(study):
    (study.specs / "other.yaml").write_text(f"extends: {NAME}", "utf-8")
    study.chain(days_ago(2), until="hits")
    run_chain(study.project, "other", days_ago(2), until="hits", yes=True).path("hits").unlink()
    prune(study, NAME, keep_days=0, paid_replies=True)
    assert run_chain(study.project, "other", days_ago(2), until="hits").rows("hits") == 15
    assert len(study.searches()) == 3


def test_old_gates_go_too(study):
    study.configure(floors={"engine": {"RR": 0.5}})
    run_gate(study.project, Verdict(NAME, None), RunOptions(), None, None)
    assert prune(study, keep_days=0).removals == []
    for path in sorted(study.project.gates.rglob(f"*{days_ago(0)}*"), reverse=True):
        path.rename(path.with_name(path.name.replace(str(days_ago(0)), str(days_ago(2)))))
    prune(study, keep_days=1)
    assert {path.suffix for path in study.project.gates.rglob("*.*")} >= {".journal"}
    assert not list(study.project.gates.rglob("*.parquet"))
    prune(study, keep_days=1, paid_replies=True)
    assert list(study.project.gates.iterdir()) == []


def test_the_commands_compare_replaced_answers_and_take_a_date_out_of_dagster(
    finished_two_days_ago,
):
    import dagster as dg

    study, day = finished_two_days_ago, days_ago(2)
    study.rank([1, 2, 3], at=2)
    study.bench("run", NAME, "--date", day, "--refresh", "engine", "--yes")
    found = json.loads(study.bench("diff", NAME, day, "--json").stdout)
    assert (found["before"], found["after"]) == (f"{day}@1", str(day))
    assert [(r["before"], r["after"]) for r in found["changes"] if r["measure"] == "RR"] == [
        (1, 0.5)
    ]

    def in_dagster():
        with open_history(study.project) as instance:
            return instance.get_materialized_partitions(dg.AssetKey("hits"))

    assert str(day) in study.bench("prune", "--keep-days", 1, "--dry-run").stdout
    assert (ages(study), in_dagster()) == ([2], {f"{NAME}|{day}"})
    study.bench("prune", NAME, "--date", day)
    assert (ages(study), in_dagster()) == ([], set())
