from bench_pipeline import score
from bench_pipeline_tests.formats.writing import write


def test_a_duplicate_in_a_set_is_not_said_to_have_a_rank(tmp_path):
    gold, export = write(tmp_path, "pmid\n1\n", "gold"), write(tmp_path, "pmid\n1\n2\n1\n", "ovid")
    scores = score(gold, export, ranked=False)
    assert scores.warnings == ["ovid: dropped 1 duplicate; a paper is counted once."]
