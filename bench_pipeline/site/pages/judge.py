"""Judging, a paper at a time. A grade is on disk before the next page is sent."""

import getpass
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import pyarrow.compute as pc
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from bench_pipeline.config.judging import MOST_JUDGED
from bench_pipeline.config.project import Project
from bench_pipeline.config.site import RUN_PATH
from bench_pipeline.errors import InputError, disk_error
from bench_pipeline.graph import lake_of
from bench_pipeline.pipeline.judging.cells import year_of
from bench_pipeline.pipeline.judging.queue import TASKS, Candidates, Item, Queue, Task
from bench_pipeline.pipeline.partition_run.status import stored_partition
from bench_pipeline.report.judging.recording import (
    NoJudgmentsFile,
    check_person,
    judgments_file,
    record,
    time_text,
)
from bench_pipeline.report.paper_links import identifier_of, link_to
from bench_pipeline.scoring.series import Row
from bench_pipeline.site.rendering import path_to, render
from bench_pipeline.site.requests import LATEST, choice, project_of, whole_number

_SCRIPT = Path(__file__).with_suffix(".js")
_LONGEST_FORM = 10_000


class _Session:
    """All is in the address and the file, so a reload, a second tab or a restart loses nothing."""

    def __init__(self, request: Request) -> None:
        self.project, self.benchmark = project_of(request), request.path_params["benchmark"]
        day, lake = request.path_params["date"], lake_of(self.project)
        self.partition = stored_partition(
            self.project, lake, self.benchmark, None if day == LATEST else day
        )
        self.spec = self.project.benchmark(self.benchmark)
        chosen = choice(request, "papers", TASKS, "unjudged")
        self.task: Task = next(task for task in TASKS if task == chosen)
        top = whole_number(request, "top", self.spec.judging.top, MOST_JUDGED)
        self.top = self.spec.judging.top if self.task == "sample" else top
        self.assessor = check_person(request.query_params.get("assessor") or _login())
        self.file = judgments_file(self.project, self.benchmark)
        version = self.partition.record("pool").fingerprint + self.spec.model_dump_json()
        self.candidates = _candidates(
            self.project.root, self.benchmark, str(self.partition.run_date), self.top, version
        )

    def queue(self) -> Queue:
        return Queue(self.project, self.spec, self.candidates)

    def path(self, **more: object) -> str:
        asked = {"papers": self.task, "top": self.top, "assessor": self.assessor}
        return path_to(self.partition, "judge", **asked, **more)


@lru_cache(maxsize=4)
def _candidates(root: Path, benchmark: str, day: str, top: int, version: str) -> Candidates:
    """Kept, as a corpus is too slow to read for each key that is pressed."""
    project = Project(root)
    return Candidates.of(project, stored_partition(project, lake_of(project), benchmark, day), top)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "assessor"


def page(request: Request) -> Response:
    try:
        session = _Session(request)
    except NoJudgmentsFile as error:
        return render(request, "error.html", heading="Name a file for the grades", text=str(error))
    queue = session.queue()
    waiting = queue.waiting(session.task, session.assessor)
    items, keys = waiting.items, [item.key for item in waiting.items]
    wanted = request.query_params.get("paper")
    at = keys.index(wanted) if wanted in keys else 0
    shown = queue.with_abstracts(items[at : at + 1], offline=True)
    return render(
        request,
        "judge.html",
        script=_SCRIPT.read_text(encoding="utf-8"),
        run=session.partition,
        session=session,
        tasks=TASKS,
        waiting=waiting,
        item=shown[0] if shown else None,
        paper=_paper(session, shown[0]) if shown else None,
        following=keys[(at + 1) % len(keys)] if keys[1:] else "",
        last=_last_judgment(session, queue),
    )


def _paper(session: _Session, item: Item) -> dict[str, Any]:
    fields = item.paper._asdict()
    identifier, address = identifier_of(fields), link_to(session.spec, fields)
    title = item.title or identifier or "(no title)"
    return {"title": title, "identifier": identifier, "year": year_of(item), "address": address}


def _last_judgment(session: _Session, queue: Queue) -> Row | None:
    """This assessor's latest in the file that the page writes."""
    rows = queue.labels.rows
    rows = rows.filter(
        (pc.field("assessor") == session.assessor)
        & pc.field("judged_at").is_valid()
        & pc.starts_with(pc.field("origin"), f"{session.file.name}, ")
    )
    if not len(rows):
        return None
    row = rows.sort_by("judged_at").slice(len(rows) - 1).to_pylist()[0]
    time = time_text(row["judged_at"])
    return {**row, "title": row["title"] or identifier_of(row), "time": time}


async def change(request: Request) -> Response:
    body = b""
    async for part in request.stream():
        if len(body := body + part) > _LONGEST_FORM:
            text = f"Nothing was saved, as the form is over {_LONGEST_FORM:,} bytes."
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, text)
    form = dict(parse_qsl(body.decode(errors="replace")))
    try:
        path = await run_in_threadpool(_undo if "undo" in form else _grade, request, form)
    except OSError as error:
        raise HTTPException(
            HTTPStatus.CONFLICT, f"Nothing was saved. {disk_error(error)}"
        ) from None
    return RedirectResponse(path, HTTPStatus.SEE_OTHER)


def _grade(request: Request, form: dict[str, str]) -> str:
    session = _Session(request)
    grades = {str(grade): grade for grade in session.spec.judging.grades}
    if (grade := grades.get(form.get("grade", ""))) is None:
        raise InputError(f"Nothing was saved: the grade must be one of {', '.join(grades)}.")
    queue = session.queue()
    # Another tab may have judged it since. This grade is kept too.
    item = queue.find(form.get("paper", ""), session.task, session.assessor)
    if item is None:
        raise InputError("Nothing was saved, as this run has no such paper. Load the page again.")
    (item,) = queue.with_abstracts([item], offline=True)
    record(session.project, session.benchmark, session.assessor, [(item, grade)])
    return session.path(paper=form.get("next"))


def _undo(request: Request, form: dict[str, str]) -> str:
    session = _Session(request)
    before = {item.key for item in session.queue().waiting(session.task, session.assessor).items}
    wanted = {"judged_at": form["undo"], "assessor": session.assessor, "topic": form.get("topic")}
    if not session.file.remove_last(lambda row: all(row.get(n) == v for n, v in wanted.items())):
        raise InputError("That judgment is no longer in the file, so nothing was undone.")
    after = session.queue().waiting(session.task, session.assessor).items
    return session.path(paper=next((item.key for item in after if item.key not in before), None))


ROUTES = [Route(f"{RUN_PATH}/judge", page), Route(f"{RUN_PATH}/judge", change, methods=["POST"])]
