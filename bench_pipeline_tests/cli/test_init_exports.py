from datetime import date

import pytest

from bench_pipeline.cli.init_exports import exports_from_flags
from bench_pipeline.cli.init_request import InitRequest
from bench_pipeline.cli.init_spec import create_spec
from bench_pipeline.config.project import Project
from bench_pipeline_tests.formats.writing import refusal, write


def init(folder, *exports, name="mine", gold="pmid\n1\n", platforms=(), searched=(), **more):
    for file in ("a.csv", "b, #2.csv"):
        write(folder, f"pmid,title\n{len(file)},Zinc\n", file)
    flags = [export.replace("=", f"={folder}/") for export in exports]
    given = exports_from_flags(flags, platforms, searched)
    path = write(folder, gold, "gold.csv")
    return "\n".join(create_spec(Project(folder), InitRequest(name, path, exports=given, **more)))


def test_a_repeated_name_is_one_database_in_batches(tmp_path):
    about = {"platforms": ["no=Ovid: new"], "searched": ["007=2020-01-02", "14/02/2018"]}
    said = init(tmp_path, "no=a.csv", "007=a.csv", "no=b, #2.csv", **about)
    assert "Read 2 records of no from 2 files" in said
    assert "no queries yet" not in said
    project = Project(tmp_path)
    assert project.benchmark("mine").systems == ["no", "007"]
    one = project.system("no")
    assert [path.resolve() for path in one.path] == [tmp_path / "a.csv", tmp_path / "b, #2.csv"]
    assert (one.ranked, one.platform, one.searched) == (False, "Ovid: new", date(2018, 2, 14))
    assert project.system("007").searched == date(2020, 1, 2)


@pytest.mark.parametrize(
    "before",
    [
        "# mine\nsystems: {}\n#  old: {kind: exa}\n",
        "# mine\nmax_cost_30_days: 3",
        "systems:  # mine\n    old:\n        kind: exa\nmax_cost_30_days: 3\n",
        "systems: {old: {kind: exa}}  # mine\n",
    ],
)
def test_what_systems_yaml_held_is_kept(tmp_path, before):
    path = write(tmp_path, before, "data/systems.yaml")
    then = Project(tmp_path).systems_file
    init(tmp_path, "embase=a.csv")
    now = Project(tmp_path).systems_file
    assert now.systems.pop("embase").kind == "file"
    assert now == then
    assert "# mine" in path.read_text(encoding="utf-8")


def test_a_name_that_means_another_system_is_not_taken_over(tmp_path):
    init(tmp_path, "embase=a.csv", "medline=a.csv")
    said = init(tmp_path, "embase=b, #2.csv", "medline=a.csv", "pubmed=a.csv", name="next")
    assert "It is called next-embase" in said
    project = Project(tmp_path)
    assert project.benchmark("next").systems == ["next-embase", "medline", "next-pubmed"]
    assert (project.system("embase").path.name, project.system("pubmed").kind) == (
        "a.csv",
        "pubmed",
    )


@pytest.mark.parametrize(
    ("export", "options", "said"),
    [
        ("a.csv", {}, "write SYSTEM=FILE"),
        ("web of science=a.csv", {}, "cannot be a name"),
        ("embase=aa.csv", {}, "Did you mean 'a.csv'"),
        ("embase=a.csv", {"platforms": ["embas=Ovid"]}, "Did you mean 'embase'"),
        ("embase=a.csv", {"searched": ["2018"]}, "takes a day"),
        ("embase=a.csv", {"gold": "topic,pmid\na,1\nb,2\n"}, "does not say which"),
    ],
)
def test_a_bad_export_writes_nothing(tmp_path, export, options, said):
    assert said in refusal(lambda: init(tmp_path, export, **options))
    assert not (tmp_path / "data").exists()


def test_a_cutoff_is_said_to_leave_an_export_whole(tmp_path):
    assert "The cutoff" not in init(tmp_path, "embase=a.csv")
    said = init(tmp_path, "embase=a.csv", name="dated", cutoff=2018)
    assert "The cutoff removes no record from an export." in said
    assert Project(tmp_path).benchmark("dated").cutoff_by == "entry"
