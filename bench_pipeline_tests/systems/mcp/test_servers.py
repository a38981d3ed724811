"""The `mcp` kind against servers made with the official SDK."""

import logging
import re
import sys
from datetime import date
from pathlib import Path

import psutil
import pytest
import trustme

from bench_pipeline.config.yaml_file import load_yaml
from bench_pipeline.errors import ServiceError
from bench_pipeline.identity.dates import Cutoff
from bench_pipeline.net.journal import Journal
from bench_pipeline.net.network import VARIABLES
from bench_pipeline.systems.protocol import Query
from bench_pipeline_tests.stand_ins import McpEngine, Reply
from bench_pipeline_tests.stand_ins.project import closed_address
from bench_pipeline_tests.stand_ins.proxies import HOST, http_proxy, tls_front

pytestmark = pytest.mark.full

SERVER = str(Path(__file__).with_name("server.py"))
PAGE = Path(__file__).parents[3] / "docs" / "own-engine.md"
KEY, OTHER = "canary-91d7e2c4b0", "canary-55aa01f3e9"
PAGED = {"query": "$query", "limit": "$size", "offset": "$offset"}
PMIDS = [str(pmid) for pmid in range(1001, 1026)]


def entry(url=None, tool="search", arguments=PAGED, settings=(), **options):
    usual = {
        "request": {"tool": tool, "arguments": arguments},
        "hits": "hits",
        "total": "total",
        "page_size": 10,
        "fields": {"pmid": "pmid", "title": "title"},
    }
    fast = {"kind": "mcp", "base_url": url, "requests_per_second": 500}
    return fast | {"options": usual | options} | dict(settings)


def pmids(system, text, depth=100):
    return [paper.pmid for paper in system.search(Query(text, depth)).papers]


def programs():
    return [child for child in psutil.Process().children() if SERVER in child.cmdline()]


def test_pages_over_http_are_journalled(opened, served, tmp_path):
    system = opened(entry(served.url))
    for _ in range(2):
        with system.connect(Journal(tmp_path / "journal")):
            assert pmids(system, "trial") == PMIDS
    assert served.calls == [("trial", 0), ("trial", 10), ("trial", 20)]


def test_a_program_gets_its_keys_and_no_shell_and_shows_them_nowhere(
    opened, tmp_path, monkeypatch, caplog, capfd
):
    caplog.set_level(logging.DEBUG)
    for name, value in {"SHELF_KEY": KEY, "OTHER": OTHER, "UNRELATED": "x"}.items():
        monkeypatch.setenv(name, value)
    given = {"env": {"MODE": "fast"}, "pass_env": ["OTHER"], "settings": {"key_env": "SHELF_KEY"}}
    system = opened(entry(command=[sys.executable, SERVER, "$HOME; a > b"], **given))
    with system.connect(Journal(tmp_path / "journal")) as client:
        (paper,) = system.search(Query("echo", 5)).papers
        client.retry_policy.attempts = 1
        with pytest.raises(ServiceError, match="the program ended") as error:
            pmids(system, "die")
        assert pmids(system, "trial") == PMIDS
        assert len(programs()) == 1
    assert paper.title == "[key] [key] fast unset $HOME; a > b"
    assert "Giving up, with [key]" in str(error.value)
    assert "canary" not in caplog.text + "".join(capfd.readouterr())
    with system.connect(Journal(tmp_path / "journal")):
        assert system.search(Query("echo", 5)).papers == [paper]
        assert programs() == []


@pytest.mark.parametrize(
    ("command", "says"),
    [
        (["no-such-program-here"], "No such file"),
        ([sys.executable, "-c", "exit('No index')"], "No index"),
    ],
)
def test_a_program_that_does_not_start_is_explained(opened, command, says):
    with pytest.raises(ServiceError, match=rf"did not start.*{says}.*Check `command`"):
        pmids(opened(entry(command=command)), "trial")


@pytest.mark.parametrize(
    ("tool", "hits"),
    [
        ("typed_list", "@"),
        ("typed_list", "result"),
        ("untyped_list", "@"),
        ("json_text", "papers"),
        ("untyped_object", "papers"),
    ],
)
def test_every_shape_of_result_with_no_hit_one_and_several(opened, served, tool, hits):
    system = opened(entry(served.url, tool, {"query": "$query"}, hits=hits, total=None))
    assert [pmids(system, count) for count in "013"] == [[], PMIDS[:1], PMIDS[:3]]


def test_prose_is_never_an_empty_list(opened, served):
    with pytest.raises(ServiceError, match="not JSON"):
        pmids(opened(entry(served.url, "prose", {"query": "$query"}, hits="@")), "trial")


@pytest.mark.parametrize(
    ("tool", "arguments", "says"),
    [
        ("serch", PAGED, "no tool 'serch'. Did you mean 'search'"),
        (
            "search",
            {"query": "$query", "limt": "$size"},
            "no argument 'limt'. Did you mean 'limit'",
        ),
        ("pubmed_search_articles", {"query": "$query", "dateRange": {"to": "$cutoff"}}, "'to'"),
        ("pubmed_search_articles", {"sort": "$query"}, "needs 'query'"),
    ],
)
def test_a_name_that_the_server_would_ignore_stops_it_first(opened, served, tool, arguments, says):
    with pytest.raises(ServiceError, match=says):
        pmids(opened(entry(served.url, tool, arguments)), "trial")
    assert served.calls == []


def test_a_tools_errors_are_told_apart_by_their_words(opened, served):
    system = opened(entry(served.url))
    assert pmids(system, "busy", 5) == PMIDS[:5]
    with pytest.raises(ServiceError, match="Cannot parse"):
        pmids(system, "bad rate limit")
    for text in ("locked", "trial"):
        with pytest.raises(ServiceError, match="Invalid API key"):
            pmids(system, text)
    assert [call[0] for call in served.calls] == ["busy", "busy", "bad rate limit", "locked"]


def test_a_slow_call_times_out_and_a_large_result_does_not_fail(opened, served):
    system = opened(entry(served.url, settings={"timeout": 2}))
    system.client.retry_policy.attempts = 1
    with pytest.raises(ServiceError, match="`timeout` of 2 s"):
        pmids(system, "slow")
    assert pmids(system, "large") == ["1"]


def test_a_server_that_is_down_is_a_failure_to_connect(opened):
    with pytest.raises(ServiceError, match="no connection"):
        pmids(opened(entry(closed_address())), "trial")


@pytest.mark.parametrize(("status", "says"), [(401, "key in SHELF_KEY"), (402, "Add credit")])
def test_a_status_on_connecting_keeps_its_meaning(opened, monkeypatch, caplog, status, says):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("SHELF_KEY", KEY)
    with McpEngine() as engine:
        seen = []
        engine._wire.respond = lambda request: seen.append(request) or Reply(status, KEY)
        system = opened(entry(engine.url, settings={"key_env": "SHELF_KEY"}, auth={"param": "k"}))
        with pytest.raises(ServiceError, match=says) as error:
            pmids(system, "trial")
    assert seen[0].params == {"k": KEY}
    assert KEY not in caplog.text + str(error.value)


def test_a_server_behind_a_proxy_with_a_private_certificate(opened, tmp_path, monkeypatch):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "root.pem")
    with (
        McpEngine() as engine,
        tls_front(engine._wire.port, authority) as front,
        http_proxy(front.port) as proxy,
    ):
        settings = engine.settings(base_url=f"https://{HOST}/mcp")
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.port}")
        with pytest.raises(ServiceError, match=r"not trusted.*SSL_CERT_FILE"):
            pmids(opened(settings), "trial")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
        with (system := opened(settings)).connect():
            assert pmids(system, "trial", 3) == PMIDS[:3]
    assert set(proxy.asked) == {f"{HOST}:443"}


def recipe(name, folder, url):
    blocks = re.findall(r"```yaml\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    (block,) = (text for text in blocks if text.startswith(f"systems:\n  {name}:"))
    (folder / "recipe.yaml").write_text(block, encoding="utf-8")
    found = load_yaml(folder / "recipe.yaml")["systems"][name]
    for only_for_a_program in ("command", "env"):
        found["options"].pop(only_for_a_program, None)
    return found | {"base_url": url, "key_env": None, "requests_per_second": 500}


def test_the_recipe_for_machine_library(opened, served, tmp_path):
    system = opened(recipe("library-mcp", tmp_path, served.url))
    papers = system.search(Query("trial", 500, Cutoff.of(date(1970, 1, 1)))).papers
    assert [(p.pmid, p.doi, p.title) for p in papers] == [
        ("1001", "10.5555/a", None),
        ("1002", None, "Trial 2"),
    ]
    assert served.calls == [("trial", 100, 86_399)]


def test_the_recipe_for_pubmed(opened, served, tmp_path):
    system = opened(recipe("pubmed-mcp", tmp_path, served.url))
    assert pmids(system, "trial") == PMIDS
    system.search(Query("dated", 5, Cutoff.of(date(2018, 2, 14))))
    assert served.calls == [("trial", None), ("dated", "2018-02-14")]
