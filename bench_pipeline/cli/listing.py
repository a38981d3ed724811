"""`list`: the benchmarks, and the state of each partition."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import JsonOption, ProjectOption


def list_(
    benchmark: Annotated[
        str | None, typer.Argument(metavar="[BENCHMARK]", help="Show every date of this one.")
    ] = None,
    as_json: JsonOption = False,
    project: ProjectOption = Path(),
) -> None:
    """List the benchmarks, and the state of each run date."""
    from bench_pipeline.cli.output import print_json, print_warnings
    from bench_pipeline.config.project import Project
    from bench_pipeline.graph import lake_of
    from bench_pipeline.report.terminal.listing import list_project, listing_lines

    home = Project(project)
    found = list_project(home, lake_of(home), benchmark)
    if as_json:
        print_json(found)
    else:
        print_warnings(found["warnings"])
        print(*listing_lines(found, every_date=benchmark is not None), sep="\n")
