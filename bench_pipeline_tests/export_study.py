"""One gold list against one unranked export, through the pipeline."""

import yaml

from bench_pipeline.config.project import Project
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline_tests.api.files import write
from bench_pipeline_tests.chain import run_chain


def pipeline(
    root, gold, export, export_name="export.csv", until=("match_review", "metrics"), **keys
):
    specs = root / "data/benchmarks"
    specs.mkdir(parents=True)
    files = write(specs / "gold.csv", gold), write(root / "data" / export_name, export)
    system = {"kind": "file", "path": export_name, "ranked": False}
    write(root / "data/systems.yaml", yaml.safe_dump({"systems": {"export": system}}))
    spec = {"gold": {"path": "gold.csv"}, "topics": [{"id": "1", "queries": ["q"]}]}
    spec |= {"systems": ["export"], "measures": ["SetR", "SetP"], "resolve": False}
    write(specs / "b.yaml", yaml.safe_dump(spec | keys))
    return run_chain(Project(root), "b", today(), until=until), files


def values_of(partition):
    found = {row["measure"]: row["value"] for row in partition.read("metrics").to_pylist()}
    return [found["SetR"], found["SetP"]]


def warnings_of(partition):
    stages = ("resolved_gold", "ranked_hits", "pool", "match_review")
    return " ".join(text for stage in stages for text in partition.record(stage).warnings)
