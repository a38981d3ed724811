"""`judge`: grades for the papers that the gold never saw."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.options import BenchmarkArgument, DateOption, MaxCostOption, ProjectOption
from bench_pipeline.errors import InputError, ServiceError

if TYPE_CHECKING:
    from bench_pipeline.api.judge import Labelling
    from bench_pipeline.config.project import Project

_FAILURES_SHOWN = 3


class Papers(StrEnum):
    unjudged = "unjudged"
    second = "second"
    sample = "sample"


def judge(
    benchmark: BenchmarkArgument,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="K", help="How far down each ranking to go; by default `judging.top`."
        ),
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .csv or .xlsx file to write, to fill in.")
    ] = None,
    papers: Annotated[
        Papers,
        typer.Option(
            help="Which papers: `unjudged` have no grade, `second` have only other people's "
            "grades, and `sample` is the random sample for checking the model's labels."
        ),
    ] = Papers.unjudged,
    assessor: Annotated[
        str | None, typer.Option(metavar="NAME", help="The person who will fill in the sheet.")
    ] = None,
    model: Annotated[
        bool, typer.Option("--model", help="Have the spec's `assessor` label the unjudged papers.")
    ] = False,
    plan: Annotated[
        bool, typer.Option("--plan", help="With --model, show the cost and send nothing.")
    ] = False,
    max_cost: MaxCostOption = None,
    date: DateOption = None,
    project: ProjectOption = Path(),
) -> None:
    """Grade the results that the gold does not list.

    It pools the distinct unjudged papers in every system's top K, from the newest scored date or
    --date, and hides their systems and ranks. Without --sheet or --model, it counts them and looks
    up their abstracts for the judging page of `browse`. It sends no search. The next `run` scores
    the grades as the basis `extended`.
    """
    from bench_pipeline.cli.output import print_warnings
    from bench_pipeline.config.project import Project
    from bench_pipeline.config.site import run_address
    from bench_pipeline.graph import lake_of
    from bench_pipeline.pipeline.judging.queue import Candidates, Queue
    from bench_pipeline.pipeline.partition_run.status import stored_partition
    from bench_pipeline.report.judging.recording import check_person
    from bench_pipeline.report.judging.sheet import judging_sheet
    from bench_pipeline.report.tables.sheets import write_sheets
    from bench_pipeline.scoring.judging.scale import scale_warnings
    from bench_pipeline.wording import counted

    if model and (sheet or assessor or papers != Papers.unjudged):
        raise InputError(
            "--model labels the unjudged papers and writes to the spec's `judgments` file. Leave "
            "out --sheet, --papers and --assessor."
        )
    if not model and (plan or max_cost is not None):
        raise InputError("--plan and --max-cost apply only to --model. Add it, or leave them out.")
    if papers == Papers.second and not assessor:
        raise InputError("--papers second needs --assessor, to leave out that person's own papers.")
    assessor = None if assessor is None else check_person(assessor)
    home, warnings = Project(project), list[str]()
    spec, partition = (
        home.benchmark(benchmark),
        stored_partition(home, lake_of(home), benchmark, date),
    )
    if papers == Papers.sample and top not in (None, spec.judging.top):
        raise InputError(
            f"--top is {top}, but the sample is always of `judging.top`, which is "
            f"{spec.judging.top}. Leave out --top."
        )
    candidates = Candidates.of(home, partition, top := top or spec.judging.top)
    rerun = f"`bench-pipeline run {benchmark} --date {partition.run_date}`"
    if model:
        from bench_pipeline.api.judge import Labelling

        labelling = Labelling(home, benchmark, candidates, warnings.append, max_cost, offline=plan)
        print_warnings(warnings)
        return _plan(labelling) if plan else _label(labelling, rerun)
    queue = Queue(home, spec, candidates, warnings.append)
    warnings += scale_warnings(spec.judging.grades, candidates.gold, queue.labels.rows)
    waiting = queue.waiting(papers.value, assessor or "")
    items = queue.with_abstracts(waiting.items, offline=False)
    print(
        f"In the top {top} of {partition}: {counted(len(items), 'paper')} to judge, "
        f"{waiting.done:,} done."
    )
    if waiting.unmatchable:
        warnings.append(
            f"Left out: {counted(waiting.unmatchable, 'paper')} that a grade could not be matched "
            "to, having no identifier or title of the kinds that `match` lists."
        )
    if bare := sum(
        not (item.title or item.abstract or item.paper.url) for item in items if item.paper.doc_id
    ):
        remedy = "Name the collection in the spec, as in `corpus: {path: corpus.jsonl}`."
        if spec.corpus:
            remedy = "Check that the spec's `corpus` has the same ids."
        warnings.append(
            f"There is no title or abstract to read for {counted(bare, 'paper')}, only a document "
            f"id. {remedy}"
        )
    if sheet:
        write_sheets(sheet, judging_sheet(spec, items, assessor))
        print(f"Wrote {sheet}. {_after_the_sheet(home, benchmark, sheet)} Then {rerun} scores it.")
    elif items:
        page = run_address(benchmark, partition.run_date, f"judge?top={top}&papers={papers}")
        print(
            f"Write them to a sheet with --sheet FILE, or start `bench-pipeline browse` and "
            f"open\n{page}"
        )
    print_warnings(warnings)
    return None


def _after_the_sheet(project: "Project", benchmark: str, sheet: Path) -> str:
    from bench_pipeline.report.judging.recording import how_to_name
    from bench_pipeline.wording import plain

    spec = project.benchmark(benchmark)
    scale = ", ".join(f"{grade} for {text}" for grade, text in sorted(spec.judging.grades.items()))
    advice = f"Fill in `grade`: {plain(scale)}."
    if sheet.resolve() in (path.resolve() for path in spec.judgment_files):
        return advice
    return f"{advice} {how_to_name(project, benchmark, os.path.relpath(sheet, project.specs))}"


def _plan(labelling: "Labelling") -> None:
    from bench_pipeline.cli.output import print_warnings
    from bench_pipeline.net.budget import dollars
    from bench_pipeline.wording import counted, duration

    estimate = labelling.estimate
    time = f" and about {duration(estimate.hours * 3600)}" if estimate.hours else ""
    print(
        f"{labelling.assessor.name} would label {counted(len(labelling.items), 'paper')}: "
        f"{counted(estimate.requests, 'request')}, {dollars(estimate.dollars)}{time}, with "
        f"{estimate.journalled:,} more in the journal. Nothing was sent."
    )
    if refusal := labelling.refusal():
        print_warnings([f"`judge --model` would stop here. {refusal}"])


def _label(labelling: "Labelling", rerun: str) -> None:
    from bench_pipeline.net.budget import dollars
    from bench_pipeline.wording import counted, plain

    done = labelling.run()
    print(
        f"{labelling.assessor.name} labelled {counted(done.papers, 'paper')} for "
        f"{dollars(done.dollars)}, in {labelling.file.path}. {rerun} scores them. They support no "
        "lead until a person has checked their sample, in `browse` or with --papers sample."
    )
    if done.failures:
        causes = [plain(text) for text, _ in done.failures.most_common(_FAILURES_SHOWN)]
        summary = (
            f"The model gave no grade for {counted(done.failures.total(), 'paper')}. They stay "
            "unjudged, and the same command asks about them again."
        )
        raise ServiceError("\n".join([summary, *causes]))
