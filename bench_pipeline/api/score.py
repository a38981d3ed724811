"""Scoring files, DataFrames and dicts, with no project and no Dagster."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bench_pipeline.api.score_request import Data, ScoreRequest, named_runs, path_or_data
from bench_pipeline.api.trec_text import judge_trec_text
from bench_pipeline.errors import InputError
from bench_pipeline.formats.mapped_columns import Columns, is_highest
from bench_pipeline.identity.identifiers import Kind, read_kind
from bench_pipeline.scoring.comparisons import check_focus
from bench_pipeline.scoring.evaluation import evaluate
from bench_pipeline.scoring.measures.conventions import convention_named
from bench_pipeline.scoring.measures.declarations import MEASURES_OF_LISTS
from bench_pipeline.scoring.measures.names import parse_measures
from bench_pipeline.scoring.relevance import MIN_GRADE, is_relevant
from bench_pipeline.scoring.scores import Scores
from bench_pipeline.text_files import check_encoding
from bench_pipeline.wording import most_serious_first

FileName = str | os.PathLike[str]
MEASURES = ("R@10", "R@100", "nDCG@10", "RR", "AP")
SCREENING_MEASURES = ("AP", "LastRel", "WSS@0.95", "WSS@1")


def score(
    gold: Data,
    runs: Data | Sequence[Data] | Mapping[str, Data],
    measures: str | Iterable[str] | None = None,
    *,
    convention: str = "default",
    ids: Kind | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    run_columns: Columns | None = None,
    conflicts: str = "refuse",
    matches: FileName | Sequence[FileName] = (),
    review_sheet: FileName | None = None,
    min_grade: float = MIN_GRADE,
    ignore_identical_ids: bool = False,
    depth: int | None = None,
    min_fill: float = 0,
    ranked: bool = True,
    compare: bool = False,
    focus: str | None = None,
    all_pairs: bool = False,
    per_topic: bool = True,
) -> Scores:
    """Score runs against gold. Read the `warnings` of what comes back.

    Args:
        gold: A path, a DataFrame with a gold table's columns, `{topic: {id: grade}}` or
            `{topic: [id, ...]}`.
        runs: A path, a DataFrame with a run table's columns, `{topic: {id: score}}` or
            `{topic: [best id, ...]}`; or a list of those; or a dict of them by system name.
            A file's system is named after its stem, and any other `run` (`run1`, ... in a list).
        measures: Names such as "nDCG@10".
        convention: "default", "trec_eval", "beir" or "clef-tar".
        ids: What a bare id is, such as "pmid". By default it is opaque text.
        encoding: Such as "cp1251", for the files that are not Unicode.
        columns: The gold's own names for columns, such as `{"grade": "Stage two"}`. Under
            "tags", a list of the columns that become topic tags.
        run_columns: The same for the runs.
        conflicts: "highest" lets the highest win where the gold gives a paper several grades.
        matches: A review sheet that you have filled in, or several. They override every rule.
        review_sheet: Where to write the doubtful matches and near misses, as CSV or xlsx.
        min_grade: The lowest grade that is relevant. nDCG's gains do not change.
        ignore_identical_ids: Drop a hit whose id is its topic's, as BEIR does.
        depth: Score only the first hits of each query's list, as if no more had been asked for.
            Repeats, and papers after the cutoff, count towards it.
        min_fill: Withhold a cutoff k where Fill@k is below this share.
        ranked: False if the runs are sets, whose order means nothing.
        compare: Add intervals, and the focus system's paired difference from each other.
        focus: The system to compare; by default the first.
        all_pairs: Compare the other systems with each other too.
        per_topic: Keep each topic's values.

    Raises:
        InputError: Naming the file, the line and the remedy.
    """
    rules = convention_named(convention)
    if measures is None:
        measures = SCREENING_MEASURES if rules.lenient_work_saved else MEASURES
        measures = measures if ranked else ["SetR", "SetP", "NNR"]
    names = [measures] if isinstance(measures, str) else measures
    asked = parse_measures(map(str, names), rules)
    if not asked:
        raise InputError("No measure was asked for. Name one, such as nDCG@10.")
    ids = None if ids is None else read_kind(ids)
    _check(min_grade, depth, min_fill, ranked)
    _check_encoding(encoding)
    request = ScoreRequest(
        path_or_data(gold), named_runs(runs), rules.order, ids, min_grade, depth, encoding
    )
    sheets = [matches] if isinstance(matches, str | os.PathLike) else matches
    request = replace(
        request,
        ignore_identical_ids=ignore_identical_ids or rules.ignores_identical_ids,
        columns=columns,
        run_columns=run_columns,
        highest=is_highest(conflicts),
        ranked=ranked,
        matches=[*map(Path, sheets)],
        review_sheet=None if review_sheet is None else Path(review_sheet),
    )
    check_focus(focus, list(request.runs))

    cites = any(measure.name == "CitationValidity" for measure in asked)
    counts_lists = any(measure.name in MEASURES_OF_LISTS for measure in asked)
    judged, done = (None, {}) if cites or counts_lists else judge_trec_text(request)
    if not judged:
        # Imported only now, since it brings pandas and every reader.
        from bench_pipeline.api.papers import judge_papers

        judged = judge_papers(request, cites, counts_lists, done)
    judgments, rankings, warnings = judged
    if not is_relevant(judgments.grade, min_grade).any():
        raise InputError(
            f"{request.gold_name} has no relevant paper: its highest grade is "
            f"{judgments.grade.max():g}, and relevant means {min_grade:g} or more. "
            "Check its grades, or lower --min-grade."
        )
    if depth and (beyond := [str(measure) for measure in asked if (measure.k or 0) > depth]):
        warnings.append(
            f"`depth` is {depth:,}, so {', '.join(beyond)} can see only the first {depth:,} hits "
            "of each list. Raise it, or ask for shallower cutoffs."
        )
    rankings = [replace(ranking, ranked=ranked) for ranking in rankings]
    evaluation = evaluate(
        judgments, rankings, asked, min_fill=min_fill, min_grade=min_grade, convention=rules
    )
    compare = compare or all_pairs or focus is not None
    return Scores.of(
        evaluation,
        per_topic=per_topic,
        compare=compare,
        focus=focus,
        all_pairs=all_pairs,
        warnings=most_serious_first(warnings),
    )


def _check_encoding(encoding: str | None) -> None:
    try:
        if encoding is not None:
            check_encoding(encoding)
    except ValueError as error:
        raise InputError(f"{error}.") from None


def _check(min_grade: float, depth: int | None, min_fill: float, ranked: bool) -> None:
    if not math.isfinite(min_grade):
        raise InputError(f"`min_grade` must be a number such as 2; got {min_grade}.")
    if depth is not None and depth < 1:
        raise InputError(f"`depth` must be a whole number from 1 up; got {depth}.")
    if depth is not None and not ranked:
        raise InputError(
            f"`depth` is {depth:,}, but unranked runs have no order to cut by. Leave it out."
        )
    if not 0 <= min_fill <= 1:
        raise InputError(f"`min_fill` must be between 0 and 1; got {min_fill:g}.")
