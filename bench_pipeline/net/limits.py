"""Holding a whole reply to a time and a size, which httpx does only for each read."""

import threading
import time
import zlib
from typing import Any

import httpx

from bench_pipeline.net.faults import Refused, Retry

MAX_REPLY_BYTES = 64_000_000
ENCODINGS = "gzip, deflate"
_MOST_LAYERS = 2

_thread = threading.local()


def set_deadline(seconds: float) -> None:
    """For this thread's reads on connections that `watch_connections` has seen opened."""
    _thread.ends = time.monotonic() + seconds


def watch_connections(event: str, info: dict[str, Any]) -> None:
    """An httpx `trace` callback. Without it, headers that come a byte at a time never time out."""
    if not event.endswith(("connect_tcp.complete", "start_tls.complete")):
        return
    stream = info["return_value"]
    read = stream.read

    def read_in_time(max_bytes: int, timeout: float | None = None) -> Any:
        if (left := _thread.ends - time.monotonic()) <= 0:
            raise httpx.ReadTimeout("")
        return read(max_bytes, left)

    stream.read = read_in_time


def read_body(response: httpx.Response) -> bytes:
    """Unpacked here, since httpx unpacks a chunk whole, however large it turns out."""
    raw = bytearray()
    for chunk in response.iter_raw():
        raw += chunk
        _check_size(raw)
    named = response.headers.get_list("content-encoding", split_commas=True)
    layers = [name.lower() for name in named if name.lower() in ("gzip", "deflate", "br", "zstd")]
    if len(layers) > _MOST_LAYERS or not set(layers) <= {"gzip", "deflate"}:
        raise Refused(
            f"the reply is packed as {', '.join(layers[:5])}; {ENCODINGS} was asked for",
            "Have the server, or its proxy, keep to the request's Accept-Encoding.",
            billed=True,
        )
    body = bytes(raw)
    for _ in layers if body else ():
        body = _unpacked(body)
    return body


def _unpacked(packed: bytes) -> bytes:
    # With a gzip or zlib header, or else bare, as some servers send `deflate`.
    for bits in (32 + zlib.MAX_WBITS, -zlib.MAX_WBITS):
        unpacker = zlib.decompressobj(bits)
        try:
            body = unpacker.decompress(packed, MAX_REPLY_BYTES + 1)
        except zlib.error:
            continue
        _check_size(body)
        if unpacker.eof:
            return body
    raise Retry("the reply broke off (it cannot be unpacked)", billed=True)


def _check_size(body: bytes | bytearray) -> None:
    if len(body) > MAX_REPLY_BYTES:
        raise Refused(
            f"the reply is over {MAX_REPLY_BYTES // 10**6} MB",
            "Ask for fewer hits a page, or for fewer fields.",
            billed=True,
        )
