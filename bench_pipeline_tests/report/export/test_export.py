import random
import re
import shlex
import statistics

import pytest
import pytrec_eval
import rispy
import yaml

import bench_pipeline
from bench_pipeline.errors import InputError
from bench_pipeline.formats.gold import read_gold
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.report.runs import (
    exported,
    finding_it,
    finished,
    json_in,
    one_paper_each,
    scored,
    texts_in,
    write_rows,
)
from bench_pipeline_tests.stand_ins import Engine, Reply, made_up
from bench_pipeline_tests.two_files import TwoFiles

TREC_EVAL_NAMES = {
    "R@10": "recall_10",
    "P@5": "P_5",
    "nDCG@10": "ndcg_cut_10",
    "RR": "recip_rank",
    "AP": "map",
}


def paper(number, *kinds):
    known = {"pmid": number, "doi": f"10.1000/a#{number}", "title": f"Trial number {number}"}
    return {kind: known[kind] for kind in kinds}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Ids with spaces, grades, a paper under two names, and topics with no gold or no hit."""
    chance = random.Random(1)
    topics = [f"#topic {n}" for n in range(12)]
    gold = [
        {
            "topic": topic,
            "query": topic,
            "grade": chance.choice([0, 1, 1, 2]) * (topic != topics[0]),
        }
        | paper(n, *(["pmid", "doi", "title"] if n % 4 else ["title"]))
        for topic in topics
        for n in chance.sample(range(1, 20), 6)
    ]
    runs = {
        name: {
            topic: [
                paper(chance.randrange(1, 25), chance.choice(["pmid", "doi", "title"]))
                for _ in range(20)
            ]
            for topic in topics[:-1]
        }
        for name in ("a", "b.2")
    }
    root = tmp_path_factory.mktemp("awkward")
    run = scored(root, gold, runs, measures=list(TREC_EVAL_NAMES), credit="By somebody.")
    return run, exported(run, root / "out")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    gold = [
        {"topic": "r", "pmid": 1, "title": "One", "study": "Smith 2001"},
        {"topic": "r", "pmid": 2, "title": "Two", "study": "Jones 2002"},
        {"topic": "r", "pmid": 3, "title": "Three", "doi": "10.1000/c", "year": 2003},
        {"topic": "r", "pmid": 4, "title": "Four"},
    ]
    runs = {"a": {"r:1": [9, 1], "r:2": [1, 8, 2]}}
    topics = [{"id": "r", "queries": ["first", "second"]}]
    return scored(tmp_path_factory.mktemp("small"), gold, runs, topics=topics, measures=["R@4"])


def by_pytrec_eval(qrels, run):
    with qrels.open(encoding="utf-8") as gold, run.open(encoding="utf-8") as ranked:
        evaluator = pytrec_eval.RelevanceEvaluator(
            pytrec_eval.parse_qrel(gold), {"recall.10", "P.5", "ndcg_cut.10", "recip_rank", "map"}
        )
        topics = evaluator.evaluate(pytrec_eval.parse_run(ranked)).values()
    return {
        ours: statistics.mean(t[name] for t in topics) for ours, name in TREC_EVAL_NAMES.items()
    }


def our_means(run, system):
    return pytest.approx({name: run.means[system, name]["value"] for name in TREC_EVAL_NAMES})


@pytest.mark.parametrize("system", ["a", "b.2"])
def test_pytrec_eval_and_score_get_our_figures_from_the_export(awkward, system):
    run, folder = awkward
    files = folder / "trec/qrels.txt", folder / f"trec/runs/{system}.trec"
    assert 0.1 < run.means[system, "R@10"]["value"] < 0.9
    assert by_pytrec_eval(*files) == our_means(run, system)
    scores = bench_pipeline.score(*files, measures=list(TREC_EVAL_NAMES))
    assert {row["measure"]: row["value"] for row in scores.results} == our_means(run, system)


def test_the_readme_command_works_in_the_folder(awkward):
    run, folder = awkward
    lines = (folder / "README.md").read_text(encoding="utf-8").splitlines()
    command = next(line for line in lines if line.startswith("bench-pipeline score"))
    printed = bench(*shlex.split(command)[1:], cwd=folder).stdout
    assert all(f"{run.means['a', name]['value']:.4f}" in printed for name in TREC_EVAL_NAMES)


def test_a_tier_left_out_earns_nothing_in_the_export_either(tmp_path):
    gold = [{"topic": "t", "query": "q", "pmid": 1}, {"topic": "t", "doi": "10.1000/b"}]
    runs = {"a": {"t": [1, {"doi": "10.1000/b"}]}}
    folder = exported(scored(tmp_path, gold, runs, match=["doi"]), tmp_path / "out")
    found = by_pytrec_eval(folder / "trec/qrels.txt", folder / "trec/runs/a.trec")
    assert (found["R@10"], found["RR"]) == (0.5, 0.5)


def test_an_incomplete_system_has_qrels_of_the_topics_that_it_answered(tmp_path):
    gold = [{"topic": t, "query": f"trial {t}", "pmid": 1002} for t in ("good", "bad")]
    with Engine(made_up(), key="k") as engine:
        engine.intercept = lambda asked: (
            Reply(400, {}) if "bad" in asked.params.get("q", "") else None
        )
        run = scored(tmp_path, gold, services={"e": engine}, allow_incomplete=True, measures=["RR"])
    folder = exported(run, tmp_path / "out")
    scores = bench_pipeline.score(
        folder / "trec/qrels-e.txt", folder / "trec/runs/e.trec", measures=["RR"]
    )
    assert scores.value("e", "RR") == run.means["e", "RR"]["value"] == 0.5
    assert "score trec/qrels-e.txt trec/runs/e.trec" in texts_in(folder)["README.md"]


def test_results_say_which_query_found_which_study(small, tmp_path):
    folder = exported(small, tmp_path)
    results = json_in(folder, "results.json")
    # The pool is 9 1 8 2.
    assert results["recall_by_depth"] == {"a": [0, 0.25, 0.25, 0.5]}
    assert [
        (
            query["sent"],
            query["depth_reached"],
            [(hit["study"], hit["rank"]) for hit in query["found"]],
        )
        for query in results["queries"]
    ] == [("first", 2, [("Smith 2001", 2)]), ("second", 3, [("Smith 2001", 1), ("Jones 2002", 3)])]
    assert [miss["pmid"] for miss in results["misses"]] == ["3", "4"]
    assert json_in(folder, "summary.json")["groups"]["all"]["a"]["all"]["R@4"]["value"] == 0.5
    files = texts_in(folder)
    assert "a & 1 & 0.5000" in files["results.tex"]
    assert yaml.safe_load(files["spec.yaml"])["topics"][0]["queries"] == ["first", "second"]
    assert files["gold-status.csv"].count('"retrieved"') == 2
    assert '"1:2; 2:1"' in files["gold-status.csv"]


def test_the_missed_papers_can_be_read_back(small, tmp_path):
    path = exported(small, tmp_path) / "missed.ris"
    three, four = rispy.loads(path.read_text(encoding="utf-8"))
    assert (three["title"], three["doi"], three["year"]) == ("Three", "10.1000/c", "2003")
    assert four["notes"] == ["Missed by a in topic r: not retrieved (coverage unknown)"]
    assert read_gold([path]).judgments["pmid"].to_pylist() == ["3", "4"]


def test_export_goes_under_the_project_and_lists_what_it_withheld(small):
    done = bench("export", "study", "--project", small.project.root)
    folder = small.project.data / "exports/study/2025-03-01"
    manifest = json_in(folder, "manifest.json")
    assert {*manifest["files"], "manifest.json"} == texts_in(folder).keys()
    assert all(text in done.stdout for text in (str(folder), *manifest["withheld"]))
    assert "Add `credit:`" in done.stderr


def test_a_new_export_replaces_the_old_one_and_leaves_other_files(small, tmp_path):
    folder = exported(small, tmp_path / "out")
    (folder / "CNAME").write_text("mine", encoding="utf-8")
    later = scored(tmp_path, one_paper_each(1), {"b": finding_it(1, [0])}, redistribute=False)
    files = texts_in(exported(later, folder))
    assert files.keys() == {*json_in(folder, "manifest.json")["files"], "manifest.json", "CNAME"}
    assert not files.keys() & {"trec/runs/a.trec", "trec/qrels.txt", "missed.ris"}


@pytest.mark.parametrize(
    ("after_export", "name", "cause"),
    [
        (False, "thesis.tex", "files and no export"),
        (False, "manifest.json", "files and no export"),
        (True, "results.tex", "has been edited: results.tex"),
    ],
)
def test_a_users_file_is_never_overwritten(small, tmp_path, after_export, name, cause):
    if after_export:
        exported(small, tmp_path)
    (tmp_path / name).write_text('{"files": {}}', encoding="utf-8")
    before = texts_in(tmp_path)
    with pytest.raises(InputError, match=cause):
        exported(small, tmp_path)
    assert texts_in(tmp_path) == before


def test_a_users_file_in_the_way_of_a_new_one_is_kept(small, tmp_path):
    folder = exported(
        scored(tmp_path, one_paper_each(1), {"b": finding_it(1, [0])}), tmp_path / "o"
    )
    (folder / "trec/runs/a.trec").write_text("mine", encoding="utf-8")
    before = texts_in(folder)
    with pytest.raises(InputError, match=r"files of your own.*a\.trec"):
        exported(small, folder)
    assert texts_in(folder) == before


@pytest.mark.full
@pytest.mark.parametrize(
    ("settings", "spec", "said"),
    [
        ({"ranked": False}, {}, "100.0% of the relevant papers (SetR 1.0000)"),
        ({}, {"min_fill": 1, "measures": ["R@10"]}, "No R@10 can be given for a: Fill@10 is 0"),
        ({}, {"measures": ["Coverage"]}, "the index was not probed"),
        ({}, {"cutoff": 1990}, "found 0 of 1 relevant paper"),
        ({}, {"topics": [{"id": "t", "queries": ["x", "y"]}], "min_fill": 1}, "On 1 topic"),
        ({"ranked": False}, {"topics": [{"id": "t", "queries": ["x", "y"]}]}, "(SetR 1.0000)"),
    ],
)
def test_a_run_with_little_to_show_is_still_reported(tmp_path, settings, spec, said):
    write_rows(tmp_path / "data/a.csv", [{"topic": "t", "rank": 1, "pmid": 1, "year": 2000}])
    system = {"kind": "file", "path": "a.csv", **settings}
    run = finished(tmp_path, [{"topic": "t", "pmid": 1}], services={"a": system}, **spec)
    assert said in texts_in(exported(run, tmp_path / "out"))["report.html"]


@pytest.mark.parametrize(
    ("held", "labels", "note"),
    [
        ([11, 21], ["all-gold"], "are those on all gold"),
        ([11], ["all-gold", "indexed-gold-only"], r"are those on \texttt{indexed}"),
    ],
)
def test_latex_has_one_labelled_table_for_bases_that_agree(tmp_path, held, labels, note):
    two = TwoFiles(tmp_path)
    two.write("corpus.csv", "doc_id,pmid,title", *(f"d{n},{n},Ask" for n in held))
    two.configure(systems=["bm25"], corpus={"path": "corpus.csv"})
    text = texts_in(exported(two.scored(), tmp_path / "out"))["results.tex"]
    assert re.findall(r"\\label\{tab:two-(.*)\}", text) == labels
    assert text.count(r"\begin{table}") == len(labels)
    assert note in text
