import json

import pytest

from bench_pipeline import score
from bench_pipeline.formats.corpus import read_corpus
from bench_pipeline_tests.formats.writing import cells, gold_in, read_run, refusal, write

QRELS = {"7": {"m": 2, "n": 0}, "8": {"o": 1}}
RUN = {"7": {"m": 0.25, "n": 1e3}, "8": {"p": -1, "q": -2, "r": -3, "o": -4}}


@pytest.mark.parametrize(
    "run",
    [
        json.dumps(RUN),
        json.dumps(RUN, indent=4),
        json.dumps({"7": ["n", "m"], "8": ["p", "q", "r", "o"]}),
        json.dumps({"mteb_model_meta": {"model_name": "m"}, "default": {"test": RUN}}),
        "7\tm\t2\n7\tn\t1\n8\tp\t1\n8\tq\t2\n8\tr\t3\n8\to\t4\n",
    ],
    ids=["flat", "indented", "lists", "MTEB", "MS MARCO"],
)
def test_a_run_against_nested_qrels(tmp_path, run):
    scores = score(write(tmp_path, json.dumps(QRELS, indent=1)), write(tmp_path, run, "r"), "RR")
    assert scores.results[0]["value"] == (1 / 2 + 1 / 4) / 2
    assert scores.warnings == []


@pytest.mark.parametrize("indent", [None, 2])
def test_nested_json_is_known_by_its_start_wherever_that_ends(tmp_path, indent):
    run = {f"q{topic}": {f"d{{{n}": -n for n in range(1000)} for topic in range(30)}
    assert len(read_run(write(tmp_path, json.dumps(run, indent=indent))).hits) == 30_000


@pytest.mark.parametrize("content", ["7 m 1\n7 n 1\n", "7 m 90\n7 n 80\n"])
def test_three_columns_that_are_not_ranks_are_refused(tmp_path, content):
    assert "If the third column is something else" in refusal(read_run, write(tmp_path, content))


def test_columns_are_not_taken_for_topics(tmp_path):
    content = json.dumps({"pmid": {"0": 11, "1": 12}, "grade": {"0": 1, "1": 0}})
    assert "a key for each column" in refusal(gold_in, tmp_path, content)


SEMANTIC_SCHOLAR = {
    "paperId": "f00",
    "externalIds": {"DOI": "10.5555/FIG", "PubMed": "11", "PubMedCentral": "5", "CorpusId": 9},
    "title": "Figs",
    "publicationDate": None,
    "year": 2012,
    "abstract": "Figs help figs",
    "isOpenAccess": False,
    "authors": [{"name": "Cc D"}],
}
OPENALEX = {
    "id": "https://openalex.org/W9",
    "doi": "https://doi.org/10.5555/fig",
    "display_name": "Figs",
    "publication_year": 2012,
    "ids": {
        "pmid": "https://pubmed.ncbi.nlm.nih.gov/11",
        "pmcid": "https://www.ncbi.nlm.nih.gov/pmc/articles/5",
    },
    "abstract_inverted_index": {"help": [1], "Figs": [0], "figs": [2]},
    "referenced_works": ["https://openalex.org/W1", "https://openalex.org/W2"],
    "is_retracted": False,
}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([SEMANTIC_SCHOLAR]),
        json.dumps(SEMANTIC_SCHOLAR, indent=2),
        json.dumps({"total": 1, "offset": 0, "data": [SEMANTIC_SCHOLAR]}, indent=2),
        json.dumps({"offset": 0, "data": [{"citedPaper": SEMANTIC_SCHOLAR}]}),
        json.dumps(OPENALEX),
        json.dumps({"meta": {"count": 1}, "results": [OPENALEX], "group_by": []}),
        "\n".join(json.dumps({"results": page}, indent=2) for page in ([OPENALEX], [])),
    ],
)
def test_records_of_the_apis(tmp_path, content):
    gold = gold_in(tmp_path, content)
    corpus = read_corpus([tmp_path / "file"]).papers
    for papers in (gold.judgments, read_run(tmp_path / "file").hits, corpus):
        assert cells(papers, "doi", "pmid", "pmcid", "title") == [
            ("10.5555/fig", "11", "PMC5", "Figs")
        ]
    assert (cells(corpus, "abstract"), gold.warnings) == (["Figs help figs"], [])


def test_a_fault_in_indented_json_has_its_line(tmp_path):
    assert "line 3: not valid JSON" in refusal(gold_in, tmp_path, '{\n "pmid": 1,\n title\n}')
