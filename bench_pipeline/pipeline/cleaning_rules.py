"""What a spec and a system's kind mean for turning records into papers."""

import pyarrow as pa

from bench_pipeline.arrays import with_columns
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.systems import SystemSettings

WEB_SEARCHES = ("exa", "brave", "parallel", "perplexity")


def publication_cutoffs(topics: pa.Table, spec: Benchmark) -> pa.Table:
    """The topics, with no cutoff where it is on entry: a paper is often entered before print."""
    if spec.cutoff_by == "entry":
        return with_columns(topics, cutoff=pa.nulls(len(topics), pa.date32()))
    return topics


def returns_pages(system: SystemSettings) -> bool:
    return system.kind in WEB_SEARCHES
