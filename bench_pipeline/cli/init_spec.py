"""Writing a first spec, with the systems that it names."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from bench_pipeline.cli.init_exports import Export, export_summary, read_export
from bench_pipeline.cli.init_gold import gold_summary
from bench_pipeline.cli.init_request import InitRequest
from bench_pipeline.cli.init_strategies import strategy_summary
from bench_pipeline.cli.init_systems import Settings, free_name, save_systems, systems_text
from bench_pipeline.cli.init_text import has_questions, relative_path, spec_text
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.formats.gold import Gold, bare_numbers, inspect_gold
from bench_pipeline.formats.records import Topic, shown
from bench_pipeline.formats.topics import read_topics
from bench_pipeline.identity.columns import has_column
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.pipeline.partition_run.fingerprints import freeze
from bench_pipeline.wording import counted


def create_spec(project: Project, request: InitRequest) -> list[str]:
    """Write the spec, and give the lines that tell the user what was done."""
    name, options = request.name, request.options
    known = project.spec_paths().get(name)
    if known and known.parent == project.specs:
        raise InputError(
            f"{known} already exists. Edit it, or choose another name. If you have only changed "
            f"the files that it names, `bench-pipeline run {name}` reads them again."
        )
    gold = None
    topics: dict[str, Topic] = {}
    said: list[str] = []
    if request.gold:
        gold = inspect_gold([request.gold], options)
        topics = gold.topics
        said += gold_summary(gold, request.gold, options)
    if request.topic_file:
        topics = _topics_in(request.topic_file, options.encoding, gold)
        asked = sum(bool(topic.title) for topic in topics.values())
        said.append(f"Read {counted(asked, 'question')} from {request.topic_file}")
    systems: dict[str, Settings] = {}

    def add_system(wanted: str, settings: Settings) -> str:
        system = free_name(project, wanted, settings, name, systems)
        systems[system] = settings
        if system != wanted:
            said.append(f"  It is called {system}, since {wanted} is another system.")
        return system

    strategies: dict[str, str] = {}
    for file in request.strategies:
        said += strategy_summary(file)
        system = "pubmed"
        if file.name and (request.queries or file.name != system):
            system = add_system(
                file.name, freeze(project.system(system), project) | {"ranked": False}
            )
        strategies[system] = relative_path(file.path, project.specs)
    for export in request.exports:
        run = read_export(export, options, len(topics), bool(gold))
        said += export_summary(export, run)
        add_system(export.name, _export_settings(export, project, request))
    all_systems = systems_text(project, systems) if systems else None
    sets = list(dict.fromkeys([*strategies, *systems]))
    target = project.specs / f"{name}.yaml"
    _write_new(target, spec_text(request, project.specs, topics, sets, strategies))
    if all_systems:
        save_systems(project, all_systems)
        said.append(f"Put {', '.join(systems)} in {project.systems_path}")
    said.append(f"Wrote {target}" + (", which replaces the built-in one." if known else ""))
    return [*said, *_next_steps(project, request, gold, has_questions(topics))]


def _export_settings(export: Export, project: Project, request: InitRequest) -> Settings:
    paths = [relative_path(path, project.data) for path in export.paths]
    optional = {
        "platform": export.platform,
        "searched": export.searched,
        "encoding": request.options.encoding,
        # A gold's `ids` holds for the exports too.
        "ids": None if request.gold else request.options.ids,
    }
    settings = {"kind": "file", "path": paths if paths[1:] else paths[0], "ranked": False}
    return settings | {key: value for key, value in optional.items() if value}


def _topics_in(path: Path, encoding: str | None, gold: Gold | None) -> dict[str, Topic]:
    """With a gold, a run takes only its topics."""
    if not (topics := read_topics([path], encoding)):
        raise InputError(f"--topics {path} is empty. Give each topic its id, a tab and its query.")
    if gold is None:
        return topics
    if not gold.topics.keys() & topics.keys():
        in_gold = shown(first) if (first := next(iter(gold.topics), "")) else "no topic ids"
        raise InputError(
            f"--topics {path} and the gold have no topic in common: the file has "
            f"{shown(next(iter(topics)))}, and the gold has {in_gold}. Give both the same ids."
        )
    return {topic: topics.get(topic, own) for topic, own in gold.topics.items()}


def _next_steps(
    project: Project, request: InitRequest, gold: Gold | None, has_queries: bool
) -> Iterator[str]:
    asks = bool(request.queries or request.strategies)
    may_be_pmids = gold and not request.options.ids and bare_numbers(gold.judgments)
    if may_be_pmids:
        yield "Bare numbers were read as document ids. For PMIDs, set `ids: pmid` in it."
    if gold and not request.has_only_sets and _has_only_document_ids(gold):
        subject = "If they are not PMIDs, the gold" if may_be_pmids else "The gold"
        yield (
            f"{subject} has only document ids, which pubmed and europe-pmc cannot return. Under "
            "`systems`, put your own runs or engines from data/systems.yaml, or bm25 with a "
            "`corpus`."
        )
    if gold and request.exports and not asks and gold.judgments["title"].null_count:
        yield (
            "Gold with no title is found only by an identifier that the export has too. To look "
            "up its title and other identifiers, set `resolve: true` in the spec."
        )
    if request.cutoff and request.exports and request.has_only_sets:
        yield (
            "The cutoff removes no record from an export. To leave out those published after it, "
            "set `cutoff_by: publication` in the spec."
        )
    if not (asks or request.exports or has_queries):
        yield "It has no queries yet: add them under `topics`."
    here = "" if project.root == Path.cwd() else f" --project {shlex.quote(str(project.root))}"
    yield f"Next: bench-pipeline run {request.name}{here}"
    if not gold:
        yield f"Then grade the results, to get scores: bench-pipeline judge {request.name}{here}"


def _has_only_document_ids(gold: Gold) -> bool:
    return {name for name in (*KINDS, "title") if has_column(gold.judgments, name)} == {"doc_id"}


def _write_new(target: Path, text: str) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}. Choose another name or --project."
        ) from None
