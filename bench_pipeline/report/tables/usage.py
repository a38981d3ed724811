"""Each system's speed and cost as a table, for the report and the terminal."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.report.usage import SystemUsage
from bench_pipeline.wording import DASH, duration, listing, number_or_dash

_NOTE = (
    "The seconds are latency: the time to a query's first page, without waits or retries. Replies "
    "and dollars include probes, traces and the deep re-run, but no subscription's fee. A replayed "
    "reply was read from the journal, and keeps the time and price that it had when it was fetched."
)


def usage_grid(
    usages: Sequence[SystemUsage], names: Mapping[str, str], now: datetime | None = None
) -> Grid:
    """With `now`, it also gives the age of each system's oldest reply."""
    decimals = 4 if any(0 < usage.cost < 0.1 for usage in usages) else 2
    header = ["system", "median s", "95th pct. s", "median hits", "replies", "replayed", "dollars"]
    rows = [
        [
            names.get(usage.system, usage.system),
            number_or_dash(usage.latency_median, ".3f"),
            number_or_dash(usage.latency_p95, ".3f"),
            number_or_dash(usage.depth_median, ",.0f"),
            f"{usage.requests:,}",
            f"{usage.replayed:,}",
            f"{usage.cost:,.{decimals}f}",
        ]
        for usage in usages
    ]
    notes = [_NOTE, *queueing_notes(usages)]
    if any(DASH in row for row in rows):
        notes.append(f"{DASH} no scored search of that system was answered over the network.")
    if now:
        header.append("oldest reply")
        for row, usage in zip(rows, usages, strict=True):
            row.append(duration(max(0, (now - (usage.oldest_reply or now)).total_seconds())))
    return Grid("", header, rows, notes)


def queueing_notes(usages: Sequence[SystemUsage]) -> list[str]:
    if not (names := [usage.system for usage in usages if usage.timed_alongside]):
        return []
    note = (
        f"The times of {listing(names)} may include waiting, since one engine had requests from "
        "several of them at once. To time one alone, run it with --systems NAME --refresh NAME."
    )
    return [note]
