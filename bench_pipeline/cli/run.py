"""`run` and `retry`."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import (
    DateOption,
    JsonOption,
    MaxCostOption,
    PerTopicOption,
    ProjectOption,
    SystemsOption,
)

IncompleteOption = Annotated[
    bool | None,
    typer.Option(
        "--allow-incomplete/--no-allow-incomplete",
        help="If requests fail, score the other topics and mark the run incomplete.",
        show_default=False,
    ),
]
YesOption = Annotated[
    bool,
    typer.Option(
        "--yes",
        help="Agree to pay for a past date, or for searches that an earlier date has answered.",
    ),
]


def run(
    benchmarks: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BENCHMARK]...", help="Names from `list`; by default the starters, in brief."
        ),
    ] = None,
    date: DateOption = None,
    systems: SystemsOption = None,
    allow_incomplete: IncompleteOption = None,
    yes: YesOption = False,
    refresh: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SYSTEM",
            help="Ask this system anew, and pay again. `diff` shows what changed.",
        ),
    ] = None,
    max_cost: MaxCostOption = None,
    as_json: JsonOption = False,
    per_topic: PerTopicOption = False,
    project: ProjectOption = Path(),
) -> None:
    """Run benchmarks and print the results.

    With no --date it runs today's date, but an interrupted last run that has paid replies is
    resumed instead. Only stages whose inputs have changed do any work, and a change of measures
    or gold sends no search. A past date keeps its answers unless --refresh names the system.

    Exits with 1 if a stage fails or a floor is broken, and with 2 on bad input.
    """
    from bench_pipeline.config.project import STARTERS, Project

    home, names = Project(project), list(dict.fromkeys(benchmarks or STARTERS))
    # A spec that cannot be read is refused before the slow imports.
    for name in names:
        home.benchmark(name)

    from bench_pipeline.api.run import run_options
    from bench_pipeline.cli.running import run_benchmarks

    asked = run_options(systems, allow_incomplete, yes, refresh, max_cost)
    brief = not (benchmarks or per_topic)
    raise typer.Exit(run_benchmarks(home, names, date, asked, as_json, per_topic, brief))


def retry(
    benchmark: Annotated[
        str | None, typer.Argument(metavar="[BENCHMARK]", help="By default, every benchmark.")
    ] = None,
    date: DateOption = None,
    allow_incomplete: IncompleteOption = None,
    yes: YesOption = False,
    max_cost: MaxCostOption = None,
    project: ProjectOption = Path(),
) -> None:
    """Finish runs that failed or were interrupted.

    Runs the stages that failed or are missing, stale or damaged, and those that follow them, with
    the systems and flags that the run was started with. It sends only what is still missing. It
    also asks again for suspect replies, but for a past date only if --date names it.
    """
    from bench_pipeline.api.run import run_options
    from bench_pipeline.cli.running import retry_partitions
    from bench_pipeline.config.project import Project

    asked = run_options(allow_incomplete=allow_incomplete, yes=yes, max_cost=max_cost)
    raise typer.Exit(retry_partitions(Project(project), benchmark, date, asked))
