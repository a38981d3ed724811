"""A first spec for a user's gold list, and an account of what the list holds."""

import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import yaml

from bench_pipeline.cli.init_exports import Export, account_of
from bench_pipeline.cli.init_strategies import StrategyFile, account_of_strategy
from bench_pipeline.cli.init_systems import Settings, free_name, save_systems, systems_text
from bench_pipeline.config.fields import check_name
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.formats.gold import Gold, inspect_gold
from bench_pipeline.formats.mapped_columns import Columns
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.identity.dates import read_cutoff
from bench_pipeline.identity.gold import merge_gold
from bench_pipeline.identity.identifiers import KINDS, Kind
from bench_pipeline.pipeline.partition_run.fingerprints import freeze
from bench_pipeline.scoring.relevance import MIN_GRADE, relevant_rows
from bench_pipeline.text_files import check_encoding
from bench_pipeline.wording import counted

_MOST_LISTED = 50
_KIND_NAMES = ("PMID", "DOI", "arXiv id", "PMCID", "corpus id", "ACL id", "document id")

_TEMPLATE = """\
title: {title}

# Whose list this is, and its licence, for the report and the export.
# credit: The included studies of ...

# The papers that should be found. The path is relative to this file.
gold:
  path: {path}
  {reading}

# Papers published after this day, or this year, are dropped from the results.
{cutoff}

{topics}

{searching}"""
_LIVE = """\
# Built-in systems, or names from data/systems.yaml. pubmed and europe-pmc need no key.
systems: [{systems}]

# How many results to ask for with each query.
depth: {depth}

# R@100 is the share of the gold among the first 100 records, ReadTo@0.8 the records to read to
# find 80% of it, and Coverage the share that a system has indexed at all.
measures: [{measures}]

# The most that one run may cost, in dollars.
max_cost: 5
"""
_SETS = """\
# The databases. Their files, platforms and search dates are in data/systems.yaml.
systems: [{systems}]

# Recall, precision, and the number needed to read: the records for each gold paper found.
measures: [SetR, SetP, NNR]

# A search is limited by the day of entry, so no record is dropped for its publication date.
cutoff_by: entry

# With `true`, the gold is looked up online, which adds the identifiers and titles that it lacks.
resolve: false
"""
_STRATEGIES = """\
# Strategies run on PubMed. Other names are from data/systems.yaml.
systems: [{systems}]

# Recall, precision, the number needed to read, and the share of the gold that PubMed has at all.
measures: [SetR, SetP, NNR, Coverage]

# As in a review, the cutoff is the last day on which a record may have entered the database.
cutoff_by: entry
"""
_ABOUT_QUERIES = """\
# A topic's results are pooled: the first of each query, then the second of each, and so on.
# For a Boolean strategy, list `- {file: strategy.txt}` as a query, with `systems: [pubmed]` and
# `measures: [SetR, SetP, NNR]`."""


def create_spec(
    project: Project,
    name: str,
    path: Path,
    queries: list[str],
    cutoff: str | None,
    ids: str | None,
    encoding: str | None = None,
    columns: Columns | None = None,
    highest: bool = False,
    exports: Sequence[Export] = (),
    strategies: Sequence[StrategyFile] = (),
) -> list[str]:
    """Write the spec, and give the lines that tell the user what was done."""
    try:
        check_name(name)
        if encoding is not None:
            check_encoding(encoding)
        last_day = None if cutoff is None else read_cutoff(cutoff)
    except ValueError as error:
        raise InputError(f"{error}.") from None
    known = project.spec_paths().get(name)
    if known and known.parent == project.specs:
        raise InputError(f"{known} already exists. Edit it, or choose another name.")
    if not all(query.strip() for query in queries):
        raise InputError("A --query is empty. Write it, or leave it out.")
    kind = _kind(ids)
    gold = inspect_gold(
        [path], ReadOptions(ids=kind, encoding=encoding, columns=columns or {}, highest=highest)
    )
    account = list(_account(gold, path, highest))
    target = project.specs / f"{name}.yaml"
    relative = _relative(path, project.specs)
    reading = list(_reading(kind, encoding, columns or {}, highest))
    systems: dict[str, Settings] = {}
    files: dict[str, str] = {}
    for file in strategies:
        account += account_of_strategy(file)
        system = "pubmed"
        if file.name and (queries or file.name != system):
            settings = freeze(project.system(system), project) | {"ranked": False}
            system = free_name(project, file.name, settings, name, systems)
            systems[system] = settings
        files[system] = _relative(file.path, project.specs)
    for export in exports:
        account += account_of(export, kind, len(gold.topics))
        settings = dict(_as_system(export, project))
        system = free_name(project, export.name, settings, name, systems)
        systems[system] = settings
        if system != export.name:
            account.append(f"  It is called {system}, since {export.name} is another system.")
    all_systems = systems_text(project, systems) if systems else None
    sets = list(dict.fromkeys([*files, *systems]))
    _write_new(target, _spec(name, relative, gold, queries, last_day, reading, sets, files))
    if all_systems:
        save_systems(project, all_systems)
        account.append(f"Put {', '.join(systems)} in {project.data / 'systems.yaml'}")
    account.append(f"Wrote {target}" + (", which replaces the built-in one." if known else ""))
    alone = pc.and_(gold.judgments["pmid"].is_null(), gold.judgments["doi"].is_null())
    if not kind and pc.any(pc.utf8_is_digit(gold.judgments["doc_id"].filter(alone))).as_py():
        account.append("Bare numbers were read as document ids. For PMIDs, set `ids: pmid` in it.")
    if exports and not (queries or files) and gold.judgments["title"].null_count:
        account.append(
            "Gold with no title is found only by an identifier that the export has too. To look "
            "up its title and other identifiers, set `resolve: true` in the spec."
        )
    if not (queries or exports or files) and not _has_questions(gold):
        account.append("It has no queries yet: add them under `topics`.")
    here = "" if project.root == Path.cwd() else f" --project {shlex.quote(str(project.root))}"
    return [*account, f"Next: bench-pipeline run {name}{here}"]


def _as_system(export: Export, project: Project) -> Settings:
    paths = [_relative(path, project.data) for path in export.paths]
    about = {"platform": export.platform, "searched": export.searched}
    settings = {"kind": "file", "path": paths if paths[1:] else paths[0], "ranked": False}
    return settings | {key: value for key, value in about.items() if value}


def _kind(ids: str | None) -> Kind | None:
    kind = next((kind for kind in KINDS if kind == (ids or "").lower()), None)
    if ids and not kind:
        raise InputError(f"{ids!r} is not a kind of identifier. {suggestion(ids, KINDS)}")
    return kind


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        return path.resolve().as_posix()


def _write_new(target: Path, text: str) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}. Choose another name or --project."
        ) from None


def _spec(
    name: str,
    path: str,
    gold: Gold,
    queries: list[str],
    cutoff: date | int | None,
    reading: list[str],
    sets: list[str],
    files: dict[str, str],
) -> str:
    """`files` has the strategy of each system that runs one."""
    only_sets = bool(sets) and not queries
    names = list(map(_quoted, sets))
    of_sets = _STRATEGIES if files else _SETS
    return _TEMPLATE.format(
        title=_quoted(name),
        path=_quoted(path),
        reading="\n  ".join(reading),
        cutoff=f"cutoff: {cutoff}" if cutoff else "# cutoff: 2018-02-14",
        topics="\n".join(_topics(name, gold, queries, only_sets, files)),
        searching=of_sets.format(systems=", ".join(names)) if only_sets else _live(gold, names),
    )


def _live(gold: Gold, sets: list[str]) -> str:
    is_review = not _has_questions(gold) or len(gold.topics) <= 1
    measures = (
        "R@100, R@500, R@1000, ReadTo@0.8, ReadTo@0.95, Coverage"
        if is_review
        else "R@10, R@100, nDCG@10, RR, Coverage"
    )
    return _LIVE.format(
        systems=", ".join(["pubmed", "europe-pmc", *sets]),
        depth=500 if is_review else 100,
        measures=measures + ", SetR, SetP, NNR" * bool(sets),
    )


def _reading(
    ids: Kind | None, encoding: str | None, columns: Columns, highest: bool
) -> Iterator[str]:
    yield f"ids: {ids}" if ids else "# ids: pmid  # says that bare numbers are PMIDs"
    if encoding:
        yield f"encoding: {_quoted(encoding)}"
    yield "columns:" if columns else "# columns: {grade: Decision}  # says which column is what"
    for field, names in columns.items():
        if isinstance(names, str | None):
            yield f"  {field}: {_quoted(names) if names else 'null'}"
        else:
            yield f"  {field}: [{', '.join(map(_quoted, names))}]"
    if highest:
        yield "conflicts: highest"


def _has_questions(gold: Gold) -> bool:
    return any(topic.title for topic in gold.topics.values())


def _topics(
    name: str, gold: Gold, queries: list[str], only_sets: bool, files: dict[str, str]
) -> Iterator[str]:
    topics = [topic for topic in gold.topics if topic] or [name]
    if (queries or files) and len(topics) > 1:
        flag = "--query" if queries else "--strategy"
        raise InputError(
            f"The gold has {len(topics):,} topics, so it is not clear which {flag} is for. "
            "Leave it out, and write each topic's queries in the spec."
        )
    if not (queries or files) and _has_questions(gold):
        yield "# The topics and their questions come from the gold. A `topics` list selects some."
        return
    yield "topics:" if only_sets else f"{_ABOUT_QUERIES}\ntopics:"
    for topic in topics:
        yield f"  - id: {_quoted(topic)}"
        if queries:
            yield "    queries:"
            yield from (f"      - {_quoted(query.strip())}" for query in queries)
        elif files:
            yield f"    queries: [{{file: {_quoted(next(iter(files.values())))}}}]"
        elif not only_sets:
            yield "    queries: []  # such as [first query, second query]"
        if own := list(files.items())[0 if queries else 1 :]:
            yield "    wordings:"
            yield from (f"      {_quoted(one)}: [{{file: {_quoted(path)}}}]" for one, path in own)


def _quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).strip()


def _account(gold: Gold, path: Path, highest: bool) -> Iterator[str]:
    rows = gold.judgments.set_column(0, "topic", pc.fill_null(gold.judgments["topic"], ""))
    try:
        papers = merge_gold(rows, warn=gold.warnings.append, highest=highest)
    except InputError as error:
        papers, gold.faults = rows, gold.faults or [str(error)]
    topics = max(len(gold.topics), 1)
    yield f"Read {counted(len(papers), 'paper')} in {counted(topics, 'topic')} from {path}"
    if others := len(papers) - len(relevant_rows(papers, MIN_GRADE)):
        yield f"  Relevant: {len(papers) - others:,}; not relevant: {others:,}"
    yield f"  Identifiers: {', '.join(_kinds(papers))}"
    kept = set(papers["origin"].to_pylist())
    repeats = gold.repeats + [row for row in rows["origin"].to_pylist() if row not in kept]
    count = len(gold.repeats) + len(rows) - len(papers)
    yield f"  Duplicates, counted once: {count:,}{_lines(repeats, path)}"
    if untraceable := _with_only_a_title(papers)["origin"].to_pylist():
        gold.warnings.append(
            f"With only a title{_lines(untraceable, path)}, a paper is found only by that exact "
            "title, and a miss has no sure reason. Add a DOI or a PMID where there is one."
        )
    for heading, problems in (("Check:", gold.warnings), ("Fix before a run:", gold.faults)):
        if problems:
            yield heading
            yield from (f"  {problem}" for problem in problems[:_MOST_LISTED])


def _kinds(papers: pa.Table) -> Iterator[str]:
    for kind, name in zip(KINDS, _KIND_NAMES, strict=True):
        if count := len(papers) - papers[kind].null_count:
            yield counted(count, name)
    if count := len(_with_only_a_title(papers)):
        yield f"{count:,} with only a title"


def _with_only_a_title(papers: pa.Table) -> pa.Table:
    for kind in KINDS:
        papers = papers.filter(papers[kind].is_null())
    return papers


def _lines(origins: list[str], path: Path) -> str:
    named = [origin.removeprefix(f"{path.name}, ") for origin in origins[:_MOST_LISTED]]
    return f" ({', '.join(named)}{', ...' * (len(origins) > len(named))})" if named else ""
