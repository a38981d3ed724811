"""`results.json` and `summary.json`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.gold_status import misses, status_counts
from bench_pipeline.report.sections.recall import curve_end, curves_of
from bench_pipeline.report.stored_run import each_row
from bench_pipeline.scoring.series import Row

FORMAT_VERSION = 1
_SEARCH = [
    "system",
    "topic",
    "query_no",
    "sent",
    "status",
    "total",
    "depth_reached",
    "stopped",
    "latency",
    "cost",
]
_KEY = ("group", "system", "basis", "measure")


def as_json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def file_labels(run: PublicRun) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "benchmark": run.benchmark,
        "run_date": str(run.run_date),
    }


def summary_json(run: PublicRun) -> dict[str, Any]:
    groups: dict[str, Any] = {}
    for row in run.scores.results:
        measures = groups
        for level in _KEY[:-1]:
            measures = measures.setdefault(row[level], {})
        measures[row["measure"]] = {name: row[name] for name in row if name not in _KEY}
    return file_labels(run) | {"groups": groups, "warnings": run.warnings}


def results_json(run: PublicRun) -> Iterator[bytes]:
    """The object of `run --json --per-topic` and the explanations, with a row on each line."""
    whole = file_labels(run) | run.scores.to_dict()
    whole |= {"per_topic": run.table("topic_metrics"), "gold_counts": run.table("gold_counts")}
    if len(extended := run.table("extended_topic_metrics")):
        whole["extended_per_topic"] = extended
        whole |= {name: run.table(name) for name in ("extended_comparisons", "corrected_precision")}
    whole["recall_by_depth"] = _recall_by_depth(run)
    whole["gold_by_status"] = {
        system: dict(sorted(counts.items())) for system, counts in status_counts(run).items()
    }
    whole["queries"] = _queries(run)
    for table in ("system_contributions", "system_overlap", "deep_summary"):
        whole[table] = run.table(table)
    # With the runs beside them, a topic's steps would point out its gold.
    if run.shows_gold:
        whole["recall_steps"] = run.table("recall_curve").filter(pc.field("topic").is_valid())
        whole["misses"] = misses(run).drop_columns("note")
    for place, (key, value) in enumerate(whole.items()):
        yield (b",\n" if place else b"{\n") + orjson.dumps(key) + b": "
        if isinstance(value, pa.Table | list | Iterator):
            yield from _array(each_row(value) if isinstance(value, pa.Table) else value)
        else:
            yield orjson.dumps(value)
    yield b"\n}\n"


def _array(rows: Iterable[Any]) -> Iterator[bytes]:
    yield b"["
    for place, row in enumerate(rows):
        yield (b",\n  " if place else b"\n  ") + orjson.dumps(row)
    yield b"]"


def _recall_by_depth(run: PublicRun) -> dict[str, list[float]]:
    """For each system the mean R@1, R@2 and so on."""
    curves = {}
    for (_, system), steps in curves_of(run, None).items():
        rises, recall = {step["depth"]: step["recall"] for step in steps}, 0.0
        depths = range(1, curve_end(run, system, steps) + 1)
        curves[system] = [recall := rises.get(depth, recall) for depth in depths]
    return curves


def _queries(run: PublicRun) -> Iterator[Row]:
    for system in run.systems:
        own = pc.field("system") == system
        found = _found(run.table("gold_status").filter(own)) if run.shows_gold else None
        for row in each_row(run.table("searches").select(_SEARCH).filter(own)):
            yield row if found is None else row | {"found": found[row["topic"], row["query_no"]]}


def _found(statuses: pa.Table) -> dict[tuple[str, int], list[Row]]:
    found = defaultdict(list)
    for paper in each_row(statuses.select(["topic", "gold_id", "study", "found_by"])):
        for hit in paper["found_by"] or ():
            entry = {"gold_id": paper["gold_id"], "study": paper["study"], "rank": hit["rank"]}
            found[paper["topic"], hit["query_no"]].append(entry)
    for hits in found.values():
        hits.sort(key=lambda hit: hit["rank"])
    return found
