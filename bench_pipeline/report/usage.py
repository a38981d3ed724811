"""How fast each system answered, how deep it went, and what it cost."""

from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.lake.partition import Partition
from bench_pipeline.report.queueing import asked_alongside

_SPENDING = ["system", "requests", "replayed", "cost", "fetched_at"]


@dataclass(frozen=True)
class SystemUsage:
    system: str
    queries: int
    failed: int
    depth_median: float | None
    """Hits fetched for an answered query."""
    depth_most: int | None
    latency_median: float | None
    """Seconds to a query's first page, without waits or retries; None for an embedded system."""
    latency_p95: float | None
    requests: int
    """The replies behind its searches, probes, deep re-run and traces."""
    replayed: int
    """How many of those came from the journal."""
    search_cost: float
    """Dollars, as each reply cost when it was fetched."""
    probe_cost: float
    deep_cost: float
    trace_cost: float
    oldest_reply: datetime | None
    timed_alongside: tuple[str, ...] = ()
    """Other systems on the same engine whose requests it may have waited behind."""

    @property
    def cost(self) -> float:
        return self.search_cost + self.probe_cost + self.deep_cost + self.trace_cost


def system_usage(partition: Partition) -> list[SystemUsage]:
    """In the partition's order, followed by systems that only later stages asked."""
    searches, probes = partition.read("searches"), partition.read("coverage", _SPENDING)
    has_deep = partition.condition("deep_hits") == "current"
    deep = partition.read("deep_searches", _SPENDING) if has_deep else probes.slice(0, 0)
    traced = ("trace_probes", "trace_searches") if partition.condition("trace") == "current" else ()
    trace = pa.concat_tables([deep.slice(0, 0), *(partition.read(t, _SPENDING) for t in traced)])
    has_lines = partition.condition("strategy_lines") == "current"
    lines = partition.read("strategy_searches", _SPENDING) if has_lines else probes.slice(0, 0)
    # Like a probe, a line's requests ask about the known papers.
    probes = pa.concat_tables([probes, lines])
    later = [name for rows in (deep, trace) for name in rows["system"].unique().to_pylist()]
    names = dict.fromkeys([*partition.record("hits").systems, *later])
    usages = [
        _usage(
            name,
            *(rows.filter(pc.field("system") == name) for rows in (searches, probes, deep, trace)),
        )
        for name in names
    ]
    alongside = asked_alongside(partition, searches)
    return [replace(one, timed_alongside=alongside.get(one.system, ())) for one in usages]


def _usage(
    name: str, searches: pa.Table, probes: pa.Table, deep: pa.Table, trace: pa.Table
) -> SystemUsage:
    answered = searches.filter(pc.field("status") == "ok")
    every = pa.concat_tables([searches.select(_SPENDING), probes, deep, trace])
    median, p95 = pc.quantile(answered["latency"], q=[0.5, 0.95]).to_pylist()
    oldest = pc.min(every["fetched_at"].cast(pa.int64())).as_py()
    search_cost, probe_cost, deep_cost = (_sum(rows["cost"]) for rows in (searches, probes, deep))
    return SystemUsage(
        system=name,
        queries=len(searches),
        failed=len(searches) - len(answered),
        depth_median=pc.quantile(answered["depth_reached"], q=0.5)[0].as_py(),
        depth_most=pc.max(answered["depth_reached"]).as_py(),
        latency_median=median,
        latency_p95=p95,
        requests=int(_sum(every["requests"])),
        replayed=int(_sum(every["replayed"])),
        search_cost=search_cost,
        probe_cost=probe_cost,
        deep_cost=deep_cost,
        trace_cost=_sum(trace["cost"]),
        oldest_reply=None if oldest is None else datetime.fromtimestamp(oldest / 1000, UTC),
    )


def _sum(column: pa.ChunkedArray) -> float:
    return round(float(pc.sum(column, min_count=0).as_py()), 9)


def usage_as_dict(usage: SystemUsage) -> dict[str, Any]:
    oldest = usage.oldest_reply and usage.oldest_reply.isoformat()
    return asdict(usage) | {"cost": round(usage.cost, 9), "oldest_reply": oldest}
