import numpy as np

from bench_pipeline.report.tables.scores import comparisons_grid, results_grid, score_grids
from bench_pipeline.report.terminal.scores import scores_text
from bench_pipeline_tests.scoring.small_rankings import gold_of, ranking_of, scores_of


def test_every_dash_is_explained_and_an_incomplete_system_is_marked_everywhere():
    gold = gold_of({"q1": "a b", "q2": "a b"}, {"q1": ["kind=x"], "q2": ["kind=y"]})
    coverage = {topic: {"indexed": "a", "not_indexed": "b"} for topic in ("q1", "q2")}
    rankings = [
        ranking_of(gold, {"q1": "a -", "q2": "- a"}, "whole", coverage),
        ranking_of(gold, {"q1": "a"}, "broken", answered=np.array([True, False])),
    ]
    scores = scores_of(gold, rankings, "R@1 R@2 ReadTo@1", compare=True, min_fill=0.9)
    grid = results_grid(scores)
    assert grid.rows == [
        ["whole", "2", "0.2500", "0.5000", "–"],
        ["broken (incomplete)", "1", "0.5000", "–", "–"],
    ]
    assert "– R@2 of broken: Fill@2 is 0, under the 0.9 required." in grid.notes
    assert "– ReadTo@1 of whole, broken: the share is not reached." in grid.notes

    lines = scores_text(scores, per_topic=True).splitlines()
    assert {"Indexed gold only", "All gold, by tag", "All gold, by topic"} <= set(lines)
    assert "No topic counts on the basis `fully_indexed`." in lines
    assert any(line.endswith("0.0000 (withheld)") for line in lines)
    assert all("(incomplete)" in line for line in lines if "broken" in line and line[0] != "–")


def test_bases_that_agree_are_shown_once():
    gold = gold_of({"q": "a b"})
    ranking = ranking_of(gold, {"q": "a"}, "bm25", {"q": {"indexed": "a b"}})
    (grid,) = score_grids(scores_of(gold, [ranking], "R@1 Coverage"))
    assert grid.notes[0] == "On the basis `indexed`, the figures of bm25 are those on all gold."


def test_a_verdict_follows_the_measures_direction():
    gold = gold_of({f"q{n}": "a" for n in range(50)})
    lists = {"ours": "- a", "better": "a", "worse": "- - a", "same": "- a"}
    rankings = [ranking_of(gold, dict.fromkeys(gold.topics, lists[name]), name) for name in lists]
    grid = comparisons_grid(scores_of(gold, rankings, "RR LastRel", compare=True))
    assert [row[grid.header.index("verdict")] for row in grid.rows] == [
        "behind",
        "ahead",
        "no clear lead",
    ] * 2
    assert grid.rows[3][:5] == ["LastRel", "better *", "+1 [+1, +1]", "50", "0/0/50"]
    assert "Paired bootstrap intervals at 99.167%: 95% widened for 6 comparisons." in grid.notes


def test_a_system_is_marked_incomplete_whichever_of_its_means_is():
    gold = gold_of({"q": "a"})
    scores = scores_of(gold, [ranking_of(gold, {"q": "a"}, "bm25")], "Coverage R@1")
    scores.results[0]["incomplete"] = True
    assert results_grid(scores).rows[0][0] == "bm25 (incomplete)"
