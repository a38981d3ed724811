"""Working through a list with as many threads as it takes to use a service's rate."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from bench_pipeline.net.client import Client
from bench_pipeline.net.faults import Interrupted, PastTheJournal

T = TypeVar("T")
R = TypeVar("R")

GRACE = 2.0
"""Seconds that replies in flight get to reach the journal when a run is interrupted."""
_MOST_AHEAD = 2000
"""Results held back behind a slow one, which bounds the memory."""


def in_order(items: Sequence[T], work: Callable[[T], R], client: Client) -> Generator[R]:
    """Yield `work(item)` for each item. An error, or leaving early, stops the client.

    The first item that has to be sent is begun twice, so `work` must do nothing before it asks.
    """
    pool = None
    try:
        replayed = yield from _replayed(items, work, client)
        pool = _WorkerPool(items[replayed:], work, client)
        client.sender.on_spare_turns = pool.grow
        pool.grow()
        for index in range(len(items) - replayed):
            yield pool.result(index)
    except BaseException:
        client.stopping.set()
        raise
    finally:
        if pool:
            pool.close()


def _replayed(
    items: Sequence[T], work: Callable[[T], R], client: Client
) -> Generator[R, None, int]:
    """The results as far as the journal goes, and their number. A thread would only slow this."""
    done = 0
    with suppress(PastTheJournal):
        while client.journal and done < len(items) and not client.stopping.is_set():
            with client.only_replaying():
                result = work(items[done])
            yield result
            done += 1
    return done


def join(threads: Sequence[threading.Thread], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))


class _WorkerPool(Generic[T, R]):
    """It grows only while turns go unused, so a quick service has few threads, a slow one many."""

    def __init__(self, items: Sequence[T], work: Callable[[T], R], client: Client) -> None:
        self._items, self._work, self._client = items, work, client
        self._threads: list[threading.Thread] = []
        self._results: dict[int, R] = {}
        self._error: BaseException | None = None
        self._begun = self._taken = 0
        self._closed = False
        lock = threading.Lock()
        self._ready, self._room = threading.Condition(lock), threading.Condition(lock)

    def grow(self) -> None:
        with self._room:
            wanted = self._begun < len(self._items) and not self._closed
            if wanted and len(self._threads) < self._client.service.concurrency:
                # A daemon, so that a reply that never comes cannot hold up Ctrl-C.
                thread = threading.Thread(target=self._work_loop, daemon=True)
                thread.start()
                self._threads.append(thread)

    def result(self, index: int) -> R:
        with self._ready:
            while index not in self._results:
                if self._error:
                    raise self._error
                if self._client.stopping.is_set():
                    raise Interrupted
                self._ready.wait(0.1)
            self._taken = index + 1
            self._room.notify()
            return self._results.pop(index)

    def close(self) -> None:
        with self._room:
            self._closed = True
            self._room.notify_all()
        join(self._threads, GRACE)

    def _work_loop(self) -> None:
        try:
            while (index := self._next()) is not None:
                result = self._work(self._items[index])
                with self._ready:
                    self._results[index] = result
                    if index == self._taken:
                        self._ready.notify()
        except BaseException as error:
            with self._ready:
                self._error = self._error or error
                self._ready.notify()

    def _next(self) -> int | None:
        with self._room:
            self._room.wait_for(lambda: self._closed or self._begun - self._taken < _MOST_AHEAD)
            if self._closed or self._error or self._begun == len(self._items):
                return None
            self._begun += 1
            return self._begun - 1
