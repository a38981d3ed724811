import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.pipeline.doctor import diagnose
from bench_pipeline_tests.stand_ins import Engine, Reply, write_systems


@pytest.fixture
def engine():
    with Engine() as stand_in:
        yield stand_in


def tried(root, engine, options=None):
    write_systems(root, {"mine": engine.settings(options, price=0.01)})
    return diagnose(Project(root), "mine", "trial")


def test_an_engine_that_ignores_the_offset_fails_and_its_requests_are_counted(tmp_path, engine):
    engine.intercept = lambda request: request.params.update({"from": "0"})
    found = tried(tmp_path, engine)
    assert "same hits for two pages" in found.problem
    assert (len(engine.requests), found.cost) == (2, 0.02)


def test_a_probe_that_misses_a_returned_paper_fails(tmp_path, engine):
    engine.intercept = lambda request: "id" in request.params and Reply(200, {"results": []})
    assert "probe does not find pmid:1001" in tried(tmp_path, engine).problem


def test_an_engine_with_pages_of_its_own_size_is_paged_too(tmp_path, engine):
    request = {"path": "/search", "params": {"q": "$query", "page": "$page"}}
    found = tried(tmp_path, engine, {"request": request})
    assert found.findings == ["second page: 10 new of 10 hits", "probe: pmid:1001 is indexed"]
    assert (found.problem, found.warnings) == (None, [])


def test_a_probe_that_is_refused_is_told_from_the_search(tmp_path, engine):
    engine.intercept = lambda request: "id" in request.params and Reply(422, {})
    assert "the probe for pmid:1001 failed" in tried(tmp_path, engine).problem


def test_a_path_that_finds_nothing_is_named_with_what_the_reply_has(tmp_path, engine):
    hit = {"pmid": "1", "doi": None, "meta": {"title": "Zinc"}}
    engine.intercept = lambda request: Reply(200, {"total": 1, "results": [hit]})
    once = {"request": {"path": "/search", "params": {"q": "$query"}}}
    fields = {"pmid": "pmid", "doi": "doi", "title": "title"}
    assert tried(tmp_path, engine, once | {"fields": fields, "total": "count"}).warnings == [
        "`total: count` finds nothing in the reply. Choose from: results, total.",
        "`fields.title: title` finds nothing in any of these hits. Did you mean 'meta.title'?",
    ]
    assert tried(tmp_path, engine, once | {"hits": "result"}).warnings == [
        "`hits: result` finds nothing in the reply. Did you mean 'results'?"
    ]
