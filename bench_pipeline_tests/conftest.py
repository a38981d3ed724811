import gc
import ipaddress
import os
import socket

import pytest
from hypothesis import settings

import bench_pipeline_tests.overhead  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--split-cores", action="store_true", help="keep each worker on cores of its own"
    )


def pytest_configure(config):
    """Waking a thread on another core is slow in a virtual machine, and tests do so constantly."""
    worker = getattr(config, "workerinput", None)
    if worker and config.getoption("split_cores") and hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        number = int(worker["workerid"].removeprefix("gw"))
        os.sched_setaffinity(0, cores[number % len(cores) :: worker["workercount"]])


def pytest_sessionfinish():
    """One collection finds what a test left open. Pytest and Python would repeat it many times."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def sealed_environment(tmp_path_factory):
    """Keep the developer's keys, history and sources out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            ours = name.startswith("BENCH_PIPELINE_") and name != "BENCH_PIPELINE_SHARED"
            if ours or name.endswith("_API_KEY") or name == "DAGSTER_HOME":
                patch.delenv(name)
        patch.setenv("BENCH_PIPELINE_STATE", str(tmp_path_factory.mktemp("state")))
        patch.setenv("DAGSTER_DISABLE_TELEMETRY", "1")
        yield


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch, request):
    """Fail a test that would reach a real service, before any name is looked up."""
    if request.node.get_closest_marker("hub"):
        return
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **keywords):
        try:
            local = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
        except ValueError:
            local = False
        if not local:
            pytest.fail(f"a test tried to reach {host}")
        return look_up(host, *arguments, **keywords)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests take every kind up by its name, and this one needs an extra."""
    for item in items:
        if hasattr(item, "callspec") and item.callspec.params.get("kind") == "mcp":
            item.add_marker(pytest.mark.full)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("BENCH_TESTS_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure here: {report.longrepr}"
    return report


@pytest.fixture
def study(tmp_path):
    from bench_pipeline_tests.small_study import small_study

    with small_study(tmp_path) as made:
        yield made


@pytest.fixture
def two(tmp_path):
    from bench_pipeline_tests.two_files import TwoFiles

    return TwoFiles(tmp_path)


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    """A finished run of a project like `two`, to copy from."""
    from bench_pipeline_tests.two_files import TwoFiles

    return TwoFiles(tmp_path_factory.mktemp("two")).run()
