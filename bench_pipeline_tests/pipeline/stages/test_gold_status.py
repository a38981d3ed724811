"""One small study with known answers, through the real chain."""

from datetime import date

import pytest
import yaml

from bench_pipeline.config.project import Project
from bench_pipeline.identity.paper import make_paper
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.terminal.misses import misses_text
from bench_pipeline.systems.protocol import Results
from bench_pipeline_tests.chain import run_chain

DAY = date(2025, 1, 1)


class Scripted:
    """Each query's PMIDs, best first. A query that it does not know fails."""

    def __init__(self, lists, absent=(), late=()):
        self.lists, self.absent, self.late = lists, absent, late

    def search(self, query):
        pmids = self.lists[query.text].split()
        papers = [make_paper(pmid=n, published=2020 if n in self.late else 2010) for n in pmids]
        return Results(papers[: query.depth], total=len(pmids))

    def probe(self, paper):
        return paper.pmid and paper.pmid not in self.absent


def scripted(lists, **options):
    return {"kind": f"{__name__}:Scripted", "options": {"lists": lists, **options}}


GOLD = """topic,pmid,doi,title,year,grade
zinc,1,,,,1
zinc,2,,,,1
zinc,3,,,,1
zinc,4,,,,1
zinc,5,,,2019,1
zinc,6,,,,1
zinc,7,,Never indexed,,1
zinc,8,,,,1
zinc,,10.1000/a,,,1
zinc,90,,,,0
iron,11,,,,1
iron,12,,,,1
iron,2,,,,1
"""
NOTES = """pmid,topic,system,note
8,,main,stored but never embedded
8,zinc,,asked the vendor
2,,,in both reviews
777,,,no such paper
"""
MAIN = {"z1": "1 90 3 91 4 92", "z2": "2 6 1", "z3": "1", "i1": "11 93"}
SYSTEMS = {
    # Zinc's pool: 1 2 90 3 91. Its deep pool: 1 2 90 3 91 4 92.
    "main": scripted(MAIN, absent=["2", "6", "7"], late=["6"]),
    "rival": scripted({"z1": "8 1", "z2": "8", "z3": "8"}),
    "binary": scripted({"z1": "4 8 1", "z2": "2 3", "z3": "", "i1": "94"}),
}
SPEC = {
    "gold": {"path": "gold.csv"},
    "topics": [
        {"id": "zinc", "cutoff": 2015, "queries": ["z1", "z2", "z3"]},
        {"id": "iron", "queries": ["i1"]},
    ],
    "systems": ["main", "rival"],
    "depth": 4,
    "measures": ["R@2", "R@3", "Coverage"],
    "resolve": False,
    "notes": "notes.csv",
    "deep": {"depth": 6, "systems": ["main", "binary"]},
}


def run_study(root, spec, systems, gold=GOLD):
    folder = root / "data" / "benchmarks"
    folder.mkdir(parents=True)
    files = {"gold.csv": gold, "notes.csv": NOTES, "study.yaml": yaml.safe_dump(spec)}
    for name, text in (files | {"../systems.yaml": yaml.safe_dump({"systems": systems})}).items():
        (folder / name).write_text(text, encoding="utf-8")
    until = ["metrics", "gold_status"]
    return run_chain(Project(root), "study", DAY, until=until, allow_incomplete=True, yes=True)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("study"), SPEC, SYSTEMS)


def rows(partition, table, columns, system="main"):
    return [
        tuple(row.values()) for row in partition.read(table, columns.split(), system).to_pylist()
    ]


def warnings(partition, stage):
    return "\n".join(partition.record(stage).warnings)


def test_each_paper_gets_the_first_status_that_applies(study):
    assert rows(study, "gold_status", "topic gold_id status position deep_rank") == [
        ("zinc", "pmid:1", "retrieved", 1, 1),
        ("zinc", "pmid:2", "retrieved", 2, 2),
        ("zinc", "pmid:3", "ranked_too_deep", 4, 4),
        ("zinc", "pmid:4", "ranked_too_deep", None, 6),
        ("zinc", "pmid:5", "after_cutoff", None, None),
        ("zinc", "pmid:6", "after_cutoff", None, None),
        ("zinc", "pmid:7", "not_indexed", None, None),
        ("zinc", "pmid:8", "indexed_not_retrieved", None, None),
        ("zinc", "doi:10.1000/a", "not_retrieved", None, None),
        ("iron", "pmid:11", "retrieved", 1, 1),
        ("iron", "pmid:12", "indexed_not_retrieved", None, None),
        ("iron", "pmid:2", "indexed_not_retrieved", None, None),
    ]


def test_a_miss_comes_with_its_evidence(study):
    details = dict(rows(study, "gold_status", "gold_id detail")[:9])
    assert details == {
        "pmid:1": None,
        "pmid:2": None,
        "pmid:3": "at 4 in the pool, beyond the first 3; binary has it at 4 in the deep re-run",
        "pmid:4": "at 6 in the deep re-run; binary has it at 1 in the deep re-run",
        "pmid:5": "dated 2019-01-01, after 2015-12-31",
        "pmid:6": "returned with the date 2020-01-01, after 2015-12-31",
        "pmid:7": None,
        "pmid:8": "not among all 10 hits of 3 queries, in the deep re-run; "
        "binary has it at 3 in the deep re-run",
        "doi:10.1000/a": "cannot be matched: no result has its kind of identifier",
    }


def test_a_failed_request_is_not_a_miss_of_the_ranking(study):
    iron = rows(study, "gold_status", "status detail", "rival")[9:]
    assert [(status, detail[:14]) for status, detail in iron] == [
        ("request_failed", "query 1 failed")
    ] * 3


def test_whatever_was_returned_is_indexed_and_the_measures_agree(study):
    found = rows(study, "gold_status", "topic gold_id coverage probe_contradicted")
    assert [row[:3] for row in found if row[3]] == [
        ("zinc", "pmid:2", "indexed"),
        ("zinc", "pmid:6", "indexed"),
        ("iron", "pmid:2", "indexed"),
    ]
    assert rows(study, "gold_counts", "topic indexed unknown") == [("zinc", 7, 1), ("iron", 3, 0)]


def test_notes_stand_beside_the_status(study):
    def noted(system):
        return [row for row in rows(study, "gold_status", "topic gold_id note", system) if row[2]]

    assert noted("main") == [
        ("zinc", "pmid:2", "in both reviews"),
        ("zinc", "pmid:8", "stored but never embedded; asked the vendor"),
        ("iron", "pmid:2", "in both reviews"),
    ]
    assert noted("rival")[1] == ("zinc", "pmid:8", "asked the vendor")
    assert "1 of 4 notes" in warnings(study, "gold_status")


def test_recall_at_every_depth(study):
    assert rows(study, "recall_curve", "topic depth found recall") == [
        (None, 1, 2, pytest.approx((1 / 9 + 1 / 3) / 2)),
        (None, 2, 3, pytest.approx((2 / 9 + 1 / 3) / 2)),
        (None, 4, 4, pytest.approx(1 / 3)),
        (None, 5, 4, pytest.approx(1 / 3)),
        ("zinc", 1, 1, 1 / 9),
        ("zinc", 2, 2, 2 / 9),
        ("zinc", 4, 3, 3 / 9),
        ("zinc", 5, 3, 3 / 9),
        ("iron", 1, 1, 1 / 3),
        ("iron", 5, 1, 1 / 3),
    ]
    assert rows(study, "recall_curve", "depth recall", "rival")[1] == pytest.approx((2, 2 / 9))


def test_what_each_query_found(study):
    columns = "topic query_no depth_reached found found_alone greedy_order greedy_gain"
    assert rows(study, "query_contributions", columns) == [
        ("zinc", 1, 4, 2, 1, 1, 2),
        ("zinc", 2, 3, 2, 1, 2, 1),
        ("zinc", 3, 1, 1, 0, None, None),
        ("iron", 1, 2, 1, 1, 1, 1),
    ]


def test_systems_are_compared_where_all_answered(study):
    columns = "system topics relevant found found_alone union_found union_recall"
    assert rows(study, "system_contributions", columns, None) == [
        ("main", 1, 9, 2, 1, 3, 3 / 9),
        ("rival", 1, 9, 2, 1, 3, 3 / 9),
    ]
    assert rows(study, "system_overlap", "rival found_by_both only_system") == [("rival", 1, 1)]


def test_the_deep_rerun_shows_what_a_channel_found_and_the_default_lost(study):
    columns = "configuration topics missed reached lost_by_system wins ties losses"
    assert rows(study, "deep_summary", columns) == [
        ("main", 2, 6, 2, 0, ["zinc"], ["iron"], []),
        ("binary", 2, 6, 3, 1, ["zinc"], [], ["iron"]),
    ]
    papers = rows(study, "deep_papers", "configuration gold_id deep_rank lost_by_system")
    assert [row for row in papers if row[3]] == [("binary", "pmid:8", 3, True)]


def test_cleaning_is_counted_and_gold_lost_to_it_is_reported(study):
    assert rows(study, "cleaning", "hits kept after_cutoff duplicates") == [(10, 9, 1, 0)]
    assert "pmid:6 in topic 'zinc'" in warnings(study, "pool")


def test_the_terminal_lists_the_misses(study):
    project = Project(study.lake.root.parents[1])
    whole = run_chain(project, "study", DAY, allow_incomplete=True, yes=True)
    text = misses_text(StoredRun(project, whole))
    assert "Where the gold went (12 relevant)" in text
    assert "zinc  pmid:7  Never indexed\n    not indexed\n" in text
    assert "note: stored but never embedded" in text


@pytest.mark.parametrize(
    ("queries", "detail"),
    [
        (["z1"], "not within the first 4 of 6"),
        (
            ["z1", "z2"],
            "not within the first 4 of 6 hits of the lists that were cut short (1 of 2)",
        ),
        (["z2"], "not among all 3 hits of the query"),
    ],
)
def test_a_list_that_was_cut_short_says_so(tmp_path, queries, detail):
    spec = SPEC | {"topics": [{"id": "t", "queries": queries}], "systems": ["main"], "deep": None}
    study = run_study(tmp_path, spec, SYSTEMS, "pmid\n8\n")
    assert rows(study, "gold_status", "detail") == [(detail,)]


def test_a_set_has_no_depth_and_an_empty_reply_no_rows(tmp_path):
    systems = {"set": scripted(MAIN) | {"ranked": False}, "empty": scripted({"z1": ""})}
    spec = SPEC | {"topics": [{"id": "t", "queries": ["z1"]}], "systems": list(systems)}
    study = run_study(tmp_path, spec | {"deep": None}, systems, "pmid\n4\n")
    assert rows(study, "gold_status", "status", None) == [
        ("retrieved",),
        ("indexed_not_retrieved",),
    ]
    assert rows(study, "recall_curve", "system depth recall", None) == [("empty", 0, 0)] * 2
    assert rows(study, "cleaning", "hits", "empty") == [(0,)]


def test_one_hit_for_two_gold_rows_is_explained(tmp_path):
    (tmp_path / "run.csv").write_text("topic,rank,pmid,doi\nt,1,1,10.1000/a\n", encoding="utf-8")
    systems = {"main": {"kind": "file", "path": "../run.csv"}}
    spec = SPEC | {"topics": [{"id": "t", "queries": ["q"]}], "systems": ["main"], "deep": None}
    study = run_study(tmp_path, spec, systems, "pmid,doi\n1,\n,10.1000/a\n")
    assert rows(study, "gold_status", "status detail") == [
        ("retrieved", None),
        ("not_retrieved", "returned as one paper with another gold paper"),
    ]
    assert "lists a paper twice" in warnings(study, "pool")


def test_bare_numbers_against_pmids_are_not_a_silent_zero(tmp_path):
    (tmp_path / "run.trec").write_text("t Q0 1 1 1.0 main\n", encoding="utf-8")
    systems = {"main": {"kind": "file", "path": "../run.trec"}}
    spec = SPEC | {"topics": [{"id": "t", "queries": ["q"]}], "systems": ["main"], "deep": None}
    assert "`ids: pmid`" in warnings(run_study(tmp_path, spec, systems, "pmid\n1\n"), "pool")


def test_untitled_gold_is_shown_with_the_corpus_title_and_not_matched_by_it(tmp_path):
    corpus = tmp_path / "corpus.csv"
    corpus.write_text(
        "id,title,abstract\nd1,Editorial,iron\nd2,Editorial,zinc\nd3,Theirs,tin\n,No id,lead\n",
        encoding="utf-8",
    )
    gold = "topic,query,id,title\nt,zinc,d1,\nt,zinc,d3,Ours\nt,zinc,d4,\n"
    spec = {"gold": {"path": "gold.csv"}, "corpus": {"path": str(corpus)}, "resolve": False}
    partition = run_study(tmp_path, spec | {"systems": ["bm25"]}, {}, gold)
    assert sorted(rows(partition, "gold_status", "doc_id title status", "bm25")) == [
        ("d1", "Editorial", "indexed_not_retrieved"),
        ("d3", "Ours", "indexed_not_retrieved"),
        ("d4", None, "not_indexed"),
    ]
