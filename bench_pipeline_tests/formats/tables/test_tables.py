import gzip
import io
import json
from datetime import date

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench_pipeline.errors import InputError
from bench_pipeline.formats.gold import read_gold
from bench_pipeline_tests.formats.writing import cells, gold_in, read_run, refusal, write

CLEAN = "topic,pmid,title,year,grade\nt1,12345678,Café study,2014,2\nt1,99,Second,2009,0.5\n"
EXPECTED = [
    ("t1", "12345678", "Café study", date(2014, 1, 1), 2.0),
    ("t1", "99", "Second", date(2009, 1, 1), 0.5),
]
COLUMNS = {
    "Topic": ["t1", "t1"],
    "PMID": [12345678.0, 99.0],
    "Title": ["Café study", "Second"],
    "Year": [2014, 2009],
    "Grade": [2, 0.5],
}
OBJECTS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def parquet(columns):
    pq.write_table(pa.table(columns), content := io.BytesIO())
    return content.getvalue()


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("0.5", "0,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "padded": CLEAN.replace(",", " ,\xa0"),
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title above": 'Included studies, "final\nTitle,My review\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n  \n"),
    "comment": CLEAN + "# checked twice, in May\n",
    "joined files": "\ufeff"
    + CLEAN.replace("\nt1,99", "\n\ufefftopic,pmid,title,year,grade\nt1,99"),
    "upper case": CLEAN.replace("topic,pmid,title,year,grade", "TOPIC,PMID,TITLE,YEAR,GRADE"),
    "synonyms": CLEAN.replace("topic,pmid,title", "Query ID,PubMed ID (required),Article Title"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "floats": CLEAN.replace("12345678", "12345678.0").replace("2014", "2014.0"),
    "grouped digits": CLEAN.replace("12345678", '"12,345,678"'),
    "kept as text": CLEAN.replace("12345678", "'12345678").replace("99", '"=""99"""'),
    "prefixed": CLEAN.replace("12345678", "PMID 12345678").replace("99", "pubmed.gov/99"),
    "JSON Lines": "\n".join(map(json.dumps, OBJECTS)),
    "JSON Lines, keys differing": "\n".join(map(json.dumps, OBJECTS)).replace("PMID", "pubmed", 1),
    "JSON array": json.dumps(OBJECTS, indent=2),
    "Parquet": parquet(COLUMNS),
    "xlsx": workbook(
        [["About"]], [["Included"], [], list(COLUMNS), *map(list, map(dict.values, OBJECTS))]
    ),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    gold = gold_in(tmp_path, SAVED[saved])
    assert cells(gold.judgments, "topic", "pmid", "title", "published", "grade") == EXPECTED
    assert gold.warnings == []


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("pmid,title\n1,A\n1.23457E+07,B\n", "line 3: the pmid '1.23457E+07' is in scientific"),
        ("id\n1,23E+07\n", "scientific notation"),
        ("arxiv\n2101.0001\n", "line 2: the arxiv '2101.0001' has lost a zero"),
        ("pmid\n1\n2; 3\n", "line 3: the pmid '2; 3' is not a PMID"),
        ("doi\n10.1000/a\nin press\n", "line 3: the doi 'in press' is not a DOI"),
        ("topic,pmid\na,1\n,2\n", "line 3: no topic"),
        ("pmid,grade\n1,high\n", "line 2: the grade 'high' cannot be read"),
        ("pmid,grade\n1,inf\n", "line 2: the grade is infinite"),
        ("pmid;grade\n1;1,234\n2;2\n", "decimal comma or a thousands separator"),
        ("pmid,cutoff\n1,03/04/2018\n", "line 2: '03/04/2018' is ambiguous"),
        (
            "pmid,cutoff\n1,2018\n2,2019\n",
            "line 3: the cutoff is 2019, but the topic already has the cutoff 2018",
        ),
        ("title,pmid\nZinc, part I,1\n", "line 2: more cells than the header's 2"),
        ('pmid,title\n1,"Open\n2,Swallowed\n3,"Third"\n', "line 2: a quote is opened"),
        ('pmid,title\n1,One\n2,"Cut sh', "line 3: a quote is opened"),
        ("pmid,PMID\n1,2\n", "columns 1 and 2 are both named"),
        ("author,journal\nSmith,BMJ\n", "no column that identifies a paper"),
        ("t1,123\nt1,456\n", "no column that identifies a paper"),
        ("pmid\n", "lists no papers"),
        (" \n", "is empty"),
        ("pmid\n1\x00\n2\n", "line 2: a NUL character"),
        ('{"pmid": 1}\n\n{"pmid": 2,}\n', "line 3: not valid JSON"),
        ('{"pmid": 1}\n[2]\n', "line 2: not an object"),
        ("<?xml version='1.0'?><records/>", "XML or a web page"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx or CSV"),
        (gzip.compress(CLEAN.encode())[:-9], "incomplete gzip"),
        (parquet(COLUMNS)[:-9], "incomplete Parquet"),
        (parquet({"pmid": pa.array([23456789.0], pa.float32())}), "scientific notation"),
        (SAVED["xlsx"][:-9], "damaged workbook"),
        ("q1 Q0 a 1 2.5 mine\n", "cannot be the gold"),
    ],
    ids=lambda value: value if isinstance(value, str) else "binary",
)
def test_what_is_damaged_or_ambiguous_is_named(tmp_path, content, said):
    assert said in refusal(gold_in, tmp_path, content)


@pytest.mark.parametrize(
    ("content", "papers", "said"),
    [
        ("author,pmid\nA,1\nB,\nC,n/a\n", 1, "lines 3, 4: no usable identifier and no title"),
        ("pmid,doi\n1.2E+07,10.1000/a\n", 1, "line 2: the pmid '1.2E+07' is in scientific"),
        ("title,PMID number\nA,1\n", 1, "the column 'PMID number' was not read"),
        ('{"pmid": 1, "final_decision": "no"}', 1, "If it is the grade, name it so"),
        ("qid,iteration,docid,level\n1,0,a,0\n", 1, "the column 'level' was not read"),
        ("pmid,status\n1,Included\n2,Excluded\n", 2, "'status' was not read. If it is the grade"),
        ("study,pmid\nAdams,71\nBaker,72\nTotal,2\n", 2, "line 4: taken for a row of totals"),
        ("title,score\nA,0\nB,3\n", 2, "line 2: not relevant, as the score was taken for"),
        ("study,pmid\nAdams,1\n,2\n", 2, "line 3: no study, so each is a study of its own"),
        (
            "Included\ntitle,pmid\nA,1\n,\nExcluded studies,\ntitle,pmid\nB,2\n",
            2,
            "line 5: 'Excluded studies' was taken for a heading",
        ),
        ("pmid,grade\n1,2\n2,\n", 1, "line 3: no grade or decision, so it is unjudged"),
        ("pmid,included\n1,x\n2,\n", 1, "line 3: no grade or decision"),
        ("pmid,grade\n1,\n2,\n", 2, "lines 2, 3: no grade, so it counts as 1"),
        ("pmid,date\n1,03/04/2018\n", 1, "line 2: the date '03/04/2018' is ambiguous"),
        ("pmid,year\n1,soon\n", 1, "line 2: the date 'soon' cannot be read"),
        ("pmid,doi\n1,10.1000/a\n2\n", 2, "line 3: fewer cells"),
        (
            "topic,pmid\nZinc,1\nzinc,2\n",
            2,
            "line 3: the topic 'zinc' is spelled almost like 'Zinc'",
        ),
        ("url\nhttps://example.org/paper\n", 1, "line 2: the link holds no identifier"),
        ("id,pmid\n1,71\n2,72\n3,73\n4,74\n5,75\n", 5, "looks like row numbers"),
        (workbook([["pmid"], [1]], [["pmid"], [2]]), 1, "only the sheet 'Sheet' was read"),
    ],
    ids=lambda value: "binary" if isinstance(value, bytes) else None,
)
def test_what_is_left_out_or_assumed_is_said(tmp_path, content, papers, said):
    gold = gold_in(tmp_path, content)
    assert len(gold.judgments) == papers
    (warning,) = gold.warnings
    assert said in warning


def test_rows_that_a_filter_hides_are_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["pmid"], [1], [2], [3], []):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = book.active.row_dimensions[5].hidden = True
    book.save(tmp_path / "screened.xlsx")
    (warning,) = read_gold([tmp_path / "screened.xlsx"]).warnings
    assert "row 3: hidden or filtered out, but still read" in warning


def test_pyterriers_docno_is_the_id_and_its_docid_is_not(tmp_path):
    gold = gold_in(tmp_path, "qid,docid,docno,qrel\n1,0,a,0\n1,1,b,2\n")
    assert cells(gold.judgments, "doc_id", "grade") == [("a", 0), ("b", 2)]


def test_an_apostrophe_is_a_spreadsheets_only_before_a_number_or_a_known_kind(tmp_path):
    gold = gold_in(tmp_path, "id\n'Tis_a_song\nTis_a_song\n'007\n'pmid:5\n")
    assert cells(gold.judgments, "doc_id") == ["'Tis_a_song", "Tis_a_song", "007", None]
    assert cells(gold.judgments, "pmid")[3] == "5"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("<PubmedArticleSet></PubmedArticleSet>", "is PubMed's XML"),
        (b"SQLite format 3\0", "an EndNote or Zotero library"),
        ("Aaa A. Quince syrup for cough. J One. 2015;3:1-9.\n", "a reference list with few or no"),
        ("pmid,GRADE\n1,Moderate\n", "If the column means something else, rename it"),
    ],
)
def test_a_librarians_unreadable_file_gets_its_remedy(tmp_path, content, said):
    assert said in refusal(gold_in, tmp_path, content)


def test_contradictory_grades_name_both_lines(tmp_path):
    content = (
        'topic,doi,title,grade\na,10.1000/X,"Two\nlines",1\nb,10.1000/x,,0\na,doi:10.1000/x,,0\n'
    )
    message = refusal(gold_in, tmp_path, content)
    assert "line 2 gives '10.1000/x' the grade 1, and file, line 5 gives it 0" in message


def test_papers_that_only_share_a_title_may_differ_in_grade(tmp_path):
    gold = gold_in(tmp_path, "pmid,title,grade\n1,Editorial,1\n2,Editorial,0\n")
    assert cells(gold.judgments, "grade") == [1, 0]


def test_identical_repeats_count_once(tmp_path):
    gold = gold_in(tmp_path, "topic,pmid\na,1\nb,1\na,01\n")
    assert cells(gold.judgments, "topic", "origin") == [
        ("a", "file, line 2"),
        ("b", "file, line 3"),
    ]
    assert gold.repeats == ["file, line 4"]


def test_a_bare_id_is_a_pmid_only_when_the_user_says_so(tmp_path):
    content = "id\n007\n2101.00010\narxiv:2101.00010\nPMC5\n"
    assert cells(gold_in(tmp_path, content).judgments, "doc_id", "arxiv", "pmcid") == [
        ("007", None, None),
        ("2101.00010", None, None),
        (None, "2101.00010", None),
        (None, None, "PMC5"),
    ]
    both = gold_in(tmp_path, "id,pmid\n007,\n,8\n", ids="pmid")
    assert cells(both.judgments, "pmid", "doc_id") == [("7", None), ("8", None)]


def test_a_plain_doi_still_implies_its_arxiv_or_acl_id(tmp_path):
    gold = gold_in(tmp_path, "doi\n10.48550/arXiv.2312.07559\n10.18653/v1/N18-1001\n10.1000/ABC\n")
    assert cells(gold.judgments, "arxiv", "acl") == [
        ("2312.07559", None),
        (None, "N18-1001"),
        (None, None),
    ]
    assert cells(gold.judgments, "doi")[2] == "10.1000/abc"


def test_studies_seeds_and_yes_or_no(tmp_path):
    gold = gold_in(tmp_path, "pmid,included,study,seed\n1,Yes,Lin 2001,x\n2,no,,\n")
    assert cells(gold.judgments, "grade", "study", "seed") == [
        (1, "Lin 2001", True),
        (0, None, False),
    ]


def test_one_clear_date_settles_the_order_of_its_column(tmp_path):
    gold = gold_in(
        tmp_path, "topic,pmid,date,cutoff\na,1,04/03/2018,1/2/2019\nb,2,04/23/2018,13/2/2019"
    )
    assert cells(gold.judgments, "published") == [date(2018, 4, 3), date(2018, 4, 23)]
    assert gold.topics["a"].cutoff == date(2019, 2, 1)


def test_questions_are_topics_where_there_are_no_ids(tmp_path):
    gold = gold_in(tmp_path, "question,pmid\nWhy?,1\nHow?,2\nWhy?,3\n")
    assert {topic: one.queries for topic, one in gold.topics.items()} == {
        "Why?": ("Why?",),
        "How?": ("How?",),
    }


def test_quotes_in_tab_separated_text_may_be_plain_characters(tmp_path):
    gold = gold_in(tmp_path, 'pmid\ttitle\n1\t"Open\n2\tA 5" disc\n')
    assert cells(gold.judgments, "title") == ['"Open', 'A 5" disc']


def test_a_named_format_is_used_and_an_unknown_one_refused(tmp_path):
    assert cells(gold_in(tmp_path, "title\ndoi\n", format="ids").judgments, "doc_id") == [
        "title",
        "doi",
    ]
    assert "Did you mean 'bibtex'" in refusal(gold_in, tmp_path, CLEAN, format="bibtx")


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    write(tmp_path, CLEAN, "included.csv")
    assert "Did you mean 'included.csv'" in refusal(read_gold, [tmp_path / "Include.csv"])


PIECES = [
    *("topic", "pmid", "doi", "id", "url", "title", "rank", "score", "grade", "date", "cutoff"),
    *(",", ",", ";", "\t", "\n", "\n", '"', " ", "1", "0", "2018", "1,5", "nan", "10.1000/x", "é"),
    *("TY  - ", "ER  - ", "DO  - ", "PMID- ", "@a{", "}", "=", "{", "[", "]", ":", "https://", "#"),
]


@settings(max_examples=150)
@given(st.sampled_from(["", "pmid,", "topic,id,"]), st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_is_read_or_refused_and_never_crashes(tmp_path_factory, start, pieces):
    path = write(tmp_path_factory.getbasetemp(), start + "".join(pieces), "any-text")
    for read in (lambda: read_gold([path]).judgments, lambda: read_run(path).hits):
        try:
            outcome = read().column_names
        except InputError as error:
            outcome = str(error)
        assert "pmid" in outcome or "any-text" in outcome
