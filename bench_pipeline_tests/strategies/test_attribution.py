"""Random strategies over real abstracts, answered by the stand-in's own evaluator."""

import random
from functools import cache

import pytest

from bench_pipeline.strategies.attribution import Attribution, LineResult, queries_to_ask
from bench_pipeline.strategies.reading import read_strategy
from bench_pipeline_tests.stand_ins import Library
from bench_pipeline_tests.stand_ins.boolean import Search
from bench_pipeline_tests.stand_ins.library import Record, cohen

TERMS = ["migraine[ti]", "sumatriptan[tiab]", "random*[tiab]", '"double blind"[tiab]']
TERMS += ["placebo[tiab]", "oral[tiab]", "headache*[tiab]", "patients[tiab]", "nausea[tiab]"]


def pmids(library, query):
    return frozenset(record.pmid for record in Search(library, query).found)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("zinc OR iron AND cold", "1"),
        ("zinc OR (iron AND cold)", "12"),
        ("zinc not cold", "2"),
        ("zinc AND qwzx[tiab]", "12"),
        ('"for cold*"[ti]', "1"),
        ('"cold zinc"[ti:~1]', "1"),
        ('"cold zinc"[ti:~0]', ""),
        ("zin*", ""),
        ("anaemia[ti]", ""),
        ("(anaemia[tiab]) AND (2[uid] OR 3[uid])", "3"),
    ],
)
def test_the_evaluator_reads_as_nlm_describes(query, found):
    records = [Record("1", title="Zinc for cold"), Record("2", title="Zinc")]
    library = Library([*records, Record("3", title="Iron", abstract="Anaemia")])
    assert pmids(library, query) == set(found)


def random_strategy(draw, find):
    """Its text, and the set of each line, worked out with no parser."""
    texts, sets = [], []
    for number in range(1, draw.randint(3, 9)):
        text, papers = "", None
        for _ in range(draw.randint(1, 3)):
            if number > 2 and draw.random() < 0.8:
                line = draw.randrange(1, number)
                word, more = f"#{line}", sets[line - 1]
            else:
                more = find(word := draw.choice(TERMS))
            operator = draw.choice(["AND", "OR", "OR", "NOT"])
            if papers is None:
                text, papers = word, more
            else:
                text += f" {operator} {word}"
                papers = {"AND": papers & more, "OR": papers | more, "NOT": papers - more}[operator]
        texts.append(f"#{number} {text}")
        sets.append(papers)
    return "\n".join(texts), sets


def test_the_answer_line_by_line_is_that_of_the_whole_query():
    library = Library(cohen("Triptans").records[:80])
    every, draw = {record.pmid for record in library.records}, random.Random(0)
    find = cache(lambda query: pmids(library, query))
    blamed = 0
    for _ in range(60):
        text, sets = random_strategy(draw, find)
        strategy = read_strategy(text)
        assert [find(query) for query in strategy.queries.values()] == sets, text
        answers = {q: LineResult(len(find(q)), find(q)) for q in queries_to_ask(strategy)}
        attribution = Attribution(strategy, answers)
        assert {paper for paper in every if not attribution.lost_at(paper)} == sets[-1], text
        for paper in every - sets[-1]:
            for line in attribution.lost_at(paper):
                assert paper not in sets[line - 1] or f"NOT #{line}" in text
                blamed += line != strategy.last
    assert blamed > 100


def test_alone_means_within_the_outermost_block():
    strategy = read_strategy("#1 a\n#2 b\n#3 #1 OR #2\n#4 #3 OR c\n#5 d\n#6 #4 AND #5")
    sets = {"a": "123", "b": "2", "c": "3", "d": "1"}
    answers = {q: LineResult(1, frozenset(sets.get(q, "123"))) for q in queries_to_ask(strategy)}
    attribution = Attribution(strategy, answers)
    assert [attribution.alone(n) for n in (1, 2, 5)] == [(4, {"1"}), (4, set()), None]
