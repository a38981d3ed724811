import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline_tests.studies.projects import write


def load(root, name, **specs):
    write(root, {f"benchmarks/{stem}.yaml": text for stem, text in specs.items()})
    return Project(root).benchmark(name)


@pytest.mark.parametrize("name", ["cochrane", "trial"])
def test_own_keys_replace_a_built_ins_and_the_rest_stay(tmp_path, name):
    builtin = Project(tmp_path).benchmark("cochrane")
    spec = load(tmp_path, name, **{name: "extends: cochrane\nsystems: [pubmed]\nmax_cost: 25"})
    assert spec == builtin.model_copy(update={"systems": ["pubmed"], "max_cost": 25})


def test_each_path_stays_relative_to_the_spec_that_gave_it(tmp_path):
    builtin = Project(tmp_path).benchmark("starter-review")
    spec = load(tmp_path, "own", own="extends: starter-review\ngold: {path: mine.csv}")
    assert spec.corpus == builtin.corpus
    assert spec.gold.path == Project(tmp_path).specs / "mine.csv"


def test_a_base_may_extend_another_and_a_key_may_be_cleared(tmp_path):
    specs = {
        "scifact": "extends: scifact\ndepth: 7\ncutoff: 2020",
        "b": "extends: scifact\ncutoff:",
    }
    spec = load(tmp_path, "b", **specs)
    assert (spec.depth, spec.cutoff, spec.gold.source) == (7, None, "scifact")


@pytest.mark.parametrize(
    ("specs", "message"),
    [
        ({"a": "depth: 5\nextends: cochran"}, r"a\.yaml, line 2: .* Did you mean 'cochrane'"),
        ({"a": "extends: a"}, "extending 'a' leads back"),
        ({"a": "extends: b", "b": "extends: a"}, r"b\.yaml, line 1: extending 'a' leads back"),
        ({"a": "extends: scifact\ndepht: 5"}, r"a\.yaml, line 2: unknown key 'depht'"),
        ({"a": "extends: b", "b": "depth: 5"}, r"b\.yaml, line 1: `gold` is missing"),
    ],
)
def test_faults_name_the_file_and_line(tmp_path, specs, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, "a", **specs)
