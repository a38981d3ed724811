"""The quick way to score: TREC runs whose ids are all plain, or all DOIs."""

import unicodedata
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import TypeGuard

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
from bench_pipeline.arrays import Ints
from bench_pipeline.errors import InputError
from bench_pipeline.formats.trec.reader import (
    ROWS_CHECKED,
    order_warnings,
    qrels_rows,
    run_rows,
    trec_kind,
)
from bench_pipeline.identity.identifiers import Kind, normalise
from bench_pipeline.identity.plain_dois import as_dois
from bench_pipeline.identity.plain_ids import are_plain
from bench_pipeline.identity.tiers import tier_of
from bench_pipeline.scoring.rankings.from_plain_ids import (
    PlainGold,
    has_repeats,
    judge_ids,
    list_lengths,
)
from bench_pipeline.scoring.rankings.judged import Judgments
from bench_pipeline.scoring.rankings.lists import rows_within_depth
from bench_pipeline.scoring.rankings.tie_breaking import IdRows, ranked_rows
from bench_pipeline.scoring.relevance import is_relevant
from bench_pipeline.threads import in_parallel


class _NotPlain(Exception):
    pass


def judge_trec_text(request: ScoreRequest) -> tuple[Judged | None, dict[str, JudgedRun]]:
    """The whole result if every run can be judged this way, and each run that can.

    The others need the general way, which also explains what is wrong with them.
    """
    paths = {system: run for system, run in request.runs.items() if _is_trec(run, "run", request)}
    if request.matches or request.review_sheet or not paths:
        return None, {}
    try:
        golds, warnings = _gold(request)
    except (_NotPlain, InputError):
        return None, {}

    def attempt(system: str) -> JudgedRun | None:
        with suppress(_NotPlain, InputError):
            return _judge(request, golds, system, paths[system])
        return None

    runs = {run.ranking.system: run for run in in_parallel(attempt, paths) if run}
    if len(runs) < len(request.runs):
        return None, runs
    warnings += [text for run in runs.values() for text in run.warnings]
    judgments = next(iter(golds.values())).judgments
    return Judged(judgments, [run.ranking for run in runs.values()], warnings), runs


def _gold(request: ScoreRequest) -> tuple[dict[Kind, PlainGold], list[str]]:
    """The gold as each kind of id that all its papers have, and its warnings."""
    path = request.gold
    if not (request.columns or request.highest) and _is_trec(path, "qrels", request):
        with suppress(_NotPlain):
            kind, rows = _spelled(qrels_rows(path, request.encoding)[0], request)
            if kind != "doi" or not has_repeats(rows):
                topic = rows.topic.astype(np.int64)
                judgments = Judgments(rows.topics.to_pylist(), topic, rows.value)
                return {kind: PlainGold(rows, judgments)}, []
    from bench_pipeline.api.papers import plain_gold

    golds, warnings = plain_gold(request)
    if not golds:
        raise _NotPlain
    return golds, warnings


def _is_trec(source: object, kind: str, request: ScoreRequest) -> TypeGuard[Path]:
    return isinstance(source, Path) and trec_kind(source, request.encoding) == kind


def _spelled(rows: IdRows, request: ScoreRequest) -> tuple[Kind, IdRows]:
    """The one kind of all the ids, and the rows with each in its stored spelling."""
    bare, topics = request.ids or "doc_id", rows.topics.to_pylist()
    if not _are_plain_topics(topics):
        raise _NotPlain
    if are_plain(rows.ids, bare):
        return bare, rows
    # A DOI that implies such an id would be its topic's own.
    punctuated = filterfalse(str.isalnum, topics)
    if any(normalise("arxiv", topic) or normalise("acl", topic) for topic in punctuated):
        raise _NotPlain

    def read(ids: pa.Array) -> pa.Array:
        if (dois := as_dois(ids, bare)) is None:
            raise _NotPlain
        return dois

    return "doi", replace(rows, ids=pa.chunked_array(in_parallel(read, rows.ids.chunks)))


def _are_plain_topics(topics: list[str]) -> bool:
    """The general way repairs ids that were floats, and warns of ids that are spelled alike."""
    lines = unicodedata.normalize("NFKC", "\n".join(topics)).casefold().split("\n")
    folded = {topic.rstrip(".") for topic in lines}
    return len(folded) == len(topics) and not topics[0].endswith(".0")


def _judge(
    request: ScoreRequest, golds: dict[Kind, PlainGold], system: str, path: Path
) -> JudgedRun:
    run = run_rows(path, request.encoding)
    # Ties are broken on the ids as they were written.
    ranked = ranked_rows(run, request.order)
    kind, run = _spelled(run, request)
    if (gold := golds.get(kind)) is None:
        raise _NotPlain
    lengths = list_lengths(run, ranked)
    of_lists = _list_warnings(request, system, run.topics.to_pylist(), lengths, gold.judgments)
    scored = ranked
    if request.depth and (kept := rows_within_depth(lengths, request.depth)) is not None:
        scored, lengths = kept if ranked is None else ranked[kept], lengths.clip(max=request.depth)
    ranking, repeats, own = judge_ids(
        gold, system, run, scored, lengths, request.ignore_identical_ids
    )
    if not ranking.position.any():
        raise _NotPlain
    relevant = is_relevant(gold.judgments.grade, request.min_grade)
    found = int(np.count_nonzero(ranking.position[relevant]))
    rows = slice(None) if ranked is None else ranked[:ROWS_CHECKED]
    disorder = order_warnings(path, run.topic[rows], np.asarray(run.rank)[rows])
    warnings = [
        *(disorder if request.order == "score" else []),
        *of_lists,
        *repeat_warnings(request, system, repeats),
        *identical_id_warnings(request, system, own),
    ]
    return JudgedRun(replace(ranking, matches={tier_of(kind): found}), warnings)


def _list_warnings(
    request: ScoreRequest, system: str, names: list[str], lengths: Ints, gold: Judgments
) -> list[str]:
    # Binding takes Python for each list, and stalls the threads that read the other runs.
    is_cut = request.depth and lengths.max() > request.depth
    if set(names) == set(gold.topics) and not is_cut:
        return []
    lists = bind_run(request, system, dict(zip(names, lengths.tolist(), strict=True)), gold.topics)
    if any(name != query.topic for name, query in lists.answers.items()):
        raise _NotPlain
    return lists.warnings(system, request.depth)
