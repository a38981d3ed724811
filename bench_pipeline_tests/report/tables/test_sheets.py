import csv
from datetime import date

import openpyxl
import pyarrow as pa
import pytest

from bench_pipeline import InputError
from bench_pipeline.formats.gold import read_gold
from bench_pipeline.report.tables.sheets import Sheet, write_sheets

PAPERS = pa.table(
    {
        "id": ["007", "12345678901234567890"],
        "arxiv": ["2101.00010", None],
        "title": ["=1+1", "Côte\x07d'Ivoire"],
        "recall": [0.5, float("nan")],
        "published": [date(2020, 2, 3), None],
        "found": [True, False],
    }
)
TO_FILL = Sheet("Pairs", pa.table({"title": ["Zinc"], "same": [None]}), {"same": ["yes", "no"]})


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    path = tmp_path / "out.xlsx"
    papers = Sheet("Papers: a/b", PAPERS, number_formats={"recall": "0%"})
    assert write_sheets(path, papers, TO_FILL) == [path]
    first, second = openpyxl.load_workbook(path).worksheets
    assert [cell.value for cell in first[2]][:4] == ["007", "2101.00010", "=1+1", 0.5]
    assert [cell.data_type for cell in first[2]] == list("sssnds")
    assert [cell.value for cell in first[3]][2:] == ["Côte d'Ivoire", None, None, "no"]
    assert (first.title, first.freeze_panes, first["D2"].number_format) == (
        "Papers  a b",
        "A2",
        "0%",
    )
    assert second.data_validations.dataValidation[0].formula1 == '"yes,no"'


def test_csv_has_a_file_a_sheet_and_no_formula(tmp_path):
    files = write_sheets(tmp_path / "out.csv", Sheet("Papers", PAPERS), TO_FILL)
    assert [file.name for file in files] == ["out.csv", "out-pairs.csv"]
    rows = list(csv.reader(files[0].read_text("utf-8-sig").splitlines()))
    assert rows[1] == ["'007", "'2101.00010", "'=1+1", "0.5", "2020-02-03", "yes"]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_identifiers_are_read_back_as_they_were(tmp_path, name):
    ids = PAPERS.select(["id", "arxiv"])
    gold = read_gold(write_sheets(tmp_path / name, Sheet("Papers", ids))).judgments
    assert gold.select(["doc_id", "arxiv"]).columns == ids.columns


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize("work", [{"same": ["no"]}, {"same": [None], "my notes": ["ask"]}])
def test_only_an_unfilled_sheet_is_replaced(tmp_path, name, work):
    path = tmp_path / name
    write_sheets(path, TO_FILL)
    write_sheets(path, TO_FILL)
    write_sheets(path, Sheet("Pairs", pa.table({"title": ["Zinc"], **work})))
    before = path.read_bytes()
    with pytest.raises(InputError, match="has been filled in"):
        write_sheets(path, TO_FILL)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize("content", [b"title;same\nZinc;yes\n", b"\xff\xfe\x00"])
def test_a_file_that_is_not_understood_is_kept(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="left as it is"):
        write_sheets(tmp_path / name, TO_FILL)


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"end in \.csv or \.xlsx"):
        write_sheets(tmp_path / "out.xls", TO_FILL)


def test_a_workbook_can_be_read_on_screen_and_in_print(tmp_path):
    # 40 words of four letters fill four lines of a column that is 60 wide.
    table = pa.table({"Paper": ["zinc " * 40, "Iron"], "Number needed to read": [1 / 3, 2.0]})
    sheet = Sheet("Studies", table, number_formats={"Number needed to read": "0.0"})
    (path,) = write_sheets(tmp_path / "out.xlsx", sheet)
    page = openpyxl.load_workbook(path).active
    assert [page.row_dimensions[row].height for row in (2, 3)] == [4 * 15, None]
    assert page.column_dimensions["B"].width < len("Number needed to read")
    assert [cell.alignment.horizontal for cell in page[1]] == ["left", "right"]
    assert page.sheet_properties.pageSetUpPr.fitToPage
    assert (page.page_setup.fitToHeight, page.print_title_rows) == (0, "$1:$1")
