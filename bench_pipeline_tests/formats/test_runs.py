import json

import pytest

from bench_pipeline.formats.notes import read_notes
from bench_pipeline.formats.tables.csv import COLUMNAR_FROM
from bench_pipeline_tests.formats.writing import cells, read_run, refusal, write


def run_in(folder, content, **options):
    return read_run(write(folder, content), **options)


@pytest.mark.parametrize(
    "content",
    [
        "topic,rank,id\nq2,5,x\nq1,10,b\nq1,9,a\nq2,6,y\n",
        "qid,docno,score\nq2,y,-1\nq1,b,0.700000001\nq1,a,0.700000002\nq2,x,1e3\n",
        "topic;id;score\nq2;y;999,5\nq1;b;0,25\nq1;a;0,5\nq2;x;1.234,5\n",
        'topic,id,score\nq2,y,999.5\nq1,b,1\nq1,a,2\nq2,x,"1,234"\n',
        "topic;id;rank\nq2;y;1.000\nq1;b;2\nq1;a;1\nq2;x;999\n",
        "topic,id,score,rank\nq2,y,1,2\nq1,a,1,1\nq1,b,1,1\nq2,x,1,1\n",
        "topic,id,score,rank\nq2,y,,2\nq1,a,,1\nq1,b,,2\nq2,x,,1\n",
        "query,id\nq2,x\nq1,a\nq2,y\nq1,b\n",
        "q2 Q0 y 2 1 r\nq1 Q0 a 1 2 r\nq1 Q0 b 2 1 r\nq2 Q0 x 1 2 r\n",
        "qid Q0 docno rank score tag\nq2 Q0 y 2 1 r\nq1 Q0 a 1 2 r\nq1 Q0 b 2 1 r\nq2 Q0 x 1 2 r\n",
    ],
)
def test_hits_come_topic_by_topic_in_ranking_order(tmp_path, content):
    run = run_in(tmp_path, content)
    assert cells(run.hits, "topic", "rank", "doc_id") == [
        ("q2", 1, "x"),
        ("q2", 2, "y"),
        ("q1", 1, "a"),
        ("q1", 2, "b"),
    ]
    assert run.warnings == []


def test_scores_that_contradict_the_ranks_are_pointed_out(tmp_path):
    run = run_in(tmp_path, "id,rank,score\nnear,1,0.1\nfar,2,0.9\n")
    assert cells(run.hits, "doc_id") == ["far", "near"]
    assert "the ranks and the scores disagree" in run.warnings[0]


def test_repeats_and_hits_that_name_nothing_keep_their_places(tmp_path):
    run = run_in(tmp_path, "rank,doi\n1,10.1000/a\n2,\n3,doi pending\n4,10.1000/A\n")
    assert cells(run.hits, "doi", "malformed_doi") == [
        ("10.1000/a", None),
        (None, None),
        (None, "doi pending"),
        ("10.1000/a", None),
    ]
    assert "lines 3, 4: no identifier and no title" in run.warnings[-1]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("id,score\na,1\nb,NaN\n", "line 3: the score is missing or NaN"),
        ("id,score\na,1\nb,NAN\n", "line 3: the score is missing or NaN"),
        (json.dumps({"id": "a", "score": float("nan")}), "line 1: the score is missing or NaN"),
        ("id,rank\na,1\n\nb,first\n", "line 4: the rank 'first' cannot be read"),
        ("topic,id\nq,a\n,b\n", "line 3: no topic"),
        ("q1 0 a 1\n", "cannot be the run"),
    ],
)
def test_a_run_that_cannot_be_ordered_is_refused(tmp_path, content, said):
    assert said in refusal(run_in, tmp_path, content)


ROWS = COLUMNAR_FROM // 50
LONG = "Results\ntopic,pmid,title,score\n" + "".join(
    f'q,{n + 1},"A title, long enough to fill the file quickly",{-n}\n' for n in range(ROWS)
)


@pytest.mark.parametrize(
    "end", ["", ",,,\n", "topic,pmid,title,score\n", "# done, at, last, yes\n"]
)
def test_a_long_table_reads_as_a_short_one_does(tmp_path, end):
    hits = run_in(tmp_path, LONG + end).hits
    assert cells(hits, "pmid") == [str(n + 1) for n in range(ROWS)]


@pytest.mark.parametrize(
    ("end", "said"),
    [
        ("q,1.2E+07,,0\n", "the pmid '1.2E+07' is in scientific"),
        ("q,5,,high\n", "the score 'high' cannot be read"),
        ('q,5,"Open,0\nq,6,"Open too,0\n', "a quote is opened"),
    ],
)
def test_a_long_table_names_lines_too(tmp_path, end, said):
    assert f"line {ROWS + 3}: {said}" in refusal(run_in, tmp_path, LONG + end)


@pytest.mark.parametrize(
    "last",
    [
        {"topic": "q", "pmid": 7, "score": -1e9},
        {"topic": "q", "pmid": "7", "score": -1e9},
        {"topic": "q", "PubMed ID": 7, "score": -1e9},
        {"topic": "q", "pmid": 7.0, "score": -1e9, "more": {"nested": [1]}},
    ],
)
def test_long_json_lines_read_as_short_ones_do(tmp_path, last):
    rows = [{"topic": "q", "pmid": n + 10, "score": -n, "run": "a long name"} for n in range(ROWS)]
    content = "".join(f"{json.dumps(row)}\n" for row in [*rows, last])
    assert len(content) > COLUMNAR_FROM
    assert cells(run_in(tmp_path, content).hits, "pmid") == [*map(str, range(10, ROWS + 10)), "7"]
    dated = run_in(tmp_path, content.replace('"q"', '"2018-02-14"'))
    assert set(cells(dated.hits, "topic")) == {"2018-02-14"}
    unscored = content + '{"topic": "q", "pmid": 8}'
    assert f"line {ROWS + 2}: the score is missing" in refusal(run_in, tmp_path, unscored)


def test_notes_may_be_for_one_topic_or_system_or_for_all(tmp_path):
    content = "topic,system,doi,comment\nt,a,10.1000/X,never embedded\n,,10.1000/y,retracted\n"
    notes = read_notes(write(tmp_path, content + "t,a,10.1000/z,\nt,a,,which?\n"))
    assert cells(notes.rows, "topic", "system", "doi", "note") == [
        ("t", "a", "10.1000/x", "never embedded"),
        (None, None, "10.1000/y", "retracted"),
    ]
    assert "line 5: the note names no paper" in notes.warnings[0]
    assert "no `note` column" in refusal(read_notes, write(tmp_path, "pmid,why\n1,x\n"))
