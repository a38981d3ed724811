"""A spec and systems that a stranger can run, and the README's account of how."""

from collections.abc import Iterator
from typing import Any

import pyarrow.compute as pc
import yaml

from bench_pipeline.report.export.private_text import WITHHELD
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.export.rerun_inputs import (
    GOLD,
    INPUTS,
    gold_file,
    lists_file,
    topics_for_spec,
)
from bench_pipeline.report.sections.provenance import credits_of
from bench_pipeline.report.stage import Content
from bench_pipeline.systems.registry import searches_corpus

_QUESTION_KEYS = ("gold", "topic_files", "topics")
# These belong to the project that made the run: its earlier dates, and its spending.
_OF_THE_PROJECT = ("baseline", "schedule", "extends")
_WORDING = ("title", "description", "credit", "published")
_SHEETS = ("matches", "judgments")
_OWN_PLACE = ("path", "base_url", "base_url_env")


class Rerun:
    """A system that needs something withheld is replayed from the lists that it returned."""

    def __init__(self, run: PublicRun) -> None:
        self.run = run
        self.files: dict[str, Content] = {}
        self._notes: list[str] = []
        self._replayed = [name for name in run.systems if self._needs_what_is_withheld(name)]
        spec, systems = self._spec(), {name: self._system(name) for name in run.systems}
        self.files |= {"spec.yaml": _yaml(spec), "systems.yaml": _yaml({"systems": systems})}

    def readme(self) -> Iterator[str]:
        name = self.run.benchmark
        has_inputs = any(file.startswith(INPUTS) for file in self.files)
        commands = [
            "mkdir -p ../rerun/data/benchmarks",
            f"cp spec.yaml ../rerun/data/benchmarks/{name}.yaml",
            "cp systems.yaml ../rerun/data/",
            *[f"cp -R {INPUTS} ../rerun/data/benchmarks/"] * has_inputs,
            f"bench-pipeline run {name} --project ../rerun",
        ]
        yield "## Running it again"
        yield "Install bench-pipeline. Then, in this folder, make a project beside it and run that:"
        yield "```sh\n" + "\n".join(commands) + "\n```"
        yield "\n".join(f"- {note}" for note in [*self._notes, *self._system_notes()])

    def _needs_what_is_withheld(self, name: str) -> bool:
        run, settings = self.run, self.run.systems[name]
        return (
            run.is_own_engine(name)
            or any(key in settings for key in _OWN_PLACE)
            or _is_withheld(run.settings[name].get("options"))
            or (_is_withheld(run.frozen_spec.get("corpus")) and searches_corpus(settings["kind"]))
        )

    def _spec(self) -> dict[str, Any]:
        run = self.run
        spec = {key: one for key, one in run.frozen_spec.items() if key not in _OF_THE_PROJECT}
        if not run.shows_gold:
            self._without_the_gold(spec)
        elif any(_is_withheld(spec.get(key)) for key in _QUESTION_KEYS):
            self._with_the_gold(spec)
        if not set(spec.get("deep", {}).get("systems", ())) <= run.systems.keys():
            del spec["deep"]
        unusable = [
            key
            for key, value in spec.items()
            if key not in (*_WORDING, "topics") and _is_withheld(value)
        ]
        records = run.records.values()
        sheets = [key for key in _SHEETS if any(record.spec.get(key) for record in records)]
        if left_out := [*unusable, *sheets]:
            keys = ", ".join(f"`{key}`" for key in left_out)
            self._notes.append(f"The spec leaves out {keys}, whose files are withheld.")
        return {key: value for key, value in spec.items() if key not in unusable}

    def _with_the_gold(self, spec: dict[str, Any]) -> None:
        spec["topics"], strategies = topics_for_spec(self.run)
        if self.run.spec.has_gold:
            spec["gold"] = {"path": GOLD, "ids": "doc_id"}
            self.files[GOLD] = gold_file(self.run)
        if credits := credits_of(self.run):
            spec["credit"] = " ".join(credits)
        for applied in ("topic_files", "sample"):
            spec.pop(applied, None)
        self.files |= strategies

    def _without_the_gold(self, spec: dict[str, Any]) -> None:
        if _is_withheld(spec.get("gold")):
            spec["gold"] = spec["gold"] | {"path": "FILE-OF-GOLD"}
            self._notes.append(
                "The gold is withheld, so first get it from whoever made this export, and put its "
                "path in place of `FILE-OF-GOLD` in the spec."
            )
        if self.run.records["gold"].spec.get("topics"):
            self._notes.append(
                "The spec's `topics` are withheld. Ask for them, and add them to it."
            )

    def _system(self, name: str) -> dict[str, Any]:
        run, settings = self.run, self.run.settings[name]
        if name not in self._replayed:
            return settings
        file = f"{INPUTS}/lists/{name}.jsonl"
        self.files[file] = lists_file(run, name)
        ranked = run.table("searches").filter(pc.field("system") == name)["ranked"]
        return {
            "kind": "file",
            "path": f"benchmarks/{file}",
            "ids": "doc_id",
            **{key: settings[key] for key in ("revision", "sweep") if key in settings},
            **({"ranked": False} if pc.all(ranked).as_py() is False else {}),
        }

    def _system_notes(self) -> Iterator[str]:
        if live := [name for name in self.run.systems if name not in self._replayed]:
            yield (
                f"Searched anew: {', '.join(live)}. A service may need your own key, which "
                "`bench-pipeline plan` names with the cost, and its index may have changed."
            )
        if not self._replayed:
            return
        yield (
            f"Replayed from the lists in `{INPUTS}/lists/`, since an address, a file or the corpus "
            f"is withheld: {', '.join(self._replayed)}. The lists are already cleaned and matched, "
            "so they give the ranking measures on all gold, but not coverage, traces, duplicates, "
            "speed or cost."
        )
        if not self.run.shows_gold:
            yield "Those lists have no titles, so a paper that matched by its title is now a miss."
        if failed := [name for name in self._replayed if self.run.names[name] != name]:
            yield f"Requests to {', '.join(failed)} failed. The replay scores those as empty lists."


def _is_withheld(value: Any) -> bool:
    return WITHHELD in repr(value)


def _yaml(value: dict[str, Any]) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=100)
