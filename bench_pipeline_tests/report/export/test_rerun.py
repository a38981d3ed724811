import shlex
import subprocess

import pytest
import yaml

from bench_pipeline.config.project import Project
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.report.runs import (
    BEFORE_REPORT,
    DAY,
    exported,
    scored,
    texts_in,
    write_rows,
)
from bench_pipeline_tests.stand_ins import Engine, made_up
from bench_pipeline_tests.studies.projects import means


def prepared(folder):
    """Follow the README up to its last command, and give that one's arguments."""
    part = texts_in(folder)["README.md"].split("## Running it again")[1]
    *copying, command = part.split("```sh\n")[1].split("\n```")[0].splitlines()
    subprocess.run(" && ".join(copying), shell=True, check=True, cwd=folder)
    return shlex.split(command)[1:]


def again(folder):
    _, name, _, root = prepared(folder)
    project = Project(folder / root)
    return StoredRun(project, run_chain(project, name, DAY, yes=True))


def mean_again(folder, system, measure):
    _, name, _, root = prepared(folder)
    partition = run_chain(Project(folder / root), name, DAY, until="metrics", yes=True)
    return means(partition, system)[measure]


def values(run):
    return {
        (row["system"], row["group"], row["measure"]): row["value"]
        for row in run.scores.results
        if row["basis"] == "all"
    }


def test_own_gold_strategies_files_and_engines_give_the_same_scores(tmp_path):
    root = tmp_path / "mine"
    gold = [
        {"topic": "r", "pmid": 1001, "grade": 2, "study": "Eby 1984", "year": 2001},
        {"topic": "r", "pmid": 1003, "doi": "10.1000/b", "grade": 1, "study": "Eby 1984"},
        {"topic": "r", "title": "=Zinc lozenges for the common cold", "grade": 1},
        {"topic": "r", "pmid": 9, "grade": 0},
        {"topic": "=s", "id": "/home/ann/my memo.pdf", "grade": 1},
    ]
    lists = {
        "r:1": [9, {"doi": "10.1000/b"}, {"title": "Nothing like it"}],
        "r:2": [{"title": "=Zinc lozenges for the common cold"}, 9, 1001],
        "=s": [4, {"id": "/home/ann/my memo.pdf"}],
    }
    (root / "data/benchmarks").mkdir(parents=True)
    (root / "data/benchmarks/my strategy.txt").write_text("trial OR zinc", encoding="utf-8")
    topics = [
        {"id": "r", "queries": ["trial", {"file": "my strategy.txt"}], "tags": {"kind": "a"}},
        {"id": "=s", "queries": ["memo"], "cutoff": 2030, "tags": {"kind": "b"}},
    ]
    measures = ["R@2", "R@5", "nDCG@5", "StudyR@5", "Judged@3"]
    with Engine(made_up(), key="k") as engine:
        run = scored(
            root,
            gold,
            {"saved": lists},
            services={"own": engine},
            topics=topics,
            depth=3,
            measures=measures,
            schedule="0 6 * * *",
        )
    # The pool of r is 9, zinc, 1003, ...: one of three within 2, and the memo is second.
    assert run.means["saved", "R@2"]["value"] == pytest.approx((1 / 3 + 1) / 2)
    rerun = again(exported(run, tmp_path / "out"))
    assert values(rerun) == values(run)
    assert rerun.rows("queries") == run.rows("queries")
    assert rerun.spec.schedule is None


def test_a_built_in_benchmark_is_searched_anew_by_the_readme_s_own_command(tmp_path):
    project = Project(tmp_path / "mine")
    run = StoredRun(project, run_chain(project, "starter-review", DAY, until=BEFORE_REPORT))
    folder = exported(run, tmp_path / "out")
    assert yaml.safe_load(texts_in(folder)["systems.yaml"])["systems"]["bm25"] == {"kind": "bm25"}
    printed = bench(*prepared(folder), cwd=folder).stdout
    assert all(f"{run.means[name, 'R@10']['value']:.4f}" in printed for name in run.systems)


def test_a_corpus_of_ones_own_stays_out_and_its_system_is_replayed(tmp_path):
    titles = ["zinc PRIVATE", "zinc trial report", "zinc PRIVATE trial report again"]
    papers = [{"id": n, "title": title} for n, title in enumerate(titles, start=1)]
    write_rows(tmp_path / "mine/data/benchmarks/corpus.csv", papers)
    gold = [{"topic": "t", "query": "zinc", "id": 2}]
    run = scored(
        tmp_path / "mine", gold, systems=["bm25"], corpus={"path": "corpus.csv"}, measures=["RR"]
    )
    folder = exported(run, tmp_path / "out")
    assert not any("PRIVATE" in text for text in texts_in(folder).values())
    assert "leaves out `corpus`" in texts_in(folder)["README.md"]
    assert mean_again(folder, "bm25", "RR") == 0.5


def test_withheld_gold_is_asked_for_and_then_runs(tmp_path):
    gold = [{"topic": "t", "query": "zinc", "pmid": 2}]
    run = scored(tmp_path / "mine", gold, {"a": {"t": [1, 2]}}, redistribute=False)
    folder = exported(run, tmp_path / "out")
    assert "in place of `FILE-OF-GOLD`" in texts_in(folder)["README.md"]
    given = str(tmp_path / "mine/data/benchmarks/gold.csv")
    spec = texts_in(folder)["spec.yaml"].replace("FILE-OF-GOLD", given)
    (folder / "spec.yaml").write_text(spec, encoding="utf-8")
    assert mean_again(folder, "a", "RR") == 0.5
