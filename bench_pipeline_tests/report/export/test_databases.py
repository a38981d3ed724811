from datetime import datetime

import openpyxl

from bench_pipeline.config.project import Project
from bench_pipeline.formats.detection import read_records
from bench_pipeline.report.export.folder import write_export
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline_tests.database_study import EXPORTS, run, start
from bench_pipeline_tests.formats.writing import cells
from bench_pipeline_tests.report.runs import BEFORE_REPORT


def exported(folder, **study):
    start(folder, **study)
    write_export(PublicRun(Project(folder), run(folder, BEFORE_REPORT)), folder / "out")
    book = openpyxl.load_workbook(folder / "out/search-summary.xlsx")
    return book, {sheet.title: list(sheet.values) for sheet in book}


def test_the_workbook_the_records_and_the_report_agree(tmp_path):
    book, sheets = exported(tmp_path)
    _, embase, _, _, together = sheets["Search summary"]
    assert embase == (
        "embase",
        "Ovid",
        datetime.fromisoformat("2020-01-02"),
        5,
        4,
        2,
        2,
        1,
        4,
        0.5,
        0.5,
        2,
    )
    assert together == ("all together", None, None, 10, 6, None, 3, None, 4, 0.75, 0.5, 2)
    assert [count for _, count in sheets["PRISMA"][1:]] == [10, 5, 3, 2, 4, 0, 6]
    grid = sheets["Studies by database"]
    assert grid[1] == ("review", "Never found", "4", None, None, None, None, 0)
    assert ("review", "=Zinc for colds", "1", "10.1000/a", "yes", "yes", None, 2) in grid
    assert not [cell for page in book for row in page for cell in row if cell.data_type == "f"]

    ris = tmp_path / "out/deduplicated.ris"
    records = cells(read_records(ris, "run").table, "pmid", "doi", "author", "journal")
    assert (len(records), records[0]) == (6, ("1", "10.1000/a", "Ames B", "Lancet"))
    assert ris.read_text("utf-8").count("KW  - Source: medline") == 3
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "Together the 3 searches found 3 of 4 relevant papers. Of 10 records" in page
    assert "every study that was found (3 of 4) is embase + central." in page
    assert (tmp_path / "out/charts/record-overlap.svg").exists()


def test_gold_that_may_not_be_shared_leaves_only_the_counts(tmp_path):
    _, sheets = exported(tmp_path, more="redistribute: false\n")
    assert sheets["Search summary"][1][3:6] == (5, 4, 2)
    files = [path.read_bytes() for path in (tmp_path / "out").rglob("*.*")]
    assert not [text for text in (str(sheets).encode(), *files) if b"Zinc" in text]
    assert not (tmp_path / "out/deduplicated.ris").exists()


def test_private_addresses_and_paths_stay_out(tmp_path):
    own = f"title,url\nSee {tmp_path}/notes.txt,http://wiki.corp/7\n"
    _, sheets = exported(tmp_path, exports=EXPORTS | {"own": own})
    text = str(sheets) + (tmp_path / "out/deduplicated.ris").read_text("utf-8")
    assert "Source: own" in text
    assert "Warning: Some hits have no identifier" in str(sheets["Notes"])
    assert "wiki.corp" not in text
    assert tmp_path.name not in text


def test_with_no_gold_only_the_records_are_summarised(tmp_path):
    _, sheets = exported(tmp_path, gold=None)
    assert list(sheets) == ["Search summary", "PRISMA", "Overlap", "Notes"]
    assert sheets["Search summary"][-1] == ("all together", None, None, 10, 6, None)
    report = (tmp_path / "out/report.md").read_text(encoding="utf-8")
    assert "removing 4 duplicates leaves 6 to screen" in report
    assert "included" not in report.lower()
