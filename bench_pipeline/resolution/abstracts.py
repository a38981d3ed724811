"""PubMed's abstracts, looked up once and kept for those who judge."""

import logging
import uuid
from collections.abc import Collection
from xml.etree.ElementTree import Element

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bench_pipeline.atomic import replacing
from bench_pipeline.config.project import Project
from bench_pipeline.errors import ServiceError
from bench_pipeline.net.client import Client
from bench_pipeline.net.messages import Reply
from bench_pipeline.progress import progress
from bench_pipeline.resolution.pubmed import citations, full_records
from bench_pipeline.systems.vendors import eutils
from bench_pipeline.systems.vendors.pubmed_lines import batches

Text = tuple[str | None, str | None]
"""A title and an abstract."""

_ATTEMPTS = 3
_SCHEMA = pa.schema([(name, pa.string()) for name in ("pmid", "title", "abstract")])
_log = logging.getLogger(__name__)


def abstracts_of(project: Project, pmids: Collection[str], *, offline: bool) -> dict[str, Text]:
    """A failed look-up is only a warning, as a paper can be judged by its link."""
    folder, known = project.cache / "abstracts", {}
    for path in folder.glob("[!.]*.parquet"):
        try:
            table = pq.ParquetFile(pa.BufferReader(path.read_bytes())).read()
        except (OSError, pa.ArrowInvalid):
            continue  # Its papers are looked up again.
        for row in table.filter(pc.is_in(table["pmid"], pa.array(pmids, pa.string()))).to_pylist():
            known[row["pmid"]] = row["title"], row["abstract"]
    if offline or not (missing := sorted(set(pmids) - known.keys())):
        return known
    settings = project.systems_file.resolvers.get("pubmed")
    with (
        Client(eutils.SERVICE, settings, project.environment) as client,
        progress("Looking up abstracts in pubmed", len(missing)) as advance,
    ):
        client.retry_policy.attempts = _ATTEMPTS
        for batch in batches(missing):
            try:
                found = client.fetch(full_records(batch), _read)
            except ServiceError as error:
                _log.warning(f"Some papers are shown without an abstract. {error}")
                break
            known |= {pmid: found.get(pmid, (None, None)) for pmid in batch}
            rows = [dict(zip(_SCHEMA.names, (pmid, *known[pmid]), strict=True)) for pmid in batch]
            with replacing(folder / f"{uuid.uuid4().hex}.parquet") as draft:
                pq.write_table(pa.Table.from_pylist(rows, _SCHEMA), draft)
            advance(len(batch))
    return known


def _read(reply: Reply) -> dict[str, Text]:
    return {
        record.findtext("PMID", ""): (
            _joined(record.findall(".//ArticleTitle")),
            _joined(record.findall(".//Abstract/AbstractText")),
        )
        for record in citations(reply)
    }


def _joined(parts: list[Element]) -> str | None:
    texts = (
        (f"{part.get('Label')}: " if part.get("Label") else "") + "".join(part.itertext())
        for part in parts
    )
    return " ".join(" ".join(texts).split()) or None
