"""The spec's judgments, for the topics that a run has."""

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.formats.judgments import read_judgments
from bench_pipeline.formats.records import shown
from bench_pipeline.wording import Warn, counted


def judgments_for(spec: Benchmark, topics: pa.Table, warn: Warn) -> pa.Table:
    read = read_judgments(spec.judgment_files, spec.gold.ids)
    for warning in read.warnings:
        warn(warning)
    known = pc.is_in(read.rows["topic"], topics["topic"].combine_chunks())
    # A sample leaves out topics on purpose.
    if len(stray := read.rows.filter(pc.invert(known))) and not spec.sample:
        warn(
            f"Left out, since the benchmark has no such topic: {counted(len(stray), 'judgment')}, "
            f"such as that of {shown(stray['topic'][0].as_py())} ({stray['origin'][0]}). "
            "Check its `topic`."
        )
    return read.rows.filter(known).combine_chunks()
