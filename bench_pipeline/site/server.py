"""Serving the site on loopback: alone for `browse`, or beside Dagster for `ui`."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pandas  # noqa: F401 (Arrow would import it during the first page, and double its time.)
import uvicorn

from bench_pipeline.config.project import Project
from bench_pipeline.config.site import DEFAULT_PORT, HOST
from bench_pipeline.errors import InputError
from bench_pipeline.site.app import create_app


def listen(port: int, flag: str = "--port") -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used: {error.strerror}. Stop the program that is using it, "
            f"or pass another {flag}."
        ) from None


def listen_beside(dagster_port: int) -> socket.socket:
    """On the usual port if it is free. A `browse` that is up must not keep `ui` from starting."""
    with suppress(InputError):
        if dagster_port != DEFAULT_PORT:
            return listen(DEFAULT_PORT)
    return listen(0)


def address_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}"


def serve(project: Project, listener: socket.socket) -> None:
    """Until Ctrl-C."""
    with listener:
        _server(project).run([listener])


@contextmanager
def serving(project: Project, listener: socket.socket) -> Iterator[str]:
    """From another thread, while the block runs. It gives the site's address."""
    server = _server(project)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        thread.start()
        try:
            yield address_of(listener)
        finally:
            server.should_exit = True
            thread.join()


def _server(project: Project) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(project),
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
