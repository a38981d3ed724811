"""The review sheet, read back: the user's yes or no on pairs of records."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from bench_pipeline.errors import InputError
from bench_pipeline.formats.filled_sheets import cell_text, sheet_rows
from bench_pipeline.formats.records import place, refuse, shown
from bench_pipeline.formats.tables.column_names import plain_name
from bench_pipeline.identity.answers import MatchAnswer
from bench_pipeline.identity.record_keys import MERGED_GOLD

ANSWER = "same_paper"
SHEET_NAME = "matches-to-review.csv"
_NEEDED = (ANSWER, "topic", "gold_key", "other_key")
_WORDS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)


def read_answers(paths: Sequence[Path]) -> list[MatchAnswer]:
    """A row with no answer is passed over. Two rows may not answer one pair differently."""
    answers: dict[tuple[str, str, str, bool], MatchAnswer] = {}
    faults: list[str] = []
    for answer in (answer for path in paths for answer in _answers_in(path, faults)):
        pair = (answer.topic, answer.gold, answer.record, answer.within_gold)
        if (earlier := answers.setdefault(pair, answer)).same != answer.same:
            faults.append(
                f"{earlier.origin} and {answer.origin} give one pair both a yes and a no. Keep one."
            )
    refuse(faults)
    return list(answers.values())


def holds_answers(folder: Path) -> bool:
    """Whether a sheet that was written for review has been filled in where it stands."""
    try:
        return bool(read_answers(sorted(folder.glob(f"{Path(SHEET_NAME).stem}*"))))
    except InputError:
        return True


def _answers_in(path: Path, faults: list[str]) -> Iterator[MatchAnswer]:
    header, *rows = sheet_rows(path) or [[]]
    names = [plain_name(name) for name in header]
    if lacking := [name for name in _NEEDED if plain_name(name) not in names]:
        raise InputError(
            f"{path} is not a sheet of matches: it has no column `{lacking[0]}`. Fill in the sheet "
            "that was written for review, and keep its header."
        )
    for number, cells in enumerate(rows, 2):
        row = dict(zip(names, map(str.strip, cells), strict=False))
        said, topic, gold, record = (row.get(plain_name(name), "") for name in _NEEDED)
        if not said:
            continue
        if said.lower() not in _WORDS:
            problem = f"`{ANSWER}` must be yes, no or empty; got {shown(said)}"
        elif not (topic and gold and record):
            problem = "the topic or a key is empty. Copy the row again from the sheet"
        else:
            topic, within_gold = cell_text(topic), row.get("kind") == MERGED_GOLD
            origin = f"{path.name}, row {number}"
            yield MatchAnswer(topic, gold, record, _WORDS[said.lower()], within_gold, origin)
            continue
        faults.append(f"{place(path, [number], 'row')}: {problem}.")
