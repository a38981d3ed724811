"""Expected translations are written by hand from NLM's and Ovid's descriptions of their syntax."""

import re

import pytest

from bench_pipeline.strategies.reading import needs_rewriting, read_strategy
from bench_pipeline.strategies.syntaxes import is_surely_a_strategy
from bench_pipeline.strategies.tree import StrategyError
from bench_pipeline_tests.shared import shared


@pytest.mark.parametrize(
    "saved",
    [
        "#1 zinc[tiab]\n#2 common cold\n#3 #1 AND #2",
        "1. zinc[tiab]\n2. common cold\n3. #1 AND #2",
        "1) zinc[tiab]\n2) common cold\n3) 1 and 2",
        "1 zinc[tiab]\n2 common cold\n3 #1 AND #2",
        "zinc[tiab]\ncommon cold\n#1 AND #2",
        "zinc[tiab] (12)\ncommon cold (99)\n1 AND 2 (7)",
        "#1 zinc[tiab]\n#2 common cold\n#3 #1AND#2",
        "#1\tzinc[tiab]\t12,345\n#2\tcommon cold\t99\n#3\t#1 AND #2\t7",
        "#1 zinc[tiab] 12345\n#2 common cold 99\n#3 #1 AND #2 7",
        "#1 zinc[tiab] (12,345)\n#2 common cold (n=99)\n#3 #1 AND #2 (7 results)",
        "#1: zinc[tiab] = 12\n#2: common cold - 99 results\n#3: #1 AND #2 [both]",
        "Search Query Results\n#3 Search: #1 AND #2 7\n#2 Search: common cold Sort by: Most Recent"
        "\t99\t10:01:02\n#1 Search: zinc[tiab] 12",
        "# 3 May\nIntervention\n#1 zinc[tiab] // any salt\n\nCondition:\n#2 common cold # lay\n"
        "#3 #1 AND\n   #2",
        "Block 1 (zinc AND its salts):\n#1 zinc[tiab]\n#2 common cold\n#3 #1 AND #2",
        "#1\nzinc[tiab]\n12\n#2\ncommon cold\n99\n#3\n#1 AND #2\n7",
        'Search number,Query,Sort By,Filters,Results\n3,#1 AND #2,,,7\n2,common cold,,,"1,099"\n'
        "1,zinc[tiab],,,12",
    ],
)
def test_a_history_is_read_as_people_save_it(saved):
    assert read_strategy(saved).query == "(zinc[tiab]) AND (common cold)"


@pytest.mark.parametrize(
    "saved",
    [
        "exp Zinc/\ncold.ti.\n1 and 2",
        "1 exp Zinc/ (123)\n2 cold.ti. (45)\n3 1 and 2 (6)",
        "1. exp Zinc/\n2. cold.ti. [the condition]\n3. and/1-2",
        "1\texp Zinc/\t123\n2\tcold.ti.\t45\n3\t1 and 2\t6",
        "1 exp Zinc/ 123\n2 cold.ti. 45\n3 1 and 2 6",
        "Database: Ovid MEDLINE(R) ALL <1946 to May 2020>\nSearch Strategy:\n------\n"
        "1     exp Zinc/ (123)\n2     cold.ti. (45)\n3     1 and 2 (6)\n\n*******",
        "Ovid MEDLINE(R) ALL\nexp Zinc/\ncold.ti.\n1 and 2",
        "MEDLINE\nexp Zinc/\ncold.ti.\n1 and 2",
        "Appendix 1. MEDLINE (Ovid) search strategy\nexp Zinc/\ncold.ti.\n1 and 2",
        "1. exp Zinc/\n2. cold.ti.\n3. and/1\u20132",
        "1 exp Zinc/ (123)\n2 cold.ti. [ti=title, and a note that\nwas wrapped] (45)\n"
        "3 1 and 2\n(6)",
        "#\tSearches\tResults\tType\n1\texp Zinc/\t123\tAdvanced\tDisplay More\n"
        "2\tcold.ti.\t45\tAdvanced\n3\t1 and 2\t6\tAdvanced",
        "#\nSearches\nResults\n1\nexp Zinc/\n1,234\n2\ncold.ti.\n3\n3\n1 and 2\n2",
        "1\nexp Zinc/\n2\ncold.ti.\n3\n1 and 2",
        '#,Searches,Results\n1,exp Zinc/,"1,234"\n2,cold.ti.,45\n3,"and/1,2",6\n,,',
        "1,exp Zinc/\n2,cold.ti.\n3,and/1,2",
        "1,exp Zinc/,123\n2,cold.ti.,45\n3,and/1,2,6",
        "#\tResults\tSearch\n1\t1,234\texp Zinc/\n2\t45\tcold.ti.\n3\t6\t1 and 2",
        'Line,Results,Search\n1,"1,234",exp Zinc/\n2,45,cold.ti.\n3,6,1 and 2',
        "Search strategy\nexp Zinc/\ncold.ti.\n1 and 2",
        "Searches\nexp Zinc/\ncold.ti.\n1 and 2",
        "Database: Ovid MEDLINE(R) and Epub Ahead of Print, In-Process & Other\nNon-Indexed "
        "Citations and Daily <1946 to May 2020>\n1 exp Zinc/\n2 cold.ti.\n3 1 and 2",
        "Line;Search\n1;exp Zinc/\n2;cold.ti.\n3;1 and 2",
        '1\t"exp ""Zinc""/"\t123\n2\t"cold.ti."\t45\n3\t1 and 2\t6',
    ],
)
def test_so_is_an_ovid_search(saved):
    assert read_strategy(saved).query == '("Zinc"[mh]) AND (cold[ti])'


@pytest.mark.parametrize(
    ("saved", "query"),
    [
        ("#1 a\n#2 b\n#3 c\n#4 #1 OR #2 AND #3", "((a) OR (b)) AND (c)"),
        ("#1 x OR (heart attack)\n#2 #1", "x OR (heart attack)"),
        ("#1 diabetes type 2\n#2 covid 19\n#3 #1 AND #2", "(diabetes type 2) AND (covid 19)"),
        ("#1 a\n#2 #1 AND 2018[dp] : 3000[dp]", "(a) AND (2018[dp] : 3000[dp])"),
        ("#1 a[ti] OR\nb[ti]\nOR c[ti]\n#2 #1", "a[ti] OR b[ti] OR c[ti]"),
        ("#1 a [tiab]\n#2 (b) [Author]\n#3 #1 NOT #2", "(a [tiab]) NOT ((b) [Author])"),
        ("#1 a\n#2 #1 AND (b OR c) [pa]", "(a) AND (b OR c) [pa]"),
        ("#1 a\n#2 #1 AND (1 OR b)", "(a) AND ((a) OR b)"),
        ("a.ti.\nb.ti.\n1 and (type adj 2).ti.", '(a[ti]) AND "type 2"[ti]'),
        ('a.ti.\nb.ti.\n1 and (type adj "2")', '(a[ti]) AND "type 2"[tw]'),
        ("common cold\nzinc[tiab]\n#1 AND #2", "(common cold) AND (zinc[tiab])"),
        ("#1 common cold\n#2 a\n#3 b\n#4 #1 AND #2", "(common cold) AND (a)"),
        ("1 (a or b\nor c).ti. (5)\n2 1 not d.ti.", "(a[ti] OR b[ti] OR c[ti]) NOT d[ti]"),
    ],
)
def test_references_are_written_out_and_terms_are_kept(saved, query):
    assert read_strategy(saved).query == query


@pytest.mark.parametrize(
    "query",
    [
        '("zinc"[tiab] OR zync[tiab])\nAND trial[pt]',
        "5 year survival[tiab] OR\n10 year survival[tiab]",
        '"Asthma/drug therapy"[mh] AND (and/or',
        "hip[tiab:~2] OR pain[mh:noexp] OR 10.1000/x.ab[doi]",
        "embase[tiab] AND (S1 OR S2)",
        "3 OR 4 dimensional",
    ],
)
def test_a_single_pubmed_query_is_sent_as_written(query):
    assert not needs_rewriting(query)
    assert read_strategy(query).query == query


@pytest.mark.parametrize(
    "question",
    [
        "Is 5 mg/kg safe?",
        "1. What is zinc?\n2. Does it work?",
        "exp growth and/or decay",
        "Run a.sh. Then?\nIs #1 or #2 right?",
        "limit 5 to 10 mg?",
    ],
)
def test_a_question_is_not_taken_for_a_strategy(question):
    assert not is_surely_a_strategy(question)


@pytest.mark.parametrize(
    ("ovid", "pubmed", "fit"),
    [
        ("exp Common Cold/", '"Common Cold"[mh]', "exact"),
        ("Zinc/", '"Zinc"[mh:noexp]', "exact"),
        ('exp *"Wounds and Injuries"/', '"Wounds and Injuries"[majr]', "exact"),
        ("*Zinc/tu", '"Zinc/therapeutic use"[majr:noexp]', "exact"),
        ("Kidney/ri [Radionuclide Imaging]", '"Kidney/diagnostic imaging"[mh:noexp]', "wider"),
        ("Randomized Controlled Trial/", '"Randomized Controlled Trial"[pt]', "wider"),
        ("randomized controlled trial.sh.", '"randomized controlled trial"[pt]', "wider"),
        ("Congress/", '"Congress"[pt]', "wider"),
        ("Interviews as Topic/", '"Interviews as Topic"[mh:noexp]', "exact"),
        ("exp clinical trial/", '"clinical trial"[pt]', "exact"),
        ("Clinical Trials as Topic/", '"Clinical Trials as Topic"[mh:noexp]', "exact"),
        ('a.ti.\n"1".ti.', "1[ti]", "exact"),
        ('1\t"cold and flu"\t5\n2\t1 and a.ti.\t3', '("cold and flu"[tw]) AND a[ti]', "wider"),
        ('a.ti.\nlimit 1 to "all aged (65 and over)"', "(a[ti]) AND aged[mh]", "exact"),
        ("humans.sh.", "humans[mh:noexp]", "exact"),
        ("dt.fs.", '"drug therapy"[sh]', "wider"),
        ("(zinc or common cold$).ti,ab,kf.", 'zinc[tiab] OR "common cold*"[tiab]', "exact"),
        ("zinc.tw.", "zinc[tiab]", "wider"),
        ("zinc.mp. [mp=title, abstract]", "zinc[tw]", "wider"),
        ("HIV/AIDS.ti.", '"HIV/AIDS"[ti]', "exact"),
        ("colo?r.ti.", "colo*r[ti]", "wider"),
        ("child$3.ti.", "child*[ti]", "wider"),
        ("cat$.ti.", "cat[ti]", "narrower"),
        ("(hip adj3 (pain or ache)).ti.", '"hip pain"[ti:~2] OR "hip ache"[ti:~2]', "exact"),
        ("(hip adj pain$).ti.", '"hip pain*"[ti]', "exact"),
        ("(hip adj3 pain$).ti.", "hip[ti] AND pain*[ti]", "wider"),
        ("zinc.ti. not mice.tw.", "zinc[ti] NOT mice[tiab]", "narrower"),
        ("zinc.tw. not mice.tw.", "zinc[tiab] NOT mice[tiab]", "mixed"),
        ('a.ti.\nlimit 1 to yr="2010 -Current"', '(a[ti]) AND ("2010"[dp] : "3000"[dp])', "exact"),
        (
            "a.ti.\nlimit 1 to (humans and (english or french))",
            "(a[ti]) AND (humans[mh] AND (english[la] OR french[la]))",
            "exact",
        ),
    ],
)
def test_ovid_is_translated_and_marked(ovid, pubmed, fit):
    strategy = read_strategy(ovid)
    assert (strategy.query, strategy.fits[strategy.last]) == (pubmed, fit)


@pytest.mark.parametrize(
    ("saved", "line", "why"),
    [
        ("#1 a\n#2 #1 AND #5", 2, "line 5, which the strategy lacks"),
        ("#1 #2 OR a\n#2 b", 1, "does not come before"),
        ("#1 a\n#2 b AND #1[tiab]", 2, "neither a term"),
        ("#1 AND #2", 1, "lacks"),
        ("#1 a\n#1 b", 1, "two lines"),
        ("#1 (a OR b\n#2 #1", 1, "opens 1 brackets and closes 0"),
        ('#1 "a\n#2 #1', 1, "quotation mark"),
        ("#1 a\n#2 #1 Filters: Humans", 2, "side bar"),
        ("#1 a\nb[tiab]\n#2 #1", 1, "no number"),
        ("a.ti.\nb.ti.\nc.ti.\n1 or 2 and 3", 4, "Add brackets"),
        ("a.ti.\nb[tiab]\n1 or 2", 2, "PubMed's syntax"),
        ("a.ti.\nb [tiab]\n1 or 2", 2, "PubMed's syntax"),
        ("a.ti.\nb.dv.\n1 or 2", 2, "no field"),
        ("a.ti.\nlimit 1 to full text", 2, "limit"),
        ("a.ti.\nor/1-999999999", 2, "not a range"),
        ("a.ti.\nb.ti.\n(1 or 2).ab.", 3, "join lines only"),
        ("a.ti.\nb.ti.\n(1 adj3 2).tw.", 3, "join lines only"),
        ("a.ti.\nb.ti.\n(1 or 2) adj3 pain", 3, "join lines only"),
        ("a.ti.\nb.ti.\nc.ti. or (pain adj 2)", 3, "join lines only"),
        ("Zinc for colds\nexp Zinc/\ncold.ti.\n1 and 2", 1, "may be a title"),
        ("Our second try\nzinc[tiab]\ncold[tiab]\n#1 AND #2", 1, "may be a title"),
        ("a.ti.\nb.ti.\n1 or2", 3, "join lines only"),
        ("a.ti.\nb.tiab.\n1 or 2", 2, "`.tiab.` would be searched as text"),
        ("a.ti.\nb ti,ab.\n1 or 2", 2, "searched as text"),
        ("a.ti.\nb.ti;ab.\n1 or 2", 2, "searched as text"),
        ("APA PsycInfo <1806 to May Week 2 2020>\n1 exp zinc/\n2 1", 1, "another of Ovid's"),
        ("$cillin.ti.", 1, "begin with a letter"),
        ("Database: Embase <1974 to 2020>\n1 exp zinc/\n2 1", 1, "Embase"),
        ("zinc:ti,ab AND cold:ti,ab", 1, "Embase or Cochrane"),
        ("#1 zinc\n#2 MeSH descriptor: [Zinc] explode all trees\n#3 #1 or #2", 2, "CENTRAL"),
        ('S1 (MH "Zinc+")\nS2 TI cold\nS3 S1 AND S2', 1, "CINAHL"),
        ("TITLE-ABS-KEY(zinc)", 1, "Scopus"),
        ("#1 " + " OR ".join(f"word{n}*" for n in range(257)) + "\n#2 #1", 1, "257 wildcards"),
        ("#1 " + "(" * 3000 + "a" + ")" * 3000 + "\n#2 #1", 1, "too deeply"),
        ("#1 a\n" + "\n".join(f"#{n + 1} #{n} NOT #{n}" for n in range(1, 60)), 16, "characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_rest_is_refused_with_its_line(saved, line, why):
    with pytest.raises(StrategyError, match=why) as refusal:
        read_strategy(saved)
    assert refusal.value.line == line


def test_41_of_the_43_clef_tar_strategies_are_translated():
    files = filter(lambda path: path.is_file(), shared("data", "clef-tar").rglob("topics/*"))
    texts = {f.name: t for f in sorted(files) if "Query:" in (t := f.read_text(encoding="utf-8"))}
    refused = {}
    for name, text in texts.items():
        saved = text.partition("Query:")[2].partition("Pids:")[0].strip()
        try:
            strategy = read_strategy(saved)
        except StrategyError as error:
            refused[name] = str(error)
            continue
        assert len(strategy.lines) == sum(bool(row.strip()) for row in saved.splitlines())
        assert not re.search(r"[$?#]|\badj\d*\b|\bexp |\.(ti|tw|ab|mp)\b", strategy.query), name
    assert (len(texts), sorted(refused)) == (43, ["31", "CD011787"])
    assert refused["31"].startswith("line 20 (`Succimer/du`): MeSH has withdrawn")
    assert refused["CD011787"].startswith('line 86 (`limit 85 to "qualitative')
