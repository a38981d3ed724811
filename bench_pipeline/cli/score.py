"""`score`: files in, numbers out."""

import gc
import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from bench_pipeline.cli.options import (
    ColumnOption,
    ConflictsOption,
    JsonOption,
    PerTopicOption,
    TagOption,
)
from bench_pipeline.errors import InputError

if TYPE_CHECKING:
    from bench_pipeline.identity.identifiers import Kind


class TableFormat(StrEnum):
    latex = "latex"
    markdown = "markdown"
    csv = "csv"


def score(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="TREC qrels, a table or a reference export.")
    ],
    runs: Annotated[
        list[Path],
        typer.Argument(
            metavar="RUN...",
            help="TREC runs, tables, exports or folders of batches, named after their files.",
        ),
    ],
    measures: Annotated[
        list[str] | None,
        typer.Option(
            "--measure",
            "-m",
            metavar="NAME",
            help="Such as R@20, nDCG@10 or WSS@0.95; repeat it, or use commas. "
            "By default R@10, R@100, nDCG@10, RR and AP.",
        ),
    ] = None,
    convention: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="`trec_eval`, `beir` or `clef-tar` follows that tool's rules."
        ),
    ] = "default",
    ids: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="The kind of ids with no prefix, such as `pmid`."),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The encoding of files that are not Unicode, such as cp1251."
        ),
    ] = None,
    matches: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A review sheet with your yes or no; repeat for more."),
    ] = None,
    review_sheet: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write the doubtful matches and near misses, as .csv or .xlsx."
        ),
    ] = None,
    columns: ColumnOption = None,
    tags: TagOption = None,
    run_columns: Annotated[
        list[str] | None,
        typer.Option(
            "--run-column",
            metavar="NAME=COLUMN",
            help="The runs' own name for a column, as in rank=Place. May be repeated.",
        ),
    ] = None,
    conflicts: ConflictsOption = "refuse",
    min_grade: Annotated[
        float, typer.Option(metavar="N", help="The lowest grade that is relevant.")
    ] = 1,
    ignore_identical_ids: Annotated[
        bool,
        typer.Option(
            "--ignore-identical-ids", help="Drop a hit whose id is its topic's, as BEIR does."
        ),
    ] = False,
    depth: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Score the first N hits of each query's list. Repeats and papers after the "
            "cutoff count towards N.",
        ),
    ] = None,
    min_fill: Annotated[
        float,
        typer.Option(
            metavar="SHARE", help="Withhold a value at k unless this share of topics has k results."
        ),
    ] = 0,
    unranked: Annotated[
        bool, typer.Option("--unranked", help="The runs are sets: give SetR, SetP and NNR.")
    ] = False,
    compare: Annotated[
        bool, typer.Option("--compare", help="Add intervals and paired differences.")
    ] = False,
    focus: Annotated[
        str | None,
        typer.Option(metavar="SYSTEM", help="Compare this run, not the first, with the rest."),
    ] = None,
    all_pairs: Annotated[
        bool, typer.Option("--all-pairs", help="Compare every run with every other.")
    ] = False,
    table: Annotated[
        TableFormat | None,
        typer.Option(case_sensitive=False, help="Print tables for a paper, with intervals."),
    ] = None,
    json: JsonOption = False,
    per_topic: PerTopicOption = False,
) -> None:
    """Score run files against gold. It needs no project."""
    _tune_process()
    from bench_pipeline.api.score import score as score_runs
    from bench_pipeline.cli.output import print_json, print_text, print_warnings
    from bench_pipeline.formats.mapped_columns import from_flags
    from bench_pipeline.report.terminal.scores import scores_text, tables_text

    if table and json:
        raise InputError("--table and --json cannot be used together. Give one of them.")
    scores = score_runs(
        gold,
        runs,
        measures or None,
        convention=convention,
        ids=cast("Kind | None", ids and ids.lower()),
        encoding=encoding,
        columns=from_flags(columns or (), tags or ()),
        run_columns=from_flags(run_columns or ()),
        conflicts=conflicts,
        matches=matches or (),
        review_sheet=review_sheet,
        min_grade=min_grade,
        ignore_identical_ids=ignore_identical_ids,
        depth=depth,
        min_fill=min_fill,
        ranked=not unranked,
        compare=compare or table is not None,
        focus=focus,
        all_pairs=all_pairs,
        per_topic=per_topic,
    )
    if json:
        print_json(scores.to_dict())
    elif table:
        print_text(tables_text(scores, table, per_topic))
    else:
        print_text(scores_text(scores, per_topic))
    print_warnings(scores.warnings)


def _tune_process() -> None:
    """Half of a usual `score` is starting and stopping, so spare it what it does not need."""
    gc.disable()
    # Arrow's own allocator holds on to a third more memory.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # BLAS's threads are never used, yet spin as they start, on the cores that read the files.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
