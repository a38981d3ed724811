"""The guides, followed block by block as a new user would, over stand-ins."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import yaml

from bench_pipeline.config.project import Project
from bench_pipeline_tests.chain import STAGES, run_chain
from bench_pipeline_tests.manual.pages import fenced
from bench_pipeline_tests.orchestration.servers import dagster_ui, eventually
from bench_pipeline_tests.orchestration.webhook import Webhook
from bench_pipeline_tests.shared import shared
from bench_pipeline_tests.small_study import days_ago
from bench_pipeline_tests.stand_ins import (
    Engine,
    EuropePmc,
    Library,
    PubMed,
    SemanticScholar,
    made_up,
    write_systems,
)

pytestmark = pytest.mark.full

PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
_FILE_NAME = re.compile(r"# (at the end of )?(\S*\.\w+)\n")


def words_by_line(text):
    return [line.split() for line in text.splitlines() if line.strip("- ")]


def follow(page, folder, replacements=(), instead=None):
    """Gives what each block of commands printed.

    A block that starts with a file's name is written there. Any other text must have been printed
    by the commands before it, and CSV only shows the layout of the reader's own file.
    """
    printed = []
    for language, text in fenced(f"docs/{page}"):
        for shown, real in dict(replacements).items():
            text = text.replace(shown, str(real))
        if named := _FILE_NAME.match(text):
            (folder / named[2]).parent.mkdir(parents=True, exist_ok=True)
            with (folder / named[2]).open("a" if named[1] else "w", encoding="utf-8") as file:
                file.write(text[named.end() :])
        elif language == "text":
            real = words_by_line(printed[-1])
            assert [line for line in words_by_line(text) if line not in real] == [], printed[-1]
        elif text.strip() in (instead or {}):
            instead[text.strip()]()
        elif language != "csv":
            program = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}[language]
            done = subprocess.run(
                [*program, text],
                cwd=folder,
                env=os.environ | {"PATH": PATH, "PYTHONUTF8": "1", "COLUMNS": "120"},
                capture_output=True,
                encoding="utf-8",
            )
            assert done.returncode == 0, text + done.stdout + done.stderr
            printed.append(done.stdout)
    return printed


def test_the_engineer_compares_schedules_and_hears_of_a_regression(tmp_path):
    records = made_up(72).records
    good, worse = Library(records), Library(records)
    for number, record in enumerate(records[:60]):
        good.script(f"question q{number}", [record, *records[60:]])
        worse.script(f"question q{number}", [*records[60:], record])
    rows = [f"t{n},question q{n},{record.pmid}" for n, record in enumerate(records[:60])]
    (tmp_path / "gold.csv").write_text("\n".join(["topic,query,pmid", *rows]), encoding="utf-8")

    with Engine(good) as current, Engine(worse) as candidate, Webhook() as webhook:

        def a_night_passes():
            run_chain(Project(tmp_path), "nightly", days_ago(1))
            good.remove(*records[:15])
            with dagster_ui(tmp_path) as ui:
                ui.backfill([f"nightly|{days_ago(0)}"], STAGES, refresh=["current"])
                eventually(lambda: webhook.bodies)

        replacements = {
            "http://localhost:8001": current.url,
            "http://localhost:8002": candidate.url,
            "http://localhost:8003": current.url,
            "https://chat.example/hooks/search-quality": webhook.url,
            "2026-03-01": days_ago(1),
            "2026-03-02": days_ago(0),
        }
        instead = {"bench-pipeline ui": a_night_passes}
        printed = follow("guide-engineer.md", tmp_path, replacements, instead)
        _, compared, _, changed, topic, _ = printed
        job = yaml.safe_load((tmp_path / ".github/workflows/search-quality.yml").read_bytes())
        _, gate, show = job["jobs"]["gate"]["steps"]
        runner = {"PREVIEW_URL": candidate.url, "GITHUB_SHA": "abc1", "GITHUB_STEP_SUMMARY": "page"}
        env = os.environ | runner | {"PATH": PATH}
        steps = [subprocess.run(s["run"], shell=True, cwd=tmp_path, env=env) for s in (gate, show)]
    assert [step.returncode for step in steps] == [1, 0]
    assert "Gate failed: nightly (abc1)" in (tmp_path / "page").read_text("utf-8")
    assert re.search(r"R@10 +candidate +\+1\.0000 .* 60/0/0", compared)
    assert "current minus each rival" in compared
    assert f"diff nightly {days_ago(1)} {days_ago(0)}" in webhook.bodies[0]["text"]
    assert "R@10 went from 1.0000 to 0.7500" in changed
    assert "The cause is lost coverage" in changed
    assert "question q1" in topic


def ris(records):
    entry = "TY  - JOUR\nTI  - {0.title}\nDO  - {0.doi}\nER  - \n"
    return "\n".join(map(entry.format, records))


def test_the_librarian_learns_what_was_missed_and_why(tmp_path):
    records = made_up(16).records
    known, pubmed_has = Library(records), Library(records[1:])
    (tmp_path / "included.ris").write_text(ris(records[:4]), encoding="utf-8")
    (tmp_path / "embase-1.ris").write_text(ris(records[2:6]), encoding="utf-8")
    (tmp_path / "embase-2.ris").write_text(ris(records[5:8]), encoding="utf-8")
    (tmp_path / "central.ris").write_text(ris([records[3], records[8]]), encoding="utf-8")
    medline = [f"PMID- {one.pmid}\nTI  - {one.title}\n" for one in records[1:3]]
    (tmp_path / "medline.nbib").write_text("\n".join(medline), encoding="utf-8")
    with (
        PubMed(pubmed_has) as pubmed,
        EuropePmc(known) as europe,
        SemanticScholar(known) as scholar,
    ):
        write_systems(tmp_path, {"pubmed": pubmed, "europe-pmc": europe}, [pubmed, scholar])
        read, _, lines, versions, databases, _, ran = follow("guide-librarian.md", tmp_path)
    assert "Read 4 papers" in read
    assert re.search(r"Missed by pubmed\n +doi:10\.5555/made\.1 .*\n +not indexed", ran)
    assert "Line 5 finds 6 records, with 2 of 4 known papers." in lines
    assert re.search(r"made\.4 +line 3 ", lines)
    assert re.search(r"malaria +lacking +1 +0 +x", lines)
    assert re.search(r"records added +3\n.*\nknown papers gained +1\n", versions)

    assert re.search(r"embase +7 +6 +4 +2 +0 +0\.5000 +0\.3333 +3\.0", databases)
    assert "Of 11 records identified, removing 3 duplicates leaves 8 to screen" in databases
    assert "(3 of 4) is medline + central" in databases
    folder = tmp_path / "appendix"
    assert "10.5555/made.1" in (folder / "missed.ris").read_text(encoding="utf-8")
    assert openpyxl.load_workbook(folder / "search-summary.xlsx")["PRISMA"]["B2"].value == 11
    assert (folder / "deduplicated.ris").read_text(encoding="utf-8").count("ER  -") == 8


def test_the_researcher_sweeps_judges_and_gets_a_table(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_PIPELINE_SOURCES", str(shared("data", "scifact").parent))

    def grade_some():
        sheet = tmp_path / "data/benchmarks/judged.csv"
        papers = pd.read_csv(sheet, dtype=str)
        papers.loc[:9, "grade"] = "1"
        papers.to_csv(sheet, index=False)

    instead = {"bench-pipeline browse": grade_some}
    _, before, _, after, _, _, frame, own = follow("guide-researcher.md", tmp_path, instead=instead)
    assert "could overturn" in before
    extended = "Gold and judgments (extended)"
    assert extended in after
    assert extended not in before
    exported, scored = (
        (tmp_path / name).read_text(encoding="utf-8") for name in ("paper/results.tex", "table.tex")
    )
    assert extended in exported
    for table in (exported, scored):
        cells = table.partition("\nbm25-titles & 150 & ")[2].splitlines()
        assert cells[0].startswith(r"0.4595\textsuperscript{$\downarrow$} &")
        assert cells[1].startswith(r" &  & {\scriptsize {[}0.3892, 0.5303{]}} &")
    assert "-0.1636" in frame
    assert re.search(r"\n2 +first +0\.4595", own)


def test_a_notebook_runs_a_benchmark_and_another_dagster_project_takes_its_tables(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    replacements = {"dagster asset": f"DAGSTER_HOME={home} dagster asset"}
    notebook, scored, _ = follow("python.md", tmp_path, replacements)
    assert notebook.startswith("0.5\n")
    assert scored.startswith("0.5\n")
    assert re.search(r"bm25 +not_indexed +2\n +retrieved +10", notebook)
    (stored,) = (home / "storage/best_recall").rglob("????-??-??")
    assert pickle.loads(stored.read_bytes()) == pytest.approx(8 / 12)
