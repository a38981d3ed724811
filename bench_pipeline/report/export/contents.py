"""The files of an export, and the account of what it leaves out."""

import shlex
from collections.abc import Iterable, Iterator

from bench_pipeline.report.export import json_files, trec
from bench_pipeline.report.export.databases import RECORDS, WORKBOOK, database_files
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.export.rerun import Rerun
from bench_pipeline.report.export.ris import missed_as_ris
from bench_pipeline.report.judging.tables import extended_differences
from bench_pipeline.report.page import csv_files
from bench_pipeline.report.sections.provenance import command_of, credits_of
from bench_pipeline.report.stage import Content, report_files
from bench_pipeline.report.tables.grid import escape_markdown
from bench_pipeline.report.tables.latex import to_latex
from bench_pipeline.report.tables.scores import (
    comparisons_grid,
    grids_by_basis,
    tag_comparisons_grid,
)
from bench_pipeline.report.tables.significance import with_significance
from bench_pipeline.report.tables.sweeps import sweep_grids
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.relevance import MIN_GRADE
from bench_pipeline.scoring.series import ALL, EXTENDED

_MEANINGS = {
    "report.html": "The report. `report.md` and `charts/` are the same in Markdown.",
    "summary.json": "Every mean, by group, system, basis and measure.",
    "results.json": "Means, topics' values, comparisons, recall at every depth, and each query.",
    "results.tex": "The results as LaTeX tables.",
    csv_files.GOLD_STATUS: "What became of every relevant paper on every system.",
    csv_files.QUERIES: "The frozen queries.",
    "strategy-": "`lines`, `gold`, `terms` and `changes`: each strategy line by line, as CSV.",
    "missed.ris": "The missed papers, for a reference manager.",
    WORKBOOK: "What each database added, and the counts for PRISMA, for Excel.",
    RECORDS: "The records of all databases without duplicates, each with its sources.",
    "trec/": "The scored rankings as TREC runs, with the qrels if they may be shared.",
    "spec.yaml": "The benchmark's spec, ready to run. `systems.yaml` has the systems.",
    "inputs/": "The files that those two name.",
    "LICENCES.md": "Whose data this is.",
}
_NOT_FROM_TREC_FILES = (
    "Coverage",
    "CitationValidity",
    "Fill",
    "Judged",
    "WSS",
    "Duplicates",
    "EmptyLists",
)


def contents(run: PublicRun) -> Iterator[tuple[str, Content]]:
    """Each file's path and content."""
    files, rerun = report_files(run), Rerun(run)
    if run.shows_gold:
        for name in {csv_files.GOLD_STATUS, csv_files.QUERIES} - files.keys():
            files[name] = csv_files.csv_file(run, name)
        for name, table in csv_files.STRATEGY_FILES.items():
            if len(run.table(table)):
                files[name] = csv_files.csv_file(run, name)
        files["missed.ris"] = missed_as_ris(run)
    files |= {
        "summary.json": [json_files.as_json(json_files.summary_json(run))],
        "results.json": json_files.results_json(run),
        "results.tex": _latex(run),
        **rerun.files,
        "LICENCES.md": _licences(run),
        **dict(trec.trec_files(run)),
        **dict(database_files(run)),
    }
    yield from files.items()
    yield "README.md", _readme(run, files, rerun)


def withheld(run: PublicRun) -> list[str]:
    items = [
        "The services' raw replies, and the text of their errors.",
        "Private addresses, local paths, commands and the names of key variables.",
    ]
    if own := [name for name in run.systems if run.has_private_options(name)]:
        items.append(f"The request templates and options of {', '.join(own)}.")
    if run.records["gold_status"].spec.get("notes"):
        items.append("Your notes on gold papers.")
    if len(run.table("judgments")):
        items.append(
            "The added judgments, so the figures on the basis `extended` cannot be checked from "
            "these files."
        )
    if not run.shows_gold:
        reason = "the spec says `redistribute: false`"
        if run.closed_sources:
            reason = f"{' and '.join(run.closed_sources)} may not be redistributed"
        items.append(
            f"The questions and the gold, since {reason}: the queries, the qrels, "
            f"{csv_files.GOLD_STATUS}, missed.ris, and each topic's misses and recall curve."
        )
        if len(run.table("search_totals")):
            items.append(f"For the same reason, {RECORDS} and the grid of studies by database.")
    return items


def _latex(run: PublicRun) -> str:
    pairs = {ALL: run.scores.comparisons, EXTENDED: run.rows("extended_comparisons")}
    grids = [
        with_significance(grid, run.scores, pairs.get(basis, []))
        for basis, grid in grids_by_basis(run.scores).items()
    ]
    grids += [comparisons_grid(run.scores), extended_differences(run)]
    grids += [tag_comparisons_grid(run.scores), *sweep_grids(run.scores.sweeps, run.names)]
    return "\n".join(to_latex(grid, run.benchmark) for grid in grids if grid.rows)


def _licences(run: PublicRun) -> str:
    credits = [*credits_of(run), *(source.credit for source in run.sources)]
    parts = [*map(escape_markdown, dict.fromkeys(credits))] or [
        "The spec gives no credit or licence for the questions and the gold."
    ]
    parts.append(
        "Titles and identifiers of papers come from the gold and from the systems searched, whose "
        "own terms apply. The report's style and script are part of bench-pipeline, under the MIT "
        "licence, which makes no claim on the results."
    )
    return "\n\n".join(["# Credit and licences", *parts]) + "\n"


def _readme(run: PublicRun, files: Iterable[str], rerun: Rerun) -> str:
    present = [name for name in _MEANINGS if any(file.startswith(name) for file in files)]
    parts = [
        f"# {escape_markdown(run.spec.title or run.benchmark)}, run of {run.run_date}",
        f"Made with `{command_of(run)}`.",
        "| File | Holds |\n|:--|:--|\n" + "\n".join(f"| `{n}` | {_MEANINGS[n]} |" for n in present),
        *_checking(run, files),
        *rerun.readme(),
        "## Withheld",
        "\n".join(f"- {item}" for item in withheld(run)),
    ]
    return "\n\n".join(parts) + "\n"


def _checking(run: PublicRun, files: Iterable[str]) -> Iterator[str]:
    measures = [
        f"-m {shlex.quote(str(measure))}"
        for measure in map(parse_measure, run.measures)
        if not measure.name.startswith((*_NOT_FROM_TREC_FILES, "Study", "NonSeed"))
        # The TREC files lack the topics that only a lower grade would count.
        and (measure.min_grade or run.spec.min_grade) >= run.spec.min_grade
    ]
    if not run.shows_gold or not measures:
        return
    if run.spec.min_grade != MIN_GRADE:
        measures.append(f"--min-grade {run.spec.min_grade:g}")
    yield "## Checking the figures"
    own_qrels = {name: f"trec/qrels-{name}.txt" for name in run.systems}
    commands = [
        f"bench-pipeline score {qrels if qrels in files else trec.QRELS} trec/runs/{name}.trec "
        + " ".join(measures)
        for name, qrels in own_qrels.items()
    ]
    yield "```sh\n" + "\n".join(commands) + "\n```"
    yield (
        "These give the means over all gold, as trec_eval and pytrec_eval do. They also give a "
        "value where the report withholds one, under the fill rule or for an unranked system. "
        f"A topic with no results has the one line `{trec.NO_RESULTS}`, so that it scores 0. "
        "The papers are already matched, so a warning about kinds of identifier does not apply."
    )
