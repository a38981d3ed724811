"""Messages that state their remedy as run options, for the UI, which has no flags or commands."""

from collections.abc import Iterable, Sequence
from typing import Any

Options = dict[str, Any]
"""Values for fields of `RunOptions`."""


class Advice(str):
    """A message as the command line gives it, with the UI's words and the remedies beside it.

    `+` keeps all three, and so does `every_cause`. An f-string or `join` keeps only the first.
    """

    in_ui: str
    remedies: list[Options]
    """Alternatives: any one of them will do."""

    @staticmethod
    def of(text: str, in_ui: str, remedies: Sequence[Options]) -> "Advice":
        made = Advice(text)
        made.in_ui, made.remedies = in_ui, list(remedies)
        return made

    def __add__(self, other: str) -> "Advice":
        after = as_advice(other)
        return Advice.of(f"{self}{after}", self.in_ui + after.in_ui, self.remedies + after.remedies)

    def __radd__(self, other: str) -> "Advice":
        return as_advice(other) + self


def remedy(on_command_line: str, in_ui: str, **options: Any) -> Advice:
    """The part of a message that names a flag or a command, and the options that do the same."""
    return Advice.of(on_command_line, in_ui, [options] if options else [])


def refresh_flag(system: str) -> Advice:
    return remedy(f"--refresh {system}", "`refresh`", refresh=[system])


def refresh_command(benchmark: str, run_date: object, systems: Iterable[str]) -> Advice:
    names = list(systems)
    return remedy(
        f"`bench-pipeline run {benchmark} --date {run_date} --refresh {','.join(names)}`",
        f"materialize {benchmark} on {run_date} with `refresh`",
        refresh=names,
    )


def as_advice(message: str | BaseException) -> Advice:
    """Any message, or that of an error. A plain one has no remedies."""
    given = message.args[0] if isinstance(message, BaseException) and message.args else message
    return given if isinstance(given, Advice) else Advice.of(str(message), str(message), [])


def every_cause(causes: Iterable[str | BaseException]) -> Advice:
    """A line for each cause. The run needs them all cured, so their remedies become one."""
    lines = list(dict.fromkeys(map(as_advice, causes)))
    needed: Options = {}
    for line in lines:
        for key, value in (line.remedies[0] if line.remedies else {}).items():
            if isinstance(value, list):
                needed[key] = list(dict.fromkeys([*needed.get(key, []), *value]))
            else:
                needed[key] = max(needed[key], value) if key in needed else value
    in_ui = "\n".join(line.in_ui for line in lines)
    return Advice.of("\n".join(lines), in_ui, [needed] if needed else [])
