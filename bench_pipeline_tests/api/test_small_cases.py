"""Cases with known answers, each of a kind that another tool has got wrong."""

import pytest

from bench_pipeline import InputError, score
from bench_pipeline_tests.api.files import by_topic, means, write, write_qrels, write_run


@pytest.fixture(params=["trec", "csv"])
def scored(request, tmp_path):
    """Score {topic: {id: grade}} against hits of topic, id and score, in either kind of file."""

    def through_files(gold, hits, measures, **flags):
        rows = [(topic, id, rank, value) for rank, (topic, id, value) in enumerate(hits, 1)]
        run = write_run(tmp_path / "run.trec", rows)
        if request.param == "csv":
            lines = [",".join(map(str, row)) for row in [("topic", "id", "rank", "score"), *rows]]
            run = write(tmp_path / "run.csv", "\n".join(lines))
        return score(write_qrels(tmp_path / "qrels", gold), run, measures, **flags)

    return through_files


def test_equal_scores(scored):
    case = {"q": {"a": 1}}, [("q", id, 1) for id in "abc"], "RR,RR@10"
    assert means(scored(*case)) == [1, 1]
    assert means(scored(*case, convention="trec_eval")) == [1 / 3, 1 / 3]


def test_scores_are_doubles(scored):
    hits = [("q", "b", 0.700000001), ("q", "a", 0.700000002)]
    assert means(scored({"q": {"a": 1}}, hits, "RR")) == [1]
    assert means(scored({"q": {"a": 1}}, hits, "RR", convention="trec_eval")) == [1]
    assert means(scored({"q": {"a": 1}}, hits, "RR", convention="clef-tar")) == [1 / 2]


def test_a_duplicate(scored):
    scores = scored({"q": {"a": 1}}, [("q", "a", 3), ("q", "b", 2), ("q", "a", 1)], "RR")
    assert (means(scores), scores.gold_counts[0]["pooled"]) == ([1], 2)
    assert scores.warnings == ["run: dropped 1 duplicate; a paper keeps its best rank."]


def test_the_depth_cuts_before_gaps_close(scored):
    hits = [("q", id, -place) for place, id in enumerate("xxab")]
    assert means(scored({"q": {"a": 1, "b": 1}}, hits, "RR,SetR", depth=2)) == [0, 0]
    assert means(scored({"q": {"a": 1, "b": 1}}, hits, "RR,SetR", depth=3)) == [1 / 2, 1 / 2]


def test_a_topic_that_the_run_leaves_out(scored):
    scores = scored({"q1": {"a": 1}, "q2": {"b": 1}}, [("q1", "a", 1)], "R@10,ReadTo@1")
    assert (means(scores), scores.results[0]["topics"]) == ([0.5, None], 2)
    assert (by_topic(scores)["q2", "R@10"], by_topic(scores)["q2", "ReadTo@1"]) == (0, None)
    assert "leaves out 1 of 2 topics (q2)" in scores.warnings[0]


def test_a_topic_with_no_relevant_gold(scored):
    case = {"q1": {"a": 1}, "q2": {"b": 0}}, [("q1", "a", 1), ("q2", "b", 1)], "R@10"
    for convention, right in {"default": (1, 1), "clef-tar": (1, 1), "trec_eval": (0.5, 2)}.items():
        (row,) = scored(*case, convention=convention).results
        assert (row["value"], row["topics"]) == right


@pytest.mark.parametrize(
    ("gold", "hits", "measure", "right"),
    [
        ({"a": 1, "b": 2}, "a", "nDCG@10", 0.3801),
        ({"a": 1, "b": 2}, "a", "AP", 0.5),
        ({"a": -2, "b": 1}, "a b", "nDCG@10", 0.6309),
        ({"a": 0.5, "b": 1.5}, "a b", "nDCG@10", 0.7967),
        ({"10.1000/ABC": 1}, "https://doi.org/10.1000/abc", "R@10", 1),
        ({"007": 1, "2101.00010": 1}, "7 2101.0001 007", "AP", 0.1667),
    ],
)
def test_grades_and_spellings(scored, gold, hits, measure, right):
    rows = [("q", id, -place) for place, id in enumerate(hits.split())]
    assert round(means(scored({"q": gold}, rows, measure))[0], 4) == right


def test_no_shared_topic(scored):
    with pytest.raises(InputError, match=r"it has '1' where the gold has '1\.1'"):
        scored({"1.1": {"a": 1}}, [("1", "a", 1)], "RR")


@pytest.mark.parametrize(
    ("header", "row"), [("# a comment", "q 0 {} {}"), ("topic,id,grade", "q,{},{}")]
)
def test_two_grades_for_one_paper(tmp_path, header, row):
    run = write_run(tmp_path / "run", [("q", "a", 1, 1)])
    lines = [header, row.format("a", 1), row.format("b", 1), row.format("a", 1)]
    assert means(score(write(tmp_path / "gold", "\n".join(lines)), run, "R@10")) == [0.5]
    with pytest.raises(InputError, match=r"gold.* line 2 .* line 5 .*Keep one"):
        score(write(tmp_path / "gold", "\n".join([*lines, row.format("a", 0)])), run)


def test_one_paper_found_under_two_identifiers(tmp_path):
    gold = write(tmp_path / "gold.csv", "pmid,doi\n11,10.1000/a\n")
    run = write_run(tmp_path / "run", [("q", "pmid:11", 1, 2), ("q", "10.1000/a", 2, 1)])
    assert means(score(gold, run, "R@10,P@10")) == [1, 0.1]


def test_titles_match_whole(tmp_path):
    gold = write(tmp_path / "gold.csv", 'title,year\n"Zinc, part I",2001\n"Zinc, part II",2001\n')
    run = write(tmp_path / "run.csv", "rank,title\n1,ZINC: Part II.\n")
    scores = score(gold, run, "R@10")
    assert (means(scores), scores.matching[0]["matched_by"]) == ([0.5], "title")


def test_the_cutoff_example(tmp_path):
    gold = write(tmp_path / "gold.csv", "topic,pmid,cutoff\nq,4,2015\n")
    hits = "1,1,PMC9,2014\n2,2,,2016\n3,,PMC9,\n4,3,,\n5,4,,2015-12-31\n"
    scores = score(gold, write(tmp_path / "run.csv", f"rank,pmid,pmcid,date\n{hits}"), "LastRel")
    assert (means(scores), len(scores.warnings)) == ([3], 3)


def test_the_pooling_example():
    run = {"t:1": list("ABC"), "t:2": list("BD"), "t:3": list("AEFG")}
    assert [means(score({"t": [id]}, run, "LastRel")) for id in "ABDECFG"] == [
        [place] for place in range(1, 8)
    ]


@pytest.mark.parametrize("size", [1, 7, 8, 9, 16, 31, 32, 33, 70])
def test_an_id_is_found_whatever_its_length_and_its_neighbours(scored, size):
    paper, twin = ("a" + "x" * (size - 1)), ("b" + "x" * (size - 1))
    hits = [("q", id, -rank) for rank, id in enumerate(["y" * 40, twin, twin, "z", paper])]
    assert means(scored({"q": {paper: 1}}, hits, "RR")) == [1 / 4]
