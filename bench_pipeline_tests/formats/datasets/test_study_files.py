import gzip
import json
from collections import Counter
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bench_pipeline.formats.corpus import read_corpus
from bench_pipeline.formats.gold import read_gold
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.formats.records import Topic
from bench_pipeline.formats.topics import read_topics
from bench_pipeline_tests.formats.writing import cells, gold_in, read_run, refusal, write
from bench_pipeline_tests.shared import shared


def json_lines(*objects):
    return "".join(f"{json.dumps(one)}\n" for one in objects)


def test_scifact_has_its_published_size():
    folder = shared("data", "scifact")
    gold = read_gold([folder])
    assert (len(gold.topics), len(gold.judgments)) == (300, 339)
    assert all(topic.title for topic in gold.topics.values())
    papers = read_corpus([folder]).papers
    assert len(papers) == 5183
    assert set(cells(gold.judgments, "doc_id")) < set(cells(papers, "doc_id"))


def test_a_beir_folder_gives_only_its_splits_queries(tmp_path):
    write(
        tmp_path,
        json_lines({"_id": "1", "text": "Why?"}, {"_id": 2, "text": "No"}),
        "queries.jsonl",
    )
    write(tmp_path, "query-id\tcorpus-id\tscore\n1\t007\t2\n", "qrels/dev.tsv")
    gold = read_gold([tmp_path])
    assert gold.topics == {"1": Topic("Why?")}
    assert cells(gold.judgments, "doc_id", "grade") == [("007", 2)]
    write(tmp_path, "", "qrels/train.tsv")
    assert "has no test split" in refusal(read_gold, [tmp_path])


def test_the_reviews_texts_are_one_corpus_with_each_paper_once():
    papers = read_corpus([shared("data", "auto-stop-tar", "data")], ReadOptions(ids="pmid")).papers
    assert len(papers) == len(set(cells(papers, "pmid"))) == 13268


def test_a_corpus_loses_repeats_and_titles_at_the_start_of_the_text(tmp_path):
    first = json_lines(
        {"id": "a", "title": "Zinc.", "content": "Zinc."},
        {"id": "b", "title": "Malaria", "text": "Malaria is common."},
        {"text": "Nameless."},
    )
    write(tmp_path, first, "one")
    write(tmp_path, gzip.compress(b"id,title,abstract\na,Zinc.,Zinc. It helps.\n"), "two")
    write(tmp_path, "Not data", "README.md")
    corpus = read_corpus([tmp_path])
    assert dict(cells(corpus.papers, "doc_id", "abstract")) == {
        "a": "It helps.",
        "b": "Malaria is common.",
    }
    assert "line 3: no usable identifier" in corpus.warnings[0]
    assert "nothing to search" in refusal(read_corpus, [write(tmp_path, "id,words\na,b\n")])


@pytest.mark.parametrize("limit", ["ED={}", 'ed = "{}"', 'ed ="{}"', 'ed= "{}"', 'ed="{}"'])
def test_clef_topics_in_every_spelling_of_the_date_limit(tmp_path, limit):
    limit = limit.format("19460101-20180214")
    write(
        tmp_path,
        f"Topic: CD1 \n\nTitle: Zinc \n\nQuery: \nzinc/\nlimit 1 to {limit}\n\nPids: \n 1\n",
        "2",
    )
    assert read_topics([tmp_path]) == {"CD1": Topic("Zinc", date(2018, 2, 14), queries=("Zinc",))}
    write(
        tmp_path, "Topic: CD1\nTitle: Zinc\nObjective: \navailable in English Español To try.", "1"
    )
    assert read_topics([tmp_path])["CD1"].queries == ("Zinc", "To try.")


def test_every_real_clef_topic_of_2019_but_one_has_a_date_limit():
    topics = read_topics(sorted(shared("data", "clef-tar").glob("2019-TAR/*/*/*/topics")))
    assert len(topics) == 31
    assert [name for name, topic in topics.items() if not topic.cutoff] == ["CD011558"]
    assert topics["CD011787"].cutoff == date(2016, 8, 30)


@pytest.mark.parametrize(
    "content", ["qid\tquery\n7\tWhy?\n\n", json_lines({"_id": 7, "text": "Why?"})]
)
def test_topics_as_a_query_a_line(tmp_path, content):
    assert read_topics([write(tmp_path, content)]) == {"7": Topic("Why?", queries=("Why?",))}


def test_real_bioasq_files_of_two_editions():
    folder = shared("data", "bioasq")
    gold = read_gold([folder])
    assert Counter(topic.cutoff for topic in gold.topics.values()) == {2024: 170, 2014: 100}
    assert set(cells(gold.judgments, "topic", "pmid")) == {
        (question["id"], link.rstrip("/").rpartition("/")[2])
        for path in folder.glob("*.json")
        for question in json.loads(path.read_bytes())["questions"]
        for link in question["documents"]
    }


def golden(folder, name, **documents):
    questions = [
        {
            "id": key,
            "body": "Why?",
            "documents": [f"https://pubmed.ncbi.nlm.nih.gov/{n}/" for n in pmids],
        }
        for key, pmids in documents.items()
    ]
    return write(folder, json.dumps({"questions": questions}), name)


def test_a_bioasq_question_of_two_editions_stays_two_topics(tmp_path):
    golden(tmp_path, "9B1_golden.json", again=[1], once=[])
    golden(tmp_path, "Task13BGoldenEnriched/batch.json", again=[2])
    gold = read_gold([tmp_path])
    assert {name: topic.cutoff for name, topic in gold.topics.items()} == {
        "again-9b": 2021,
        "once": 2021,
        "again-13b": 2025,
    }
    assert cells(gold.judgments, "topic", "pmid") == [("again-9b", "1"), ("again-13b", "2")]


def test_with_no_edition_the_year_comes_from_the_id(tmp_path):
    made_in_2020 = "5e0be100" + "0" * 16  # 1,577,836,800 seconds
    gold = read_gold([golden(tmp_path / "data", "golden.json", **{made_in_2020: [1]})])
    assert gold.topics[made_in_2020].cutoff == 2020
    assert "gives no edition" in gold.warnings[0]


def test_elicits_questions_and_results(tmp_path):
    question = {
        "question_id": "golden_enriched:1",
        "question": "Why?",
        "max_year": 2016,
        "gold": [{"pmid": "01", "doi": None, "title": "One"}],
        "queries": {"openalex_keyword": {"query": "why?", "request_query": "why"}},
    }
    gold = gold_in(tmp_path, json_lines(question))
    assert gold.topics == {
        "golden_enriched:1": Topic("Why?", 2016, wordings={"openalex": ("why",)})
    }
    assert cells(gold.judgments, "pmid", "title") == [("1", "One")]
    candidates = [{"rank": 2, "pmid": 1}, {"rank": 1, "pmid": None, "doi": "10.1000/a"}]
    results = json_lines({"question_id": "golden_enriched:1", "candidates": candidates})
    path = write(tmp_path, gzip.compress(results.encode()))
    assert cells(read_run(path).hits, "pmid", "doi") == [(None, "10.1000/a"), ("1", None)]
    assert "the result file is the run" in refusal(read_gold, [path])


def test_litsearch_questions_are_numbered_and_tagged(tmp_path):
    questions = {
        "query_set": ["inline_acl", "manual_iclr"],
        "query": ["Why?", "How?"],
        "specificity": [0, 1],
        "quality": [2, 1],
        "corpusids": [[11, 12], [13]],
    }
    pq.write_table(pa.table(questions), tmp_path / "queries")
    gold = read_gold([tmp_path / "queries"])
    assert cells(gold.judgments, "topic", "corpus_id") == [("1", "11"), ("1", "12"), ("2", "13")]
    assert gold.topics == {
        "1": Topic("Why?", tags={"query_set": "inline", "specificity": "broad", "venue": "acl"}),
        "2": Topic(
            "How?", tags={"query_set": "author", "specificity": "specific", "venue": "iclr"}
        ),
    }


def test_a_parquet_corpus_leaves_other_columns_unread(tmp_path):
    path = tmp_path / "corpus"
    columns = {"corpusid": [11], "title": ["T"], "abstract": ["A"], "full_paper": ["Long " * 99]}
    pq.write_table(pa.table(columns), path)
    chunk = pq.read_metadata(path).row_group(0).column(3)
    with path.open("r+b") as file:
        file.seek(chunk.dictionary_page_offset)
        file.write(b"\xff" * chunk.total_compressed_size)
    assert cells(read_corpus([path]).papers, "corpus_id", "title", "abstract") == [("11", "T", "A")]
