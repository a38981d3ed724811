"""Looking up the hits that have only a PMCID, or lack a date under a cutoff."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import pyarrow as pa

from bench_pipeline.arrays import Flags, numbered, places_in
from bench_pipeline.identity.columns import present
from bench_pipeline.identity.grouping import with_containers
from bench_pipeline.identity.tiers import matches_titles
from bench_pipeline.pipeline.cleaning_rules import returns_pages
from bench_pipeline.pipeline.lookups import resolver_for
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.resolution.enrichment import without_false_joins


def resolve_hits(
    run: StageRun, blocks: Iterable[pa.Table], after: Sequence[str] = ("resolved_gold",)
) -> Iterator[pa.Table]:
    """Each block with what look-ups add, and a column `resolution`. A failure only warns."""
    bounded = run.read("topics", ["topic", "cutoff"]).drop_null()["topic"]
    with resolver_for(run, "hits", required=False, after=after) as resolver:
        for block in blocks:
            if run.spec.resolve and (chosen := _in_need(block, bounded)).any():
                lacking = partial(_still_lacking, bounded, matches_titles(run.spec.match))
                resolved = resolver.resolve(block, chosen, lacking)
                yield without_false_joins(resolved, _with_containers(run, block))
            else:
                yield block.append_column("resolution", pa.repeat("not_asked", len(block)))


def _with_containers(run: StageRun, hits: pa.Table) -> pa.Table:
    name = hits["system"][0].as_py()
    pages = returns_pages(run.systems.get(name) or run.project.system(name))
    return hits if pages else with_containers(hits, numbered(hits["topic"])[0])


def _in_need(hits: pa.Table, topics_with_cutoff: pa.ChunkedArray) -> Flags:
    only_pmcid = present(hits, "pmcid") & ~present(hits, "pmid") & ~present(hits, "doi")
    needed: Flags = only_pmcid | _lacks_a_date(hits, topics_with_cutoff)
    return needed


def _still_lacking(topics_with_cutoff: pa.ChunkedArray, by_title: bool, hits: pa.Table) -> Flags:
    """A PMCID has had its one chance of a PMID or DOI, so only a date or a title is left to get."""
    lacking: Flags = _lacks_a_date(hits, topics_with_cutoff) | (by_title & ~present(hits, "title"))
    return lacking


def _lacks_a_date(hits: pa.Table, topics_with_cutoff: pa.ChunkedArray) -> Flags:
    lacks: Flags = (places_in(hits["topic"], topics_with_cutoff) >= 0) & ~present(hits, "published")
    return lacks
