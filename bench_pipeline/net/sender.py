"""One attempt at a request: its turn at the service's pace, and the money for it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial

from bench_pipeline.errors import ServiceError
from bench_pipeline.net.budget import Budget
from bench_pipeline.net.faults import (
    Fault,
    Interrupted,
)
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.pacing import Pacer, Turn, schedule_for
from bench_pipeline.net.prices import Prices
from bench_pipeline.net.retry_policy import RetryPolicy
from bench_pipeline.net.service import Service
from bench_pipeline.net.statuses import raise_for_reply
from bench_pipeline.net.transport import Transport


class Sender:
    def __init__(
        self,
        service: Service,
        transport: Transport,
        prices: Prices,
        budget: Budget | None,
        retry_policy: RetryPolicy,
    ) -> None:
        self._service, self._transport, self._retry_policy = service, transport, retry_policy
        self._prices, self._budget = prices, budget
        self._queue: list[None] = []
        # With a key the first request goes alone, so that a bad one is tried once.
        self._may_overlap = service.secret(service.environment) is None
        self.stopping = threading.Event()
        self.on_spare_turns: Callable[[], None] = lambda: None
        """Called when a request goes out and no other is waiting for a turn."""

    def close(self) -> None:
        self.stopping.set()
        self._transport.close()

    def send(self, request: Request, last_check: Callable[[], None]) -> Reply:
        """One good reply, with the money for it booked. `last_check` may raise, to send nothing."""
        charged = billed = 0.0

        def take_turn() -> Callable[[], None]:
            nonlocal charged
            with self._queueing():
                if not charged and self._budget and (expected := self._prices.expected(request)):
                    self._budget.charge(expected)
                    charged = expected
                # Last, so that no wait for a lock comes between the turn and the wire.
                turn = self._pacer.wait(self._retry_policy.check) if self._pacer else None
            last_check()
            return partial(self._sent, turn)

        try:
            reply = self._transport.send(request, take_turn)
            raise_for_reply(self._service, request, reply)
            billed = reply.cost = self._prices.billed(request, reply)
            self._prices.note(request, reply)
        except Fault as fault:
            billed = fault.cost = charged if fault.billed else 0.0
            raise
        finally:
            self._may_overlap = True
            if self._budget:
                self._budget.correct(billed - charged)
        return replace(reply, headers={})

    @contextmanager
    def _queueing(self) -> Iterator[None]:
        """What stops one request here, such as a cap, stops them all."""
        self._retry_policy.check()
        self._queue.append(None)
        try:
            yield
        except ServiceError as error:
            raise self._retry_policy.give_up(error) from None
        finally:
            self._queue.pop()
        if self.stopping.is_set():
            raise Interrupted

    def _sent(self, turn: Turn | None) -> None:
        if self._pacer and turn:
            self._pacer.sent(turn)
        if self._may_overlap and not self._queue:
            self.on_spare_turns()

    def pause(self, seconds: float, everyone: bool) -> None:
        if everyone and self._pacer:
            self._pacer.hold(seconds)
        elif self.stopping.wait(seconds):
            raise Interrupted

    @cached_property
    def _pacer(self) -> Pacer | None:
        if not (rate := self._service.requests_per_second):
            return None
        schedule = schedule_for(self._service.pace_name, self._service.environment)
        return Pacer(schedule, rate, self.stopping, self._service.name)
