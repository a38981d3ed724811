"""Which of a system's answers are suspect, judged one by one and as a whole.

Their replies are marked in the journal, so that a run that asks again sends only those requests.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, flags
from bench_pipeline.config.systems import Suspicion
from bench_pipeline.lake.partition import NotCurrent, Partition
from bench_pipeline.net.client import ReplyId
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.systems.suspicions import Assessment

MEANINGS: dict[Suspicion, str] = {
    "empty_lists": "are empty, which suggests a fault",
    "overlapping_pages": "have pages that overlap, so the order changed and hits were skipped",
    "hits_without_ids": "have hits without an identifier",
    "early_ends": "end with a full page, although more hits were promised",
    "nothing_indexed": "say that the paper is not indexed, and none finds one",
}
_SHARE_WITHOUT_IDS = 0.1
"""Of all a system's hits."""
_FEWEST_NEWLY_EMPTY, _SHARE_NEWLY_EMPTY = 2, 0.1
_FEWEST_PROBES = 2
_DATES_LOOKED_BACK = 30
_LIST = ["topic", "query_no", "sent"]


class Answered(NamedTuple):
    replies: Sequence[ReplyId]
    assessment: Assessment | None = None


def flag_searches(
    run: StageRun,
    run_systems: RunSystems,
    name: str,
    table: str,
    rows: pa.Table,
    answers: Sequence[Answered],
    standing: pa.Table | None,
) -> pa.Table:
    """`rows` with their column `suspect`. `standing` has the system's other rows, if any."""
    system = run_systems.systems[name]
    whole = rows if standing is None else pa.concat_tables([rows, standing])
    empty = _suspect_empties(run.partition, name, table, whole)
    hits = pc.sum(whole["depth_reached"], min_count=0).as_py()
    bare = sum(sum(one.assessment.without_ids) for one in answers if one.assessment)
    # A system that never gives an identifier, and was not meant to, is matched by title.
    is_by_title = bare >= hits and not getattr(system, "gives_identifiers", False)
    ignored = {*system.settings.tolerate, *["hits_without_ids"] * is_by_title}
    reasons, marks = [], {}
    for number, (replies, assessment) in enumerate(answers):
        found = dict(assessment.suspicions) if assessment else {}
        if empty[number]:
            found["empty_lists"] = list(range(len(replies)))
        if assessment and any(assessment.without_ids) and bare > _SHARE_WITHOUT_IDS * hits:
            found["hits_without_ids"] = np.flatnonzero(assessment.without_ids).tolist()
        found = {reason: pages for reason, pages in found.items() if reason not in ignored}
        reasons.append(next(iter(found), None))
        if assessment and replies:
            pages = {page for pages in found.values() for page in pages}
            marks[replies[0].key] = dict(one for n, one in enumerate(replies) if n in pages)
    run_systems.mark_suspects(name, table, marks)
    return _with_reasons(rows, pa.array(reasons, pa.string()))


def flag_probes(
    run_systems: RunSystems, name: str, rows: pa.Table, answers: Sequence[Answered]
) -> pa.Table:
    """`rows` are all the system's, and `answers` those that this run has had for it."""
    absent = flags(pc.equal(rows["coverage"], "not_indexed"))
    is_suspect = (
        "nothing_indexed" not in run_systems.systems[name].settings.tolerate
        and len(rows["gold_id"].filter(absent).unique()) >= _FEWEST_PROBES
        and not pc.any(pc.equal(rows["coverage"], "indexed")).as_py()
        and name in run_systems.remote
    )
    marks = {one[0].key: dict(one) if is_suspect else {} for one, _ in answers if one}
    run_systems.mark_suspects(name, "coverage", marks)
    reasons = pa.array(["nothing_indexed"] * len(rows), pa.string(), mask=~(absent & is_suspect))
    return _with_reasons(rows, reasons)


def report_suspects(run: StageRun, name: str, rows: pa.Table, noun: str) -> None:
    suspect = rows.filter(rows["suspect"].is_valid())
    advice = "Check its files and settings."
    if pc.sum(suspect["requests"], min_count=0).as_py():
        run.mark_suspect(name)
        retry = run.partition.retrying(ask_again=True)
        advice = "Check the system. " + retry + " asks for them again."
    use = "scored" if run.stage in ("coverage", "hits") else "used"
    for reason, count in Counter(suspect["suspect"].to_pylist()).items():
        run.warn(
            f"{name}: suspect replies. {count:,} of {len(rows):,} {noun} {MEANINGS[reason]}. They "
            f"are {use} as they are. "
            + advice
            + f" If this is normal for it, set `tolerate: [{reason}]` in systems.yaml."
        )


def _with_reasons(rows: pa.Table, reasons: pa.Array) -> pa.Table:
    return rows.set_column(rows.schema.get_field_index("suspect"), "suspect", reasons)


def _suspect_empties(partition: Partition, name: str, table: str, rows: pa.Table) -> Flags:
    answered = flags(pc.equal(rows["status"], "ok"))
    empty: Flags = answered & flags(pc.equal(rows["depth_reached"], 0))
    if not empty.any():
        return empty
    lists = _lists(rows)
    is_all = empty.sum() == answered.sum()
    if table != "searches":
        # A second search asks only some of the queries, which may be those that find nothing.
        first = first_search(partition, name)
        expected = pc.or_(pc.greater(first["depth_reached"], 0), first["suspect"].is_valid())
        should_have_hits = dict(zip(_lists(first), expected.to_pylist(), strict=True))
        return empty & np.array([should_have_hits.get(one, is_all) for one in lists], np.bool_)
    if is_all:
        return empty
    return newly_empty(rows, _earlier_search(partition, name))


def newly_empty(rows: pa.Table, earlier: pa.Table) -> Flags:
    """The searches that are empty and were not, if they are too many for an index's changes."""
    answered = flags(pc.equal(rows["status"], "ok"))
    empty, lists = answered & flags(pc.equal(rows["depth_reached"], 0)), _lists(rows)
    had_hits = pc.greater(earlier["depth_reached"], 0).to_pylist()
    before = dict(zip(_lists(earlier), had_hits, strict=True))
    emptied: Flags = empty & np.array([before.get(one, False) for one in lists], np.bool_)
    was_empty = np.array([not before.get(one, True) for one in lists], np.bool_)
    filled = answered & ~empty & was_empty
    least = max(_FEWEST_NEWLY_EMPTY, _SHARE_NEWLY_EMPTY * sum(one in before for one in lists))
    return emptied if emptied.sum() - filled.sum() >= least else np.zeros_like(empty)


def _lists(rows: pa.Table) -> list[tuple[object, ...]]:
    return list(zip(*rows.select(_LIST).to_pydict().values(), strict=True))


def first_search(partition: Partition, name: str) -> pa.Table:
    rows = partition.read("searches", [*_LIST, "status", "depth_reached", "suspect"], name)
    return rows.filter(pc.field("status") == "ok")


def _earlier_search(partition: Partition, name: str) -> pa.Table:
    """That of the latest earlier date whose own empty lists were not suspect."""
    others = partition.lake.partitions(partition.benchmark)
    earlier = [other for other in others if other.run_date < partition.run_date]
    for other in reversed(earlier[-_DATES_LOOKED_BACK:]):
        try:
            rows = first_search(other, name)
        except NotCurrent:
            continue
        if len(rows) and "empty_lists" not in rows["suspect"].to_pylist():
            return rows
    return partition.graph.tables["searches"].empty()
