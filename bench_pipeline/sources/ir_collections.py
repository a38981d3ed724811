"""Collections of the ir_datasets package, which it downloads, copied into BEIR's layout."""

import csv
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

import orjson

from bench_pipeline.atomic import replacing
from bench_pipeline.errors import BenchError, InputError, StageError, did_you_mean
from bench_pipeline.progress import progress
from bench_pipeline.sources.catalogue import Part

PREFIX = "irds:"
MOST_DOCUMENTS = 2_000_000
"""The embedded engines hold their corpus in memory."""

_FILES = {"topics": "queries.jsonl", "gold": "qrels/test.tsv", "corpus": "corpus.jsonl"}
_ENTITIES = {"topics": "queries", "gold": "qrels", "corpus": "docs"}
_REMEDY = "The collections are listed at ir-datasets.com."


def collection_file(source: str, part: Part, cache: Path) -> Path:
    """`source` is `irds:NAME`, or `irds:NAME#FIELD` to take the queries from that field."""
    name, _, field = source.removeprefix(PREFIX).partition("#")
    own = name if part == "corpus" or not field else f"{name}#{field}"
    folder = cache / f"irds-{quote(own, safe='')}"
    if not (folder / _FILES[part]).exists():
        try:
            _copy(_load(name), name, field, part, folder)
        except BenchError:
            raise
        # Its readers raise whatever their download or their parser does.
        except Exception as error:
            raise StageError(
                f"ir_datasets could not give the {_ENTITIES[part]} of '{name}': "
                f"{str(error).rstrip('.')}. Check the connection, and try again."
            ) from error
    return folder / _FILES[part]


def _load(name: str) -> Any:
    if not find_spec("ir_datasets"):
        raise InputError(
            f"The source '{PREFIX}{name}' needs ir_datasets. "
            "Install the `ir-datasets` extra: in a checkout, pip install '.[ir-datasets]'"
        )
    import ir_datasets

    try:
        return ir_datasets.load(name)
    except KeyError:
        advice = filter(None, (did_you_mean(name, ir_datasets.registry), _REMEDY))
        raise InputError(f"ir_datasets has no collection '{name}'. {' '.join(advice)}") from None


def _copy(dataset: Any, name: str, field: str, part: Part, folder: Path) -> None:
    if not dataset.has(_ENTITIES[part]):
        raise InputError(
            f"The collection '{name}' has no {_ENTITIES[part]}. Name one of its splits, as in "
            f"beir/nfcorpus/test. {_REMEDY}"
        )
    # The judgments' reader looks for the queries beside them, so those come first.
    if part == "gold" and dataset.has("queries"):
        _copy(dataset, name, field, "topics", folder)
    with replacing(folder / _FILES[part]) as draft, draft.open("w", encoding="utf-8") as file:
        if part == "gold":
            writer = csv.writer(file, delimiter="\t", lineterminator="\n")
            writer.writerow(["query-id", "corpus-id", "score"])
            writer.writerows((q.query_id, q.doc_id, q.relevance) for q in dataset.qrels_iter())
        elif part == "topics":
            _write_lines(file, _queries(dataset, name, field))
        else:
            _write_lines(file, _documents(dataset, name))


def _write_lines(file: TextIO, rows: Iterable[dict[str, str]]) -> None:
    file.writelines(orjson.dumps(row).decode() + "\n" for row in rows)


def _queries(dataset: Any, name: str, field: str) -> Iterator[dict[str, str]]:
    kind = dataset.queries_cls()
    fields = [one for one in kind._fields if one != "query_id"]
    if field and field not in fields:
        raise InputError(
            f"The queries of '{name}' have no field '{field}'. After the #, write one of: "
            f"{', '.join(fields)}."
        )
    by_default = not field and hasattr(kind, "default_text")
    for query in dataset.queries_iter():
        text = query.default_text() if by_default else getattr(query, field or fields[0])
        yield {"_id": query.query_id, "text": text}


def _documents(dataset: Any, name: str) -> Iterator[dict[str, str]]:
    if ((count := dataset.docs_count()) or 0) > MOST_DOCUMENTS:
        raise InputError(
            f"The collection '{name}' has {count:,} documents, and an embedded engine takes up to "
            f"{MOST_DOCUMENTS:,}. Leave `corpus` out, and score a run file or your own engine."
        )
    with progress(f"Copying {name}", count) as advance:
        for document in dataset.docs_iter():
            texts = (getattr(document, one, None) for one in ("abstract", "text", "body"))
            text = next((one for one in texts if isinstance(one, str)), None)
            yield {
                "_id": document.doc_id,
                "title": getattr(document, "title", ""),
                "text": document.default_text() if text is None else text,
            }
            advance(1)
