"""The database exports that `init` is given, as `file` systems."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from bench_pipeline.config.fields import check_name
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.formats.batches import run_of_batches
from bench_pipeline.formats.detection import read_records
from bench_pipeline.formats.files import files_in
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.formats.run import RunFile
from bench_pipeline.identity.dates import AmbiguousDate, read_cutoff
from bench_pipeline.wording import counted


@dataclass(frozen=True)
class Export:
    name: str
    paths: list[Path]
    platform: str | None = None
    searched: date | None = None


def exports_from_flags(
    exports: Sequence[str], platforms: Sequence[str] = (), searched: Sequence[str] = ()
) -> list[Export]:
    paths: dict[str, list[Path]] = {}
    for given in exports:
        name, _, file = given.partition("=")
        if not file:
            raise InputError(f"--export {given}: write SYSTEM=FILE, such as embase=embase.ris.")
        try:
            paths.setdefault(check_name(name), []).append(Path(file).expanduser())
        except ValueError as error:
            raise InputError(f"--export {given}: {error}.") from None
    platform, day = (
        _by_name("--platform", platforms, paths),
        _by_name("--searched", searched, paths),
    )
    return [
        Export(name, own, platform.get(name), _day(day.get(name))) for name, own in paths.items()
    ]


def read_export(export: Export, options: ReadOptions, topics: int, has_gold: bool) -> RunFile:
    """Reads the files as a run will, so that a fault shows before anything is written."""
    files = files_in(export.paths, "run")
    batches = [read_records(path, "run", encoding=options.encoding) for path in files]
    run = run_of_batches(batches, options.ids)
    if topics > 1 and None in run.lengths:
        raise InputError(
            f"There are {topics:,} topics, and {files[0]} does not say which it is for. Give the "
            "files of one review, or an export with a `topic` column."
        )
    if not (topics or has_gold) and any(run.lengths):
        raise InputError(
            f"{files[0]} names its topics. List them in a file, and add --topics FILE."
        )
    return run


def export_summary(export: Export, run: RunFile) -> Iterator[str]:
    files = files_in(export.paths, "run")
    source = files[0] if len(files) == 1 else counted(len(files), "file")
    yield f"Read {counted(len(run.hits), 'record')} of {export.name} from {source}"
    yield from (f"  Check: {warning}" for warning in run.warnings)


def _by_name(flag: str, values: Sequence[str], names: Collection[str]) -> dict[str, str]:
    """A value with no name stands for every export that has none of its own."""
    if values and not names:
        raise InputError(f"{flag} describes an export. Add --export SYSTEM=FILE.")
    named = dict(value.split("=", 1) for value in values if "=" in value)
    if unknown := next((name for name in named if name not in names), None):
        raise InputError(
            f"{flag} names '{unknown}', and no --export does. {suggestion(unknown, names)}"
        )
    return {name: value for value in values if "=" not in value for name in names} | named


def _day(text: str | None) -> date | None:
    if text is None:
        return None
    try:
        if isinstance(day := read_cutoff(text), date):
            return day
    except AmbiguousDate as error:
        raise InputError(f"--searched: {error}.") from None
    except ValueError:
        pass
    raise InputError(f"--searched takes a day, such as 2018-02-14; got {text!r}.")
