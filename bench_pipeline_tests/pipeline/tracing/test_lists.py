"""What a step's list holds, by the same rules that match the hits."""

import pyarrow as pa

from bench_pipeline.arrays import with_columns
from bench_pipeline.identity.record_keys import NOT_SAME_AS, SAME_AS
from bench_pipeline.identity.tiers import TIERS
from bench_pipeline.pipeline.tracing.lists import listed_rows
from bench_pipeline_tests.formats.writing import read_run, write

OATS, RYE = "Oat bran for leg cramp", "Rye bread in heartburn"


def held(folder, gold, listed, **answers):
    gold, listed = (read_run(write(folder, content)).hits for content in (gold, listed))
    answers = {name: pa.array(keys, pa.list_(pa.string())) for name, keys in answers.items()}
    gold = with_columns(gold, topic=pa.repeat("", len(gold)), **answers)
    return sorted(listed_rows(gold, listed, TIERS))


def test_a_title_that_is_listed_twice_is_held(tmp_path):
    assert held(tmp_path, f"title\n{OATS}\n{RYE}\n", f"title\n{RYE}\n{RYE}\n") == [1]


def test_a_supplements_doi_does_not_hold_its_other_abstracts(tmp_path):
    gold = f"doi,title\n10.5555/s,{OATS}\n10.5555/s,{RYE}\n"
    assert held(tmp_path, gold, f"doi,title\n10.5555/s,{RYE}\n10.5555/s,Kiln dust\n") == [1]


def test_the_users_answers_hold(tmp_path):
    answers = {SAME_AS: [["pmid:9"], None], NOT_SAME_AS: [None, ["pmid:2"]]}
    assert held(tmp_path, "pmid\n1\n2\n", "pmid\n2\n9\n", **answers) == [0]
