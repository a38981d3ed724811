"""Getting an answer: from the journal if it is there, else sent, retried and kept."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

from bench_pipeline.errors import InputError, ServiceError
from bench_pipeline.net.budget import Budget
from bench_pipeline.net.contradicted import Contradicted
from bench_pipeline.net.depth_cap import CapCheck, DepthCap
from bench_pipeline.net.faults import (
    Fault,
    NoLongerReadable,
    NotJournalled,
    PastTheJournal,
    Throttled,
    WrongShape,
)
from bench_pipeline.net.journal import Journal
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.prices import Prices
from bench_pipeline.net.redaction import protect
from bench_pipeline.net.retry_policy import Attempts, RetryPolicy
from bench_pipeline.net.sender import Sender
from bench_pipeline.net.service import Service
from bench_pipeline.net.transport import HttpTransport, Transport

if TYPE_CHECKING:
    from bench_pipeline.config.systems import ServiceSettings

T = TypeVar("T")
Parser = Callable[[Reply], T]


class ReplyId(NamedTuple):
    key: str
    """Its request's."""
    fetched_at: float


@dataclass
class Usage:
    """The replies behind one answer."""

    requests: int = 0
    replayed: int = 0
    cost: float = 0.0
    latency: float | None = None
    """Of the first."""
    fetched_at: float | None = None
    """Of the oldest."""
    replies: list[ReplyId] = field(default_factory=list)

    def add(self, key: str, reply: Reply, replayed: bool) -> None:
        self.replies = [*self.replies, ReplyId(key, reply.fetched_at)]
        self.requests += 1
        self.replayed += replayed
        self.cost += reply.cost
        self.latency = reply.latency if self.latency is None else self.latency
        self.fetched_at = min(reply.fetched_at, self.fetched_at or reply.fetched_at)


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.usage = Usage()
        self.is_metered = self.only_replays = False
        self.last: tuple[ReplyId, bool] | None = None
        """The latest reply, and whether it was replayed."""
        self.rejected: frozenset[ReplyId] = frozenset()


class Client:
    """Threads share one. `fetch` raises `ServiceError` for whatever is not an answer."""

    def __init__(
        self,
        service: Service,
        settings: "ServiceSettings | None",
        environment: Mapping[str, str],
        *,
        journal: Journal | None = None,
        budget: Budget | None = None,
        price: float | None = None,
        transport: Transport | None = None,
    ) -> None:
        """`price` replaces every request's list price."""
        self.service = service.configured(settings, environment)
        self.journal, self.depth_cap = journal, DepthCap(journal)
        self._prices = Prices(self.service, price)
        self._environment = environment
        if secret := self.service.secret(environment):
            protect(secret)
        self.has_key = secret is not None
        self.retry_policy = RetryPolicy(self.service)
        self._contradicted = Contradicted(self.service)
        self._thread = _ThreadState()
        transport = transport or HttpTransport(self.service, secret)
        self.sender = Sender(self.service, transport, self._prices, budget, self.retry_policy)
        self.stopping = self.sender.stopping

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.sender.close()

    @contextmanager
    def metering(self) -> Iterator[Usage]:
        """Count the replies that this thread gets."""
        self._thread.usage = usage = Usage()
        self._thread.is_metered = True
        yield usage

    @contextmanager
    def only_replaying(self) -> Iterator[None]:
        """In this thread, a request that its own journal cannot answer raises `PastTheJournal`."""
        self._thread.only_replays = True
        try:
            yield
        finally:
            self._thread.only_replays = False

    def checked(self, ask: Callable[[], T], objection: Callable[[T], str | None]) -> T:
        """Repeat `ask`, without the last reply that it fetched, while there is an objection."""
        thread, sent = self._thread, 0
        usage, rejected = dict(vars(thread.usage)), thread.rejected
        try:
            while why := objection(answer := ask()):
                assert thread.last
                reply, replayed = thread.last
                thread.rejected |= {reply}
                vars(thread.usage).update(usage)
                self._reject(reply.key)
                if not replayed:
                    sent += 1
                    wait = self._contradicted.wait_after(why, sent, self.retry_policy.attempts)
                    self.sender.pause(wait, everyone=False)
        finally:
            thread.rejected = rejected
        if sent:
            self._contradicted.recovered()
        return answer

    def fetch(self, request: Request, parse: Parser[T], cap: CapCheck | None = None) -> T:
        if self.journal is None:
            return self._fetch_anew(request, parse, cap)
        with self.journal.claim(key := request.key()):
            faults: list[Fault] = []
            rejected = {one.fetched_at for one in self._thread.rejected if one.key == key}
            for reply, answer in _readable(self.journal.replies(key), rejected, parse, faults):
                self._replayed(key, request, reply, cap)
                return answer
            is_misread = not rejected and all(isinstance(one, WrongShape) for one in faults)
            if is_misread and self.journal.answers(key):
                # It is the reading that has changed, and a new reply would fare no better.
                raise NoLongerReadable(
                    f"The journal's reply could be read before, and is now {faults[0]}. Fix the "
                    "system's options."
                )
            if self._thread.only_replays:
                raise PastTheJournal
            with self._claim_shared(self.journal, key):
                shared = self.journal.shared_replies(key)
                for reply, answer in _readable(shared, rejected, parse, []):
                    self._copy(self.journal, request, reply)
                    self._replayed(key, request, reply, cap)
                    return answer
                return self._fetch_anew(request, parse, cap)

    def price_of(self, request: Request) -> float:
        return self._prices.listed(request)

    def _claim_shared(self, journal: Journal, key: str) -> AbstractContextManager[None]:
        return journal.claim_shared(key, self.stopping)

    def _copy(self, journal: Journal, request: Request, reply: Reply) -> None:
        journal.add(request, reply, usable=True)

    def _reject(self, key: str) -> None:
        if self.journal:
            self.journal.mark_contradicted(key)

    def _replayed(self, key: str, request: Request, reply: Reply, cap: CapCheck | None) -> None:
        self.retry_policy.succeeded(replayed=True)
        self._prices.note(request, reply)
        self._count(key, reply, cap, replayed=True)

    def _fetch_anew(self, request: Request, parse: Parser[T], cap: CapCheck | None) -> T:
        self.depth_cap.check(cap)
        if message := self.service.lacks_key(self._environment):
            raise InputError(message)
        if cap is None:
            return self._with_retries(lambda: self._attempt(request, parse))
        deep = partial(self._attempt, request, parse, cap)
        shallow = partial(self._attempt, cap.shallower, Reply.json, keep=False)
        return self._with_retries(
            lambda: self.depth_cap.ask(
                cap,
                partial(self._with_retries, deep, until=Throttled),
                partial(self._with_retries, shallow, until=Throttled),
                partial(self.sender.pause, everyone=True),
            )
        )

    def _with_retries(self, attempt: Callable[[], T], until: type[Fault] | None = None) -> T:
        """As the retry policy allows. A fault of the kind `until` goes to the caller."""
        tries = Attempts()
        while True:
            try:
                return attempt()
            except Fault as fault:
                if until and isinstance(fault, until):
                    raise
                outcome = self.retry_policy.wait_after(fault, tries)
                throttled = isinstance(fault, Throttled)
            if isinstance(outcome, ServiceError):
                raise outcome
            self.sender.pause(outcome, everyone=throttled)

    def _attempt(
        self, request: Request, parse: Parser[T], cap: CapCheck | None = None, keep: bool = True
    ) -> T:
        reply = self.sender.send(request, partial(self.depth_cap.check, cap))
        usable = False
        try:
            answer = _read(reply, parse)
            usable = True
        except Fault as fault:
            fault.cost = reply.cost
            raise
        finally:
            if keep and self.journal:
                self.journal.add(request, reply, usable)
        self.retry_policy.succeeded()
        if keep:
            self._count(request.key(), reply, cap, replayed=False)
        return answer

    def _count(self, key: str, reply: Reply, cap: CapCheck | None, replayed: bool) -> None:
        if cap:
            self.depth_cap.served(cap)
        self._thread.last = (ReplyId(key, reply.fetched_at), replayed)
        if self._thread.is_metered:
            self._thread.usage.add(key, reply, replayed)


class ReplayingClient(Client):
    """It sends nothing, and raises `NotJournalled` where it would have to."""

    def _claim_shared(self, journal: Journal, key: str) -> AbstractContextManager[None]:
        return nullcontext()

    def _fetch_anew(self, request: Request, parse: Parser[T], cap: CapCheck | None) -> T:
        self.depth_cap.check(cap)
        raise NotJournalled(request.key(), self.price_of(request))


def _readable(
    replies: Iterable[Reply], rejected: set[float], parse: Parser[T], faults: list[Fault]
) -> Iterator[tuple[Reply, T]]:
    for reply in replies:
        if reply.fetched_at in rejected:
            continue
        try:
            answer = _read(reply, parse)
        except Fault as fault:
            faults.append(fault)
        else:
            yield reply, answer


def _read(reply: Reply, parse: Parser[T]) -> T:
    try:
        return parse(reply)
    except Fault:
        raise
    except Exception as error:
        cause = f"no {error}" if isinstance(error, KeyError) else str(error) or type(error).__name__
        raise WrongShape(f"a reply of the wrong shape ({cause}): {reply.excerpt}") from None
