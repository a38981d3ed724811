import math
import random
import re

import pytest
import pytrec_eval
import scipy

from bench_pipeline import InputError, score
from bench_pipeline.scoring.measures.names import parse_measure, parse_measures
from bench_pipeline_tests.api.test_references import with_means
from bench_pipeline_tests.scoring.measures.test_measures import value
from bench_pipeline_tests.scoring.small_rankings import gold_of, ranking_of, row_of, scores_of
from bench_pipeline_tests.shared import shared

OF_TREC_EVAL = r"bpref|infAP|rbp|rbp_resid|set_F|gm_map|iprec_.*|num_(q|ret|rel|rel_ret)"


@pytest.mark.parametrize(
    ("output", "qrels", "run", "flags"),
    [
        ("out.test.aq", "qrels.test", "results.test", {}),
        ("out.test.aqc", "qrels.test", "results.trunc", {}),
        ("out.test.aqcM", "qrels.test", "results.trunc", {"depth": 100}),
        ("out.test.aql", "qrels.rel_level", "results.test", {"min_grade": 2}),
    ],
)
def test_trec_evals_own_expected_output(output, qrels, run, flags):
    folder = shared("data", "trec-eval")
    lines = map(str.split, (folder / output).read_text(encoding="utf-8").splitlines())
    theirs = {(topic, name): it for name, topic, it in lines if re.fullmatch(OF_TREC_EVAL, name)}
    names = sorted({name for _, name in theirs})
    scores = score(folder / qrels, folder / run, names, convention="trec_eval", **flags)
    printed = dict(zip(names, (row["measure"] for row in scores.results), strict=True))
    ours = with_means(scores)
    assert len(theirs) == 78
    assert {(topic, name): round(ours[topic, printed[name]], 4) for topic, name in theirs} == {
        key: float(it) for key, it in theirs.items()
    }


def graded_study(seed):
    draw = random.Random(seed)
    papers = [f"d{n}" for n in range(40)]
    gold = {
        f"q{n}": {paper: draw.choice([-1, 0, 0, 1, 2, 3]) for paper in draw.sample(papers, 20)}
        | {"best": 3}
        for n in range(15)
    }
    run = {
        topic: {paper: float(-at) for at, paper in enumerate(draw.sample([*papers, "best"], 25))}
        for topic in gold
    }
    return gold, run


@pytest.mark.parametrize(
    ("ours", "theirs", "settings"),
    [
        ("Bpref", "bpref", {}),
        ("Bpref(rel=2)", "bpref", {"relevance_level": 2}),
        ("infAP(rel=2)", "infAP", {"relevance_level": 2}),
        ("P(rel=3)@10", "P_10", {"relevance_level": 3}),
        ("SetF(beta=0.5)", "set_F.0.5", {}),
        ("IPrec@0.5", "iprec_at_recall_0.50", {}),
        ("nDCG(judged_only=True)@10", "ndcg_cut_10", {"judged_docs_only_flag": True}),
        ("SetP(judged_only=True)", "set_P", {"judged_docs_only_flag": True}),
        (
            "AP(rel=2,judged_only=True)",
            "map",
            {"judged_docs_only_flag": True, "relevance_level": 2},
        ),
    ],
)
def test_parameters_equal_pytrec_evals_settings(ours, theirs, settings):
    gold, run = graded_study(1)
    peer = pytrec_eval.RelevanceEvaluator(gold, [theirs], **settings).evaluate(run)
    expected = {topic: next(iter(found.values())) for topic, found in peer.items()}
    found = {row["topic"]: row["value"] for row in score(gold, run, ours).per_topic}
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("measure", "gains"),
    [("nDCG(dcg='exp-log2')@10", {2: 3, 3: 7}), ("nDCG(gains={0:1,1:9})@10", {0: 1, 1: 9})],
)
def test_other_gains_equal_pytrec_eval_on_regraded_gold(measure, gains):
    gold, run = graded_study(2)
    regraded = {q: {d: gains.get(g, g) for d, g in grades.items()} for q, grades in gold.items()}
    peer = pytrec_eval.RelevanceEvaluator(regraded, ["ndcg_cut_10"]).evaluate(run)
    for row in score(gold, run, measure).per_topic:
        assert row["value"] == pytest.approx(peer[row["topic"]]["ndcg_cut_10"])


@pytest.mark.parametrize(
    ("measure", "right"),
    [
        ("ERR", 3 / 16 / 2 + 13 / 16 * 1 / 16 / 5),
        ("ERR@4", 3 / 16 / 2),
        ("ERR(max_grade=2)", 3 / 4 / 2 + 1 / 4 * 1 / 4 / 5),
        ("ERR(max_grade=1)", None),
        ("RBP(p=0.5)", 1 / 4 + 1 / 2 / 32),
        ("RBP(p=0.5,rel=1)", 1 / 4 + 1 / 32),
        ("RBP(p=0.5,rel=2)@4", 1 / 4),
        ("RBPResidual(p=0.5)", 1 / 8 + 1 / 16 + 1 / 64 + 1 / 64),
        ("RBPResidual(p=0.5)@2", 1 / 4),
        ("IPrec@0", 1 / 2),
        ("IPrec@0.4", 2 / 5),
        ("IPrec@0.7", 0),
        ("LogAP", math.log(0.3)),
        ("NumRet(rel=2)", 1),
    ],
)
def test_by_hand(measure, right):
    assert value("a:2 b c z:0", "z a - - b -", measure) == pytest.approx(right)


def test_err_starts_afresh_in_each_topic():
    gold = gold_of({"q1": "a:4 b:4", "q2": "a:4"})
    scores = scores_of(gold, [ranking_of(gold, {"q1": "a b", "q2": "- a"})], "ERR")
    assert row_of(scores.per_topic, topic="q2")["value"] == 15 / 16 / 2


def test_a_topic_with_no_paper_of_that_grade_is_left_out_of_that_measure_alone():
    gold = gold_of({"q1": "a:2", "q2": "a"})
    scores = scores_of(gold, [ranking_of(gold, {"q1": "a", "q2": "-"})], "R(rel=2)@1 R@1")
    assert [(row["value"], row["topics"]) for row in scores.results] == [(1, 1), (0.5, 2)]


def test_a_paper_under_min_grade_that_the_index_lacks_leaves_the_ideal_list():
    gold = gold_of({"q": "a:2 b"})
    ranking = ranking_of(gold, {"q": "a"}, coverage={"q": {"indexed": "a", "not_indexed": "b"}})
    assert scores_of(gold, [ranking], "nDCG", min_grade=2).value("s", "nDCG", "indexed") == 1


def test_gmap_has_a_geometric_interval_and_only_means_are_compared():
    gold = gold_of({f"q{n}": "a" for n in range(60)})
    lists = {f"q{n}": "a" if n < 20 else "- - - a" for n in range(60)}
    rankings = [ranking_of(gold, lists, name) for name in "st"]
    scores = scores_of(gold, rankings, "GMAP NumRet LogAP", compare=True)
    gmap, count, _ = scores.results[:3]
    fewest, most = scipy.stats.binom.interval(0.95, 60, 2 / 3)
    expected = [0.25 ** (fourth / 60) for fourth in (40, most, fewest)]
    assert [gmap[name] for name in ("value", "low", "high")] == pytest.approx(expected)
    assert (count["value"], count["low"]) == (180, None)
    assert [row["measure"] for row in scores.comparisons] == ["LogAP"]


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("ndcg_at_10,map_at_100,recall_at_5,mrr_at_10", "nDCG@10 AP@100 R@5 RR@10"),
        ("hit_rate@10, r-precision, rbp.95", "Success@10 Rprec RBP(p=0.95)"),
        ("ndcg_burges@5", "nDCG(dcg='exp-log2')@5"),
        ("ndcg(DCG=exp-log2)@5", "nDCG(dcg='exp-log2')@5"),
        ("P.5,10,ndcg_cut.5,20", "P@5 P@10 nDCG@5 nDCG@20"),
        ("iprec_at_recall_0.10,iprec_at_recall.0.2,.25", "IPrec@0.1 IPrec@0.2 IPrec@0.25"),
        ("P(judged_only=true, rel=2.0)@10,RR", "P(rel=2,judged_only=True)@10 RR"),
        ("nDCG(judged_only=False,dcg='log2')", "nDCG"),
        ("nDCG(gains={2:5, 1:0.5})", "nDCG(gains={1:0.5,2:5})"),
    ],
)
def test_spellings(typed, printed):
    assert list(map(str, parse_measures([typed]))) == printed.split()
    assert parse_measures(typed.split(",")) == parse_measures(printed.split())


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("nDCG(rel=2)", "no parameter `rel`. It takes judged_only, dcg, gains"),
        ("RBP(p=1)", "`p` must be between 0 and 1; got 1"),
        ("P(rel=high)@5", "a grade above 0"),
        ("P(rel=1e999)@5", "a grade above 0"),
        ("P(2)@5", "cannot be read"),
        ("P(rel=1,rel=2)@5", "Give each once"),
        ("P(rel=2@5", "no measure"),
        ("IPrec@2", "a recall from 0 to 1"),
    ],
)
def test_a_bad_parameter_gets_its_remedy(typed, remedy):
    with pytest.raises(InputError, match=remedy):
        parse_measure(typed)
