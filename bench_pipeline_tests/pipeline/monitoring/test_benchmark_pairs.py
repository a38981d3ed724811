import json

import pytest
import yaml

from bench_pipeline import InputError
from bench_pipeline.config.project import Project
from bench_pipeline.pipeline.monitoring.benchmark_pairs import pair_benchmarks
from bench_pipeline.report.terminal.benchmark_pairs import pair_as_text
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.report.runs import DAY, finished, one_paper_each

TOPICS = [{"id": f"t{n}", "tags": {"age": "new" if n < 60 else "old"}} for n in range(120)]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """In the 60 topics tagged `age=new`, a paper of 2024 stands above the gold."""
    lists = {f"t{n}": [{"pmid": 2, "year": 2024}] * (n < 60) + [1] for n in range(120)}
    root = tmp_path_factory.mktemp("pairs")
    return finished(root, one_paper_each(120), {"a": lists}, measures=["RR"], topics=TOPICS)


def with_a_cutoff(first, name, **changes):
    spec = {"extends": "study", "cutoff": 2023, "topics": TOPICS[:9:-1], **changes}
    (first.project.root / f"data/benchmarks/{name}.yaml").write_text(yaml.safe_dump(spec))
    return run_chain(Project(first.project.root), name, DAY, until="comparisons", yes=True)


def test_two_benchmarks_are_paired_by_topic_overall_and_by_tag(first):
    pair = pair_benchmarks(first.partition, with_a_cutoff(first, "early"))
    columns = ("group", "topics", "before", "after", "difference", "family", "lead")
    assert [tuple(map(row.get, columns)) for row in (*pair.overall, *pair.by_tag)] == [
        ("all", 110, 85 / 110, 1, 25 / 110, 1, True),
        ("age=new", 50, 0.5, 1, 0.5, 2, True),
        ("age=old", 60, 1, 1, 0, 2, False),
    ]
    text = pair_as_text(pair)
    assert "Only the 110 topics that both have" in text
    assert "`cutoff`" in text
    printed = bench("diff", f"study:{DAY}", "early", "--json", "--project", first.project.root)
    assert json.loads(printed.stdout)["tag_comparisons"] == pair.by_tag


def test_benchmarks_with_no_measure_in_common(first):
    with pytest.raises(InputError, match=r"scored a on RR, and .* scored a on AP"):
        pair_benchmarks(first.partition, with_a_cutoff(first, "other", measures=["AP"]))
