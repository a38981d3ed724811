"""The steps that every format shares, before and after its own reader."""

import re
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import with_columns
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.formats.garbled import warn_of_garbled_titles
from bench_pipeline.formats.mapped_columns import mapped
from bench_pipeline.formats.opening import DataFile
from bench_pipeline.formats.records import Records, Role
from bench_pipeline.formats.references.pmids import pmid_in_accession, pmid_in_links
from bench_pipeline.formats.tables.column_names import FIELDS
from bench_pipeline.formats.tables.topic_rows import refuse_topic_rows


def check_columns(file: DataFile, role: Role) -> None:
    known = [*FIELDS[role], *(["tags"] if role == "gold" else [])]
    for field in file.columns:
        if field not in known:
            raise InputError(
                f"`columns` names '{field}', which a {role} does not have. The standard name goes "
                f"first, as in grade=Decision. {suggestion(field, known)}"
            )


def cannot_be_mapped(path: Path) -> InputError:
    return InputError(
        f"{path} is in a format with no named columns, so none can be mapped. Leave `columns` out."
    )


def postprocess(records: Records, file: DataFile) -> Records:
    records.mapped = mapped(file.columns)
    if len(records) and any(
        name and field not in records for field, name in records.mapped.items()
    ):
        raise cannot_be_mapped(file.path)
    if "accession" in records or _links_to_a_database(records):
        _read_accessions(records)
    if not records.mapped.keys() & {"pmid", "doi", "id", "title"}:
        refuse_topic_rows(records)
    warn_of_garbled_titles(records)
    return records


def _links_to_a_database(records: Records) -> bool:
    if "url" not in records:
        return False
    return bool(pc.any(pc.match_substring_regex(records.text("url"), "ovid|ebscohost")).as_py())


def _read_accessions(records: Records) -> None:
    cells = (records.text(name).to_pylist() for name in ("accession", "database", "pmid", "url"))
    pmids = [
        # Ovid follows a PMID with its link.
        (pmid and re.sub(r"\s*\[http.*", "", pmid, flags=re.DOTALL))
        if pmid and not pmid.startswith("http")
        else pmid_in_accession(accession, database) or pmid or pmid_in_links(url)
        for accession, database, pmid, url in zip(*cells, strict=True)
    ]
    records.table = with_columns(records.table, pmid=pa.array(pmids, pa.string()))
