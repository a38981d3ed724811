"""A grade for each row of a gold file."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, Floats, with_columns
from bench_pipeline.formats.decisions.exclusions import lists_exclusions, read_as_exclusions
from bench_pipeline.formats.decisions.screening_tools import tool_decisions
from bench_pipeline.formats.decisions.unread import warn_of_unread_decisions
from bench_pipeline.formats.decisions.words import DISPUTED, UNSCREENED, decision_in
from bench_pipeline.formats.mapped_columns import UNREAD
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.formats.records import Records
from bench_pipeline.formats.tables.cell_values import distinct_texts, numbers, rows_with
from bench_pipeline.formats.tables.column_names import how_to_map, meaning_of, plain_name
from bench_pipeline.identity.gold import KEEP_HIGHEST
from bench_pipeline.scoring.relevance import is_relevant
from bench_pipeline.wording import Serious

_TOP_OF_A_SCALE = 10


def grades_of(records: Records, usable: Flags, options: ReadOptions) -> Floats:
    """NaN where a row has not been judged."""
    from_score = False
    if "grade" not in records.mapped:
        decisions = tool_decisions(records, options.highest)
        if decisions and ("grade" not in records or "asreview_label" in records):
            if "grade" in records:
                _rename(records, "grade", UNREAD + records.names.get("grade", "grade"))
            records.table = with_columns(records.table, grade=pa.array(decisions))
        elif decisions:
            notes = {f"{UNREAD}screening tool's decision": pa.array(decisions)}
            records.table = with_columns(records.table, **notes)
        elif "grade" not in records:
            from_score = _take_score(records)
    elif (name := records.mapped["grade"]) and lists_exclusions(name):
        read_as_exclusions(records, name)
    is_graded = "grade" in records and records.mapped.get("grade", "") is not None
    grades = _in_column(records, usable) if is_graded else np.ones(len(records))
    # In a list of references, a score is as likely to rate the study as its relevance.
    if from_score and "title" in records:
        records.warn(
            np.flatnonzero(usable & ~is_relevant(grades, options.min_grade) & ~np.isnan(grades)),
            "not relevant, as the score was taken for the grade. If it is not, rename the column.",
        )
    if "grade" not in records.mapped:
        if from_score or "title" in records:
            _warn_of_scores(records, grades, options.min_grade)
        warn_of_unread_decisions(records, grades, options.min_grade)
    return grades


def _warn_of_scores(records: Records, grades: Floats, min_grade: float) -> None:
    """People grade in halves, thirds, quarters or tenths. An engine's scores are finer."""
    thirds, twentieths = (abs(grades * parts - np.round(grades * parts)) for parts in (3, 20))
    if len(rows := np.flatnonzero((thirds > 0.02) & (twentieths > 1e-4))):
        records.warnings.append(
            Serious(
                f"{records.where(rows[:1])}: the grade {grades[rows[0]]:g} looks like a search "
                f"engine's score, and a row under {min_grade:g} is not relevant. If every row is "
                "relevant, write `columns: {grade: null}` or --column grade=. If these are "
                "grades, name their column there."
            )
        )


def _rename(records: Records, old: str, new: str) -> None:
    names = records.table.column_names
    records.table = records.table.rename_columns([new if name == old else name for name in names])


def _take_score(records: Records) -> bool:
    """BEIR calls its grades scores, and so does a search engine its own."""
    unread = [name for name in records.table.column_names if name.startswith(UNREAD)]
    meanings = {name: meaning_of(name.removeprefix(UNREAD)) for name in unread}
    for column in (name for name in unread if meanings[name] == "score"):
        name = column.removeprefix(UNREAD)
        values = _numbers_in(records, column)
        is_export = "title" in records or "rank" in meanings.values()
        steps = values if is_export else values * 4
        is_scale = bool((steps % 1 == 0).all() and (abs(values) <= _TOP_OF_A_SCALE).all())
        is_qrels = plain_name(name) == "score" and "topic" in records and not is_export
        is_whole = not is_export and (values % 1 == 0).all()
        is_openalex = pc.any(pc.match_substring(records.text("id"), "openalex.org/")).as_py()
        if (is_scale or is_qrels or is_whole) and not (is_openalex and name == "relevance_score"):
            _rename(records, column, "grade")
            return True
        records.table = records.table.drop_columns(column)
        records.warnings.append(
            f"{records.path}: the column {name!r} looks like a search engine's scores, so every "
            f"row counts as relevant. If it holds grades, say so with {how_to_map('grade', name)}."
        )
    return False


def _numbers_in(records: Records, name: str) -> Floats:
    texts = pc.replace_substring(pc.unique(records.text(name)).drop_null(), ",", ".")
    is_number = pc.match_substring_regex(texts, r"^-?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?$")
    return np.asarray(texts.filter(is_number).cast(pa.float64()))


def _in_column(records: Records, usable: Flags) -> Floats:
    column = records.table["grade"]
    blank = np.asarray(column.is_null(nan_is_null=True))
    if blank.all():
        records.warn(
            np.flatnonzero(usable),
            "no grade, so it counts as 1. Fill in the grades, or remove the column.",
        )
        return np.ones(len(records))
    disputed = np.zeros(len(records), dtype=bool)
    if column.type == pa.string():
        texts, codes = distinct_texts(records, "grade")
        words = [text and (decision_in(text) or text) for text in texts]
        disputed[rows_with(codes, [at for at, word in enumerate(words) if word == DISPUTED])] = True
        decided = [None if word in (DISPUTED, UNSCREENED) else word for word in words]
        column = pa.array(decided, pa.string()).take(codes)
        records.table = with_columns(records.table, grade=column)
        blank = np.asarray(column.is_null())
    grades = numbers(records, "grade", words=True)
    records.fault(np.flatnonzero(np.isinf(grades)), "the grade is infinite. Write a number.")
    if len(rows := np.flatnonzero(disputed & usable)):
        records.warnings.append(
            Serious(
                f"{records.where(rows)}: the reviewers disagree or said maybe, so it is unjudged "
                f"and not relevant. Decide it, or let one vote to include win with {KEEP_HIGHEST}."
            )
        )
    records.warn(
        np.flatnonzero(blank & usable & ~disputed),
        "no grade or decision, so it is unjudged and not relevant. Fill it in once it is judged.",
    )
    return np.where(blank, np.nan, np.where(np.isfinite(grades), grades, 1.0))
