"""Each run finds one of the two gold papers, which only their titles identify."""

import json

import pytest

import bench_pipeline
from bench_pipeline.api.run import prepare
from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.formats.writing import refusal, write

ZINC, TYPHOID = "Лечение простуды цинком у детей", "Вакцина против брюшного тифа"
GOLD, RUN = f"title,year\n{ZINC},2015\n{TYPHOID},2016\n", f"title\n{ZINC}\n"


def values(done, measure):
    return values_in(json.loads(done.stdout)["results"], measure)


def values_in(rows, measure):
    wanted = (row for row in rows if (row["measure"], row["basis"]) == (measure, "all"))
    return {row["system"]: row["value"] for row in wanted}


@pytest.mark.parametrize("saved", [("cp1251", "utf-8"), ("utf-8", "cp1251"), ("utf-16", "cp1251")])
def test_score_reads_a_mix_of_the_named_encoding_and_unicode(tmp_path, saved):
    gold = write(tmp_path, GOLD.encode(saved[0]), "gold.csv")
    run = write(tmp_path, RUN.encode(saved[1]), "run.csv")
    command = "score", gold, run, "--unranked", "-m", "SetR", "--json"
    assert "--encoding" in bench(*command, status=2).stderr
    assert values(bench(*command, "--encoding", "cp1251"), "SetR") == {"run": 0.5}


def test_score_reads_trec_text_in_a_named_encoding(tmp_path):
    gold = write(tmp_path, "простуда 0 a 1\nпростуда 0 b 1\n", "qrels")
    run = write(tmp_path, "простуда Q0 a 1 1 tag\n".encode("cp1251"), "run")
    done = bench("score", gold, run, "-m", "R@10", "--json", "--encoding", "windows-1251")
    assert values(done, "R@10") == {"run": 0.5}


def test_an_unknown_encoding_is_refused_before_any_file_is_read(tmp_path):
    said = "'cp9999' is not an encoding"
    assert said in refusal(bench_pipeline.score, "absent", "absent", encoding="cp9999")
    done = bench("init", "a", "--gold", "absent", "--encoding", "cp9999", cwd=tmp_path, status=2)
    assert said in done.stderr


def test_init_writes_the_encoding_into_the_spec(tmp_path):
    write(tmp_path, GOLD.encode("cp1251"), "gold.csv")
    done = bench("init", "mine", "--gold", "gold.csv", "--encoding", "cp1251", cwd=tmp_path)
    assert "Read 2 papers" in done.stdout
    assert Project(tmp_path).benchmark("mine").gold.encoding == "cp1251"


SPEC = """
gold: {path: gold.csv, encoding: cp1251}
corpus: {path: corpus.csv, encoding: koi8_r}
topic_files: {path: topics.tsv, encoding: cp866}
notes: {path: notes.csv, encoding: cp1251}
topics:
  - {id: t, wordings: {words: [{file: strategy.txt, encoding: cp1251}]}}
systems: [export, bm25, words]
measures: [R@1]
resolve: false
"""
SYSTEMS = "systems: {export: {kind: file, path: run.csv, encoding: koi8_r}, words: {kind: bm25}}"


def test_every_file_of_a_benchmark_takes_an_encoding(tmp_path):
    for name, content in {
        "systems.yaml": SYSTEMS,
        "run.csv": RUN.encode("koi8_r"),
        "benchmarks/b.yaml": SPEC,
        "benchmarks/gold.csv": GOLD.encode("cp1251"),
        "benchmarks/corpus.csv": GOLD.encode("koi8_r"),
        "benchmarks/topics.tsv": "t\tлечение простуды\n".encode("cp866"),
        "benchmarks/strategy.txt": "вакцина против".encode("cp1251"),
        "benchmarks/notes.csv": f"title,note\n{TYPHOID},Статья отозвана\n".encode("cp1251"),
    }.items():
        write(tmp_path / "data", content, name)
    project = Project(tmp_path)
    # What `run` checks before it starts reads files too.
    day = prepare(project, "b", None, RunOptions()).run_date
    rows = run_chain(project, "b", day).read("metrics").to_pylist()
    assert values_in(rows, "R@1") == {"export": 0.5, "bm25": 0.5, "words": 0.5}
    notes = bench("sql", "select distinct note from gold_status", cwd=tmp_path)
    assert "Статья отозвана" in notes.stdout
