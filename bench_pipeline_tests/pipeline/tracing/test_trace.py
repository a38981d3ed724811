import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import InputError, ServiceError
from bench_pipeline.graph import lake_of
from bench_pipeline.pipeline.planning import PlannedRun, make_plan, preflight
from bench_pipeline.report.usage import system_usage
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.faulty_engine import (
    CALLS,
    FAULTS,
    LOST_AT,
    STEPS,
    FaultyProject,
    asked,
    lost_at,
    system,
)
from bench_pipeline_tests.faulty_engine import NAME as FAULTY
from bench_pipeline_tests.pipeline.live import Live, column
from bench_pipeline_tests.small_study import days_ago
from bench_pipeline_tests.stand_ins import Engine, Reply, write_systems
from bench_pipeline_tests.stand_ins.wrong_replies import WrongReplies


@pytest.fixture
def faulty(tmp_path):
    return FaultyProject(tmp_path)


def traced(faulty, **options):
    return run_chain(Project(faulty.root), FAULTY, days_ago(0), until="losses", **options)


def blamed(partition):
    return {row["topic"]: row["lost_at"] for row in partition.read("losses").to_pylist()}


def is_warned_of(partition, text):
    return any(text in warning for warning in partition.record("trace").warnings)


def test_each_known_fault_is_blamed_on_its_step_and_only_open_misses_are_asked(faulty):
    run = faulty.run()
    assert lost_at(run) == LOST_AT
    assert asked("words") == asked("vectors") == asked("fusion") == ["t4", "t5", "t6"]
    assert len(asked("probe")) == len(asked("reranked")) == len(FAULTS)
    assert [row["effect"] is None for row in run.rows("funnel")] == [False] * 2 + [True] * 3


def test_asking_every_topic_gives_rescues_and_effects(faulty):
    faulty.configure(trace="all")
    run = faulty.run()
    steps = run.rows("funnel")
    assert lost_at(run) == LOST_AT
    assert [row["present"] for row in steps] == [6, 5, 3, 2, 2]
    assert [row["rescued"] for row in steps] == [None, None, None, 0, 1]
    assert [row["effect"] * 7 for row in steps] == pytest.approx([-1, -1, -3, 0, 0])
    assert steps[-1]["value"] == run.means["mine", "R@10"]["value"]
    assert (steps[2]["merged_recall"], steps[2]["merged_recall_fetched"]) == (3 / 7, 5 / 7)
    vectors = run.rows("funnel_channels")[1]
    assert (vectors["wins"], vectors["losses"]) == (["t5"], ["t7"])
    assert (vectors["found_alone"], vectors["lost_next_topics"]) == (1, ["t5"])


def test_changing_the_measures_or_the_trace_repeats_no_search(faulty):
    faulty.trace([])
    before = faulty.run().records["hits"]
    faulty.trace(STEPS)
    assert blamed(traced(faulty)) == LOST_AT
    faulty.configure(measures=["R@1"])
    run = faulty.run()
    assert lost_at(run) == LOST_AT | {"t6": "retrieved", "t5": "retrieved", "t7": "retrieved"}
    assert set(CALLS.values()) == {1}
    assert run.records["hits"] == before
    assert faulty.run().records == run.records


def test_a_rank_that_the_hits_carry_needs_no_request(faulty):
    faulty.trace([{"name": "fusion", "field": "fused"}, {"name": "reranked"}])
    # The hits account for fusion's whole top 10, so a paper that is not among them was not in it.
    assert blamed(traced(faulty)) == dict.fromkeys(LOST_AT, "fusion") | {"t6": "reranked"}
    assert {by for by, _ in CALLS} == {"reranked", "probe"}


def test_a_paper_that_the_hits_cannot_place_blames_no_step(faulty):
    faulty.trace([{"name": "fusion", "field": "fused"}, {"name": "reranked"}])
    faulty.configure(depth=10)
    rows = {row["topic"]: row for row in traced(faulty).read("losses").to_pylist()}
    assert (rows["t6"]["lost_at"], rows["t6"]["reason"]) == (None, "unknown")
    assert rows["t5"]["lost_at"] == "fusion"


def test_a_field_that_no_hit_has_is_unknown_and_warned_of(faulty):
    faulty.trace([{"name": "fusion", "field": "fuzed"}, {"name": "reranked"}])
    partition = traced(faulty)
    assert set(blamed(partition).values()) == {None}
    assert is_warned_of(partition, "no hit has a field 'fuzed'")


def test_a_failed_step_fails_the_stage_or_is_not_blamed(faulty):
    faulty.trace(STEPS, unreranked=system("fusion", options={"failing": ["t5"]}))
    with pytest.raises(ServiceError, match="unreranked: 1 of 3"):
        faulty.run()
    assert blamed(traced(faulty, allow_incomplete=True)) == LOST_AT | {"t5": None}


def test_a_probe_of_its_own_is_asked_only_about_open_misses(faulty):
    faulty.configure(coverage=False)
    assert blamed(traced(faulty)) == LOST_AT
    assert asked("probe") == ["3", "4", "5", "6"]


def test_a_list_of_bare_numbers_blames_nothing_until_it_says_what_they_are(faulty):
    (faulty.root / "data/stored.txt").write_text("1\n3\n4\n5\n6\n7\n")
    partition = traced(faulty)
    assert blamed(partition)["t2"] == "embedded"
    assert is_warned_of(partition, "`ids: pmid`")
    faulty.trace([STEPS[0] | {"ids": "pmid"}, *STEPS[1:]])
    assert blamed(traced(faulty)) == LOST_AT


def test_an_edited_list_is_read_again(faulty):
    traced(faulty)
    (faulty.root / "data/stored.txt").write_text("pmid:1\npmid:7\n")
    assert set(blamed(traced(faulty)).values()) == {"stored"}


def test_a_past_date_keeps_its_trace_and_asks_nothing_more(faulty):
    faulty.run(days_ago(3), yes=True)
    CALLS.clear()
    faulty.configure(measures=["R@1"])
    run = faulty.run(days_ago(3))
    assert not CALLS
    assert lost_at(run) == LOST_AT | {"t5": "retrieved", "t6": "retrieved", "t7": None}
    assert any("words was not asked about 1 topic" in warning for warning in run.warnings)


def test_refreshing_a_system_asks_its_steps_anew(faulty):
    faulty.run()
    assert blamed(traced(faulty, refresh=["mine"])) == LOST_AT
    assert asked("words") == ["t4", "t4", "t5", "t5", "t6", "t6"]


def test_a_step_that_is_in_the_benchmark_is_not_asked_twice(faulty):
    faulty.configure(systems=["mine", "words"])
    assert blamed(traced(faulty)) == LOST_AT
    assert len(asked("words")) == len(FAULTS)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{"name": "a", "systems": ["wordz"]}, {"name": "b"}], "Did you mean 'words'"),
        ([{"name": "a", "list": "none.txt"}, {"name": "b"}], r"no file .*none\.txt"),
        ([{"name": "a", "probe": "mine"}], "the last step is the system itself"),
        ([{"name": "a"}, {"name": "b"}], "step 'a' needs one of"),
        ([{"name": "a", "probe": "mine"}, {"name": "a"}], "two steps are named 'a'"),
        ([{"name": "a", "probe": "mine", "field": "f"}, {"name": "b"}], "give it one"),
        (True, "only hybrid and machine-library come with a trace"),
    ],
)
def test_a_mistake_in_a_trace_stops_the_run_before_it_starts(faulty, steps, message):
    faulty.trace(steps)
    project = Project(faulty.root)
    with pytest.raises(InputError, match=message):
        preflight(project, lake_of(project).partition(FAULTY, days_ago(0)), RunOptions())


def test_machine_librarys_trace_is_planned_paid_for_and_capped(study):
    write_systems(study.root, {"engine": study.engine.settings(trace=True)})
    study.rank([1], at=4)
    plan = make_plan(PlannedRun(study.project, study.partition(), RunOptions()))
    names = ["engine:sparse", "engine:binary", "engine:unreranked"]
    assert [(one.system, one.requests) for one in plan.deep] == [(name, 3) for name in names]
    with pytest.raises(InputError, match="too high"):
        study.chain(max_cost=plan.dollars + 0.02)
    partition = study.chain(max_cost=5)
    sent = [request.json for request in study.searches() if "cross_rerank" in request.json]
    assert {(one["query"], one["cross_rerank"]) for one in sent} == {("question q1", False)}
    assert sorted(one.get("mode", "") for one in sent) == ["", "binary", "sparse"]
    assert partition.read("losses")["lost_at"].to_pylist() == ["retrieved"]
    # A cent a call, and a tenth of one for each of five hits.
    assert sum(one.trace_cost for one in system_usage(partition)) == pytest.approx(3 * 0.015)


@pytest.mark.parametrize("fault", ["suspect", "failed", "failed, and then redeployed"])
def test_a_retry_asks_a_past_dates_step_for_what_was_wrong_unless_it_has_changed(tmp_path, fault):
    with Engine() as engine, Engine() as step:
        mine = engine.settings(trace=[{"name": "first", "systems": ["step"]}, {"name": "last"}])
        live = Live(tmp_path, {"mine": mine, "step": step}, topics=2)
        live.change(systems=["mine"])
        empty = WrongReplies(step, "nothing_found")
        step.intercept = empty if fault == "suspect" else lambda _: Reply(400, {})
        live.run("report", days_ago=1, allow_incomplete=True)
        step.intercept = None
        engine.clear()
        if changed := "redeployed" in fault:
            live.configure({"mine": mine, "step": step.settings(revision="2")})
        retried = live.run("trace", days_ago=1, ask_again=True)
        assert engine.requests == []
    assert column(retried, "trace_searches", "depth_reached") == [0 if changed else 10] * 2
