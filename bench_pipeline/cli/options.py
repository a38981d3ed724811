"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ProjectOption = Annotated[
    Path, typer.Option("--project", metavar="DIR", help="The folder that holds data/.")
]
BenchmarkArgument = Annotated[
    str, typer.Argument(metavar="BENCHMARK", help="A name that `list` shows.")
]
DateOption = Annotated[
    str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="The run date, in UTC.")
]
SystemsOption = Annotated[
    str | None,
    typer.Option(
        "--systems",
        metavar="A,B",
        help="Systems to ask in place of the spec's. Those that already finished on that date "
        "keep their results.",
    ),
]
MaxCostOption = Annotated[
    float | None,
    typer.Option(min=0, metavar="DOLLARS", help="The most to spend, in place of `max_cost`."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
PerTopicOption = Annotated[bool, typer.Option("--per-topic", help="Also give each topic's values.")]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="NAME=COLUMN",
        help="The gold's own name for a column, as in 'grade=Stage two'. May be repeated.",
    ),
]
TagOption = Annotated[
    list[str] | None,
    typer.Option(
        "--tag",
        metavar="COLUMN",
        help="A gold column to break the results down by. May be repeated.",
    ),
]
ConflictsOption = Annotated[
    str,
    typer.Option(
        "--conflicts",
        metavar="RULE",
        help="Where the gold gives a paper several grades: `refuse`, or let the `highest` win.",
    ),
]
