"""What a system is asked: each topic's queries, and whether it holds each gold paper."""

from collections import defaultdict
from collections.abc import Sequence

import pyarrow as pa

from bench_pipeline.config.benchmark import MAX_DEPTH, Benchmark
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.errors import InputError
from bench_pipeline.identity.dates import Cutoff
from bench_pipeline.identity.paper import Paper
from bench_pipeline.systems.protocol import Query


def queries_for(
    topics: pa.Table,
    queries: pa.Table,
    spec: Benchmark,
    name: str,
    settings: SystemSettings,
    depth: int | None = None,
) -> list[Query]:
    """In the benchmark's order. A system that returns a set is asked for all of it."""
    depth = (depth or spec.depth) if settings.ranked else MAX_DEPTH
    wordings = defaultdict(list)
    for row in queries.sort_by("query_no").to_pylist():
        wordings[row["topic"], row["only_for"]].append(row)
    sites, by_entry = tuple(spec.sites), spec.cutoff_by == "entry"
    asked = []
    for topic in topics.select(["topic", "cutoff", "cutoff_is_year"]).to_pylist():
        key, day = topic["topic"], topic["cutoff"]
        cutoff = Cutoff(day, bool(topic["cutoff_is_year"]), by_entry) if day else None
        asked += [
            Query(row["text"], depth, cutoff, key, row["query_no"], sites, row["verbatim"])
            for row in wordings[key, name] or wordings[key, settings.sweep] or wordings[key, None]
        ]
    # A run file needs no words, and gold such as TREC qrels has none.
    blank = [query.topic for query in asked if not query.text.strip()]
    if blank and settings.kind != "file":
        more = f" (nor have {len(blank) - 1:,} others)" if len(blank) > 1 else ""
        raise InputError(
            f"Topic '{blank[0]}' has no query to send to {name}{more}. Give it `queries` under "
            "`topics` in the spec, or add a `query` column to the gold."
        )
    return asked


def without_repeats(papers: Sequence[Paper]) -> tuple[list[Paper], list[int]]:
    """Each paper once, and for each of those given its place among them."""
    places: dict[object, int] = {}
    once: list[Paper] = []
    numbers = []
    for paper in papers:
        number = places.setdefault(tuple(paper.identifiers()) or paper, len(once))
        if number == len(once):
            once.append(paper)
        numbers.append(number)
    return once, numbers
