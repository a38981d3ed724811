"""What `init` says about the gold list that it has read."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.errors import InputError
from bench_pipeline.formats.gold import Gold
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.identity.gold import merge_gold
from bench_pipeline.identity.identifiers import KIND_NAMES
from bench_pipeline.scoring.relevance import relevant_rows
from bench_pipeline.wording import counted

_MOST_LISTED = 50


def gold_summary(gold: Gold, path: Path, options: ReadOptions) -> Iterator[str]:
    rows = gold.judgments.set_column(0, "topic", pc.fill_null(gold.judgments["topic"], ""))
    try:
        papers = merge_gold(rows, warn=gold.warnings.append, highest=options.highest)
    except InputError as error:
        papers, gold.faults = rows, gold.faults or [str(error)]
    topics = max(len(gold.topics), 1)
    yield f"Read {counted(len(papers), 'paper')} in {counted(topics, 'topic')} from {path}"
    if others := len(papers) - len(relevant_rows(papers, options.min_grade)):
        yield f"  Relevant: {len(papers) - others:,}; not relevant: {others:,}"
    yield f"  Identifiers: {', '.join(_kinds(papers))}"
    kept = set(papers["origin"].to_pylist())
    repeats = gold.repeats + [row for row in rows["origin"].to_pylist() if row not in kept]
    count = len(gold.repeats) + len(rows) - len(papers)
    yield f"  Duplicates, counted once: {count:,}{_lines(repeats, path)}"
    if titled := _with_only_a_title(papers)["origin"].to_pylist():
        gold.warnings.append(
            f"With only a title{_lines(titled, path)}, a paper is found only by that exact "
            "title, and the reason for a miss is uncertain. Add a DOI or a PMID where there is one."
        )
    for heading, problems in (("Check:", gold.warnings), ("Fix before a run:", gold.faults)):
        if problems:
            yield heading
            yield from (f"  {problem}" for problem in problems[:_MOST_LISTED])


def _kinds(papers: pa.Table) -> Iterator[str]:
    for kind, name in KIND_NAMES.items():
        if count := len(papers) - papers[kind].null_count:
            yield counted(count, name)
    if count := len(_with_only_a_title(papers)):
        yield f"{count:,} with only a title"


def _with_only_a_title(papers: pa.Table) -> pa.Table:
    for kind in KIND_NAMES:
        papers = papers.filter(papers[kind].is_null())
    return papers


def _lines(origins: list[str], path: Path) -> str:
    named = [origin.removeprefix(f"{path.name}, ") for origin in origins[:_MOST_LISTED]]
    return f" ({', '.join(named)}{', ...' * (len(origins) > len(named))})" if named else ""
