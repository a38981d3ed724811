"""What any release stored must open, whole, in this one."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import httpx
import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.graph import GRAPH, lake_of
from bench_pipeline.lake.columns import SYSTEM
from bench_pipeline.lake.partition import Lake
from bench_pipeline.lake.record import FORMAT_VERSION
from bench_pipeline.lake.run_state import RunState
from bench_pipeline.lake.stages import Graph, Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.lake.views import query_lake
from bench_pipeline.pipeline.partition_run.status import stages_to_retry
from bench_pipeline.site.server import listen, serving
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.orchestration.servers import dagster_ui
from bench_pipeline_tests.promises.stored_project import DAY
from bench_pipeline_tests.small_study import NAME

STORED = sorted(Path(__file__).parent.glob("*.zip"))
# The engine has the four gold papers at ranks 1, 2 and 4, and lacks the last. BM25 has two.
MEANS = {
    ("engine", "R@2"): 2 / 4,
    ("engine", "RR"): (1 + 1 / 2 + 1 / 4) / 4,
    ("engine", "Coverage"): 3 / 4,
    ("bm25", "R@2"): 2 / 4,
    ("bm25", "RR"): 2 / 4,
    ("bm25", "Coverage"): 2 / 4,
}


@pytest.fixture(params=STORED, ids=lambda path: path.stem)
def project(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return Project(tmp_path)


def means(project):
    rows, warnings = query_lake(lake_of(project), "from metrics where basis = 'all'")
    assert warnings == []
    return {(row["system"], row["measure"]): row["value"] for row in rows.to_pylist()}


def test_the_present_format_is_among_them():
    assert f"format-{FORMAT_VERSION}" in [path.stem for path in STORED]


def test_its_lake_is_current_and_can_be_reported_and_exported(project):
    assert stages_to_retry(project, lake_of(project).partition(NAME, DAY)) == []
    assert means(project) == MEANS
    bench("report", NAME, cwd=project.root)
    bench("export", NAME, cwd=project.root)


def test_it_is_scored_on_other_measures_with_no_key_and_no_service(project):
    spec = project.specs / f"{NAME}.yaml"
    spec.write_text(spec.read_text("utf-8").replace("R@2", "R@4"), "utf-8")
    shutil.rmtree(project.data / "journal")
    run_chain(project, NAME, DAY)
    assert (means(project)["engine", "R@4"], means(project)["bm25", "R@4"]) == (3 / 4, 2 / 4)


def test_fingerprints_that_were_stored_as_sources_are_read(tmp_path):
    shutil.unpack_archive(STORED[1], tmp_path)
    partition = lake_of(Project(tmp_path)).partition(NAME, DAY)
    for stored in (partition.record("hits"), RunState.load(partition)):
        assert set(stored.system_fingerprints) == {"engine", "bm25"}


def test_the_site_shows_its_scores_report_and_topics(project):
    with serving(project, listen(0)) as address, httpx.Client(base_url=address) as site:
        run = f"/benchmarks/{NAME}/{DAY}"
        assert "0.4375" in site.get("/").text
        assert "0.4375" in site.get(f"{run}/report").text
        # Against BM25's RR, the engine is 1/2 behind on t2 and 1/4 ahead on t3.
        by_loss = re.findall(r"topic\?id=(\w+)", site.get(f"{run}/topics?measure=RR").text)
        assert by_loss == ["t2", "t1", "t4", "t3"]
        assert "question q3" in site.get(f"{run}/topic?id=t3").text


@pytest.mark.full
def test_the_ui_materializes_the_first_release_s_assets_and_plots_its_scores(tmp_path):
    shutil.unpack_archive(STORED[0], tmp_path)
    released = [name for name, table in GRAPH.tables.items() if table.since == 1]
    with dagster_ui(tmp_path) as ui:
        ui.backfill([f"{NAME}|{DAY}"], [name for name in released if name in GRAPH.stages])
        assert ui.ended(1)["status"] == "SUCCESS"
        assert ui.plotted(["scores", NAME], "engine RR") == {str(DAY): MEANS["engine", "RR"]}
    assert means(Project(tmp_path)) == MEANS


def test_its_journal_and_caches_make_the_lake_again_with_no_key_and_no_service(project):
    shutil.rmtree(project.lake)
    partition = run_chain(project, NAME, DAY)
    assert means(project) == MEANS
    assert set(partition.read("resolved_gold")["resolution"].to_pylist()) == {"resolved"}
    searches = partition.read("searches", system="engine")
    assert searches["replayed"].to_pylist() == searches["requests"].to_pylist() == [1] * 4


def test_tables_and_stages_added_later_are_empty_until_it_is_run_again(project):
    def added(name):
        return Table(name, "", [SYSTEM], since=FORMAT_VERSION + 1)

    *earlier, report = GRAPH.stages.values()
    new = Stage(make=dict, purpose="", code_version=1, writes=[added("new"), added("its_second")])
    report = replace(report, writes=[*report.writes, added("extra")], after=("new",))
    partition = Lake(project.lake, Graph(*earlier, new, report)).partition(NAME, DAY)
    assert stages_to_retry(project, partition) == []
    assert len(partition.read("gold_status")) == 8
    assert [len(partition.read(name)) for name in ("new", "its_second", "extra")] == [0, 0, 0]
    partition.path("report").unlink()
    partition.clear_cache()
    assert {"new", "report"} <= set(stages_to_retry(project, partition))
