from bench_pipeline.identity.paper import fields_of, make_paper, read_as_one_list, respelled
from bench_pipeline.systems.hit_fields import field_columns
from bench_pipeline_tests.stand_ins import Engine, write_systems


def test_fields_stay_with_a_paper_that_is_read_again():
    papers = [make_paper(pmid=1, published=day, score=2) for day in ("03/04/2018", "25/04/2018")]
    read = read_as_one_list([respelled(paper) for paper in papers])
    assert [dict(fields_of(paper)) for paper in read] == [{"score": 2}] * 2
    assert read[0].published.month == 4


def test_odd_values_are_kept_as_text():
    odd = make_paper(pmid=1, score="high", snippet="a\ud83d" + "b" * 2000, fields={"n": 3})
    columns = field_columns({0: fields_of(odd)}, 2)
    assert columns["score"].to_pylist() == [None, None]
    assert columns["snippet"][0].as_py() == "a?" + "b" * 998
    assert columns["fields"].to_pylist() == [[("n", "3"), ("score", "high")], None]


def test_naming_more_fields_repeats_no_search(study):
    with Engine(study.library) as engine:
        write_systems(study.root, {"engine": engine})
        study.chain(until="hits")
        asked = len(engine.answered)
        fields = {"pmid": "pmid", "score": "pmid", "snippet": "title", "other": {"own": "pmid"}}
        fields |= {"doi": "doi"}
        write_systems(study.root, {"engine": engine.settings({"fields": fields})})
        hit = study.chain(until="pool").read("hits").to_pylist()[0]
        assert len(engine.answered) == asked
    assert (hit["score"], hit["fields"]) == (1001, [("own", "1001")])
    assert hit["snippet"] == study.records[0].title
