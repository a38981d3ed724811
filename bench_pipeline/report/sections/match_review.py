"""The pairs of records that may or may not be one paper."""

from collections import Counter
from collections.abc import Iterator

from bench_pipeline.formats.matches import ANSWER, SHEET_NAME
from bench_pipeline.report.page.csv_files import MATCH_REVIEW
from bench_pipeline.report.page.document import MOST_BYTES, Block, Link, Listing, Paragraph
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.scoring.review.pairs import NOUNS, open_pairs
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import clipped, counted

_MOST_ROWS = 500
_LONGEST_TEXT = 300


def matches_to_review(run: StoredRun) -> Iterator[Block]:
    if not len(table := run.table("match_review")):
        return
    answered = table.filter(table["answer"].is_valid()).select(
        ["topic", "gold_key", "other_key", "answer"]
    )
    answers = Counter(pair[-1] for pair in {tuple(row.values()) for row in answered.to_pylist()})
    if answers:
        yield Paragraph(
            f"A review by hand settled {counted(answers.total(), 'pair')} of records: "
            f"{answers['yes']:,} as one paper and {answers['no']:,} as two. The scores follow it."
        )
    if not (waiting := open_pairs(table)):
        return
    yield Paragraph(
        f"The rules may have got {counted(len(waiting), 'pair')} of records wrong. To settle them, "
        f"write yes or no under `{ANSWER}` in `{SHEET_NAME}`, which the run wrote beside its "
        "report. Name that sheet under `matches:` in the spec, and run this date again. The "
        "stored replies are used. A sheet with answers in it is never replaced: the next one "
        "gets a number."
    )
    if not run.shows_gold:
        yield Paragraph("The pairs are not listed, as this gold may not be redistributed.")
        return
    yield Listing.of(
        "review-list",
        "Pairs to review",
        [_cells(run, pair) for pair in waiting[:_MOST_ROWS]],
        len(waiting),
        MATCH_REVIEW,
        room=MOST_BYTES // 4,
        choices=["topic", "kind"],
    )


def _cells(run: StoredRun, pair: Row) -> dict[str, str | Link]:
    outcome = "counted as one paper" if pair["one_paper"] else "counted as two papers"
    return {
        "gold paper": _record(pair, "gold"),
        "other record": _record(pair, "other"),
        "kind": Link(NOUNS[pair["kind"]][0], None, outcome),
        "why": pair["reason"],
        "topic": clipped(pair["topic"], _LONGEST_TEXT) if len(run.topics) > 1 else "",
        "system": ", ".join(pair["system"]) if len(run.systems) > 1 else "",
    }


def _record(pair: Row, side: str) -> Link:
    about = (pair[f"{side}_{name}"] for name in ("first_author", "year", "journal", "identifiers"))
    return Link(
        clipped(pair[f"{side}_title"] or "No title", _LONGEST_TEXT),
        None,
        clipped(" · ".join(str(part) for part in about if part), _LONGEST_TEXT),
    )
