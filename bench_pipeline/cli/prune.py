"""`prune`: remove old or abandoned partitions."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import ProjectOption


def prune(
    benchmark: Annotated[
        str | None, typer.Argument(metavar="[BENCHMARK]", help="By default, every benchmark.")
    ] = None,
    keep_days: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Remove runs and gates over N days old."),
    ] = None,
    date: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Remove this run date.")
    ] = None,
    paid_replies: Annotated[
        bool, typer.Option("--paid-replies", help="Also remove the replies that were paid for.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what it would remove, and remove nothing.")
    ] = False,
    project: ProjectOption = Path(),
) -> None:
    """Remove old or abandoned partitions from the lake and from Dagster.

    With neither --keep-days nor --date, it removes only abandoned ones: past dates that never
    stored any answers. It never removes a spec's baseline, or a partition that is being run.

    \b
    bench-pipeline prune nightly --keep-days 90 --dry-run
    bench-pipeline prune nightly --date 2026-03-01
    """
    from bench_pipeline.cli.output import print_note, print_text
    from bench_pipeline.config.project import Project
    from bench_pipeline.errors import InputError
    from bench_pipeline.graph import lake_of
    from bench_pipeline.orchestration.launch import open_history
    from bench_pipeline.orchestration.pruning import delete_runs, runs_by_partition
    from bench_pipeline.pipeline.partition_run.dates import parse_run_date
    from bench_pipeline.pipeline.pruning import Choice, plan_pruning, remove
    from bench_pipeline.report.terminal.pruning import pruning_text
    from bench_pipeline.wording import counted

    if date is not None and keep_days is not None:
        raise InputError("--date and --keep-days cannot be used together. Give one of them.")
    if benchmark == "":
        raise InputError("The benchmark's name is empty. Leave it out to prune every benchmark.")
    home = Project(project)
    if not home.data.is_dir():
        raise InputError(f"{home.root} has no data/ to prune. Give --project the folder that does.")
    day = None if date is None else parse_run_date(date)
    with open_history(home) as instance:
        runs = runs_by_partition(instance)
        running = {key: not all(run.is_finished for run in own) for key, own in runs.items()}
        choice = Choice(benchmark, keep_days, day, paid_replies)
        pruning = plan_pruning(home, lake_of(home), choice, running)
        print_text(pruning_text(pruning, choice))
        if day and not pruning.removals:
            raise InputError(
                f"Nothing of {day} can be removed. `bench-pipeline list` shows the dates."
            )
        if dry_run or not pruning.removals:
            print_note("Nothing was removed.")
            return
        for removal in pruning.removals:
            remove(removal)
        gone = [one.partition for one in pruning.removals if one.partition]
        dead = [run for one in gone for run in runs.get((one.benchmark, one.run_date), ())]
        delete_runs(instance, dead)
    print_note(f"Removed them, and {counted(len(dead), 'run')} from Dagster's history.")
