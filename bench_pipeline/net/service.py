"""What is known of a service, and how the user's settings change it."""

import ipaddress
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from bench_pipeline.errors import InputError
from bench_pipeline.net.messages import Reply

if TYPE_CHECKING:
    from bench_pipeline.config.systems import ServiceSettings


@dataclass(frozen=True)
class Key:
    """Where a key comes from, and where it goes."""

    variable: str
    header: str | None = None
    prefix: str = ""
    param: str | None = None
    required: bool = True
    basic: bool = False
    """Whether the key is `user:password`, for HTTP basic authentication."""

    def headers(self, secret: str) -> dict[str, str]:
        """Empty where the key is a parameter."""
        if self.basic:
            return {"Authorization": f"Basic {b64encode(secret.encode()).decode()}"}
        return {} if self.param else {self.header or "Authorization": self.prefix + secret}


@dataclass(frozen=True)
class Service:
    name: str
    base_url: str
    requests_per_second: float | None
    """None keeps no pace."""
    key: Key | None = None
    keyed_requests_per_second: float | None = None
    """The pace with a key, where the key is optional."""
    timeout: float = 60.0
    concurrency: int = 128
    """The most requests in flight."""
    pace_group: str | None = None
    """Services of one group count against one rate limit."""
    check: Callable[[Reply], None] | None = None
    """Sees every reply, and raises a fault where a status has an unusual meaning."""
    scrub: Callable[[bytes], bytes] | None = None
    """Takes out of a body what must not be stored."""
    cost: Callable[[Reply], float | None] | None = None
    """What a good reply says that it cost."""
    has_list_price: bool = True
    """Without one, `price` is an estimate: a stated cost replaces it, and predicts the next."""
    is_users_own: bool = False
    """Whether `systems.yaml` describes it, so that it takes a key if `key_env` names one."""
    email_variable: str | None = None
    """Where the user's address is, if the service asks for one as the parameter `email`."""
    environment: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """The one that it was configured in, which names the proxy and the certificates."""

    def configured(
        self, settings: "ServiceSettings | None", environment: Mapping[str, str]
    ) -> "Service":
        service = replace(self, environment=environment)
        if settings and settings.key_env:
            if self.key is None:
                raise InputError(f"{self.name} takes no key. Remove `key_env`.")
            service = replace(service, key=replace(self.key, variable=settings.key_env))
        if self.keyed_requests_per_second and service.secret(environment):
            service = replace(service, requests_per_second=self.keyed_requests_per_second)
        if settings is None:
            return service
        if settings.base_url and settings.base_url.rstrip("/") != self.base_url.rstrip("/"):
            # Another address is another rate limit.
            group = self.pace_group and f"{self.pace_group} {urlsplit(settings.base_url).netloc}"
            service = replace(service, base_url=settings.base_url, pace_group=group)
        return replace(
            service,
            requests_per_second=settings.requests_per_second or service.requests_per_second,
            timeout=settings.timeout or service.timeout,
            concurrency=settings.concurrency or service.concurrency,
        )

    @property
    def label(self) -> str:
        """As a message names it."""
        return f"{self.name} at {self.base_url}" if self.base_url else self.name

    @property
    def pace_name(self) -> str:
        return self.pace_group or f"{self.name} {urlsplit(self.base_url).netloc}"

    @property
    def email(self) -> str | None:
        return self.environment.get(self.email_variable or "", "").strip() or None

    def secret(self, environment: Mapping[str, str]) -> str | None:
        value = environment.get(self.key.variable, "").strip() if self.key else ""
        if self.key and not (value.isascii() and value.isprintable()):
            raise InputError(
                f"The key in {self.key.variable} has a line break or a character that is not "
                "ASCII. Copy it again."
            )
        return value or None

    def lacks_key(self, environment: Mapping[str, str]) -> str | None:
        """The message for a key that is needed and not set."""
        if self.key is None or not self.key.required or self.secret(environment):
            return None
        return (
            f"{self.name} needs a key. Set {self.key.variable} in the environment, or in the "
            "project's .env file."
        )


def is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
