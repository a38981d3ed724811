"""The library's log and progress, on standard error."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bench_pipeline.cli.output import print_note
from bench_pipeline.progress import Advance, set_display

if TYPE_CHECKING:
    from rich.progress import Progress

_lock = threading.Lock()
_bars: "Progress | None" = None


class _Printer(logging.Handler):
    """Standard error is looked up each time, since the progress bars and Dagster replace it."""

    def emit(self, record: logging.LogRecord) -> None:
        label = "Warning: " if record.levelno >= logging.WARNING else ""
        print_note(label + record.getMessage())


_PRINTER = _Printer()


def show_logs() -> None:
    logger = logging.getLogger("bench_pipeline")
    logger.setLevel(logging.INFO)
    logger.addHandler(_PRINTER)
    logger.propagate = False
    if sys.stderr.isatty():
        set_display(_bar)


def hide_stage_lines() -> None:
    logging.getLogger("bench_pipeline.orchestration.stage_lines").setLevel(logging.WARNING)


@contextmanager
def _bar(label: str, total: int | None) -> Iterator[Advance]:
    from rich import progress as columns
    from rich.console import Console

    global _bars
    with _lock:
        if _bars is None:
            _bars = columns.Progress(
                columns.TextColumn("{task.description}", markup=False),
                columns.BarColumn(),
                columns.MofNCompleteColumn(),
                columns.TimeRemainingColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            _bars.start()
        bars = _bars
        task = bars.add_task(label, total=total)
    try:
        yield lambda steps: bars.advance(task, steps)
    finally:
        with _lock:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()
                _bars = None
