"""What the stages that look identifiers up have in common."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.resolution.resolver import STATES, Resolver


@contextmanager
def resolver_for(
    run: StageRun, rows: str, *, required: bool = True, after: Sequence[str] = ()
) -> Iterator[Resolver]:
    """A resolver whose failures, if they are allowed, mark the stage and are counted.

    Where one of the stages that it comes `after` has waited for a service in vain, it does not.
    """
    with Resolver(
        run.project,
        run_date=run.run_date,
        allow_incomplete=bool(run.options.allow_incomplete) or not required,
        retry_briefly=any(run.partition.record(stage).incomplete for stage in after),
    ) as resolver:
        yield resolver
    if resolver.failures:
        run.mark_incomplete()
        run.warn(
            f"Look-ups failed for {resolver.unanswered:,} {rows}, so matches may be missed and "
            f"dates unknown. {' '.join(resolver.failures.values())} "
            + run.partition.retrying()
            + " looks them up again."
        )


def count_states(table: pa.Table) -> Counter[str]:
    counted = pc.value_counts(table["resolution"]).to_pylist()
    return Counter(dict.fromkeys(STATES, 0) | {row["values"]: row["counts"] for row in counted})
