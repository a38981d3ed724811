"""Small finished runs, and ways to read what is made of them."""

import csv
import json
from datetime import date
from html.parser import HTMLParser

import openpyxl
import yaml

from bench_pipeline.config.project import Project
from bench_pipeline.graph import GRAPH
from bench_pipeline.report.export.folder import write_export
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.stand_ins import write_systems

DAY = date(2025, 3, 1)
BEFORE_REPORT = GRAPH.ancestors["report"]
HOSTILE = (
    '</text><script>alert(1)</script><img src=x onerror=alert(2)> "|" **b** [a](javascript:c) '
    r"\input{d} {{ 7 }}"
)


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)


def write_study(root, gold, runs=None, *, services=None, **spec):
    """`gold` is rows, or a source; `runs` has each system's lists by topic, of PMIDs or rows."""
    (root / "data/benchmarks").mkdir(parents=True, exist_ok=True)
    if isinstance(gold, list):
        write_rows(root / "data/benchmarks/gold.csv", gold)
        gold = {"path": "gold.csv"}
    systems = dict(services or {})
    for name, lists in (runs or {}).items():
        hits = [
            {"topic": topic, "rank": rank, **(hit if isinstance(hit, dict) else {"pmid": hit})}
            for topic, listed in lists.items()
            for rank, hit in enumerate(listed, start=1)
        ]
        write_rows(root / f"data/runs/{name}.csv", hits)
        systems[name] = {"kind": "file", "path": f"runs/{name}.csv"}
    write_systems(root, systems)
    spec = {"gold": gold, "systems": list(systems), "resolve": False} | spec
    (root / "data/benchmarks/study.yaml").write_text(yaml.safe_dump(spec), encoding="utf-8")


def finished(root, gold, runs=None, *, day=DAY, allow_incomplete=False, until="report", **study):
    write_study(root, gold, runs, **study)
    project, options = Project(root), {"allow_incomplete": allow_incomplete, "yes": True}
    return StoredRun(project, run_chain(project, "study", day, until=until, **options))


def scored(root, gold, runs=None, **study):
    """With every table, and without the report's files."""
    return finished(root, gold, runs, until=BEFORE_REPORT, **study)


def one_paper_each(topics):
    return [{"topic": f"t{n}", "query": f"question {n}", "pmid": 1} for n in range(topics)]


def finding_it(topics, found):
    """Lists that have the gold paper first in these topics, and nowhere in the rest."""
    return {f"t{n}": [1 if n in found else 2] for n in range(topics)}


def hostile_run(root):
    """Markup in every text that a user or a service can supply."""
    topic = f"topic {HOSTILE}"
    gold = [
        {"topic": topic, "doi": '10.1000/a"><b>', "title": f"paper {HOSTILE}", "study": "@x"},
        {
            "topic": topic,
            "title": "=SUM(1)\x1b]0;x\x07\nER  - \nTY  - JOUR",
            "url": "javascript:alert(3)",
        },
        {"topic": "plain", "id": "javascript:alert(4)", "title": "Café"},
    ]
    queries = [f"query {HOSTILE}", "=SUM(2)"]
    figure = {"system": HOSTILE, "measure": HOSTILE, "value": 1, "group": HOSTILE}
    return finished(
        root,
        gold,
        {"a_b": {f"{topic}:1": [{"title": f"hit {HOSTILE}"}], "plain": [5]}},
        topics=[
            {"id": topic, "title": HOSTILE, "queries": queries, "tags": {"x": f"tag {HOSTILE}"}},
            {"id": "plain", "queries": ["plain"], "tags": {"x": "y"}},
        ],
        published=[{"source": f"source {HOSTILE}", "note": HOSTILE, "figures": [figure]}],
        **{key: f"{key} {HOSTILE}" for key in ("title", "description", "credit")},
    )


def report_path(run, name="report.html"):
    return run.project.reports / run.benchmark / str(run.run_date) / name


def report_text(run, name="report.md"):
    return report_path(run, name).read_text(encoding="utf-8")


def exported(run, folder):
    write_export(PublicRun(run.project, run.partition), folder)
    return folder


def texts_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): _text_of(path) for path in files}


def _text_of(path):
    if path.suffix != ".xlsx":
        return path.read_text(encoding="utf-8")
    rows = (row for sheet in openpyxl.load_workbook(path) for row in sheet.values)
    return "\n".join(str(cell) for row in rows for cell in row if cell is not None)


def json_in(folder, name):
    return json.loads((folder / name).read_bytes())


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [found[attribute] for _, found in self.tags if attribute in found]
