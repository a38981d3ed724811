import pytest

from bench_pipeline.pipeline.monitoring.checks import CHECKS, checks_of
from bench_pipeline_tests.small_study import small_study
from bench_pipeline_tests.stand_ins import (
    Brave,
    Library,
    PubMed,
    Reply,
    SemanticScholar,
    write_systems,
)


def failing(partition):
    made = [check for check in CHECKS if partition.path(check.stage).exists()]
    verdicts = {check.name: check.evaluate(partition) for check in made}
    return {name: verdict.text for name, verdict in verdicts.items() if not verdict.passed}


def test_a_sound_run_passes_every_check(study):
    study.configure(floors={"engine": {"mrr": 1}})
    assert failing(study.chain(until="metrics")) == {}


@pytest.mark.parametrize(
    ("measure", "floor", "message"),
    [
        ("RR", 0.9, "engine: RR is 0.7500, worse than its floor of 0.9. Worst on: t2, t1, t3."),
        ("LastRel", 1.5, "engine: LastRel is 2, worse than its floor of 1.5. Worst on: t2,"),
        ("R@20", 0.1, "engine: R@20 has no value (Fill@20 is 0, under the 0.95 required)"),
    ],
)
def test_floors_break_in_the_direction_of_the_measure(study, measure, floor, message):
    study.rank([2], at=4)
    study.configure(measures=[measure], floors={"engine": {measure: floor}}, min_fill=0.95)
    assert failing(study.chain(until="metrics"))["floors"].startswith(message)


def test_unresolved_gold_and_late_hits_are_flagged(study):
    known = Library(study.records[1:])
    with Brave(study.library) as web, PubMed(known) as pubmed, SemanticScholar(known) as scholar:
        write_systems(study.root, {"engine": web}, [pubmed, scholar])
        study.library.script("question q1", [study.records[3]])
        study.library.script("question q2", [study.records[1]])
        study.library.script("question q3", [])
        study.configure(resolve=True, cutoff=2002)
        assert failing(study.chain(until="metrics")) == {
            "gold_resolved": "The look-ups identified 2 of 3 gold papers. The others match only by "
            "what the gold file gives, so a system may find one and get no credit. Add or correct "
            "their PMID or DOI there.",
            "cutoff_leakage": "There are hits dropped as later than the cutoff: engine has 1. "
            "They earn no credit, but took up places within `depth`. If the system can filter by "
            "date, have it do so; otherwise a greater `depth` makes up for them.",
        }


def test_opaque_ids_need_no_resolving(study):
    (study.specs / "gold.csv").write_text("topic,query,id\nt1,question q1,d1\n", encoding="utf-8")
    study.configure(resolve=True)
    (check,) = checks_of("resolved_gold")
    assert check.evaluate(study.chain(until="resolved_gold")).passed


def test_hits_with_no_identifier_are_flagged(study):
    rows = "topic,rank,pmid,title\nt1,1,1001,\nt1,2,,Only a title\n"
    (study.root / "data/run.csv").write_text(rows, encoding="utf-8")
    write_systems(study.root, {"engine": {"kind": "file", "path": "run.csv"}})
    found = failing(study.chain(until="metrics"))
    assert found == {
        "hits_identified": "Some hits have no identifier, such as a DOI: 50.0% for engine. They "
        "are matched to the gold by title, so one that is titled differently counts as a miss. "
        "If you can, export the results again with their identifiers."
    }


@pytest.mark.usefixtures("short_waits")
def test_a_depth_cap_is_flagged(tmp_path):
    with small_study(tmp_path, topics=300, depth_cap=250) as study:
        study.write_gold({1: [1001]})
        study.configure(depth=300, topics=[{"id": "t1", "queries": ["trial"]}])
        assert failing(study.chain(until="metrics")).keys() == {"depth_caps"}


def test_a_failed_probe_never_lowers_coverage_and_breaks_its_floor(study):
    study.engine.intercept = lambda r: Reply(400, {}) if "//1001" in str(r.json) else None
    study.configure(floors={"engine": {"Coverage": 0.5, "RR": 0.5}})
    partition = study.chain(until="metrics", allow_incomplete=True)
    means = {
        row["measure"]: (row["value"], row["topics"], row["incomplete"])
        for row in partition.read("metrics").to_pylist()
        if row["basis"] == "all"
    }
    assert (means["Coverage"], means["RR"]) == ((1, 2, True), (1, 3, False))
    assert failing(partition)["floors"].startswith("engine: Coverage is incomplete")
