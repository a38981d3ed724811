from pathlib import Path

import pytest

from bench_pipeline.config.benchmark import DataRef
from bench_pipeline.report.export.private_text import PrivateText
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.sources.catalogue import SOURCES
from bench_pipeline.sources.licences import TERMS, terms_of
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.report.runs import (
    exported,
    finished,
    json_in,
    report_text,
    scored,
    texts_in,
    write_rows,
)
from bench_pipeline_tests.stand_ins import Engine, Reply, made_up


def leaks(folder, secrets):
    return {(name, s) for name, text in texts_in(folder).items() for s in secrets if s in text}


def test_addresses_paths_templates_errors_and_notes_stay_out(tmp_path):
    root = tmp_path / "client Acme"
    write_rows(
        root / "data/benchmarks/my notes.csv",
        [{"pmid": 7, "note": "NOTE-TEXT"}, {"pmid": 8, "note": "unused"}],
    )
    with Engine(made_up(), key="KEY-VALUE") as engine:
        host = engine.url.removeprefix("http://")
        gold = [
            {"topic": "good", "query": "trial", "pmid": 7, "grade": 1},
            {"topic": "good", "title": "Memo", "url": "http://wiki.corp/memo", "grade": 1},
            {"topic": "bad", "query": "bad", "pmid": 1001, "grade": 1},
        ]
        engine.intercept = lambda asked: (
            Reply(400, {"error": "REPLY-TEXT"}) if asked.params.get("q") == "bad" else None
        )
        request = {"path": "/search", "params": {"q": "$query"}, "headers": {"X-Team": "TEMPLATE"}}
        services = {"own": engine.settings({"request": request})}
        runs = {"saved": {"good": [{"id": f"{engine.url}/doc/1"}, {"id": "/home/ann/Acme/2.pdf"}]}}
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(engine.key_env, engine.key)
            run = finished(
                root,
                gold,
                runs,
                services=services,
                allow_incomplete=True,
                resolve=True,
                notes="my notes.csv",
                description=f"RunOptions at {engine.url}/search; see https://example.org/about.",
            )
    own = report_text(run, "report.html")
    assert all(text in own for text in ("NOTE-TEXT", "REPLY-TEXT", host, "wiki.corp"))
    folder = exported(run, tmp_path / "out")
    secrets = ["NOTE-TEXT", "REPLY-TEXT", "TEMPLATE", "KEY-VALUE", "ENGINE_API_KEY", "127.0.0.1"]
    places = ["wiki.corp", "Acme", tmp_path.name, "gold.csv", "notes.csv", "saved.csv"]
    assert not leaks(folder, secrets + places)
    public = texts_in(folder)["report.html"]
    assert "1 of 2 queries failed" in public
    assert "https://example.org/about" in public
    assert "templates and options of own" in " ".join(json_in(folder, "manifest.json")["withheld"])
    assert (
        len({line.split()[2] for line in texts_in(folder)["trec/runs/saved.trec"].splitlines()})
        == 3
    )


@pytest.mark.parametrize("said", ["before the run", "after the run"])
def test_questions_and_gold_that_may_not_be_shared_stay_out(tmp_path, said):
    question = "Does zinc shorten colds?"
    gold = [
        {"query": question, "pmid": 7770001, "title": "Zinc lozenges", "year": 2020},
        {"query": question, "pmid": 7770002, "doi": "10.1000/found", "study": "Eby 1984"},
        {"query": "Is a missing topic named?", "pmid": 7770003},
    ]
    runs = {"a": {question: [{"doi": "10.1000/found"}, {"title": "Zinc lozenges", "year": 2020}]}}
    run = finished(tmp_path, gold, runs, cutoff=2010, redistribute=said == "after the run")
    secrets = ["zinc", "Zinc", "777000", "Eby", "missing topic"]
    assert all(
        secret in report_text(run) + report_text(run, "gold-status.csv") for secret in secrets
    )
    spec = tmp_path / "data/benchmarks/study.yaml"
    spec.write_text(spec.read_text(encoding="utf-8").replace(": true", ": false"), encoding="utf-8")
    run.project = type(run.project)(tmp_path)
    folder = exported(run, tmp_path / "out")
    assert not leaks(folder, secrets)
    assert "redistribute: false" in json_in(folder, "manifest.json")["withheld"][-1]
    assert json_in(folder, "summary.json")["groups"]["all"]["a"]["all"]["R@10"]["value"] == 0.25
    assert texts_in(folder)["trec/runs/a.trec"].startswith("question-1 Q0 doi:10.1000/found 1 1 a")


def test_a_closed_source_is_withheld_whatever_the_spec_says(tmp_path):
    source = tmp_path / "data/sources/bioasq/12B1_golden.json"
    source.parent.mkdir(parents=True)
    source.write_text(
        '{"questions": [{"id": "ab", "body": "What is a closed question?", "type": "factoid", '
        '"documents": ["http://www.ncbi.nlm.nih.gov/pubmed/7770001"]}]}',
        encoding="utf-8",
    )
    run = scored(tmp_path, {"source": "bioasq"}, {"a": {"ab": [5]}})
    folder = exported(run, tmp_path / "out")
    assert not leaks(folder, ["closed question", "7770001"])
    assert "bioasq may not be redistributed" in texts_in(folder)["README.md"]
    assert "bioasq.org" in texts_in(folder)["LICENCES.md"]


def test_every_source_has_terms_and_an_unknown_one_is_closed():
    assert TERMS.keys() == SOURCES.keys()
    assert not terms_of(DataRef(source="new"))[0].redistribute


PRIVATE = PrivateText(
    ["https://search.acme.com/v1", "http://engine/"], ["runs/old one.trec"], Path("/srv/my work")
)


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("See https://search.acme.com/doc/1.", "See (withheld)."),
        ("search.acme.com is down", "(withheld) is down"),
        ("http://10.1.2.3/a and http://engine/a", "(withheld) and (withheld)"),
        ("https://me:word@example.org/a", "(withheld)"),
        ("/srv/my work/runs/old one.trec, line 3", "(withheld), line 3"),
        ("An engine for and/or /exp/ at https://doi.org/10.1/a", None),
    ],
)
def test_data_keeps_what_is_public(text, public):
    assert PRIVATE.from_data(text) == (public or text)


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("/home/ann/gold.csv, line 2: no grade", "(withheld), line 2: no grade"),
        (r"C:\Users\ann\gold.csv lists no papers", "(withheld) lists no papers"),
        ("no answer from https://api.example.org/x?key=1.", "no answer from (withheld)."),
        ("refused by 10.0.0.7:9200", "refused by (withheld)"),
        ("wins/ties/losses, such as doi:10.1000/a/b", None),
    ],
)
def test_a_message_loses_every_address_and_path(text, public):
    assert PRIVATE.from_message(text) == (public or text)


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("From /home/ann/My client Acme/gold v2.csv and more", "From (withheld) and more"),
        ("In /nas/Smith, J/Acme trial. Then it ran.", "In (withheld). Then it ran."),
        (r"On C:\Users\Ann Lee\gold (1).xlsx, sheet 2", "On (withheld), sheet 2"),
        ("Kept (in ~/Acme reviews) since May", "Kept (in (withheld)) since May"),
        ('In "/nas/a, b and c" today', 'In "(withheld)" today'),
        ("See ../Acme Ltd/x.ris or runs/new one.csv too", "See (withheld) or (withheld) too"),
        ("Under /srv/my work/Acme Ltd/x.csv now", "Under (withheld) now"),
        ("At file:///Users/ann/Acme Ltd/a.pdf only", "At (withheld) only"),
        ("From dli1/auto-stop-tar, and/or https://example.org/data/a.csv, 1/2 of it", None),
    ],
)
def test_a_description_loses_each_path_whole(text, public):
    assert PRIVATE.from_wording(text) == (public or text)


def test_sheets_traces_lists_of_paths_commands_and_snippets_stay_out(tmp_path):
    root = tmp_path / "project"
    files = {
        "benchmarks/SECRET notes.csv": [{"pmid": 2, "note": "SECRET note"}],
        "benchmarks/SECRET matches.csv": [
            {"same_paper": "yes", "topic": "t", "gold_key": "pmid:77", "other_key": "pmid:78"}
        ],
        "SECRET held.csv": [{"pmid": 1}],
        "SECRET one.csv": [{"topic": "t", "rank": 1, "pmid": 1, "snippet": "SECRET snippet"}],
        "SECRET two.csv": [{"topic": "u", "rank": 1, "pmid": 5}],
    }
    for name, rows in files.items():
        write_rows(root / "data" / name, rows)
    saved = {
        "kind": "file",
        "path": ["SECRET one.csv", "SECRET two.csv"],
        "revision": "built from /opt/a SECRET/b.bin",
        "trace": [{"name": "held", "list": "SECRET held.csv"}, {"name": "returned"}],
    }
    run = scored(
        root,
        [{"topic": topic, "query": "q", "pmid": n} for topic, n in [("t", 1), ("t", 2), ("u", 3)]],
        services={"saved": saved, "tool": {"kind": "mcp", "options": {"command": ["SECRET.py"]}}},
        systems=["saved"],
        notes={"path": "SECRET notes.csv"},
        matches=["SECRET matches.csv"],
        description="Made by SECRET.py from /nas/our SECRET/SECRET file.csv in May.",
    )
    folder = exported(run, tmp_path / "out")
    assert not leaks(folder, ["SECRET", tmp_path.name])
    assert "Made by (withheld) from (withheld) in May." in texts_in(folder)["report.html"]


def test_the_title_of_a_doubtful_record_from_ones_own_engine_stays_out(tmp_path):
    title = "Zinc lozenges for the common cold in adults: a randomised trial"
    gold = [{"topic": "t", "query": "q", "title": title}]
    run = scored(tmp_path, gold, {"a": {"t": [{"title": title.replace("adults", "adult")}]}})
    public = PublicRun(run.project, run.partition)
    public.systems["a"] |= {"kind": "http"}
    assert public.table("match_review")["other_title"].to_pylist() == ["(withheld)"]


def test_a_link_with_a_token_is_warned_of_without_the_token(tmp_path):
    gold = [{"topic": "t", "query": "q", "url": "https://example.org/a?x=1&access_token=HUSH"}]
    scored(tmp_path, gold, {"a": {"t": [1]}}, description="See https://example.com/?keyword=z")
    said = " ".join(bench("export", "study", "--project", tmp_path).stderr.split())
    assert "A link to example.org carries `access_token=`" in said
    assert "HUSH" not in said
    assert "example.com" not in said


def test_a_folder_beside_the_project_stays_out_though_its_name_has_spaces(tmp_path):
    rows = [{"topic": "t", "pmid": 1, "author": "A"}, {"topic": "t", "author": "B"}]
    write_rows(tmp_path / "My client Acme/included.csv", rows)
    gold = {"path": "../../../My client Acme/included.csv"}
    run = finished(tmp_path / "project", gold, {"a": {"t": [1]}})
    assert "Acme" in report_text(run)
    folder = exported(run, tmp_path / "out")
    assert not leaks(folder, ["Acme", "client"])
    assert "An input file, line 3: no usable identifier" in texts_in(folder)["report.md"]
