"""From one system's replies to its rankings: papers, the cutoff, duplicates and gaps."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import (
    Flags,
    Ints,
    count_within,
    flags,
    is_first,
    numbered_runs,
    paired,
    places_in,
    run_starts,
    sorting_order,
    whole,
    with_columns,
)
from bench_pipeline.identity.columns import CONTAINER_DOI, has_column, kinds_held, present
from bench_pipeline.identity.grouping import FALSE_ID, group_records, merge_records
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.scoring.rankings.own_ids import OWN_ID

AFTER_CUTOFF, DUPLICATE = "after_cutoff", "duplicate"


def clean_hits(
    hits: pa.Table,
    cutoffs: pa.Table | None = None,
    pages: bool = False,
    ignore_identical_ids: bool = False,
) -> pa.Table:
    """Every hit as its paper, with its rank after cleaning or the reason that it has none.

    `hits` holds whole topics. `cutoffs` has the columns `topic` and `cutoff`. `pages` says that
    the hits are web pages, whose titles differ for one paper.
    """
    if "query_no" not in hits.column_names:
        hits = with_columns(hits, query_no=np.ones(len(hits), dtype=np.int32))
    topic = numbered_runs(hits["topic"])[0]
    query = whole(hits["query_no"]).to_numpy()
    if (order := sorting_order(topic, query, whole(hits["rank"]).to_numpy())) is not None:
        hits, topic, query = hits.take(order), topic[order], query[order]
    hits, first = group_records(hits, topic, pages)
    papers = merge_records(hits, first)
    late = _past_the_cutoff(papers, cutoffs)
    reason = late.astype(np.int8)
    if ignore_identical_ids:
        reason[_has_own_id(papers)] = 2
    kept = _best_of_its_paper(first, query) & (reason == 0)
    reasons = pa.array([DUPLICATE, AFTER_CUTOFF, OWN_ID]).take(pa.array(reason, mask=kept))
    return with_columns(
        papers,
        returned_rank=hits["rank"],
        rank=pa.array(count_within(paired(topic, query), kept), mask=~kept),
        dropped=reasons,
        paper_no=count_within(topic, first == np.arange(len(first)))[first],
    )


def cleaning_counts(ranked: pa.Table, cutoffs: pa.Table | None = None) -> Counter[str]:
    """The columns of the `cleaning` table. Counts of several blocks add up."""
    kept = present(ranked, "rank")
    late = int(flags(pc.equal(ranked["dropped"], AFTER_CUTOFF)).sum())
    undated = kept & ~present(ranked, "published")
    undated = flags(_cutoff_of_each(ranked.select(["topic"]).filter(undated), cutoffs).is_valid())
    unidentified = kept & (kinds_held(ranked) == 0)
    return Counter(
        hits=len(ranked),
        kept=int(kept.sum()),
        after_cutoff=late,
        duplicates=int(flags(pc.equal(ranked["dropped"], DUPLICATE)).sum()),
        own_ids=int(_has_own_id(ranked).sum()),
        undated=int(undated.sum()),
        unidentified=int(unidentified.sum()),
        untitled=int((unidentified & ~present(ranked, "title")).sum()),
    )


def false_id_counts(ranked: pa.Table) -> Counter[str]:
    """The hits whose DOI is a container, and those whose opaque id was set aside."""
    return Counter({name: int(present(ranked, name).sum()) for name in (CONTAINER_DOI, FALSE_ID)})


def false_id_warnings(counts: Counter[str]) -> Iterator[str]:
    if count := counts[CONTAINER_DOI]:
        yield (
            f"{count:,} hits share a DOI with a hit of another title, as the abstracts of a "
            "supplement do. Such a DOI matches only together with the title."
        )
    if count := counts[FALSE_ID]:
        yield (
            f"{count:,} hits share their id with a different paper, as row numbers do, so those "
            "ids were not used. If the column only counts rows, rename it."
        )


def _has_own_id(papers: pa.Table) -> Flags:
    own = np.zeros(len(papers), np.bool_)
    for kind in KINDS:
        if has_column(papers, kind):
            own |= flags(pc.equal(papers[kind], papers["topic"]))
    return own


def _cutoff_of_each(hits: pa.Table, cutoffs: pa.Table | None) -> pa.Array:
    if cutoffs is None or not has_column(cutoffs, "cutoff"):
        return pa.nulls(len(hits), pa.date32())
    topic, topics = numbered_runs(hits["topic"])
    places = places_in(topics, cutoffs["topic"])
    return whole(cutoffs["cutoff"]).take(pa.array(places, mask=places < 0)).take(topic)


def _past_the_cutoff(papers: pa.Table, cutoffs: pa.Table | None) -> Flags:
    if not has_column(papers, "published"):
        return np.zeros(len(papers), dtype=np.bool_)
    return flags(pc.greater(papers["published"], _cutoff_of_each(papers, cutoffs)))


def _best_of_its_paper(first: Ints, query: Ints) -> Flags:
    """Whether no earlier hit in the same list is the same paper."""
    best: Flags = first == np.arange(len(first))
    if run_starts(query)[1:].any():
        later = np.flatnonzero(query != query[first])
        best[later] = is_first(paired(first[later], query[later]))
    return best
