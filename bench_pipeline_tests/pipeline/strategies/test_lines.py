"""Strategies run through the pipeline, on eight records whose answers can be checked by hand."""

import json
from dataclasses import replace
from datetime import date, timedelta

import pytest
import yaml

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import InputError, ServiceError
from bench_pipeline.graph import lake_of
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline.pipeline.planning import PlannedRun, make_plan
from bench_pipeline.report.compose import compose
from bench_pipeline.report.page.markdown import document_as_markdown
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.terminal.explain import explanation_as_dict, funnel_as_text
from bench_pipeline.report.terminal.run import run_text
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.report.runs import exported, texts_in
from bench_pipeline_tests.stand_ins import EuropePmc, Library, PubMed, write_systems
from bench_pipeline_tests.stand_ins.base import require
from bench_pipeline_tests.stand_ins.library import Record
from bench_pipeline_tests.studies.projects import means, rows, warnings_of

PAPERS = [
    ("Zinc for the common cold", ("Zinc", "Common Cold")),
    ("Lozenges for a cold", ("Zinc",)),
    ("Zinc for coryza", ("Zinc", "Rhinitis")),
    ("Zinc and cold in mice", ("Zinc", "Mice")),
    ("Gluconate for coryza", ()),
    ("Zinc in cold climates", ("Zinc",)),
    ("A cold winter", ("Seasons",)),
    ("Iron for anaemia", ("Iron",)),
]
HISTORY = """\
# Zinc for colds
#1 zinc[tiab]\t1,234
#2 "Zinc"[mh] (99)
#3 #1 OR #2
#4 cold[tiab]  // the condition
#5 #3 AND #4
#6 mice[mh]
#7 #5 NOT #6
"""


@pytest.fixture
def pubmed():
    records = [
        Record(
            str(n), title=title, abstract="Text." * (n != 5), mesh=mesh, published=date(2001, 1, n)
        )
        for n, (title, mesh) in enumerate(PAPERS, start=1)
    ]
    with PubMed(Library(records)) as stand_in:
        yield stand_in


class Review:
    def __init__(self, root, pubmed):
        self.root, self.pubmed = root, pubmed

    def write(self, strategy, gold=(1, 2, 3, 4, 5, 99), systems=None, old=None, **spec):
        systems = systems or {"mine": self.pubmed}
        write_systems(self.root, systems, [self.pubmed])
        topic = {"id": "t", "queries": [{"file": "s.txt"}]}
        topic |= {"wordings": {"old": [{"file": "old.txt"}]}} if old else {}
        usual = {"gold": {"path": "gold.csv"}, "topics": [topic], "systems": list(systems)}
        files = {
            "s.txt": strategy,
            "old.txt": old or "",
            "gold.csv": "\n".join(map(str, ["pmid", *gold])),
            "r.yaml": yaml.safe_dump(usual | {"resolve": False, "coverage": False} | spec),
        }
        (folder := self.root / "data/benchmarks").mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        return self

    def run(self, until=("metrics", "losses"), days_ago=0, **flags):
        day = today() - timedelta(days_ago)
        return run_chain(Project(self.root), "r", day, until=until, **flags)

    def stored(self):
        return StoredRun(Project(self.root), self.run("report"))


@pytest.fixture
def review(tmp_path, pubmed):
    return Review(tmp_path, pubmed)


def cells(partition, table, *names):
    return [tuple(row[name] for name in names) for row in rows(partition, table)]


def losses(partition):
    found = cells(partition, "losses", "gold_id", "lost_at", "reason")
    return {(gold_id.removeprefix("pmid:"), line or reason) for gold_id, line, reason in found}


def test_each_line_has_its_hits_and_each_miss_its_lines(review, pubmed):
    made = review.write(HISTORY).run()
    assert cells(made, "strategy_lines", "line", "hits", "gold_found", "gold_alone") == [
        (1, 4, 3, 0),
        (2, 5, 4, 1),
        (3, 5, 4, None),
        (4, 5, 3, None),
        (5, 4, 3, None),
        (6, 1, 1, None),
        (7, 3, 2, None),
    ]
    assert losses(made) == {
        ("3", "line 4"),
        ("4", "line 6"),
        ("5", "line 3"),
        ("5", "line 4"),
        ("99", "not_in_pubmed"),
    }
    assert ("pmid:5", "lost at lines 3, 4") in cells(made, "gold_status", "gold_id", "detail")
    scores = means(made, "mine")
    assert (scores["SetR"], scores["SetP"], scores["R@10"]) == (2 / 6, 2 / 3, None)
    assert not any("#" in request.params["term"] for request in pubmed.requests)
    assert not rows(made, "strategy_terms")


def test_a_single_query_goes_out_as_written_and_is_split_into_blocks(review, pubmed):
    query = "(zinc[tiab] OR  lozenges[tiab]) AND cold[tiab] NOT mice[mh]"
    made = review.write(query, gold=[1, 3, 4]).run()
    assert pubmed.requests[0].params["term"] == query
    assert cells(made, "strategy_lines", "text", "hits") == [
        ("zinc[tiab] OR lozenges[tiab]", 5),
        ("cold[tiab]", 5),
        ("mice[mh]", 1),
        ("(#1 AND #2) NOT #3", 3),
    ]
    assert losses(made) == {("3", "line 2"), ("4", "line 3")}


def test_terms_beside_a_reference_are_blamed_on_their_own_line(review):
    made = review.write("1. zinc[tiab]\n2. #1 AND cold[tiab]", gold=[2, 3, 5]).run()
    assert losses(made) == {("2", "line 1"), ("3", "line 2"), ("5", "line 1"), ("5", "line 2")}


def test_a_line_of_unknown_terms_finds_nothing_and_is_not_blamed(review):
    strategy = "#1 zinc[tiab]\n#2 qwzx[tiab]\n#3 iron[tiab]\n#4 #1 AND #2"
    made = review.write(strategy, gold=[1, 2]).run()
    assert cells(made, "strategy_lines", "hits", "gold_found") == [(4, 1), (0, 0), (1, 0), (4, 1)]
    assert losses(made) == {("2", "line 1")}
    for said in ("no use of line 3.", "nothing is found by line 2.", "a term of line 2."):
        assert said in warnings_of(made, "strategy_lines")
    assert "no term of line 2 and ignores it" in warnings_of(made, "strategy_lines")


def test_papers_with_no_pmid_are_accounted_for_beside_the_scores(review):
    review.write(HISTORY, resolve=True, cutoff=2020)
    gold = "pmid,title\n1,\n3,\n,Lozenges for a cold\n,An unpublished report"
    (review.root / "data/benchmarks/gold.csv").write_text(gold, encoding="utf-8")
    stored = review.stored()
    assert means(stored.partition, "mine")["SetR"] == 2 / 4
    said = " ".join(funnel_as_text(stored).split())
    assert "with 1 of 2 known papers that could be tested" in said
    assert "has 2 more, of which the scores count 1 as found" in said
    assert "not tested: no PMID An unpublished report" in said


def test_a_title_that_cannot_be_matched_is_not_sent_to_be_looked_up(review):
    review.write(HISTORY, resolve=True)
    gold = "pmid,title\n1,\n,Lozenges for a cold"
    (review.root / "data/benchmarks/gold.csv").write_text(gold, encoding="utf-8")
    said = warnings_of(review.run("pool"), "pool")
    assert "add their PMIDs or DOIs" in said
    assert "resolve: true" not in said


def test_gold_that_pubmed_lacks_is_not_found_by_every_line(review):
    made = review.write(HISTORY, gold=[98, 99]).run("strategy_lines")
    assert set(cells(made, "strategy_lines", "gold_found")) == {(0,)}


def test_recall_and_precision_are_right_past_pubmeds_limit(review, pubmed):
    pubmed.library.add(*(Record(str(n), title="Asthma") for n in range(100, 12_100)))
    stored = review.write("asthma[tiab]", gold=[100, 12_099]).stored()
    scores = means(stored.partition, "mine")
    assert (scores["SetR"], scores["SetP"], scores["NNR"]) == (1, 2 / 12_000, 6000)
    assert set(cells(stored.partition, "gold_status", "status")) == {("retrieved",)}
    summary = cells(stored.partition, "search_summary", "records", "duplicates", "recall", "nnr")
    assert summary == [(12_000, 0, 1, 6000)]
    assert cells(stored.partition, "search_totals", "records", "duplicates")[0] == (12_000, 0)
    assert "lower bound" not in stored.report_path.read_text(encoding="utf-8")


def test_a_large_set_is_scored_whole_beside_a_small_one(review, pubmed):
    pubmed.library.add(*(Record(str(n), title="Asthma") for n in range(100, 10_200)))
    topics = [{"id": "a", "queries": [{"file": "s.txt"}]}, {"id": "b", "queries": [HISTORY]}]
    review.write("asthma[tiab]", topics=topics)
    gold = "topic,pmid\na,100\na,10199\na,1\nb,1\nb,100"
    (review.root / "data/benchmarks/gold.csv").write_text(gold, encoding="utf-8")
    counts = cells(review.run("metrics"), "gold_counts", "topic", "found", "pooled")
    assert counts == [("a", 2, 10_100), ("b", 1, 3)]


def test_no_line_is_blamed_while_one_has_no_answer(review, pubmed, monkeypatch):
    answer = pubmed.esearch

    def refusing(request):
        require(request.params["term"] != "cold[tiab]", "No")
        return answer(request)

    with monkeypatch.context() as patch:
        patch.setattr(pubmed, "esearch", refusing)
        review.write(HISTORY, gold=[1, 3])
        with pytest.raises(ServiceError, match="1 of 7 lines failed"):
            review.run()
        made = review.run("report", allow_incomplete=True)
        assert losses(made) == {("3", "unknown")}
        assert "not known" in funnel_as_text(StoredRun(Project(review.root), made))
    assert losses(review.run()) == {("3", "line 4")}


def test_a_translations_caveat_reaches_every_figure(review, tmp_path):
    stored = review.write("1 exp Zinc/ (5)\n2 cold.tw. (4)\n3 and/1-2", resolve=True).stored()
    assert cells(stored.partition, "strategy_lines", "pubmed", "fit") == [
        ('"Zinc"[mh]', "exact"),
        ("cold[tiab]", "wider"),
        ("#1 AND #2", "wider"),
    ]
    assert {row["translation_fit"] for row in stored.scores.results} == {"wider"}
    assert "wider translation from Ovid" in " ".join(funnel_as_text(stored).split())
    explained = json.loads(json.dumps(explanation_as_dict(stored, None)))
    assert [line["gold_found"] for line in explained["lines"]] == [4, 3, 3]
    files = texts_in(exported(stored, tmp_path / "out"))
    assert "1 exp Zinc/ (5) <br>2 cold.tw. (4) <br>3 and/1-2" in files["report.html"]
    assert files["report.md"].count("wider translation from Ovid") >= 3
    assert "scores better on them than it will on others" in files["report.md"]
    assert "cold.tw." in files["strategy-lines.csv"]


def test_a_closed_export_has_nothing_of_the_strategy(review, tmp_path):
    stored = review.write(HISTORY, resolve=True, redistribute=False).stored()
    assert "[tiab" not in "".join(texts_in(exported(stored, tmp_path / "out")).values())


def test_the_grid_has_the_headings_and_words_that_the_strategy_lacks(review):
    made = review.write(HISTORY, gold=[1, 2, 3, 4, 5], resolve=True).run("strategy_lines")
    terms = cells(
        made, "strategy_terms", "kind", "term", "in_strategy", "gold_missed", "gold_found"
    )
    assert {
        ("mesh", "Zinc", True, 2, 2),
        ("mesh", "Rhinitis", False, 1, 0),
        ("title", "coryza", False, 2, 0),
        ("title", "cold", True, 1, 2),
    } <= set(terms)
    assert ("5", [], False) in cells(made, "strategy_gold", "pmid", "mesh", "has_abstract")


def test_two_versions_are_compared(review, pubmed):
    stored = review.write(HISTORY, systems={"old": pubmed, "new": pubmed}, old="zinc[ti]").stored()
    printed = run_text(stored, per_topic=False)
    assert "From old to new" in printed
    assert "smallest set of databases" not in printed
    report = document_as_markdown(compose(stored))
    assert "From old to new, the search gains 1 known paper and loses 2." in report
    assert not [words for words in ("PRISMA", "records identified", "rival") if words in report]
    (change,) = rows(stored.partition, "strategy_changes")
    assert (change["gained"], change["lost"]) == (["pmid:2"], ["pmid:3", "pmid:4"])
    counts = ("rival_hits", "hits", "records_added", "records_removed")
    assert [change[name] for name in counts] == [4, 3, 1, 2]


def test_the_plan_counts_the_lines_and_nothing_is_sent_twice(review, pubmed):
    project = Project(review.write(HISTORY).root)

    def planned():
        run = PlannedRun(project, lake_of(project).partition("r", today()), RunOptions())
        return sum(estimate.requests for estimate in make_plan(run).estimates)

    assert planned() == 1 + 1 + 2 * 7
    review.run()
    assert (len(pubmed.requests), planned()) == (16, 0)
    review.write(HISTORY, min_grade=0.5).run()
    assert len(pubmed.requests) == 16


def test_a_past_date_keeps_its_lines_when_the_gold_grows(review, pubmed):
    review.write(HISTORY, gold=[1, 3]).run("report", days_ago=2, yes=True)
    pubmed.library.add(replace(pubmed.library.find("pmid", 3), title="Zinc for a cold"))
    sent = len(pubmed.requests)
    made = review.write(HISTORY, gold=[1, 3, 4]).run("losses", days_ago=2)
    assert len(pubmed.requests) == sent
    assert losses(made) == {("3", "line 4"), ("4", "unknown")}


@pytest.mark.parametrize(
    ("strategy", "said"),
    [
        ("1 zinc.tw.\n2 cold.tw./freq=2\n3 1 and 2", "line 2 .*freq"),
        ("#1 zinc\n#2 'common cold'/exp\n#3 #1 AND #2", "line 2 .*Embase"),
        ("PK\x03\x04word/document.xml", "is a Word or Excel file. Paste"),
        ("{\\rtf1 1 exp Zinc/}", "is rich text"),
        ("PMID- 1\nTI  - Zinc and colds", "is an export of records"),
    ],
)
def test_what_cannot_be_run_is_refused_before_any_request(review, pubmed, strategy, said):
    with pytest.raises(InputError, match=said):
        review.write(strategy, resolve=True, coverage=True).run()
    assert not pubmed.requests


def test_another_system_never_gets_numbered_lines(review, pubmed):
    with EuropePmc() as other, pytest.raises(InputError, match="cannot be sent to other"):
        review.write(HISTORY, systems={"mine": pubmed, "other": other}).run()
    assert other.requests == pubmed.requests == []


def test_a_history_pasted_into_the_spec_is_a_strategy_too(review):
    made = review.write("", topics=[{"id": "t", "queries": [HISTORY]}]).run("metrics")
    assert means(made, "mine")["SetP"] == 2 / 3


def test_the_user_can_ask_for_a_ranking(review, pubmed):
    made = review.write(HISTORY, systems={"mine": pubmed.settings(ranked=True)}).run("metrics")
    assert means(made, "mine")["R@10"] == 2 / 6


def test_a_whole_reply_that_was_stored_as_a_ranking_is_replayed(review, pubmed):
    review.write("zinc[tiab]", systems={"mine": pubmed.settings(ranked=True)}).run("hits")
    made = review.write("zinc[tiab]").run("hits")
    assert (len(pubmed.requests), cells(made, "searches", "ranked")) == (1, [(False,)])
