"""Posting an alert. The address is a secret, as Slack's and others' are."""

import html
import os
from collections.abc import Mapping

import httpx

from bench_pipeline.errors import ServiceError
from bench_pipeline.net.network import Network, NetworkTransport

_TIMEOUT = 10
_LONGEST_TEXT = 3500


def post_alert(
    address: str, text: str, details: dict[str, object], environment: Mapping[str, str] = os.environ
) -> None:
    # Chat services read `<...>` as a mention or a link, and a title may hold anything.
    body = {"text": html.escape(text[:_LONGEST_TEXT], quote=False), **details}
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
