"""A project of two run files, with room for judgments."""

import csv
import json
import shutil

import yaml
from typer.testing import CliRunner

from bench_pipeline.cli import app
from bench_pipeline.config.project import Project
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.report.runs import BEFORE_REPORT
from bench_pipeline_tests.small_study import days_ago


class TwoFiles:
    """In each topic `a` returns PMIDs n1, n2, n3 and `b` n3, n4, n1. The gold is n1."""

    def __init__(self, root, topics=2):
        self.root, self.specs = root, root / "data/benchmarks"
        self.specs.mkdir(parents=True)
        self.judged, self.topics = self.specs / "judged.csv", range(1, topics + 1)
        self.write("gold.csv", "topic,query,pmid", *(f"t{n},Ask {n},{n}1" for n in self.topics))
        for system, ends in {"a": "123", "b": "341"}.items():
            rows = (f"t{n},{n}{end},Paper {n}{end}" for n in self.topics for end in ends)
            self.write(f"{system}.csv", "topic,pmid,title", *rows)
        systems = {name: {"kind": "file", "path": f"benchmarks/{name}.csv"} for name in "ab"}
        (root / "data/systems.yaml").write_text(json.dumps({"systems": systems}))
        self.spec = {}
        self.configure(gold={"path": "gold.csv"}, systems=["a", "b"], resolve=False)
        self.configure(measures=["P@2", "R@2"], judgments="judged.csv", judging={"top": 2})

    def configure(self, **keys):
        self.spec = {key: one for key, one in (self.spec | keys).items() if one is not None}
        (self.specs / "two.yaml").write_text(yaml.safe_dump(self.spec))

    def write(self, name, *lines):
        (self.specs / name).write_text("\n".join(lines) + "\n", encoding="utf-8")

    def chain(self, until, day=0):
        return run_chain(Project(self.root), "two", days_ago(day), until=until, yes=True)

    def run(self, day=0):
        return StoredRun(Project(self.root), self.chain("report", day))

    def scored(self):
        """With every table, and without the report's files."""
        return StoredRun(Project(self.root), self.chain(BEFORE_REPORT))

    def copy_from(self, root):
        """Take the run of another project like this one."""
        shutil.copytree(root, self.root, dirs_exist_ok=True)

    def command(self, name, *arguments):
        words = [name, "two", *map(str, arguments), "--project", str(self.root)]
        return CliRunner().invoke(app, words, catch_exceptions=False).output

    def rows(self, path=None):
        with (path or self.judged).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
