"""Runs and qrels as BEIR, MTEB and ranx save them: `{query: {document: number}}`."""

import re
from typing import Any

from bench_pipeline.errors import InputError
from bench_pipeline.formats.opening import HEAD_BYTES, DataFile, read_utf8
from bench_pipeline.formats.records import Records, Role
from bench_pipeline.formats.tables.column_names import header_strength
from bench_pipeline.formats.tables.jsonl import parse_json

_MTEB = "mteb_model_meta"
_TEXT = r'"(?:[^"\\]|\\.)*+"'
_NUMBER = r'(?:[-+.0-9eE]++|"[-.0-9]++"|null|true|false|NaN|-?Infinity)'
_PAPERS = (
    rf"\{{(?:\s*+{_TEXT}\s*+:\s*+{_NUMBER}\s*+,?)*+\s*+(?:\}}|(?:[^{{}}]{{0,500}}\Z))"
    rf"|\[(?:\s*+(?:{_TEXT}|[0-9]++)\s*+,?)*+\s*+(?:\]|[^\[\]{{}}]{{0,500}}\Z)"
)
_TOPICS = re.compile(rf"\s*\{{(?:\s*+{_TEXT}\s*+:\s*+(?:{_PAPERS})\s*+,?)++")


def recognises(text: str) -> bool:
    if f'"{_MTEB}"' in text[:200]:
        return True
    if not (match := _TOPICS.match(text)):
        return False
    rest = text[match.end() :].strip()
    is_cut = len(text) > HEAD_BYTES // 2 and len(rest) < 500
    return is_cut or rest in ("}", "")


def read(file: DataFile, role: Role) -> Records:
    from bench_pipeline.formats.tables.dataframe import records_in

    topics = parse_json(read_utf8(file), file.path)
    if not isinstance(topics, dict) or header_strength(list(topics)):
        raise InputError(
            f"{file.path} is JSON with a key for each column. Write it as "
            '{"topic": {"id": 1}}, '
            "or with an object for each paper, as pandas does with orient='records'."
        )
    if topics.pop(_MTEB, None) is not None:
        topics = _only(_only(topics, "subset", file), "split", file)
    records = records_in(topics, role, str(file.path))
    records.unit = "document"
    return records


def _only(parts: Any, what: str, file: DataFile) -> Any:
    if not isinstance(parts, dict) or len(parts) != 1:
        raise InputError(
            f"{file.path} is an MTEB file that does not have exactly one {what}. Keep one."
        )
    return next(iter(parts.values()))
