"""How often to send a request again whose reply could be read, and was found to be wrong."""

from bench_pipeline.errors import ServiceError
from bench_pipeline.net.service import Service

_MOST_ATTEMPTS = 3
"""Fewer than after an error, since each of these replies is billed."""
_FAILURES_IN_A_ROW = 3
"""After so many the fault is taken to be lasting, and each request is sent only once."""


class Contradicted:
    def __init__(self, service: Service) -> None:
        self._service, self._failures = service, 0
        self._first_wait = min(5 / (service.requests_per_second or 250), 1.0)

    def wait_after(self, why: str, attempts: int, most: int) -> float:
        """The seconds until the next attempt, or `ServiceError` if there is to be none."""
        if attempts < min(_MOST_ATTEMPTS, most) and self._failures < _FAILURES_IN_A_ROW:
            return self._first_wait * attempts
        self._failures += 1
        # Not transient: the stage would be tried again at once, and pay for the same replies.
        raise ServiceError(f"{self._service.label} {why}", temporary=True)

    def recovered(self) -> None:
        self._failures = 0
