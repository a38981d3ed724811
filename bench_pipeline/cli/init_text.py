"""The commented YAML that `init` writes."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from bench_pipeline.cli.init_request import InitRequest
from bench_pipeline.errors import InputError
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.formats.records import Topic

_TEMPLATE = """\
title: {title}

{gold}

# The last day, or year, of the search. Later papers are left out of the results.
{cutoff}

{topics}

{searching}"""
_GOLD = """\
# Whose list this is, and its licence, for the report and the export.
# credit: The included studies of ...

# The papers that should be found. The path is relative to this file.
gold:
  path: {path}
  {reading}

# If a run has matches to review, answer them in its sheet and save that beside this file.
# matches: {matches}"""
_NO_GOLD = """\
# There is no gold, so scores come from the grades that you give to the results with `judge`.
# They are kept in this file, which is made with the first grade.
judgments: {judgments}"""
_LIVE = """\
# Built-in systems, or names from data/systems.yaml. pubmed and europe-pmc need no key.
systems: [{systems}]

# How many results to ask for with each query.
depth: {depth}

{about}
measures: [{measures}]

# The most that one run may cost, in dollars.
max_cost: 5
"""
_EXPORTS = """\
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
_ABOUT_RECALL = """\
# R@100 is the share of the gold among the first 100 records, ReadTo@0.8 the records to read to
# find 80% of it, and Coverage the share that a system has indexed at all."""
_ABOUT_JUDGED = """\
# P@10 is the share of the first 10 results that are relevant. nDCG@10 also weighs their order."""
_ABOUT_QUERIES = """\
# A topic's results are pooled: the first of each query, then the second of each, and so on.
# For a Boolean strategy, list `- {file: strategy.txt}` as a query, with `systems: [pubmed]` and
# `measures: [SetR, SetP, NNR]`."""


def spec_text(
    request: InitRequest,
    folder: Path,
    topics: Mapping[str, Topic],
    sets: Sequence[str],
    strategies: Mapping[str, str],
) -> str:
    """`sets` are the systems that return one, and `strategies` the file of each that runs one."""
    names = list(map(_quoted, sets))
    if request.has_only_sets:
        searching = (_STRATEGIES if strategies else _EXPORTS).format(systems=", ".join(names))
    else:
        searching = _live(request, topics, names)
    return _TEMPLATE.format(
        title=_quoted(request.name),
        gold=_gold(request, folder),
        cutoff=f"cutoff: {request.cutoff}" if request.cutoff else "# cutoff: 2018-02-14",
        topics="\n".join([*_topic_file(request, folder), *_topics(request, topics, strategies)]),
        searching=searching,
    )


def has_questions(topics: Mapping[str, Topic]) -> bool:
    return any(topic.title for topic in topics.values())


def relative_path(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        return path.resolve().as_posix()


def _gold(request: InitRequest, folder: Path) -> str:
    if not request.gold:
        return _NO_GOLD.format(judgments=_quoted(f"{request.name}-judged.csv"))
    path = _quoted(relative_path(request.gold, folder))
    reading, matches = "\n  ".join(_reading(request.options)), f"{request.name}-matches.csv"
    return _GOLD.format(path=path, reading=reading, matches=_quoted(matches))


def _reading(options: ReadOptions) -> Iterator[str]:
    ids, columns = options.ids, options.columns
    yield f"ids: {ids}" if ids else "# ids: pmid  # says that bare numbers are PMIDs"
    if options.encoding:
        yield f"encoding: {_quoted(options.encoding)}"
    yield "columns:" if columns else "# columns: {grade: Decision}  # says which column is what"
    for field, names in columns.items():
        if isinstance(names, str | None):
            yield f"  {field}: {_quoted(names) if names else 'null'}"
        else:
            yield f"  {field}: [{', '.join(map(_quoted, names))}]"
    if options.highest:
        yield "conflicts: highest"


def _live(request: InitRequest, topics: Mapping[str, Topic], sets: list[str]) -> str:
    if not request.gold:
        depth, about, measures = 100, _ABOUT_JUDGED, "P@10, nDCG@10"
    elif has_questions(topics) and len(topics) > 1:
        depth, about, measures = 100, _ABOUT_RECALL, "R@10, R@100, nDCG@10, RR, Coverage"
    else:
        depth, about = 500, _ABOUT_RECALL
        measures = "R@100, R@500, R@1000, ReadTo@0.8, ReadTo@0.95, Coverage"
    return _LIVE.format(
        systems=", ".join(["pubmed", "europe-pmc", *sets]),
        depth=depth,
        about=about,
        measures=measures + ", SetR, SetP, NNR" * bool(sets),
    )


def _topic_file(request: InitRequest, folder: Path) -> Iterator[str]:
    if request.topic_file:
        yield "topic_files:"
        yield f"  path: {_quoted(relative_path(request.topic_file, folder))}"
        if request.options.encoding:
            yield f"  encoding: {_quoted(request.options.encoding)}"


def _topics(
    request: InitRequest, known: Mapping[str, Topic], strategies: Mapping[str, str]
) -> Iterator[str]:
    topics, queries = [topic for topic in known if topic] or [request.name], request.queries
    source = "gold" if request.gold else "file of topics"
    if (queries or strategies) and len(topics) > 1:
        flag = "--query" if queries else "--strategy"
        raise InputError(
            f"The {source} has {len(topics):,} topics, so it is not clear which {flag} is for. "
            "Leave it out, and write each topic's queries in the spec."
        )
    if not (queries or strategies) and has_questions(known):
        source = "this file" if request.topic_file else "the gold"
        yield f"# The topics and their questions come from {source}. A `topics` list selects some."
        return
    yield "topics:" if request.has_only_sets else f"{_ABOUT_QUERIES}\ntopics:"
    for topic in topics:
        yield f"  - id: {_quoted(topic)}"
        if queries:
            yield "    queries:"
            yield from (f"      - {_quoted(query.strip())}" for query in queries)
        elif strategies:
            yield f"    queries: [{{file: {_quoted(next(iter(strategies.values())))}}}]"
        elif not request.has_only_sets:
            yield "    queries: []  # such as [first query, second query]"
        if own := list(strategies.items())[0 if queries else 1 :]:
            yield "    wordings:"
            yield from (f"      {_quoted(one)}: [{{file: {_quoted(path)}}}]" for one, path in own)


def _quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).strip()
