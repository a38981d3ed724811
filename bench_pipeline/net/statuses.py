"""What a reply's status means, unless its service says otherwise."""

import math
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

from bench_pipeline.net.faults import (
    PROXY_LOGIN,
    BadKey,
    Blocked,
    NoCredit,
    QuotaSpent,
    Refused,
    Retry,
    Throttled,
)
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Service

LONGEST_WAIT = 900.0
"""A service that asks for a longer wait has in effect run out of quota."""


def raise_for_reply(service: Service, request: Request, reply: Reply) -> None:
    """Raise the fault that a reply stands for, if any."""
    try:
        if service.check:
            service.check(reply)
        if reply.status not in request.accept:
            _raise_for_status(reply)
    except Retry as fault:
        asked = asked_wait(reply)
        if asked is not None:
            fault.wait = max(asked, fault.wait or 0)
        if fault.wait and fault.wait > LONGEST_WAIT:
            minutes = math.ceil(fault.wait / 60)
            raise QuotaSpent(f"{fault}; it asks for a wait of {minutes:,} minutes") from None
        raise


def _raise_for_status(reply: Reply) -> None:
    if 200 <= reply.status < 300:
        return
    why = f"status {reply.status}" + (f": {reply.excerpt}" if reply.excerpt else "")
    if reply.status in (401, 403):
        raise BadKey(why)
    if reply.status == 402:
        raise NoCredit(why)
    if reply.status == 407:
        raise Blocked(f"a proxy asks for a login ({why})", PROXY_LOGIN)
    if reply.status == 429:
        raise Throttled(why)
    if reply.status == 408 or reply.status >= 500:
        raise Retry(why)
    place = (
        "`base_url` and the request's path"
        if reply.status in (404, 405)
        else "the query and the system's options"
    )
    raise Refused(why, f"Check {place}.")


def asked_wait(reply: Reply) -> float | None:
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(number := float(reply.headers[header])):
                return max(0.0, number * unit)
    if (then := _instant(reply.headers.get("retry-after"))) is None:
        return None
    # By the service's own clock where it gives one, since ours may differ.
    return max(0.0, then - (_instant(reply.headers.get("date")) or time.time()))


def _instant(text: str | None) -> float | None:
    try:
        return mktime_tz(parts) if text and (parts := parsedate_tz(text)) else None
    except (ValueError, OverflowError):
        return None
