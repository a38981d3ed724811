import json

import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.pipeline.monitoring.step_changes import step_changes
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.faulty_engine import FAULTS, NAME, FaultyProject, Ranks
from bench_pipeline_tests.small_study import days_ago


@pytest.fixture
def faulty(tmp_path):
    return FaultyProject(tmp_path)


def run(faulty, days):
    return run_chain(Project(faulty.root), NAME, days_ago(days), until=["metrics", "losses"])


def counts(rows):
    columns = ("present_before", "present_after", "lost_before", "lost_after")
    return {row["channel"] or row["step"]: tuple(row[name] for name in columns) for row in rows}


def test_diff_shows_the_step_and_the_channel_that_changed(faulty, monkeypatch):
    faulty.configure(trace="all")
    run(faulty, 2)
    monkeypatch.setitem(FAULTS, 1, Ranks(1, None, 14, 14, "fusion"))
    run(faulty, 1)
    command = ("diff", NAME, "--project", faulty.root)
    assert counts(json.loads(bench(*command, "--json").stdout)["steps"]) == {
        "stored": (6, 6, 1, 1),
        "embedded": (5, 5, 1, 1),
        "retrieved": (3, 3, 1, 1),
        "words": (2, 2, None, None),
        "vectors": (2, 1, None, None),
        "fusion": (2, 1, 1, 2),
        "reranked": (2, 1, 1, 1),
    }
    lines = [" ".join(line.split()) for line in bench(*command).stdout.splitlines()]
    assert "mine retrieved: vectors 2 1 -1 – – –" in lines
    assert "mine fusion 2 1 -1 1 2 +1" in lines


def test_counts_of_only_the_missed_topics_are_withheld(faulty):
    found = counts(step_changes(run(faulty, 2), run(faulty, 1), ["mine"]).rows)
    assert (found["fusion"], found["words"]) == ((None, None, 1, 1), (None,) * 4)


def test_funnels_of_another_cutoff_or_of_one_date_alone_are_not_compared(faulty):
    first = run(faulty, 3)
    faulty.configure(measures=["R@5"])
    rows, (note,) = step_changes(first, run(faulty, 2), ["mine"])
    assert (rows, "the cutoff" in note) == ([], True)
    faulty.configure(trace="none")
    rows, (note,) = step_changes(first, run(faulty, 1), ["mine"])
    assert (rows, f"not traced on {days_ago(1)}" in note) == ([], True)
