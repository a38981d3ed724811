"""What a request asks for. Files are read anew for each, so that a run shows as soon as it ends."""

from collections.abc import Collection
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request

from bench_pipeline.config.project import Project
from bench_pipeline.graph import lake_of
from bench_pipeline.pipeline.monitoring.drift import differences_between
from bench_pipeline.pipeline.partition_run.status import stored_partition
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.wording import listing

LATEST = "latest"


def project_of(request: Request) -> Project:
    return Project(request.app.state.root)


def requested_run(request: Request, date: str | None = None) -> StoredRun:
    """The run that the path names, or that benchmark's on another date."""
    project, day = project_of(request), date or request.path_params["date"]
    benchmark, lake = request.path_params["benchmark"], lake_of(project)
    return StoredRun(
        project, stored_partition(project, lake, benchmark, None if day == LATEST else day)
    )


def other_dates(run: StoredRun) -> list[str]:
    """Newest first."""
    partitions = reversed(run.partition.lake.partitions(run.benchmark))
    return [str(one.run_date) for one in partitions if one.run_date != run.run_date]


def date_differences(run: StoredRun, other: StoredRun, system: str) -> list[str]:
    before, after = sorted([run.partition, other.partition], key=lambda one: one.run_date)
    return list(differences_between(before, after, [system], shared_gold=False))


def choice(request: Request, name: str, choices: Collection[str], default: str) -> str:
    value = request.query_params.get(name, default)
    if value != default and value not in choices:
        known = listing([one for one in choices if one])
        advice = f"Choose from: {known}." if known else "There is nothing to choose from."
        raise HTTPException(HTTPStatus.BAD_REQUEST, f"`{name}` cannot be '{value}'. {advice}")
    return value


def whole_number(request: Request, name: str, default: int, most: int) -> int:
    text = request.query_params.get(name) or str(default)
    if not (text.isascii() and text.isdigit() and len(text) < 10 and 1 <= int(text) <= most):
        raise HTTPException(
            HTTPStatus.BAD_REQUEST, f"`{name}` must be a number from 1 to {most:,}; got '{text}'."
        )
    return int(text)
