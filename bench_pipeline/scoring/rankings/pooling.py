"""A topic's lists as one ranking, in which each gold paper is credited once."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa

from bench_pipeline.arrays import (
    Ints,
    count_within,
    first_with_key,
    is_first,
    listed,
    numbered_runs,
    paired,
    run_starts,
    sorting_order,
    whole,
    with_columns,
)
from bench_pipeline.identity.columns import present
from bench_pipeline.identity.matching import match_gold
from bench_pipeline.identity.tiers import MATCHED_BY, TIERS
from bench_pipeline.scoring.rankings.cleaning import clean_hits

_OF_ONE_HIT = ["query_no", "returned_rank", "rank", "dropped"]


def rank_against_gold(
    hits: pa.Table,
    gold: pa.Table,
    cutoffs: pa.Table | None = None,
    tiers: Collection[str] = TIERS,
    pages: bool = False,
    ignore_identical_ids: bool = False,
) -> tuple[pa.Table, pa.Table]:
    """One system's hits as the `ranked_hits` and `pool` tables. The gold must be merged."""
    ranked = clean_hits(hits, cutoffs, pages, ignore_identical_ids)
    return ranked, credit_gold(pool_hits(ranked), gold, tiers)


def pool_hits(ranked: pa.Table) -> pa.Table:
    """Rank 1 of each query, then rank 2, and so on, passing over papers that are already in."""
    rows = np.flatnonzero(present(ranked, "rank"))
    topic = numbered_runs(ranked["topic"])[0][rows]
    rank, query, paper = (
        whole(ranked[name].take(rows)).to_numpy().astype(np.int32, copy=False)
        for name in ("rank", "query_no", "paper_no")
    )
    if (order := sorting_order(topic, rank, query)) is not None:
        rows, topic, rank, query, paper = (
            each[order] for each in (rows, topic, rank, query, paper)
        )
    one_query = not run_starts(query)[1:].any()
    entry = np.arange(len(rows)) if one_query else first_with_key(paired(topic, paper))
    enters = entry == np.arange(len(rows))
    papers = ranked.drop_columns([name for name in _OF_ONE_HIT if name in ranked.column_names])
    if not np.array_equal(rows[enters], np.arange(len(ranked))):
        papers = papers.take(rows[enters])
    return with_columns(
        papers,
        position=count_within(topic[enters]),
        found_by=_found_by((np.cumsum(enters) - 1)[entry], query, rank, len(papers)),
    )


def credit_gold(pooled: pa.Table, gold: pa.Table, tiers: Collection[str] = TIERS) -> pa.Table:
    """Credit each gold paper to the first pooled paper that is it. A paper is one gold paper."""
    rows, gold_rows, tier = match_gold(pooled, gold, tiers)
    deciding = np.flatnonzero(run_starts(rows))
    credited = np.zeros(len(rows), dtype=np.bool_)
    credited[deciding[is_first(gold_rows[deciding])]] = True
    source = np.full(len(pooled), -1)
    source[rows[credited]] = np.flatnonzero(credited)
    pairs = pa.array(source, mask=source < 0)
    gold_ids = whole(gold["gold_id"].take(gold_rows))
    return with_columns(
        pooled,
        gold_id=gold_ids.take(pairs),
        grade=gold["grade"].take(gold_rows).take(pairs),
        matched_by=pa.array(MATCHED_BY).take(tier).take(pairs),
        uncredited=listed(rows[~credited], gold_ids.filter(~credited), len(pooled)),
    )


def _found_by(places: Ints, query: Ints, rank: Ints, papers: int) -> pa.Array:
    if (order := sorting_order(places, query)) is not None:
        places, query, rank = places[order], query[order], rank[order]
    return listed(places, pa.StructArray.from_arrays([query, rank], ["query_no", "rank"]), papers)
