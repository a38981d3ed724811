"""A class of the user's own, named as `module:Class`. Its answers are journalled like any reply."""

import inspect
import logging
import math
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import Any, get_args

import orjson

from bench_pipeline.errors import InputError, ServiceError
from bench_pipeline.identity.dates import Cutoff
from bench_pipeline.identity.paper import Paper, fields_of, respelled, with_fields
from bench_pipeline.net.faults import Fatal, Interrupted, Refused, Retry
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.redaction import protect, redact, without_echoes
from bench_pipeline.net.service import Key, Service
from bench_pipeline.net.transport import TakeTurn
from bench_pipeline.systems import event_loop
from bench_pipeline.systems.hit_fields import stored_fields
from bench_pipeline.systems.import_path import import_named
from bench_pipeline.systems.protocol import Query, Results, Stop
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.unread import finish_reading

_log = logging.getLogger(__name__)
_COST_HEADER = "cost"


class PythonSystem(RemoteSystem):
    def read_options(self) -> dict[str, Any]:
        return self.settings.options

    def configure(self) -> None:
        settings = self.settings
        if settings.base_url or settings.timeout:
            raise InputError(
                f"System '{self.name}' is a class, which makes its own requests. Move `base_url` "
                "and `timeout` into its `options`."
            )
        key = Key(settings.key_env) if settings.key_env else None
        # One call at a time unless the user says otherwise: the class may not be thread-safe.
        self.service = Service(
            settings.kind, "", None, key, concurrency=1, cost=_stated_cost, has_list_price=False
        )
        found = import_named(settings.kind, self.project.root)
        if not (isinstance(found, type) and callable(getattr(found, "search", None))):
            raise InputError(f"{settings.kind} must be a class with a method `search(query)`.")
        self._class = found
        try:
            inspect.signature(found).bind(**self._arguments())
        except TypeError as error:
            raise InputError(
                f"System '{self.name}': {settings.kind} cannot be made from its options "
                f"({error}). Each option is a keyword argument, and `key_env` adds `key`."
            ) from None

    @property
    def can_probe(self) -> bool:
        return callable(getattr(self._class, "probe", None))

    def asking_options(self) -> dict[str, Any]:
        return self.settings.options

    def transport(self) -> "_Calls":
        environment = self.project.environment
        keys = [text for name, text in environment.items() if name.endswith(("_KEY", "_TOKEN"))]
        keys += filter(None, [self.service.secret(environment)])
        return _Calls(self._class, self._arguments, keys)

    def search(self, query: Query) -> Results:
        asked = asdict(query) | {"cutoff": query.cutoff and list(query.cutoff)}
        del asked["rerun"]
        return self.client.fetch(Request("CALL", "search", json=asked), _read_results)

    def probe(self, paper: Paper) -> bool | None:
        request = Request("CALL", "probe", json=_fields(paper))
        held: bool | None = self.client.fetch(request, Reply.json)
        return held

    def _arguments(self) -> dict[str, Any]:
        key = {"key": self.service.secret(self.project.environment)} if self.service.key else {}
        return self.settings.options | key


class _Calls:
    """Stands where HTTP does for other kinds. A run that only replays never makes the instance."""

    def __init__(self, cls: type, arguments: Callable[[], dict[str, Any]], keys: list[str]) -> None:
        self._class, self._arguments, self._keys = cls, arguments, keys
        self._instance: Any = None
        self._making = threading.Lock()
        self._loop: event_loop.EventLoop | None = None
        self._closed = False
        self._loop_lock = threading.Lock()
        for key in keys:
            protect(key)

    def send(self, request: Request, take_turn: TakeTurn) -> Reply:
        instance = self._made()
        sent = take_turn()
        sent()
        started = time.perf_counter()
        try:
            stored: object
            if request.path == "probe":
                stored, cost = _stored_probe(self._answer(instance.probe, _paper(request.json)))
            else:
                query = _query(request.json)
                stored, cost = _stored_results(self._answer(instance.search, query), query)
            latency, body = time.perf_counter() - started, orjson.dumps(stored)
        except (Exception, SystemExit) as error:
            transient = isinstance(error, ConnectionError | TimeoutError)
            transient |= isinstance(error, ServiceError) and error.transient
            fault = (Retry if transient else Refused)(_described(error))
            # Only a call that never reached its service is known to have cost nothing.
            fault.billed = not isinstance(error, ConnectionRefusedError)
            raise fault from None
        headers = {} if cost is None else {_COST_HEADER: repr(_dollars(cost, request.path))}
        return Reply(200, without_echoes(body, self._keys), headers, latency)

    def close(self) -> None:
        with self._loop_lock:
            loop, self._loop, self._closed = self._loop, None, True
        if loop is None:
            return
        try:
            loop.close(getattr(self._instance, "aclose", getattr(self._instance, "close", None)))
        except (Exception, SystemExit) as error:
            # Its answers are all in the journal, so the run goes on.
            name = self._class.__name__
            _log.warning("%s could not be closed: %s", name, redact(_described(error)))

    def _answer(self, method: Callable[[Any], object], asked: object) -> object:
        if inspect.iscoroutinefunction(method):
            return self._on_loop(partial(method, asked))
        answer = method(asked)
        # A decorator can hide that a method is async.
        return self._on_loop(lambda: answer) if inspect.isawaitable(answer) else answer

    def _on_loop(self, function: Callable[[], object]) -> Any:
        with self._loop_lock:
            if self._closed:
                raise Interrupted
            loop = self._loop = self._loop or event_loop.EventLoop()
        return loop.call(function)

    def _made(self) -> Any:
        with self._making:
            if self._instance is None:
                try:
                    make = partial(self._class, **self._arguments())
                    # Some async clients can be made only where their loop is running.
                    self._instance = self._on_loop(make) if _is_async(self._class) else make()
                except (Exception, SystemExit) as error:
                    raise Fatal(
                        f"it could not be made: {_described(error)}",
                        "Check its `__init__`, and its `options` in systems.yaml.",
                    ) from None
        return self._instance


def _is_async(cls: type) -> bool:
    methods = [getattr(cls, name) for name in ("search", "probe") if getattr(cls, name, None)]
    return any(map(inspect.iscoroutinefunction, [*methods, *map(inspect.unwrap, methods)]))


def _described(error: BaseException) -> str:
    ours = (__file__, event_loop.__file__)
    frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename not in ours]
    place = f" ({frames[0].filename}, line {frames[0].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def _dollars(cost: object, method: str) -> float:
    """A bad cost stops the system, since no cap could hold its further calls."""
    if isinstance(cost, Real | Decimal) and not isinstance(cost, bool):
        with suppress(ValueError, OverflowError):
            if 0 <= (amount := float(cost)) < math.inf:
                return amount
    raise Fatal(
        f"`{method}` gave the cost {cost!r}. A cost must be a finite number of dollars, 0 or more"
    )


def _stated_cost(reply: Reply) -> float | None:
    return float(reply.headers[_COST_HEADER]) if _COST_HEADER in reply.headers else None


def _query(asked: Mapping[str, Any]) -> Query:
    return replace(Query(**asked), cutoff=asked["cutoff"] and Cutoff(*asked["cutoff"]))


def _stored_probe(answer: object) -> tuple[bool | None, object]:
    """What goes in the journal, and the cost as given."""
    held, cost = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, None)
    if held not in (True, False, None):
        raise TypeError(
            "`probe` must return True, False or None, alone or in a pair with its cost, not "
            f"{type(held).__name__}"
        )
    return None if held is None else bool(held), cost


def _stored_results(answer: object, query: Query) -> tuple[dict[str, Any], object]:
    """What goes in the journal, and the cost as given."""
    results = Results(answer) if isinstance(answer, list) else answer
    papers = list(results.papers) if isinstance(results, Results) else [None]
    if not isinstance(results, Results) or not all(isinstance(one, Paper) for one in papers):
        raise TypeError("`search` must return Results, or a list, of papers from `make_paper`")
    if results.stopped not in (None, *get_args(Stop)):
        raise ValueError(f"`stopped` must be one of {', '.join(get_args(Stop))}")
    notes = [results.warnings] if isinstance(results.warnings, str) else results.warnings
    read = finish_reading(Results([respelled(paper) for paper in papers if paper]), query)
    stored = {
        "papers": [_hit(paper) for paper in read.papers],
        "total": None if results.total is None else int(results.total),
        "stopped": results.stopped,
        "sent": results.sent and str(results.sent),
        "translation": results.translation and str(results.translation),
        "warnings": [*map(str, notes), *read.warnings],
    }
    return stored, results.cost


def _fields(paper: Paper) -> dict[str, Any]:
    return {name: value for name, value in paper._asdict().items() if value is not None}


def _hit(paper: Paper) -> dict[str, Any]:
    more = stored_fields(fields_of(paper))
    return _fields(paper) | ({"fields": more} if more else {})


def _paper(fields: dict[str, Any]) -> Paper:
    typed: dict[str, Any] = {
        name: tuple(fields[name]) for name in ("other_ids", "other_titles") if name in fields
    }
    if day := fields.get("published"):
        typed["published"] = date.fromisoformat(str(day)[:10])
    own = fields | typed
    more = own.pop("fields", {})
    return with_fields(Paper(**own), more)


def _read_results(reply: Reply) -> Results:
    stored = reply.json()
    return Results(**(stored | {"papers": [_paper(fields) for fields in stored["papers"]]}))
