import asyncio
import logging
import os

import pytest

from bench_pipeline import InputError, Scores, StageError, read_table, run
from bench_pipeline.api.run import prepare
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline_tests.small_study import NAME, days_ago
from bench_pipeline_tests.stand_ins import Reply


def test_run_gives_scores_and_neither_prints_nor_changes_the_environment(
    study, capfd, caplog, monkeypatch
):
    study.rank([2], at=2)
    study.rank([3], at=4)
    study.configure(floors={"engine": {"RR": 0.9}})
    monkeypatch.delenv("DAGSTER_DISABLE_TELEMETRY")
    before = dict(os.environ)

    async def in_a_notebook():
        return run(NAME, study.root, days_ago(1), "engine", yes=True)

    with caplog.at_level(logging.INFO, "bench_pipeline"):
        result = asyncio.run(in_a_notebook())
    assert dict(os.environ) == before
    assert capfd.readouterr() == ("", "")
    assert f"Running {NAME} on {days_ago(1)}" in caplog.messages
    assert isinstance(result.scores, Scores)
    assert result.scores.value("engine", "RR") == pytest.approx((1 + 1 / 2 + 1 / 4) / 3)
    per_topic = result.scores.frame("per_topic").query("measure == 'RR' and basis == 'all'")
    assert per_topic["value"].tolist() == [1, 1 / 2, 1 / 4]
    assert (result.run_date, result.report.name) == (days_ago(1), "report.html")
    assert result.report.exists()
    assert "RR is 0.5833, worse than its floor of 0.9" in result.broken_floors[0]


def test_a_failed_stage_raises(study):
    study.engine.intercept = lambda request: Reply(400, {}) if request.json["query"] else None
    with pytest.raises(StageError, match="3 of 3 queries failed"):
        run(NAME, study.root)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_cost": -1}, "`max_cost` must be at least 0; got -1"),
        ({"systems": []}, "names no system"),
        ({"date": "yesterday"}, "is not a run date"),
        ({"date": days_ago(3)}, "is past"),
    ],
)
def test_bad_arguments_are_refused_before_any_request(study, arguments, message):
    with pytest.raises(InputError, match=message):
        run(NAME, study.root, **arguments)
    assert study.engine.requests == []


def test_read_table_gives_every_current_partition_and_names_the_others(study, caplog):
    study.chain(days_ago(2), until="pool")
    study.chain(days_ago(1), until="pool")
    study.chain(until="hits")
    pool = read_table("pool", study.root, NAME)
    assert list(pool.columns[:3]) == ["benchmark", "run_date", "system"]
    assert pool.groupby("run_date").size().to_dict() == {days_ago(2): 15, days_ago(1): 15}
    assert pool["pmid"][0] == "1001"
    assert f"{NAME} on {days_ago(0)} is left out of `pool`" in caplog.text
    assert len(read_table("searches", study.root, date=days_ago(1))) == 3
    with pytest.raises(StageError, match="is missing"):
        read_table("pool", study.root, NAME, str(days_ago(0)))


def test_read_table_refuses_names_that_would_give_nothing(study):
    with pytest.raises(InputError, match="Nothing has been run"):
        read_table("gold", study.root)
    study.chain(until="gold")
    for arguments, message in [
        (("glod", study.root), "Did you mean 'gold'"),
        (("gold", study.root, "smal"), "Did you mean 'small'"),
        (("gold", study.root, NAME, days_ago(5)), "was not run on"),
    ]:
        with pytest.raises(InputError, match=message):
            read_table(*arguments)


def test_a_spec_that_another_of_its_name_hides_is_named(study, caplog):
    spec = study.project.specs / f"{NAME}.yaml"
    spec.with_suffix(".yml").write_bytes(spec.read_bytes())
    prepare(study.project, NAME, None, RunOptions())
    assert f"{spec} is not read, because {NAME}.yml has its name." in caplog.text
