from datetime import date

import pytest

from bench_pipeline import score
from bench_pipeline.config.benchmark import MAX_DEPTH
from bench_pipeline.errors import InputError
from bench_pipeline_tests.studies.projects import hits_of, run, warnings_of, write

GOLD = "topic,id\nq1,a\nq2,b\n"
TWO_QUERIES = [{"id": "q1", "queries": ["x", "y"]}, {"id": "q2", "queries": ["z"]}]


def replay(root, content, gold=GOLD, name="run.txt", system=None, **spec):
    files = {
        "systems.yaml": {"systems": {"old": {"kind": "file", "path": name, **(system or {})}}},
        "benchmarks/gold.csv": gold,
        "benchmarks/b.yaml": {"gold": {"path": "gold.csv"}, "systems": ["old"], "resolve": False}
        | spec,
    }
    write(root, files | ({name: content} if content is not None else {}))
    return run(root, "b", until="hits")


def trec(*lists):
    return "".join(
        f"{name} Q0 {paper} {rank} {-rank} old\n"
        for name, papers in lists
        for rank, paper in enumerate(papers, 1)
    )


def test_a_trec_run_is_replayed_in_order_of_score(tmp_path):
    partition = replay(tmp_path, "q2 Q0 b 1 1 r\nq1 Q0 c 1 0.5 r\nq1 Q0 a 2 0.9 r\n")
    assert hits_of(partition) == {("q1", 1): ["a", "c"], ("q2", 1): ["b"]}
    assert "the ranks and the scores disagree" in warnings_of(partition, "hits")


def test_numbered_ids_answer_a_topics_queries(tmp_path):
    content = trec(("q1:2", "cd"), ("q2", "b"), ("q1:1", "a"))
    partition = replay(tmp_path, content, topics=TWO_QUERIES)
    assert hits_of(partition) == {("q1", 1): ["a"], ("q1", 2): ["c", "d"], ("q2", 1): ["b"]}
    assert warnings_of(partition, "hits") == ""


def test_a_topics_own_id_wins_over_a_numbered_one(tmp_path):
    partition = replay(tmp_path, trec(("q", "a"), ("q:1", "b")), "topic,id\nq,a\nq:1,b\n")
    assert hits_of(partition) == {("q", 1): ["a"], ("q:1", 1): ["b"]}


def test_one_topic_under_both_kinds_of_id_is_refused(tmp_path):
    with pytest.raises(InputError, match="under both 'q1' and 'q1:2'"):
        replay(tmp_path, trec(("q1", "a"), ("q1:2", "b")), topics=TWO_QUERIES)


@pytest.mark.parametrize(
    ("lists", "spec", "warning"),
    [
        (["q1"], {}, "leaves out 1 of 2 topics (q2), scored as empty lists"),
        (["q1", "q2", "q3", "q1:2"], {}, "has 2 query ids (q3, q1:2) that the benchmark lacks"),
        (["q1:1", "q2"], {"topics": TWO_QUERIES}, "has no hits for 1 query id (q1:2)"),
        (["q1", "q2"], {"depth": 2}, "lists of up to 3 hits, and only the first 2"),
    ],
)
def test_what_either_side_lacks_is_told(tmp_path, lists, spec, warning):
    partition = replay(tmp_path, trec(*((name, "abc") for name in lists)), **spec)
    assert warning in warnings_of(partition, "hits")
    assert set(partition.read("searches")["status"].to_pylist()) == {"ok"}


def test_no_topic_in_common_is_refused_with_an_id_from_each_side(tmp_path):
    with pytest.raises(InputError, match=r"it has '1' where the benchmark has '1\.1'"):
        replay(tmp_path, trec(("1", "a")), "topic,id\n1.1,a\n")


def test_a_gold_list_with_no_topic_goes_with_a_run_of_one(tmp_path):
    partition = replay(tmp_path, trec(("zinc", "ab")), "id\na\n")
    assert list(hits_of(partition).values()) == [["a", "b"]]
    (warning,) = partition.record("hits").warnings
    assert "'zinc' was taken for the benchmark's only topic" in warning


def test_a_table_is_replayed_by_rank(tmp_path):
    table = "topic,rank,pmid,year\nq1,2,12,\nq1,1,11,2015\nq2,1,13,\n"
    partition = replay(tmp_path, table, name="run.csv")
    assert hits_of(partition, "pmid") == {("q1", 1): ["11", "12"], ("q2", 1): ["13"]}
    assert partition.read("hits")["published"][0].as_py() == date(2015, 1, 1)


EXPORT = "".join(f"TY  - JOUR\nTI  - Paper {n}\nDO  - 10.1000/{n}\nER  - \n" for n in range(3))


def test_an_unranked_export_is_returned_whole(tmp_path):
    gold = "topic,doi\nreview,10.1000/2\n"
    partition = replay(tmp_path, EXPORT, gold, "embase.ris", {"ranked": False}, depth=1)
    assert hits_of(partition, "doi") == {("review", 1): ["10.1000/0", "10.1000/1", "10.1000/2"]}
    assert warnings_of(partition, "hits") == ""


def test_an_export_cannot_stand_for_two_topics(tmp_path):
    with pytest.raises(InputError, match="which of the benchmark's 2 topics"):
        replay(tmp_path, EXPORT, name="embase.ris")


@pytest.mark.parametrize("said", [{"system": {"ids": "pmid"}}, {"gold_ids": "pmid"}])
def test_bare_numbers_are_pmids_where_the_user_says_so(tmp_path, said):
    replay(tmp_path, trec(("q1", "7")), "topic,id\nq1,7\n")
    assert hits_of(run(tmp_path, "b", until="hits"), "pmid") == {("q1", 1): [None]}
    spec = {"gold": {"path": "gold.csv", "ids": said.get("gold_ids")}, "systems": ["old"]}
    system = {"kind": "file", "path": "run.txt", **said.get("system", {})}
    write(tmp_path, {"systems.yaml": {"systems": {"old": system}}})
    write(tmp_path, {"benchmarks/b.yaml": spec | {"resolve": False}})
    assert hits_of(run(tmp_path, "b", until="hits"), "pmid") == {("q1", 1): ["7"]}


def test_a_changed_file_is_read_again(tmp_path):
    replay(tmp_path, trec(("q1", "a")))
    assert hits_of(replay(tmp_path, trec(("q1", "b")))) == {("q1", 1): ["b"]}


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no file .*run\.txt, which system 'old' replays"):
        replay(tmp_path, None)


def test_the_kind_alone_says_how_to_give_it_a_file(tmp_path):
    replay(tmp_path, trec(("q1", "a")))
    with pytest.raises(InputError, match=r"kind: file, path: runs/my-run\.trec"):
        run(tmp_path, "b", systems=["file"])


def test_an_unranked_file_is_whole_beyond_the_greatest_depth(tmp_path):
    content = "topic,id\n" + "".join(f"q1,d{n}\n" for n in range(MAX_DEPTH + 1))
    partition = replay(tmp_path, content, "topic,id\nq1,a\n", "run.csv", {"ranked": False})
    assert partition.rows("hits") == MAX_DEPTH + 1
    assert warnings_of(partition, "hits") == ""


ONE_TOPIC = "topic,id\nq1,a\n"


def test_a_folder_of_batches_is_read_in_the_order_of_their_numbers(tmp_path):
    names = {"saved (10).csv": "d", "saved (2).csv": "c", "saved.csv": "a\nb", "README": "x"}
    write(tmp_path, {f"wos/{name}": f"id\n{ids}\n" for name, ids in names.items()})
    partition = replay(tmp_path, None, ONE_TOPIC, "wos")
    assert hits_of(partition) == {("q1", 1): ["a", "b", "c", "d"]}


def test_listed_files_keep_their_order_and_may_differ_in_format(tmp_path):
    write(tmp_path, {"z.csv": "id\nb\n", "a.txt": "a\n"})
    partition = replay(tmp_path, None, ONE_TOPIC, system={"path": ["z.csv", "a.txt"]})
    assert hits_of(partition) == {("q1", 1): ["b", "a"]}


@pytest.mark.parametrize(("column", "later", "earlier"), [("score", 1, 9), ("rank", 3, 1)])
def test_scores_or_ranks_order_the_batches(tmp_path, column, later, earlier):
    header = f"topic,id,{column}\n"
    files = {"a": f"{header}q1,c,{later}\nq2,b,{later}\n", "b": f"{header}q1,a,{earlier}\n"}
    write(tmp_path, {f"parts/{name}.csv": text for name, text in files.items()})
    partition = replay(tmp_path, None, name="parts")
    assert hits_of(partition) == {("q1", 1): ["a", "c"], ("q2", 1): ["b"]}


def test_a_batch_that_was_saved_twice_is_told(tmp_path):
    write(tmp_path, {"wos/1.csv": "id\na\n", "wos/2.csv": "id\na\n"})
    partition = replay(tmp_path, None, ONE_TOPIC, "wos")
    assert "2.csv holds the same records as 1.csv" in warnings_of(partition, "hits")


@pytest.mark.parametrize(("second", "warns"), [("ba", True), ("ab", False), ("cd", False)])
def test_the_runs_of_two_systems_are_told_from_batches(tmp_path, second, warns):
    write(tmp_path, {"runs/x.txt": trec(("q1", "ab")), "runs/y.txt": trec(("q1", second))})
    replayed = warnings_of(replay(tmp_path, None, name="runs"), "hits")
    scored = " ".join(score({"q1": ["a"]}, tmp_path / "data/runs").warnings)
    assert ("a system of its own" in replayed) == warns
    assert ("x.txt and y.txt were merged" in scored) == warns


@pytest.mark.parametrize(
    ("header", "first", "second", "warns"),
    [
        ("topic,pmid,rank", "q1,7,1 q1,8,2", "q1,8,1 q1,7,2", True),
        ("topic,pmid,score", "q1,7,0.5", "q1,7,0.4", True),
        # Batches that overlap, each numbered from 1.
        ("topic,pmid,rank", "q1,6,1 q1,7,2 q1,8,3", "q1,7,1 q1,8,2 q1,9,3", False),
        ("topic,pmid,rank", "q1,7,1 q1,8,2 q2,8,1", "q1,8,1 q2,8,1", False),
        # A batch with a repeat, saved twice.
        ("topic,pmid,score", "q1,7,2 q1,7,1", "q1,7,2.0 q1,7,1.0", False),
        # A database's exports, sorted in two ways.
        ("pmid,rank", "7,1 8,2", "8,1 7,2", False),
        ("topic,pmid", "q1,7 q1,8", "q1,8 q1,7", False),
    ],
)
def test_tables_of_two_systems_are_told_from_an_export(tmp_path, header, first, second, warns):
    files = {"runs/x.csv": first, "runs/y.csv": second}
    write(tmp_path, {name: "\n".join([header, *rows.split()]) for name, rows in files.items()})
    scored = " ".join(score({"q1": ["pmid:7"]}, tmp_path / "data/runs").warnings)
    assert ("were merged as batches" in scored) == warns


def test_batches_with_and_without_topics_are_refused(tmp_path):
    write(tmp_path, {"wos/1.csv": "topic,id\nq1,a\n", "wos/2.csv": "id\nb\n"})
    with pytest.raises(InputError, match=r"2\.csv names no topic"):
        replay(tmp_path, None, name="wos")


def test_a_deep_rerun_of_topic_1_alone_does_not_take_another_topics_list(tmp_path):
    replay(tmp_path, trec(("2", "ba")), "topic,id\n1,a\n2,b\n", deep={"depth": 200})
    deep = run(tmp_path, "b", until="deep_hits")
    assert deep.read("deep_searches", ["topic", "depth_reached"]).to_pylist() == [
        {"topic": "1", "depth_reached": 0}
    ]


def test_a_gold_whose_one_topic_is_called_1_is_not_answered_by_another_topic(tmp_path):
    with pytest.raises(InputError, match="no topic in common"):
        replay(tmp_path, trec(("2", "a")), "topic,id\n1,a\n")


@pytest.mark.parametrize("other", ["empty", "runs"])
def test_kept_answers_keep_their_warnings_although_those_hold_another_systems_name(tmp_path, other):
    write(tmp_path, {"other.txt": trec(("q2", "b"))})
    replay(tmp_path, "q1 Q0 c 1 0.5 r\nq1 Q0 a 2 0.9 r\n", name="runs/old.txt")
    systems = {"old": "runs/old.txt", other: "other.txt"}
    systems = {name: {"kind": "file", "path": path} for name, path in systems.items()}
    write(tmp_path, {"systems.yaml": {"systems": systems}})
    said = warnings_of(run(tmp_path, "b", until="hits", systems=[other]), "hits")
    assert "old: the run leaves out 1 of 2 topics (q2), scored as empty lists" in said
    assert "the ranks and the scores disagree" in said
