from datetime import date

import pytest

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.systems import SystemsFile
from bench_pipeline.config.yaml_file import load_model
from bench_pipeline.errors import InputError

GOLD = "gold: {path: gold.csv}\n"


def load(tmp_path, text, model=Benchmark, encoding="utf-8"):
    path = tmp_path / "spec.yaml"
    path.write_bytes(text.encode(encoding))
    return load_model(model, path)


def test_paths_are_relative_to_the_file_and_defaults_are_the_documented_ones(tmp_path):
    spec = load(tmp_path, GOLD)
    assert spec.gold.path == tmp_path / "gold.csv"
    assert (spec.min_fill, spec.resolve, spec.coverage, spec.max_cost) == (0, True, True, 5)


@pytest.mark.parametrize("written", ["007", "2101.00010", "1.10", "1.1", "12", "1e3", "no", "1:30"])
def test_ids_stay_as_written(tmp_path, written):
    assert load(tmp_path, f"{GOLD}topics:\n  - id: {written}\n").topics[0].id == written


def test_numbers_in_options_are_numbers(tmp_path):
    text = "systems:\n  a: {kind: bm25, options: {b: 0.40, n: 3, on: true, id: 007}}\n"
    options = load(tmp_path, text, SystemsFile).systems["a"].options
    assert options == {"b": 0.4, "n": 3, "on": True, "id": "007"}


@pytest.mark.parametrize(
    ("written", "meant"), [("2018", 2018), ("'2018'", 2018), ("2018-02-14", date(2018, 2, 14))]
)
def test_a_cutoff_is_a_year_or_a_day(tmp_path, written, meant):
    assert load(tmp_path, f"{GOLD}cutoff: {written}\n").cutoff == meant


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_read_the_same(tmp_path, encoding):
    text = f"title: Sjögren’s\r\n{GOLD}"
    assert load(tmp_path, text, encoding=encoding).title == "Sjögren’s"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{GOLD}dept: 5\n", "line 2: unknown key 'dept'. Did you mean 'depth'?"),
        (f"{GOLD}topics:\n  - id: a\n    querys: [x]\n", "line 4: .*Did you mean 'queries'?"),
        ("title: x\n", "`gold` is missing"),
        ("gold: gold.csv\n", "line 1: `gold` must be keys and values, such as {path"),
        (f"{GOLD}depth: 5\ndepth: 6\n", "line 3: 'depth' is given twice"),
        (f"{GOLD}depth: many\n", "line 2: `depth` must be a whole number; got 'many'"),
        (f"{GOLD}cutoff: 03/04/2018\n", "line 2: .*03/04/2018"),
        (f"{GOLD}title: a: b\n", "line 2: not valid YAML"),
        (f"{GOLD}systems: [a/b]\n", "'a/b' cannot be a name"),
        (f"{GOLD}schedule: daily\n", "line 2: .*cron line"),
        ("a: &a [*a]\n", "passes the limit"),
        ("a: " + "[" * 5000 + "]" * 5000, "passes the limit"),
    ],
    ids=range(12),
)
def test_errors_give_the_line_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


def test_aliases_work_until_they_multiply(tmp_path):
    text = "systems:\n  a: &base {kind: bm25, revision: r1}\n  b: {<<: *base, revision: r2}\n"
    merged = load(tmp_path, text, SystemsFile).systems["b"]
    assert (merged.kind, merged.revision) == ("bm25", "r2")
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, 10)]
    with pytest.raises(InputError, match="aliases expanded"):
        load(tmp_path, "\n".join(["l0: &l0 [x]", *levels]))
