"""The contract for wrong replies with status 200: each fault, put to every paged kind.

A new paged kind needs its line in `SHAPES`.
"""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.pipeline.monitoring.reply_checks import REPLY_CHECKS
from bench_pipeline.pipeline.partition_run.status import stages_to_retry
from bench_pipeline.systems.registry import SYSTEM_KINDS, kind_named
from bench_pipeline_tests.pipeline.live import Live, column
from bench_pipeline_tests.stand_ins import STAND_INS, made_up
from bench_pipeline_tests.stand_ins.wrong_replies import SHAPES, WrongReplies

PAGE, DEPTH = 20, 60
GOLD = (1002, 1021, 1033, 1040, 1043, 1090)
"""Of 100 papers in order, so R@60 is 5/6."""
BY_CURSOR = {"path": "/search", "params": {"q": "$query", "size": "$size", "cursor": "$cursor"}}
FAULTS = [
    *("nothing_found", "empty_page", "empty_last_page", "total_of_0", "total_of_minus_1"),
    *("changing_order", "ignored_offset", "null_ids", "no_cursor", "absurd_total"),
]
OF_THE_TOTAL = ("total_of_0", "total_of_minus_1", "absurd_total")


def kinds_for(fault):
    """Brave states no total."""
    return [kind for kind in PAGED if SHAPES[kind].total or fault not in OF_THE_TOTAL]


def is_paged(kind):
    return kind in ("http", "mcp") or getattr(kind_named(kind), "page_size", None)


PAGED = [kind for kind in SYSTEM_KINDS if is_paged(kind) and kind != "mcp"]


def try_fault(root, fault, kinds, patch):
    """A run while the second query's replies are wrong, and a retry once they are right."""
    with ExitStack() as stack:
        services = {kind: stack.enter_context(STAND_INS[kind](made_up(100))) for kind in kinds}
        systems, wrong = {}, {}
        for kind, service in services.items():
            word = "" if fault == "nothing_found" else "q2"
            service.intercept = wrong[kind] = WrongReplies(service, fault, word)
            own = {"page_size": PAGE, "request": BY_CURSOR, "next_cursor": "next"}
            systems[kind] = service.settings(own) if kind in ("http", "mcp") else service
            patch.setattr(kind_named(kind), "page_size", PAGE)
        live = Live(root, systems, depth=DEPTH, measures=["R@60"], match=["pmid", "doi"])
        rows = [f"t{n},trial q{n},{pmid}\n" for n in (1, 2) for pmid in GOLD]
        live._write("gold.csv", "topic,query,pmid\n" + "".join(rows))
        broken = seen_in(live.run("metrics", allow_incomplete=True), kinds)
        before = {kind: {one.fingerprint for one in services[kind].requests} for kind in kinds}
        for service in services.values():
            service.intercept = None
            service.clear()
        mended = seen_in(live.run("metrics", ask_again=True), kinds)
        repeated = {
            kind: [one for one in services[kind].requests if one.fingerprint in good]
            for kind in kinds
            for good in [before[kind] - wrong[kind].spoiled]
        }
    return SimpleNamespace(fault=fault, broken=broken, mended=mended, repeated=repeated)


def seen_in(partition, kinds):
    results = [check.evaluate(partition) for check in REPLY_CHECKS]
    alarms = " ".join(result.text for result in results if not result.passed)
    to_retry = stages_to_retry(Project(partition.lake.root.parents[1]), partition)
    return {
        kind: SimpleNamespace(
            recall=column(partition, "topic_metrics", "value", kind),
            warnings=[w for w in partition.record("hits").warnings if w.startswith(f"{kind}:")],
            alerts=f" {kind} " in alarms,
            is_retried="hits" in to_retry,
        )
        for kind in kinds
    }


def check(outcome, kind):
    broken, mended = outcome.broken[kind], outcome.mended[kind]
    right = pytest.approx([5 / 6] * 2)
    is_harmless = broken.recall == right
    # Without the flag that says that there is more, some kinds simply ask on.
    assert broken.warnings or (is_harmless and outcome.fault == "no_cursor"), kind
    assert is_harmless or (broken.alerts and broken.is_retried), kind
    assert (mended.recall, mended.alerts) == (right, False), kind
    if broken.alerts:
        assert mended.warnings == [], kind
    # Where pages overlap, it cannot be told which of that list's were right.
    allowed = "q2" if outcome.fault == "changing_order" else "no query"
    assert [one for one in outcome.repeated[kind] if allowed not in one.fingerprint] == [], kind


@pytest.fixture(scope="module", params=FAULTS)
def outcome(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        root = tmp_path_factory.mktemp("wrong")
        return try_fault(root, request.param, kinds_for(request.param), patch)


def test_a_fault_is_never_silent_and_a_retry_mends_it_without_repeating_a_good_request(outcome):
    for kind in outcome.broken:
        check(outcome, kind)


@pytest.mark.full
@pytest.mark.parametrize("fault", FAULTS)
def test_the_same_holds_for_mcp(tmp_path, monkeypatch, fault):
    check(try_fault(tmp_path, fault, ["mcp"], monkeypatch), "mcp")
