import errno
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import BenchError, InputError, StageError
from bench_pipeline.graph import GRAPH, lake_of
from bench_pipeline.net.faults import QuotaSpent
from bench_pipeline.pipeline.partition_run.dates import parse_run_date, today
from bench_pipeline.pipeline.partition_run.notices import carried_over
from bench_pipeline.pipeline.partition_run.runner import run_stage
from bench_pipeline.pipeline.partition_run.status import (
    date_to_run,
    stages_not_done,
    stages_to_retry,
)
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.terminal.run import run_text
from bench_pipeline_tests.chain import STAGES, run_chain
from bench_pipeline_tests.small_study import NAME, days_ago
from bench_pipeline_tests.stand_ins import Reply, write_systems


def means(partition):
    rows = partition.read("metrics").to_pylist()
    return {(r["system"], r["measure"]): r["value"] for r in rows if r["basis"] == "all"}


def refuse_searches(study):
    study.engine.intercept = lambda request: Reply(400, {}) if request.json["query"] else None


def with_second_system(study):
    other = study.engine.settings(options={"mode": "sparse"})
    write_systems(study.root, {"engine": study.engine, "other": other})


def test_changing_measures_or_gold_sends_no_search(study):
    study.chain(until="metrics")
    study.configure(measures=["P@5"])
    study.write_gold({1: [1001, 1007], 2: [1002], 3: [1003]})
    partition = study.chain(until="metrics")
    assert means(partition) == {("engine", "P@5"): pytest.approx((2 + 1 + 1) / 5 / 3)}
    assert len(study.searches()) == 3


def test_refresh_asks_anew_once(finished_today):
    study = finished_today
    study.rank([1, 2, 3], at=2)
    assert means(study.chain(until="metrics"))["engine", "RR"] == 1
    assert means(study.chain(refresh=["engine"]))["engine", "RR"] == 0.5
    assert means(study.chain(until="metrics"))["engine", "RR"] == 0.5
    assert len(study.searches()) == 6


def test_a_stage_refuses_inputs_made_under_another_spec(study):
    partition = study.chain(until="pool")
    study.configure(depth=4)
    with pytest.raises(StageError, match=r"`hits` .* before a change to `depth`. Run `hits` again"):
        run_stage(study.project, partition, GRAPH.stages["metrics"], RunOptions())
    assert stages_to_retry(study.project, partition) == list(STAGES[3:])


def test_asking_for_another_system_keeps_the_finished_one(study):
    with_second_system(study)
    study.chain(until="hits")
    partition = study.chain(systems=["other"], until="metrics")
    assert {system for system, _ in means(partition)} == {"engine", "other"}
    assert len(study.searches()) == 6


def test_a_plain_run_covers_the_specs_systems_and_follows_changes_to_the_spec(study):
    with_second_system(study)
    assert list(study.chain(systems=["other"], until="hits").record("hits").systems) == ["other"]
    assert list(study.chain(until="hits").record("hits").systems) == ["engine", "other"]
    study.configure(systems=["other"])
    assert list(study.chain(until="hits").record("hits").systems) == ["other"]


def resumed(study):
    return date_to_run(study.project, lake_of(study.project), NAME)


def stop_before_hits(study, day):
    """As a kill leaves it: the probes are paid for, and no error is noted."""
    return study.chain(day, until="coverage")


def test_a_plain_run_goes_back_only_to_save_paid_replies(study):
    write_systems(study.root, {"engine": study.engine.settings(price=0)})
    stop_before_hits(study, days_ago(3))
    assert resumed(study) == (today(), False)
    write_systems(study.root, {"engine": study.engine})
    stop_before_hits(study, days_ago(2))
    assert resumed(study) == (days_ago(2), True)
    study.chain(days_ago(1))
    assert resumed(study) == (today(), False)


def test_a_date_that_failed_for_a_lasting_reason_is_left_to_retry(study):
    assert resumed(study) == (today(), False)
    refuse_searches(study)
    with pytest.raises(BenchError):
        study.chain(days_ago(1))
    partition = study.partition(days_ago(1))
    assert stages_not_done(partition)["hits"] == "failed"
    assert date_to_run(study.project, lake_of(study.project), NAME) == (today(), False)
    assert stages_to_retry(study.project, partition) == list(STAGES[3:])
    study.engine.intercept = None
    study.chain(days_ago(1), yes=False)
    assert date_to_run(study.project, lake_of(study.project), NAME) == (today(), False)
    assert stages_to_retry(study.project, study.partition(days_ago(1))) == []


def test_a_refused_backfill_of_the_past_is_not_resumed(study):
    with pytest.raises(InputError, match="--yes"):
        study.chain(days_ago(30), yes=False)
    assert study.engine.requests == []
    assert date_to_run(study.project, lake_of(study.project), NAME) == (today(), False)


def test_retry_goes_back_to_requests_that_were_passed_over_and_to_damage(study):
    refuse_searches(study)
    partition = study.chain(allow_incomplete=True)
    assert stages_not_done(partition) == {}
    assert stages_to_retry(study.project, partition)[0] == "hits"
    study.engine.intercept = None
    partition = study.chain()
    content = bytearray(partition.path("comparisons").read_bytes())
    partition.path("comparisons").write_bytes(content[:-9])
    assert stages_to_retry(study.project, study.partition()) == [
        "comparisons",
        "judgments",
        "report",
    ]


def error_on_a_full_disk(root, environment):
    import resource

    os.environ.clear()
    os.environ.update(environment)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
    with pytest.raises(StageError) as caught:
        run_chain(Project(root), NAME, today())
    return str(caught.value)


def test_a_full_disk_is_named_and_leaves_the_tables_whole(study):
    pytest.importorskip("resource")
    before = means(study.chain(until="metrics"))
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        said = process.submit(error_on_a_full_disk, study.root, dict(os.environ)).result()
    assert said.startswith(os.strerror(errno.EFBIG))
    assert "Free some space" in said
    assert means(study.partition()) == before
    assert not list(study.project.lake.rglob("*.draft"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"measures": ["R@ten"]}, "needs a whole cutoff"),
        ({"floors": {"engin": {"RR": 0.5}}}, "Did you mean 'engine'"),
        ({"floors": {"engine": {"AP": 0.5}}}, "not in `measures`"),
        ({"focus": "egnine"}, "Did you mean 'engine'"),
    ],
)
def test_mistakes_in_the_spec_are_refused_before_any_request(study, keys, message):
    study.configure(**keys)
    with pytest.raises(InputError, match=rf"small\.yaml: .*{message}"):
        study.chain()
    assert study.engine.requests == []


@pytest.mark.parametrize("text", ["03/04/2025", "2023-12-31", "2999-01-01", "today"])
def test_impossible_run_dates_are_refused(text):
    with pytest.raises(InputError, match="run date"):
        parse_run_date(text)


def test_a_file_that_changed_on_disk_outdates_the_stages_that_read_it(study):
    corpus, run = study.specs / "corpus.csv", study.root / "data/mine.trec"
    corpus.write_text("pmid,title\n1001,question q1\n", "utf-8")
    run.write_text("t1 Q0 1001 1 1 mine\n", "utf-8")
    write_systems(study.root, {"mine": {"kind": "file", "path": "mine.trec", "ids": "pmid"}})
    study.configure(systems=["mine", "bm25"], corpus={"path": "corpus.csv"})
    partition = study.chain(until="hits")
    for path, line, key, stage in [
        (run, "t2 Q0 1002 1 1 mine\n", "systems", "coverage"),
        (corpus, "1002,question q2\n", "corpus", "coverage"),
        (study.specs / "gold.csv", "\nt1,question q1,1005", "gold", "gold"),
    ]:
        before = path.read_bytes()
        path.write_bytes(before + line.encode())
        assert stages_to_retry(study.project, partition)[0] == stage
        with pytest.raises(StageError, match=f"`{stage}` .* before a change to `{key}`"):
            run_stage(study.project, partition, GRAPH.stages["resolved_hits"], RunOptions())
        path.write_bytes(before)
    assert stages_to_retry(study.project, partition)[0] == STAGES[STAGES.index("hits") + 1]


def test_a_refreshed_system_is_kept_with_its_new_replies(finished_today):
    study = finished_today
    with_second_system(study)
    study.rank([1, 2, 3], at=2)
    study.engine.intercept = lambda request: Reply(400, {}) if "mode" in request.json else None
    with pytest.raises(BenchError, match="other: 3 of 3 queries failed"):
        study.chain(systems=["engine", "other"], refresh=["engine"])
    study.engine.intercept = None
    assert means(study.chain(systems=["other"], until="metrics"))["engine", "RR"] == 0.5
    assert len(study.searches()) == 9


@pytest.mark.parametrize("refreshed", [True, False])
def test_a_system_that_was_asked_anew_and_failed_keeps_its_answers_if_left_out(study, refreshed):
    other = study.engine.settings(options={"mode": "sparse"})
    before = study.chain(until="hits").read("hits")
    redeployed = {} if refreshed else {"revision": "2"}
    write_systems(study.root, {"engine": study.engine.settings(**redeployed), "other": other})
    refuse_searches(study)
    with pytest.raises(BenchError):
        study.chain(refresh=["engine"] * refreshed)
    study.engine.intercept = None
    assert study.chain(systems=["other"], until="hits").read("hits", system="engine") == before
    assert len(study.searches()) == 6


def test_what_an_unfinished_run_leaves_in_force_is_said(study):
    partition = study.partition()
    assert list(carried_over(study.project, partition, RunOptions())) == []
    flags = RunOptions(allow_incomplete=True, refresh=["engine"], max_cost=float("inf"))
    run_stage(study.project, partition, GRAPH.stages["gold"], flags)
    write_systems(study.root, {"other": study.engine})
    assert list(carried_over(study.project, partition, RunOptions())) == [
        "Going on with the open run, which has --refresh engine --max-cost inf --allow-incomplete."
    ]
    lines = carried_over(study.project, partition, RunOptions(systems=["other"]))
    assert "Leaving out engine." in lines


def test_no_flag_outlasts_its_run(study):
    refuse_searches(study)
    study.chain(allow_incomplete=True)
    with pytest.raises(BenchError, match="3 of 3 queries failed"):
        study.chain()


@pytest.mark.parametrize(
    ("reply", "goes_back"),
    [
        (Reply(429, {}, {"Retry-After": "86400"}), True),
        (Reply(400, {"error": QuotaSpent.remedy}), False),
    ],
)
def test_a_spent_quota_is_told_by_its_kind_and_not_by_its_words(study, reply, goes_back):
    study.engine.intercept = lambda request: reply if request.json["query"] else None
    with pytest.raises(BenchError, match="quota"):
        study.chain(days_ago(1))
    assert resumed(study) == (days_ago(1) if goes_back else today(), goes_back)


def test_the_age_of_stored_replies_is_given_above_the_results(study):
    began = datetime.now(UTC) - timedelta(seconds=1)
    stored = StoredRun(study.project, study.chain())
    assert "Stored replies" not in run_text(stored, False, began)
    text = run_text(stored, False, began + timedelta(hours=5))
    assert text.index("Stored replies were used (oldest: engine 5 h).") < text.index("R@2")
