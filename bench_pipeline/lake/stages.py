"""How a stage is declared, and the graph that follows from what each reads and writes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.tables import Table


@dataclass(frozen=True, kw_only=True)
class Stage:
    make: Callable[..., Figures]
    """Takes a `StageRun`, writes the tables, and returns figures for the UI."""
    purpose: str
    code_version: int
    """Raise it when the same inputs would give other rows."""
    reads: tuple[str, ...] = ()
    """Tables, by name."""
    after: tuple[str, ...] = ()
    """Stages that must finish first, although their tables are not read."""
    spec_keys: tuple[str, ...] = ()
    """A change to one of these, or to a file that it names, outdates the stage. `systems` stands
    for their settings."""
    uses_only: Mapping[str, Callable[..., object]] = field(default_factory=dict)
    """For a key of which it needs one aspect, a function from the key's value to that aspect. A
    change that leaves the aspect as it was does not outdate the stage."""
    also_follows: tuple[str, ...] = ()
    """Keys that only its warnings, checks or wording use. A run makes it again when they change,
    but later stages do not refuse it."""
    is_fresh: Callable[..., bool] | None = None
    """For a stage that depends on more than it declares. It takes the project and the partition,
    and says whether the stored stage may be left as it is."""
    writes: Sequence[Table]
    """The first gives the stage its name."""

    @property
    def name(self) -> str:
        return self.writes[0].name


class Graph:
    """Stages in running order. Each may read only what those before it write."""

    def __init__(self, *stages: Stage) -> None:
        self.stages: dict[str, Stage] = {}
        self.tables: dict[str, Table] = {}
        self.stage_of: dict[str, str] = {}
        """The stage that writes each table."""
        self.parents: dict[str, list[str]] = {}
        self.ancestors: dict[str, list[str]] = {}
        """Everything upstream of each stage, in running order."""
        self.made_from: dict[str, set[str]] = {}
        """The tables that each stage reads, itself or through others."""
        self._read_by: dict[str, list[str]] = {}
        for stage in stages:
            self._add(stage)

    def _add(self, stage: Stage) -> None:
        parents = {*stage.after, *(self.stage_of[table] for table in stage.reads)}
        upstream = parents.union(*(self.ancestors[parent] for parent in parents))
        self.parents[stage.name] = [name for name in self.stages if name in parents]
        self.ancestors[stage.name] = [name for name in self.stages if name in upstream]
        self.made_from[stage.name] = set(stage.reads).union(
            *(self.made_from[self.stage_of[table]] for table in stage.reads)
        )
        writers = {self.stage_of[table] for table in self.made_from[stage.name]}
        self._read_by[stage.name] = [n for n in self.ancestors[stage.name] if n in writers]
        self.stages[stage.name] = stage
        for table in stage.writes:
            self.tables[table.name], self.stage_of[table.name] = table, stage.name

    def read_by(self, stage: str) -> list[str]:
        """Its ancestors, less those that it only waits for."""
        return self._read_by[stage]

    def with_descendants(self, stages: Collection[str]) -> list[str]:
        chosen = set(stages)
        return [name for name in self.stages if chosen & {name, *self.ancestors[name]}]

    def table_named(self, name: str) -> Table:
        """For a name that a user gave."""
        if name not in self.tables:
            raise InputError(f"There is no table '{name}'. {suggestion(name, self.tables)}")
        return self.tables[name]
