"""The gold, the topics and the lists of a run, in forms that a spec can name."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.stage import Content
from bench_pipeline.report.stored_run import BATCH_ROWS
from bench_pipeline.report.text_columns import joined_text

INPUTS = "inputs"
GOLD = f"{INPUTS}/gold.jsonl"


def gold_file(run: PublicRun) -> Iterator[bytes]:
    gold = run.table("resolved_gold")
    columns = {name: gold[name] for name in ("topic", *KINDS, "title", "url", "grade", "study")}
    # A year alone is stored as its first day.
    is_year = pc.equal(pc.day_of_year(gold["published"]), 1)
    day = gold["published"].cast(pa.string())
    columns["date"] = pc.if_else(is_year, pc.utf8_slice_codeunits(day, 0, 4), day)
    return _json_lines(columns | {"seed": gold["seed"]})


def topics_for_spec(run: PublicRun) -> tuple[list[dict[str, Any]], dict[str, Content]]:
    """As a spec lists them, and the files of their strategies."""
    files: dict[str, Content] = {}
    queries: dict[str, dict[str | None, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for row in run.rows("queries"):
        query = row["text"]
        if row["verbatim"]:
            query = {"file": f"{INPUTS}/strategy-{len(files) + 1}.txt"}
            files[query["file"]] = row["text"] + "\n"
        if query:
            queries[row["topic"]][row["only_for"]].append(query)
    topics = []
    for row in run.rows("topics"):
        topic = {
            "id": row["topic"],
            "title": row["title"],
            "cutoff": row["cutoff"]
            and (row["cutoff"].year if row["cutoff_is_year"] else row["cutoff"]),
            "queries": queries[row["topic"]].pop(None, []),
            "wordings": dict(queries[row["topic"]]),
            "tags": dict(tag.split("=", 1) for tag in row["tags"] or ()),
        }
        topics.append({key: value for key, value in topic.items() if value})
    return topics, files


def lists_file(run: PublicRun, system: str) -> Iterator[bytes]:
    """Each query's list after cleaning, from which pooling makes the scored ranking again."""
    columns = ["topic", "position", "gold_id", "found_by", *KINDS]
    for block in run.partition.blocks("pool", columns, system):
        pool = run.cleaned(block).combine_chunks()
        if not len(pool):
            continue
        papers = _named_as_scored(run, pool) if run.shows_gold else {k: pool[k] for k in KINDS}
        unnamed = pc.is_null(pc.coalesce(*papers.values()))
        by_place = joined_text("-", f"unmatched-{system}", pool["position"])
        papers["doc_id"] = pc.if_else(unnamed, by_place, papers["doc_id"])
        found = pool["found_by"].combine_chunks()
        rows, (query_no, rank) = pc.list_parent_indices(found), found.flatten().flatten()
        topic = pool["topic"].take(rows)
        key = joined_text(":", topic, query_no) if run.is_pooled else topic
        hits = {name: column.take(rows) for name, column in papers.items()}
        yield from _json_lines({"topic": key, "rank": rank, **hits})


def _named_as_scored(run: PublicRun, pool: pa.Table) -> dict[str, Any]:
    """A credited paper has the gold's identifiers, and no other has any of them."""
    gold = run.table("resolved_gold")

    def place(name: str) -> pa.Array:
        ours, theirs = (joined_text("\n", one["topic"], one[name]) for one in (pool, gold))
        return pc.index_in(ours, theirs, skip_nulls=True)

    credited = place("gold_id")
    papers = {
        kind: pc.if_else(
            credited.is_valid(),
            gold[kind].take(credited),
            pc.if_else(place(kind).is_valid(), None, pool[kind]),
        )
        for kind in KINDS
    }
    return papers | {name: gold[name].take(credited) for name in ("title", "url")}


def _json_lines(columns: dict[str, Any]) -> Iterator[bytes]:
    """Not CSV, where text that is safe in a spreadsheet would no longer be the same text."""
    table = pa.table({name: one for name, one in columns.items() if one.null_count < len(one)})
    for batch in table.to_batches(BATCH_ROWS):
        yield b"".join(orjson.dumps(row) + b"\n" for row in batch.to_pylist())
