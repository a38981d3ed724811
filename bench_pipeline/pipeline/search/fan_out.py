"""Asking all the systems of a stage at once, each at its own pace."""

import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pyarrow as pa

from bench_pipeline.errors import BenchError, InputError, ServiceError, StageError
from bench_pipeline.net.client import Client, ReplayingClient, Usage
from bench_pipeline.net.faults import Interrupted, NoLongerReadable, NotJournalled
from bench_pipeline.net.workers import GRACE, in_order, join
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.progress import progress
from bench_pipeline.remedy import as_advice, every_cause, refresh_flag, remedy

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Answer(Generic[R]):
    value: R | None
    usage: Usage
    error: ServiceError | None = None

    def spending(self) -> dict[str, Any]:
        """The columns that `searches` and `coverage` share."""
        usage = self.usage
        return {
            "requests": usage.requests,
            "replayed": usage.replayed,
            "cost": round(usage.cost, 9),
            "fetched_at": usage.fetched_at and int(usage.fetched_at * 1000),
            "error": self.error and str(self.error),
        }


class FanOut:
    def __init__(self, run: StageRun, run_systems: RunSystems, noun: str) -> None:
        """`noun` says what is asked, such as `queries`."""
        self._run, self._run_systems, self._noun = run, run_systems, noun
        self._failures: dict[str, tuple[list[ServiceError], int]] = {}
        self._errors: dict[str, BaseException] = {}
        self._clients: list[Client] = []
        self._stopping = threading.Event()
        self._writing = threading.Lock()
        run.begin_asking({name: one.settings for name, one in run_systems.systems.items()})

    def run_all(self, names: Sequence[str], job: Callable[[str], None]) -> None:
        """Do `job` for each system. If one fails the others finish, and then this raises."""
        threads = [threading.Thread(target=self._do, args=(job, n), daemon=True) for n in names]
        with ExitStack() as stack:
            self._clients = [
                stack.enter_context(self._connect(name))
                for name in names
                if name in self._run_systems.remote
            ]
            try:
                for thread in threads:
                    thread.start()
                while any(thread.is_alive() for thread in threads):
                    # In short waits, since on Windows a long one does not see Ctrl-C.
                    join(threads, 0.2)
            finally:
                self._stop()
                join([thread for thread in threads if thread.is_alive()], GRACE + 0.5)
        self._conclude(names)

    def answers(self, name: str, items: Sequence[T], ask: Callable[[T], R]) -> Iterator[Answer[R]]:
        """One system's answers in order. A failed request is an answer with an error."""
        failures: list[ServiceError] = []
        self._failures[name] = (failures, len(items))
        with (
            progress(f"{name}, {self._noun}", len(items)) as advance,
            closing(self._ask_each(name, items, ask, advance)) as answers,
        ):
            for answer in answers:
                if self._stopping.is_set():
                    raise Interrupted
                if answer.error:
                    failures.append(answer.error)
                yield answer

    def deliver(self, write: Callable[[pa.Table], None], rows: pa.Table) -> None:
        """Hand over rows from a system's thread, unless the stage has been abandoned."""
        with self._writing:
            if self._stopping.is_set():
                raise Interrupted
            write(rows)

    def has_failures(self, name: str) -> bool:
        return name in self._failures and bool(self._failures[name][0])

    def _ask_each(
        self, name: str, items: Sequence[T], ask: Callable[[T], R], advance: Callable[[int], None]
    ) -> Generator[Answer[R]]:
        system = self._run_systems.remote.get(name)

        def answer(item: T) -> Answer[R]:
            with system.client.metering() if system else nullcontext(Usage()) as usage:
                try:
                    return Answer(ask(item), usage)
                except NotJournalled:
                    raise self.not_answered(name) from None
                except ServiceError as error:
                    return Answer(None, usage, error.with_traceback(None))
                except InputError as error:
                    if not (system and system.lacks_key()):
                        raise
                    return Answer(None, usage, ServiceError(str(error)))

        def counted(item: T) -> Answer[R]:
            given = answer(item)
            advance(1)
            return given

        yield from in_order(items, counted, system.client) if system else map(counted, items)

    def _connect(self, name: str) -> Client:
        system = self._run_systems.remote[name]
        journal = self._run_systems.journal(system)
        if self._run_systems.is_kept(name):
            return system.connect(journal, client=ReplayingClient)
        if name in self._run.options.refresh:
            journal.begin()
        return system.connect(journal, self._run_systems.budget)

    def _do(self, job: Callable[[str], None], name: str) -> None:
        try:
            job(name)
        except Interrupted:
            pass
        except BaseException as error:
            self._errors[name] = error
            if isinstance(error, OSError):
                # With a full disk the others would pay for replies that cannot be kept.
                self._stop()

    def _stop(self) -> None:
        for client in self._clients:
            client.stopping.set()
        with self._writing:
            self._stopping.set()

    def _conclude(self, names: Sequence[str]) -> None:
        errors = [self._errors[name] for name in names if name in self._errors]
        for error in errors:
            if not isinstance(error, BenchError):
                raise error
        failed = [name for name in names if self.has_failures(name)]
        lines = [self._summary(name) for name in failed]
        if errors:
            kind = InputError if isinstance(errors[0], InputError) else StageError
            raise kind(every_cause([*errors, *lines]))
        if lines and not self._run.options.allow_incomplete:
            failures = [error for name in failed for error in self._failures[name][0]]
            advice = (
                "\nEvery reply so far is kept. "
                + self._run.partition.retrying()
                + " sends only what is missing; "
                + remedy("--allow-incomplete", "`allow_incomplete`", allow_incomplete=True)
                + " scores what there is."
            )
            raise ServiceError(
                every_cause(lines) + (advice if self._run.partition.resumable else ""),
                transient=all(error.transient for error in failures),
                temporary=all(error.temporary for error in failures),
            )
        for line in lines:
            self._run.warn(line)

    def _summary(self, name: str) -> str:
        failures, asked = self._failures[name]
        (commonest, _), *others = Counter(map(str, failures)).most_common()
        more = f" (The commonest of {len(others) + 1:,} errors.)" if others else ""
        error = next(one for one in failures if str(one) == commonest)
        cause = as_advice(error)
        if isinstance(error, NoLongerReadable):
            cause += " Or pay for new replies with " + refresh_flag(name) + "."
        return f"{name}: {len(failures):,} of {asked:,} {self._noun} failed. " + cause + more

    def not_answered(self, name: str) -> InputError:
        return InputError(
            f"System '{name}' is in {self._run.partition} from an earlier run, but has not "
            f"answered all the {self._noun} as they are now. " + self._run.how_to_ask(name)
        )
