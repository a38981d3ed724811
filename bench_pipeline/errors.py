"""The package's errors. Each message names the cause and the remedy."""

import errno
from collections.abc import Iterable

from bench_pipeline.wording import listing

_MOST_CHOICES = 60


class BenchError(Exception):
    """Anything that the user should see as a short message, with no traceback."""

    exit_status = 1
    passing = False
    """The released name of `transient`, which subclasses may still set."""

    @property
    def transient(self) -> bool:
        """Whether the same work may succeed if it is simply tried again."""
        return self.passing

    @property
    def temporary(self) -> bool:
        """Whether waiting may fix it, if only by the next day."""
        return self.transient


class InputError(BenchError):
    """A spec, file, flag or missing key that the user has to fix."""

    exit_status = 2


class StageError(BenchError):
    """A stage could not finish, or its inputs do not belong together."""


class ServiceError(BenchError):
    """A request failed. It is never read as an empty result."""

    _temporary = False

    def __init__(
        self,
        message: str,
        *,
        transient: bool = False,
        passing: bool = False,
        temporary: bool = False,
    ) -> None:
        super().__init__(message)
        self.passing, self._temporary = transient or passing, temporary

    @property
    def temporary(self) -> bool:
        return self.transient or self._temporary


def disk_error(error: OSError) -> StageError:
    """The system's own words, with the file and what usually helps."""
    place = f": {error.filename}" if error.filename else ""
    return StageError(f"{error.strerror or error}{place}. {_disk_remedy(error)}, then try again.")


def cannot_read(path: object, error: OSError) -> InputError:
    return InputError(f"Cannot read {path}: {error.strerror or error}. {_disk_remedy(error)}.")


def _disk_remedy(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "Free some space"
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return "Check the permissions"
    return "Check the path" if error.filename else "Check the disk and the system's limits"


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """A question that offers the nearest known name, if one is near. Case does not count."""
    from difflib import get_close_matches

    names = {name.lower(): name for name in known}
    close = get_close_matches(word.lower(), names, n=1)
    return f"Did you mean '{names[close[0]]}'?" if close else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else the choices."""
    names = sorted(known)
    return did_you_mean(word, names) or f"Choose from: {listing(names, _MOST_CHOICES)}."
