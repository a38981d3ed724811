"""What a drift verdict is measured from, what it names, and that it stands."""

import shutil

from bench_pipeline.pipeline.monitoring.checks import CHECKS
from bench_pipeline_tests.small_study import days_ago, small_study
from bench_pipeline_tests.stand_ins import Reply


def scored(study, days, **options):
    return study.chain(days_ago(days), until="metrics", **options)


def verdict(name, partition):
    return next(check for check in CHECKS if check.name == name).evaluate(partition)


def test_on_many_topics_those_and_the_papers_that_lost_most_are_named(tmp_path):
    with small_study(tmp_path, topics=60, rate=5000) as study:
        study.configure(measures=["RR"], coverage=False)
        scored(study, 2)
        study.rank(range(1, 31), at=2)
        study.rank([40], at=5)
        study.drop([50])
        text = verdict("drift", scored(study, 1)).text
    assert "It fell most on t50 (1.0000 to 0.0000), t40 (1.0000 to 0.2000), t1 (" in text
    assert (
        "pmid:1050 in t50, from rank 1 out of the results; pmid:1040 in t40, from rank 1 to 5"
        in text
    )


def test_a_gap_filled_later_does_not_hide_a_regression(study):
    scored(study, 3)
    study.rank([1], at=4)
    worse = scored(study, 1)
    scored(study, 2)
    assert verdict("drift", worse).text.startswith(f"Worse than {days_ago(3)}")


def test_a_verdict_outlives_its_reference(finished_two_days_ago):
    study = finished_two_days_ago
    study.rank([1], at=4)
    first = verdict("drift", scored(study, 1))
    for folder in study.project.lake.glob(f"*/*/run_date={days_ago(2)}"):
        shutil.rmtree(folder)
    assert verdict("drift", scored(study, 1)) == first
    assert not first.passed


def test_a_baseline_with_failed_replies_is_refused(study):
    study.configure(baseline=days_ago(2))
    study.engine.intercept = lambda r: Reply(400, {}) if "q1" in r.json["query"] else None
    scored(study, 2, allow_incomplete=True)
    study.engine.intercept = None
    later = scored(study, 1)
    assert not verdict("drift", later).applies
    refusal = verdict("drift_from_baseline", later)
    assert not refusal.passed
    assert "had failed or suspect replies" in refusal.text
