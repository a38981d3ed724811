"""The gold and the scored rankings as TREC files, from which any evaluator gets our figures."""

from collections.abc import Iterator
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import whole
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.text_columns import joined_text, rewritten

QRELS = "trec/qrels.txt"
NO_RESULTS = "no-results"

# What would end a field, open a comment, or make two ids one once the others are encoded.
_NOT_IN_A_FIELD = r"[\pZ\pC%#]"


def trec_files(run: PublicRun) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Topics with no relevant gold are left out, since other evaluators would score them 0."""
    scored = run.relevant_gold["topic"].unique()
    if run.shows_gold:
        yield QRELS, _qrels(run, scored)
    for system in run.systems:
        failed = run.table("searches").filter(
            (pc.field("system") == system) & (pc.field("status") == "failed")
        )
        answered = scored.filter(pc.invert(pc.is_in(scored, failed["topic"].combine_chunks())))
        yield f"trec/runs/{system}.trec", _run(run, system, answered)
        if run.shows_gold and len(answered) < len(scored):
            yield f"trec/qrels-{system}.txt", _qrels(run, answered)


def _qrels(run: PublicRun, topics: pa.Array) -> Iterator[bytes]:
    gold = run.table("resolved_gold")
    gold = gold.filter(pc.is_in(gold["topic"], topics))
    yield _lines(_field(gold["topic"]), "0", _field(gold["gold_id"]), gold["grade"])


def _run(run: PublicRun, system: str, topics: pa.Array) -> Iterator[bytes]:
    listed = pa.array([], pa.string())
    for block in run.partition.blocks("pool", ["topic", "position", "gold_id", *KINDS], system):
        pool = run.cleaned(block)
        if not len(pool := pool.filter(pc.is_in(pool["topic"], topics))):
            continue
        listed = pa.concat_arrays([listed, pool["topic"].unique()])
        rank = pool["position"]
        score = pc.subtract(pc.max(rank).as_py() + 1, rank)
        yield _lines(_field(pool["topic"]), "Q0", _field(_ids(run, pool)), rank, score, system)
    # Without a line, most evaluators would leave the topic out of the mean and not score it 0.
    empty = topics.filter(pc.invert(pc.is_in(topics, listed)))
    yield _lines(_field(empty), "Q0", NO_RESULTS, "1", "1", system)


def _ids(run: PublicRun, pool: pa.Table) -> pa.Array:
    """A credited paper has the gold's id. Any other has one that cannot be taken for the gold's."""
    own = pc.coalesce(*(joined_text(":", kind, pool[kind]) for kind in KINDS))
    by_place = joined_text("-", "unmatched", pool["position"])
    if not run.shows_gold:
        return pc.coalesce(own, by_place)
    gold = run.table("resolved_gold")
    taken = joined_text(" ", gold["topic"], gold["gold_id"])
    own = pc.if_else(pc.is_in(joined_text(" ", pool["topic"], own), taken), None, own)
    return pc.coalesce(pool["gold_id"], own, by_place)


def _field(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    return rewritten(whole(texts), _NOT_IN_A_FIELD, lambda text: quote(text, safe=":/"))


def _lines(*fields: str | pa.Array | pa.ChunkedArray) -> bytes:
    lines = joined_text("", joined_text(" ", *fields), "\n")
    as_one = pa.ListArray.from_arrays(np.array([0, len(lines)], np.int32), lines)
    return bytes(pc.binary_join(as_one, "")[0].as_buffer())
