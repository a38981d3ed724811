"""A golden set's candidates as a ranker gets them: de-duplicated, shuffled and with no grade."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields

import pyarrow as pa

from bench_pipeline.arrays import with_columns
from bench_pipeline.formats.datasets.golden_set import GoldenCandidate, GoldenSet
from bench_pipeline.identity.columns import papers_to_table
from bench_pipeline.scoring.rankings.cleaning import clean_hits
from bench_pipeline.scoring.rankings.pooling import pool_hits


@dataclass(frozen=True, eq=False, kw_only=True)
class Candidate:
    """A paper to rank. Near-duplicates arrive as one, with the fields of them all."""

    title: str
    abstract: str | None = None
    year: int | None = None
    venue: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    pmid: str | None = None
    url: str | None = None
    citation_count: int | None = None
    provider: str | None = None

    @property
    def text(self) -> str:
        """The title and the abstract."""
        return f"{self.title} {self.abstract or ''}".strip()


@dataclass(frozen=True)
class ShuffledCandidates:
    papers: pa.Table
    """The pool, with no gold credited."""
    rows: dict[str, dict[Candidate, int]]
    """By topic, each candidate in shuffled order, with its row in `papers`."""
    duplicates: int


def shuffled_candidates(golden: GoldenSet) -> ShuffledCandidates:
    topics = golden.topics()
    records = [
        (topic, record)
        for topic, query in topics.items()
        for record in sorted(
            query.candidates, key=lambda one: _shuffle_key(query.query, _merged([one]))
        )
    ]
    hits = with_columns(
        papers_to_table([record.paper() for _, record in records]),
        topic=pa.array([topic for topic, _ in records]),
        rank=pa.array(range(1, len(records) + 1), pa.int32()),
    )
    ranked = clean_hits(hits)
    versions: dict[tuple[str, int], list[GoldenCandidate]] = defaultdict(list)
    for (topic, record), paper in zip(records, ranked["paper_no"].to_pylist(), strict=True):
        versions[topic, paper].append(record)
    papers = pool_hits(ranked)
    rows: dict[str, list[tuple[Candidate, int]]] = defaultdict(list)
    for row, paper in enumerate(papers.select(["topic", "paper_no"]).to_pylist()):
        rows[paper["topic"]].append((_merged(versions[paper["topic"], paper["paper_no"]]), row))
    # Drawn again, since the lowest of several keys would favour the papers that were repeated.
    shuffled = {
        topic: dict(
            sorted(pairs, key=lambda pair: _shuffle_key(f"again {topics[topic].query}", pair[0]))
        )
        for topic, pairs in rows.items()
    }
    return ShuffledCandidates(papers, shuffled, len(records) - len(papers))


def _merged(versions: Sequence[GoldenCandidate]) -> Candidate:
    """Of each field, the first value given; the versions with most text come first."""
    fullest = sorted(versions, key=lambda one: (-len(one.abstract or ""), -len(one.title)))
    given = {
        field.name: value
        for version in reversed(fullest)
        for field in fields(Candidate)
        if (value := getattr(version, field.name)) not in (None, "")
    }
    return Candidate(**{"title": "", **given})


def _shuffle_key(seed: str, candidate: Candidate) -> bytes:
    """It does not depend on the file's order, the grade or the platform."""
    parts = (seed, candidate.title, candidate.doi, candidate.arxiv, candidate.pmid, candidate.url)
    plain = tuple(part and " ".join(unicodedata.normalize("NFKC", part).split()) for part in parts)
    return hashlib.sha256(ascii(plain).encode()).digest()
