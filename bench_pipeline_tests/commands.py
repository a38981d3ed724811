"""Run the command as a user does, in a process with its own folder, environment and streams."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = [sys.executable, "-m", "bench_pipeline"]

# Most of a command's time is imports, which a fork server makes once. Windows has none.
_PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
_PROCESSES.set_forkserver_preload(["bench_pipeline_tests.preloaded"])


def bench(*arguments, cwd=None, env=None, status=0, timeout=500):
    """With a PYTHON... variable in `env`, which is read at start-up, it gets a new interpreter."""
    start = _in_a_new_interpreter if any(n.startswith("PYTHON") for n in env or ()) else _forked
    environment = {**os.environ, "PYTHONUTF8": "1", **(env or {})}
    done = start(list(map(str, arguments)), cwd or Path.cwd(), environment, timeout)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def _in_a_new_interpreter(arguments, cwd, environment, timeout):
    return subprocess.run(
        [*COMMAND, *arguments],
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )


def _forked(arguments, cwd, environment, timeout):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = _PROCESSES.Process(target=_main, args=(arguments, cwd, environment, streams))
        process.start()
        try:
            process.join(timeout)
            if process.is_alive():
                raise subprocess.TimeoutExpired(arguments, timeout)
        finally:
            if process.is_alive():
                process.kill()
        printed = (path.read_text(encoding="utf-8") for path in streams)
        return subprocess.CompletedProcess(arguments, process.exitcode, *printed)


def _main(arguments, cwd, environment, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for stream, path in zip((sys.stdout, sys.stderr), streams, strict=True):
        with path.open("wb") as file:
            os.dup2(file.fileno(), stream.fileno())
        stream.reconfigure(encoding="utf-8")
    sys.argv[1:] = arguments
    runpy.run_module("bench_pipeline", run_name="__main__")
