"""The rankers that the harness can run, and the reading of what a ranker returns."""

import math
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench_pipeline.errors import BenchError, InputError, suggestion
from bench_pipeline.golden.candidates import Candidate
from bench_pipeline.systems.embedded.keywords import keyword_scores
from bench_pipeline.systems.embedded.sentence_model import (
    DEFAULT_MODEL,
    ModelUnavailable,
    SentenceModel,
    require_extra,
)
from bench_pipeline.systems.import_path import import_named

Ranker = Callable[[str, list[Candidate]], Iterable[float] | Iterable[Candidate]]
"""Gives a score for each candidate, higher being better; or the candidates, best first."""

_RETURN = "Return a score for each candidate, or the candidates themselves, best first."


@dataclass(frozen=True)
class NamedRanker:
    name: str
    """Its floors are kept under this."""
    about: str
    rank: Ranker


def choose_ranker(ranker: str | Ranker, model: str | None, download: bool) -> NamedRanker:
    if ranker == "embeddings" or (ranker == "auto" and (model or download)):
        return _embeddings(model or DEFAULT_MODEL, download)
    if model or download:
        raise InputError("--model and --download are for the ranker `embeddings`. Leave them out.")
    if not isinstance(ranker, str):
        named = ranker if hasattr(ranker, "__qualname__") else type(ranker)
        return NamedRanker(f"{named.__module__}:{named.__qualname__}", "your own", ranker)
    if ranker == "keyword":
        return NamedRanker("keyword", "BM25", _by_keyword)
    if ranker == "auto":
        return _best_available()
    if ":" not in ranker:
        guess = suggestion(ranker, ["auto", "keyword", "embeddings"])
        raise InputError(f"There is no ranker '{ranker}'. {guess} Your own is module:function.")
    if not callable(function := import_named(ranker)):
        raise InputError(f"{ranker} cannot be called. Name a function of a query and candidates.")
    return NamedRanker(ranker, "your own", function)


def _best_available() -> NamedRanker:
    lack = "the embeddings extra is not installed"
    try:
        require_extra()
        lack = "the embedding model is not on disk; --download fetches it"
        return _embeddings(DEFAULT_MODEL, download=False)
    except ModelUnavailable:
        return NamedRanker("keyword", f"BM25, since {lack}", _by_keyword)


def _by_keyword(query: str, candidates: list[Candidate]) -> list[float]:
    return keyword_scores(query, [candidate.text for candidate in candidates])


def _embeddings(model: str, download: bool) -> NamedRanker:
    require_extra()
    try:
        encoder = SentenceModel(model, download=download)
    except ModelUnavailable as error:
        if download or Path(model).expanduser().is_dir():
            raise
        raise ModelUnavailable(
            f"The model {model} is not on disk. Add --download to fetch it from the Hugging Face "
            "hub, or give its folder with --model."
        ) from error

    def by_cosine(query: str, candidates: list[Candidate]) -> Iterable[float]:
        vectors = encoder.embed([query, *(candidate.text for candidate in candidates)])
        return map(float, vectors[1:] @ vectors[0])

    name = "embeddings" if model == DEFAULT_MODEL else f"embeddings:{model}"
    return NamedRanker(name, model, by_cosine)


def ask(ranker: NamedRanker, topic: str, query: str, offered: Sequence[Candidate]) -> list[Any]:
    """What the ranker returns for one query, as a list."""
    given = list(offered)
    try:
        answer = ranker.rank(query, given)
        # A set has no order, and a mapping or text would be read as its keys or letters.
        unordered = isinstance(answer, set | frozenset | Mapping | str | bytes)
        items = list(answer) if isinstance(answer, Iterable) and not unordered else None
    except BenchError:
        raise
    # The user's code may raise anything, and its `sys.exit(0)` must not look like success.
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = "" if frame.filename == __file__ else f" ({frame.filename}, line {frame.lineno})"
        raise InputError(
            f"The ranker {ranker.name} failed on query {topic}: {type(error).__name__}: {error}"
            f"{where}. It is called as ranker(query, candidates)."
        ) from error
    if items is None:
        raise _bad_answer(ranker, topic, f"a value of type {type(answer).__name__}")
    reordered = len(given) == len(offered) and given != list(offered)
    if reordered and any(map(_is_score, items)):
        raise _bad_answer(ranker, topic, "scores after reordering its list, so they fit two orders")
    return items


def order_of(
    answer: list[Any], offered: Sequence[Candidate], ranker: NamedRanker, topic: str
) -> list[Candidate]:
    """Best first. Equal scores keep the shuffled order, and a repeat keeps its first place."""
    if all(isinstance(item, Candidate) for item in answer):
        if not set(answer) <= set(offered):
            raise _bad_answer(ranker, topic, "a candidate that it was not given, or a copy of one")
        return list(dict.fromkeys(answer))
    for item in answer:
        if not _is_score(item):
            raise _bad_answer(ranker, topic, f"{item!r:.60}, which is not a score")
    if len(answer) != len(offered):
        raise _bad_answer(ranker, topic, f"{len(answer)} scores for {len(offered)} candidates")
    return [offered[row] for row in sorted(range(len(offered)), key=lambda n: -float(answer[n]))]


def looks_like_positions(answers: Sequence[list[Any]]) -> bool:
    """Whether the answers may be indices or ranks, which would be misread as scores."""
    return any(len(answer) > 2 for answer in answers) and all(
        all(hasattr(item, "__index__") for item in answer)
        and sorted(answer) in ([*range(len(answer))], [*range(1, len(answer) + 1)])
        and answer != []
        for answer in answers
    )


def _is_score(item: Any) -> bool:
    try:
        return not math.isnan(item)
    except (TypeError, OverflowError):
        return False


def _bad_answer(ranker: NamedRanker, topic: str, what: str) -> InputError:
    return InputError(f"For query {topic}, the ranker {ranker.name} returned {what}. {_RETURN}")
