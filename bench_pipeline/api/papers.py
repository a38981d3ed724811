"""The general way to score: any format, cleaned and matched as the pipeline does it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pyarrow as pa

from bench_pipeline.api.score_request import (
    Judged,
    JudgedRun,
    ScoreRequest,
    bind_run,
    identical_id_warnings,
    repeat_warnings,
)
from bench_pipeline.arrays import Ints, with_columns
from bench_pipeline.errors import InputError
from bench_pipeline.formats.batches import run_of_batches
from bench_pipeline.formats.detection import detect, read_records
from bench_pipeline.formats.files import files_in
from bench_pipeline.formats.gold import Gold, gold_of, read_gold
from bench_pipeline.formats.matches import ANSWER, read_answers
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.formats.records import Topic, refuse
from bench_pipeline.formats.run import RunFile
from bench_pipeline.formats.tables.dataframe import records_in
from bench_pipeline.formats.trec.records import run_records
from bench_pipeline.identity.columns import CONTAINER_DOI, has_column
from bench_pipeline.identity.dates import Cutoff
from bench_pipeline.identity.gold import merge_gold_rows
from bench_pipeline.identity.identifiers import Kind, implied_by_doi
from bench_pipeline.identity.plain_dois import stands_alone
from bench_pipeline.scoring.rankings.cleaning import (
    cleaning_counts,
    false_id_counts,
    false_id_warnings,
)
from bench_pipeline.scoring.rankings.from_plain_ids import PlainGold, has_repeats
from bench_pipeline.scoring.rankings.from_pool import judge_pool, judgments_of
from bench_pipeline.scoring.rankings.list_shares import count_lists
from bench_pipeline.scoring.rankings.lists import UNNAMED_TOPIC, BoundLists, rows_within_depth
from bench_pipeline.scoring.rankings.pooling import rank_against_gold
from bench_pipeline.scoring.rankings.tie_breaking import IdRows
from bench_pipeline.scoring.rankings.unmatchable import Comparability
from bench_pipeline.scoring.review.of_gold import merged_rows, stray_answer_warnings
from bench_pipeline.scoring.review.of_pool import pairs_to_review
from bench_pipeline.scoring.review.pairs import concat_pairs, review_warnings
from bench_pipeline.wording import counted, listing


def judge_papers(
    request: ScoreRequest,
    cites: bool,
    counts_lists: bool = False,
    done: Mapping[str, JudgedRun] | None = None,
) -> Judged:
    """`done` has the runs that the quick way has judged. Both keep the gold in the same order."""
    gold = _read_gold(request)
    warnings = list(gold.warnings)
    unnamed = bool(gold.judgments["topic"].null_count)
    answers, merged, rankings, pairs = read_answers(request.matches), None, [], []
    for system in request.runs:
        run = (done or {}).get(system) or _read_run(request, system)
        if merged is None:
            if unnamed and isinstance(run, RunFile):
                _name_the_only_topic(gold, run, request)
            rows = merge_gold_rows(
                gold.judgments, warn=warnings.append, answers=answers, highest=request.highest
            )
            merged, pairs = rows.papers, [merged_rows(rows, answers)]
            warnings += stray_answer_warnings(rows, answers)
            topics = _topics_table(gold.topics)
            judgments = judgments_of(merged, topics)
        if isinstance(run, JudgedRun):
            rankings.append(run.ranking)
            warnings += run.warnings
            continue
        lists = bind_run(request, system, run.lengths, judgments.topics, unnamed)
        warnings += [*run.warnings, *lists.warnings(system, request.depth)]
        hits = _scored_hits(run, lists, request.depth)
        # The id that we give an unnamed topic is no document's.
        has_ids = not unnamed or None not in run.lengths
        ranked, pool = _pool(system, hits, merged, topics, request, warnings, has_ids)
        found = pairs_to_review(pool, merged)
        pairs.append(with_columns(found, system=pa.repeat(system, len(found))))
        year = datetime.now(UTC).year if cites else None
        ranking = judge_pool(judgments, system, [pool], run_year=year, min_grade=request.min_grade)
        if counts_lists:
            asked = _lists_by_topic(lists, judgments.topics)
            ranking = replace(ranking, lists=count_lists(judgments, [ranked], asked))
        rankings.append(ranking)
    warnings += _review(concat_pairs(pairs), request.review_sheet)
    return Judged(judgments, rankings, warnings)


def plain_gold(request: ScoreRequest) -> tuple[dict[Kind, PlainGold], list[str]]:
    """Gold of any format with its warnings, for each kind of id that is all that can matter."""
    gold = _read_gold(request)
    if gold.judgments["topic"].null_count or any(one.cutoff for one in gold.topics.values()):
        return {}, []
    merging = merge_gold_rows(gold.judgments, warn=gold.warnings.append, highest=request.highest)
    merged = merging.papers
    if len(merged_rows(merging)) or has_column(merged, "other_ids"):
        return {}, []
    judgments = judgments_of(merged, _topics_table(gold.topics))
    topic, golds = judgments.topic.astype(np.int32), {}
    kinds: list[Kind] = [request.ids or "doc_id", "doi"]
    for kind in kinds:
        rows = IdRows(judgments.topic_names, topic, merged[kind], judgments.grade)
        if not rows.ids.null_count and (kind != "doi" or _dois_decide(merged, rows)):
            golds[kind] = PlainGold(rows, judgments)
    return golds, gold.warnings


def _dois_decide(gold: pa.Table, rows: IdRows) -> bool:
    """Not where a DOI is a container, or where a hit's could match by the id that it implies."""
    if has_column(gold, CONTAINER_DOI) or has_repeats(rows):
        return False
    return all(
        implied_by_doi(paper["doi"]) == (kind, paper[kind]) and stands_alone(paper["doi"])
        for kind in ("arxiv", "acl")
        for paper in gold.select(["doi", kind]).drop_null().to_pylist()
    )


def _review(pairs: pa.Table, sheet: Path | None) -> Iterator[str]:
    remedy = "Pass --review-sheet FILE to see them side by side, and to answer yes or no."
    if sheet:
        from bench_pipeline.report.match_sheet import match_sheet
        from bench_pipeline.report.tables.sheets import write_sheets

        write_sheets(sheet, match_sheet(pairs))
        remedy = f"Write yes or no under `{ANSWER}` in {sheet}, and pass it as --matches."
    return review_warnings(pairs, remedy, quoting=True)


def _read_gold(request: ScoreRequest) -> Gold:
    options = ReadOptions(
        ids=request.ids,
        encoding=request.encoding,
        columns=request.columns or {},
        highest=request.highest,
        min_grade=request.min_grade,
    )
    if isinstance(request.gold, Path):
        return read_gold([request.gold], options)
    records = records_in(request.gold, "gold", request.gold_name, request.columns)
    gold = gold_of([records], options)
    refuse(gold.faults)
    return gold


def _read_run(request: ScoreRequest, system: str) -> RunFile:
    source, order, columns = request.runs[system], request.order, request.run_columns
    if not isinstance(source, Path):
        files = [records_in(source, "run", request.run_name(system), columns)]
    elif not source.is_dir() and detect(source, request.encoding, columns) == "trec-run":
        files, order = [run_records(source, order, request.encoding)], "score"
    else:
        paths = files_in([source], "run")
        files = [read_records(path, "run", None, request.encoding, columns) for path in paths]
    if not any(len(records) or records.topics for records in files):
        raise InputError(f"{request.run_name(system)} has no hits. Check that it is complete.")
    return run_of_batches(files, request.ids, order)


def _name_the_only_topic(gold: Gold, run: RunFile, request: ScoreRequest) -> None:
    named = [name for name in run.lengths if name is not None]
    if len(named) > 1:
        raise InputError(
            f"{request.gold_name} names no topic, and the run has {len(named):,} "
            f"({listing(named)}). Add a `topic` column to the gold."
        )
    topic = named[0] if named else UNNAMED_TOPIC
    gold.judgments = with_columns(gold.judgments, topic=pa.repeat(topic, len(gold.judgments)))
    gold.topics = {topic: gold.topics.get("", Topic())}


def _scored_hits(run: RunFile, lists: BoundLists, depth: int | None) -> pa.Table:
    """The hits as the pipeline's table `hits` would hold them."""
    queries = [lists.answers.get(name) for name in run.lengths]
    most = min(depth or len(run.hits), len(run.hits))
    # A list that answers no query is cut to nothing.
    depths = np.array([0 if query is None else most for query in queries])
    hits, numbers = run.hits, run.list_numbers()
    if (rows := rows_within_depth(np.array([*run.lengths.values()]), depths)) is not None:
        hits, numbers = hits.take(rows), numbers[rows]
    topic = pa.array([query and query.topic for query in queries], pa.string())
    query_no = pa.array([query and query.number for query in queries], pa.int32())
    return with_columns(hits, topic=topic.take(numbers), query_no=query_no.take(numbers))


def _lists_by_topic(lists: BoundLists, topics: Sequence[str]) -> Ints:
    last = dict.fromkeys(topics, 1)
    for query in lists.answers.values():
        last[query.topic] = max(last[query.topic], query.number)
    return np.array(list(last.values()), np.int64)


def _topics_table(topics: dict[str, Topic]) -> pa.Table:
    cutoffs = [topic.cutoff and Cutoff.of(topic.cutoff).last_day for topic in topics.values()]
    tags = [[f"{name}={tag}" for name, tag in topic.tags.items()] for topic in topics.values()]
    return pa.table({"topic": list(topics), "cutoff": pa.array(cutoffs, pa.date32()), "tags": tags})


def _pool(
    system: str,
    hits: pa.Table,
    gold: pa.Table,
    topics: pa.Table,
    request: ScoreRequest,
    warnings: list[str],
    topics_have_ids: bool,
) -> tuple[pa.Table, pa.Table]:
    """The hits after cleaning, and the pool."""
    ranked, pool = rank_against_gold(
        hits, gold, topics, ignore_identical_ids=request.ignore_identical_ids and topics_have_ids
    )
    counts = cleaning_counts(ranked, topics)
    warnings += repeat_warnings(request, system, counts["duplicates"])
    warnings += identical_id_warnings(request, system, counts["own_ids"] * topics_have_ids)
    warnings += [f"{system}: {text}" for text in false_id_warnings(false_id_counts(ranked))]
    if late := counts["after_cutoff"]:
        warnings.append(f"{system}: dropped {counted(late, 'hit')} published after the cutoff.")
    if undated := counts["undated"]:
        warnings.append(f"{system}: kept {counted(undated, 'hit')} with no date under a cutoff.")
    comparability = Comparability(gold, min_grade=request.min_grade)
    comparability.add(pool)
    warnings += comparability.warnings(system, in_a_spec=False)
    return ranked, pool
