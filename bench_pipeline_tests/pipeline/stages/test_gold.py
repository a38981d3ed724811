from datetime import date

import pytest

from bench_pipeline.config.project import Project
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.formats.writing import cells, refusal, write
from bench_pipeline_tests.shared import shared

QUESTIONS = "topic,query,pmid\na,Why?,1\nb,How?,2\nc,Who?,3\n"


@pytest.fixture
def stage(tmp_path):
    def run(spec, gold=QUESTIONS, **files):
        for name, content in {"gold": gold, **files}.items():
            write(tmp_path, content, f"data/benchmarks/{name}")
        spec = spec if spec.startswith("gold:") else f"gold: {{path: gold}}\n{spec}"
        write(tmp_path, f"{spec}\nsystems: [pubmed]\n", "data/benchmarks/mine.yaml")
        return run_chain(Project(tmp_path), "mine", date(2026, 1, 1), until="gold")

    return run


def warnings(partition):
    return "\n".join(partition.record("gold").warnings)


def test_questions_in_the_gold_are_the_topics(stage):
    made = stage("cutoff: 2015")
    assert cells(made.read("topics"), "topic", "title", "cutoff", "cutoff_is_year") == [
        (topic, title, date(2015, 12, 31), True)
        for topic, title in [("a", "Why?"), ("b", "How?"), ("c", "Who?")]
    ]
    assert cells(made.read("queries"), "text") == ["Why?", "How?", "Who?"]
    assert cells(made.read("gold"), "pmid", "grade", "origin")[0] == ("1", 1, "gold, line 2")
    assert warnings(made) == ""


def test_the_specs_topics_select_and_come_first(stage):
    made = stage(
        "cutoff: 2015\ntopics:\n- {id: C}\n- {id: a, cutoff: 14 Feb 2018, queries: [x, y], "
        "wordings: {pubmed: [z]}, tags: {kind: hard}}\n- {id: typo, title: What?}"
    )
    assert cells(made.read("topics"), "topic", "cutoff", "tags")[:2] == [
        ("C", date(2015, 12, 31), []),
        ("a", date(2018, 2, 14), ["kind=hard"]),
    ]
    assert cells(made.read("queries"), "topic", "query_no", "text", "only_for") == [
        ("C", 1, "Who?", None),
        ("a", 1, "x", None),
        ("a", 2, "y", None),
        ("a", 1, "z", "pubmed"),
        ("typo", 1, "What?", None),
    ]
    assert cells(made.read("gold"), "topic") == ["a", "C"]
    assert "the gold's topic 'b'" in warnings(made)
    assert "no papers for topic 'typo'" in warnings(made)


@pytest.mark.parametrize("gold", ["pmid\n1\n", "query,pmid\nWhy?,1\n"])
def test_with_one_topic_the_column_may_be_left_out(stage, gold):
    assert cells(stage("topics: [{id: mine}]", gold).read("gold"), "topic") == ["mine"]


def test_a_topic_needs_no_query(stage):
    made = stage("", "12\n13\n")
    assert cells(made.read("queries"), "topic", "text") == [("1", "")]
    assert "If they are PMIDs, add `ids: pmid`" in warnings(made)


def test_a_strategy_is_kept_verbatim_and_its_curly_quotes_are_named(stage):
    strategy = "zinc[tiab]\r\n  AND “common cold”[mh]\r\n".encode("cp1252")
    made = stage("topics: [{id: a, queries: [{file: strategy}]}]", strategy=strategy)
    assert cells(made.read("queries"), "text", "verbatim") == [
        ("zinc[tiab]\n  AND “common cold”[mh]", True)
    ]
    assert "strategy, line 2: curly quotes" in warnings(made)


def test_a_sample_is_seeded_and_a_larger_one_holds_it(stage):
    gold = "topic,pmid\n" + "".join(f"{n},1\n" for n in range(50))

    def drawn(size, seed):
        made = stage(f"sample: {{topics: {size}, seed: {seed}}}", gold)
        assert f"a sample of {size} of 50 topics" in warnings(made)
        assert cells(made.read("gold"), "topic") == cells(made.read("topics"), "topic")
        return set(cells(made.read("topics"), "topic"))

    five = drawn(5, 1)
    assert len(five) == 5
    assert five < drawn(6, 1)
    assert five != drawn(5, 2)


@pytest.mark.parametrize(
    ("spec", "gold", "said"),
    [
        ("topics: [{id: 1.1}]", "topic,pmid\n1,5\n", "has topic '1.1', and the gold topic '1'"),
        ("topics: [{id: a}, {id: b}]", "pmid\n5\n", "Add a `topic` column"),
        ("topics: [{id: a}, {id: a}]", QUESTIONS, "lists topic 'a' twice"),
        ("topics: [{id: a, queries: [' ']}]", QUESTIONS, "has an empty query"),
        ("topics: [{id: a, queries: [{file: absent}]}]", QUESTIONS, "Cannot read"),
        ("cutoff: 03/04/2018", QUESTIONS, "line 2: `cutoff`: '03/04/2018' is ambiguous"),
    ],
)
def test_a_spec_that_does_not_fit_is_refused(stage, spec, gold, said):
    assert said in refusal(stage, spec, gold)


def test_a_spec_copied_from_a_web_page_is_read(stage):
    made = stage("topics:\n\xa0\xa0-\xa0id:\xa0a\n\xa0\xa0\xa0\xa0queries: [x]")
    assert cells(made.read("queries"), "topic", "text") == [("a", "x")]


def test_any_clef_review_is_three_lines(stage, monkeypatch):
    monkeypatch.setenv("BENCH_PIPELINE_SOURCES", str(shared("data")))
    made = stage(
        "gold: {source: clef-tar}\ntopic_files: {source: clef-tar}\n"
        "topics: [{id: CD011787}, {id: CD008760}]"
    )
    included = [topic for topic, grade in cells(made.read("gold"), "topic", "grade") if grade]
    assert included.count("CD011787") == 28
    assert made.read("gold")["pmid"].null_count == 0
    assert cells(made.read("topics"), "cutoff") == [date(2016, 8, 30), None]
    assert cells(made.read("queries"), "text") == cells(made.read("topics"), "title")
    assert warnings(made) == ""
