"""What each Parquet file says about how it was made."""

import hashlib
import json
import threading
from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, Field

from bench_pipeline.remedy import Advice, Options
from bench_pipeline.wording import Minor, Serious

FORMAT_VERSION = 2
VERSION_KEY = "bench_pipeline.format_version"
RECORD_KEY = "bench_pipeline.record"

_ADDING = threading.Lock()
"""Systems are searched in threads, and each may warn."""

Figures = dict[str, int | float | str | None]

SystemFingerprints = Annotated[
    dict[str, str], Field(validation_alias=AliasChoices("system_fingerprints", "sources"))
]
"""Some stored files have them under the second name."""


class WarningInUI(BaseModel):
    text: str
    remedies: list[Options]


class StageRecord(BaseModel):
    """The same in every table of a stage, which is how a half-replaced stage is told."""

    stage: str
    fingerprint: str = ""
    """Of the stage's content, settings and code version."""
    inputs: dict[str, str]
    """The fingerprint of every stage upstream, as it was read, or of the tables that were."""
    tables: dict[str, str] = {}
    """The fingerprint of each of its own tables' content."""
    settings: dict[str, str]
    """The fingerprint of each spec key that the stage depends on."""
    code_version: int = 1
    format_version: int = 1
    spec: dict[str, Any]
    systems: dict[str, dict[str, Any]]
    system_fingerprints: SystemFingerprints = {}
    """For those systems, and others that it asked: a fingerprint of their settings and files."""
    incomplete: bool = False
    """Whether requests failed, in a run that was allowed to go on without them."""
    suspect: list[str] = []
    """Systems with suspect replies, which `retry` asks for again."""
    warnings: list[str] = []
    serious: list[str] = []
    minor: list[str] = []
    """Those of the warnings that come before, and after, the others of every stage."""
    in_ui: dict[str, WarningInUI] = {}
    """For each of the warnings that names a flag or a command."""
    warned_by: dict[str, list[str]] = {}
    """For each of the warnings that systems gave of their own, such as of a file: which systems."""
    figures: Figures = {}
    made_at: datetime
    version: str

    def add_warning(self, text: str, prefix: str = "", systems: Collection[str] = ()) -> None:
        whole = f"{prefix}{text}"
        with _ADDING:
            if systems:
                self.warned_by[whole] = sorted({*self.warned_by.get(whole, ()), *systems})
            if whole in self.warnings:
                return
            # An earlier release may have stored the same warning without its remedy.
            others = [one for one in self.warnings if not whole.startswith(f"{one} ")]
            self.warnings = [*others, whole]
            self.serious += [whole] * isinstance(text, Serious)
            self.minor += [whole] * isinstance(text, Minor)
            if isinstance(text, Advice):
                self.in_ui[whole] = WarningInUI(text=prefix + text.in_ui, remedies=text.remedies)

    def marked_warnings(self) -> list[str]:
        """The warnings, as `Advice`, `Serious` or `Minor` as they were given."""
        return list(map(self._marked, self.warnings))

    def _marked(self, text: str) -> str:
        if in_ui := self.in_ui.get(text):
            return Advice.of(text, in_ui.text, in_ui.remedies)
        return (
            Serious(text) if text in self.serious else Minor(text) if text in self.minor else text
        )


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
