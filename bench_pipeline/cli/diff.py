"""`diff`: what changed between two run dates, or differs between two benchmarks."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.options import BenchmarkArgument, JsonOption, ProjectOption
from bench_pipeline.errors import InputError
from bench_pipeline.wording import counted

if TYPE_CHECKING:
    from bench_pipeline.config.project import Project


def diff(
    benchmark: BenchmarkArgument,
    before: Annotated[
        str | None,
        typer.Argument(metavar="[DATE1]", help="The date to start from, or a second benchmark."),
    ] = None,
    after: Annotated[
        str | None, typer.Argument(metavar="[DATE2]", help="The later date to compare it with.")
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="K",
            help="List papers that entered or left the top K; by default each measure's k.",
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every topic and paper.")] = False,
    as_json: JsonOption = False,
    project: ProjectOption = Path(),
) -> None:
    """Show what changed between two run dates, and why.

    Gives each paired change with its interval, how much of it came from coverage and how much
    from ranking, the topics that rose and fell, and the gold papers that moved. For a system with
    a trace, it shows what each step had and lost on both dates. It sends nothing.

    With no date, it compares the last two that were scored. With one date, it compares that date's
    last replaced answers with its present ones. DATE@1 is the first version of a date that was
    replaced, DATE@2 the second, and so on.

    With a second benchmark in place of the dates, it pairs the newest runs of the two on the topics
    that they share, overall and by tag. NAME:DATE picks another run of either.
    """
    from bench_pipeline.cli.output import print_json
    from bench_pipeline.config.project import Project
    from bench_pipeline.graph import lake_of
    from bench_pipeline.pipeline.monitoring.drift import drift_between
    from bench_pipeline.pipeline.partition_run.status import last_replaced, stored_version
    from bench_pipeline.report.terminal.diff import drift_as_dict, drift_as_text

    here = Project(project)
    if before is None:
        before, after = _last_two_dates(here, benchmark)
    if before[:1].isalpha() or before.partition(":")[0] in here.spec_paths():
        if after is not None or top is not None:
            raise InputError(
                "DATE2 and --top cannot be used when comparing two benchmarks. Give a date with "
                f"its benchmark, as in {before.partition(':')[0]}:2025-03-01."
            )
        _diff_benchmarks(here, [benchmark, before], as_json)
        return
    first = second = stored_version(here, lake_of(here), benchmark, before)
    if after is not None:
        second = stored_version(here, lake_of(here), benchmark, after)
    elif "@" in before:
        second = first.lake.partition(benchmark, first.run_date)
    else:
        first = last_replaced(second)
    drift = drift_between(first, second, top)
    if as_json:
        print_json(drift_as_dict(drift))
    else:
        print(drift_as_text(drift, everything))


def _last_two_dates(project: "Project", benchmark: str) -> tuple[str, str]:
    from bench_pipeline.graph import lake_of
    from bench_pipeline.pipeline.partition_run.status import started_partitions

    started = started_partitions(project, lake_of(project), benchmark, None)
    days = [one.label for one in started if one.condition("metrics") == "current"]
    if not days[1:]:
        raise InputError(
            f"{benchmark} has scores for {counted(len(days), 'date')}, and it takes two. To see "
            "what a --refresh changed, give its date."
        )
    return days[-2], days[-1]


def _diff_benchmarks(project: "Project", named: list[str], as_json: bool) -> None:
    from bench_pipeline.cli.output import print_json
    from bench_pipeline.graph import lake_of
    from bench_pipeline.pipeline.monitoring.benchmark_pairs import pair_benchmarks
    from bench_pipeline.pipeline.partition_run.status import stored_partition
    from bench_pipeline.report.terminal.benchmark_pairs import pair_as_dict, pair_as_text

    first, second = (
        stored_partition(project, lake_of(project), name, day or None)
        for name, _, day in (one.partition(":") for one in named)
    )
    pair = pair_benchmarks(first, second)
    if as_json:
        print_json(pair_as_dict(pair))
    else:
        print(pair_as_text(pair))
