"""The kinds of system by name. A kind's module is imported only when it is used."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.systems.base import EmbeddedSystem, System

SYSTEM_KINDS = {
    "bm25": "embedded.bm25:Bm25",
    "dense": "embedded.dense:Dense",
    "hybrid": "embedded.hybrid:Hybrid",
    "file": "file:File",
    "machine-library": "vendors.machine_library:MachineLibrary",
    "elicit": "vendors.elicit:Elicit",
    "exa": "vendors.exa:Exa",
    "brave": "vendors.brave:Brave",
    "parallel": "vendors.parallel:Parallel",
    "perplexity": "vendors.perplexity:Perplexity",
    "pubmed": "vendors.pubmed:PubMed",
    "semantic-scholar": "vendors.semantic_scholar:SemanticScholar",
    "openalex": "vendors.openalex:OpenAlex",
    "europe-pmc": "vendors.europe_pmc:EuropePmc",
    "http": "http:HttpSystem",
    "mcp": "mcp.system:McpSystem",
}
"""As `module:Class`, within this package."""


def kind_named(kind: str) -> type[System]:
    module, _, name = ("python:PythonSystem" if ":" in kind else SYSTEM_KINDS[kind]).partition(":")
    found: type[System] = getattr(import_module(f"{__package__}.{module}"), name)
    return found


def is_embedded(kind: str) -> bool:
    """Whether it answers in this process, and so for nothing."""
    return kind in SYSTEM_KINDS and issubclass(kind_named(kind), EmbeddedSystem)


def searches_corpus(kind: str) -> bool:
    system = kind_named(kind)
    return issubclass(system, EmbeddedSystem) and system.needs_corpus


def make_system(
    name: str,
    settings: SystemSettings,
    project: Project,
    spec: Benchmark | None = None,
    warn: Callable[[str], None] = lambda text: None,
) -> System:
    """A system with its settings checked. A remote one has yet to `connect`."""
    check_kind(name, settings.kind, project)
    if fault := settings.address_fault(project.environment):
        raise InputError(f"System '{name}' needs an address. {fault}")
    system = kind_named(settings.kind)(name, settings, project, spec, warn)
    if searches_corpus(settings.kind) and spec and not spec.corpus:
        raise InputError(
            f"System '{name}' searches a corpus, and the benchmark has none. Add "
            "`corpus: {path: ...}` to its spec, or choose other systems."
        )
    return system


@contextmanager
def open_system(
    name: str, settings: SystemSettings, project: Project, spec: Benchmark | None = None
) -> Iterator[System]:
    """A system that is ready to ask, with no journal and no cost cap."""
    from bench_pipeline.systems.remote import RemoteSystem

    system = make_system(name, settings, project, spec)
    system.check()
    if isinstance(system, RemoteSystem):
        with system.connect():
            yield system
    else:
        yield system


def check_kind(name: str, kind: str, project: Project) -> None:
    if kind in SYSTEM_KINDS or ":" in kind:
        return
    path = project.systems_path
    if name not in project.systems_file.systems:
        known = {*SYSTEM_KINDS, *project.systems_file.systems}
        advice = f"{suggestion(name, known)} Your own go in {path}."
        raise InputError(f"There is no system '{name}'. {advice}")
    raise InputError(
        f"{path}: system '{name}' has the unknown kind '{kind}'. {suggestion(kind, SYSTEM_KINDS)} "
        "A class of your own is written `module:Class`."
    )
