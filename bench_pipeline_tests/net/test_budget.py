from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bench_pipeline.errors import ServiceError, StageError
from bench_pipeline.net.budget import Budget, dollars
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline_tests.net.clients import at_first, client_for, pmids, search
from bench_pipeline_tests.stand_ins.wire import Reply


def charges_allowed(budget, amount, tries=20):
    for count in range(tries):
        try:
            budget.charge(amount)
        except ServiceError:
            return count
    return tries


def test_a_cap_can_be_met_exactly_and_holds_across_stages(tmp_path):
    Budget(tmp_path, "run", 0.3, 50).charge(0.1)
    assert charges_allowed(Budget(tmp_path, "run", 0.3, 50), 0.1) == 2
    assert charges_allowed(Budget(tmp_path, "next run", 0.3, 50), 0.1) == 3


def test_runs_side_by_side_share_the_30_day_cap(tmp_path):
    budgets = [Budget(tmp_path, f"run {number}", 100, 25) for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda budget: charges_allowed(budget, 1), budgets)) == 25


def test_thirty_days_are_counted_and_no_more(tmp_path):
    for back, amount in ((1, 1), (29, 2), (30, 4)):
        stored = f'bench-pipeline spending 1\n["run {back}", {amount}]\n'
        (tmp_path / f"{today() - timedelta(back)}.spending").write_text(stored, "utf-8")
    assert Budget(tmp_path, "run 1", 5, 50).spent() == (1, 3)


def test_a_booking_cut_short_by_a_crash_is_dropped(tmp_path):
    (tmp_path / f"{today()}.spending").write_bytes(b'bench-pipeline spending 1\n["a",2]\n["a",')
    Budget(tmp_path, "b", 5, 50).charge(1)
    assert Budget(tmp_path, "b", 5, 50).spent() == (1, 3)


def test_a_damaged_record_is_named(tmp_path):
    (tmp_path / f"{today()}.spending").write_bytes(b"bench-pipeline spending 1\n[oops\n")
    with pytest.raises(StageError, match=f"{today()}.spending.* damaged at line 2. Delete"):
        Budget(tmp_path, "run", 5, 50).charge(1)


def test_a_refusal_is_free_and_a_reply_cut_short_is_not(engine, tmp_path):
    budget = Budget(tmp_path, "run", 5, 50)
    at_first(engine, Reply(429, ""), Reply(503, ""), Reply(200, '{"res'))
    with client_for(engine, budget=budget) as client:
        client.fetch(search(price=1), pmids)
    assert budget.spent().run == 2


@pytest.mark.parametrize(
    ("reply", "price", "spent", "transient"),
    [
        (Reply(200, '{"res'), 1, 2, False),
        (Reply(200, '{"res'), 0, 0, True),
        (Reply(503, ""), 1, 0, True),
    ],
    ids=["billed", "free service", "not billed"],
)
def test_a_stage_is_not_tried_again_after_attempts_that_cost_money(
    engine, tmp_path, reply, price, spent, transient
):
    budget = Budget(tmp_path, "run", 5, 50)
    engine.intercept = lambda request: reply
    with client_for(engine, budget=budget) as client:
        client.retry_policy.attempts = 2
        with pytest.raises(ServiceError) as caught:
            client.fetch(search(price=price), pmids)
    assert (budget.spent().run, caught.value.transient) == (spent, transient)
    assert caught.value.temporary


def test_the_billed_price_replaces_the_list_price_and_stops_the_run(engine, tmp_path):
    budget = Budget(tmp_path, "run", 1, 50)
    with client_for(engine, budget=budget, cost=lambda reply: 0.5) as client:
        for text in "ab":
            client.fetch(search(text, price=0.1), pmids)
        with pytest.raises(ServiceError, match=r"over the `max_cost` of \$1\.00") as caught:
            client.fetch(search("c", price=0.1), pmids)
    assert len(engine.requests) == 2
    assert not caught.value.passing


@pytest.mark.parametrize(
    ("amount", "text"),
    [(0, "$0.00"), (0.0001, "$0.0001"), (0.1 + 0.2, "$0.30"), (1234.5, "$1,234.50")],
)
def test_dollars(amount, text):
    assert dollars(amount) == text
