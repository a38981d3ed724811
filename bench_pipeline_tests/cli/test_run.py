"""`run`, `retry`, `list`, `diff` and `sql`, as a user types them."""

import json
import subprocess

import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.lake.lock import lock_partition
from bench_pipeline.report.terminal.listing import list_project
from bench_pipeline_tests.commands import COMMAND, bench
from bench_pipeline_tests.small_study import NAME, days_ago
from bench_pipeline_tests.stand_ins import PubMed, made_up, write_systems


def test_with_no_name_it_runs_the_starters_in_an_empty_folder(tmp_path):
    done = bench(
        "run", cwd=tmp_path, env={"PYTHONUTF8": "0", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    )
    for expected in ("starter-questions", "starter-review", "bm25-titles", "ReadTo@0.8", "Report:"):
        assert expected in done.stdout
    assert len((done.stdout + done.stderr).splitlines()) < 50
    assert done.stdout.endswith("`bench-pipeline browse`\n")
    assert "Taking today's partition" in done.stderr
    listed = json.loads(bench("list", "--json", cwd=tmp_path).stdout)
    assert [row["state"] for row in listed["partitions"]] == ["complete", "complete"]


def test_own_files_match_doi_hits_to_pmid_gold_through_pubmed(tmp_path):
    specs = tmp_path / "data/benchmarks"
    specs.mkdir(parents=True)
    spec = "gold: {path: included.csv}\nsystems: [mine]\nmeasures: [R@2, RR]\n"
    floors = "floors: {mine: {RR: 0.9}}\n"
    (specs / "own.yaml").write_text(spec + floors, encoding="utf-8")
    (specs / "included.csv").write_text("pmid\n1001\n1002\n1003\n1004\n", encoding="utf-8")
    hits = ["10.5555/made.9", "https://doi.org/10.5555/MADE.2", "doi:10.5555/made.1"]
    lines = [f"q Q0 {hit} {rank} {-rank} mine\n" for rank, hit in enumerate(hits, 1)]
    (tmp_path / "data/mine.trec").write_text("".join(lines), encoding="utf-8")
    with PubMed(made_up()) as pubmed:
        write_systems(tmp_path, {"mine": {"kind": "file", "path": "mine.trec"}}, [pubmed])
        done = bench("run", "own", "--json", "--per-topic", cwd=tmp_path, status=1)
    printed = json.loads(done.stdout)
    assert {row["measure"]: row["value"] for row in printed["results"]} == {"R@2": 0.25, "RR": 0.5}
    assert {row["run_date"] for row in printed["per_topic"]} == {str(days_ago(0))}
    assert "Floor broken: mine: RR is 0.5000" in done.stderr


@pytest.mark.parametrize(
    ("spec", "arguments", "message"),
    [
        ({}, ["smal"], "Did you mean 'small'?"),
        ({"dept": 5}, [NAME], "unknown key 'dept'. Did you mean 'depth'?"),
        ({"gold": {"path": "gone.csv"}}, [NAME], "gone.csv"),
        ({}, [NAME, "--systems", "engin"], "Did you mean 'engine'?"),
        ({}, [NAME, "--systems", "exa"], "EXA_API_KEY"),
        ({}, [NAME, "--date", "2025-01-01"], "--yes"),
    ],
)
def test_bad_input_is_refused_shortly_and_leaves_nothing(study, spec, arguments, message):
    study.configure(**spec)
    done = study.bench("run", *arguments, status=2)
    assert message in done.stderr
    assert len(done.stderr.splitlines()) <= 6
    assert study.engine.requests == []
    assert not list(study.root.rglob("*.parquet"))


def test_a_run_that_is_between_two_stages_is_listed_as_running(study):
    partition = study.chain(until="gold")
    with lock_partition(partition):
        (during,) = list_project(Project(study.root), partition.lake, NAME)["partitions"]
    (after,) = list_project(Project(study.root), partition.lake, NAME)["partitions"]
    assert (during["state"], after["state"]) == ("running", "missing")


@pytest.mark.full
def test_an_unreachable_service_fails_the_stage_and_retry_finishes_it(study):
    study.chain(until="coverage")
    study.engine.down()
    done = study.bench("run", NAME, status=1)
    assert "trying again" in done.stderr
    assert study.engine.url.removeprefix("http://") in done.stderr
    assert not list(study.partition().folder("hits").glob("*"))
    assert "hits failed" in study.bench("list").stdout
    study.engine.up()
    done = study.bench("retry")
    assert "from `hits`" in done.stderr
    assert "resolved_gold" not in done.stderr
    assert (len(study.searches()), study.engine.repeats) == (3, 0)
    assert "Nothing to retry" in study.bench("retry", NAME).stderr


def test_a_bad_key_gets_no_second_try(study):
    study.engine.key = "another"
    done = study.bench("run", NAME, status=1)
    assert "MACHINELIBRARY_API_KEY" in done.stderr
    assert "trying again" not in done.stderr


def test_diff_and_sql_read_the_stored_dates(study):
    study.chain(days_ago(1), until="metrics")
    study.drop([3])
    study.chain(until="metrics")
    printed = json.loads(study.bench("diff", NAME, days_ago(1), days_ago(0), "--json").stdout)
    assert [(p["gold_id"], p["change"]) for p in printed["papers"]] == [("pmid:1003", "left_index")]
    query = "select '=1+1' f, round(value, 2) v from metrics where measure = 'Coverage'"
    query += " order by run_date"
    assert study.bench("sql", query, "--format", "csv").stdout == "f,v\n'=1+1,1.0\n'=1+1,0.67\n"
    assert "show tables" in study.bench("sql", "from metric", status=2).stderr


def test_an_error_is_printed_without_control_characters_or_a_traceback(study):
    assert "no benchmark 'a [2Jb'" in study.bench("list", "a\x1b[2Jb", status=2).stderr
    (study.root / "data/lake/_partitions/benchmark=small/run_date=2025-01-01/memory.json").mkdir(
        parents=True
    )
    assert "memory.json. Check the" in study.bench("list", status=1).stderr


@pytest.mark.full
def test_a_full_disk_under_dagsters_history_is_named(study):
    resource = pytest.importorskip("resource")
    study.bench("run", NAME)
    done = subprocess.run(
        [*COMMAND, "run", NAME, "--project", study.root],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000)),
    )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "Check the free space" in done.stderr


@pytest.mark.full
def test_json_names_the_benchmark_that_failed_beside_the_results_of_the_others(study):
    study.engine.key = "another"
    printed = json.loads(study.bench("run", NAME, "starter-review", "--json", status=1).stdout)
    assert {row["benchmark"] for row in printed["results"]} == {"starter-review"}
    (failed,) = printed["failed"]
    assert (failed["benchmark"], "MACHINELIBRARY_API_KEY" in failed["error"]) == (NAME, True)
