"""What is said of database exports, which have no order and no inner steps."""

import re

from bench_pipeline.config.project import Project
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.terminal.explain import funnel_as_text
from bench_pipeline_tests.database_study import EXPORTS, run, start


def test_exports_are_explained_by_who_found_each_paper_and_have_no_top(tmp_path):
    start(tmp_path, exports=EXPORTS | {"central": "pmid,title\n8,Lead paint\n"})
    stored = StoredRun(Project(tmp_path), run(tmp_path, "report"))
    explained = funnel_as_text(stored)
    assert re.search(r"Never found +. +. +.\n", explained)
    assert re.search(r"Folate and stroke +found +. +.\n", explained)
    assert "`trace`" not in explained
    assert not stored.rows("worst_case")
    assert "What is judged" not in stored.report_path.read_text(encoding="utf-8")
