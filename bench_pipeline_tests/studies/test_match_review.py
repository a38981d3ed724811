"""The review of doubt as a user meets it: a warning, a sheet, answers, and new scores."""

import csv

import openpyxl
import pytest

from bench_pipeline import InputError, score
from bench_pipeline.formats.matches import holds_answers
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline_tests.api.files import means, write
from bench_pipeline_tests.export_study import pipeline
from bench_pipeline_tests.small_study import NAME, small_study

GOLD = """title,doi,year,authors,journal
Oat bran for leg cramp,10.5555/a,2010,"Aho, B.; Lund, C.",Cereal Med
Rye bread in the treatment of heartburn,,2011,Berg K,Loaf
Malt drinks and snoring,10.5555/m,2012,,
Malt drinks and snoring: a second cohort,10.5555/m,2012,,
"""
EXPORT = """title,doi,year,authors,journal
Kiln dust and asthma,10.5555/a,2010,"Dahl E, Ek F",Dust
Rye bread in the treatment of hartburn,,2011,Berg K,Loaf J
Malt drinks and snoring,10.5555/m,2012,,
"""
ANSWERS = {"doubtful_match": "No", "near_miss": "yes", "merged_gold": "no"}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill_in(path, answers=ANSWERS):
    """As a spreadsheet in much of Europe saves it."""
    rows = [row | {"same_paper": answers.get(row["kind"], "")} for row in rows_of(path)]
    with path.open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture
def files(tmp_path):
    return write(tmp_path / "gold.csv", GOLD), write(tmp_path / "export.csv", EXPORT)


def test_each_kind_is_listed_side_by_side_and_the_answers_override_the_rules(tmp_path, files):
    sheet = tmp_path / "review.csv"
    before = score(*files, "SetR", ranked=False, review_sheet=sheet)
    assert means(before)[0] == pytest.approx(2 / 3)
    assert "1 doubtful match, 1 near miss, 1 merged gold row" in " ".join(before.warnings)
    rows = {row["kind"]: row for row in rows_of(sheet)}
    shown = [
        rows["doubtful_match"][f"{side}_{name}"]
        for name in ("first_author", "journal", "year")
        for side in ("gold", "other")
    ]
    assert shown == ["Aho, B.", "Dahl E", "Cereal Med", "Dust", "2010", "2010"]

    after = score(*files, "SetR", ranked=False, matches=fill_in(sheet))
    assert means(after)[0] == 2 / 4
    assert {row["matched_by"]: row["matches"] for row in after.matching} == {"doi": 1, "user": 1}
    assert not any("To review" in warning for warning in after.warnings)
    with pytest.raises(InputError, match="has been filled in"):
        score(*files, review_sheet=sheet)


def test_the_pipeline_lists_the_same_pairs_and_follows_the_same_answers(tmp_path, files):
    sheet = tmp_path / "review.csv"
    score(*files, review_sheet=sheet)
    before, _ = pipeline(tmp_path / "before", GOLD, EXPORT, until="match_review")
    stored = before.read("match_review").to_pylist()
    for name in ("kind", "reason", "gold_key", "other_key", "other_first_author", "other_journal"):
        assert [row[name] or "" for row in stored] == [row[name] for row in rows_of(sheet)]
    partition, _ = pipeline(tmp_path / "after", GOLD, EXPORT, matches=str(fill_in(sheet)))
    assert partition.read("pool")["matched_by"].to_pylist() == [None, "user", "doi"]
    assert partition.read("match_review")["answer"].to_pylist() == ["no", "no", "yes"]


def test_a_workbook_serves_too(tmp_path, files):
    sheet = tmp_path / "review.xlsx"
    score(*files, review_sheet=sheet)
    book = openpyxl.load_workbook(sheet)
    for row in (2, 3, 4):
        book.active.cell(row, 1, "yes")
    book.save(sheet)
    assert means(score(*files, "SetR", ranked=False, matches=sheet))[0] == 1


def test_a_no_on_one_record_leaves_another_of_the_same_doi_alone(tmp_path, files):
    score(*files, review_sheet=(sheet := tmp_path / "review.csv"))
    right = write(tmp_path / "right.csv", "title,doi\nOat bran for leg cramp,10.5555/a\n")
    answers = fill_in(sheet, {"doubtful_match": "no"})
    assert means(score(files[0], right, "SetP", ranked=False, matches=answers))[0] == 1


@pytest.mark.parametrize(
    ("rows", "refusal"),
    [
        ("perhaps,1,doi:10.5555/a,pmid:5", "row 2: `same_paper` must be yes, no or empty"),
        ("yes,1,doi:10.5555/a,", "a key is empty"),
        ("yes,1,doi:10.5555/a,pmid:5\nno,1,doi:10.5555/a,pmid:5", "both a yes and a no"),
    ],
)
def test_a_faulty_sheet_is_refused(tmp_path, files, rows, refusal):
    sheet = write(tmp_path / "m.csv", f"same_paper,topic,gold_key,other_key\n{rows}\n")
    with pytest.raises(InputError, match=refusal):
        score(*files, matches=sheet)


def test_another_file_is_refused_and_a_stray_answer_is_pointed_out(tmp_path, files):
    with pytest.raises(InputError, match="not a sheet of matches"):
        score(*files, matches=files[0])
    sheet = write(tmp_path / "m.csv", "same_paper,topic,gold_key,other_key\nyes,1,pmid:9,pmid:5\n")
    assert "m.csv, row 2" in " ".join(score(*files, matches=sheet).warnings)


def test_answers_cost_no_request_and_their_sheet_is_never_replaced(tmp_path):
    with small_study(tmp_path, topics=1) as study:
        title = study.records[0].title
        write(study.specs / "gold.csv", f'topic,query,title\nt1,question q1,"{title} again"\n')
        assert study.chain().read("pool")["gold_id"].null_count == 5
        folder = tmp_path / "data/reports" / NAME / str(today())
        assert not holds_answers(folder)
        assert "Matches to review" in (folder / "report.html").read_text("utf-8")
        sheet = folder / "matches-to-review.csv"
        lines = sheet.read_text("utf-8").splitlines()
        row = next(n for n, line in enumerate(lines) if "pmid:1001" in line)
        write(sheet, "\n".join([lines[0], f"yes{lines[row]}"]))
        filled, sent = sheet.read_bytes(), len(study.engine.answered)

        assert holds_answers(folder)
        study.configure(title="Reworded, so that the report is written again")
        study.chain()
        study.configure(matches=str(sheet))
        assert study.chain().read("pool")["matched_by"].to_pylist()[0] == "user"
        assert (sheet.read_bytes(), len(study.engine.answered)) == (filled, sent)
        assert "1 as one paper" in (folder / "report.md").read_text("utf-8")
        assert not (folder / "matches-to-review-2.csv").exists()
