import re
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pytest

from bench_pipeline.formats.judgments import read_judgments
from bench_pipeline.formats.matches import read_answers
from bench_pipeline.report.tables.sheets import Sheet, is_filled_in, write_sheets
from bench_pipeline_tests.formats.writing import cells, gold_in, refusal

GRADES = [["topic", "pmid", "grade"], ["q", 1, None], ["q", 2, 1], ["q", 3, 0]]


def workbook(folder, rows, stated_size=None):
    """Some programs state a size for the sheet that is smaller than what it holds."""
    book, path = openpyxl.Workbook(), folder / "sheet.xlsx"
    for row in rows:
        book.active.append(row)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            size = f'<dimension ref="{stated_size}"'.encode()
            archive.writestr(
                name, re.sub(rb'<dimension ref="[^"]*"', size, data) if stated_size else data
            )
    return path


def test_judgments_past_a_sheets_stated_size_are_read(tmp_path):
    read = read_judgments([workbook(tmp_path, GRADES, "A1:C3")])
    assert cells(read.rows, "pmid", "grade") == [("2", 1), ("3", 0)]


@pytest.mark.parametrize("grade", [1, "=1+0"])
def test_an_answer_past_a_sheets_stated_size_is_never_overwritten(tmp_path, grade):
    sheet = Sheet(
        "Papers", pa.table({"topic": ["q"], "pmid": ["1"], "grade": [None]}), {"grade": []}
    )
    assert not is_filled_in(workbook(tmp_path, GRADES[:2], "A1:C2"), sheet)
    assert is_filled_in(workbook(tmp_path, [*GRADES[:2], ["q", 2, grade]], "A1:C2"), sheet)


def test_a_document_that_is_no_workbook_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "judged.ods", "w") as archive:
        archive.writestr("content.xml", "")
    assert "is an OpenDocument file" in refusal(read_judgments, [tmp_path / "judged.ods"])


def test_a_gold_column_with_no_heading_is_noticed_in_a_workbook_as_in_csv(tmp_path):
    rows = [["pmid", "title"], [1, "Zinc", "include"], [2, "Iron", "exclude"]]
    saved = workbook(tmp_path, rows).read_bytes(), "pmid,title,\n1,Zinc,include\n2,Iron,exclude\n"
    for content in saved:
        (warning,) = gold_in(tmp_path, content).warnings
        assert "the column 'column 3' was not read" in warning


@pytest.mark.parametrize("topic", ["'90s trials", "=zinc", "-1 allele"])
def test_a_topic_comes_back_from_a_review_sheet_as_it_was_written(tmp_path, topic):
    row = {"same_paper": "yes", "topic": topic, "gold_key": "pmid:1", "other_key": "pmid:2"}
    paths = write_sheets(tmp_path / "matches.csv", Sheet("Matches", pa.Table.from_pylist([row])))
    assert [answer.topic for answer in read_answers(paths)] == [topic]


def test_a_run_does_not_import_openpyxl():
    code = (
        "import sys, bench_pipeline.api.run, bench_pipeline.graph; exit('openpyxl' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
