"""`browse`: the lake as a small local site."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import ProjectOption
from bench_pipeline.config.site import DEFAULT_PORT, PORT_VARIABLE


def browse(
    port: Annotated[
        int,
        typer.Option(
            min=0,
            max=65535,
            envvar=PORT_VARIABLE,
            help="The port on 127.0.0.1; 0 picks a free one.",
        ),
    ] = DEFAULT_PORT,
    show: Annotated[bool, typer.Option("--open", help="Open it in a browser.")] = False,
    project: ProjectOption = Path(),
) -> None:
    """Serve the reports and every topic, side by side.

    The site has each benchmark's scores and trend, its reports, its topics sorted by where a system
    does worst, what each system returned, and a page for judging. Only this machine can reach it.
    """
    import threading
    import webbrowser

    from bench_pipeline.config.project import Project
    from bench_pipeline.site.server import address_of, listen, serve

    home, listener = Project(project), listen(port)
    print(f"Browse the results at {address_of(listener)} (Ctrl-C stops it).", flush=True)
    if show:
        # A browser in the terminal would otherwise wait for a server that waits for it.
        threading.Thread(target=webbrowser.open, args=[address_of(listener)], daemon=True).start()
    with suppress(KeyboardInterrupt):
        serve(home, listener)
