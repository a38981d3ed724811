import pytest

from bench_pipeline.report.sections.results import published_grids
from bench_pipeline_tests.two_files import TwoFiles


@pytest.mark.parametrize(
    ("keys", "group", "note"),
    [
        ({"sample": {"topics": 2}}, "all", "This run is a sample of 2 topics"),
        ({"topics": [{"id": "t1"}]}, "all", "This run has only the 1 topic that its spec lists"),
        ({"topics": [{"id": "t1"}]}, "topic=t1", None),
        ({"sample": {"topics": 9}}, "all", None),
        ({}, "all", None),
    ],
)
def test_a_published_mean_says_when_the_run_has_fewer_topics(tmp_path, keys, group, note):
    two = TwoFiles(tmp_path, topics=3)
    figure = {"system": "x", "measure": "P@2", "value": 0.5, "group": group}
    two.configure(published=[{"source": "Others", "figures": [figure]}], **keys)
    (grid,) = published_grids(two.scored())
    assert grid.notes[0].startswith(note) if note else not grid.notes
