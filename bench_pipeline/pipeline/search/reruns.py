"""Asking systems about some of the topics after the main search, and pooling what they return."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from tempfile import TemporaryFile
from typing import IO

import pyarrow as pa

from bench_pipeline.config.benchmark import DeepRerun
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.lake.columns import HIT_COLUMNS
from bench_pipeline.lake.record import Figures
from bench_pipeline.pipeline.cleaning_rules import publication_cutoffs, returns_pages
from bench_pipeline.pipeline.hit_lookups import resolve_hits
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.pipeline.search.searches import search_systems
from bench_pipeline.scoring.rankings.pooling import rank_against_gold
from bench_pipeline.systems.protocol import Query

_SCHEMA = pa.schema(HIT_COLUMNS)


def deep_configurations(
    deep: DeepRerun, systems: Mapping[str, SystemSettings], project: Project
) -> dict[str, SystemSettings]:
    """Those listed, or else the run's own, less any that return a set: it was fetched whole."""
    names = deep.systems or [name for name, settings in systems.items() if settings.ranked]
    return {name: systems.get(name) or project.system(name) for name in names}


def search_and_pool(
    run: StageRun,
    systems: Mapping[str, SystemSettings],
    queries: Mapping[str, Sequence[Query]],
    searches: str,
    take: Callable[[pa.Table], None],
    pools: str | None = None,
) -> Figures:
    """`searches` names a table. `take` gets the pools, one system's whole topics at a time.

    `pools` names the table that `take` writes them to, from which standing answers are copied.
    """
    gold = run.read("resolved_gold").combine_chunks()
    topics = publication_cutoffs(run.read("topics"), run.spec)
    # On disk, as the hits wait for the slowest system and can outnumber the main search's.
    with TemporaryFile(dir=run.project.data) as waiting:
        with pa.ipc.new_stream(waiting, _SCHEMA) as stream:

            def write(block: pa.Table) -> None:
                # One batch a block, which keeps each topic's hits together.
                stream.write_table(block.select(_SCHEMA.names).combine_chunks())

            figures = search_systems(run, systems, queries, write, searches, pools)
        for hits in resolve_hits(run, _blocks(waiting), after=("resolved_gold", "resolved_hits")):
            pages = returns_pages(systems[hits["system"][0].as_py()])
            take(
                rank_against_gold(
                    hits, gold, topics, run.spec.match, pages, run.spec.ignore_identical_ids
                )[1]
            )
    return figures


def _blocks(file: IO[bytes]) -> Iterator[pa.Table]:
    file.seek(0)
    for batch in pa.ipc.open_stream(file):
        if len(batch):
            yield pa.Table.from_batches([batch])
