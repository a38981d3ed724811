"""The `match_review` stage: the matches and misses that a person should look at."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.identity.columns import BYLINE_COLUMNS
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.progress import progress
from bench_pipeline.scoring.review.of_pool import REVIEWED_COLUMNS, pairs_to_review
from bench_pipeline.scoring.review.pairs import (
    NOUNS,
    PAIR_COLUMNS,
    concat_pairs,
    has_only_plain_merges,
    review_warnings,
)
from bench_pipeline.threads import worked_ahead

_REMEDY = (
    "The report sets them side by side. Answer yes or no in the sheet beside it, and name that "
    "sheet under `matches:`."
)


def make_match_review(run: StageRun) -> Figures:
    gold, found = run.read("resolved_gold").combine_chunks(), [run.read("merged_gold")]

    def review(pool: pa.Table) -> tuple[pa.Table, int]:
        return pairs_to_review(pool, gold), len(pool)

    with progress("Reviewing matches", run.partition.rows("pool")) as advance:
        for pairs, read in worked_ahead(review, run.blocks("pool", REVIEWED_COLUMNS)):
            found.append(pairs)
            advance(read)
    run.write("match_review", pairs := _with_bylines(run, concat_pairs(found)))
    # Many a gold has repeats, and the report lists them. `score` has no report, so it warns.
    for warning in () if has_only_plain_merges(pairs) else review_warnings(pairs, _REMEDY):
        run.warn(warning)
    kinds = Counter(pairs["kind"].filter(pairs["answer"].is_null()).to_pylist())
    answered = len(pairs) - pairs["answer"].null_count
    return {**{nouns[1]: kinds[kind] for kind, nouns in NOUNS.items()}, "answered": answered}


def _with_bylines(run: StageRun, pairs: pa.Table) -> pa.Table:
    """Only `hits` has a hit's other fields, since carrying them along would slow every stage."""
    titles = pairs["other_title"].drop_null().combine_chunks()
    fields: dict[tuple[str, str, str], dict[str, str]] = {}
    for system in pairs["system"].drop_null().unique().to_pylist():
        for hits in run.blocks("hits", ["topic", "title", "fields"], system):
            for hit in hits.filter(pc.is_in(hits["title"], titles)).drop_null().to_pylist():
                fields.setdefault((system, hit["topic"], hit["title"]), dict(hit["fields"]))
    rows = pairs.to_pylist()
    for row in rows:
        if own := fields.get((row["system"], row["topic"], row["other_title"])):
            row |= {f"other_{field.name}": own.get(field.name) for field in BYLINE_COLUMNS}
    return pa.Table.from_pylist(rows, pairs.schema)


STAGE = Stage(
    make=make_match_review,
    purpose="Lists doubtful matches, merged gold rows and near misses, for a yes or a no.",
    code_version=1,
    reads=("resolved_gold", "merged_gold", "hits", "pool"),
    writes=[
        Table(
            "match_review",
            "A row a pair of records that may or may not be one paper, and a system that has it.",
            PAIR_COLUMNS,
            since=2,
        )
    ],
)
