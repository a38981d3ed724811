import io
from contextlib import redirect_stdout
from datetime import date

import pytest

from bench_pipeline.cli.init import init as init_command
from bench_pipeline.config.project import Project
from bench_pipeline.pipeline.gold_inputs import read_inputs
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.formats.writing import cells, refusal, write


def command(folder, name="mine", **flags):
    with redirect_stdout(io.StringIO()) as said:
        init_command(name, project=folder, **flags)
    return said.getvalue()


def init(folder, gold, **flags):
    return command(folder, gold=write(folder, gold, "my gold #1.csv"), **flags)


def inputs(folder):
    project = Project(folder)
    return read_inputs(project, project.benchmark("mine"), print)


def test_init_says_what_it_read_and_what_it_could_not_use(tmp_path):
    gold = "pmid;doi;title;author\n1;10.1000/a;;A\n;10.1000/A;;A\n2;;;B\n2;;;B\n"
    gold += ";;Zinc;C\n;;;D\n1,2E+07;;;E\n"
    write(tmp_path, gold, "included.csv")
    said = bench("init", "mine", "--gold", "included.csv", "--query", "zinc", cwd=tmp_path).stdout
    assert "Read 3 papers in 1 topic" in said
    assert "Identifiers: 2 PMIDs, 1 DOI, 1 with only a title" in said
    assert "Duplicates, counted once: 2 (line 5, line 3)" in said
    assert "With only a title (line 6), a paper" in said
    assert "lines 7, 8: no usable identifier" in said
    assert "Fix before a run:\n  included.csv, line 8: the pmid '1,2E+07' is in scientific" in said
    assert (tmp_path / "data" / "benchmarks" / "mine.yaml").exists()


def test_the_spec_holds_the_queries_as_typed(tmp_path):
    queries = ['"zinc"[tiab]: #1', "- yes", "007", "{a}\nsystems: [exa]", "naïve \\ \x85 x"]
    init(tmp_path, "12\n13\n", queries=queries, cutoff="14/02/2018", ids="PMID")
    made = inputs(tmp_path)
    assert cells(made.queries, "text") == queries
    assert cells(made.topics, "topic", "cutoff") == [("mine", date(2018, 2, 14))]
    assert cells(made.gold, "pmid") == ["12", "13"]


def test_a_gold_with_questions_needs_no_topics_in_the_spec(tmp_path):
    assert "no queries yet" not in init(tmp_path, "topic,query,pmid\na,Why?,1\nb,How?,2\n")
    assert cells(inputs(tmp_path).queries, "text") == ["Why?", "How?"]


def test_init_points_out_what_is_still_to_do(tmp_path):
    said = init(tmp_path, "topic,id\n01,5\n02,6\n")
    assert "no queries yet" in said
    assert "set `ids: pmid`" in said
    assert cells(inputs(tmp_path).topics, "topic") == ["01", "02"]


@pytest.mark.parametrize(("paper", "told"), [("D1", True), ("7", True), ("PMID:1", False)])
def test_init_says_when_the_default_systems_cannot_find_the_gold(tmp_path, paper, told):
    said = init(tmp_path, f"401 0 {paper} 1\n")
    assert ("only document ids" in said) == told
    assert ("If they are not PMIDs" in said) == (paper == "7")


@pytest.mark.parametrize("suffix", ["yaml", "yml"])
def test_init_never_overwrites(tmp_path, suffix):
    spec = write(tmp_path, "precious", f"data/benchmarks/mine.{suffix}")
    assert "already exists" in refusal(init, tmp_path, "pmid\n1\n")
    assert spec.read_bytes() == b"precious"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"name": "../up"}, "cannot be a name"),
        ({"name": "a...b"}, "cannot be a name"),
        ({"cutoff": "soon"}, "--cutoff: 'soon' is not a cutoff"),
        ({"cutoff": "03/04/2018"}, "is ambiguous"),
        ({"ids": "pmids"}, "Did you mean 'pmid'"),
        ({"queries": ["zinc"]}, "The gold has 2 topics"),
    ],
)
def test_bad_arguments_write_nothing(tmp_path, options, said):
    assert said in refusal(init, tmp_path, "topic,pmid\na,1\nb,2\n", **options)
    assert not (tmp_path / "data").exists()


def test_questions_alone_make_a_spec_to_be_judged(tmp_path):
    said = command(tmp_path, topics=write(tmp_path, "a\tWhy?\nb\tHow?\n"))
    assert "bench-pipeline judge mine" in said
    assert cells(inputs(tmp_path).queries, "topic", "text") == [("a", "Why?"), ("b", "How?")]
    spec = Project(tmp_path).benchmark("mine")
    assert (spec.has_gold, spec.judgments.name) == (False, "mine-judged.csv")


def test_queries_alone_are_one_topic(tmp_path):
    command(tmp_path, queries=["zinc", "iron"])
    assert cells(inputs(tmp_path).queries, "topic", "text") == [("mine", "zinc"), ("mine", "iron")]


def test_qrels_take_their_questions_from_a_file_of_topics(tmp_path):
    said = init(tmp_path, "b 0 d1 1\n", topics=write(tmp_path, "a\tWhy?\nb\tHow?\n"))
    assert "no queries yet" not in said
    assert cells(inputs(tmp_path).queries, "topic", "text") == [("b", "How?")]


def test_a_start_without_gold_that_cannot_run_writes_nothing(tmp_path):
    topics = write(tmp_path, "a\tWhy?\n")
    assert "nothing to start from" in refusal(command, tmp_path)
    assert "Add --gold FILE" in refusal(command, tmp_path, topics=topics, tags=["kind"])
    assert "no topic in common" in refusal(init, tmp_path, "b 0 d1 1\n", topics=topics)
    assert not (tmp_path / "data").exists()


def test_the_encoding_holds_for_exports_too(tmp_path):
    export = write(tmp_path, "pmid,title\n1,Цинк при простуде у детей\n".encode("cp1251"))
    said = init(tmp_path, "pmid\n1\n", exports=[f"elibrary={export}"], encoding="cp1251")
    assert "garbled" not in said
    assert Project(tmp_path).system("elibrary").encoding == "cp1251"
