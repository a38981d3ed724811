import csv
import re
from datetime import date

import pytest

from bench_pipeline.formats.gold import read_gold
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline_tests.formats.writing import cells, gold_in, read_run, refusal
from bench_pipeline_tests.shared import shared

# Records, then how many have a PMID, a DOI and a PMCID: counted in the files with grep.
REAL_EXPORTS = {
    "acm_bib.bib": (2, 0, 2, 0),
    "cochrane_endnote.ris": (3, 3, 3, 0),
    "covidence.csv": (10, 0, 10, 0),
    "embase.csv": (10, 10, 10, 0),
    "endnote.ris": (10, 0, 10, 0),
    "pubmed.csv": (10, 10, 10, 10),
    "pubmed.ris": (50, 50, 50, 50),
    "rayyan.ris": (10, 0, 10, 0),
    "scopus_bib.bib": (11, 0, 10, 0),
    "single.nbib": (1, 1, 1, 0),
    "zotero.csv": (10, 0, 10, 0),
    "zotero.ris": (10, 0, 10, 0),
}


def export(name):
    path = shared("data", "reference-exports", name)
    return read_gold([path], ReadOptions(columns={"grade": None})).judgments


def test_the_decisions_in_a_real_rayyan_export():
    gold = read_gold([shared("data", "reference-exports", "rayyan.ris")])
    # Counted with grep: two are included, two maybe, two excluded and four not screened.
    assert cells(gold.judgments, "grade") == [1, 1, 0, 0]
    assert "said maybe" in gold.warnings[0]


@pytest.mark.parametrize("name", REAL_EXPORTS)
def test_a_real_export_gives_all_its_records(name):
    path = shared("data", "reference-exports", name)
    for papers in (export(name), read_run(path).hits):
        held = {column: len(papers) - papers[column].null_count for column in papers.column_names}
        assert (held["title"], held["pmid"], held["doi"], held["pmcid"]) == REAL_EXPORTS[name]
        assert held["other_ids"] == held["doc_id"] == held["malformed_doi"] == 0


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("covidence.csv", "covidence.csv"),
        *(
            (name, "zotero.csv")
            for name in ["embase.csv", "endnote.ris", "rayyan.ris", "zotero.ris"]
        ),
    ],
)
def test_an_export_has_the_dois_that_a_table_of_the_same_records_lists(name, table):
    with shared("data", "reference-exports", table).open(encoding="utf-8-sig") as file:
        dois = {row["DOI"].lower() for row in csv.DictReader(file)}
    assert set(cells(export(name), "doi")) == dois


def test_pubmeds_two_exports_agree():
    names = ("pmid", "doi", "pmcid")
    assert set(cells(export("pubmed.csv"), *names)) < set(cells(export("pubmed.ris"), *names))


def test_cochranes_pmids_are_read_and_its_own_links_are_not_dois():
    text = shared("data", "reference-exports", "cochrane_endnote.ris").read_text(encoding="utf-8")
    papers = export("cochrane_endnote.ris")
    assert cells(papers, "pmid") == re.findall(r"PUBMED (\d+)", text)
    assert cells(papers, "doi") == re.findall(r"(?m)^DO  -  (\S+)", text)


def test_covidences_author_and_year_label_does_not_group_studies():
    assert export("covidence.csv")["study"].null_count == 10


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        (["AN  - 123", "DP  - NLM"], "123"),
        (["AN  - 123", "DB  - PubMed"], "123"),
        (["ID  - 123", "DB  - Ovid MEDLINE(R)"], "123"),
        (["C2  - 123", "DB  - Scopus"], "123"),
        (["C5  - 123", "AN  - 9", "DB  - Embase", "Medline"], "123"),
        (["N1  - PMID: 123", "PMCID: PMC9"], "123"),
        (["UR  - https://pubmed.ncbi.nlm.nih.gov/123/"], "123"),
        (["DO  - 10.1000/x     C5  - 123     LK  - https://a.org", "DB  - Embase"], "123"),
        (["AN  - 123", "DB  - CINAHL"], None),
        (["ID  - 123", "DB  - Medline"], None),
        (["N1  - Comment in: Lancet. 2001; PMID: 123"], None),
    ],
)
def test_a_number_in_ris_is_a_pmid_only_where_the_record_says_so(tmp_path, lines, pmid):
    content = "\n".join(["TY  - JOUR", "TI  - A title", *lines, "ER  - "])
    assert cells(gold_in(tmp_path, content).judgments, "pmid") == [pmid]


RIS = (
    "TY  - JOUR\nT1  - Zinc for\n  colds\nPY  - 2011\nDA  - 2011/03/04/\nDO  - 10.1000/A\n"
    "ER  - \n\nTY  - BOOK\nTI  - Iron\nDA  - Feb 3\nPY  - 2009\nER  -\n"
)


@pytest.mark.parametrize(
    "content",
    [
        RIS,
        "Record #1 of 2\nProvider: Someone\n\n" + RIS,
        RIS.replace("  - ", " - "),
        RIS.replace("  - ", "\xa0\xa0–\xa0"),
        RIS.replace("ER  - \n", ""),
        RIS.replace("TY  - BOOK\n", ""),
        RIS.replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["clean", "preamble", "one space", "word processor", "no end", "no type", "UTF-16"],
)
def test_ris_as_it_gets_saved(tmp_path, content):
    assert cells(gold_in(tmp_path, content).judgments, "title", "doi", "published") == [
        ("Zinc for colds", "10.1000/a", date(2011, 3, 4)),
        ("Iron", None, date(2009, 1, 1)),
    ]


def test_ris_that_is_cut_short_says_so(tmp_path):
    (cut,) = gold_in(tmp_path, RIS.removesuffix("ER  -\n")).warnings
    assert "line 9: the last record has no end" in cut


def test_medline_takes_the_earlier_date_and_only_the_papers_own_ids(tmp_path):
    content = (
        "PMID- 11\nDP  - 2018 Apr\nTI  - Long\n      title.\n"
        "LID - 10.1000/very-long-\n      doi [doi]\n"
        "DEP - 20170728\nPMC - PMC7\nCIN - Other. doi: 10.1000/other. PMID: 99\n\n"
        "PMID- 12\nBTI - A book\nDP  - 1999 Winter\n"
    )
    assert cells(
        gold_in(tmp_path, content).judgments, "pmid", "doi", "pmcid", "title", "published"
    ) == [
        ("11", "10.1000/very-long-doi", "PMC7", "Long title.", date(2017, 7, 28)),
        ("12", None, None, "A book", date(1999, 1, 1)),
    ]


BIBTEX = r"""% Exported
@string{j = "Journal"}
@Article{same, Title = {{DNA} in {Z}{\"u}rich: 5% \& more}, DOI = {10.1000/a\_b}, journal = j,
  year = 2020, month = mar}
@misc{same, title = "Second", eprint = {2101.00010v2}, archivePrefix = {arXiv}}
@article{third, title = {Third}, journal = {arXiv preprint arXiv:1810.04805}, pmid = {5}}
"""


def test_bibtex_keeps_entries_that_share_a_key_and_reads_latex(tmp_path):
    papers = gold_in(tmp_path, BIBTEX).judgments
    assert cells(papers, "title", "doi", "arxiv", "pmid", "origin") == [
        ("DNA in Zürich: 5% & more", "10.1000/a_b", None, None, "file, line 3"),
        ("Second", None, "2101.00010", None, "file, line 5"),
        ("Third", None, "1810.04805", "5", "file, line 6"),
    ]
    assert cells(papers, "published")[0] == date(2020, 3, 1)


def test_a_broken_bibtex_entry_is_named(tmp_path):
    content = BIBTEX.replace('"Second",', "{Second,")
    assert "line 5: not a whole BibTeX entry" in refusal(gold_in, tmp_path, content)


def test_a_list_of_identifiers(tmp_path):
    content = (
        "Included studies\n\n12,\n# later\nPMID: 13\n- https://doi.org/10.1000/A\n10.1000/b.\n"
    )
    gold = gold_in(tmp_path, content, ids="pmid")
    assert cells(gold.judgments, "pmid", "doi") == [
        ("12", None),
        ("13", None),
        (None, "10.1000/a"),
        (None, "10.1000/b"),
    ]
    assert "line 1: 'Included studies' was taken for a heading" in gold.warnings[0]
    assert "line 3: '3 and 4' is not one" in refusal(gold_in, tmp_path, "1\n2\n3 and 4\n")


def test_cinahl_gives_its_pmid_in_a_note_and_not_as_the_accession_number(tmp_path):
    record = "TY  - JOUR\nAN  - 105000001\nN1  - NLM UID: 7. PMID: NLM1234567.\nER  - \n"
    assert cells(gold_in(tmp_path, record).judgments, "pmid") == ["1234567"]
