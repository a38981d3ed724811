import pytest

from bench_pipeline import InputError
from bench_pipeline.pipeline.monitoring.drift import drift_between
from bench_pipeline.report.export.contents import contents
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.sections.finding import finding
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline_tests.small_study import days_ago, small_study

# The engine ranks 1001 first for t1, 1002 for t2 and 1003 for t3, and no other of these.
GOLD = """topic,query,pmid,grade
t1,question q1,1001,2
t1,question q1,1002,1
t2,question q2,1002,1
t2,question q2,1001,2
t3,question q3,1003,1
t3,question q3,1001,0.5
"""


@pytest.fixture
def study(tmp_path):
    with small_study(tmp_path) as study:
        (study.specs / "gold.csv").write_text(GOLD)
        yield study


def test_every_result_follows_min_grade_and_a_change_sends_nothing(study):
    study.configure(deep={"depth": 6})
    sent = None
    for grade, recall, papers, found in [(2, 1 / 2, 2, 1), (1, 2 / 3, 5, 3), (0.5, 1 / 2, 6, 3)]:
        study.configure(min_grade=grade)
        study.chain()
        sent = sent or len(study.engine.answered)
        run = StoredRun(study.project, study.partition())
        assert len(study.engine.answered) == sent
        assert run.scores.value("engine", "R@2") == pytest.approx(recall)
        assert run.scores.value("engine", "Coverage") == 1
        assert len(run.table("gold_status")) == len(run.relevant_gold) == papers
        assert sum(row["matches"] for row in run.scores.matching) == found
        assert f"found {found} of {papers} relevant papers" in " ".join(finding(run))


def test_drift_is_blind_to_a_paper_under_min_grade(study):
    study.configure(min_grade=2)
    before = study.chain(days_ago(1), until="metrics")
    study.drop([3])
    drift = drift_between(before, study.chain(until="metrics"))
    assert (drift.papers, drift.alarms()) == ([], [])
    assert {row["topics"] for row in drift.changes} == {2}


def test_the_trend_says_that_an_earlier_date_had_another_min_grade(study):
    study.chain(days_ago(1), until="comparisons")
    study.configure(min_grade=2)
    run = StoredRun(study.project, study.chain())
    assert "the spec differed in min" in run.report_path.read_text(encoding="utf-8")


def test_an_export_says_how_to_get_its_figures(study):
    study.configure(min_grade=2)
    study.chain()
    files = dict(contents(PublicRun(study.project, study.partition())))
    assert "--min-grade 2" in files["README.md"]
    assert b"t3" not in b"".join(files["trec/qrels.txt"])


def test_a_grade_that_no_paper_has_is_refused_before_any_request(study):
    study.configure(min_grade=3)
    with pytest.raises(InputError, match="`min_grade` is 3, and the gold's highest grade is 2"):
        study.chain()
    assert not study.engine.answered
