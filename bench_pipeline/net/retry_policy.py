"""How long to keep trying a request, and when to give up on the whole service."""

import random
import threading
from dataclasses import dataclass

from bench_pipeline.errors import ServiceError
from bench_pipeline.net.faults import (
    BadKey,
    Fatal,
    Fault,
    QuotaSpent,
    Retry,
    Throttled,
    Unreachable,
    WrongShape,
)
from bench_pipeline.net.redaction import redact
from bench_pipeline.net.service import Service
from bench_pipeline.remedy import as_advice

ATTEMPTS = 10
"""Where a fifth of all attempts fail, one request in ten million fails this often."""
LONGEST_FIRST_WAIT = 1.0
"""Seconds. Each later wait is a multiple of the first."""
_FAULTS_IN_A_ROW = 14
_WRONG_SHAPES_IN_A_ROW = 5
_REFUSALS_AT_THE_START = 20


@dataclass
class Attempts:
    """The failed attempts at one request."""

    faults: int = 0
    throttles: int = 0


class RetryPolicy:
    def __init__(self, service: Service) -> None:
        self._service, self.attempts = service, ATTEMPTS
        # A service that takes many requests a second gets over a fault as quickly.
        self._first_wait = min(
            max(5 / (service.requests_per_second or 10), 0.02), LONGEST_FIRST_WAIT
        )
        self._lock = threading.Lock()
        self._reached = self._answered = False
        self._faults = self._wrong_shapes = self._refusals = 0
        self._final_error: ServiceError | None = None

    def check(self) -> None:
        """Raise if the service has been given up on."""
        if error := self._final_error:
            raise ServiceError(
                as_advice(error), transient=error.transient, temporary=error.temporary
            )

    def give_up(self, error: ServiceError) -> ServiceError:
        self._final_error = self._final_error or error
        return error

    def succeeded(self, *, replayed: bool = False) -> None:
        with self._lock:
            self._answered, self._wrong_shapes = True, 0
            if not replayed:
                self._reached, self._faults = True, 0

    def wait_after(self, fault: Fault, tries: Attempts) -> float | ServiceError:
        """The seconds until the next attempt, or the error to end on."""
        with self._lock:
            self._reached |= not isinstance(fault, Unreachable)
            if not isinstance(fault, Retry):
                return self._ending(fault)
            self._faults += 1
            is_down = self._faults >= _FAULTS_IN_A_ROW
            if isinstance(fault, Throttled):
                tries.throttles += 1
                if tries.throttles < self.attempts:
                    return self._back_off(fault, tries.throttles, 64)
                rate = self._service.requests_per_second
                now = f", which is {rate:g}" if rate else ""
                remedy = f"Try later, set a key, or lower `requests_per_second`{now}."
                # Not transient: the stage would be tried again at once, and wait as long again.
                return self.give_up(self._error(fault, remedy))
            tries.faults += 1
            remedy = "Check `base_url` and that the service is up, then run again."
            # A stage that was tried again at once would pay for as many attempts again.
            error = self._error(fault, fault.remedy or remedy, transient=not fault.cost)
            if (is_down and tries.faults >= 5) or (not self._reached and tries.faults >= 3):
                return self.give_up(error)
            if tries.faults >= self.attempts:
                return error
            return self._back_off(fault, tries.faults, 16)

    def _back_off(self, fault: Retry, failures: int, most: int) -> float:
        doubled: float = self._first_wait * min(2 ** (failures - 1), most)
        return max(fault.wait or 0, doubled * random.uniform(0.75, 1.25))

    def _ending(self, fault: Fault) -> ServiceError:
        if isinstance(fault, BadKey) and not self._service.secret(self._service.environment):
            return self.give_up(self._error(fault, self._refused_without_a_key()))
        if isinstance(fault, Fatal):
            variable = self._service.key.variable if self._service.key else "`key_env`"
            return self.give_up(self._error(fault, fault.remedy.format(variable=variable)))
        if isinstance(fault, WrongShape):
            self._wrong_shapes += 1
            error = self._error(fault, "Check `base_url` and the system's options.")
            return self.give_up(error) if self._wrong_shapes >= _WRONG_SHAPES_IN_A_ROW else error
        self._refusals += 1
        error = self._error(fault, fault.remedy)
        refuses_all = self._refusals >= _REFUSALS_AT_THE_START and not self._answered
        return self.give_up(error) if refuses_all else error

    def _refused_without_a_key(self) -> str:
        remedy = (
            "No key was sent. The service, or a proxy or firewall on the way, may be refusing "
            "this machine: try the address in a browser, or from another network."
        )
        if key := self._service.key:
            return f"{remedy} If it now asks for a key, set {key.variable}."
        if self._service.is_users_own:
            return f"{remedy} If it needs a login, name the variable that holds it in `key_env`."
        return remedy

    def _error(self, fault: Fault, remedy: str, *, transient: bool = False) -> ServiceError:
        why = redact(str(fault)).removesuffix(".")
        message = f"{self._service.label}: {why}. {remedy}"
        temporary = isinstance(fault, QuotaSpent | Retry)
        return ServiceError(message.strip(), transient=transient, temporary=temporary)
