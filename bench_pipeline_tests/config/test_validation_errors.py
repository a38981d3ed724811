import pytest

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.systems import SystemsFile
from bench_pipeline.config.yaml_file import load_model
from bench_pipeline.errors import suggestion
from bench_pipeline_tests.formats.writing import refusal, write

PROBLEMS = {
    "min_fill: 95": "`min_fill` must be at most 1; got 95.",
    "depth: 200000": "`depth` must be at most 100,000; got 200000.",
    "depth:": "`depth` must be a whole number; got nothing. Give it a value, or remove it.",
    "max_cost: $5": "`max_cost` must be a number; got '$5'.",
    "resolve: maybe": "`resolve` must be true or false; got 'maybe'.",
    "baseline: monday": "`baseline` must be a day, such as 2018-02-14; got 'monday'.",
    "cutoff_by: print": "`cutoff_by` must be 'publication' or 'entry'; got 'print'.",
    "systems: pubmed": "`systems` must be a list; got text. Put square brackets around it.",
    "measures: []": "`measures` must list at least 1; got 0.",
    "matches: 2018": "`matches` must be a path or a list; got 2018. Put quotes around it.",
    "topics: [{title: x}]": "`topics.id` is missing. Add it.",
    "notes: {path: a, encodin: b}": "unknown key 'notes.encodin'. Did you mean 'encoding'?",
}


@pytest.mark.parametrize("line", PROBLEMS)
def test_a_bad_value_gets_one_line_with_the_setting_and_the_value(tmp_path, line):
    path = write(tmp_path, f"gold: {{path: gold.csv}}\n{line}\n")
    assert refusal(load_model, Benchmark, path) == f"{path}, line 2: {PROBLEMS[line]}"


@pytest.mark.parametrize("setting", ["options", "tolerate", "timeout", "ids", "key_env"])
def test_a_key_in_the_wrong_place_is_not_repeated(tmp_path, setting):
    path = write(tmp_path, f"systems: {{a: {{kind: exa, {setting}: sk-{'a1' * 16}}}}}")
    message = refusal(load_model, SystemsFile, path)
    assert f"`systems.a.{setting}`" in message
    assert "a1a1" not in message


def test_a_suggestion_ignores_case_and_stays_short():
    assert suggestion("pmdi", ["PMID", "TITLE"]) == "Did you mean 'PMID'?"
    assert suggestion("zinc", map(str, range(1000, 2000))).endswith("1059 and 940 more.")
