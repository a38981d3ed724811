"""The long-running Dagster programs that `ui` and `worker` start."""

import logging
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

from bench_pipeline.config.project import Project
from bench_pipeline.config.site import HOST
from bench_pipeline.errors import InputError
from bench_pipeline.net.pacing import REDIS_VARIABLE
from bench_pipeline.orchestration.broken_specs import broken_systems
from bench_pipeline.orchestration.distributed import configured_executor, require_distributed
from bench_pipeline.orchestration.home import dagster_environment
from bench_pipeline.orchestration.launch import open_history
from bench_pipeline.orchestration.origin import LOCATION

_log = logging.getLogger(__name__)


def serve_ui(project: Project, port: int) -> int:
    configured_executor(project)
    with socket.socket() as probe:
        if probe.connect_ex((HOST, port)) == 0:
            raise InputError(f"Port {port} is in use. Stop what has it, or pass another --port.")
    with open_history(project):
        pass
    if fault := broken_systems(project):
        _log.warning(f"No benchmark can be run. {fault}")
    for name, problem in project.broken_specs().items():
        _log.warning(f"Benchmark '{name}' cannot be run. {problem}")
    _log.info(f"Dagster will be at http://{HOST}:{port} in a moment. Ctrl-C stops it.")
    code = ["--module-name", LOCATION]
    serve = ["--host", HOST, "--port", str(port), "--log-level", "warning"]
    # It advises a program that this project does not use.
    quiet = {"PYTHONWARNINGS": os.getenv("PYTHONWARNINGS", "ignore:Function `dev_command`")}
    return _run(["dagster", "dev", *code, *serve], project, quiet)


def serve_worker(project: Project, name: str, concurrency: int) -> int:
    require_distributed(project)
    address = project.environment[REDIS_VARIABLE]
    worker = ["worker", "--queues", "dagster", "--hostname", f"{name}@%h", "--loglevel", "warning"]
    return _run(
        [
            "celery",
            "--app",
            "dagster_celery.app",
            *worker,
            "--concurrency",
            str(concurrency),
            # Or a stage waits for hours behind a busy worker, while another has nothing to do.
            "--disable-prefetch",
        ],
        project,
        {"CELERY_BROKER_URL": address, "CELERY_RESULT_BACKEND": address},
    )


def _run(arguments: list[str], project: Project, variables: dict[str, str]) -> int:
    with dagster_environment(project) as environment:
        return _wait_for(arguments, project, environment | variables)


def _wait_for(arguments: list[str], project: Project, environment: dict[str, str]) -> int:
    """Pass a request to stop on to the program, and wait while it shuts down in good order."""
    # Its helpers are found by name, also where the environment was never activated.
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.getenv("PATH", "")])
    running: list[subprocess.Popen[bytes]] = []

    def stop(*_: object) -> None:
        for process in running:
            process.terminate()

    # Set first: a program started with `&` would otherwise inherit an ignored SIGINT.
    for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        signal.signal(number, stop)
    command = [sys.executable, "-m", *arguments]
    running.append(subprocess.Popen(command, cwd=project.root, env=environment))
    return running[0].wait()
