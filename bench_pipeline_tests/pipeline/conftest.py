"""Projects that many tests start from, each made once and then copied, and shorter waits."""

import shutil
from contextlib import ExitStack
from functools import cache

import pytest

from bench_pipeline_tests.small_study import SmallStudy, days_ago, small_study
from bench_pipeline_tests.stand_ins import made_up
from bench_pipeline_tests.two_files import TwoFiles


@pytest.fixture(scope="package")
def original_study(tmp_path_factory):
    with ExitStack() as engines:

        @cache
        def after(prepare):
            study = engines.enter_context(small_study(tmp_path_factory.mktemp("original")))
            prepare(study)
            return study, list(study.engine.requests)

        yield after


@pytest.fixture
def study_after(original_study, tmp_path):
    """Gives `study` as a function leaves it, which may change the project but not the library.

    An engine's address is part of its settings, so the copies take turns with one engine.
    """

    def copy(prepare):
        original, requests = original_study(prepare)
        engine = original.engine
        engine.library, engine.intercept = made_up(len(original.records)), None
        engine.requests[:] = requests
        study = SmallStudy(tmp_path, engine, engine.library, original.topics)
        study.spec = dict(original.spec)
        shutil.copytree(original.root, tmp_path, dirs_exist_ok=True)
        return study

    return copy


def _run_today(study):
    study.chain()


def _run_two_days_ago(study):
    study.chain(days_ago(2))


@pytest.fixture
def finished_today(study_after):
    return study_after(_run_today)


@pytest.fixture
def finished_two_days_ago(study_after):
    return study_after(_run_two_days_ago)


@pytest.fixture(scope="package")
def original_two(tmp_path_factory):
    two = TwoFiles(tmp_path_factory.mktemp("original"))
    two.chain(["comparisons", "losses"])
    return two.root


@pytest.fixture
def scored_two(two, original_two):
    """`two`, with today's run begun and stopped short of the judgments and the report."""
    two.copy_from(original_two)
    return two


@pytest.fixture
def short_waits(monkeypatch):
    """For stand-ins that refuse by count or by depth, and not by the clock."""
    monkeypatch.setattr("bench_pipeline.net.retry_policy.LONGEST_FIRST_WAIT", 0.001)
    monkeypatch.setattr("bench_pipeline.systems.vendors.machine_library.SHORTEST_WINDOW", 0)
