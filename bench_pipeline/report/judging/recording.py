"""Grades on their way to the spec's file of judgments."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.formats.judgments_file import JudgmentsFile
from bench_pipeline.pipeline.judging.cells import identifier_cells, year_of
from bench_pipeline.pipeline.judging.queue import Item
from bench_pipeline.report.tables.csv_text import escape_cell
from bench_pipeline.scoring.judging.labels import MODEL, is_model
from bench_pipeline.wording import clipped

LONGEST_NAME = 80


class NoJudgmentsFile(InputError):
    """The spec names nowhere to write a grade."""


def judgments_file(project: Project, benchmark: str) -> JudgmentsFile:
    """The first CSV file under `judgments`."""
    for path in project.benchmark(benchmark).judgment_files:
        if path.suffix.lower() == ".csv":
            return JudgmentsFile(path, project.cache / "judgments.lock")
    raise NoJudgmentsFile(
        f"{benchmark} has no CSV file to keep judgments in. "
        f"{how_to_name(project, benchmark, 'judged.csv')} "
        "The file is made with the first grade."
    )


def how_to_name(project: Project, benchmark: str, file: str) -> str:
    spec = project.spec_paths()[benchmark]
    if not spec.is_relative_to(project.specs):
        own = project.specs / spec.name
        return f"Write the lines `extends: {benchmark}` and `judgments: {file}` in {own}."
    if project.benchmark(benchmark).judgments:
        return f"Add {file} to the list under `judgments:` in {spec}."
    return f"Add `judgments: {file}` to {spec}."


def check_person(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > LONGEST_NAME or not name.isprintable() or is_model(name):
        raise InputError(
            f"An assessor's name must have 1 to {LONGEST_NAME} printable characters, and must not "
            f"begin with `{MODEL}`, which marks a model; got {clipped(name, 100)!r}."
        )
    return name


def record(
    project: Project, benchmark: str, assessor: str, grades: Sequence[tuple[Item, int]]
) -> None:
    """They are on disk when this returns."""
    ids, now = project.benchmark(benchmark).gold.ids, time_text(datetime.now(UTC))
    rows = []
    for item, grade in grades:
        identifiers = identifier_cells(item, ids)
        cells = {"topic": item.topic, "grade": str(grade), "assessor": assessor, "judged_at": now}
        given = {**cells, "title": item.title, "year": year_of(item), **identifiers}
        rows.append(
            {
                name: escape_cell(" ".join(text.splitlines()), name in identifiers)
                for name, text in given.items()
                if text
            }
        )
    judgments_file(project, benchmark).add(rows)


def time_text(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
