import pytest

from bench_pipeline.report.sections.finding import finding
from bench_pipeline_tests.report.runs import finding_it, one_paper_each, scored


def finding_of(root, topics, measures=("R@1",), **found):
    runs = {name: finding_it(topics, where) for name, where in found.items()}
    return " ".join(finding(scored(root, one_paper_each(topics), runs, measures=list(measures))))


def test_a_firm_interval_that_excludes_zero_is_a_lead(tmp_path):
    text = finding_of(tmp_path, 60, ("R@1", "RR"), a=range(45), b=range(15))
    assert "On 60 topics, a found an average of 75.0% of the relevant papers" in text
    assert "By comparison, b found 25.0% (R@1 0.2500)." in text
    assert "a is ahead of b by 0.5000, or 50.0 percentage points, which is unlikely" in text
    assert "chance (97.5% interval +0.3" in text
    assert "a is ahead of b on RR." in text
    assert "a found 45 of 60 relevant papers" in text
    assert "The other 15 were not retrieved" in text


def test_the_focus_is_set_against_its_best_rival_even_when_it_loses(tmp_path):
    text = finding_of(tmp_path, 60, a=range(20), weak=range(5), strong=range(50))
    assert "the best rival, strong, found 83.3%" in text
    assert "a is behind strong by 0.5000" in text
    assert "ahead" not in text


@pytest.mark.parametrize(
    ("topics", "ours", "theirs", "why"),
    [
        (60, range(32), range(30, 60), "could be chance"),
        (49, range(49), range(2), "too rough to rely on"),
        (9, range(9), range(1), "too few topics"),
    ],
)
def test_no_lead_is_claimed_without_one(tmp_path, topics, ours, theirs, why):
    text = finding_of(tmp_path, topics, a=ours, b=theirs)
    assert why in text
    assert "ahead" not in text
    assert "behind" not in text


def test_a_lead_that_the_correction_removes_is_not_claimed(tmp_path):
    # Six wins and no loss give p = 2/64, which passes for one comparison and not for three.
    sides = {"a": range(36), "b": range(30)}
    assert "a is ahead of b" in finding_of(tmp_path / "one", 60, **sides)
    assert "ahead" not in finding_of(tmp_path / "three", 60, ("R@1", "RR", "AP"), **sides)


def test_reading_fewer_records_is_being_ahead(tmp_path):
    runs = {
        "a": {f"t{n}": [1] for n in range(50)},
        "b": {f"t{n}": [2, 3, 1] for n in range(50)},
    }
    run = scored(tmp_path, one_paper_each(50), runs, measures=["ReadTo@1"])
    assert "b scored 3. So a is ahead of b by 2, " in " ".join(finding(run))


def test_each_count_has_its_depth_and_is_set_against_the_mean(tmp_path):
    # R@1 is the mean of 1/1 and 1/4, while 2 of the 5 papers come first.
    gold = [{"topic": t, "query": t, "pmid": n} for t, n in zip("xyyyy", range(1, 6), strict=True)]
    run = scored(tmp_path, gold, {"a": {"x": [1], "y": [2, 3, 4]}}, measures=["R@1", "R@3"])
    assert finding(run)[-1] == (
        "In all, a found 2 of 5 relevant papers within the first 1 result. That is 40.0% and not "
        "62.5%, because the average gives each topic the same weight, however many papers it has. "
        "It found 2 more further down, which makes 4 within the first 3 results. "
        "The other 1 was not retrieved (coverage unknown)."
    )


def test_a_sum_has_no_interval_and_that_is_not_blamed_on_the_topics(tmp_path):
    run = scored(tmp_path, one_paper_each(12), {"a": finding_it(12, [0])}, measures=["NumRelRet"])
    assert finding(run)[0] == "On 12 topics, a scored 1 on NumRelRet."
