import json
import re

import jsonschema
import pytest
import yaml

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.fields import BUILTIN
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemsFile
from bench_pipeline.config.yaml_file import load_model
from bench_pipeline.graph import lake_of
from bench_pipeline.lake.views import query_lake
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.manual.pages import PAGES, blocks
from scripts import ROOT
from scripts.references import generated_files


def test_generated_files_are_current():
    for name, content in generated_files().items():
        assert (ROOT / name).read_text(encoding="utf-8") == content, f"{name}: run `make docs`"


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("benchmark", sorted((BUILTIN / "benchmarks").glob("*.yaml"))),
        ("systems", [BUILTIN / "systems.yaml", ROOT / "data/systems.yaml"]),
        ("golden", [BUILTIN / "starter/questions.yaml"]),
    ],
)
def test_the_json_schemas_take_our_files_and_refuse_others(name, files):
    validator = jsonschema.Draft202012Validator(json.loads(bench("schema", name).stdout))
    assert files
    for path in files:
        as_an_editor_reads_it = json.dumps(yaml.safe_load(path.read_bytes()), default=str)
        validator.validate(json.loads(as_an_editor_reads_it))
    assert not validator.is_valid({"sistems": 1})


def test_the_examples_of_specs_load(tmp_path):
    *benchmarks, systems = blocks("docs/specs.md", "yaml")
    project = Project(tmp_path)
    project.specs.mkdir(parents=True)
    for number, text in enumerate(benchmarks):
        (project.specs / f"example{number}.yaml").write_text(text, encoding="utf-8")
        assert isinstance(project.benchmark(f"example{number}"), Benchmark)
    (tmp_path / "systems.yaml").write_text(systems, encoding="utf-8")
    assert load_model(SystemsFile, tmp_path / "systems.yaml").systems


def test_the_useful_queries_find_rows(study):
    study.configure(measures=["R@20"])
    study.drop([1])
    study.library.script("question q2", [study.records[1]] * 2)
    study.chain()
    queries = blocks("docs/tables.md", "sql")
    assert len(queries) == 4
    for query in queries:
        assert len(query_lake(lake_of(study.project), query)[0]), query


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []
