"""`doctor`: whether each system answers, and what is read from its reply."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.options import ProjectOption

if TYPE_CHECKING:
    from bench_pipeline.config.project import Project
    from bench_pipeline.pipeline.doctor import Diagnosis


def doctor(
    systems: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SYSTEM]...", help="By default, those in data/systems.yaml."),
    ] = None,
    query: Annotated[str, typer.Option(metavar="TEXT", help="What to search for.")] = "trial",
    project: ProjectOption = Path(),
) -> None:
    """Try systems with a few small requests each.

    Shows whether the key is set, and the identifiers read from the first hits. It also fetches a
    second page, and probes for a paper that was returned. A paid service charges for the
    requests. Exits with 1 if any system fails.
    """
    from bench_pipeline.config.project import Project
    from bench_pipeline.pipeline.doctor import diagnose
    from bench_pipeline.systems.registry import check_kind

    home = Project(project)
    names = list(dict.fromkeys(systems or _configured(home)))
    for name in systems or ():
        check_kind(name, home.system(name).kind, home)
    failed = False
    for name in names:
        found = diagnose(home, name, query)
        print(*_lines(found), "", sep="\n", flush=True)
        failed |= found.problem is not None
    raise typer.Exit(int(failed))


def _configured(project: "Project") -> list[str]:
    from bench_pipeline.config.systems import SystemsFile
    from bench_pipeline.config.yaml_file import load_model
    from bench_pipeline.errors import InputError

    path = project.systems_path
    if path.exists() and (systems := load_model(SystemsFile, path).systems):
        return project.configurations(systems)
    raise InputError(
        f"{path} names no system. Add some, or try a built-in kind: `bench-pipeline doctor pubmed`."
    )


def _lines(found: "Diagnosis") -> list[str]:
    from bench_pipeline.net.budget import dollars
    from bench_pipeline.wording import plain

    place = f" at {found.address}" if found.address else ""
    lines = [f"key: {found.key}"] if found.key else []
    if found.problem:
        lines += found.problem.splitlines()
    elif found.key is None:
        lines.append("It runs locally, so nothing was sent.")
    else:
        lines.append(
            f"{len(found.papers)} hits in {found.latency or 0:.2f} s, {dollars(found.cost)}"
        )
    for rank, paper in enumerate(found.papers, 1):
        ids = " ".join(f"{kind}:{value}" for kind, value in paper.identifiers()) or "no identifier"
        lines.append(f"{rank}. {ids} | {paper.published or 'no date'} | {(paper.title or '')[:60]}")
    lines += found.findings
    lines += [f"Warning: {warning}" for warning in found.warnings]
    state = "FAILED" if found.problem else "ok"
    return [
        plain(f"{found.system} ({found.kind}{place}): {state}"),
        *(f"  {plain(x)}" for x in lines),
    ]
