"""A project: the folder that holds specs, the lake, the journal and Dagster's history."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Self

from dotenv import dotenv_values

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.fields import BUILTIN, BUILTIN_MARK, check_benchmark_name
from bench_pipeline.config.grid import expanded
from bench_pipeline.config.systems import SystemSettings, SystemsFile, sweeps_of
from bench_pipeline.config.yaml_file import line_of, load_model
from bench_pipeline.errors import InputError, suggestion

STARTERS = ("starter-questions", "starter-review")


class Project:
    """Each file is read once, so that a run sees one version of it throughout."""

    def __init__(self, root: os.PathLike[str] | str = ".") -> None:
        self.root = Path(root).expanduser().resolve()
        if self.root.is_file():
            raise InputError(f"{self.root} is a file. Give --project the folder that holds data/.")
        self.data = self.root / "data"
        self.specs = self.data / "benchmarks"
        self.systems_path = self.data / "systems.yaml"
        self.lake = self.data / "lake"
        self.journal = self.data / "journal"
        # Beside the benchmarks' journals, under a name that no benchmark can have.
        self.spending = self.journal / "_spending"
        self.gates = self.data / "gates"
        self.cache = self.data / "cache"
        self.reports = self.data / "reports"
        self._benchmarks: dict[str, Benchmark] = {}
        self._digests: dict[Path, list[str]] = {}
        self._portable: dict[Path, str] = {}

    def with_storage(self, folder: Path) -> Self:
        """With a lake and a journal of its own there. The caches and the cost caps stay shared."""
        other = copy(self)
        other.lake, other.journal = folder / "lake", folder / "journal"
        return other

    @cached_property
    def environment(self) -> dict[str, str]:
        """The environment over `.env`. Keys come from here and go nowhere else."""
        path = self.root / ".env"
        try:
            saved = dotenv_values(path, encoding="utf-8-sig", interpolate=False)
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        return {name: value for name, value in (saved | os.environ).items() if value}

    def digests(self, path: Path) -> list[str]:
        """Of a file's content, or of each file's in a folder. A fault is left to its reader."""
        if path not in self._digests:
            self._digests[path] = []
            with suppress(OSError):
                files = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
                self._digests[path] = [_digest(file) for file in files if file.is_file()]
        return self._digests[path]

    def portable(self, path: Path) -> str:
        """Relative where it can be, so that a project can be moved or shared between machines."""
        if path not in self._portable:
            real = path.resolve()
            if real.is_relative_to(BUILTIN):
                real = BUILTIN_MARK / real.relative_to(BUILTIN)
            elif real.is_relative_to(self.root):
                real = real.relative_to(self.root)
            self._portable[path] = real.as_posix()
        return self._portable[path]

    def spec_paths(self) -> dict[str, Path]:
        """Every spec by name; the project's own replace built-in ones."""
        return {
            path.stem: path
            for folder in (BUILTIN / "benchmarks", self.specs)
            for path in _specs_in(folder)
        }

    def unread_spec_warnings(self, name: str) -> list[str]:
        """Such as x.yaml beside x.yml, of which only one can be the benchmark."""
        paths = [path for path in _specs_in(self.specs) if path.stem == name]
        return [
            f"{path} is not read, because {paths[-1].name} has its name. Rename or remove one."
            for path in paths[:-1]
        ]

    def benchmark(self, name: str) -> Benchmark:
        if name not in self._benchmarks:
            self._benchmarks[name] = self._load(self._spec_path(name), ())
        return self._benchmarks[name]

    def _load(self, path: Path, extended_by: tuple[Path, ...]) -> Benchmark:
        def over_its_base(keys: object) -> object:
            if not isinstance(keys, dict) or keys.get("extends") is None:
                return keys
            chain = (*extended_by, path)
            base = self._load(self._base_path(str(keys.pop("extends")), chain), chain)
            return {key: getattr(base, key) for key in base.model_fields_set} | keys

        return load_model(Benchmark, path, over_its_base)

    def _base_path(self, name: str, chain: tuple[Path, ...]) -> Path:
        """A spec that extends its own name extends the built-in that it overrides."""
        paths = self.spec_paths()
        if name in paths and paths[name] not in chain:
            return paths[name]
        builtin = BUILTIN / "benchmarks" / f"{name}.yaml"
        if name in paths and name == chain[-1].stem and builtin.exists():
            return builtin
        where = f"{chain[-1]}, line {line_of(chain[-1], ('extends',))}"
        if name in paths:
            raise InputError(f"{where}: extending '{name}' leads back to this spec. Name another.")
        raise InputError(f"{where}: there is no benchmark '{name}'. {suggestion(name, paths)}")

    def broken_specs(self) -> dict[str, str]:
        """What is wrong with each spec that does not load."""
        problems = {}
        for name in self.spec_paths():
            try:
                self.benchmark(name)
            except InputError as error:
                problems[name] = str(error)
        return problems

    def _spec_path(self, name: str) -> Path:
        paths = self.spec_paths()
        if name not in paths:
            raise InputError(
                f"There is no benchmark '{name}'. {suggestion(name, paths)} "
                f"Your own are {self.specs / '<name>.yaml'}; `bench-pipeline init` writes one."
            )
        try:
            check_benchmark_name(name)
        except ValueError as error:
            raise InputError(f"{paths[name]}: {error}. Rename the file.") from None
        return paths[name]

    @cached_property
    def systems_file(self) -> SystemsFile:
        """The project's `systems.yaml`, over the systems that built-in benchmarks name."""
        builtin, own = (
            load_model(SystemsFile, path) if path.exists() else SystemsFile()
            for path in (BUILTIN / "systems.yaml", self.systems_path)
        )
        systems = {name: one.with_address(self.environment) for name, one in own.systems.items()}
        try:
            return own.model_copy(update={"systems": expanded(builtin.systems | systems)})
        except ValueError as error:
            raise InputError(f"{self.systems_path}: {error}.") from None

    @cached_property
    def sweeps(self) -> dict[str, list[str]]:
        return sweeps_of(self.systems_file.systems)

    def configurations(self, names: Iterable[str]) -> list[str]:
        """The same names, with each sweep's replaced by those of its systems."""
        return [own for name in names for own in self.sweeps.get(name, [name])]

    def system(self, name: str) -> SystemSettings:
        """A configured system; any other name is taken for a kind, with its defaults."""
        if name in self.sweeps:
            raise InputError(
                f"'{name}' stands for several systems, and one is needed here. Name one of them, "
                f"such as {self.sweeps[name][0]}."
            )
        return self.systems_file.systems.get(name) or SystemSettings(kind=name)


def _specs_in(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.glob("*"))
        if path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith(".")
    ]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
