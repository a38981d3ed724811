"""`plan`: what a run would cost, before it does."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import (
    BenchmarkArgument,
    DateOption,
    JsonOption,
    MaxCostOption,
    ProjectOption,
    SystemsOption,
)


def plan(
    benchmark: BenchmarkArgument,
    date: DateOption = None,
    systems: SystemsOption = None,
    refresh: Annotated[
        list[str] | None, typer.Option(metavar="SYSTEM", help="Plan to ask this system anew.")
    ] = None,
    max_cost: MaxCostOption = None,
    as_json: JsonOption = False,
    project: ProjectOption = Path(),
) -> None:
    """Show a run's requests, dollars and hours.

    It shows what `run` would do with the same flags. Requests whose replies are already in the
    journal cost nothing. It asks no search system and no look-up service, and needs no key.
    """
    from bench_pipeline.config.project import Project

    home = Project(project)
    # A spec that cannot be read is refused before the slow imports.
    home.benchmark(benchmark)

    from bench_pipeline.api.judge import planned_labels
    from bench_pipeline.api.run import run_options
    from bench_pipeline.cli.output import print_json, print_note, print_text, print_warnings
    from bench_pipeline.graph import lake_of
    from bench_pipeline.pipeline.partition_run.notices import carried_over
    from bench_pipeline.pipeline.partition_run.status import date_to_run
    from bench_pipeline.pipeline.partition_run.validation import check_spec
    from bench_pipeline.pipeline.planning import PlannedRun, make_plan
    from bench_pipeline.report.tables.grid import to_terminal
    from bench_pipeline.report.terminal.plan import plan_as_dict, plan_grid

    check_spec(home, benchmark)
    day = date_to_run(home, lake_of(home), benchmark, date)[0]
    asked = run_options(systems, refresh=refresh, max_cost=max_cost)
    partition = lake_of(home).partition(benchmark, day)
    for line in carried_over(home, partition, asked):
        print_note(line)
    run = PlannedRun(home, partition, asked)
    planned = make_plan(run, planned_labels(home, benchmark))
    if as_json:
        print_json(plan_as_dict(run, planned))
    else:
        print_text(to_terminal(plan_grid(run, planned)))
    print_warnings([f"`run` would stop here. {refusal}" for refusal in planned.refusals])
