"""Requests and replies, free of keys and of any HTTP library."""

import hashlib
import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import orjson

from bench_pipeline.net.faults import Retry

_EXCERPT_LENGTH = 200
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_DIGITS_AS_ZERO, _LONG_NUMBER = bytes.maketrans(b"123456789", b"0" * 9), b"0" * 19


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    """Added to the service's address."""
    params: Mapping[str, Any] = field(default_factory=dict)
    json: Any = None
    form: Mapping[str, Any] | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    price: float = 0.0
    """Dollars."""
    accept: tuple[int, ...] = ()
    """Error statuses that are answers, and so go to the parser."""

    def content(self) -> dict[str, Any]:
        """All that can affect the reply."""
        parts = {"params": self.params, "form": self.form, "headers": self.headers}
        body = {} if self.json is None else {"json": self.json}
        given = {name: dict(part) for name, part in parts.items() if part}
        return {"method": self.method, "path": self.path, **given, **body}

    def key(self) -> str:
        return digest(self.content())


@dataclass
class Reply:
    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)
    """For a service's `check`. They are not journalled, so a parser never sees them."""
    latency: float = 0.0
    """Seconds from sending to the last byte."""
    cost: float = 0.0
    fetched_at: float = field(default_factory=time.time)

    @property
    def text(self) -> str:
        return self.body.decode("utf-8", "replace")

    @property
    def excerpt(self) -> str:
        """The start of the body, as one line that is safe to print."""
        start = "".join(c if c.isprintable() else " " for c in self.text[: 5 * _EXCERPT_LENGTH])
        line = " ".join(start.split())
        return line if len(line) <= _EXCERPT_LENGTH else line[:_EXCERPT_LENGTH] + "..."

    def json(self) -> Any:
        """A snippet cut inside a character, a NaN score or a byte-order mark spoils no hit."""
        # orjson is twice as quick, but refuses those, and rounds a number of over 64 bits.
        if _LONG_NUMBER not in self.body.translate(_DIGITS_AS_ZERO):
            with suppress(orjson.JSONDecodeError):
                return orjson.loads(self.body)
        text = self.text.removeprefix("\ufeff")
        try:
            value = json.loads(text)
            if _SURROGATE.search(text):
                # Half of a pair cannot be stored, so it becomes a question mark.
                return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError):
            raise Retry(f"the reply is not JSON: {self.excerpt!r}", billed=True) from None
        return value


def digest(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()[:32]
