"""Papers for a reference manager, such as those that were missed."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.report.gold_status import miss_depth, misses, why_missed
from bench_pipeline.report.paper_links import link_to
from bench_pipeline.report.stored_run import StoredRun, each_row
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import plain

_MISS = ("system", "topic", "gold_id", "status", "position")
_PAPER = (*KINDS, "title", "published", "url")


def missed_as_ris(run: StoredRun) -> Iterator[bytes]:
    """A record a paper, with a note for each system and topic that missed it."""
    missed = misses(run, miss_depth(run)).select([*_MISS, *_PAPER])
    for _, rows in groupby(each_row(missed.sort_by("gold_id")), lambda row: row["gold_id"]):
        yield ris_record(_fields(run, list(rows)))


def ris_record(fields: Iterable[tuple[str, str | None]]) -> bytes:
    lines = [f"{tag}  - {plain(value)}" for tag, value in fields if value]
    return "\r\n".join([*lines, "ER  - ", "", ""]).encode()


def paper_fields(run: StoredRun, paper: Row) -> Iterator[tuple[str, str | None]]:
    yield "TY", "JOUR"
    yield "TI", paper["title"]
    yield "PY", paper["published"] and str(paper["published"].year)
    yield "DO", paper["doi"]
    if paper["pmid"]:
        yield from [("AN", paper["pmid"]), ("DB", "PubMed")]
    yield "ID", paper["doc_id"]
    yield "UR", link_to(run.spec, paper)


def _fields(run: StoredRun, rows: list[Row]) -> Iterator[tuple[str, str | None]]:
    yield from paper_fields(run, rows[0])
    for row in rows:
        yield "N1", f"Missed by {row['system']} in topic {row['topic']}: {why_missed(run, row)}"
