"""What the user has said about how to read a gold or a corpus."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

from bench_pipeline.formats.mapped_columns import Columns
from bench_pipeline.identity.identifiers import Kind
from bench_pipeline.scoring.relevance import MIN_GRADE

if TYPE_CHECKING:
    from bench_pipeline.config.benchmark import Benchmark, DataRef


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    format: str | None = None
    ids: Kind | None = None
    encoding: str | None = None
    columns: Columns = field(default_factory=dict)
    highest: bool = False
    """Whether a paper that has several grades in a topic keeps the highest."""
    min_grade: float = MIN_GRADE
    """Only the warnings depend on it."""

    @classmethod
    def of(cls, data: "DataRef") -> Self:
        return cls(format=data.format, ids=data.ids, encoding=data.encoding, columns=data.columns)

    @classmethod
    def of_gold(cls, spec: "Benchmark") -> Self:
        highest = spec.gold.conflicts == "highest"
        return replace(cls.of(spec.gold), highest=highest, min_grade=spec.min_grade)


DEFAULTS = ReadOptions()
