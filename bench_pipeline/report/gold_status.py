"""What became of the gold, in a reader's words."""

import re
from collections import Counter
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.report.charts import colours
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import counted

FOUND = "retrieved"
FOUND_DEEPER = "found deeper"
"""No stored status: how a found paper is shown if it lies beyond the headline's cutoff."""
NOT_EXPORTED = "not in export"
"""No stored status: how `not_retrieved` is shown for a database's export, which has no coverage."""
_WHOLE_LIST_READ = re.compile(r"^not among all [\d,]+ hits of the query(; |$)")
_COVERAGE = pc.field("coverage")


class StatusLabel(NamedTuple):
    words: str
    colour: str


STATUS_LABELS = {
    FOUND: StatusLabel("found", colours.NAVY),
    "ranked_too_deep": StatusLabel("ranked too deep", colours.PALE_BLUE),
    "indexed_not_retrieved": StatusLabel("indexed but not retrieved", colours.ORANGE),
    "not_retrieved": StatusLabel("not retrieved (coverage unknown)", colours.STRAW),
    NOT_EXPORTED: StatusLabel("not found in the export", colours.STRAW),
    "not_indexed": StatusLabel("not indexed", colours.RUST),
    "after_cutoff": StatusLabel("after the cutoff", colours.GREY),
    "request_failed": StatusLabel("lost to a failed request", colours.CHARCOAL),
}
"""Neighbours differ in lightness as well as hue, so that they can be told apart in grey."""


def status_counts(run: StoredRun) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = {system: Counter() for system in run.systems}
    totals = run.statuses.group_by(["system", "status"]).aggregate([([], "count_all")])
    for row in totals.to_pylist():
        counts[row["system"]][row["status"]] = row["count_all"]
    return counts


def status_in_export(status: str) -> str:
    return NOT_EXPORTED if status == "not_retrieved" else status


def shown_status(run: StoredRun, system: str, status: str) -> str:
    return status_in_export(status) if system in run.exports else status


def shown_counts(run: StoredRun) -> dict[str, Counter[str]]:
    return {
        system: Counter({shown_status(run, system, status): n for status, n in counts.items()})
        for system, counts in status_counts(run).items()
    }


def distinct_coverage(run: StoredRun) -> list[Row]:
    """Each probed system's coverage, with a paper that is gold in several topics taken once."""
    papers = run.partition.read("gold_status", ["system", "gold_id", "coverage"])
    rows = []
    for system in run.systems:
        own = papers.filter(pc.field("system") == system)
        indexed, known, every = (
            len(own.filter(chosen)["gold_id"].unique())
            for chosen in (_COVERAGE == "indexed", _COVERAGE != "unknown", _COVERAGE.is_valid())
        )
        if known:
            rows.append(
                {"system": system, "indexed": indexed, "unknown": every - known, "papers": every}
            )
    return rows


def coverage_sentences(run: StoredRun) -> list[str]:
    return [
        f"{row['system']} indexes {row['indexed']:,} of {counted(row['papers'], 'distinct paper')}"
        + (f"; of {row['unknown']:,} it is unknown." if row["unknown"] else ".")
        for row in distinct_coverage(run)
    ]


def cutoffs(run: StoredRun) -> list[int]:
    """Those of the measures, from the shallowest. The last is how deep `FOUND` reaches."""
    if not _ranked_systems(run):
        return []
    return sorted({k for name in run.spec.measures if (k := parse_measure(name).k)})


def headline_cutoff(run: StoredRun) -> int | None:
    """None unless it is shallower than the deepest, so that "found" could mean two things."""
    k = parse_measure(run.headline).k
    return k if k in cutoffs(run)[:-1] else None


def miss_depth(run: StoredRun) -> int | None:
    """The cutoff beyond which a paper is listed as a miss: the headline's, or else the deepest."""
    return headline_cutoff(run) or max(cutoffs(run), default=None)


def found_beyond(run: StoredRun, depth: int | None) -> pc.Expression:
    """Which rows of `gold_status` are found, but not within this depth. A set has no depth."""
    if depth is None:
        return pc.scalar(False)
    ranked = pc.field("system").isin(_ranked_systems(run))
    return ranked & (pc.field("status") == FOUND) & (pc.field("position") > depth)


def found_beyond_headline(run: StoredRun) -> Counter[str]:
    """By system."""
    deeper = run.statuses.filter(found_beyond(run, headline_cutoff(run)))
    return Counter(deeper["system"].to_pylist())


def _ranked_systems(run: StoredRun) -> list[str]:
    rows = run.rows("system_contributions", ["system", "depth"])
    return [row["system"] for row in rows if row["depth"]]


def _is_miss(run: StoredRun, depth: int | None) -> pc.Expression:
    return (pc.field("status") != FOUND) | found_beyond(run, depth)


def count_misses(run: StoredRun, depth: int | None) -> int:
    return len(run.statuses.filter(_is_miss(run, depth)))


def misses(run: StoredRun, depth: int | None = None, most: int | None = None) -> pa.Table:
    """By topic and paper, so that a table that is cut short favours no system.

    With a depth, a paper that was found beyond it is a miss too.
    """
    missed = run.table("gold_status").filter(_is_miss(run, depth))
    order = pa.table(
        {
            "topic": pc.index_in(missed["topic"], run.table("topics")["topic"].combine_chunks()),
            "paper": missed["gold_id"],
        }
    )
    rows = pc.sort_indices(order, [("topic", "ascending"), ("paper", "ascending")])
    return missed.take(rows[:most])


def found_within(run: StoredRun, system: str | None = None) -> str:
    """How deep a paper may lie and count as found, on one system or on any."""
    rows = run.rows("system_contributions", ["system", "depth"])
    depths = [row["depth"] for row in rows if system in (None, row["system"])]
    if not any(depths):
        return "anywhere in the results"
    within = f"within the first {run.depth_text(max(filter(None, depths)))}"
    return within if all(depths) else f"{within}, or anywhere in an unranked set"


def why_missed(run: StoredRun, miss: Row) -> str:
    """For a row of `misses`."""
    if miss["status"] == FOUND:
        return f"{FOUND_DEEPER}, at {miss['position']:,}"
    return STATUS_LABELS[shown_status(run, miss["system"], miss["status"])].words


def miss_detail(run: StoredRun, miss: Row) -> str:
    """The evidence for a miss. That all of an export was read goes without saying."""
    detail: str = miss["detail"] or ""
    return _WHOLE_LIST_READ.sub("", detail) if miss["system"] in run.exports else detail
