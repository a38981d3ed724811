"""`explain`: where gold was lost, and what came back in its place."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import BenchmarkArgument, DateOption, JsonOption, ProjectOption


def explain(
    benchmark: BenchmarkArgument,
    topic: Annotated[
        str | None, typer.Argument(metavar="[TOPIC]", help="A topic's id, to see it alone.")
    ] = None,
    date: DateOption = None,
    top: Annotated[
        int, typer.Option(min=1, metavar="K", help="With a topic, how many results to show.")
    ] = 10,
    as_json: JsonOption = False,
    project: ProjectOption = Path(),
) -> None:
    """Show where gold was lost, or one topic side by side.

    For a system with a `trace` it gives the papers that each inner step lost and rescued. For a
    Boolean strategy it gives what each line finds, and the line that lost each paper. With a
    topic it gives the query, each system's top results, and each gold paper's rank on every system
    and step. It reads the newest scored date, or --date, and sends nothing.
    """
    from bench_pipeline.cli.output import print_json, print_text, print_warnings
    from bench_pipeline.config.project import Project
    from bench_pipeline.graph import lake_of
    from bench_pipeline.pipeline.partition_run.status import stored_partition
    from bench_pipeline.report.stored_run import StoredRun
    from bench_pipeline.report.terminal import explain as shown
    from bench_pipeline.report.topic_view import topic_view

    home = Project(project)
    run = StoredRun(home, stored_partition(home, lake_of(home), benchmark, date))
    view = None if topic is None else topic_view(run, topic, top)
    if as_json:
        print_json(shown.explanation_as_dict(run, view))
    else:
        print_text(shown.topic_as_text(run, view) if view else shown.funnel_as_text(run))
    print_warnings(shown.trace_warnings(run))
