"""`report` and `export`: a finished run, to read and to publish."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import BenchmarkArgument, DateOption, ProjectOption
from bench_pipeline.errors import StageError


def report(
    benchmark: BenchmarkArgument,
    date: DateOption = None,
    show: Annotated[bool, typer.Option("--open", help="Open it in a browser.")] = False,
    project: ProjectOption = Path(),
) -> None:
    """Rebuild a run's report, as HTML and Markdown.

    It reads the stored results of the newest scored date, or of --date, and sends no request.
    """
    import webbrowser

    from bench_pipeline.cli.output import print_warnings
    from bench_pipeline.config.project import Project
    from bench_pipeline.graph import lake_of
    from bench_pipeline.pipeline.partition_run.status import stored_partition
    from bench_pipeline.report.stage import write_report
    from bench_pipeline.report.stored_run import StoredRun

    home = Project(project)
    run = StoredRun(home, stored_partition(home, lake_of(home), benchmark, date))
    try:
        files = write_report(run)
    except OSError as error:
        raise StageError(
            f"The report cannot be written in {home.reports}: {error.strerror}. "
            "Fix that, or use `export --to DIR` to write it elsewhere."
        ) from None
    print(files["html"], files["markdown"], sep="\n")
    print_warnings(run.unscored_judgments())
    if show and not webbrowser.open(files["html"].as_uri()):
        print_warnings(["No browser could be started. Open the HTML file yourself."])


def export(
    benchmark: BenchmarkArgument,
    date: DateOption = None,
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="By default, data/exports/<benchmark>/<date>."),
    ] = None,
    project: ProjectOption = Path(),
) -> None:
    """Write a run as a folder to publish.

    It holds the report, the results as JSON, CSV, LaTeX, RIS and TREC files, the spec and the
    licences. Replies, private addresses and your notes stay out, as do questions and gold that
    may not be redistributed. An earlier export of the benchmark in the folder is replaced.
    """
    from bench_pipeline.cli.output import print_warnings
    from bench_pipeline.config.project import Project
    from bench_pipeline.graph import lake_of
    from bench_pipeline.pipeline.partition_run.status import stored_partition
    from bench_pipeline.report.export.folder import write_export
    from bench_pipeline.report.export.link_tokens import token_warnings
    from bench_pipeline.report.export.public_run import PublicRun
    from bench_pipeline.report.sections.provenance import credits_of

    home = Project(project)
    run = PublicRun(home, stored_partition(home, lake_of(home), benchmark, date))
    folder = to.expanduser() if to else home.data / "exports" / benchmark / str(run.run_date)
    manifest = write_export(run, folder)
    print(f"Exported {run.partition} to {folder}", "Withheld:", sep="\n")
    print("\n".join(f"  {item}" for item in manifest["withheld"]))
    print_warnings([*run.unscored_judgments(), *token_warnings(folder, manifest["files"])])
    if not credits_of(run):
        print_warnings(["The export credits nobody for its data. Add `credit:` to the spec."])
