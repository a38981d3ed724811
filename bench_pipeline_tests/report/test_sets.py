"""What is said of database exports, which have no order and no inner steps."""

import re

from bench_pipeline.config.project import Project
from bench_pipeline.report.export.ris import missed_as_ris
from bench_pipeline.report.sections.finding import finding
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.terminal.explain import funnel_as_text, topic_as_text
from bench_pipeline.report.terminal.run import run_text
from bench_pipeline.report.topic_view import topic_view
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

    # Of the four papers, embase has Zinc and Folate, and medline has Zinc and Iron.
    report = stored.report_path.with_suffix(".md").read_text(encoding="utf-8")
    assert finding(stored)[1] == (
        "The search of embase found 2 (50.0%), with 1 that no other found. "
        "The search of medline found 2 (50.0%), with 1 that no other found. "
        "The search of central found 0 (0.0%), with 0 that no other found."
    )
    printed, topic = run_text(stored, False), topic_as_text(stored, topic_view(stored, "review"))
    assert "  pmid:4  Never found\n    not found in the export\n" in printed
    assert re.search(r"Folate and stroke +1 +found\b", topic)
    assert "in no order" in topic
    assert "rank" not in topic.lower()
    for text in (report, explained, printed, topic, b"".join(missed_as_ris(stored)).decode()):
        assert "not found in the export" in text
        assert not re.search(
            "rival|coverage unknown|probed|of the query|Frozen queries|Query:", text
        )
