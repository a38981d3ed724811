"""Latencies that may include a wait behind another configuration of the same engine."""

from collections import defaultdict
from urllib.parse import urlsplit

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Floats
from bench_pipeline.lake.partition import Partition

_LEAST_SHARE = 0.05
"""Of a system's requests; fewer would not move even the 95th percentile."""


def asked_alongside(partition: Partition, searches: pa.Table) -> dict[str, tuple[str, ...]]:
    """For each system, the others whose requests its engine was serving at the same time."""
    by_engine = defaultdict(list)
    for name, settings in partition.record("hits").systems.items():
        by_engine[urlsplit(settings.get("base_url", "")).netloc or settings["kind"]].append(name)
    found = {}
    for names in by_engine.values():
        times = {name: _in_flight(searches, name) for name in names} if names[1:] else {}
        for name, own in times.items():
            found[name] = tuple(
                other for other in names if _share_overlapping(own, times[other]) >= _LEAST_SHARE
            )
    return found


def _in_flight(searches: pa.Table, system: str) -> tuple[Floats, Floats]:
    """When each query's first page was sent, and when it came."""
    own = searches.filter(pc.field("system") == system).select(["fetched_at", "latency"])
    own = own.drop_null()
    ends = own["fetched_at"].cast(pa.int64()).to_numpy() / 1000
    return ends - own["latency"].to_numpy(), ends


def _share_overlapping(own: tuple[Floats, Floats], other: tuple[Floats, Floats]) -> float:
    """A reply that both systems share is one request, and so no overlap."""
    (starts, ends), (other_starts, other_ends) = own, other
    begun = np.searchsorted(np.sort(other_starts), ends - 0.002)
    finished = np.searchsorted(np.sort(other_ends), starts + 0.002)
    shared = np.isin(starts, other_starts)
    return float(np.mean(begun - finished - shared > 0)) if len(starts) and own is not other else 0
