"""`init`: a commented spec from a gold list, or from questions alone."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import ColumnOption, ConflictsOption, ProjectOption, TagOption


def init(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new benchmark's name.")],
    gold: Annotated[
        Path | None,
        typer.Option(
            "--gold",
            metavar="FILE",
            help="The papers to find: RIS, nbib, BibTeX, CSV, xlsx, qrels, a list of ids and more. "
            "Without it, scores come from judging the results.",
        ),
    ] = None,
    queries: Annotated[
        list[str] | None, typer.Option("--query", metavar="TEXT", help="Repeat it for each query.")
    ] = None,
    topics: Annotated[
        Path | None,
        typer.Option(
            "--topics",
            metavar="FILE",
            help="The questions of several topics: an id, a tab and a query on each line, JSON "
            "Lines, or CLEF topic files.",
        ),
    ] = None,
    strategies: Annotated[
        list[str] | None,
        typer.Option(
            "--strategy",
            metavar="[NAME=]FILE",
            help="A Boolean strategy to test on PubMed line by line: one query, a PubMed history "
            "or an Ovid MEDLINE search. Repeat it to compare later versions with the first.",
        ),
    ] = None,
    exports: Annotated[
        list[str] | None,
        typer.Option(
            "--export",
            metavar="SYSTEM=FILE",
            help="A database's export, or a folder of them, to compare with the others. Repeat "
            "it for each database, and for each batch of one database.",
        ),
    ] = None,
    platforms: Annotated[
        list[str] | None,
        typer.Option(
            "--platform",
            metavar="[SYSTEM=]TEXT",
            help="Where a database was searched, as embase=Ovid; with no name, all of them.",
        ),
    ] = None,
    searched: Annotated[
        list[str] | None,
        typer.Option(
            "--searched",
            metavar="[SYSTEM=]DAY",
            help="When a database was searched, as embase=2018-02-14; with no name, all of them.",
        ),
    ] = None,
    cutoff: Annotated[
        str | None,
        typer.Option("--cutoff", metavar="D", help="The search date, as 2018-02-14, or a year."),
    ] = None,
    ids: Annotated[
        str | None, typer.Option("--ids", metavar="KIND", help="What a bare id is, such as pmid.")
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(
            "--encoding",
            metavar="NAME",
            help="The encoding of a gold, topics or exports that are not Unicode, such as cp1251.",
        ),
    ] = None,
    columns: ColumnOption = None,
    tags: TagOption = None,
    conflicts: ConflictsOption = "refuse",
    project: ProjectOption = Path(),
) -> None:
    """Write a commented spec for your own gold list or questions, and say what was read."""
    from bench_pipeline.cli.init_exports import exports_from_flags
    from bench_pipeline.cli.init_request import InitRequest, read_flag
    from bench_pipeline.cli.init_spec import create_spec
    from bench_pipeline.cli.init_strategies import strategies_from_flags
    from bench_pipeline.config.project import Project
    from bench_pipeline.formats.mapped_columns import from_flags, is_highest
    from bench_pipeline.formats.read_options import ReadOptions
    from bench_pipeline.identity.dates import read_cutoff
    from bench_pipeline.identity.identifiers import read_kind
    from bench_pipeline.text_files import check_encoding
    from bench_pipeline.wording import plain

    options = ReadOptions(
        ids=read_kind(ids) if ids else None,
        encoding=read_flag("--encoding", encoding, check_encoding),
        columns=from_flags(columns or (), tags or ()),
        highest=is_highest(conflicts),
    )
    request = InitRequest(
        name,
        gold,
        options,
        topic_file=topics,
        queries=queries or (),
        strategies=strategies_from_flags(strategies or (), needs_names=bool(queries)),
        exports=exports_from_flags(exports or (), platforms or (), searched or ()),
        cutoff=read_flag("--cutoff", cutoff, read_cutoff),
    )
    for line in create_spec(Project(project), request):
        print(plain(line))
