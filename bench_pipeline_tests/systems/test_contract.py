"""What every kind of system must do. A newly registered kind is picked up by its name.

A kind that sends requests needs a stand-in in `STAND_INS`.
"""

import json
from contextlib import ExitStack, contextmanager
from datetime import date
from importlib.util import find_spec
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest
import yaml

from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError, ServiceError
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.systems.protocol import Query
from bench_pipeline.systems.registry import SYSTEM_KINDS, kind_named, open_system
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.stand_ins import (
    STAND_INS,
    PmcConverter,
    PubMed,
    Reply,
    cohen,
    made_up,
    write_systems,
)

REMOTE = [kind for kind in SYSTEM_KINDS if issubclass(kind_named(kind), RemoteSystem)]
WITH_A_MODEL = ["dense", "hybrid"]
EVERY = [*(kind for kind in SYSTEM_KINDS if kind not in WITH_A_MODEL), "python"]
UNPROBED = ["elicit", "exa", "brave", "parallel", "perplexity", "file"]
PROBED = [kind for kind in REMOTE if kind not in UNPROBED]
CANARY = "canary-4be1c07d92"
DAY = date(2025, 3, 1)

# Paper n is from 2000 + n, so the cutoff leaves 1 to 8 of the twelve. Of the five gold papers
# 2, 3 and 6 can be found, 11 is too late, and PMID 999 is in no index.
RECORDS = made_up(12).records
GOLD = """topic,pmid,doi,pmcid
found,,10.5555/MADE.2,
found,1003,,
found,,,PMC7006
found,1011,,
found,999,,
empty,1001,,
"""
SPEC = {
    "gold": {"path": "gold.csv"},
    "corpus": {"path": "papers.jsonl"},
    "topics": [{"id": "found", "queries": ["trial"]}, {"id": "empty", "queries": ["qzxv"]}],
    "cutoff": 2008,
    "depth": 20,
    "measures": ["R@20", "Coverage"],
}


class OwnClass:
    def search(self, query):
        found = made_up(12).rank(query.text)[: query.depth]
        return [make_paper(pmid=record.pmid, published=record.published) for record in found]

    def probe(self, paper):
        return made_up(12).find("pmid", paper.pmid) is not None


def write_benchmark(root, kinds, **changes):
    folder = root / "data" / "benchmarks"
    folder.mkdir(parents=True)
    # Each text is longer than the last, so that BM25 has no ties and keeps the library's order.
    rows = [
        {"pmid": record.pmid, "title": record.title, "year": record.year, "abstract": "word " * n}
        for n, record in enumerate(RECORDS, 1)
    ]
    files = {
        "b.yaml": yaml.safe_dump(SPEC | {"systems": list(kinds)} | changes),
        "gold.csv": GOLD,
        "papers.jsonl": "".join(f"{json.dumps(row)}\n" for row in rows),
        "run.trec": "".join(f"found Q0 {r.pmid} {n} {-n} x\n" for n, r in enumerate(RECORDS, 1)),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


@contextmanager
def project_of(root, kinds, spec=(), **settings):
    kinds = [kind for kind in kinds if kind != "mcp" or find_spec("mcp")]
    with ExitStack() as stack:

        def start(stand_in):
            key = CANARY if stand_in.key_env else None
            return stack.enter_context(stand_in(made_up(12), key=key, **settings))

        services = {kind: start(STAND_INS[kind]) for kind in kinds if kind in REMOTE}
        others = {
            "python": {"kind": f"{__name__}:OwnClass"},
            "file": {"kind": "file", "path": "benchmarks/run.trec", "ids": "pmid"},
        }
        write_systems(root, services | others, [start(PubMed), start(PmcConverter)])
        write_benchmark(root, kinds, **dict(spec))
        yield Project(root), services


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """One run of all the kinds side by side, and then the same again."""
    root = tmp_path_factory.mktemp("contract")
    with project_of(root, EVERY) as (project, services):
        run_chain(project, "b", DAY, until="metrics", yes=True)
        sent = {kind: len(service.requests) for kind, service in services.items()}
        partition = run_chain(project, "b", DAY, until="metrics", yes=True)
        yield SimpleNamespace(root=root, partition=partition, services=services, sent=sent)


def rows(partition, table, kind, *columns):
    found = partition.read(table, system=kind).to_pylist()
    return [tuple(row[name] for name in columns) for row in found]


def values(partition, kind):
    found = rows(partition, "topic_metrics", kind, "basis", "topic", "measure", "value")
    return {row[1:3]: row[3] for row in found if row[0] == "all"}


@pytest.mark.parametrize("kind", EVERY)
def test_the_ranking_is_the_systems_own_order_within_the_cutoff(whole, kind):
    pool = rows(whole.partition, "pool", kind, "position", "gold_id")
    assert len(pool) == 8
    assert [row for row in pool if row[1]] == [
        (2, "doi:10.5555/made.2"),
        (3, "pmid:1003"),
        (6, "pmcid:PMC7006"),
    ]


@pytest.mark.parametrize("kind", EVERY)
def test_an_empty_reply_is_a_success_that_scores_zero(whole, kind):
    searches = rows(whole.partition, "searches", kind, "topic", "status", "depth_reached")
    assert ("empty", "ok", 0) in searches
    recall = values(whole.partition, kind)
    assert (recall["found", "R@20"], recall["empty", "R@20"]) == (0.6, 0)


@pytest.mark.parametrize("kind", EVERY)
def test_a_complete_list_is_not_reported_as_cut(whole, kind):
    assert rows(whole.partition, "searches", kind, "stopped") == [("exhausted",)] * 2


@pytest.mark.parametrize("kind", EVERY)
def test_coverage_is_exact_or_absent(whole, kind):
    coverage = values(whole.partition, kind).get(("found", "Coverage"))
    assert coverage == (None if kind in UNPROBED else 0.8)


@pytest.mark.parametrize("kind", REMOTE)
def test_every_request_keeps_the_rules_and_none_is_sent_twice(whole, kind):
    service = whole.services[kind]
    assert len(service.requests) == whole.sent[kind] > 0
    assert (service.repeats, service.throttled) == (0, 0)


def as_text(path):
    text = path.read_bytes().decode("latin-1")
    return (
        text + str(pq.ParquetFile(path).read().to_pylist()) if path.suffix == ".parquet" else text
    )


def test_no_key_is_stored(whole):
    stored = [path for path in (whole.root / "data").rglob("*") if path.is_file()]
    texts = {path: as_text(path) for path in stored}
    for folder in ("journal", "lake", "cache"):
        assert any("made.2" in text for path, text in texts.items() if folder in path.parts)
    assert [path for path, text in texts.items() if CANARY in text] == []


def test_a_fifth_of_replies_failing_changes_no_value(whole, tmp_path):
    topics = [
        topic | {"queries": [f"{topic['queries'][0]} w{n}" for n in range(8)]}
        for topic in SPEC["topics"]
    ]
    with project_of(tmp_path, REMOTE, {"topics": topics}, faults=0.2) as (project, services):
        partition = run_chain(project, "b", DAY, until="metrics", yes=True)
    met = {request.fault for service in services.values() for request in service.requests}
    assert met >= {"429", "5xx", "reset", "timeout", "truncated"}
    for kind in services:
        assert values(partition, kind) == values(whole.partition, kind), kind


@pytest.mark.full
@pytest.mark.hub
def test_kinds_with_a_model_keep_the_cutoff_and_probe(tmp_path):
    with project_of(tmp_path, WITH_A_MODEL) as (project, _):
        partition = run_chain(project, "b", DAY, until="metrics")
    for kind in WITH_A_MODEL:
        found = values(partition, kind)
        assert (found["found", "R@20"], found["found", "Coverage"]) == (0.6, 0.8)
        assert rows(partition, "pool", kind, "topic").count(("found",)) == 8


@contextmanager
def connected(root, kind, library=None, keys=True):
    stand_in = STAND_INS[kind]
    with stand_in(library, key=CANARY if stand_in.key_env else None) as service:
        write_systems(root, {kind: service})
        if not keys:
            (root / ".env").unlink()
        project = Project(root)
        with open_system(kind, project.system(kind), project) as system:
            yield system, service


@pytest.mark.parametrize("kind", REMOTE)
def test_a_deep_list_comes_in_order_up_to_the_kinds_limit(tmp_path, kind):
    with connected(tmp_path, kind, made_up(130)) as (system, _):
        papers = system.search(Query("trial", 120)).papers
    assert len(papers) == min(120, system.max_depth or 120)
    numbers = [int(p.title.split()[2]) if p.title else int(p.pmid) - 1000 for p in papers]
    assert numbers == sorted(numbers)
    assert len(set(papers)) == len(papers)


@pytest.fixture(scope="module")
def real_records():
    return cohen("Triptans")


@pytest.mark.parametrize("kind", REMOTE)
def test_real_records_keep_their_identifiers(tmp_path, real_records, kind):
    text = "sumatriptan nasal spray in adolescents"
    with connected(tmp_path, kind, real_records) as (system, _):
        papers = system.search(Query(text, 20)).papers
    for paper, record in zip(papers, real_records.rank(text)[:20], strict=True):
        assert paper.identifiers()
        assert set(paper.identifiers()) <= {("pmid", record.pmid), ("doi", record.doi)}


@pytest.mark.parametrize("kind", REMOTE)
def test_a_question_stays_text(tmp_path, kind):
    text = "trial & size=1 #é μ 5% + 'a' </b> $query\nline"
    with connected(tmp_path, kind) as (system, service):
        results = system.search(Query(text, 5))
    assert (results.sent, len(results.papers)) == (None, 5)
    (request,) = service.requests
    assert text in [*request.params.values(), *(request.json or {}).values()]


@pytest.mark.parametrize("kind", REMOTE)
@pytest.mark.parametrize("body", [{}, [], {"message": "Try later", "results": None, "hits": {}}])
def test_a_reply_of_the_wrong_shape_is_a_failure(tmp_path, kind, body):
    with connected(tmp_path, kind) as (system, service):
        service.intercept = lambda _: Reply(200, body)
        with pytest.raises(ServiceError, match="wrong shape"):
            system.search(Query("trial", 5))
        if system.can_probe:
            with pytest.raises(ServiceError, match="wrong shape"):
                system.probe(Paper(pmid="1001"))


@pytest.mark.parametrize("kind", [kind for kind in REMOTE if STAND_INS[kind].key_env])
def test_a_bad_key_stops_the_system_at_once_and_names_its_variable(tmp_path, kind):
    with connected(tmp_path, kind) as (system, service):
        service.key = "another"
        for text in ("one", "two"):
            with pytest.raises(ServiceError, match=f"key in {service.key_env}") as error:
                system.search(Query(text, 5))
    assert len(service.requests) == 1
    assert CANARY not in str(error.value)


@pytest.mark.parametrize("kind", REMOTE)
def test_spent_credit_or_quota_stops_the_system_at_once(tmp_path, kind):
    with connected(tmp_path, kind) as (system, service):
        service.quota = 0
        for text in ("one", "two"):
            with pytest.raises(ServiceError, match=r"Add credit|quota is renewed"):
                system.search(Query(text, 5))
    assert len(service.requests) == 1


@pytest.mark.parametrize("kind", [kind for kind in REMOTE if kind not in ("http", "mcp")])
def test_without_a_key_it_works_or_sends_nothing(tmp_path, kind):
    with connected(tmp_path, kind, keys=False) as (system, service):
        if service.needs_key:
            with pytest.raises(InputError, match=service.key_env):
                system.search(Query("trial", 5))
            assert service.requests == []
        else:
            service.key = None
            assert len(system.search(Query("trial", 5)).papers) == 5


@pytest.mark.parametrize("kind", PROBED)
@pytest.mark.parametrize(
    ("paper", "held"),
    [
        (Paper(pmid="1001"), True),
        (Paper(doi="10.5555/made.1"), True),
        (Paper(pmid="5", doi="10.5555/made.1"), True),
        (Paper(pmid="100", doi="10.5555/made"), False),
        (Paper(title="Made-up trial 1 of typhoid", doc_id="1001"), None),
    ],
)
def test_a_probe_tries_every_identifier_and_only_exactly(tmp_path, kind, paper, held):
    with connected(tmp_path, kind) as (system, _):
        assert system.probe(paper) is held
