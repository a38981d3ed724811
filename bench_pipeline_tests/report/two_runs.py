"""Quicker ways than `TwoFiles.run` to a run of that project."""

import shutil

from bench_pipeline.config.project import Project
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.report.runs import BEFORE_REPORT
from bench_pipeline_tests.small_study import days_ago


def run_until(two, stage):
    return run_chain(Project(two.root), "two", days_ago(0), until=stage, yes=True)


def scored_run(two):
    """With every table, and without the report's files."""
    return StoredRun(Project(two.root), run_until(two, BEFORE_REPORT))


def copy_run(run, two):
    """Give `two` the run of another project like it."""
    shutil.copytree(run.project.root, two.root, dirs_exist_ok=True)
