"""Posting an alert. The address is a secret, as Slack's and others' are."""

import html
import os
from collections.abc import Mapping

import httpx

from bench_pipeline.errors import ServiceError
from bench_pipeline.net.network import Network, NetworkTransport
from bench_pipeline.wording import clipped, counted

_TIMEOUT = 10
_LONGEST_TEXT = 3500
_LONGEST_LINE = 1000


def post_alert(
    address: str, text: str, details: dict[str, object], environment: Mapping[str, str] = os.environ
) -> None:
    # Chat services read `<...>` as a mention or a link, and a title may hold anything.
    body = {"text": html.escape(_shortened(text), quote=False), **details}
    try:
        # The transport, unlike the client, does not log the address.
        with NetworkTransport(Network(environment)) as transport:
            timeouts = {"timeout": httpx.Timeout(_TIMEOUT).as_dict()}
            request = httpx.Request("POST", address, json=body, extensions=timeouts)
            reply = transport.handle_request(request)
            reply.close()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ServiceError(
            f"The webhook was not reached ({type(error).__name__}). Check its address."
        ) from None
    if not reply.is_success:
        raise ServiceError(f"The webhook answered {reply.status_code}. Check its address.")


def _shortened(text: str) -> str:
    """By whole lines, so that no figure is cut. The last line stays, as it says what to do."""
    if len(text) <= _LONGEST_TEXT:
        return text
    *lines, last = (clipped(line, _LONGEST_LINE) for line in text.split("\n"))
    for kept in range(len(lines), 0, -1):
        left_out = len(lines) - kept
        note = [f"… and {counted(left_out, 'more line')}."] * bool(left_out)
        if len(short := "\n".join([*lines[:kept], *note, last])) <= _LONGEST_TEXT:
            return short
    return last
