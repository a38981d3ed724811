"""`gate`: pass or fail a change to a search engine."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import BenchmarkArgument, JsonOption, MaxCostOption, ProjectOption


def gate(
    benchmark: BenchmarkArgument,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="SYSTEM-or-DATE",
            help="What to compare with: another system, a stored date, or SYSTEM@DATE. By default "
            "the spec's baseline, or else the last complete run.",
        ),
    ] = None,
    margin: Annotated[
        float | None,
        typer.Option(metavar="X", help="The largest drop that passes, in the measure's units."),
    ] = None,
    systems: Annotated[
        str | None, typer.Option(metavar="A,B", help="Systems to ask in place of the spec's.")
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Shown with the verdict, such as a commit.")
    ] = None,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the verdict as JUnit XML.")
    ] = None,
    summary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the verdict as Markdown.")
    ] = None,
    max_cost: MaxCostOption = None,
    as_json: JsonOption = False,
    project: ProjectOption = Path(),
) -> None:
    """Ask the systems anew, and fail if they have got worse.

    Use it to check pull requests. It never uses stored replies, and adds nothing to the
    benchmark's history.

    Exits with 1 on a broken floor, a significant drop beyond the margin, or a failed or suspect
    reply, and with 2 on bad input. Under 50 topics no drop can be significant, so any drop beyond
    the margin fails. The default margin is then a tenth of the reference's value.
    """
    from bench_pipeline.api.gate import run_gate
    from bench_pipeline.api.run import run_options
    from bench_pipeline.atomic import write_text
    from bench_pipeline.cli.output import print_error, print_note, print_text
    from bench_pipeline.config.project import Project
    from bench_pipeline.errors import BenchError, InputError
    from bench_pipeline.pipeline.monitoring.gate import Case, Verdict
    from bench_pipeline.report.terminal import gate as shown

    for flag, path in (("--junit", junit), ("--summary", summary)):
        if path and path.is_dir():
            raise InputError(f"{flag} {path} is a folder. Give the name of a file.")
    verdict, status = Verdict(benchmark, label), 0
    try:
        if margin is not None and not 0 <= margin < math.inf:
            raise InputError(f"--margin must be 0 or more; got {margin}.")
        options = run_options(systems, max_cost=max_cost)
        partition = run_gate(Project(project), verdict, options, against, margin)
        print_note(f"Tables: {partition.lake.root}")
    except BenchError as error:
        # CI reads the files whatever happened, and must not find those of an earlier pass.
        verdict.cases.append(Case("run", "error", str(error)))
        status = print_error(error)
    for path, content in ((junit, shown.verdict_as_junit), (summary, shown.verdict_as_markdown)):
        if path:
            write_text(path, content(verdict))
    if as_json:
        print(json.dumps(shown.verdict_as_dict(verdict), allow_nan=False))
    elif not status:
        print_text(shown.verdict_as_text(verdict))
    raise typer.Exit(status or int(not verdict.passed))
