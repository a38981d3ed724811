"""A past date's answers stand, for every kind of system, and unchanged stages do no work."""

import shutil

import pytest

from bench_pipeline.cli.running import retry_partitions
from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.graph import GRAPH
from bench_pipeline.lake.replaced import replaced_versions
from bench_pipeline.pipeline.partition_run.runner import run_stage
from bench_pipeline_tests.chain import STAGES
from bench_pipeline_tests.pipeline.live import Live
from bench_pipeline_tests.pipeline.partition_run.test_upgrade import DAY, after_upgrade, run
from bench_pipeline_tests.small_study import days_ago
from bench_pipeline_tests.stand_ins import Engine, Reply, write_systems
from bench_pipeline_tests.stand_ins.wrong_replies import WrongReplies

EVERY_KIND = ["engine", "mine", "bm25"]
SCORED = ["metrics", "deep_hits", "trace"]
"""With every stage that may send a request."""


def set_up(study, **engine):
    mine = {"kind": "file", "path": "mine.trec", "ids": "pmid"}
    write_systems(study.root, {"engine": study.engine.settings(**engine), "mine": mine})


def add_every_kind(study):
    """Each of a live, a file and an embedded system has every gold paper first."""
    rows = "".join(f"{1000 + n},q{n}\n" for n in (1, 2, 3))
    (study.specs / "corpus.csv").write_text("pmid,title\n" + rows, "utf-8")
    lines = (f"t{n} Q0 {1000 + n} 1 2 mine\nt{n} Q0 1007 2 1 mine\n" for n in (1, 2, 3))
    (study.root / "data/mine.trec").write_text("".join(lines), "utf-8")
    set_up(study)
    study.configure(systems=EVERY_KIND, corpus={"path": "corpus.csv"})


def run_every_kind(study):
    add_every_kind(study)
    study.chain(DAY)


@pytest.fixture
def mixed(study):
    add_every_kind(study)
    return study


@pytest.fixture
def past(study_after):
    """`mixed`, with a finished run on `DAY`."""
    return study_after(run_every_kind)


def break_every_system(study):
    study.rank([1, 2, 3], at=2)
    set_up(study, revision="2")
    (study.specs / "corpus.csv").write_text("pmid,title\n9,q1\n", "utf-8")
    (study.root / "data/mine.trec").write_text("t1 Q0 9 1 1 mine\n", "utf-8")
    study.engine.clear()


def rr(partition):
    rows = partition.read("metrics").to_pylist()
    return {r["system"]: r["value"] for r in rows if (r["measure"], r["basis"]) == ("RR", "all")}


def made(partition):
    partition.clear_cache()
    return {stage: partition.record(stage).made_at for stage in STAGES}


def remade(study, day, **options):
    before = made(study.partition(day))
    return [stage for stage, at in made(study.chain(day, **options)).items() if at != before[stage]]


def warnings(study):
    return run_stage(
        study.project, study.partition(DAY), GRAPH.stages["hits"], RunOptions()
    ).warnings


def test_a_past_date_stands_whatever_became_of_its_systems_and_says_so(past):
    break_every_system(past)
    past.configure(depth=2)
    assert remade(past, DAY) == remade(past, DAY, systems=EVERY_KIND) == []
    assert past.engine.requests == []
    engine, mine, bm25, depth = warnings(past)[-4:]
    assert "engine keeps the answers" in engine
    assert "`revision` has changed" in engine
    assert all("files have changed" in text for text in (mine, bm25))
    assert "keeps the `depth`" in depth


def test_todays_partition_follows_edits_and_keeps_what_they_replace(mixed):
    mixed.chain()
    break_every_system(mixed)
    partition = mixed.chain()
    assert rr(partition) == {"engine": 0.5, "mine": 0, "bm25": 0}
    assert [rr(one) for one in replaced_versions(partition)] == [dict.fromkeys(EVERY_KIND, 1)]


def test_refresh_replaces_only_the_system_that_it_names(past):
    break_every_system(past)
    assert rr(past.chain(DAY, refresh=["mine"])) == {"engine": 1, "mine": 0, "bm25": 1}
    assert past.engine.requests == []
    partition = past.chain(DAY, refresh=["engine"])
    assert rr(partition) == {"engine": 0.5, "mine": 0, "bm25": 1}
    assert [list(rr(one).values()) for one in replaced_versions(partition)] == [
        [1, 1, 1],
        [1, 0, 1],
    ]
    assert remade(past, DAY) == []


def test_an_upgrade_of_every_stage_alters_no_answer_and_sends_nothing(mixed):
    mixed.configure(depth=1, deep={"depth": 5})
    mixed.write_gold({1: [1001, 1007], 2: [1002], 3: [1003]})
    mixed.chain(DAY)
    before = mixed.tables(DAY)
    assert {row["system"] for row in before["deep_hits"]} == set(EVERY_KIND)
    break_every_system(mixed)
    shutil.rmtree(mixed.project.journal)
    partition = after_upgrade(mixed, *STAGES)
    run(mixed, partition, STAGES)
    assert partition.record("hits").code_version == GRAPH.stages["hits"].code_version + 1
    after = mixed.tables(DAY)
    for row in (*before["gold_status"], *after["gold_status"]):
        del row["title"]  # For show, from today's corpus.
    assert after == before
    assert mixed.engine.requests == replaced_versions(partition) == []


def test_corrected_gold_scores_the_stored_hits_and_asks_nothing(past):
    break_every_system(past)
    past.write_gold({1: [1007], 2: [1002], 3: [1003]})
    assert not {"hits", "resolved_hits", "ranked_hits"} & set(remade(past, DAY))
    partition = past.partition(DAY)
    # PMID 1007 is fifth of the engine's hits, second in the file, and not in the corpus.
    assert rr(partition) == pytest.approx({"engine": 2.2 / 3, "mine": 2.5 / 3, "bm25": 2 / 3})
    coverage = partition.read("coverage", system="engine")["coverage"].to_pylist()
    assert coverage == ["unknown", "indexed", "indexed"]
    assert "was not probed for 1 of the gold" in partition.record("coverage").warnings[0]
    assert past.engine.requests == []


def test_a_past_date_keeps_its_questions(past):
    past.write_gold({n: [1000 + n] for n in (1, 2, 3, 4)})
    topics = [{"id": "t1", "queries": ["zinc", "iron"]}, *({"id": f"t{n}"} for n in (2, 3, 4))]
    past.configure(topics=topics)
    past.engine.clear()
    partition = past.chain(DAY)
    assert rr(partition) == dict.fromkeys(EVERY_KIND, 1)
    assert partition.read("queries")["text"].to_pylist() == [f"question q{n}" for n in (1, 2, 3)]
    new, reworded = partition.record("gold").warnings
    assert f"not asked on {DAY} are left out: 1, such as t4" in new
    assert "keep the queries and cutoffs" in reworded
    assert past.engine.requests == []
    assert past.chain(DAY, refresh=EVERY_KIND, until="hits").rows("searches") == 5 * 3


def test_a_system_can_be_added_to_a_past_date(mixed):
    mixed.chain(DAY, systems=["mine"])
    break_every_system(mixed)
    partition = mixed.chain(DAY)
    assert rr(partition) == {"mine": 1, "engine": 0.5, "bm25": 0}
    assert replaced_versions(partition) == []


@pytest.mark.parametrize("redeployed", [False, True])
def test_a_failed_query_of_a_past_date_is_asked_only_of_the_same_system(study, redeployed):
    study.engine.intercept = lambda r: Reply(400, {}) if r.json["query"] == "question q2" else None
    study.chain(DAY, allow_incomplete=True)
    study.engine.intercept = None
    study.engine.clear()
    study.rank([1, 2, 3], at=2)
    shutil.rmtree(study.project.journal)
    if redeployed:
        write_systems(study.root, {"engine": study.engine.settings(revision="2")})
    partition = study.chain(DAY, until=SCORED)
    assert rr(partition) == {"engine": pytest.approx(1 if redeployed else 2.5 / 3)}
    assert partition.record("hits").incomplete == redeployed
    assert partition.read("searches")["topic"].to_pylist() == ["t1", "t2", "t3"]
    assert len(study.searches()) == (not redeployed)


def test_lost_hits_are_not_made_up_from_a_file_that_has_changed(past):
    past.partition(DAY).path("hits").write_bytes(b"damaged")
    break_every_system(past)
    with pytest.raises(InputError, match="Use --refresh mine"):
        past.chain(DAY)
    assert past.engine.requests == []


def test_a_refused_refresh_is_not_carried_out_by_the_next_run(finished_two_days_ago):
    study = finished_two_days_ago
    with pytest.raises(InputError, match="is past"):
        study.chain(DAY, refresh=["engine"], yes=False)
    study.chain(DAY)
    assert len(study.searches()) == 3


def test_a_refresh_that_fails_leaves_the_answers_to_go_back_to(past):
    before = past.partition(DAY).read("hits")
    past.drop([1])
    past.engine.intercept = lambda request: Reply(400, {}) if request.json["query"] else None
    with pytest.raises(BenchError):
        past.chain(DAY, refresh=["engine"])
    partition = past.chain(DAY, systems=["mine"], until=SCORED)
    assert partition.read("hits") == before
    assert set(partition.read("coverage", system="engine")["coverage"].to_pylist()) == {"indexed"}


def test_only_the_stages_that_a_change_reaches_are_made_again(finished_today):
    study = finished_today
    today = days_ago(0)
    assert remade(study, today) == []
    study.configure(measures=["RR"])
    assert remade(study, today)[0] == "metrics"
    study.configure(title="Another title")
    assert remade(study, today) == ["report"]
    shutil.rmtree(study.project.reports)
    assert remade(study, today) == ["report"]


def test_a_table_damaged_in_its_pages_is_made_again(finished_today):
    study = finished_today
    path = study.partition().path("pool")
    content = bytearray(path.read_bytes())
    content[40:60] = bytes(20)
    path.write_bytes(content)
    assert remade(study, days_ago(0))[0] == "pool"


def test_a_retry_that_names_no_date_leaves_a_past_dates_suspect_replies(tmp_path, capsys):
    with Engine() as engine:
        live = Live(tmp_path, {"a": engine}, topics=2)
        engine.intercept = WrongReplies(engine, "nothing_found")
        partition = live.run("report", days_ago=1)
        engine.intercept = None
        engine.clear()
        assert retry_partitions(Project(tmp_path), None, None, RunOptions()) == 0
        assert engine.requests == []
    assert f"`{partition.retry_command}` asks for them again" in capsys.readouterr().err
