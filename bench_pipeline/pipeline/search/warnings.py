"""What a reader of a system's scores has to know of how its lists were fetched."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.remedy import refresh_flag
from bench_pipeline.systems.unread import sum_unread
from bench_pipeline.systems.vendors.pubmed import stored_with_operators

_MOST_SERVICE_WARNINGS = 3


def search_warnings(
    name: str, searches: pa.Table, run_date: date, refreshed_at: float | None = None
) -> Iterator[str]:
    for text in (
        *_cut_lists(searches),
        *_from_the_service(name, searches),
        *_of_age(name, searches, run_date, refreshed_at),
    ):
        yield f"{name}: " + text


def _cut_lists(searches: pa.Table) -> Iterator[str]:
    causes = {
        "depth_cap": "the service refused to go deeper",
        "max_depth": "the service goes no deeper",
    }
    advice = "A greater `depth` would fetch no more."
    if not pc.all(searches["ranked"], min_count=0).as_py():
        causes = {stop: f"{cause}, so the set is truncated" for stop, cause in causes.items()}
        advice = "To list all of it, split the query into narrower ones."
        causes["depth"] = "no more are fetched, so the set is truncated"
    for stop, cause in causes.items():
        if len(cut := searches.filter(pc.equal(searches["stopped"], stop))):
            deepest = pc.max(cut["depth_reached"]).as_py()
            yield (
                f"{len(cut):,} of {len(searches):,} lists end by {deepest:,} hits: {cause}. "
                + advice
            )


def _from_the_service(name: str, searches: pa.Table) -> Iterator[str]:
    unread, others = sum_unread(pc.list_flatten(searches["warnings"]).to_pylist())
    yield from unread
    counts = Counter(others)
    # The table holds only this warning's text, without its remedy.
    advice = stored_with_operators(name)
    for text, count in counts.most_common(_MOST_SERVICE_WARNINGS):
        yield (advice if text == advice else text) + f" ({count:,} of {len(searches):,} queries)"
    if (more := len(counts) - _MOST_SERVICE_WARNINGS) > 0:
        yield f"the `searches` table has each query's warnings, with {more:,} more."


def _of_age(
    name: str, searches: pa.Table, run_date: date, refreshed_at: float | None
) -> Iterator[str]:
    milliseconds = searches["fetched_at"].drop_null().cast(pa.int64())
    # By arithmetic, as Arrow's own time zones need a database that Windows lacks.
    days = pc.divide(milliseconds, 86_400_000).cast(pa.int32()).cast(pa.date32())
    if len(others := days.filter(pc.not_equal(days, run_date))):
        first, last = pc.min(others).as_py(), pc.max(others).as_py()
        when = f"on {first}" if first == last else f"from {first} to {last}"
        yield (
            f"{len(others):,} of {len(searches):,} queries were answered {when}, not on the run "
            f"date {run_date}, and show the index as it was then."
        )
    if (
        refreshed_at
        and len(milliseconds)
        and pc.min(milliseconds).as_py() < refreshed_at * 1000 - 1
    ):
        yield (
            "an unfinished refresh was carried on, not begun again. Once a run has reached its "
            "report, " + refresh_flag(name) + " asks anew."
        )
