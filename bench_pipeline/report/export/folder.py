"""Writing an export in place of the last one, without touching a file that is not ours."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson

from bench_pipeline import __version__
from bench_pipeline.atomic import DRAFT_SUFFIX, draft_of
from bench_pipeline.errors import InputError, StageError
from bench_pipeline.progress import progress
from bench_pipeline.report.export.contents import contents, withheld
from bench_pipeline.report.export.json_files import FORMAT_VERSION, as_json, file_labels
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.stage import Content, write_content
from bench_pipeline.wording import listing

MANIFEST = "manifest.json"
_MAKER = "bench-pipeline"
_ELSEWHERE = "Give --to a new or empty folder."


def write_export(run: PublicRun, folder: Path) -> dict[str, Any]:
    """Give the manifest. Nothing in the folder changes until every new file is written."""
    try:
        old = _files_to_replace(folder, run.benchmark)
        draft = draft_of(folder / "export")
        try:
            hashes = _write_all(draft, dict(contents(run)))
            manifest = file_labels(run) | {
                "made_by": _MAKER,
                "version": __version__,
                "fingerprints": {stage: one.fingerprint for stage, one in run.records.items()},
                "withheld": withheld(run),
                "files": dict(sorted(hashes.items())),
            }
            _write(draft / MANIFEST, [as_json(manifest)])
            _replace(folder, old, draft, hashes)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise StageError(
            f"The export cannot be written: {error.strerror}: {error.filename or folder}. "
            "Fix that, or give --to another folder."
        ) from None
    return manifest


def _files_to_replace(folder: Path, benchmark: str) -> set[str]:
    if folder.is_file():
        raise InputError(f"{folder} is a file. {_ELSEWHERE}")
    if not folder.exists() or all(path.suffix == DRAFT_SUFFIX for path in folder.iterdir()):
        return set()
    manifest = _manifest_in(folder)
    if manifest.get("benchmark") != benchmark:
        other = f"an export of {manifest['benchmark']}" if manifest else "files and no export"
        raise InputError(f"{folder} holds {other}. {_ELSEWHERE}")
    present = _files_in(folder) & set(manifest["files"])
    if edited := sorted(
        name for name in present if _hash(folder / name) != manifest["files"][name]
    ):
        raise InputError(
            f"{folder} holds an export that has been edited: {listing(edited)}. "
            "Move those files away, or give --to another folder."
        )
    return present


def _manifest_in(folder: Path) -> dict[str, Any]:
    try:
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, orjson.JSONDecodeError):
        return {}
    match manifest:
        case {
            "made_by": maker,
            "benchmark": str(),
            "files": dict(),
            "format_version": int(version),
        }:
            return dict(manifest) if maker == _MAKER and version <= FORMAT_VERSION else {}
    return {}


def _files_in(folder: Path) -> set[str]:
    """By walking, so that a manifest cannot name a file elsewhere."""
    return {
        Path(parent, name).relative_to(folder).as_posix()
        for parent, _, names in os.walk(folder)
        for name in names
    }


def _replace(folder: Path, old: set[str], draft: Path, new: Iterable[str]) -> None:
    if taken := sorted(name for name in new if name not in old and (folder / name).exists()):
        raise InputError(
            f"{folder} holds files of your own where the export would go: {listing(taken)}. "
            "Move them away, or give --to another folder."
        )
    # In this order, whatever an interruption leaves is all of one export, and in its manifest.
    for name in old:
        (folder / name).unlink()
    for name in (MANIFEST, *new):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)


def _write_all(folder: Path, files: dict[str, Content]) -> dict[str, str]:
    hashes = {}
    with progress("Exporting files", len(files)) as advance:
        for name, content in files.items():
            hashes[name] = _write(folder / name, content)
            advance(1)
    return hashes


def _write(path: Path, content: Content) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_content(path, content)
    return _hash(path)


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
