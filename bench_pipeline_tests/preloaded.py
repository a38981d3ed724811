"""What the fork server imports, so that the commands that it starts need not."""

import gc
import importlib

import bench_pipeline_tests.overhead  # noqa: F401

for name in (
    "bench_pipeline.cli",
    "bench_pipeline.cli.running",
    "bench_pipeline.api.gate",
    "bench_pipeline.api.score",
    "bench_pipeline.orchestration.launch",
    "bench_pipeline_tests.commands",
):
    importlib.import_module(name)
gc.freeze()
