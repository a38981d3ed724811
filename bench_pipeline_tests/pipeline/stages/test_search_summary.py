from datetime import date

import pytest

from bench_pipeline_tests.database_study import run, start
from bench_pipeline_tests.formats.writing import cells
from bench_pipeline_tests.stand_ins import write_systems

COUNTS = ("system", "records", "papers", "only_here", "gold", "gold_only_here")
PRISMA = ("records", "duplicates", "dropped", "papers")


def test_each_database_is_counted_and_all_are_deduplicated(tmp_path):
    start(tmp_path)
    partition = run(tmp_path)
    assert not partition.record("search_summary").warnings
    summary = partition.read("search_summary")
    assert cells(summary, *COUNTS) == [
        ("embase", 5, 4, 2, 2, 1),
        ("medline", 3, 3, 0, 2, 0),
        ("central", 2, 2, 1, 1, 0),
    ]
    assert cells(summary, "recall", "precision", "nnr")[1] == (0.5, 2 / 3, 1.5)
    totals = partition.read("search_totals")
    assert cells(totals, *PRISMA, "gold") == [(10, 4, 0, 6, 3)] * 2
    assert cells(totals, "smallest_sets")[0] == [["embase", "central"], ["embase", "medline"]]
    assert sorted(cells(partition.read("record_overlap"), "sources", "papers")) == [
        (["central"], 1),
        (["embase"], 2),
        (["embase", "medline"], 2),
        (["medline", "central"], 1),
    ]

    systems = tmp_path / "data/systems.yaml"
    systems.write_text(systems.read_text("utf-8").replace("Ovid", "EBSCO"), "utf-8")
    made = partition.record("hits").made_at
    again = run(tmp_path)
    assert cells(again.read("search_summary"), "platform", "searched")[0] == (
        "EBSCO",
        date(2020, 1, 2),
    )
    assert again.record("hits").made_at == made


@pytest.mark.parametrize(
    ("one", "other", "papers"),
    [
        ("id,title\n1,Zinc for colds\n", "id,title\n1,Iron in pregnancy\n", 2),
        ("id,pmid\n1,11\n", "id,doi\n1,10.1000/b\n", 2),
        ("id,title\n1,Zinc for colds\n", "id,title\n7,Zinc for colds\n", 1),
        ("id,title\n1,Zinc for colds\n2,Zinc for colds\n", "id,title\n7,Zinc for colds\n", 3),
        ("id,pmid,title\n1,5,Zinc for colds\n2,5,Zinc for colds\n", "id,doi\n2,10.1000/b\n", 2),
        ("id\n1\n2\n", "id,title\n2,Zinc for colds\n", 2),
        ("id,title\nL20x,Zinc for colds\n", "id,title\nL20x,Zinc for colds: a trial\n", 1),
        ("doi,title\n10.1000/s,Zinc for colds\n", "doi,title\n10.1000/s,Iron in pregnancy\n", 2),
        (
            "doi,title\n10.1000/s,Zinc for colds\n10.1000/s,Iron in pregnancy\n",
            "doi,title\n10.1000/s,Iron in pregnancy\n",
            2,
        ),
        (
            "doi,title\n10.1000/s,Zinc for colds\n10.1000/s,Iron in pregnancy\n",
            "doi\n10.1000/s\n",
            3,
        ),
        ("pmid,title\n5,Editorial\n", "pmid,title\n6,Editorial\n", 2),
        ("pmid\n5\n6\n", "pmid\n6\n", 2),
    ],
)
def test_only_true_evidence_joins_the_records_of_two_exports(tmp_path, one, other, papers):
    start(tmp_path, exports={"one": one, "other": other})
    assert cells(run(tmp_path).read("search_totals"), "papers")[0] == papers


def test_one_report_of_a_study_is_enough_for_the_smallest_set(tmp_path):
    start(tmp_path, "pmid,study\n1,A\n2,A\n3,B\n", {"one": "pmid\n1\n3\n", "other": "pmid\n2\n"})
    totals = run(tmp_path).read("search_totals")
    assert cells(totals, "gold", "studies_found", "smallest_sets")[0] == (3, 2, [["one"]])


def test_records_past_the_cutoff_are_not_called_duplicates(tmp_path):
    start(tmp_path, exports={"one": "pmid,year\n1,2001\n1,2001\n2,2019\n"}, more="cutoff: 2010\n")
    spec = tmp_path / "data/benchmarks/review.yaml"
    spec.write_text(spec.read_text("utf-8").replace("by: entry", "by: publication"), "utf-8")
    assert cells(run(tmp_path).read("search_totals"), *PRISMA)[0] == (3, 1, 1, 1)


def test_nothing_is_one_systems_alone_because_another_failed(study):
    down = study.engine.settings(ranked=False) | {"base_url": f"{study.engine.url}/absent"}
    write_systems(study.root, {"engine": study.engine.settings(), "down": down})
    study.configure(systems=["engine", "down"], coverage=False)
    partition = study.chain(until="search_summary", allow_incomplete=True)
    assert set(cells(partition.read("search_summary"), "only_here", "gold_only_here")) == {
        (None, None)
    }


def test_exports_that_cannot_be_compared_are_pointed_out(tmp_path):
    start(tmp_path, exports={"one": "pmid\n1\n", "other": "doi\n10.1000/a\n"})
    pair, gold = run(tmp_path).record("search_summary").warnings
    assert "records of one and other have neither titles nor a kind of identifier" in pair
    assert "Duplicates remain of 1 gold paper, such as pmid:1" in gold


def test_a_set_that_was_fetched_in_part_has_no_rates(study, monkeypatch):
    monkeypatch.setattr("bench_pipeline.pipeline.search.queries.MAX_DEPTH", 3)
    write_systems(study.root, {"engine": study.engine.settings(ranked=False)})
    summary = study.chain(until="search_summary").read("search_summary")
    assert cells(summary, "truncated", "gold", "recall", "nnr")[0] == (True, 1, None, None)
