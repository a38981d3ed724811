import csv
import io
import json

import pytest

from bench_pipeline_tests.api.files import write_qrels, write_run
from bench_pipeline_tests.commands import bench


@pytest.fixture
def files(tmp_path):
    """On each of 50 topics `good` has the gold first and `poor` second, but for one it lacks."""
    topics = [f"q{number}" for number in range(50)]
    good = [(topic, "a", 1, 2) for topic in topics]
    poor = [row for topic in topics[1:] for row in [(topic, "x", 1, 2), (topic, "a", 2, 1)]]
    return (
        write_qrels(tmp_path / "qrels", {topic: {"a": 1} for topic in topics}),
        write_run(tmp_path / "good.trec", good),
        write_run(tmp_path / "poor.trec", poor),
    )


def test_json_with_neither_dagster_nor_pandas(files):
    flags = "-m", "mrr", "--json", "--per-topic", "--compare"
    done = bench("score", *files, *flags, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"numpy", "dagster", "pandas", "scipy", "httpx"} == {"numpy"}
    output = json.loads(done.stdout)
    key = {"system": "poor", "measure": "RR", "basis": "all"}
    assert (key | {"group": "all", "value": 0.49, "topics": 50}).items() <= output["results"][
        1
    ].items()
    assert key | {"topic": "q0", "value": 0} in output["per_topic"]
    (pair,) = output["comparisons"]
    assert [pair[name] for name in ("rival", "difference", "low", "high")] == [
        "poor",
        0.51,
        0.5,
        0.53,
    ]
    assert f"Warning: {output['warnings'][0]}" in done.stderr


def test_the_table_in_an_ascii_locale(files):
    done = bench("score", *files, "-m", "RR,ReadTo@1", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout.splitlines() == [
        "All gold",
        "system  topics      RR  ReadTo@1",
        "------  ------  ------  --------",
        "good        50  1.0000         1",
        "poor        50  0.4900         -",
        "- ReadTo@1 of poor: the share is not reached in 1 of 50 topics.",
    ]


def test_tables_for_a_paper(files):
    latex = bench("score", *files, "-m", "RR", "--table", "latex", "--focus", "poor").stdout
    assert r"poor & 50 & 0.4900 {[}0.4700, 0.5000{]} \\" in latex
    assert (
        r"RR & good & $-$0.5100 {[}$-$0.5300, $-$0.5000{]} & 50 & 0/0/50 & "
        r"\textless{}0.0001 & behind \\" in latex
    )
    _, poor = csv.DictReader(io.StringIO(bench("score", *files, "-mRR", "--table=csv").stdout))
    assert [poor[name] for name in ("value", "low", "high")] == ["0.49", "0.47", "0.5"]


def test_bad_input_exits_2_with_the_file_and_line(files):
    files[1].write_text("q0 Q0 a 1 1 tag\nq0 Q0 b 2 nan tag\n", encoding="utf-8")
    done = bench("score", *files, status=2)
    assert done.stdout == ""
    assert "good.trec, line 2: the score 'nan' is not a number" in done.stderr
