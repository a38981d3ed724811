"""The evidence for each miss, in words."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, flags, whole
from bench_pipeline.scoring.misses.status import GoldStatus, Pooled, RelevantGold
from bench_pipeline.scoring.rankings.uncredited import SAME_PAPER

DETAIL_COLUMNS = ["topic", "query_no", "status", "total", "depth_reached", "stopped"]
_Search = dict[str, Any]


def miss_details(gold_status: GoldStatus, deep: Mapping[str, Pooled]) -> pa.Array:
    """Null for a retrieved paper. `deep` holds the deep re-run of every configuration."""
    absent = gold_status.having("indexed_not_retrieved", "not_retrieved")
    same_paper = flags(pc.equal(gold_status.uncredited["reason"], SAME_PAPER))
    unexplained = absent & ~same_paper & ~gold_status.unmatchable
    parts = [
        _where(gold_status.having("ranked_too_deep"), _too_deep(gold_status)),
        _where(gold_status.having("after_cutoff"), _too_late(gold_status)),
        _where(
            same_paper & ~gold_status.retrieved, "returned as one paper with another gold paper"
        ),
        _where(
            absent & gold_status.unmatchable,
            "cannot be matched: no result has its kind of identifier",
        ),
        _where(gold_status.having("request_failed") | unexplained, _of_the_lists(gold_status)),
        _where(absent & flags(gold_status.probes["error"].is_valid()), "the probe failed"),
        *(
            _where(
                ~gold_status.retrieved & (other.position > 0),
                _words(f"{name} has it at ", other.credits["position"], " in the deep re-run"),
            )
            for name, other in deep.items()
            if name != gold_status.system
        ),
    ]
    details = parts[0]
    for part in parts[1:]:
        details = pc.coalesce(_words(details, "; ", part), details, part)
    return details


def _too_deep(gold_status: GoldStatus) -> pa.Array:
    beyond = f" in the pool, beyond the first {gold_status.depth}"
    return pc.coalesce(
        _words("at ", gold_status.pool.credits["position"], beyond),
        _words("at ", gold_status.deep.credits["position"], " in the deep re-run"),
    )


def _too_late(gold_status: GoldStatus) -> pa.Array:
    cutoff = gold_status.gold.topics["cutoff"].take(gold_status.gold.topic)
    return pc.coalesce(
        _words("returned with the date ", gold_status.uncredited["published"], ", after ", cutoff),
        _words("dated ", gold_status.gold.papers["published"], ", after ", cutoff),
    )


def _of_the_lists(gold_status: GoldStatus) -> pa.Array:
    """How far each paper's topic was read, in the deep re-run if that went further."""
    first, deep = (
        _by_topic(gold_status.gold, pooled) for pooled in (gold_status.pool, gold_status.deep)
    )
    texts: list[str | None] = [None] * len(gold_status.gold.topics)
    for topic, searches in first.items():
        if failed := [search for search in searches if search["status"] == "failed"]:
            # Without the error, which can hold a private address: details get published.
            more = f" and {len(failed) - 1} more" if len(failed) > 1 else ""
            texts[topic] = f"query {failed[0]['query_no']}{more} failed"
        elif gold_status.deep.answered[topic] and _fetched(deep[topic]) > _fetched(searches):
            texts[topic] = f"{_how_far(deep[topic])}, in the deep re-run"
        else:
            texts[topic] = _how_far(searches)
    return pa.array(texts, pa.string()).take(gold_status.gold.topic)


def _how_far(searches: list[_Search]) -> str:
    cut = [search for search in searches if _was_cut_short(search)]
    if not _fetched(searches):
        return "there were no hits"
    if not cut:
        queries = "the query" if len(searches) == 1 else f"{len(searches)} queries"
        return f"not among all {_fetched(searches):,} hits of {queries}"
    totals = [search["total"] or 0 for search in cut]
    known = all(total > search["depth_reached"] for total, search in zip(totals, cut, strict=True))
    within = f"not within the first {_fetched(cut):,}" + (f" of {sum(totals):,}" if known else "")
    if len(searches) > 1:
        within += f" hits of the lists that were cut short ({len(cut)} of {len(searches)})"
    if any(search["stopped"] in ("max_depth", "depth_cap") for search in cut):
        within += ", which is the service's limit"
    return within


def _was_cut_short(search: _Search) -> bool:
    total, fetched = search["total"], search["depth_reached"]
    return bool((total or 0) > fetched or (search["stopped"] != "exhausted" and total != fetched))


def _fetched(searches: list[_Search]) -> int:
    return sum(search["depth_reached"] for search in searches)


def _by_topic(gold: RelevantGold, pooled: Pooled) -> dict[int, list[_Search]]:
    found = defaultdict(list)
    topics = gold.judgments.topic_numbers(pooled.searches).tolist()
    for topic, row in zip(topics, pooled.searches.select(DETAIL_COLUMNS).to_pylist(), strict=True):
        found[topic].append(row)
    return found


def _words(*parts: str | pa.Array | pa.ChunkedArray) -> pa.Array:
    """The parts run together for each row; null where one of them is."""
    texts = [part if isinstance(part, str) else whole(part).cast(pa.string()) for part in parts]
    return pc.binary_join_element_wise(*texts, "")


def _where(chosen: Flags, text: str | pa.Array) -> pa.Array:
    return pc.if_else(pa.array(chosen, pa.bool_()), text, pa.scalar(None, pa.string()))
