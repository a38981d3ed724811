"""One attempt at a tool call, over a connection that all threads share."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import orjson
from mcp import Client, MCPError
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError, SessionNotFoundError
from mcp.types import TextContent

from bench_pipeline.net.faults import Blocked, Fault, Interrupted, Refused, Retry
from bench_pipeline.net.limits import MAX_REPLY_BYTES
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.redaction import protect, redact, without_echoes
from bench_pipeline.net.transport import TakeTurn
from bench_pipeline.systems.event_loop import EventLoop
from bench_pipeline.systems.mcp.options import ToolCall
from bench_pipeline.systems.mcp.servers import REFUSAL, Address, Program
from bench_pipeline.systems.mcp.tools import fault_of, mismatch

_SDK_LOGGERS = ("mcp", "client", "httpx2", "httpcore2")


@dataclass
class _Connection:
    client: "asyncio.Future[Client]" = field(default_factory=asyncio.Future)
    ending: asyncio.Event = field(default_factory=asyncio.Event)


class McpTransport:
    """It connects at the first call, so a run that only replays starts no server."""

    def __init__(
        self,
        server: Program | Address,
        calls: Sequence[ToolCall],
        timeout: float,
        secrets: Sequence[str],
    ) -> None:
        self._server, self._calls, self._timeout, self._secrets = server, calls, timeout, secrets
        self._loop: EventLoop | None = None
        self._lock, self._closed = threading.Lock(), False
        self._connection: _Connection | None = None
        self._holders: dict[asyncio.Task[None], _Connection] = {}
        for secret in secrets:
            protect(secret)
        for name in list(logging.root.manager.loggerDict):
            if name.partition(".")[0] in _SDK_LOGGERS:
                logging.getLogger(name).addFilter(_without_keys)

    def send(self, request: Request, take_turn: TakeTurn) -> Reply:
        sent = take_turn()
        with self._lock:
            if self._closed:
                raise Interrupted
            loop = self._loop = self._loop or EventLoop()
        reply: Reply = loop.call(partial(self._attempt, request, sent))
        if len(reply.body) > MAX_REPLY_BYTES:
            why = f"the result is over {MAX_REPLY_BYTES // 10**6} MB"
            raise Refused(why, "Lower `page_size`.", billed=True)
        return replace(reply, body=without_echoes(reply.body, self._secrets))

    def close(self) -> None:
        with self._lock:
            loop, self._loop, self._closed = self._loop, None, True
        if loop:
            with suppress(TimeoutError):  # the SDK goes on to end the program by force
                loop.close(self._disconnect)

    async def _attempt(self, request: Request, sent: Callable[[], None]) -> Reply:
        refusals: list[Reply] = []
        REFUSAL.set(refusals)
        connection, client = self._connected(), None
        try:
            client = await asyncio.shield(connection.client)
            await asyncio.to_thread(sent)
            return await self._call(client, request.path, request.json)
        except Fault:
            raise
        except Exception as error:
            is_lost = isinstance(error, SessionNotFoundError)
            has_ended = isinstance(error, ConnectionClosedError) and not error.__cause__
            if is_lost or (has_ended and isinstance(self._server, Program)):
                connection.ending.set()
            if refusals and not is_lost:
                return refusals[0]
            raise self._fault_of(error, client is not None, request.json) from None

    async def _call(self, client: Client, tool: str, arguments: dict[str, Any]) -> Reply:
        started = time.perf_counter()
        result = await client.call_tool(tool, arguments, read_timeout_seconds=self._timeout)
        latency = time.perf_counter() - started
        texts = [block.text for block in result.content if isinstance(block, TextContent)]
        if result.is_error:
            raise fault_of(redact(" ".join(texts)), arguments)
        structured = result.structured_content
        stored = {"structured": structured, "texts": texts if structured is None else []}
        return Reply(200, orjson.dumps(stored), latency=latency)

    def _fault_of(self, error: BaseException, connected: bool, asked: Mapping[str, Any]) -> Fault:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, Fault):
            return error
        if connected and isinstance(error, RequestTimeoutError):
            return Retry(f"no result within its `timeout` of {self._timeout:g} s", billed=True)
        is_broken = isinstance(error, ConnectionClosedError | SessionNotFoundError)
        if connected and isinstance(error, MCPError) and not is_broken:
            return fault_of(redact(str(error)), asked)
        return self._server.fault(error, connected)

    def _connected(self) -> _Connection:
        if self._connection is None or self._connection.ending.is_set():
            self._connection = connection = _Connection()
            self._holders[asyncio.create_task(self._hold(connection))] = connection
        return self._connection

    async def _hold(self, connection: _Connection) -> None:
        """The SDK's client must be left by the task that entered it."""
        seconds = self._server.seconds_to_connect
        try:
            async with (
                asyncio.timeout(seconds) as deadline,
                # A result is read by the user's paths, whatever schema the tool declares for it.
                Client(self._server.streams(), validate_tool_results=False) as client,
            ):
                await self._check_calls(client)
                deadline.reschedule(None)
                connection.client.set_result(client)
                await connection.ending.wait()
        except Exception as error:
            if not connection.client.done():
                late = TimeoutError(f"no answer within {seconds:g} s")
                connection.client.set_exception(late if isinstance(error, TimeoutError) else error)
        finally:
            connection.ending.set()

    async def _check_calls(self, client: Client) -> None:
        listed = await client.list_tools()
        tools = listed.tools
        while listed.next_cursor:
            listed = await client.list_tools(cursor=listed.next_cursor)
            tools = [*tools, *listed.tools]
        schemas = {tool.name: tool.input_schema for tool in tools}
        for call in self._calls:
            if problem := mismatch(call.tool, call.arguments, schemas):
                raise Blocked(problem, "Correct the system's options in systems.yaml.")

    async def _disconnect(self) -> None:
        for task, connection in self._holders.items():
            connection.ending.set()
            if not connection.client.done():
                task.cancel()
        await asyncio.gather(*self._holders, return_exceptions=True)


def _without_keys(record: logging.LogRecord) -> bool:
    """A traceback of the SDK's can quote what the server wrote."""
    record.msg, record.args, record.exc_info = redact(record.getMessage()), (), None
    return True
