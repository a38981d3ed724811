"""A run as others may see it. An export reads nothing but through this class."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.config.fields import BUILTIN, BUILTIN_MARK
from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.record import StageRecord
from bench_pipeline.report.export.private_text import WITHHELD, PrivateText
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.text_columns import rewritten
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import most_serious_first

_PRIVATE_COLUMNS = ("note", "origin", "error", "warnings", "snippet", "fields")
_KEY_COLUMNS = ("topic", "gold_id", "doc_id", "wins", "ties", "losses", "lost_next_topics")
_QUESTION_COLUMNS = ("title", "text", "sent", "translation")
_PATH_KEYS = ("path", "file", "list")
_PROSE_KEYS = ("description", "credit", "source", "note")
_RETURNED_COLUMNS = ("other_title", "other_first_author", "other_journal")
_ASKING_TABLES = (
    "coverage",
    "trace_probes",
    "searches",
    "strategy_searches",
    "deep_searches",
    "trace_searches",
)
_GOLD_STAGES = ("gold", "resolved_gold", "judgments")
_SHORTEST_QUOTATION = 8
_WITHHELD_FILE = re.compile(rf"{re.escape(WITHHELD)}(?=, (?:line|row)s? [0-9])")
_NAMES_A_FILE = re.compile(r"\w[\\/]\w|\w\.[A-Za-z]+$")
_ERROR = "(error text withheld)"


class PublicRun(StoredRun):
    shows_results = False

    def __init__(self, project: Project, partition: Partition) -> None:
        super().__init__(project, partition)
        self._own = StoredRun(project, partition)
        self.shows_gold = self._own.spec.redistribute and not self.closed_sources
        settings = [self._own.frozen_spec, self.systems, self._services_today()]
        self._private = PrivateText(
            [text for _, text in _texts_in(settings[1:]) if "://" in text],
            [
                *self._spec_paths,
                *(text for key, text in _texts_in(settings[1:]) if _is_local(key, text)),
            ],
            project.root,
        )

    @cached_property
    def _spec_paths(self) -> set[str]:
        """By their type, so that no key that takes a path can be overlooked."""
        paths = _leaves(self._own.spec.model_dump())
        return {
            path.as_posix()
            for _, path in paths
            if isinstance(path, Path) and not path.is_relative_to(BUILTIN)
        }

    @cached_property
    def closed_sources(self) -> list[str]:
        """The sources of the questions or the gold that may not be redistributed."""
        return [source.name for source in self._own.question_sources if not source.redistribute]

    @cached_property
    def frozen_spec(self) -> dict[str, Any]:
        spec = dict(self._own.frozen_spec)
        spec.pop("notes", None)
        for key in ("matches", "judgments", "assessor"):
            spec.pop(key, None)
        if not self.shows_gold:
            spec["redistribute"] = False
            spec.pop("topics", None)
        return dict(self._spec_value(spec))

    @cached_property
    def settings(self) -> dict[str, dict[str, Any]]:
        return {name: self._system(settings) for name, settings in self._own.settings.items()}

    @cached_property
    def warnings(self) -> list[str]:
        hidden = [] if self.shows_gold else _GOLD_STAGES
        texts = [
            type(text)(self._message(_without_cause(text) if _failed_look_ups(record) else text))
            for stage, record in self.records.items()
            for text in record.marked_warnings()
            if stage not in hidden
        ]
        if count := sum(len(self.records[stage].warnings) for stage in hidden):
            texts.append(f"Warnings about the gold are withheld, as they may quote it: {count:,}.")
        return most_serious_first(dict.fromkeys(texts))

    @cached_property
    def checks(self) -> list[Row]:
        def shown(row: Row) -> str:
            if row["passed"]:
                return self._message(row["text"].partition("\n")[0])
            if not self.shows_gold:
                return "The details are withheld, as they may quote the gold."
            return self._message(row["text"])

        return [row | {"text": shown(row)} for row in self._own.checks]

    def _read(self, name: str) -> pa.Table:
        table = self._own.table(name)
        if "translation" in table.column_names:
            # PubMed's is part of a published search. A user's own class may put anything there.
            pubmed = [system for system, one in self.systems.items() if one["kind"] == "pubmed"]
            is_public = pc.is_in(table["system"], pa.array(pubmed, pa.string()))
            place = table.column_names.index("translation")
            table = table.set_column(
                place, "translation", pc.if_else(is_public, table[place], None)
            )
        if name == "match_review":
            table = self._without_own_engines_records(table)
        return self.cleaned(table)

    def _without_own_engines_records(self, pairs: pa.Table) -> pa.Table:
        """What they return may be private documents."""
        own = pa.array(list(filter(self.is_own_engine, self.systems)), pa.string())
        is_own = pc.is_in(pairs["system"], own)
        for name in _RETURNED_COLUMNS:
            hidden = pc.if_else(is_own, WITHHELD if name == "other_title" else None, pairs[name])
            pairs = pairs.set_column(pairs.column_names.index(name), name, hidden)
        return pairs

    def cleaned(self, table: pa.Table) -> pa.Table:
        columns = [self._column(name, table[name].combine_chunks()) for name in table.column_names]
        return pa.table(columns, names=table.column_names)

    def _column(self, name: str, column: pa.Array) -> pa.Array:
        if name in _PRIVATE_COLUMNS or (name in _QUESTION_COLUMNS and not self.shows_gold):
            return pa.nulls(len(column), column.type)
        if pa.types.is_list(column.type) and column.type.value_type == pa.string():
            items = self._column(name, column.values)
            return pa.ListArray.from_arrays(column.offsets, items, mask=column.is_null())
        if column.type != pa.string() or name in ("system", "rival", "configuration", "sources"):
            return column
        if name == "detail":
            return rewritten(column, "failed: ", lambda text: text.split("failed: ")[0] + "failed")
        if name in _KEY_COLUMNS:
            if self._aliases and name not in ("gold_id", "doc_id"):
                column = rewritten(column, "", lambda text: self._aliases.get(text, text))
            return rewritten(column, self._private.candidates, self._key)
        if name == "url":
            return rewritten(column, "", lambda url: url if self._key(url) == url else None)
        return rewritten(column, self._private.candidates, self._private.from_data)

    def _key(self, key: str) -> str:
        """Keys must stay distinct, so a private one gives way to its hash."""
        if not self._private.is_private_key(key):
            return key
        return "withheld-" + hashlib.sha256(key.encode()).hexdigest()[:16]

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """Stand-ins for topic ids that are themselves a question that may not be shown."""
        if self.shows_gold:
            return {}
        topics = enumerate(self._own.topics, start=1)
        return {topic: f"question-{n}" for n, topic in topics if topic in self._questions}

    @cached_property
    def _questions(self) -> set[str]:
        queries = self._own.table("queries")["text"].to_pylist()
        return set(filter(None, [*queries, *self._own.topics.values()]))

    def _message(self, text: str) -> str:
        for error in self._errors:
            text = text.replace(error, _ERROR)
        for secret in [] if self.shows_gold else self._gold_texts:
            if secret in text:
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", WITHHELD, text)
        text = _WITHHELD_FILE.sub("an input file", self._private.from_message(text))
        return re.sub("^an input file", "An input file", text)

    @cached_property
    def _errors(self) -> list[str]:
        """They can quote a reply or a request."""
        columns = (self._own.table(name)["error"] for name in _ASKING_TABLES)
        errors = {error for column in columns for error in column.drop_null().unique().to_pylist()}
        return sorted(filter(None, errors), key=len, reverse=True)

    @cached_property
    def _gold_texts(self) -> list[str]:
        """All by which a warning could give away a question or a gold paper."""
        gold = self._own.table("resolved_gold")
        said = (self._own.table(name)["warnings"].to_pylist() for name in _ASKING_TABLES[2:])
        words = {*self._questions, *gold["title"].drop_null().to_pylist()}
        ids = {value for kind in KINDS for value in gold[kind].drop_null().to_pylist()}
        texts = {
            *gold["gold_id"].to_pylist(),
            *(text for column in said for texts in column for text in texts or ()),
            # A short one could be a count or a common word, unless it stands in quotes.
            *(text if len(text) >= _SHORTEST_QUOTATION else f"'{text}'" for text in words | ids),
        }
        return sorted(filter(None, texts), key=len, reverse=True)

    def _spec_value(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._spec_value(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self._spec_value(item, key) for item in value]
        if not isinstance(value, str) or value.startswith(f"{BUILTIN_MARK}/"):
            return value
        if value in self._spec_paths:
            return WITHHELD
        return (
            self._private.from_wording(value)
            if key in _PROSE_KEYS
            else self._private.from_data(value)
        )

    def _system(self, settings: dict[str, Any]) -> dict[str, Any]:
        def option(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: option(item) for name, item in value.items()}
            if isinstance(value, list):
                return [option(item) for item in value]
            return self._private.from_message(value) if isinstance(value, str) else value

        # A file within a public source is no local path.
        is_public = settings["kind"] == "file" and "source" in settings.get("options", {})
        return dict(option(settings)) | ({"options": settings["options"]} if is_public else {})

    def _services_today(self) -> list[dict[str, Any]]:
        with suppress(InputError):
            file = self.project.systems_file
            return [one.model_dump() for one in (*file.resolvers.values(), *file.systems.values())]
        return []


def _failed_look_ups(record: StageRecord) -> bool:
    return record.incomplete and record.stage in (
        "resolved_gold",
        "resolved_hits",
        "deep_hits",
        "trace",
    )


def _without_cause(warning: str) -> str:
    """No table holds a look-up's error, which follows the sentence that says they failed."""
    first, _, rest = warning.partition(". ")
    return f"{first}. {_ERROR}" if rest and "failed" in first else warning


def _leaves(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Every value in nested settings, with the key that it stands under."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, key)
    else:
        yield key, value


def _texts_in(value: Any) -> Iterator[tuple[str, str]]:
    return ((key, str(one)) for key, one in _leaves(value) if isinstance(one, str | Path))


def _is_local(key: str, text: str) -> bool:
    """Of a command, only the parts that name a file: the rest may be ordinary words."""
    if key == "command":
        return bool(_NAMES_A_FILE.search(text)) and "://" not in text
    return key in _PATH_KEYS and not text.startswith(BUILTIN_MARK)
