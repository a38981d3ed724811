"""Adding to the user's CSV file of judgments, and taking a row out again."""

import codecs
import csv
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from bench_pipeline.atomic import replacing
from bench_pipeline.errors import InputError
from bench_pipeline.formats.filled_sheets import cell_text, separator_of, sheet_rows
from bench_pipeline.formats.judgments import column_places
from bench_pipeline.formats.opening import read_head

Cells = Mapping[str, str | None]
_NEW_HEADER = ["topic", "grade", "assessor", "judged_at", "title"]


class JudgmentsFile:
    """Each change replaces the whole file under a lock, so neither a kill nor a second writer can
    spoil it. The user's own columns, separator and line ends stay."""

    def __init__(self, path: Path, lock: Path) -> None:
        self.path, self.name, self._lock = path.resolve(), path.name, lock

    def add(self, judgments: Sequence[Cells]) -> None:
        """The cells must be safe for a spreadsheet already. A column is added when it is needed."""
        with self._editing() as (header, rows):
            for cells in judgments:
                given = {name: text for name, text in cells.items() if text}
                places = self._places(header)
                header += [name for name in given if name not in places]
                places = self._places(header)
                rows.append([""] * len(header))
                for name, text in given.items():
                    rows[-1][places[name]] = text

    def remove_last(self, is_it: Callable[[Mapping[str, str]], bool]) -> bool:
        with self._editing() as (header, rows):
            places = self._places(header)
            for number in reversed(range(len(rows))):
                cells = rows[number] + [""] * len(header)
                if is_it({name: cell_text(cells[at]) for name, at in places.items()}):
                    del rows[number]
                    return True
        return False

    def _places(self, header: list[str]) -> dict[str, int]:
        places = column_places(self.path, header)
        return places | ({"doc_id": places["id"]} if "id" in places else {})

    @contextmanager
    def _editing(self) -> Iterator[tuple[list[str], list[list[str]]]]:
        self._lock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._lock):
            exists = self.path.exists()
            if exists and not os.access(self.path, os.W_OK):
                raise InputError(f"{self.path} may not be written. Check its permissions.")
            head = read_head(self.path) if exists else b""
            header, *rows = (sheet_rows(self.path) if head.strip() else None) or [[*_NEW_HEADER]]
            yield header, rows
            first = head.partition(b"\n")[0]
            separator = separator_of(first.decode("latin-1"))
            is_plain = head and not head.startswith(codecs.BOM_UTF8) and head.isascii()
            with replacing(self.path) as draft:
                # Without the byte-order mark, Excel reads the file in the machine's own code page.
                with draft.open(
                    "w", encoding="utf-8" if is_plain else "utf-8-sig", newline=""
                ) as file:
                    end = "\r\n" if first.endswith(b"\r") else "\n"
                    writer = csv.writer(file, delimiter=separator, lineterminator=end)
                    writer.writerows(
                        row + [""] * (len(header) - len(row)) for row in (header, *rows) if row
                    )
                with suppress(FileNotFoundError):
                    shutil.copymode(self.path, draft)
