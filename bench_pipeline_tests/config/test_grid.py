import json

import pytest
import yaml

from bench_pipeline import InputError
from bench_pipeline.config.project import Project
from bench_pipeline.report.compose import compose
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.report.runs import DAY, write_rows


def project_with(root, **systems):
    (root / "data").mkdir(exist_ok=True)
    (root / "data/systems.yaml").write_text(yaml.safe_dump({"systems": systems}, sort_keys=False))
    return Project(root)


def test_a_grid_makes_every_combination_over_the_fixed_options(tmp_path):
    options = {"body": {"q": "x", "k": 0}}
    grid = {"body.k": [1, 0.5], "prompt": ["a b", "c"]}
    project = project_with(tmp_path, e={"kind": "http", "options": options, "grid": grid})
    names = [f"e.k-{k}.prompt-no{n}" for k in (1, 0.5) for n in (1, 2)]
    assert project.configurations(["bm25", "e"]) == ["bm25", *names]
    assert project.system(names[2]).options == {"body": {"q": "x", "k": 0.5}, "prompt": "a b"}
    with pytest.raises(InputError, match="'e' stands for several systems"):
        project.system("e")


@pytest.mark.parametrize(
    ("grid", "remedy"),
    [
        ({key: list(range(100)) for key in "abcde"}, "10,000,000,000 configurations"),
        ({"a": [1, 1]}, "a value of `a` twice"),
        ({"a": []}, "at least 1"),
        ({"a": [7]}, "'e.a-7', which is taken"),
        ({"fixed.b": [1]}, "an option that has no keys"),
        ({"a" * 80: [1]}, "over 80 characters"),
    ],
)
def test_a_bad_grid_gets_its_remedy(tmp_path, grid, remedy):
    own = {"kind": "bm25", "options": {"fixed": 1}, "grid": grid}
    with pytest.raises(InputError, match=remedy):
        project_with(tmp_path, **{"e": own, "e.a-7": {"kind": "bm25"}}).configurations(["e"])


def test_a_grid_of_run_files_is_told_how_to_sweep_them(tmp_path):
    runs = {"kind": "file", "grid": {"path": ["a.trec", "b.trec"]}}
    with pytest.raises(InputError, match="an entry of its own with `sweep: e`"):
        project_with(tmp_path, e=runs).configurations(["e"])


def test_plan_adds_up_the_cost_of_every_configuration(study):
    systems = yaml.safe_load((study.root / "data/systems.yaml").read_text())["systems"]
    grid = {"mode": ["sparse", "hybrid"], "cross_rerank": [True, False]}
    project_with(study.root, engine=systems["engine"] | {"price": 0.25, "grid": grid})
    study.configure(coverage=False)
    plan = json.loads(study.bench("plan", "small", "--json").stdout)
    assert plan["dollars"] == 4 * 3 * 0.25
    assert not study.engine.answered
    study.chain(until="hits")
    assert len({(one.json["mode"], one.json["cross_rerank"]) for one in study.searches()}) == 4
    assert len(study.searches()) == 4 * 3


def sweep_project(root, **keys):
    """Paper n has the word of topic n in its title, and for 4 of the 12 in its abstract too."""
    folder = root / "data/benchmarks"
    papers = [
        {"id": f"d{n}", "title": f"w{n}", "abstract": f"on w{n}" * (n < 4)} for n in range(12)
    ]
    write_rows(folder / "corpus.csv", papers)
    gold = [{"topic": f"t{n}", "query": f"w{n}", "id": f"d{n}"} for n in range(12)]
    write_rows(folder / "gold.csv", gold)
    spec = {"gold": {"path": "gold.csv"}, "corpus": {"path": "corpus.csv"}, "resolve": False}
    spec |= {"systems": ["words"], "measures": ["RR"], **keys}
    (folder / "study.yaml").write_text(yaml.safe_dump(spec))
    grid = {"fields": [["abstract"], ["title"]]}
    return project_with(root, words={"kind": "bm25", "grid": grid})


def swept(root, **keys):
    project = sweep_project(root, **keys)
    return StoredRun(project, run_chain(project, "study", DAY, yes=True))


def sampled(root, **sample):
    partition = run_chain(sweep_project(root, sample=sample), "study", DAY, until="gold", yes=True)
    return partition.read("topics")["topic"].to_pylist()


def test_the_report_ranks_the_configurations_and_gives_both_scores(tmp_path):
    run = swept(tmp_path)
    assert [(row["system"], row["value"]) for row in run.scores.sweeps] == [
        ("words.fields-title", 1),
        ("words.fields-abstract", 1 / 3),
    ]
    document = compose(run)
    assert "words.fields-title is best on RR with 1.0000" in " ".join(document.finding)
    assert "picking the best scores 1.0000" in " ".join(document.finding)
    assert "Configurations" in [section.title for section in document.sections]


def test_a_wording_for_the_sweep_goes_to_each_configuration(tmp_path):
    run = swept(tmp_path, topics=[{"id": "t0", "wordings": {"words": ["w1"]}}])
    assert [row["value"] for row in run.scores.sweeps] == [0, 0]


def test_a_sample_that_skips_another_shares_no_topic_with_it(tmp_path):
    first = sampled(tmp_path / "a", topics=5)
    rest = sampled(tmp_path / "b", topics=100, skip=5)
    assert sorted([*first, *rest]) == sorted(f"t{n}" for n in range(12))
    with pytest.raises(InputError, match="leaves none of the 12 topics"):
        sampled(tmp_path / "c", topics=1, skip=12)
