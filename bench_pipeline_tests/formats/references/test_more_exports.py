"""The same two invented papers, in the layout of each tool."""

import io
from datetime import date

import pytest
import xlwt

from bench_pipeline.formats.detection import read_records
from bench_pipeline_tests.formats.writing import cells, gold_in, read_run, refusal, write

FIG, SLOE = "Fig leaves for night cramps", "Sloe jam in hay fever"
EXPECTED = [("31000001", "10.5555/fig", FIG, 2012), (None, None, SLOE, 2013)]


def xls(*rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("citations")
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(content := io.BytesIO())
    return content.getvalue()


def styled(tag, text):
    return f'<{tag}><style face="normal">{text}</style></{tag}>'


EXPORTS = {
    "Web of Science's text": "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Cc, D\n"
    "   Ee, F\nTI Fig leaves for\n   night cramps\nSO J TWO\nCR Gg H, 2001, DOI 10.5555/cited\n"
    "PD JAN-FEB\nPY 2013\nEA NOV 2012\nDI 10.5555/fig\nPM 31000001\nER\nEF\n"
    f"FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nTI {SLOE}\nPY 2013\nUT WOS:9\nER\n\nEF",
    "Web of Science's table": "PT\tAU\tTI\tSO\tID\tAB\tTC\tPY\tDI\tPM\tUT\n"
    f'J\tCc, D\t{FIG}\tJ TWO\tLEGS\t"Open\t0\t2012\t10.5555/fig\t\tMEDLINE:31000001\t\n'
    f'J\tEe, F\t{SLOE}\tJ TWO\tLEGS\tShut"\t1\t2013\t\t\tWOS:9\t\n',
    "Web of Science's workbook": xls(
        [
            "Authors",
            "Article Title",
            "Source Title",
            "Publication Date",
            "Publication Year",
            "DOI",
            "DOI Link",
            "Pubmed Id",
            "UT (Unique WOS ID)",
        ],
        ["Cc, D", FIG, "J TWO", "MAR 3", 2012, "10.5555/fig", 0, 31000001, "WOS:8"],
        ["Ee, F", SLOE, "J TWO", "FAL", 2013, "", 0, "", "WOS:9"],
    ),
    "EndNote's XML": '<?xml version="1.0" encoding="UTF-8" ?><xml><records><record>'
    f"<rec-number>4</rec-number><contributors><authors>{styled('author', 'Cc, D')}</authors>"
    "</contributors><titles><title><style>Fig </style><style>leaves for night cramps</style>"
    f"</title>{styled('secondary-title', 'J Two')}</titles><dates>{styled('year', 2012)}</dates>"
    f"{styled('electronic-resource-num', 'S01 [pii]&#xD;10.5555/fig [doi]')}"
    f"{styled('accession-num', 31000001)}{styled('remote-database-provider', 'NLM')}</record>"
    f"<record><titles><title>{SLOE}</title></titles><dates><year>2013</year></dates>"
    "<accession-num>31000002</accession-num></record></records></xml>",
    "EndNote's text": f"%0 Journal Article\n%A Cc, D\n%T {FIG}\n%J J Two\n%D 2012\n%R 10.5555/fig\n"
    f"%M 31000001\n%~ PubMed\n\n%0 Book\n%T {SLOE}\n%D 2013\n%7 2nd\n%M 31000002\n%~ Embase\n",
    "RefWorks": f"RT Journal Article\nID 7\nA1 Cc,D\nT1 {FIG}\nJF J Two\nYR 2012\nDO 10.5555/fig\n"
    f"PMID 31000001\n\nRT Book, Whole\nID 8\nT1 {SLOE}\nYR 2013\n",
    "Ovid's labels": "Database: Ovid MEDLINE(R) ALL <1946 to May 02, 2024>\nSearch Strategy:\n"
    f"1  fig.ti. (2)\n\n<1>\nUnique Identifier\n  31000001\nTitle\n  {FIG}\nAuthors\n  Cc D; Ee F\n"
    "Source\n  J Two. 3(1):1-9, 2012 Mar.\nDigital Object Identifier\n"
    "  https://dx.doi.org/10.5555/fig\n\n<2>\nDatabase\n  Embase\nAccession Number\n  31000002\n"
    f"Title\n  {SLOE}\nYear of Publication\n  2013\n",
    "Ovid's tags": "<1. >\nVN  - Ovid Technologies\nDB  - Ovid MEDLINE(R)\nUI  - 31000001\n"
    f"TI  - {FIG}\nAU  - Cc D\nSO  - J Two. 3:1, 2012.\nDO  - https://dx.doi.org/10.5555/fig\n"
    f"YR  - 2012\n\n<2. >\nDB  - Embase\nUI  - 31000002\nTI  - {SLOE}\nYR  - 2013\n",
    "Ovid's workbook": xls(
        ["Search results"],
        ["ORN", "VN", "DB", "UI", "TI", "AU", "JN", "ID", "DO", "YR"],
        [1, "Ovid", "Ovid MEDLINE(R)", 31000001, FIG, "Cc D", "J Two", "x", "10.5555/fig", 2012],
        [2, "Ovid", "Embase", 31000002, SLOE, "Ee F", "J Two", "x", "", 2013],
    ),
    "MEDLINE with a record that has no PMID": f"PMID- 31000001\nDP  - 2012\nTI  - {FIG}\n"
    f"AU  - Cc D\nTA  - J Two\n\nAID - 10.5555/fig [doi]\n\nDP  - 2013\nTI  - {SLOE}\n",
    "the Cochrane Library's text": f"Record #1 of 2\nID: CN-01\nAU: Cc D\nTI: {FIG}\nSO: J Two\n"
    f"YR: 2012\nPM: PUBMED 31000001\nDOI: 10.5555/fig\n\nRecord #2 of 2\nID: CN-02\nTI: {SLOE}\n"
    "YR: 2013\n",
    "EBSCO's table": "longDBName,an,title,authors,journal,year,doi\n"
    f"MEDLINE Complete,31000001,{FIG},Cc D,J Two,2012,10.5555/fig\n"
    f"CINAHL,31000002,{SLOE},,,2013,\n",
}
EXPORTS["Ovid's tags, through a word processor"] = EXPORTS["Ovid's tags"].replace("  - ", " – ")
EXPORTS["Web of Science's table, saved again by a spreadsheet"] = (
    "PT\tAU\tTI\tSO\tID\tAB\tTC\tPY\tDI\tPM\tUT\n"
    f'J\t"Cc, D"\t"{FIG}"\tJ TWO\tLEGS\t"""Open"\t0\t2012\t10.5555/fig\t31000001\tWOS:8\n'
    f'J\t"Ee, F"\t{SLOE}\tJ TWO\tLEGS\t"Shut"""\t1\t2013\t\t\tWOS:9\n'
)


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_its_papers_as_gold_and_as_a_run(tmp_path, export):
    gold = gold_in(tmp_path, EXPORTS[export])
    run = read_run(tmp_path / "file")
    for papers in (gold.judgments, run.hits):
        rows = cells(papers, "pmid", "doi", "title", "published")
        assert [(*row[:3], row[3].year) for row in rows] == EXPECTED
        assert cells(papers, "doc_id") == [None, None]
    assert gold.warnings == run.warnings == []
    (first, *_) = read_records(tmp_path / "file", "run").table.to_pylist()
    assert (first["author"][:2], first["journal"].lower()) == ("Cc", "j two")


@pytest.mark.parametrize("between", ["\n", ""], ids=["spaced", "unspaced"])
def test_pubmed_centrals_records_start_with_their_own_id(tmp_path, between):
    records = ["PMC - PMC1\nPMID- 11\nTI  - A\n", "PMC - PMC2\nTI  - B\n", "PMC - PMC3\nPMID- 13\n"]
    assert cells(gold_in(tmp_path, between.join(records)).judgments, "pmcid", "pmid") == [
        ("PMC1", "11"),
        ("PMC2", None),
        ("PMC3", "13"),
    ]


def test_medline_with_no_pmid_at_all(tmp_path):
    content = "TI  - A\nDP  - 2012 Mar\nLID - 10.5555/a [doi]\n\nTI  - B\n"
    assert cells(gold_in(tmp_path, content).judgments, "title", "doi", "published") == [
        ("A", "10.5555/a", date(2012, 3, 1)),
        ("B", None, None),
    ]


def test_revman_gives_the_reports_of_its_included_studies(tmp_path):
    def report(title, year, kind, value):
        ids = f'<IDENTIFIERS><IDENTIFIER TYPE="{kind}" VALUE="{value}"/></IDENTIFIERS>'
        return f"<REFERENCE><TI>{title}</TI><YR>{year}</YR>{ids}</REFERENCE>"

    content = (
        '<?xml version="1.0" encoding="ISO-8859-1"?><COCHRANE_REVIEW><INCLUDED_STUDIES>'
        f'<STUDY NAME="Cc 2012">{report("A", 2012, "PUBMED", 11)}'
        f"{report('B', 2012, 'MEDLINE', 22000001)}"
        f'</STUDY><STUDY NAME="Ee 1996">{report("C", 1996, "MEDLINE", 96000001)}</STUDY>'
        f"</INCLUDED_STUDIES><EXCLUDED_STUDIES><STUDY>{report('D', 2001, 'PUBMED', 14)}</STUDY>"
        "</EXCLUDED_STUDIES></COCHRANE_REVIEW>"
    )
    assert cells(gold_in(tmp_path, content).judgments, "study", "title", "pmid") == [
        ("Cc 2012", "A", "11"),
        ("Cc 2012", "B", "22000001"),
        ("Ee 1996", "C", None),
    ]
    assert "incomplete XML" in refusal(gold_in, tmp_path, content[:-30])


OVID = "L2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&PAGE=reference&D={}&NEWS=N&AN=123"


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        ([OVID.format("med19")], "123"),
        ([OVID.format("emed19")], None),
        ([OVID.format("psyc9")], None),
        (["UR  - https://ovidsp.ovid.com/ovidweb.cgi?AN=123&T=JS&D=med15"], "123"),
        (["UR  - https://search.ebscohost.com/login.aspx?db=cmedm&AN=123&site=x"], "123"),
        (["UR  - https://search.ebscohost.com/login.aspx?db=rzh&AN=123&site=x"], None),
        (["AN  - pub.9", "U1  - 123 [PMID]"], "123"),
        (["DB  - psyh", "N1  - Accession Number: 2011-1-1. PMID: 123 Release Date: 2011."], "123"),
        (["DB  - psyh", "N1  - Erratum in: J Two. (PMID: 123)"], None),
        (["DB  - Embase", "ID  - 9", "PM  - 123 [https://example.org/?term=123]"], "123"),
        (["DB  - Embase", "ID  - 123", "AN  - 123"], None),
        (["DB  - cmedm", "DP  - EBSCOhost", "AN  - 123"], "123"),
        (["DB  - CINAHL with MEDLINE", "AN  - 123"], None),
        (["DB  - Ovid MEDLINE(R)", "DP  - Ovid Technologies", "ID  - 123"], None),
        (["AN  - MEDLINE:123"], "123"),
        (["UR  - https://example.org/x;https://pubmed.ncbi.nlm.nih.gov/123/"], "123"),
    ],
)
def test_a_number_is_a_pmid_only_where_its_database_makes_it_one(tmp_path, lines, pmid):
    content = "\n".join(["TY  - JOUR", "TI  - A title", *lines, "ER  - "])
    assert cells(gold_in(tmp_path, content).judgments, "pmid") == [pmid]


CITED = [
    f"Cc D, Ee F. {FIG}: a review. J Two. 2012;3:1-9. doi: 10.5555/fig(12)3. PMID: 31000001.",
    f"Gg, H. (2013). {SLOE}. J Two, 4, 1-9.",
    "Ii J. Document, title and study. J Two. 2014;5:1 (https://doi.org/10.5555/other).",
]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(CITED),
        "References\n\n" + "\n\n".join(entry.replace("J Two", "\nJ Two") for entry in CITED),
        "".join(f"[{n}] {e}\n".replace("Two. ", "Two.\n") for n, e in enumerate(CITED, 1)),
        "".join(f"{n}. {e}\n".replace("doi: ", "doi:\n") for n, e in enumerate(CITED, 1)),
        "\n".join(entry.replace("J Two", "\n    J Two") for entry in CITED),
    ],
    ids=["lines", "paragraphs", "brackets", "numbers", "hanging"],
)
def test_a_pasted_reference_list(tmp_path, content):
    gold = gold_in(tmp_path, content)
    assert cells(gold.judgments, "pmid", "doi", "title") == [
        ("31000001", "10.5555/fig(12)3", None),
        (None, None, SLOE),
        (None, "10.5555/other", None),
    ]
    assert "the reference has no DOI or PMID" in gold.warnings[0]


@pytest.mark.parametrize(
    "between", [", ", ",", " ", "; ", "\t", " OR ", "[pmid] OR ", "[uid] OR\n", ",\n"]
)
def test_pmids_on_one_line(tmp_path, between):
    for count in (2, 3, 4, 6):
        pmids = [str(31000001 + number) for number in range(count)]
        content = between.join(pmids) + between.partition(" ")[0].strip()
        assert cells(gold_in(tmp_path, content, ids="pmid").judgments, "pmid") == pmids


@pytest.mark.parametrize(
    "content",
    [
        '{"id": "R1", "title": "Figs for cramp", "included_studies": [31000001, 31000002]}\n',
        '{"doi": "10.5555/r", "title": "Figs", "included": [{"pmid": 31000001}]}\n',
        '{"review": "R1", "title": "Figs", "pmids": ["31000001"]}\n',
        '{"review_id": "R1", "relevant_docs": ["a", "b"]}\n',
        "review,title,pmids\nR1,Figs,31000001; 31000002\n",
        "R1 31000001 31000002 31000003\nR2 31000004 31000005 31000006\n",
        "R1: 31000001, 31000002\nR2: 31000004, 31000005\n",
    ],
)
def test_a_review_a_line_is_refused_as_that(tmp_path, content):
    said = refusal(gold_in, tmp_path, content)
    assert "one review or query a" in said or "as if each line were a review" in said


def test_a_papers_own_lists_do_not_make_it_a_review(tmp_path):
    content = '{"title": "A", "authors": ["B"], "references": ["10.5555/a", "10.5555/b"]}'
    assert cells(gold_in(tmp_path, content).judgments, "title") == ["A"]


def test_ovids_text_with_no_fields_is_refused_by_name(tmp_path):
    assert "is Ovid's text" in refusal(read_run, write(tmp_path, "<1>\nCc D. Figs. J Two.\n"))


@pytest.mark.parametrize(
    "content",
    [
        "PMID 31000001; PMID 31000002\n",
        "PMIDs: 31000001, 31000002\n",
        "Cc 2012 PMID: 31000001\nEe 2013 PMID: 31000002\n",
        "Database,Unique Identifier,Title\nOvid MEDLINE(R),31000001,A\nMEDLINE,31000002,B\n",
        "title,url\n"
        + "".join(f"A{n},http://ovidsp.ovid.com/?D=medl&AN=3100000{n}\n" for n in (1, 2)),
    ],
)
def test_other_places_that_say_that_a_number_is_a_pmid(tmp_path, content):
    assert cells(gold_in(tmp_path, content).judgments, "pmid") == ["31000001", "31000002"]


@pytest.mark.parametrize(
    "content",
    [
        "31000001,31000002\n31000003,31000004\n",
        "31000001,10.5555/fig\n",
        "t1\tFigs for cramp. A small trial\t10.5555/fig\t0\tseen\n",
    ],
)
def test_a_table_with_no_header_is_not_taken_for_a_list(tmp_path, content):
    assert "Give it a header" in refusal(gold_in, tmp_path, content)


def test_a_trec_run_of_dois_is_not_a_reference_list(tmp_path):
    hits = read_run(write(tmp_path, "figs Q0 10.5555/fig 2001 0.5 mine\n")).hits
    assert cells(hits, "topic", "doi") == [("figs", "10.5555/fig")]
