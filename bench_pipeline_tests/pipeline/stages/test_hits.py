import time

import pytest

from bench_pipeline.errors import InputError, ServiceError
from bench_pipeline.lake.run_state import RunState
from bench_pipeline.report.usage import system_usage
from bench_pipeline_tests.pipeline.live import ALL_FOUR, Live, asked, column
from bench_pipeline_tests.stand_ins import Engine, Exa, MachineLibrary, made_up
from bench_pipeline_tests.stand_ins.wire import Reply


@pytest.fixture
def a():
    with Engine() as engine:
        yield engine


@pytest.fixture
def b():
    with Engine() as engine:
        yield engine


def refusing(*texts):
    return lambda request: Reply(400, "no") if request.params.get("q") in texts else None


def test_hits_and_searches_say_what_came(tmp_path, a):
    live = Live(tmp_path, {"a": a}, topics=2, depth=3)
    live.ask({2: "unheard"})
    partition = live.run()
    hits = partition.read("hits", ["topic", "rank", "pmid"]).to_pylist()
    assert [tuple(hit.values()) for hit in hits] == [("t1", n, f"100{n}") for n in (1, 2, 3)]
    names = ["sent", "status", "total", "depth_reached", "stopped", "requests", "replayed"]
    assert [list(row.values()) for row in partition.read("searches", names).to_pylist()] == [
        ["trial q1", "ok", 60, 3, "depth", 1, 0],
        ["unheard", "ok", 0, 0, "exhausted", 1, 0],
    ]


def test_only_a_changed_query_is_asked_again(tmp_path, a):
    live = Live(tmp_path, {"a": a})
    live.run()
    a.clear()
    live.ask({3: "zinc"})
    assert column(live.run(), "searches", "replayed") == [1, 1, 0, 1]
    assert asked(a) == ["zinc"]


def test_name_pace_timeout_and_key_are_not_in_the_journals_key_and_revision_is(tmp_path, a):
    live = Live(tmp_path, {"a": a})
    live.run()
    a.clear()
    a.key = "another-key-1234"
    live.configure({"new": a.settings(requests_per_second=400, timeout=9), "unused": a})
    live.change(systems=["new"])
    live.run()
    assert a.requests == []
    live.configure({"new": a.settings(revision="2"), "unused": a})
    live.run()
    assert asked(a) == ALL_FOUR


def test_twins_and_repeated_questions_pay_once(tmp_path, a):
    live = Live(tmp_path, {"a": a, "twin": a})
    live.ask({2: "trial q1"})
    assert live.run().rows("hits") == 2 * 4 * 10
    assert asked(a) == ["trial q1", "trial q3", "trial q4"]


def test_twins_that_seem_meant_to_differ_get_a_warning(tmp_path, a):
    live = Live(tmp_path, {"a": a, "twin": a}, topics=1)
    assert live.run().record("hits").warnings == []
    (warning,) = live.run(refresh=["twin"]).record("hits").warnings
    assert warning.startswith("a and twin send the same requests")


def test_when_one_system_fails_the_others_finish_and_only_the_rest_is_sent_later(tmp_path, a, b):
    live = Live(tmp_path, {"a": a, "b": b})
    a.down()
    with pytest.raises(ServiceError, match="a: 4 of 4 queries failed") as caught:
        live.run()
    assert caught.value.passing
    assert asked(b) == ALL_FOUR
    assert not list(tmp_path.glob("data/lake/hits/*/*/*"))
    a.up()
    assert live.run().rows("searches") == 8
    assert asked(a) == asked(b) == ALL_FOUR


def test_a_bad_key_costs_one_request_and_is_not_worth_a_retry(tmp_path):
    with Exa() as exa:
        live = Live(tmp_path, {"exa": exa}, topics=30)
        exa.key = "the-right-one"
        with pytest.raises(ServiceError, match="Check the key in EXA_API_KEY") as caught:
            live.run()
    assert not caught.value.passing
    assert len(exa.requests) == 1


def test_an_incomplete_run_marks_the_failure_and_scores_no_zero_for_it(tmp_path, a):
    a.intercept = refusing("trial q2")
    partition = Live(tmp_path, {"a": a}).run("metrics", allow_incomplete=True)
    assert column(partition, "searches", "status") == ["ok", "failed", "ok", "ok"]
    assert "a: 1 of 4 queries failed" in partition.record("hits").warnings[0]
    rows = partition.read("metrics").to_pylist()
    (rr,) = (row for row in rows if (row["measure"], row["basis"]) == ("RR", "all"))
    assert (rr["value"], rr["topics"]) == (1, 3)


def test_a_query_that_fails_on_a_later_page_leaves_no_hits(tmp_path, a):
    a.intercept = lambda request: Reply(400, "no") if request.params["from"] == "5" else None
    live = Live(tmp_path, {"a": a.settings({"page_size": 5})}, topics=1)
    assert live.run(allow_incomplete=True).rows("hits") == 0


def test_a_system_left_out_keeps_its_rows_and_sends_nothing(tmp_path, a, b):
    live = Live(tmp_path, {"a": a, "b": b}, coverage=True)
    before = live.run(systems=["a"])
    rows = [before.read(table) for table in ("hits", "searches", "coverage")]
    a.down()
    after = live.run(systems=["b"])
    assert [after.read(table, system="a") for table in ("hits", "searches", "coverage")] == rows
    assert asked(b) == ALL_FOUR


def test_a_kept_system_stands_after_a_gold_fix_and_never_asks(tmp_path, a, b):
    live = Live(tmp_path, {"a": a, "b": b})
    before = live.run(systems=["a"]).read("searches")
    a.clear()
    with (tmp_path / "data/benchmarks/gold.csv").open("a", encoding="utf-8") as gold:
        gold.write("t1,trial q1,1050\n")
    assert live.run(systems=["b"]).read("searches", system="a") == before
    live.ask({1: "zinc"})
    with pytest.raises(InputError, match=r"'a' is in .* Add it to --systems"):
        live.run(systems=["b"])
    assert a.requests == []


def test_a_system_that_finished_in_a_failed_stage_is_kept(tmp_path, a, b):
    live = Live(tmp_path, {"a": a, "b": b})
    b.refuse = 400
    with pytest.raises(ServiceError):
        live.run()
    b.refuse = None
    assert set(column(live.run(systems=["b"]), "hits", "system")) == {"a", "b"}
    assert asked(a) == ALL_FOUR


def test_a_system_is_remembered_as_finished_while_a_slower_one_is_still_asked(tmp_path, a, b):
    live = Live(tmp_path, {"a": a, "b": b.settings(timeout=300)}, topics=1)
    partition, seen = live.run("coverage"), []

    def wait_for_a(request):
        deadline = time.monotonic() + 100
        while not RunState.load(partition).answered and time.monotonic() < deadline:
            time.sleep(0.01)
        seen.append(RunState.load(partition).answered)

    b.intercept = wait_for_a
    live.run()
    assert seen == [["a"]]


def test_an_interrupted_refresh_neither_pays_twice_nor_mixes(tmp_path, a, b):
    live = Live(tmp_path, {"a": a, "b": b}, depth=1)
    live.run()
    a.clear()
    a.library.remove("1001")
    a.intercept = refusing("trial q3")
    with pytest.raises(ServiceError):
        live.run(refresh=["a"])
    a.intercept = None
    partition = live.run()
    assert column(partition, "hits", "pmid", "a") == ["1002"] * 4
    assert asked(a) == asked(b) == ALL_FOUR
    assert "unfinished refresh was carried on" in partition.record("hits").warnings[0]
    assert len(list(tmp_path.glob("data/journal/live/*/*/000[12]*"))) == 3


def test_each_finished_refresh_asks_anew(tmp_path, a):
    live = Live(tmp_path, {"a": a}, topics=1)
    for refresh in (["a"], ["a"], []):
        live.run("report", refresh=refresh)
    assert asked(a) == ["trial q1"] * 2


@pytest.mark.usefixtures("short_waits")
def test_a_depth_cap_is_learnt_once_recorded_and_replayed(tmp_path):
    with MachineLibrary(made_up(400), depth_cap=250) as library:
        live = Live(tmp_path, {"ml": library}, topics=3, depth=500)
        first = live.run().read("searches", ["depth_reached", "stopped"])
        assert first.to_pylist() == [{"depth_reached": 250, "stopped": "depth_cap"}] * 3
        assert sum(request.json["limit"] == 1 for request in library.requests) == 2
        library.clear()
        again = live.run()
    assert library.requests == []
    assert again.read("searches", first.column_names) == first
    assert "3 of 3 lists end by 250 hits" in again.record("hits").warnings[0]


@pytest.mark.full
@pytest.mark.parametrize("seed", range(3))
def test_a_depth_cap_is_learnt_among_other_faults(tmp_path, seed):
    faults = {"faults": 0.2, "fault_kinds": ("429", "5xx", "reset"), "seed": seed}
    with MachineLibrary(made_up(400), depth_cap=300, **faults) as library:
        partition = Live(tmp_path, {"ml": library}, topics=5, depth=500).run()
    assert column(partition, "searches", "depth_reached") == [300] * 5


@pytest.mark.parametrize("whole_service", [False, True])
@pytest.mark.usefixtures("short_waits")
def test_any_other_429_on_a_deep_page_is_waited_out(tmp_path, whole_service):
    """Either that page alone is refused for a while, or every request is, and for longer."""
    refusals = iter(range(11 if whole_service else 6))
    began = []

    def throttle(request):
        began.extend([True] * (deep := request.json["offset"] == 250))
        if (began if whole_service else deep) and next(refusals, None) is not None:
            return Reply(429, "slow down")
        return None

    with MachineLibrary(made_up(320)) as library:
        library.intercept = throttle
        partition = Live(tmp_path, {"ml": library}, topics=1, depth=300).run()
    assert column(partition, "searches", "depth_reached") == [300]


def test_a_set_is_fetched_whole_or_marked_truncated(tmp_path, a):
    systems = {
        "whole": a.settings(ranked=False),
        "cut": a.settings({"max_depth": 20}, ranked=False),
    }
    partition = Live(tmp_path, systems, topics=1).run()
    assert column(partition, "searches", "depth_reached") == [60, 20]
    (warning,) = partition.record("hits").warnings
    assert warning.startswith("cut: ")
    assert "truncated" in warning


def test_a_topic_with_no_query_is_refused_before_any_probe(tmp_path, a):
    live = Live(tmp_path, {"a": a}, coverage=True)
    live.ask({2: ""})
    with pytest.raises(InputError, match="'t2' has no query"):
        live.run()
    assert a.requests == []


def test_usage_by_system(tmp_path, a):
    a.latency = 0.02
    live = Live(tmp_path, {"a": a.settings(price=0.01)}, coverage=True)
    live.run("coverage").path("coverage").unlink()
    (usage,) = system_usage(live.run())
    assert (usage.queries, usage.depth_median, usage.requests, usage.replayed) == (4, 10, 10, 6)
    assert (usage.search_cost, usage.probe_cost) == (0.04, 0.06)
    assert 0.02 <= usage.latency_median <= usage.latency_p95


@pytest.mark.parametrize(
    ("topics", "kinds"),
    [
        (12, ("429", "5xx", "reset", "truncated")),
        pytest.param(50, ("429", "5xx", "reset", "truncated", "timeout"), marks=pytest.mark.full),
    ],
)
def test_a_fifth_of_replies_faulty_changes_no_number(tmp_path, topics, kinds):
    tables = []
    for share in (0, 0.2):
        faults = {"faults": share, "fault_kinds": kinds}
        with Engine(**faults) as one, Exa(**faults) as two, MachineLibrary(**faults) as three:
            systems = {"engine": one.settings({"page_size": 20}), "exa": two, "ml": three}
            live = Live(
                tmp_path / str(share), systems, topics, depth=60, coverage=True, max_cost=40
            )
            partition = live.run("metrics")
        tables.append([partition.read(table) for table in ("metrics", "topic_metrics", "hits")])
    assert {r.fault for s in (one, two, three) for r in s.requests} >= set(kinds)
    assert len(tables[0][2]) == 3 * topics * 60
    assert tables[0] == tables[1]
