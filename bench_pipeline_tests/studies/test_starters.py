from datetime import UTC, datetime

import pytest

from bench_pipeline.config.fields import BUILTIN
from bench_pipeline.config.project import STARTERS, Project
from bench_pipeline_tests.chain import run_chain


def run(folder, benchmark, until="metrics"):
    return run_chain(Project(folder), benchmark, datetime.now(UTC).date(), until=until)


def latest_year(partition):
    return max(partition.read("pool")["published"].to_pylist()).year


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_says_what_it_is(tmp_path, name):
    description = Project(tmp_path).benchmark(name).description
    assert "model-labelled: a demonstration, not evidence about any engine" in description


def test_the_golden_set_is_a_benchmark_cut_by_domain(tmp_path):
    partition = run(tmp_path, "starter-questions")
    # The 360 candidates, less the 17 near-duplicates.
    assert len(partition.read("resolved_gold")) == 343
    assert all(partition.read("cleaning")["duplicates"].to_pylist())
    means = partition.read("metrics").to_pylist()
    assert {row["system"] for row in means} == {"bm25", "bm25-titles"}
    topics = {row["group"]: row["topics"] for row in means}
    assert (topics["all"], topics["domain=speech"], len(topics)) == (38, 5, 8)


def test_the_review_shows_coverage_and_records_to_read(tmp_path):
    partition = run(tmp_path, "starter-review", ["metrics", "gold_status"])
    means = [row for row in partition.read("metrics").to_pylist() if row["basis"] == "all"]
    assert [row["value"] for row in means if row["measure"] == "Coverage"] == [10 / 12] * 2
    assert all(row["value"] >= 10 for row in means if row["measure"] == "ReadTo@0.8")
    statuses = partition.read("gold_status")["status"].to_pylist()
    assert sorted(statuses) == ["not_indexed"] * 4 + ["retrieved"] * 20


def test_the_reviews_cutoff_keeps_out_papers_that_its_queries_would_find(tmp_path):
    spec = (BUILTIN / "benchmarks" / "starter-review.yaml").read_text(encoding="utf-8")
    uncut = spec.replace("cutoff: 2008", "").replace("../starter", (BUILTIN / "starter").as_posix())
    specs = Project(tmp_path).specs
    specs.mkdir(parents=True)
    (specs / "uncut.yaml").write_text(uncut, encoding="utf-8")
    assert latest_year(run(tmp_path, "starter-review", "pool")) == 2008
    assert latest_year(run(tmp_path, "uncut", "pool")) > 2008
