"""Abstracts for the papers to judge: from the corpus, else a hit, else PubMed's cached answer."""

import logging
from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import whole, with_columns
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.formats.corpus import read_corpus
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.lake.partition import Partition
from bench_pipeline.sources import local_paths

_RowKey = tuple[Any, ...]
_HIT = ["topic", "query_no"]
_log = logging.getLogger(__name__)


def with_texts(project: Project, spec: Benchmark, partition: Partition, hits: pa.Table) -> pa.Table:
    """The pool's rows with `abstract` and `snippet`, and with `heading`, a title to show."""
    given = _of_hits(partition, hits)
    hits = with_columns(hits, heading=hits["title"], **given)
    if not spec.corpus:
        return hits
    place = spec.corpus
    try:
        paths = local_paths(place, "corpus", project)
        corpus = read_corpus(paths, ReadOptions.of(place)).papers
    except InputError as error:
        _log.warning(f"Papers are shown without the corpus's abstracts. {error}")
        return hits
    rows = pc.coalesce(
        *(pc.index_in(hits[kind], whole(corpus[kind]), skip_nulls=True) for kind in KINDS)
    )
    # A filter, unlike `take`, does not join the chunks of a large corpus.
    wanted = pc.unique(rows).drop_null().sort()
    numbers = pa.array(range(len(corpus)), wanted.type)
    own = corpus.filter(pc.is_in(numbers, wanted)).take(pc.index_in(rows, wanted))
    return with_columns(
        hits,
        heading=pc.coalesce(hits["title"], own["title"]),
        abstract=pc.coalesce(own["abstract"], hits["abstract"]),
    )


def _of_hits(partition: Partition, pooled: pa.Table) -> dict[str, pa.Array]:
    found: dict[str, dict[_RowKey, str]] = {"abstract": {}, "snippet": {}}
    keys = list(_rows(pooled, "system", "topic", "paper_no"))
    for system in pooled["system"].unique().to_pylist():
        if not (papers := _papers_by_hit(partition, system, set(keys))):
            continue
        for block in partition.blocks("hits", [*_HIT, "rank", "snippet", "fields"], system):
            block = block.filter(pc.field("snippet").is_valid() | pc.field("fields").is_valid())
            for *hit, snippet, fields in _rows(block, *block.column_names):
                if (key := papers.get(tuple(hit))) is None:
                    continue
                texts = {"snippet": snippet, "abstract": dict(fields or ()).get("abstract")}
                for name in filter(texts.get, found):
                    found[name].setdefault(key, texts[name])
    return {name: pa.array(map(texts.get, keys), pa.string()) for name, texts in found.items()}


def _papers_by_hit(
    partition: Partition, system: str, wanted: set[_RowKey]
) -> dict[_RowKey, _RowKey]:
    deepest = max(paper for own, _, paper in wanted if own == system)
    columns = [*_HIT, "returned_rank", "paper_no"]
    return {
        (topic, query, rank): (system, topic, paper)
        for block in partition.blocks("ranked_hits", columns, system)
        for topic, query, rank, paper in _rows(
            block.filter(pc.field("paper_no") <= deepest), *columns
        )
        if (system, topic, paper) in wanted
    }


def _rows(table: pa.Table, *columns: str) -> Iterable[_RowKey]:
    return zip(*(table[name].to_pylist() for name in columns), strict=True)
