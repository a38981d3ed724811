"""`golden`: the offline ranking harness."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.options import JsonOption, ProjectOption
from bench_pipeline.cli.output import print_floors, print_json, print_text, print_warnings


def golden(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A golden set; by default the starter questions."),
    ] = None,
    ranker: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="keyword, embeddings, or your own as module:function. "
            "auto uses embeddings if they are available, else keyword.",
        ),
    ] = "auto",
    floors: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The floors file; by default beside the set, as NAME.floors.yaml."
        ),
    ] = None,
    floors_of: Annotated[
        str | None, typer.Option(metavar="NAME", help="Check against this other ranker's floors.")
    ] = None,
    tighten: Annotated[
        bool, typer.Option("--tighten", help="Raise the floors to just under the present means.")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For embeddings: an ONNX model's folder or hub name."),
    ] = None,
    download: Annotated[
        bool, typer.Option("--download", help="Fetch the embedding model if it is not on disk.")
    ] = False,
    verify_dois: Annotated[
        bool, typer.Option("--verify-dois", help="Also check each DOI and its title at Crossref.")
    ] = False,
    as_json: JsonOption = False,
    project: ProjectOption = Path(),
) -> None:
    """Score a ranker on graded candidates, offline; exit 1 if it breaks a floor."""
    from bench_pipeline.golden.gate import STARTER_SET, run_golden_evaluation
    from bench_pipeline.report.terminal.golden import golden_as_dict, golden_text

    # What a user's ranker prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        result = run_golden_evaluation(
            file,
            ranker,
            floors=floors,
            floors_of=floors_of,
            tighten=tighten,
            model=model,
            download=download,
        )
    checks = None
    if verify_dois:
        from bench_pipeline.config.project import Project
        from bench_pipeline.formats.datasets.golden_set import read_golden_set
        from bench_pipeline.golden import crossref

        checks = crossref.verify_dois(read_golden_set(file or STARTER_SET), Project(project))
    if as_json:
        print_json(golden_as_dict(result, checks))
    else:
        print_text(golden_text(result, checks))
    print_warnings(result.scores.warnings)
    print_floors(result.failures)
    if tighten:
        outcome = (
            "Wrote the floors to" if result.passed else "A floor is broken, so nothing changed in"
        )
        print(f"{outcome} {result.floors_path}.", file=sys.stderr)
    if not result.passed or any(check.is_wrong for check in checks or ()):
        raise typer.Exit(1)
