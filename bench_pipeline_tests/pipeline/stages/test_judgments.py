import pytest
import yaml

from bench_pipeline.errors import InputError
from bench_pipeline.graph import GRAPH
from bench_pipeline.report.sections.finding import finding
from bench_pipeline.report.terminal.run import run_as_dict, run_text
from bench_pipeline_tests.pipeline.stages.test_gold_status import scripted
from bench_pipeline_tests.report.runs import finished, one_paper_each
from bench_pipeline_tests.two_files import TwoFiles

HEADER = "topic,pmid,grade,assessor"


def extended(run, system, measure="P@2"):
    return run.scores.value(system, measure, "extended")


def worst_case(two, *columns):
    return two.chain("judgments").read("worst_case", list(columns)).to_pylist()


def test_judgments_make_a_basis_beside_all(scored_two):
    scored_two.write(
        "judged.csv", HEADER, "t1,12,1,ann", "t1,13,1,ann", "t1,14,0,ann", "t2,23,,ann"
    )
    run = scored_two.run()
    assert [run.scores.value(one, "P@2") for one in "ab"] == [0.5, 0]
    assert [extended(run, one) for one in "ab"] == [0.75, 0.25]
    assert extended(run, "a", "R@2") == pytest.approx((2 / 3 + 1) / 2)
    shares = [(row["gold"], row["people"], row["unjudged"]) for row in run.rows("judged_shares")]
    assert shares == [(2, 1, 1), (0, 2, 2)]
    assert {row["basis"] for row in run.scores.comparisons} == {"all"}
    assert "Gold and judgments (extended)" in run_text(run, per_topic=True)
    assert "How much of each top k is judged" in run.report_path.read_text()


def test_a_new_judgment_sends_nothing_and_remakes_only_its_stage_and_the_report(study):
    study.configure(judgments="judged.csv", measures=["P@2"])
    before = study.chain()
    made = {stage: before.record(stage).made_at for stage in GRAPH.stages}
    study.engine.clear()
    (study.specs / "judged.csv").write_text(f"{HEADER}\nt1,{study.records[-4].pmid},1,ann\n")
    after = study.chain()
    assert [s for s in made if after.record(s).made_at != made[s]] == ["judgments", "report"]
    assert not study.engine.requests
    assert after.read("extended_metrics")["value"].to_pylist() == [pytest.approx(2 / 3)]


def test_the_gold_stands_against_a_judgment(scored_two):
    scored_two.write("judged.csv", HEADER, "t1,11,0,ann", "t9,11,1,ann")
    run = scored_two.run()
    assert extended(run, "a") == 0.5
    assert any("contradict the frozen gold on 1 paper" in text for text in run.warnings)
    assert any("no such topic: 1 judgment" in text for text in run.warnings)


def test_a_judgment_follows_its_paper_to_another_date_and_identifier(two):
    two.run(day=2)
    two.write("judged.csv", "topic,pmid,doi,grade", "t1,12,,1", "t1,,10.1000/X,1")
    two.write("a.csv", "topic,pmid,doi", "t1,12,10.1000/x", "t1,11,", "t2,21,")
    two.write("b.csv", "topic,doi", "t1,https://doi.org/10.1000/x", "t2,10.1000/x")
    run = two.run()
    # The hit with both shows that the two rows are one paper, so topic 1 has two relevant.
    assert [extended(run, one, "R@2") for one in "ab"] == [1, 0.25]


def test_a_judged_paper_that_a_hit_shows_to_be_gold_is_not_counted_twice(two):
    two.write("judged.csv", "topic,doi,grade", "t1,10.1000/x,1")
    two.write("a.csv", "topic,pmid,doi", "t1,11,10.1000/x", "t2,21,")
    two.write("b.csv", "topic,doi", "t1,10.1000/x", "t2,10.1000/y")
    assert [extended(two.run(), one, "R@2") for one in "ab"] == [1, 0.5]


def test_the_lower_median_counts_and_agreement_is_reported(scored_two):
    grades = {12: (1, 1), 13: (1, 0), 14: (0, 0), 15: (0, 0)}
    rows = [f"t1,{p},{g},{who}" for p in grades for g, who in zip(grades[p], "xy", strict=True)]
    scored_two.write("judged.csv", HEADER, *rows, "t1,14,1,model:m")
    run = scored_two.run()
    assert [row["grade"] for row in run.rows("judgments")] == [1, 0, 0, 0]
    people = run.rows("agreement")[0]
    # By chance they would agree on 1/2 x 1/4 + 1/2 x 3/4 = 1/2.
    assert (people["papers"], people["agreement"], people["kappa"]) == (4, 0.75, 0.5)
    assert not any(row["model_labelled"] for row in run.rows("extended_metrics"))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER, "t1,12,maybe,ann"], "row 2: the grade 'maybe' is not a number"),
        ([HEADER, "t1,12,nan,ann"], "is not a number"),
        ([HEADER, "t1,,1,ann"], "names no paper"),
        ([HEADER, ",12,1,ann"], "the topic is empty"),
        (["topic,pmid,mark", "t1,12,1"], "no column `grade`"),
        (["topic,pmid,grade,relevance", "t1,12,1,0"], "two columns for `grade`"),
    ],
)
def test_a_bad_file_is_refused(scored_two, lines, message):
    scored_two.write("judged.csv", *lines)
    with pytest.raises(InputError, match=message):
        scored_two.run()


def test_the_report_says_whether_unjudged_hits_could_overturn_the_lead(tmp_path):
    two = TwoFiles(tmp_path, topics=50)
    run = two.run()
    # a has 1 of 2. If b's two were relevant and a's other were not, b would have 2 of 2.
    assert run.rows("worst_case", ["lead", "open", "worst_margin"]) == [
        {"lead": True, "open": 150, "worst_margin": -0.5}
    ]
    assert "could overturn a's lead over b on P@2" in " ".join(finding(run))
    rows = (f"t{n},{n}{end},0,ann" for n in two.topics for end in "34")
    two.write("judged.csv", HEADER, *rows)
    run = two.run()
    assert run.rows("worst_case", ["worst_margin", "lead_holds"]) == [
        {"worst_margin": 0.5, "lead_holds": True}
    ]
    assert "50 unjudged papers in the two systems' top 2 would not overturn" in " ".join(
        finding(run)
    )
    assert "would not overturn" in " ".join(run_text(run, per_topic=False).split())
    two.configure(judgments=None)
    run = two.run()
    assert "could overturn" in " ".join(finding(run))
    assert "unjudged" not in run_text(run, per_topic=False)


def test_unjudged_papers_are_named_as_what_keeps_a_corrected_difference_from_a_lead(scored_two):
    scored_two.write("judged.csv", HEADER, "t1,12,1,model:m", "t1,12,1,ann")
    run = scored_two.run()
    assert "has unjudged papers, that cannot show a lead over b." in " ".join(finding(run))
    assert "needs judging" in run_text(run, per_topic=False)


def test_a_paper_below_the_judged_top_still_counts_for_the_leader(two):
    two.configure(measures=["AP"])
    # With b's first two relevant, b scores 1, and a has two of the three, at 1 and 3.
    assert worst_case(two, "open", "worst_margin") == [
        {"open": 6, "worst_margin": pytest.approx((1 + 2 / 3) / 3 - 1)}
    ]


def test_a_failed_topic_is_in_neither_the_overlap_nor_the_worst_case(tmp_path):
    services = {
        "a": scripted({"question 0": "1 2", "question 1": "1 3"}),
        "b": scripted({"question 0": "2 4"}),
    }
    spec = {"measures": ["P@2"], "judgments": "judged.csv", "allow_incomplete": True}
    run = finished(tmp_path, one_paper_each(2), services=services, **spec)
    (overlap,) = run.rows("top_overlap")
    assert (overlap["shared"], overlap["only_system"], overlap["only_rival"]) == (1, 1, 1)
    assert run.rows("worst_case", ["open"]) == [{"open": 2}]


def test_each_paper_of_the_worst_case_is_a_study_of_its_own(two):
    two.write("gold.csv", "topic,query,pmid,study", "t1,Ask 1,11,Smith")
    two.write("judged.csv", HEADER, "t1,13,0,model:m", "t1,15,1,ann")
    two.configure(measures=["StudyR@2"])
    # If 13 and 14 are relevant, b has two of the four studies, and a has one.
    assert worst_case(two, "worst_margin") == [{"worst_margin": -0.25}]


def test_a_benchmark_with_no_gold_reports_overlap_and_then_scores(two):
    topics = [{"id": f"t{n}", "queries": [f"Ask {n}"]} for n in two.topics]
    two.configure(gold=None, topics=topics, judging={"top": 3}, min_grade=0.5)
    run = two.run()
    (overlap,) = run_as_dict(run, per_topic=False)["top_overlap"]
    assert (overlap["shared"], overlap["only_system"], overlap["only_rival"]) == (4, 2, 2)
    assert "bench-pipeline judge two" in " ".join(finding(run))
    assert "Overlap of the top 3" in run_text(run, per_topic=False)
    two.write("judged.csv", HEADER, "t1,11,1,ann", "t2,24,1,ann")
    run = two.run()
    assert [extended(run, one, "R@2") for one in "ab"] == [0.5, 0.5]
    assert run.scores.value("a", "R@2") is None


def test_a_spec_needs_gold_or_questions(two):
    two.configure(gold=None)
    with pytest.raises(InputError, match="`gold` is missing"):
        two.run()


def test_with_no_gold_a_later_date_and_an_export_work_and_the_gate_is_refused(two):
    two.write("topics.tsv", "t1\tAsk 1", "t2\tAsk 2")
    two.configure(gold=None, topic_files={"path": "topics.tsv"})
    two.run(day=1)
    two.write("judged.csv", HEADER, "t1,11,1,ann")
    assert all(row["passed"] for row in two.run().checks)
    two.command("export", "--to", two.root / "out")
    assert "rests on the judgments" in (two.root / "out/report.html").read_text()
    assert "gold" not in yaml.safe_load((two.root / "out/spec.yaml").read_text())
    two.configure(redistribute=False)
    assert "Exported" in two.command("export", "--to", two.root / "out")
    assert "two has no gold" in two.command("gate", "--against", "b")
