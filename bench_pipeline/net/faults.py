"""The ways in which a request goes wrong, and so what the client does next."""

from bench_pipeline.errors import ServiceError

PROXY_LOGIN = (
    "Give the proxy's address as http://user:password@host:port, with any @, : or / of the "
    "password percent-encoded."
)


class Fault(Exception):
    """Raised by a service's `check` or by a parser. Callers of the client see `ServiceError`."""

    billed = False
    """Whether the service may have charged for the request all the same."""
    remedy = ""
    cost = 0.0
    """The dollars that were booked for the attempt."""

    def __init__(self, why: str, remedy: str = "", *, billed: bool = False) -> None:
        super().__init__(why)
        self.remedy, self.billed = remedy or self.remedy, billed or self.billed


class Retry(Fault):
    """A transient fault: send the request again after a pause."""

    def __init__(
        self, why: str, wait: float | None = None, *, remedy: str = "", billed: bool = False
    ) -> None:
        super().__init__(why, remedy, billed=billed)
        self.wait = wait


class Throttled(Retry):
    """Too fast: every request to the service waits."""


class Unreachable(Retry):
    """No connection could be made."""


class Refused(Fault):
    """This request will never succeed. Others may."""


class WrongShape(Refused):
    """A reply that came as a success and could not be read."""

    billed = True


class Fatal(Fault):
    """No request will succeed until the user acts, or a day passes."""


class Blocked(Fatal):
    """By the service, a proxy or a certificate, and not for want of a key or credit."""


class BadKey(Fatal):
    remedy = "Check the key in {variable}, and that its plan covers this."


class NoCredit(Fatal):
    remedy = "Add credit to the account, then run again: what was answered is not asked again."


class QuotaSpent(Fatal):
    remedy = "Run again once the quota is renewed: the run carries on where it stopped."


class DepthCapped(Exception):
    """The service serves no hits from this offset on. It ends a list, and is no failure."""


class NoLongerReadable(ServiceError):
    """The journal has a reply, which the present settings cannot read."""


class NotJournalled(ServiceError):
    """A client that may not send was asked for something that the journal lacks."""

    def __init__(self, key: str, price: float) -> None:
        super().__init__("Its reply is not in the journal.")
        self.key, self.price = key, price


class PastTheJournal(BaseException):
    """Ends work under `Client.only_replaying`. It is no failure, so no handler may book it."""


class Interrupted(BaseException):
    """The run is ending. As with KeyboardInterrupt, no `except Exception` may swallow it."""
