import json
import threading
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from bench_pipeline.api.gate import run_gate
from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.errors import InputError, ServiceError
from bench_pipeline.pipeline.monitoring.gate import Verdict
from bench_pipeline_tests.pipeline.live import NAME as LIVE
from bench_pipeline_tests.pipeline.live import Live
from bench_pipeline_tests.small_study import NAME, days_ago, small_study
from bench_pipeline_tests.stand_ins import Engine, MachineLibrary, Reply, made_up, write_systems
from bench_pipeline_tests.stand_ins.wrong_replies import WrongReplies


def gate(study, against=None, margin=None, **options):
    verdict = Verdict(NAME, None)
    run_gate(study.project, verdict, RunOptions(**options), against, margin)
    return verdict


def failed(verdict):
    return [case.name for case in verdict.problems]


def history(study):
    roots = (study.project.lake, study.project.journal / NAME)
    return {path: path.read_bytes() for root in roots for path in root.rglob("*.*")}


def test_it_asks_anew_each_time_and_leaves_the_history_alone(study):
    study.chain(until="metrics")
    before, spent = history(study), len(study.searches())
    assert gate(study).passed
    study.rank([1, 2, 3], at=3)
    assert failed(gate(study)) == [f"engine: {m} against {days_ago(0)}" for m in ("R@2", "RR")]
    assert len(study.searches()) == 3 * spent
    assert history(study) == before


def test_its_spending_counts_against_the_caps(study):
    study.configure(floors={"engine": {"RR": 0.5}})
    with pytest.raises(InputError, match="max_cost"):
        gate(study, max_cost=0)
    gate(study)
    (ledger,) = study.project.spending.glob("*.spending")
    spent = sum(json.loads(line)[1] for line in ledger.read_text("utf-8").splitlines()[1:])
    write_systems(study.root, {"engine": study.engine}, max_cost_30_days=spent * 1.5)
    with pytest.raises(InputError, match="max_cost_30_days"):
        gate(study)


def test_only_a_significant_drop_beyond_the_margin_fails(tmp_path):
    with small_study(tmp_path, topics=60) as study:
        study.configure(measures=["RR"], coverage=False)
        study.chain(days_ago(1), until="metrics")
        # Three losses and no win: p is 2 / 2**3.
        study.rank([1, 2, 3], at=2)
        assert gate(study).passed
        # RR falls by 0.5 on half of the topics, so by 0.25 with a standard error of 0.03.
        study.rank(range(1, 31), at=2)
        verdict = gate(study, margin=0.1)
        assert [case.text for case in verdict.problems] == [
            f"engine: RR is 0.7500, against 1.0000 for {days_ago(1)}: a significant drop beyond "
            "the margin of 0.1."
        ]
        assert not any("Too few" in note for note in verdict.notes)
        assert gate(study, margin=0.3).passed


def test_with_few_topics_it_says_so_and_goes_by_the_size_of_the_drop(tmp_path):
    with small_study(tmp_path, topics=10) as study:
        study.configure(measures=["RR"], coverage=False)
        study.chain(days_ago(1), until="metrics")
        study.rank([1, 2], at=2)
        verdict = gate(study)
        assert verdict.passed
        assert "Too few topics to test significance: 10" in verdict.notes[-1]
        assert not gate(study, margin=0.05).passed
        study.rank([3], at=2)
        assert not gate(study).passed


def test_the_baseline_comes_before_the_last_run(study):
    study.chain(days_ago(2), until="metrics")
    study.rank([1, 2, 3], at=2)
    study.chain(days_ago(1), until="metrics")
    assert gate(study).passed
    assert not gate(study, against=str(days_ago(2))).passed
    study.configure(baseline=days_ago(2))
    assert failed(gate(study)) == [f"engine: RR against {days_ago(2)}"]


def test_a_floor_is_checked_with_no_history_and_nothing_to_check_is_refused(study):
    with pytest.raises(InputError, match="nothing to compare engine with"):
        gate(study)
    with pytest.raises(InputError, match="has no scores"):
        gate(study, against=str(days_ago(3)))
    assert study.engine.requests == []
    study.configure(floors={"engine": {"RR": 0.9}})
    assert gate(study).passed
    study.rank([1], at=2)
    assert failed(gate(study)) == ["engine: floor of RR"]


def test_a_system_is_not_compared_with_itself_and_two_that_find_nothing_fail(study):
    write_systems(study.root, {"engine": study.engine, "old": study.engine})
    with pytest.raises(InputError, match="with itself"):
        gate(study, against="old")
    write_systems(study.root, {"engine": study.engine, "old": study.engine.settings(revision="1")})
    study.write_gold({1: [99]})
    assert "engine: finds relevant papers" in failed(gate(study, against="old"))


def test_a_broken_rival_lets_the_fix_pass_and_hands_it_its_floors(study):
    study.configure(floors={"engine": {"RR": 0.9}})
    study.rank([1, 2, 3], at=2)
    library = made_up(7)
    for number, record in enumerate(library.records[:3], 1):
        library.script(f"question q{number}", [record])
    with MachineLibrary(library) as fixed:
        unfixed = study.engine.settings(revision="1")
        write_systems(study.root, {"engine": study.engine, "fixed": fixed, "unfixed": unfixed})
        verdict = gate(study, "engine", systems=["fixed"])
        assert failed(gate(study, "engine", systems=["fixed", "engine"])) == ["engine: floor of RR"]
    assert verdict.passed
    assert ("engine: floor of RR", "skipped") in [case[:2] for case in verdict.cases]
    assert failed(gate(study, "engine", systems=["unfixed"])) == ["unfixed: floor of RR"]
    study.configure(floors={"engine": {"RR": 0.9}, "unfixed": {"RR": 0.5}})
    assert gate(study, "engine", systems=["unfixed"]).passed


@pytest.mark.parametrize(
    ("against", "systems", "own"),
    [
        ("engine", ["new", "engine"], {}),
        ("engine@{}", ["new"], {}),
        ("engine", ["new"], {"new": {"R@2": 0.1}}),
    ],
)
def test_the_floors_of_the_reference_hold_however_it_is_named(study, against, systems, own):
    write_systems(study.root, {"engine": study.engine, "new": study.engine.settings(revision="1")})
    study.configure(floors={"engine": {"RR": 0.9}} | own)
    study.chain(days_ago(1), until="metrics")
    study.rank([1, 2, 3], at=2)
    verdict = gate(study, against.format(days_ago(1)), margin=1, systems=systems)
    assert "new: floor of RR" in failed(verdict)
    assert "engine: floors" not in [case.name for case in verdict.cases]


def test_the_verdict_names_a_spec_that_is_not_read(study):
    study.configure(floors={"engine": {"RR": 0.5}})
    spec = study.project.spec_paths()[NAME]
    spec.with_suffix(".yml").write_bytes(spec.read_bytes())
    assert f"{NAME}.yaml is not read, because {NAME}.yml" in gate(study).notes[0]


def test_a_drop_is_put_down_to_coverage_or_ranking(study):
    study.configure(measures=["RR"])
    study.chain(days_ago(1), until="metrics")
    study.drop([1])
    (case,) = gate(study).problems
    assert case.text.endswith("The cause is lost coverage.")


def test_a_candidate_can_be_set_against_another_system_of_a_stored_date(study):
    study.chain(days_ago(1), until="metrics")
    write_systems(study.root, {"engine": study.engine, "new": study.engine})
    study.rank([1, 2, 3], at=2)
    against = f"engine@{days_ago(1)}"
    assert failed(gate(study, against, systems=["new"])) == [f"new: RR against {against}"]


def test_the_command_gates_an_address_from_the_environment_and_writes_its_files(study):
    junit, summary = study.root / "out/gate.xml", study.root / "out/gate.md"
    flags = ["--systems", "new", "--against", "engine", "--junit", junit, "--summary", summary]

    def command(*more, **options):
        return study.bench("gate", NAME, *flags, "--label", "a1<b>&", *more, **options)

    library = made_up(7)
    library.script("question q1", library.records[:1])
    library.script("question q2", library.records[:2])
    library.script("question q3", library.records[2:3])
    with MachineLibrary(library) as candidate:
        new = candidate.settings() | {"base_url": None, "base_url_env": "NEW_URL"}
        write_systems(study.root, {"engine": study.engine, "new": new})
        assert "Set NEW_URL" in command(status=2).stderr
        env = {"NEW_URL": candidate.settings()["base_url"]}
        done = command("--json", env=env, status=1)
        assert json.loads(done.stdout)["passed"] is False
        (case,) = ElementTree.parse(junit).findall(".//failure/..")
        assert case.get("name") == "new: RR against engine"
        assert ElementTree.parse(junit).find(".//property").get("value") == "a1<b>&"
        text = summary.read_text("utf-8")
        assert text.startswith("### Gate failed: small (a1\\<b\\>")
        assert "| new | RR | t2 | 1.0000 | 0.5000 |" in text
        candidate.intercept = lambda request: Reply(400, {})
        assert "retry" not in command(env=env, status=1).stderr
    assert ElementTree.parse(junit).find("testsuite").get("errors") == "1"


@pytest.mark.parametrize(
    "fault",
    [
        *("nothing_found", "empty_page", "empty_last_page", "total_of_0", "total_of_minus_1"),
        *("changing_order", "ignored_offset", "null_ids", "no_cursor"),
    ],
)
def test_wrong_replies_fail_it_although_the_floor_is_met(tmp_path, fault):
    request = {"path": "/search", "params": {"q": "$query", "size": "$size", "cursor": "$cursor"}}
    with Engine(made_up(100)) as engine:
        mine = engine.settings({"page_size": 20, "request": request, "next_cursor": "next"})
        Live(tmp_path, {"mine": mine}, topics=2, depth=60, floors={"mine": {"RR": 0}})
        engine.intercept = WrongReplies(engine, fault)
        verdict = Verdict(LIVE, None)
        try:
            run_gate(Project(tmp_path), verdict, RunOptions(), None, None)
        except ServiceError as error:
            verdict.notes.append(str(error))
    assert "suspect_replies" in failed(verdict) or "2 of 2 queries failed" in verdict.notes[-1]
    assert "bench-pipeline retry" not in " ".join(verdict.notes)


def test_lists_that_have_gone_empty_fail_it_although_too_few_for_a_significant_drop(tmp_path):
    with small_study(tmp_path, topics=50) as study:
        study.configure(measures=["R@2", "RR"], coverage=False)
        study.chain(days_ago(1), until="metrics")
        for number in range(1, 6):
            study.library.script(f"question q{number}", [])
        assert failed(gate(study)) == [f"engine: empty lists against {days_ago(1)}"]
        write_systems(tmp_path, {"engine": study.engine.settings(tolerate=["empty_lists"])})
        assert gate(study).passed


def test_it_neither_waits_for_a_nightly_run_nor_shares_replies_with_it(study):
    study.configure(floors={"engine": {"RR": 0.5}})
    is_searching, may_go_on = threading.Event(), threading.Event()

    def hold_the_first_search(request):
        if request.json["query"] and not is_searching.is_set():
            is_searching.set()
            may_go_on.wait(60)

    study.engine.intercept = hold_the_first_search
    with ThreadPoolExecutor(1) as pool:
        nightly = pool.submit(study.chain, until="hits")
        assert is_searching.wait(60)
        assert gate(study).passed
        assert not nightly.done()
        may_go_on.set()
    assert nightly.result().read("searches")["replayed"].to_pylist() == [0, 0, 0]
    assert len(study.searches()) == 6
