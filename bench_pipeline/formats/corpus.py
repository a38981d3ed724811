"""Corpora: the papers that an embedded system searches."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import encoded
from bench_pipeline.errors import InputError
from bench_pipeline.formats.detection import read_records
from bench_pipeline.formats.files import files_in
from bench_pipeline.formats.papers import LEFT_OUT, papers_of, unidentified
from bench_pipeline.formats.read_options import DEFAULTS, ReadOptions
from bench_pipeline.formats.records import Records, refuse
from bench_pipeline.identity.identifiers import KINDS, Kind


@dataclass
class Corpus:
    papers: pa.Table
    """The paper columns and `abstract`."""
    warnings: list[str]


def read_corpus(paths: Sequence[Path], options: ReadOptions = DEFAULTS) -> Corpus:
    tables, warnings = [], []
    for path in files_in(paths, "corpus"):
        records = read_records(path, "corpus", options.format, options.encoding, options.columns)
        tables.append(_papers(records, options.ids))
        refuse(records.faults)
        warnings += records.warnings
    papers = pa.concat_tables(tables)
    if not len(papers):
        raise InputError(f"The corpus {paths[0]} holds no papers. Check that it is whole.")
    if papers["title"].null_count == papers["abstract"].null_count == len(papers):
        raise InputError(
            f"The corpus {paths[0]} has nothing to search. Name a column title, abstract or text, "
            "or map one with `columns: {title: ...}`."
        )
    return Corpus(_without_repeats(papers), warnings)


def _papers(records: Records, ids: Kind | None) -> pa.Table:
    papers = papers_of(records, ids, "corpus")
    papers = papers.append_column("abstract", _abstracts(records))
    if len(unusable := unidentified(papers)):
        records.warn(unusable, LEFT_OUT)
        return papers.filter(~np.isin(np.arange(len(papers)), unusable))
    return papers


def _abstracts(records: Records) -> pa.ChunkedArray:
    """Some collections start the text with the title, whose words would then count twice."""
    both = pa.table([records.text("title"), records.text("abstract")], names=["title", "text"])
    chunks = []
    for batch in both.to_batches(max_chunksize=20_000):
        titles, texts = (column.to_pylist() for column in batch.columns)
        chunks.append(pa.array(map(_after_title, titles, texts), pa.string()))
    return pa.chunked_array(chunks, pa.string())


def _after_title(title: str | None, text: str | None) -> str | None:
    if not (title and text and text.startswith(title)):
        return text
    rest = text[len(title) :]
    # "Malaria" can also be the first word of "Malaria is ...".
    is_heading = not rest or rest[0] in ".\n" or title[-1] in ".?!]"
    return (rest.lstrip(". \n") or None) if is_heading else text


def _without_repeats(papers: pa.Table) -> pa.Table:
    """Of the records with the same identifiers and title, keep the first with an abstract."""
    codes, firsts = encoded(*papers.select([*KINDS, "title", "published"]).columns)
    if len(firsts) == len(papers):
        return papers
    order = np.lexsort((np.asarray(pc.is_null(papers["abstract"])), codes))
    best = order[np.flatnonzero(np.diff(codes[order], prepend=-1))]
    # Unlike `take`, a filter does not join the chunks, whose text can pass Arrow's 2 GB.
    return papers.filter(np.isin(np.arange(len(papers)), best))
