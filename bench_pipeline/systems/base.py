"""What every kind of system is given, and the base of those that search in this process."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from pydantic import ValidationError

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.fields import Model
from bench_pipeline.config.options import explain_options
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.errors import InputError
from bench_pipeline.systems.protocol import Query, Results


class NoOptions(Model):
    pass


class System:
    """Making one is cheap and sends nothing. A kind that can be probed also defines `probe`."""

    Options: ClassVar[type[Any]] = NoOptions
    options: Any

    def __init__(
        self,
        name: str,
        settings: SystemSettings,
        project: Project,
        spec: Benchmark | None = None,
        warn: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.name, self.settings, self.project, self.warn = name, settings, project, warn
        self._spec = spec
        self.options = self.read_options()
        self.configure()

    def configure(self) -> None:
        """For a kind whose address, key or page size follows from its settings."""

    def read_options(self) -> Any:
        try:
            return self.Options.model_validate(
                self.settings.options, context={"folder": self.project.data}
            )
        except ValidationError as invalid:
            path = self.project.systems_path
            problems = explain_options(
                invalid, self.Options, self.settings.options, path, self.name
            )
            raise InputError(problems) from None

    @property
    def spec(self) -> Benchmark:
        if self._spec is None:
            raise InputError(f"System '{self.name}' can be used only with a benchmark.")
        return self._spec

    @property
    def can_probe(self) -> bool:
        return hasattr(self, "probe")

    def check(self) -> None:
        """Raise `InputError` for what would stop a run, before any system has been paid."""

    def search(self, query: Query) -> Results:
        raise NotImplementedError


class EmbeddedSystem(System):
    """Not paced, not journalled, and called from one thread.

    In place of `search` it may define `search_all(queries)`, which yields Arrow tables of whole
    topics: a column `query` (an index into `queries`) and any paper columns, best first.
    """

    needs_corpus: ClassVar[bool] = False

    @property
    def cache(self) -> Path:
        return self.project.cache
