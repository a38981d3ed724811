import pytest

from bench_pipeline import Results, ServiceError, make_paper
from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.graph import GRAPH
from bench_pipeline.lake.replaced import replaced_versions
from bench_pipeline.pipeline.monitoring.reference import has_sound_replies, previous_complete
from bench_pipeline.pipeline.partition_run.runner import run_stage
from bench_pipeline.pipeline.partition_run.status import stages_to_retry
from bench_pipeline.report.sections.finding import finding
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline_tests.pipeline.live import Live, asked, column
from bench_pipeline_tests.stand_ins import Engine, Reply
from bench_pipeline_tests.stand_ins.wrong_replies import WrongReplies


@pytest.fixture
def engine():
    with Engine() as stand_in:
        yield stand_in


def suspects(partition):
    return column(partition, "searches", "suspect")


def test_a_past_night_of_nothing_is_flagged_and_only_asking_again_changes_it(tmp_path, engine):
    live = Live(tmp_path, {"a": engine}, topics=2, coverage=True, deep={"depth": 20})
    engine.intercept = WrongReplies(engine, "nothing_found")
    broken = live.run("report", days_ago=1)
    assert suspects(broken) == ["empty_lists"] * 2
    assert set(column(broken, "coverage", "suspect")) == {"nothing_indexed"}
    said = " ".join(finding(StoredRun(Project(tmp_path), broken)))
    assert "suspect: 6 probes all found nothing, and 2 lists came back empty" in said
    engine.intercept = None
    engine.clear()
    assert suspects(live.run("report", days_ago=1)) == ["empty_lists"] * 2
    assert engine.requests == []

    mended = live.run("report", days_ago=1, ask_again=True)
    assert column(mended, "coverage", "coverage") == ["indexed", "indexed", "not_indexed"] * 2
    assert column(mended, "searches", "depth_reached") == [10, 10]
    assert (engine.repeats, stages_to_retry(Project(tmp_path), mended)) == (0, [])
    assert suspects(replaced_versions(mended)[0]) == ["empty_lists"] * 2


def test_more_empty_lists_than_before_are_suspect_and_that_date_is_no_reference(tmp_path, engine):
    live = Live(tmp_path, {"a": engine})
    live.ask({1: "qzxv", 2: "trial late q2", 3: "trial late q3"})
    sound = live.run("metrics", days_ago=3)
    assert suspects(sound) == [None] * 4
    engine.intercept = WrongReplies(engine, "nothing_found", "late")
    for days_ago in (2, 1):
        assert suspects(live.run("metrics", days_ago)) == [None, "empty_lists", "empty_lists", None]
    engine.intercept = None
    ((reference, _),) = previous_complete(live.run("metrics"))
    assert reference.run_date == sound.run_date
    engine.clear()
    assert suspects(live.run("metrics", days_ago=1, ask_again=True)) == [None] * 4
    assert asked(engine) == ["trial late q2", "trial late q3"]


@pytest.mark.parametrize("days_ago", [0, 1])
def test_a_stage_that_is_tried_again_does_not_ask_again_twice(tmp_path, engine, days_ago):
    with Engine() as other:
        for one in (engine, other):
            one.intercept = WrongReplies(one, "nothing_found")
        live = Live(tmp_path, {"a": engine, "b": other}, topics=2)
        partition, options = live.run("hits", days_ago), RunOptions(ask_again=True)
        other.intercept = lambda request: Reply(400, {})

        def asked_of_a(run_id):
            engine.clear()
            with pytest.raises(ServiceError, match="b: 2 of 2 queries failed"):
                run_stage(Project(tmp_path), partition, GRAPH.stages["hits"], options, run_id)
            return len(engine.requests)

        assert [asked_of_a(run_id) for run_id in ("one", "one", "another")] == [2, 0, 2]


def test_a_page_that_is_wrong_once_is_asked_for_again_at_once(tmp_path, engine):
    once = [WrongReplies(engine, "ignored_offset")]
    engine.intercept = lambda one: once and one.params["from"] == "5" and once.pop()(one)
    live = Live(tmp_path, {"a": engine.settings({"page_size": 5})}, topics=1)
    assert column(live.run(), "hits", "pmid") == [str(pmid) for pmid in range(1001, 1011)]
    assert [request.params["from"] for request in engine.requests] == ["0", "5", "5"]


def test_a_lasting_contradiction_is_not_paid_for_three_times_a_query(tmp_path, engine):
    engine.intercept = WrongReplies(engine, "total_of_0")
    live = Live(tmp_path, {"a": engine.settings(concurrency=1)}, topics=8)
    with pytest.raises(
        ServiceError, match=r"8 of 8 queries failed.*`estimated_total: true`"
    ) as caught:
        live.run()
    assert len(engine.requests) == 3 * 3 + 5
    # Dagster tries a stage again after a transient error, and would pay for those 14 again.
    assert (caught.value.transient, caught.value.temporary) == (False, True)
    live.configure({"a": engine.settings(estimated_total=True)})
    assert column(live.run(), "searches", "depth_reached") == [10] * 8
    assert len(engine.requests) == 14


@pytest.mark.parametrize("total", [7, 40, 5000])
def test_an_estimated_total_neither_ends_nor_fails_a_list(tmp_path, engine, total):
    engine.intercept = lambda request: Reply(200, engine.search(request) | {"total": total})
    entry = engine.settings({"page_size": 20}, estimated_total=True)
    partition = Live(tmp_path, {"a": entry}, topics=1, depth=100).run()
    assert (column(partition, "searches", "depth_reached"), suspects(partition)) == ([60], [None])


def test_a_few_ties_across_a_boundary_are_only_mentioned(tmp_path, engine):
    def tied(request):
        body = engine.search(request)
        if request.params["from"] == "20":
            body["results"][:3] = [{**hit} for hit in first[:-4:-1]]
        else:
            first[:] = body["results"]
        return Reply(200, body)

    first, engine.intercept = [], tied
    partition = Live(tmp_path, {"a": engine.settings({"page_size": 20})}, 1, depth=40).run()
    assert suspects(partition) == [None]
    assert "came again on a later page" in partition.record("hits").warnings[0]


def test_what_the_user_tolerates_is_not_suspect(tmp_path, engine):
    engine.intercept = WrongReplies(engine, "null_ids")
    systems = {"a": engine, "b": engine.settings(tolerate=["hits_without_ids"])}
    assert suspects(Live(tmp_path, systems, topics=1).run()) == ["hits_without_ids", None]


class Claims:
    def __init__(self, hits, total):
        self._hits, self._total = hits, total

    def search(self, query):
        return Results([make_paper(pmid=1001 + n) for n in range(self._hits)], self._total)


def claiming(hits, total, **settings):
    return {"kind": f"{__name__}:Claims", "options": {"hits": hits, "total": total}, **settings}


def test_a_class_is_checked_as_any_other_kind(tmp_path):
    systems = {"none": claiming(0, 5), "absurd": claiming(3, 2**63 + 1)}
    partition = Live(tmp_path, systems, topics=1).run(allow_incomplete=True)
    assert column(partition, "searches", "status") == ["failed", "ok"]
    assert column(partition, "searches", "total") == [None, None]


def test_a_truncated_set_is_not_reported_as_plain_recall(tmp_path):
    live = Live(tmp_path, {"a": claiming(2, 300, ranked=False)}, topics=1, measures=["SetR"])
    score, doubt, *_ = finding(StoredRun(Project(tmp_path), live.run("report")))
    assert "found at least 66.7%" in score
    assert "truncated in 1 topic" in doubt


class TimesOut:
    calls = 0

    def search(self, query):
        TimesOut.calls += 1
        raise TimeoutError


def test_a_class_that_times_out_is_held_to_the_cap(tmp_path):
    entry = {"kind": f"{__name__}:TimesOut", "price": 1, "requests_per_second": 500}
    with pytest.raises(ServiceError, match="max_cost"):
        Live(tmp_path, {"a": entry}, topics=2, max_cost=3).run()
    assert TimesOut.calls == 3


@pytest.mark.parametrize(
    ("table", "wrong_for"), [("coverage", ("id", "100")), ("deep_searches", ("size", "20"))]
)
def test_replaced_probes_and_deep_lists_are_kept_too(tmp_path, engine, table, wrong_for):
    live = Live(tmp_path, {"a": engine}, 2, coverage=table == "coverage", deep={"depth": 20})
    wrong, (name, value) = WrongReplies(engine, "nothing_found"), wrong_for
    engine.intercept = lambda one: wrong(one) if value in one.params.get(name, "") else None
    broken = column(live.run("report", days_ago=1), table, "suspect")
    assert all(broken)
    engine.intercept = None
    mended = live.run("report", days_ago=1, ask_again=True)
    assert not any(column(mended, table, "suspect"))
    assert [column(one, table, "suspect") for one in replaced_versions(mended)] == [broken]


@pytest.mark.parametrize("stage", ["deep_hits", "trace"])
def test_suspect_lists_that_change_no_score_alert_all_the_same(tmp_path, engine, stage):
    with Engine() as other:
        other.intercept = WrongReplies(other, "nothing_found")
        trace = [{"name": "retrieved", "systems": ["b"]}, {"name": "reranked"}]
        own = engine.settings(trace=trace) if stage == "trace" else engine
        spec = {"deep": {"depth": 20, "systems": ["b"]}} if stage == "deep_hits" else {}
        live = Live(tmp_path, {"a": own, "b": other}, 2)
        live.change(systems=["a"], **spec)
        run = StoredRun(Project(tmp_path), live.run("report"))
    (failed,) = [row for row in run.checks if not row["passed"]]
    assert failed["check"] == f"suspect_{stage.removesuffix('_hits')}_replies"
    assert failed["alerts"]
    assert "b has 2 (empty lists)" in failed["text"]
    assert has_sound_replies(run.partition)


def test_a_past_query_that_had_failed_gets_its_deep_rerun_when_it_is_answered(tmp_path, engine):
    live = Live(tmp_path, {"a": engine}, topics=2, deep={"depth": 20})
    engine.intercept = lambda one: Reply(400, {}) if one.params["q"] == "trial q2" else None
    live.run("report", days_ago=1, allow_incomplete=True)
    engine.intercept = None
    engine.clear()
    mended = live.run("losses", days_ago=1)
    assert column(mended, "deep_searches", "topic") == ["t1", "t2"]
    assert asked(engine) == ["trial q2"] * 2
