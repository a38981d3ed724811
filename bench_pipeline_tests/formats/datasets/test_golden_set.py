from datetime import date

import pytest

from bench_pipeline import InputError, make_paper
from bench_pipeline.formats.datasets.golden_set import read_golden_set

FROM_ELSEWHERE = """\
version: 1
owner: search team
queries:
  - query: zinc for colds
    domain: biomedicine
    notes: {added: 2024-05-01}
    candidates:
      - title: 1984
        relevance: 2
        arxiv: 2101.00010
        year: "2021"
        doi:
        authors: [A, B]
        citation_count: null
      - {title: Zinc, relevance: 0, year: n.d., doi: "", provider: openalex, venue: Nature}
  - query: 42
    candidates:
      - {title: Zinc, relevance: 1, abstract: Lozenges.}
      - {title: Iron, relevance: 1, arxiv: 0704.0001, year: 2007-04-02}
"""
ONE = "queries:\n  - query: zinc\n    candidates:\n      - {%s}\n"


def read(folder, text, encoding="utf-8"):
    path = folder / "set.yaml"
    path.write_text(text, encoding=encoding)
    return read_golden_set(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_elsewhere_loads_as_it_is(tmp_path, encoding):
    golden = read(tmp_path, FROM_ELSEWHERE, encoding)
    assert {topic: query.query for topic, query in golden.topics().items()} == {
        "q1": "zinc for colds",
        "q2": "42",
    }
    assert [one.paper() for query in golden.queries for one in query.candidates] == [
        make_paper(title="1984", arxiv="2101.00010", published=date(2021, 1, 1)),
        make_paper(title="Zinc"),
        make_paper(title="Zinc"),
        make_paper(title="Iron", arxiv="0704.0001", published=date(2007, 1, 1)),
    ]
    assert golden.warnings() == []


def test_what_is_read_past_by_mistake_is_reported(tmp_path):
    golden = read(tmp_path, ONE % "title: a, relevance: 1, abstarct: b, arxiv: 2101.1")
    assert golden.warnings() == [
        "Query q1: `arxiv: 2101.1` is not an identifier, and was ignored. Fix or remove it.",
        "The key `abstarct` (first in query q1) was ignored. Did you mean `abstract`?",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ONE % "title: a", r"line 4: .*relevance` is missing"),
        (ONE % "title: a, relevance: 22", r"line 4: .*at most 2; got 22"),
        (ONE % "year: 2020, relevance: 1", r"line 4: .*needs a `title`"),
        ("version: 2\n" + ONE % "title: a, relevance: 1", r"line 1: .*reads version 1"),
        (FROM_ELSEWHERE.replace("- query: 42", "- id: q1\n    query: b"), "both have the id 'q1'"),
        ("", "`queries` is missing"),
    ],
)
def test_errors_name_the_line_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
