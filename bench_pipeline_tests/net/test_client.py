import gzip
import socket
import threading
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest

from bench_pipeline.errors import ServiceError
from bench_pipeline.net.faults import QuotaSpent, Throttled
from bench_pipeline.net.journal import Journal
from bench_pipeline.net.limits import MAX_REPLY_BYTES
from bench_pipeline.net.messages import Reply as Received
from bench_pipeline.net.messages import Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.net.statuses import raise_for_reply
from bench_pipeline.net.workers import in_order
from bench_pipeline_tests.net.clients import FIRST_TWO, at_first, client_for, pmids, search
from bench_pipeline_tests.stand_ins.wire import Reply


def failure(client, request=None):
    with pytest.raises(ServiceError) as caught:
        client.fetch(request or search(), pmids)
    return caught.value


@pytest.mark.parametrize(
    "bad",
    [Reply(503, "down"), Reply(408, ""), Reply(429, {}), Reply(200, '{"results": [{"pm')],
    ids=["5xx", "408", "429", "cut JSON"],
)
def test_a_passing_fault_is_tried_again(engine, bad):
    at_first(engine, bad, bad)
    with client_for(engine) as client:
        assert client.fetch(search(), pmids) == FIRST_TWO
    assert len(engine.requests) == 3


@pytest.mark.parametrize(
    ("status", "remedy"), [(401, "Check the key in K_KEY"), (403, "K_KEY"), (402, "Add credit")]
)
def test_a_fatal_status_stops_the_service_at_once(engine, status, remedy):
    engine.refuse = status
    with client_for(engine, {"K_KEY": "k"}, key=Key("K_KEY", header="X-Api-Key")) as client:
        errors = [failure(client, search(str(number))) for number in range(5)]
    assert len(engine.requests) == 1
    assert all(remedy in str(error) and not error.passing for error in errors)


def test_a_refused_request_is_not_repeated_and_spoils_no_other(engine):
    with client_for(engine) as client:
        error = failure(client, search(size=101))
        assert client.fetch(search(), pmids) == FIRST_TWO
    assert "size is out of range" in str(error)
    assert not error.passing
    assert len(engine.requests) == 2


def test_an_error_with_status_200_is_a_failure_and_five_in_a_row_stop_the_service(engine):
    engine.intercept = lambda request: Reply(200, {"errMsg": "index closed"})
    with client_for(engine) as client:
        errors = [failure(client, search(str(number))) for number in range(9)]
    assert "wrong shape (no 'results')" in str(errors[0])
    assert "index closed" in str(errors[-1])
    assert len(engine.requests) == 5


def test_a_dead_service_is_not_retried_for_every_query(engine):
    engine.refuse = 503
    with client_for(engine) as client:
        errors = list(in_order(range(300), lambda n: failure(client, search(str(n))), client))
    assert all(error.passing for error in errors)
    assert len(engine.requests) < 300


def test_an_unreachable_service_is_named_with_the_remedy(engine):
    engine.down()
    with client_for(engine) as client:
        error = failure(client)
    assert f"Engine at {engine.url}: no connection" in str(error)
    assert "Check `base_url`" in str(error)
    assert error.passing


def test_retry_after_is_waited_out_and_is_not_latency(engine):
    at_first(engine, Reply(429, {}, {"Retry-After": "1"}))
    with client_for(engine) as client, client.metering() as usage:
        started = time.monotonic()
        client.fetch(search(), pmids)
        took = time.monotonic() - started
    refused, served = engine.requests
    assert served.at - refused.at >= 1
    assert usage.latency <= took - 1


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after-ms": "250", "retry-after": "1"}, 0.25),
        (
            {
                "retry-after": "Wed, 21 Oct 2015 07:28:30 GMT",
                "date": "Wed, 21 Oct 2015 07:28:00 GMT",
            },
            30,
        ),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:30 GMT"}, 0),
        ({"retry-after": "soon"}, None),
        ({"retry-after": "nan"}, None),
    ],
)
def test_the_forms_of_retry_after(headers, wait):
    with pytest.raises(Throttled) as caught:
        raise_for_reply(Service("S", "", 1), search(), Received(429, b"", headers))
    assert caught.value.wait == wait


def test_a_wait_of_hours_is_a_spent_quota():
    with pytest.raises(QuotaSpent, match="120 minutes"):
        raise_for_reply(Service("S", "", 1), search(), Received(429, b"", {"retry-after": "7200"}))


def test_an_accepted_status_is_an_answer(engine):
    with client_for(engine) as client:
        status = client.fetch(Request("GET", "/none", accept=(404,)), lambda reply: reply.status)
    assert status == 404


def test_a_reply_past_the_size_limit_is_refused_even_when_compressed(engine):
    body = gzip.compress(bytes(MAX_REPLY_BYTES + 1), 1)
    at_first(engine, Reply(200, body, {"Content-Encoding": "gzip"}))
    with client_for(engine) as client:
        assert "over 64 MB" in str(failure(client))
    assert len(engine.requests) == 1


def test_the_timeout_covers_a_reply_that_trickles():
    def trickle():
        with server.accept()[0] as connection, suppress(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2000\r\n\r\n")
            for _ in range(2000):
                connection.sendall(b" ")
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as server:
        thread = threading.Thread(target=trickle)
        thread.start()
        address = SimpleNamespace(url=f"http://127.0.0.1:{server.getsockname()[1]}", rate=500)
        with client_for(address, timeout=0.3) as client:
            client.retry_policy.attempts = 1
            assert "no whole reply within its `timeout` of 0.3 s" in str(failure(client))
        thread.join()


def test_a_redirect_keeps_the_method_and_the_body(engine):
    at_first(engine, Reply(301, "", {"Location": "/search"}))
    with client_for(engine) as client:
        found = client.fetch(Request("POST", "/old", json={"q": "trial", "size": 2}), pmids)
    assert found == FIRST_TWO


def test_a_redirect_loop_ends(engine):
    engine.intercept = lambda request: Reply(302, "", {"Location": "/search"})
    with client_for(engine) as client:
        assert "redirects without end" in str(failure(client))


def test_a_character_cut_in_half_spoils_no_hit(engine):
    body = '{"results": [{"pmid": "7", "snippet": "cut \\ud83d", "score": NaN}]}'
    at_first(engine, Reply(200, body))
    with client_for(engine) as client:
        assert client.fetch(search(), pmids) == ["7"]


def test_enough_requests_are_in_flight_and_results_keep_their_order(engine):
    """The engine answers none of the later requests until six are waiting."""
    six = threading.Barrier(6, timeout=30)
    engine.intercept = lambda r: None if r.params["from"] == "0" else six.wait() and None
    with client_for(engine, concurrency=6) as client:
        found = in_order(range(7), lambda n: client.fetch(search(**{"from": n}), pmids), client)
        assert [first for first, _ in found] == [str(1001 + n) for n in range(7)]
    assert len(engine.requests) == 7


def test_a_replay_that_reaches_a_gap_sends_only_what_is_missing(engine, tmp_path):
    def two_pages(number):
        pages = [search(**{"from": 2 * number + page}) for page in (0, 1)]
        return [client.fetch(page, pmids)[0] for page in pages], threading.current_thread()

    with client_for(engine, journal=Journal(tmp_path)) as client:
        for start in (0, 1, 2, 4, 5):
            client.fetch(search(**{"from": start}), pmids)
    engine.clear()
    with client_for(engine, journal=Journal(tmp_path)) as client:
        found, threads = zip(*in_order(range(3), two_pages, client), strict=True)
    assert found == (["1001", "1002"], ["1003", "1004"], ["1005", "1006"])
    assert [request.params["from"] for request in engine.requests] == ["3"]
    # Only a worker may send, since Ctrl-C lets its reply reach the journal.
    assert [thread is threading.current_thread() for thread in threads] == [True, False, False]
