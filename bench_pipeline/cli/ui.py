"""`ui` and `worker`: the Dagster programs that keep running."""

import os
from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import ProjectOption
from bench_pipeline.config.site import DEFAULT_PORT, PORT_VARIABLE


def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
    browse_port: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=65535,
            envvar=PORT_VARIABLE,
            help=f"The port of `browse`; by default {DEFAULT_PORT}, or else any that is free.",
        ),
    ] = None,
    project: ProjectOption = Path(),
) -> None:
    """Open the Dagster UI, with the daemon that runs schedules, and the site of `browse`.

    It shows the runs of `run` and `retry` too. Schedules and alerts work only while it is up.
    """
    from bench_pipeline.cli.output import print_note
    from bench_pipeline.config.project import Project
    from bench_pipeline.orchestration.processes import serve_ui
    from bench_pipeline.site.server import listen, listen_beside, serving

    home = Project(project)
    listener = listen(browse_port, "--browse-port") if browse_port else listen_beside(port)
    # Dagster's processes inherit it, and link each report to this site.
    os.environ[PORT_VARIABLE] = str(listener.getsockname()[1])
    with serving(home, listener) as address:
        print_note(f"Reports and topics are at {address}")
        raise typer.Exit(1 if serve_ui(home, port) else 0)


def worker(
    name: Annotated[str, typer.Option(help="A name, unique on this machine.")] = "worker",
    concurrency: Annotated[int, typer.Option(min=1, help="Stages to run at once.")] = 1,
    project: ProjectOption = Path(),
) -> None:
    """Run stages for a UI on another machine.

    Needs the `distributed` extra, a shared project folder, BENCH_PIPELINE_REDIS_URL and
    BENCH_PIPELINE_POSTGRES_URL.
    """
    from bench_pipeline.config.project import Project
    from bench_pipeline.orchestration.processes import serve_worker

    raise typer.Exit(1 if serve_worker(Project(project), name, concurrency) else 0)
