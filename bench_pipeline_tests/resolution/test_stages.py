"""A user's own files through the stages that look identifiers up."""

from datetime import date

import pytest
import yaml

from bench_pipeline.config.project import Project
from bench_pipeline.errors import ServiceError
from bench_pipeline.report.sections.provenance import command_of
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.stand_ins import Record, write_systems

DAY = date(2025, 3, 1)


def run(world, gold, hits="topic,rank,pmid\nt,1,1001\n", day=DAY, switches=(), **spec):
    write_systems(world.root, {"mine": {"kind": "file", "path": "run.csv"}}, world.resolvers)
    data = world.root / "data"
    (data / "benchmarks").mkdir(exist_ok=True)
    usual = {"gold": {"path": "../gold.csv"}, "topics": [{"id": "t", "queries": ["q"]}]}
    spec = yaml.safe_dump(usual | {"systems": ["mine"]} | spec)
    for name, text in {"benchmarks/b.yaml": spec, "gold.csv": gold, "run.csv": hits}.items():
        (data / name).write_text(text, encoding="utf-8")
    return run_chain(Project(world.root), "b", day, until="pool", **dict(switches))


def column(partition, table, name):
    return partition.read(table)[name].to_pylist()


def warnings(partition, stage="resolved_gold"):
    return " ".join(partition.record(stage).warnings)


def test_gold_pmids_match_hits_with_only_dois_while_semantic_scholar_refuses(world):
    world.scholar.refuse = 429
    hits = "topic,rank,doi\nt,1,10.5555/made.9\nt,2,https://doi.org/10.5555/MADE.2\n"
    partition = run(world, "topic,pmid\nt,1002\nt,77\n", hits)
    assert column(partition, "pool", "matched_by") == [None, "doi"]
    assert column(partition, "resolved_gold", "resolution") == ["resolved", "unknown"]
    assert column(partition, "resolved_hits", "resolution") == ["not_asked"] * 2
    assert "no look-up service knows: 1, such as pmid:77" in warnings(partition)
    assert world.sent() == [1, 0, 0]


def test_another_date_sends_nothing(world):
    for day in (DAY, date(2025, 3, 2)):
        partition = run(world, "topic,pmid\nt,1002\n", day=day, cutoff=2020)
        assert column(partition, "resolved_hits", "published") == [date(2001, 6, 15)]
        assert world.sent() == [2, 0, 0]


def test_with_resolve_off_nothing_is_asked(world):
    hits = "topic,rank,pmcid\nt,1,PMC7003\n"
    partition = run(world, "topic,pmid\nt,1003\n", hits, resolve=False, cutoff=2020)
    assert column(partition, "resolved_gold", "resolution") == ["not_asked"]
    assert world.sent() == [0, 0, 0]


HITS = "topic,rank,pmid,pmcid,year\nt,1,1003,,\nt,2,,PMC7003,\nt,3,1004,,2004\nt,4,1015,,\n"


@pytest.mark.parametrize(
    ("spec", "asked", "dropped"),
    [
        ({}, [False, True, False, False], [None, "duplicate", None, None]),
        ({"cutoff": 2010}, [True, True, False, True], [None, "duplicate", None, "after_cutoff"]),
    ],
)
def test_hits_are_looked_up_only_where_they_need_it(world, spec, asked, dropped):
    partition = run(world, "topic,pmid\nt,1001\n", HITS, **spec)
    assert [s == "resolved" for s in column(partition, "resolved_hits", "resolution")] == asked
    assert column(partition, "ranked_hits", "dropped") == dropped


def test_gold_rows_that_turn_out_to_be_one_paper_are_merged(world):
    partition = run(world, "topic,pmid,doi\nt,,10.5555/made.3\nt,1003,\nt,1004,\n")
    assert column(partition, "resolved_gold", "gold_id") == ["pmid:1003", "pmid:1004"]


def test_a_doi_that_pubmed_gives_to_two_records_does_not_make_them_one(world):
    world.library.add(*(Record(pmid, "10.5555/letters", title=pmid) for pmid in ("20", "21")))
    gold = "topic,pmid,grade\nt,20,0\nt,21,1\n"
    partition = run(world, gold, "topic,rank,pmid\nt,1,20\nt,2,21\n", cutoff=2020)
    assert column(partition, "resolved_gold", "doi") == [None, "10.5555/letters"]
    assert column(partition, "pool", "grade") == [0, 1]


@pytest.mark.parametrize(
    ("row", "says"),
    [
        ("1003,,Effects on sleep in older adults", 'the record "Made-up trial 3 of asthma."'),
        ("1003,10.5555/made.4,", "PMID 1003 has 10.5555/made.3"),
        ("1003,10.5555/made.3,A made-up asthma trial", None),
    ],
)
def test_a_mistyped_identifier_is_pointed_out(world, row, says):
    text = warnings(run(world, f"topic,pmid,doi,title\nt,{row}\n"))
    assert ("line 2" in text and says in text) if says else not text


PMCID_HIT = "topic,rank,pmcid\nt,1,PMC7003\n"


def test_a_failed_look_up_of_gold_fails_the_stage_unless_allowed(world):
    gold = "topic,pmcid\nt,PMC7003\n"
    world.pmc.down()
    with pytest.raises(ServiceError, match=r"pmcid:PMC7003 could not be looked up"):
        run(world, gold)
    assert not list((world.root / "data" / "lake").glob("resolved_gold/**/*.parquet"))
    partition = run(world, gold, switches={"allow_incomplete": True})
    assert "Look-ups failed for 1 gold rows" in warnings(partition)


def test_a_failed_look_up_of_a_hit_warns_and_is_asked_again(world):
    world.pmc.down()
    partition = run(world, "topic,pmid\nt,1003\n", PMCID_HIT)
    assert column(partition, "resolved_hits", "resolution") == ["not_asked"]
    assert partition.record("resolved_hits").incomplete
    assert "Look-ups failed for 1 hits" in warnings(partition, "resolved_hits")
    world.pmc.up()
    partition = run(world, "topic,pmid\nt,1003\n", PMCID_HIT)
    assert column(partition, "resolved_hits", "pmid") == ["1003"]
    assert not partition.record("resolved_hits").incomplete


@pytest.mark.parametrize(
    ("title_and_year", "sent"), [("An abstract,2004", [1, 1, 0]), ("An abstract,", [2, 1, 1])]
)
def test_a_hit_goes_no_further_once_it_has_what_it_needs(world, title_and_year, sent):
    world.library.add(Record(doi="10.5555/abstract", pmcid="PMC8"))
    hits = f"topic,rank,pmcid,title,year\nt,1,PMC8,{title_and_year}\n"
    partition = run(world, "topic,pmid\nt,1003\n", hits, cutoff=2020)
    assert column(partition, "resolved_hits", "doi") == ["10.5555/abstract"]
    assert world.sent() == sent


def test_a_throttle_that_the_gold_has_waited_out_is_not_waited_out_again(
    world, caplog, monkeypatch
):
    monkeypatch.setattr("bench_pipeline.net.retry_policy.LONGEST_FIRST_WAIT", 0.0002)
    world.scholar.refuse = 429
    gold, hits = "topic,corpus_id\nt,9001\n", "topic,rank,corpus_id\nt,1,9002\n"
    run(world, gold, hits, switches={"allow_incomplete": True}, cutoff=2020)
    asked = [request.json["ids"] for request in world.scholar.requests]
    assert (asked.count(["CorpusId:9001"]), asked.count(["CorpusId:9002"])) == (10, 3)
    assert "set SEMANTIC_SCHOLAR_API_KEY" in caplog.text


@pytest.mark.parametrize(
    ("gold", "needs_it"), [("pmid\nt,1003", False), ("pmcid\nt,PMC7003", True)]
)
def test_the_reports_command_allows_failures_only_if_the_run_had_to(world, gold, needs_it):
    world.pmc.down()
    switches = {"allow_incomplete": needs_it}
    run(world, f"topic,{gold}\n", PMCID_HIT, switches=switches)
    project = Project(world.root)
    (name,) = (path.stem for path in world.root.glob("data/benchmarks/*.yaml"))
    stored = StoredRun(project, run_chain(project, name, DAY, **switches))
    assert stored.records["resolved_hits"].incomplete
    assert ("--allow-incomplete" in command_of(stored)) == needs_it
