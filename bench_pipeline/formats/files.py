"""The files that a list of files and folders stands for."""

import re
from collections.abc import Sequence
from pathlib import Path

from bench_pipeline.errors import InputError, did_you_mean
from bench_pipeline.formats.datasets.beir import file_in_folder
from bench_pipeline.formats.records import Role

_NOT_DATA = re.compile(
    r"\.|~\$|__macosx|readme|licen[cs]es?(?![a-z])|thumbs\.db|desktop\.ini", re.IGNORECASE
)


def files_in(paths: Sequence[Path], role: Role) -> list[Path]:
    return list(dict.fromkeys(file for path in paths for file in _files(Path(path), role)))


def _files(path: Path, role: Role) -> list[Path]:
    if not path.exists():
        guess = did_you_mean(path.name, [other.name for other in path.parent.glob("*")])
        raise InputError(f"There is no file {path}. {guess or 'Check the path.'}")
    if not path.is_dir():
        return [path]
    if beir := file_in_folder(path, role):
        return [beir]
    files = [
        file
        for file in sorted(path.rglob("*"), key=_natural_order)
        if file.is_file() and not any(map(_NOT_DATA.match, file.relative_to(path).parts))
    ]
    if not files:
        raise InputError(f"The folder {path} holds no data. Put the files there.")
    return files


def _natural_order(path: Path) -> tuple[list[str], str]:
    """Batch 2 comes before batch 10, and a download before its `(1)`."""
    names = (*path.parent.parts, path.name.removesuffix(".gz").rsplit(".", 1)[0])
    padded = [re.sub("[0-9]+", lambda run: run[0].zfill(20), name.casefold()) for name in names]
    return padded, path.name
