from dataclasses import replace
from datetime import date

import pytest

from bench_pipeline.errors import InputError, ServiceError
from bench_pipeline_tests.stand_ins import (
    Library,
    MachineLibrary,
    PmcConverter,
    PubMed,
    Reply,
    made_up,
    write_systems,
)
from bench_pipeline_tests.studies.projects import means, rows, run, warnings_of, write

PAPERS = {int(record.pmid) - 1000: record for record in made_up(60).records}
GOLD = {"found": 1, "deep": 2, "fused": 3, "absent": 4}
"""Each topic is named for what becomes of its one paper, and its name is its query."""
OTHERS = [PAPERS[number] for number in range(21, 40)]


def index(**ranks):
    library = Library(PAPERS[number] for number in (1, 2, 3))
    for topic, number in GOLD.items():
        hits = list(OTHERS)
        if topic in ranks:
            hits.insert(ranks[topic] - 1, PAPERS[number])
        library.script(topic, hits)
    return library


def benchmark(root, **changes):
    gold = "".join(f"{topic},{topic},{1000 + number}\n" for topic, number in GOLD.items())
    spec = {
        "gold": {"path": "gold.csv"},
        "systems": ["default"],
        "depth": 5,
        "measures": ["R@5"],
        "resolve": False,
        "deep": {"depth": 15, "systems": ["default", "binary"]},
    }
    write(
        root,
        {"benchmarks/gold.csv": f"topic,query,pmid\n{gold}", "benchmarks/b.yaml": spec | changes},
    )


@pytest.fixture
def service(tmp_path):
    modes = {"binary": index(found=1, fused=9), "sparse": index(deep=1, fused=1)}
    with MachineLibrary(index(found=2, deep=12), modes=modes) as service:
        configured = {mode: service.settings(options={"mode": mode}) for mode in modes}
        write_systems(tmp_path, {"default": service, **configured})
        benchmark(tmp_path)
        yield service


def asked_deeper(service):
    bodies = [request.json for request in service.requests if request.json["limit"] == 15]
    return sorted((body.get("mode", "default"), body["query"]) for body in bodies)


def test_only_topics_with_missed_indexed_gold_are_asked_of_each_configuration(tmp_path, service):
    partition = run(tmp_path, "b")

    assert asked_deeper(service) == [
        ("binary", "deep"),
        ("binary", "fused"),
        ("default", "deep"),
        ("default", "fused"),
    ]
    assert means(partition, "default") == {"R@5": 0.25}
    assert {r["topic"]: (r["status"], r["deep_rank"]) for r in rows(partition, "gold_status")} == {
        "found": ("retrieved", None),
        "deep": ("ranked_too_deep", 12),
        "fused": ("indexed_not_retrieved", None),
        "absent": ("not_indexed", None),
    }
    (lost,) = rows(partition, "deep_papers", lost_by_system=True)
    assert (lost["configuration"], lost["gold_id"], lost["deep_rank"]) == ("binary", "pmid:1003", 9)
    (binary,) = rows(partition, "deep_summary", configuration="binary")
    assert (binary["reached"], binary["wins"], binary["losses"]) == (1, ["fused"], ["deep"])


def test_running_again_with_other_measures_sends_nothing(tmp_path, service):
    before = run(tmp_path, "b", until="deep_hits").read("deep_hits")
    service.clear()
    # At R@1 the topic `found` has a miss too.
    benchmark(tmp_path, measures=["R@1"])
    assert run(tmp_path, "b").read("deep_hits") == before
    assert service.requests == []


def test_it_counts_against_the_runs_cost_cap(tmp_path, service):
    # Four probes at $0.02 and four searches at $0.015 leave $0.06; four deeper ones cost $0.10.
    benchmark(tmp_path, max_cost=0.2)
    with pytest.raises(InputError, match=r"\$0\.10, with the \$0\.14 .* `max_cost`"):
        run(tmp_path, "b")
    assert asked_deeper(service) == []


def test_a_failed_request_fails_the_stage_and_is_never_a_paper_not_reached(tmp_path, service):
    def refuse_one(request):
        if (request.json.get("mode"), request.json["query"]) == ("binary", "fused"):
            return Reply(400, service.error(400, "Refused"))
        return None

    service.intercept = refuse_one
    with pytest.raises(ServiceError, match="binary: 1 of 2 queries failed"):
        run(tmp_path, "b")
    partition = run(tmp_path, "b", allow_incomplete=True)
    assert [row["topic"] for row in rows(partition, "deep_papers", configuration="binary")] == [
        "deep"
    ]
    assert "Deep re-run: binary: 1 of 2 queries failed" in warnings_of(partition, "deep_hits")
    assert service.repeats == 0


def test_by_default_the_runs_own_systems_are_asked(tmp_path, service):
    benchmark(tmp_path, deep={"depth": 15})
    run(tmp_path, "b", until="deep_hits")
    assert asked_deeper(service) == [("default", "deep"), ("default", "fused")]


def test_a_system_left_out_by_the_flag_keeps_its_rows_and_sends_nothing(tmp_path, service):
    benchmark(tmp_path, deep={"depth": 15})
    before = run(tmp_path, "b", until="deep_hits").read("deep_hits", system="default")
    service.clear()
    partition = run(tmp_path, "b", until="deep_hits", systems=["sparse"])
    assert asked_deeper(service) == [("sparse", "deep"), ("sparse", "found"), ("sparse", "fused")]
    assert partition.read("deep_hits", system="default") == before
    assert "Deep re-run: default was not asked about 1 of" in warnings_of(partition, "deep_hits")


@pytest.mark.parametrize(
    "changes", [{"deep": None}, {"depth": 20, "systems": ["binary"], "topics": [{"id": "fused"}]}]
)
def test_with_no_deep_key_or_no_miss_its_tables_are_empty(tmp_path, service, changes):
    benchmark(tmp_path, **changes)
    partition = run(tmp_path, "b", until="deep_hits")
    assert len(partition.read("deep_hits")) == len(partition.read("deep_searches")) == 0
    assert asked_deeper(service) == []


def test_deeper_hits_are_resolved_and_cleaned_like_the_others(tmp_path):
    """The run file has no dates, repeats a hit, and names the gold paper by its PMCID alone."""
    known = Library([replace(PAPERS[21], published=date(2019, 1, 1)), PAPERS[22], PAPERS[3]])
    hits = ["pmid:1022", "pmid:1021", "pmid:1022", "PMC7003"]
    write(tmp_path, {"run.trec": "".join(f"fused Q0 {h} {n} {-n} r\n" for n, h in enumerate(hits))})
    deep = {"depth": 10}
    benchmark(tmp_path, systems=["old"], depth=1, cutoff=2010, resolve=True, deep=deep)
    with PubMed(known) as pubmed, PmcConverter(known) as converter:
        write_systems(tmp_path, {"old": {"kind": "file", "path": "run.trec"}}, [pubmed, converter])
        partition = run(tmp_path, "b")
    (status,) = rows(partition, "gold_status", topic="fused")
    assert (status["status"], status["deep_rank"]) == ("ranked_too_deep", 2)


def test_a_run_file_that_lacks_just_the_missed_topics_is_no_error(tmp_path):
    write(tmp_path, {"run.trec": "found Q0 pmid:1001 1 1 r\n"})
    write_systems(tmp_path, {"old": {"kind": "file", "path": "run.trec"}})
    benchmark(tmp_path, systems=["old"], deep={"depth": 10})
    partition = run(tmp_path, "b", until="deep_hits")
    assert partition.read("deep_searches")["topic"].to_pylist() == ["deep", "fused", "absent"]
    assert warnings_of(partition, "deep_hits") == ""
