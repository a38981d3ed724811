"""Threads for NumPy and Arrow work, which runs outside Python's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from itertools import count, islice, takewhile
from typing import Any, TypeVar

THREADS = min(os.cpu_count() or 1, 4)
_SET_BY_THREADPOOLCTL = "KMP_DUPLICATE_LIB_OK"
"""Importing that library sets it, and the caller's environment must stay as it was."""
_ROWS_IN_CACHE = 1 << 17
_In = TypeVar("_In")
_Out = TypeVar("_Out")


def slices(rows: int) -> list[slice]:
    return [slice(start, start + _ROWS_IN_CACHE) for start in range(0, rows, _ROWS_IN_CACHE)]


def worked_ahead(
    work: Callable[[_In], _Out], items: Iterable[_In], threads: int = 2, ahead: int = 2
) -> Iterator[_Out]:
    """`map` in threads, at most `ahead` items beyond the one yielded, which bounds the memory.

    The first item to fail raises its error.
    """
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[_Out]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def in_parallel(work: Callable[[_In], _Out], items: Iterable[_In]) -> list[_Out]:
    """All the results at once, with a thread for each core."""
    return list(worked_ahead(work, items, THREADS, ahead=2 * THREADS))


def read_ahead(items: Iterator[_In]) -> Iterator[_In]:
    """The same items, each fetched in a thread while the one before it is in use."""
    fetched = worked_ahead(lambda _: list(islice(items, 1)), count(), threads=1, ahead=1)
    for (item,) in takewhile(bool, fetched):
        yield item


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS's own threads would compete with ours, and spin on a busy machine."""
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit


@cache
def _libraries() -> Any:
    """Found once, as that reads the process's whole memory map. NumPy has loaded its own by now."""
    was_set = _SET_BY_THREADPOOLCTL in os.environ
    from threadpoolctl import ThreadpoolController

    if not was_set:
        os.environ.pop(_SET_BY_THREADPOOLCTL, None)
    return ThreadpoolController()
