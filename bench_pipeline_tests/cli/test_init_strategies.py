import pytest

from bench_pipeline.cli.init_request import InitRequest
from bench_pipeline.cli.init_spec import create_spec
from bench_pipeline.cli.init_strategies import strategies_from_flags
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.stand_ins import PubMed, made_up, write_systems
from bench_pipeline_tests.studies.projects import means, rows

FILES = {
    "gold.csv": "pmid\n1005\n1001\n",
    "v1.txt": "1 zinc.ti.\n2 trial.tw.\n3 1 and 2\n",
    "v2.txt": "zinc[ti] OR typhoid[ti]",
    "bad.txt": "1 zinc.ti.\n2 1 and 3\n",
}


@pytest.fixture
def init(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    def init(*flags, queries=()):
        given = strategies_from_flags(flags, bool(queries))
        gold = tmp_path / "gold.csv"
        said = create_spec(
            Project(tmp_path), InitRequest("r", gold, queries=queries, strategies=given)
        )
        return "\n".join(said)

    with PubMed(made_up(20)) as pubmed:
        write_systems(tmp_path, {"pubmed": pubmed, "europe-pmc": pubmed}, [pubmed])
        yield init


def scored(root):
    return run_chain(Project(root), "r", today(), until="metrics")


def test_a_strategy_needs_no_yaml(init, tmp_path):
    said = init("v1.txt")
    assert "Read 3 lines in the syntax of Ovid" in said
    assert "Not translated exactly: line 2." in said
    scores = means(scored(tmp_path), "pubmed")
    assert (scores["SetR"], scores["SetP"]) == (1 / 2, 1 / 4)


def test_two_versions_become_two_systems(init, tmp_path):
    init("old=v1.txt", "v2.txt")
    (change,) = rows(scored(tmp_path), "strategy_changes")
    assert (change["rival"], change["system"], change["gained"]) == ("old", "v2", ["pmid:1001"])


def test_a_strategy_beside_plain_queries_is_a_set_of_its_own(init, tmp_path):
    init("v2.txt", queries=["trial"])
    made = scored(tmp_path)
    assert (means(made, "v2")["SetP"], means(made, "pubmed")["R@100"]) == (2 / 8, 1)


@pytest.mark.parametrize(
    ("flags", "said"),
    [(["bad.txt"], r"bad\.txt, line 2 "), (["v1.txt"] * 2, "Name them"), (["no.txt"], r"no\.txt")],
)
def test_nothing_is_written_for_what_cannot_be_run(init, tmp_path, flags, said):
    with pytest.raises(InputError, match=said):
        init(*flags)
    assert not (tmp_path / "data/benchmarks").exists()
