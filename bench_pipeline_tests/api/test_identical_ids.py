import pytest

from bench_pipeline import score
from bench_pipeline_tests.report.runs import scored

GOLD = {"q1": {"a": 1}, "a-long-topic-id": {"b": 1, "a-long-topic-id": 0}}
LISTS = {"q1": ["q1", "a", "q1"], "a-long-topic-id": ["a-long-topic-id", "b", "q1"]}


@pytest.fixture(params=["trec", "dicts"])
def inputs(request, tmp_path):
    if request.param == "dicts":
        return GOLD, LISTS
    qrels = [f"{q} 0 {d} {grade}\n" for q in GOLD for d, grade in GOLD[q].items()]
    run = [f"{q} Q0 {d} {n} {9 - n} x\n" for q in LISTS for n, d in enumerate(LISTS[q], 1)]
    (tmp_path / "qrels").write_text("".join(qrels))
    (tmp_path / "run").write_text("".join(["q9 Q0 q9 1 1 x\n", *run]))
    return tmp_path / "qrels", tmp_path / "run"


def test_they_are_kept_with_a_warning(inputs):
    scores = score(*inputs, "nDCG@10")
    assert scores.value("run", "nDCG@10") == pytest.approx(0.6309, abs=5e-5)
    assert "kept 3 hits with the same id as the topic" in " ".join(scores.warnings)


@pytest.mark.parametrize("option", [{"convention": "beir"}, {"ignore_identical_ids": True}])
def test_they_are_dropped_on_request(inputs, option):
    scores = score(*inputs, "nDCG@10,NumRet,Judged@10", **option)
    assert [row["value"] for row in scores.results] == [1, 3, 0.75]
    assert not [text for text in scores.warnings if "same id" in text or "duplicate" in text]


@pytest.mark.parametrize(("ignored", "reciprocal_rank"), [(False, 0.5), (True, 1)])
def test_a_spec_can_drop_them(tmp_path, ignored, reciprocal_rank):
    gold, runs = [{"topic": "7", "pmid": 1}], {"a": {"7": [7, 1]}}
    run = scored(tmp_path, gold, runs, measures=["RR"], ignore_identical_ids=ignored)
    assert run.scores.value("a", "RR") == reciprocal_rank
    assert ("`ignore_identical_ids: true`" in " ".join(run.warnings)) != ignored
    assert run.rows("cleaning", ["own_ids", "duplicates"]) == [{"own_ids": 1, "duplicates": 0}]
    dropped = run.partition.read("ranked_hits")["dropped"].to_pylist()
    assert dropped == ["own_id" if ignored else None, None]
