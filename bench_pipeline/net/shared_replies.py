"""The replies that other benchmarks have had from the same system on the same run date.

A benchmark copies such a reply into its own journal. So each journal stands alone, and refreshing
or removing one changes nothing in another.
"""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor

from bench_pipeline.errors import StageError
from bench_pipeline.net import journal_file
from bench_pipeline.net.faults import Interrupted
from bench_pipeline.net.journal_file import RecordLocation
from bench_pipeline.net.messages import Reply, digest

LOCKS = "_locks"
"""Beside the benchmarks' journals, under a name that no benchmark can have."""
_SECONDS_BETWEEN_TRIES = 0.02

_log = logging.getLogger(__name__)


def suspect_note(key: str) -> str:
    """The name of the note that gives the time up to which a request's replies are suspect."""
    return f"suspect reply {key}"


class SharedReplies:
    def __init__(self, folder: Path) -> None:
        """`folder` is this benchmark's own: `<journal>/<benchmark>/<run date>/<system>`."""
        self._own, self._root = folder, folder.parents[2]
        self._locks = self._root / LOCKS
        # It grows by a byte with each reply, so one `stat` tells whether there is more to read.
        self._counter = self._locks / f"{folder.name}.count"
        self._counted: int | None = None
        self._read_to: dict[Path, int] = {}
        self._places: dict[str, list[RecordLocation]] = {}
        self._reading = threading.Lock()

    def replies(self, key: str, after: float) -> list[Reply]:
        """Those that were fetched after this time and are not suspect, newest first."""
        with self._reading:
            self._catch_up()
            places = list(self._places.get(key, ()))
            notes = self._places.get(digest(suspect_note(key)), ()) if places else ()
            latest_notes = {place.path.parent: place for place in notes}
        for place in latest_notes.values():
            with suppress(FileNotFoundError, StageError):
                after = max(after, journal_file.read(place)["value"])
        replies = []
        for place in places:
            # That benchmark's journal may have been removed since.
            with suppress(FileNotFoundError, StageError):
                replies.append(journal_file.read_reply(place))
        recent = [reply for reply in replies if reply.fetched_at > after]
        return sorted(recent, key=lambda reply: -reply.fetched_at)

    @contextmanager
    def claim(self, key: str, stopping: threading.Event) -> Iterator[None]:
        """Hold a request against other processes, which wait and then find its reply."""
        path = self._locks / f"{self._own.parent.name}-{self._own.name}-{key}"
        while (descriptor := self._try_lock(path)) is None:
            if stopping.wait(_SECONDS_BETWEEN_TRIES):
                raise Interrupted
        try:
            yield
        finally:
            # Windows removes no open file. It stays there, and is harmless.
            with suppress(OSError):
                path.unlink()
            unlock_descriptor(descriptor)
            os.close(descriptor)

    def announce(self) -> None:
        """Tell the others that this benchmark has a new reply, or a new note on one."""
        with self._reading:
            descriptor = self._open(self._counter)
            try:
                os.write(descriptor, b".")
            finally:
                os.close(descriptor)
            if self._counted is not None:
                self._counted += 1

    def _open(self, path: Path) -> int:
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND
        try:
            return os.open(path, flags, 0o666)
        except FileNotFoundError:
            self._locks.mkdir(parents=True, exist_ok=True)
            return os.open(path, flags, 0o666)

    def _try_lock(self, path: Path) -> int | None:
        descriptor = self._open(path)
        # Without a link, it is a file that its last holder removed after we had opened it.
        if lock_descriptor(descriptor, blocking=False) and os.fstat(descriptor).st_nlink:
            return descriptor
        os.close(descriptor)
        return None

    def _catch_up(self) -> None:
        try:
            count = self._counter.stat().st_size
        except FileNotFoundError:
            count = 0
        if count == self._counted:
            return
        self._counted = count
        for benchmark in self._root.glob("*"):
            folder = benchmark / self._own.parent.name / self._own.name
            if folder != self._own and (newest := journal_file.newest_generation(folder)):
                for path in journal_file.files_of(folder / newest[0]):
                    self._read_on(path)

    def _read_on(self, path: Path) -> None:
        if (start := self._read_to.get(path, 0)) < 0:
            return
        try:
            for key, place in journal_file.scan(path, start):
                self._read_to[path] = place.start + place.length
                if place.usable:
                    self._places.setdefault(key, []).append(place)
        except FileNotFoundError:
            pass
        except StageError:
            self._read_to[path] = -1
            _log.warning(
                f"Another benchmark's journal cannot be read to its end: {path}. Requests that its "
                "later replies would have answered are sent again. Run that benchmark to see how "
                "to fix the file."
            )
