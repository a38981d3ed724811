"""The two ways to a server: a program's standard streams, and streamable HTTP."""

import os
import threading
from collections import deque
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import httpx2
from mcp import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from bench_pipeline import __version__
from bench_pipeline.net.faults import Blocked, Fault, Retry, Unreachable
from bench_pipeline.net.limits import MAX_REPLY_BYTES
from bench_pipeline.net.messages import Reply
from bench_pipeline.net.network import Network
from bench_pipeline.net.redaction import redact
from bench_pipeline.net.service import Service

REFUSAL: ContextVar[list[Reply]] = ContextVar("refusal")
"""Where a call's last HTTP reply goes if it is an error, since the SDK hides its status."""
_LINES_KEPT = 3
_SECONDS_TO_START = 120.0
"""A program may first have to be downloaded, or load a model."""


class Program:
    def __init__(self, command: Sequence[str], env: Mapping[str, str], folder: Path) -> None:
        self._parameters = StdioServerParameters(
            command=command[0], args=list(command[1:]), env=dict(env), cwd=folder
        )
        self._last_lines: deque[str] = deque(maxlen=_LINES_KEPT)
        self.seconds_to_connect = _SECONDS_TO_START

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        # Its messages may hold a key, so they go to no terminal or file as they are.
        reading, writing = os.pipe()
        reader = threading.Thread(target=self._keep_last_lines, args=(reading,), daemon=True)
        reader.start()
        try:
            with os.fdopen(writing, "w", encoding="utf-8") as errors:
                async with stdio_client(self._parameters, errors) as streams:
                    yield streams
        finally:
            reader.join(1)

    def fault(self, error: BaseException, connected: bool) -> Fault:
        said = redact(" ".join(self._last_lines))[-400:]
        said = f"; its last output was: {said}" if said else f" ({redact(str(error))})"
        if connected:
            return Retry(f"the program ended{said}", billed=True)
        return Blocked(
            f"{self._parameters.command} did not start as an MCP server{said}",
            "Check `command`, which is run in the project's folder and without a shell.",
        )

    def _keep_last_lines(self, descriptor: int) -> None:
        with os.fdopen(descriptor, encoding="utf-8", errors="replace") as lines:
            self._last_lines.extend(filter(None, map(str.strip, lines)))


class Address:
    def __init__(self, service: Service) -> None:
        self._service, self._network = service, Network(service.environment)
        self._proxy = self._network.proxy_for(service.base_url)
        self._trusted = self._network.certificates()
        self.seconds_to_connect = service.timeout

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        service, headers = self._service, {"User-Agent": f"bench-pipeline/{__version__}"}
        url = httpx2.URL(service.base_url)
        if (key := service.key) and (secret := service.secret(service.environment)):
            if key.param:
                url = url.copy_set_param(key.param, secret)
            headers |= key.headers(secret)
        async with (
            httpx2.AsyncClient(
                headers=headers,
                timeout=None,  # each call has its own
                transport=httpx2.AsyncHTTPTransport(verify=self._trusted, proxy=self._proxy),
                event_hooks={"response": [_note_refusal]},
            ) as client,
            streamable_http_client(
                str(url),
                http_client=client,
                max_sse_event_size=MAX_REPLY_BYTES,
                keep_open_on_network_error=True,
            ) as streams,
        ):
            yield streams

    def fault(self, error: BaseException, connected: bool) -> Fault:
        cause = error.__cause__ or error
        if isinstance(cause, httpx2.ConnectError | httpx2.ProxyError):
            return self._network.fault(cause, self._service.base_url)
        if connected:
            return Retry(f"the reply broke off ({redact(str(error))})", billed=True)
        return Unreachable(f"it did not answer as an MCP server ({redact(str(error))})")


async def _note_refusal(response: httpx2.Response) -> None:
    if response.request.method == "POST" and (noted := REFUSAL.get(None)) is not None:
        noted.clear()
        if response.status_code >= 400:
            noted.append(Reply(response.status_code, await response.aread(), response.headers))
