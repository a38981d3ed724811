import csv
import json

import openpyxl
import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.identity.paper import make_paper
from bench_pipeline_tests.stand_ins import PubMed, SemanticScholar, write_systems
from bench_pipeline_tests.stand_ins.library import Library, Record
from bench_pipeline_tests.two_files import TwoFiles


def fill_in(two, grade):
    rows = [row | {"grade": grade} for row in two.rows()]
    with two.judged.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def test_the_sheet_has_each_unjudged_paper_once_and_the_deciding_ones_first(two, first_run):
    two.copy_from(first_run.project.root)
    two.command("judge", "--top", 3, "--sheet", two.judged)
    pmids = [row["pmid"] for row in two.rows()]
    assert [set(pmids[:2]), set(pmids[2:4]), pmids[4:]] == [
        {"12", "14"},
        {"22", "24"},
        ["13", "23"],
    ]
    assert not {"system", "rank", "position"} & two.rows()[0].keys()
    assert two.rows()[-1]["url"] == "https://pubmed.ncbi.nlm.nih.gov/23/"
    assert two.rows()[-1]["question"] == "Ask 2"


def test_a_filled_in_sheet_is_scored_and_never_replaced(two, first_run):
    two.copy_from(first_run.project.root)
    two.command("judge", "--sheet", two.judged)
    fill_in(two, "1")
    before = two.judged.read_bytes()
    with pytest.raises(InputError, match="has been filled in"):
        two.command("judge", "--sheet", two.judged)
    assert two.judged.read_bytes() == before
    assert two.scored().scores.value("b", "P@2", "extended") == 1
    assert "0 papers to judge, 6 done" in two.command("judge")


def test_odd_identifiers_and_titles_come_back_from_a_sheet(two):
    two.write("a.csv", "topic,doc_id,title", "t1,007,=1+1", "t1,,Only a title", "t2,-x,")
    two.write("b.csv", "topic,doc_id,title", "t1,1.50,", "t2,7,@home")
    two.chain("comparisons")
    two.command("judge", "--sheet", two.judged)
    assert "'=1+1" in [row["title"] for row in two.rows()]
    fill_in(two, "0")
    assert [row["unjudged"] for row in two.scored().rows("judged_shares")] == [0, 0]


def test_a_workbook_has_the_corpus_abstracts_and_is_read_back(two):
    two.write("corpus.csv", "pmid,title,abstract", "99,Other,No.", "14,Paper 14,What it found.")
    two.configure(corpus={"path": "corpus.csv"}, judgments=["judged.csv", "more.xlsx"])
    two.chain("comparisons")
    path = two.specs / "more.xlsx"
    two.command("judge", "--sheet", path, "--assessor", "ann")
    book = openpyxl.load_workbook(path)
    (row,) = (row for row in book.active.iter_rows() if row[6].value == "What it found.")
    row[2].value = 1
    book.save(path)
    assert two.scored().scores.value("b", "P@2", "extended") == 0.25
    assert "1 paper to judge" in two.command("judge", "--papers", "second", "--assessor", "bo")
    assert "0 papers to judge" in two.command("judge", "--papers", "second", "--assessor", "ann")


def test_abstracts_are_looked_up_once_and_a_pmid_carries_over_to_its_doi(two):
    library = Library([Record(pmid="12", doi="10.5555/a", title="Paper 12", abstract="It works.")])
    with PubMed(library) as pubmed, SemanticScholar(Library([])) as scholar:
        systems = json.loads((two.root / "data/systems.yaml").read_text())["systems"]
        write_systems(two.root, systems, resolvers=[pubmed, scholar])
        two.write("b.csv", "topic,doi", "t1,10.5555/a", "t2,10.5555/b")
        two.configure(resolve=True)
        two.chain("comparisons")
        two.command("judge", "--sheet", two.judged)
        pubmed.clear()
        two.command("judge", "--sheet", two.judged)
        assert not pubmed.requests
        assert {row["pmid"]: row["abstract"] for row in two.rows()}["12"] == "It works."
        two.write("judged.csv", "topic,pmid,grade", "t1,12,1")
        assert two.scored().scores.value("b", "P@2", "extended") == 0.25


def test_a_hits_own_text_stands_in_for_an_abstract(two):
    systems = {"a": {"kind": f"{__name__}:WithText"}}
    (two.root / "data/systems.yaml").write_text(json.dumps({"systems": systems}))
    two.configure(systems=["a"])
    two.chain("comparisons")
    two.command("judge", "--sheet", two.judged)
    assert {(row["pmid"], row["abstract"]) for row in two.rows()} == {
        ("5", "Whole."),
        ("6", "Part"),
    }


class WithText:
    def search(self, query):
        return [
            make_paper(pmid=5, snippet="Some", fields={"abstract": "Whole."}),
            make_paper(pmid=6, snippet="Part"),
        ]


@pytest.mark.parametrize(("grade", "warns"), [(10, True), (1, False), (3, False)])
def test_a_grade_on_neither_the_specs_scale_nor_the_golds_is_pointed_out(two, grade, warns):
    two.write("gold.csv", "topic,query,pmid,grade", "t1,Ask 1,11,3", "t2,Ask 2,21,1")
    two.write("judged.csv", "topic,pmid,grade", "t1,14,0", f"t1,12,{grade}")
    said = " ".join(two.scored().warnings)
    assert (f"offers 0 and 1, but judged.csv, row 3 has the grade {grade}," in said) == warns


def test_a_scale_that_stops_short_of_the_golds_is_told_before_any_judging(two):
    two.write("gold.csv", "topic,query,pmid,grade", "t1,Ask 1,11,2", "t2,Ask 2,21,1")
    short = "go up to 2, but `judging.grades` only to 1"
    assert short in " ".join(two.scored().warnings)
    assert short in two.command("judge")
    two.configure(judging={"grades": {0: "no", 1: "partly", 2: "fully"}})
    assert "go up to" not in two.command("judge")


@pytest.mark.parametrize("command", ["export", "report"])
def test_grades_given_since_the_run_are_not_left_out_in_silence(two, first_run, command):
    two.copy_from(first_run.project.root)
    day = first_run.run_date
    assert "have changed" not in two.command(command)
    two.write("judged.csv", "topic,pmid,grade", "t1,12,1")
    assert f"`bench-pipeline run two --date {day}`, then repeat" in two.command(command)
    two.scored()
    assert "have changed" not in two.command(command)


def test_the_table_for_a_paper_compares_systems_on_the_judgments_too(tmp_path):
    # On the gold `a` has 1 of 2 and `b` none. With the judgments `a` still has 1, and `b` has 2.
    two = TwoFiles(tmp_path, topics=50)
    two.configure(measures=["P@2"])
    rows = (f"t{n},{n}{end},1" for n in two.topics for end in "34")
    two.write("judged.csv", "topic,pmid,grade", *rows)
    two.scored()
    two.command("export", "--to", tmp_path / "paper")
    gold, extended, _, differences = (tmp_path / "paper/results.tex").read_text().split("\n\n")
    assert r"b & 50 & 0.0000\textsuperscript{$\downarrow$}" in gold
    assert r"b & 50 & \textbf{1.0000}\textsuperscript{$\uparrow$}" in extended
    assert all(text in differences for text in ("(extended)", "0.5000", "0/0/50", "behind"))


def test_papers_with_nothing_to_read_are_counted_until_a_corpus_has_them(two):
    two.write("b.csv", "topic,doc_id", "t1,D1", "t2,D2")
    two.chain("comparisons")
    assert "no title or abstract to read for 2 papers" in two.command("judge")
    two.write("corpus.csv", "doc_id,title", "D1,One", "D2,Two")
    two.configure(corpus={"path": "corpus.csv"})
    assert "no title or abstract" not in two.command("judge")
    two.write("corpus.csv", "doc_id,title", "D1,One")
    assert "`corpus` has the same ids" in two.command("judge")


def test_an_export_names_the_judgments_as_withheld(two, first_run):
    two.copy_from(first_run.project.root)
    assert "added judgments" not in two.command("export")
    two.write("judged.csv", "topic,pmid,grade", "t1,12,1")
    two.scored()
    assert "The added judgments" in two.command("export").partition("Withheld:")[2]
