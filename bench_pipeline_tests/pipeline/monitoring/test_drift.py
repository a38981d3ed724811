import pytest

from bench_pipeline.pipeline.monitoring.checks import CHECKS
from bench_pipeline.pipeline.monitoring.drift import drift_between
from bench_pipeline.report.terminal.diff import drift_as_text
from bench_pipeline_tests.small_study import days_ago, small_study
from bench_pipeline_tests.stand_ins import Reply, write_systems


@pytest.fixture
def sixty(tmp_path):
    with small_study(tmp_path, topics=60, rate=5000) as study:
        yield study


def scored(study, days, **options):
    return study.chain(days_ago(days), until="metrics", **options)


def change(drift, measure):
    return next(row for row in drift.changes if row["measure"] == measure)


def verdict(name, partition):
    return next(check for check in CHECKS if check.name == name).evaluate(partition)


def test_coverage_ranking_and_no_change_are_told_apart(sixty):
    first, same = scored(sixty, 4), scored(sixty, 3)
    assert drift_between(first, same).alarms() == drift_between(first, same).papers == []
    assert verdict("drift", same).passed

    sixty.drop(range(1, 16))
    dropped = scored(sixty, 2)
    drift = drift_between(same, dropped)
    recall = change(drift, "R@2")
    assert (recall["difference"], recall["cause"], recall["from_ranking"]) == (-0.25, "coverage", 0)
    assert recall["high"] < 0
    assert recall["losses"] == [f"t{n}" for n in range(1, 16)]
    assert {paper["change"] for paper in drift.papers} == {"left_index"}
    assert not verdict("drift", dropped).passed
    assert "The cause is lost coverage." in verdict("drift", dropped).text

    sixty.rank(range(31, 61), at=4)
    worsened = scored(sixty, 1)
    drift = drift_between(dropped, worsened)
    assert (change(drift, "RR")["difference"], change(drift, "RR")["cause"]) == (-0.375, "ranking")
    assert change(drift, "Coverage")["difference"] == 0
    moves = {(p["change"], p["position_before"], p["position_after"]) for p in drift.papers}
    assert moves == {("left_top_k", 1, 4)}
    assert "The cause is ranking." in verdict("drift", worsened).text

    both = change(drift_between(first, worsened), "RR")
    assert (both["cause"], both["from_coverage"], both["from_ranking"]) == ("both", -0.25, -0.375)
    assert drift_between(worsened, first).alarms() == []


def test_the_short_list_of_papers_has_every_system_and_starts_from_the_top(sixty):
    write_systems(sixty.root, {"engine": sixty.engine, "other": sixty.engine})
    sixty.configure(systems=["engine", "other"], coverage=False, measures=["R@2"])
    sixty.rank(range(1, 21), at=2)
    before = scored(sixty, 2)
    sixty.rank(range(1, 41), at=4)
    text = drift_as_text(drift_between(before, scored(sixty, 1)), everything=False)
    rows = [line.split() for line in text.splitlines() if "left the top 2" in line]
    assert [(row[0], row[-2]) for row in rows] == [("engine", "1")] * 15 + [("other", "1")] * 15
    assert "from 1.0000 to 0.3333 on 60 topics, a change of -0.6667 [-0." in text


def test_a_slow_decline_is_caught_only_by_the_baseline(sixty):
    sixty.configure(baseline=days_ago(4), coverage=False, measures=["R@2"])
    scored(sixty, 4)
    for day in (3, 2, 1):
        sixty.rank([day, day + 10], at=5)
        latest = scored(sixty, day)
        assert verdict("drift", latest).passed
    against_baseline = verdict("drift_from_baseline", latest)
    assert not against_baseline.passed
    assert "R@2 went from 1.0000 to 0.9000" in against_baseline.text
    assert "Coverage cannot be told from ranking" in against_baseline.text


def test_with_few_topics_the_lost_papers_are_named(finished_two_days_ago):
    study = finished_two_days_ago
    before = study.partition(days_ago(2))
    study.drop([1])
    study.rank([2], at=3)
    drift = drift_between(before, scored(study, 1))
    assert change(drift, "R@2")["low"] is None
    assert drift.alarms() == [
        "engine: 1 of the gold left the index (lost coverage): pmid:1001 in t1.",
        "engine: 1 of the gold left the top 2 (ranking): pmid:1002 in t2.",
    ]
    assert "left the index" in drift_as_text(drift, everything=False)


def test_a_paper_that_moves_up_because_another_left_is_no_change_of_ranking(study):
    study.write_gold({1: [1001, 1004]})
    before = scored(study, 2)
    study.drop([1])
    recall = change(drift_between(before, scored(study, 1)), "R@2")
    assert (recall["difference"], recall["cause"]) == (-0.5, "coverage")


def test_other_differences_between_the_dates_are_stated(finished_two_days_ago):
    study = finished_two_days_ago
    before = study.partition(days_ago(2))
    study.write_gold({1: [1001, 1002], 2: [1002], 3: [1003]})
    study.configure(topics=[{"id": "t1"}, {"id": "t2", "queries": ["trial"]}, {"id": "t3"}])
    write_systems(study.root, {"engine": study.engine.settings(revision="2")})
    stated = "\n".join(drift_between(before, scored(study, 1)).differences)
    assert "The gold differs between the dates, in 1 topic, such as t1" in stated
    assert "The queries differ between the dates, in 1 topic, such as t2" in stated
    assert "The settings of engine differ between the dates: revision" in stated
    assert f"Replies of {days_ago(1)} were fetched on {days_ago(0)}" in stated


def test_a_failed_request_is_no_lost_paper_and_no_reference_day(study):
    scored(study, 3)
    study.engine.intercept = lambda r: Reply(400, {}) if "q1" in r.json["query"] else None
    incomplete = scored(study, 2, allow_incomplete=True)
    assert verdict("drift", incomplete).passed
    assert "probes: engine has 1. " in verdict("failed_requests", incomplete).text
    assert not verdict("failed_requests", incomplete).passed
    study.engine.intercept = None
    assert f"since {days_ago(3)}" in verdict("drift", scored(study, 1)).text


def test_a_loss_below_the_first_cutoff_is_an_alarm(study):
    study.configure(measures=["R@1", "R@3", "R@4"])
    study.rank([1, 2], at=2)
    before = scored(study, 2)
    study.rank([1], at=4)
    study.rank([2], at=5)
    after = scored(study, 1)
    assert drift_between(before, after).alarms() == [
        "engine: 1 of the gold left the top 3 (ranking): pmid:1001 in t1.",
        "engine: 1 of the gold left the top 4 (ranking): pmid:1002 in t2.",
    ]
    assert [(p["change"], p["k"]) for p in drift_between(after, before).papers] == [
        ("entered_top_k", 3)
    ] * 2
    assert drift_between(before, after, k=1).alarms() == []


def test_new_gold_is_no_regression(study):
    study.write_gold({3: [1003], 2: [1002]})
    before = scored(study, 3)
    study.write_gold({1: [1001], 2: [99, 1002], 3: [1003]})
    study.rank([3], at=3)
    recall = change(drift_between(before, scored(study, 2)), "R@2")
    assert (recall["before"], recall["ties"], recall["losses"]) == (1, ["t2"], ["t3"])
    study.write_gold({1: [98]})
    assert "no relevant gold paper in common" in verdict("drift", scored(study, 1)).text


def test_a_probe_that_failed_or_was_not_made_is_no_lost_coverage(study):
    before = scored(study, 3)
    study.engine.intercept = lambda r: Reply(400, {}) if "1001" in str(r.json) else None
    after = scored(study, 2, allow_incomplete=True)
    assert after.record("coverage").incomplete
    assert change(drift_between(before, after), "Coverage")["difference"] == 0
    study.engine.intercept = None
    study.configure(coverage=False)
    assert verdict("drift", scored(study, 1)).passed


def test_a_system_that_sat_out_a_day_is_set_against_its_own_last_run(study):
    write_systems(study.root, {"engine": study.engine, "other": study.engine})
    scored(study, 3, systems=["engine", "other"])
    study.rank([2], at=3)
    scored(study, 2, systems=["other"])
    text = verdict("drift", scored(study, 1, systems=["engine", "other"])).text
    assert f"No regression since {days_ago(2)}" in text
    assert f"Worse than {days_ago(3)}.\nengine: 1 of the gold left the top 2" in text
