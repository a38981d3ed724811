"""Opening a user's file: gzip, line endings and limits on size."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import BufferedIOBase, BufferedReader, BytesIO
from pathlib import Path

from bench_pipeline.errors import InputError, cannot_read
from bench_pipeline.formats.mapped_columns import Columns
from bench_pipeline.text_files import decode, is_plain_ascii

MAX_BYTES = 4_000_000_000
MAX_EXPANSION = 300
"""Text shrinks about 5 times, the most repetitive run about 50, and a zip bomb 1,000."""
HEAD_BYTES = 256_000
ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ANY_EXPANSION_BELOW = 50_000_000
_BLOCK = 1 << 22


@dataclass(frozen=True)
class DataFile:
    """A file, with what the user said about how to read it."""

    path: Path
    encoding: str | None = None
    columns: Columns = field(default_factory=dict, hash=False)


class _Unzipped(gzip.GzipFile):
    """Checks the expansion of every 50 MB, so that a zip bomb is refused as soon as it starts."""

    def __init__(self, path: Path, packed: BufferedReader) -> None:
        super().__init__(fileobj=packed)
        self._path, self._packed = path, packed
        self._window_start = self._window_size = 0
        self._check_start()

    def _check_start(self) -> None:
        """Before any reader has spent time on it. Of an ordinary file this unpacks about 1 MB."""
        start = self._packed.read(_ANY_EXPANSION_BELOW // MAX_EXPANSION)
        self._packed.seek(0)
        with (
            suppress(EOFError, gzip.BadGzipFile),
            gzip.GzipFile(fileobj=BytesIO(start)) as unpacked,
        ):
            if unpacked.seek(_ANY_EXPANSION_BELOW + 1) > _ANY_EXPANSION_BELOW:
                raise _expands_too_much(self._path)

    def read(self, size: int | None = -1) -> bytes:
        block = super().read(-1 if size is None else size)
        self._window_size += len(block)
        if self._window_size > _ANY_EXPANSION_BELOW:
            if self._window_size > MAX_EXPANSION * (self._packed.tell() - self._window_start):
                raise _expands_too_much(self._path)
            self._window_start, self._window_size = self._packed.tell(), 0
        return block


@contextmanager
def open_binary(path: Path) -> Iterator[BufferedIOBase]:
    """The file's content, unzipped if it is gzip. Faults in reading it become input errors."""
    try:
        with path.open("rb") as file:
            yield _Unzipped(path, file) if file.peek(2)[:2] == b"\x1f\x8b" else file
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path} is a damaged or incomplete gzip file. Fetch it again.") from None
    except OSError as error:
        raise cannot_read(path, error) from None


def check_size(path: Path, size: int, limit: int = MAX_BYTES) -> None:
    """Refuse a file that holds `size` bytes once unpacked, if that is past a limit."""
    if size > limit:
        raise InputError(
            f"{path} holds over {limit // 10**6:,} MB, the limit for its format. Split it."
        )
    if size > max(_ANY_EXPANSION_BELOW, MAX_EXPANSION * path.stat().st_size):
        raise _expands_too_much(path)


def _expands_too_much(path: Path) -> InputError:
    return InputError(
        f"{path} unpacks to over {MAX_EXPANSION} times its size, the limit for a compressed "
        "file. If you trust it, unpack it yourself."
    )


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    with open_binary(path) as file:
        check_size(path, path.stat().st_size, limit)
        if path.is_file() and not isinstance(file, gzip.GzipFile):
            return file.read()
        blocks, size = [], 0
        while block := file.read(_BLOCK):
            size += len(block)
            check_size(path, size, limit)
            blocks.append(block)
        return b"".join(blocks)


def read_head(path: Path) -> bytes:
    with open_binary(path) as file:
        return file.read(HEAD_BYTES)


def read_head_text(file: DataFile) -> str:
    head = read_head(file.path)
    # A part of the file may end inside a character, or suggest another encoding than the whole.
    data = head if is_plain_ascii(head) else read_bytes(file.path)
    return _with_line_feeds(decode(data, file.path, file.encoding)[:HEAD_BYTES])


def read_utf8(file: DataFile, limit: int = MAX_BYTES) -> bytes:
    """The text as UTF-8 with plain line feeds, however it was saved."""
    data = read_bytes(file.path, limit)
    if is_plain_ascii(data) and b"\r" not in data and b"\x1a" not in data:
        return data
    return _with_line_feeds(decode(data, file.path, file.encoding)).encode()


def read_text(file: DataFile, limit: int = MAX_BYTES) -> str:
    return _with_line_feeds(decode(read_bytes(file.path, limit), file.path, file.encoding))


def _with_line_feeds(text: str) -> str:
    # Old tools end a file with Ctrl-Z.
    return text.rstrip("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
