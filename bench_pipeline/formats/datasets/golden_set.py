"""The golden set: a YAML file of queries, each with its own graded candidates."""

import re
from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR, date
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from bench_pipeline.config.yaml_file import load_model
from bench_pipeline.formats.opening import DataFile
from bench_pipeline.formats.records import Records, Role, Topic, records_of
from bench_pipeline.identity.dates import earliest_day
from bench_pipeline.identity.paper import Paper, make_paper, unread_in


def _year(value: object) -> int | None:
    """Any number is kept, for CitationValidity to check. `n.d.` and the like are no year."""
    text = str(value).strip()
    if match := re.fullmatch(r"(-?[0-9]{1,9})(?:\.0)?", text):
        return int(match[1])
    return day.year if (day := earliest_day(text)) else None


class _AllowsOtherKeys(BaseModel):
    """Other projects keep their own keys in these files, so unknown ones are let through."""

    model_config = ConfigDict(
        extra="allow", frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {str(key): value for key, value in given.items() if value not in (None, "")}

    def misspelt_keys(self) -> Iterator[tuple[str, str]]:
        """Each unknown key that is very like a known one left unset, with that known one."""
        unset = sorted(type(self).model_fields.keys() - self.model_fields_set)
        for key in self.model_extra or ():
            for known in get_close_matches(key.lower(), unset, n=1, cutoff=0.75):
                yield key, known


class GoldenCandidate(_AllowsOtherKeys):
    title: str = Field("", description="The paper's identity where it has no identifier")
    relevance: int = Field(
        ge=0, le=2, description="2 highly relevant, 1 supporting, 0 a hard negative"
    )
    year: Annotated[int | None, BeforeValidator(_year)] = None
    venue: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    pmid: str | None = None
    url: str | None = None
    abstract: str | None = None
    citation_count: int | None = None
    provider: str | None = Field(None, description="The source that returned this record")

    @model_validator(mode="after")
    def _can_be_told_apart(self) -> Self:
        if not self.title and not self.paper().identifiers():
            raise ValueError("a candidate needs a `title`, or else an identifier")
        return self

    def paper(self) -> Paper:
        year = None if self.year is None else min(max(self.year, MINYEAR), MAXYEAR)
        return make_paper(
            title=self.title,
            published=date(year, 1, 1) if year else None,
            links=[self.url],
            pmid=self.pmid,
            doi=self.doi,
            arxiv=self.arxiv,
        )

    def unusable_identifiers(self) -> Iterator[str]:
        """A malformed DOI is not among these: CitationValidity counts it."""
        for unread in unread_in(self.paper()):
            if unread.field in ("arxiv", "pmid"):
                yield f"{unread.field}: {unread.text}"


class GoldenQuery(_AllowsOtherKeys):
    id: str | None = Field(None, description="The topic's id; by default q1, q2 and so on")
    query: str
    domain: str | None = Field(None, description="Results are also cut by domain")
    candidates: list[GoldenCandidate] = Field(min_length=1)


class GoldenSet(_AllowsOtherKeys):
    version: int = 1
    description: str | None = Field(None, description="Shown with every result")
    queries: list[GoldenQuery] = Field(min_length=1)

    @field_validator("version")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version != 1:
            raise ValueError(f"this release reads version 1, not {version}: upgrade bench-pipeline")
        return version

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        places: dict[str, int] = {}
        for place, topic in enumerate(self._ids(), 1):
            if (first := places.setdefault(topic, place)) != place:
                raise ValueError(
                    f"queries {first} and {place} both have the id {topic!r}. Change one"
                )
        return self

    def _ids(self) -> list[str]:
        return [query.id or f"q{place}" for place, query in enumerate(self.queries, 1)]

    def topics(self) -> dict[str, GoldenQuery]:
        return dict(zip(self._ids(), self.queries, strict=True))

    def warnings(self) -> list[str]:
        """What was ignored that the author probably meant to count."""
        misspelt: dict[tuple[str, str], str] = {}
        unusable = []
        for topic, query in self.topics().items():
            for part in (query, *query.candidates):
                for pair in part.misspelt_keys():
                    misspelt.setdefault(pair, topic)
            unusable += [
                f"Query {topic}: `{field}` is not an identifier, and was ignored. Fix or remove it."
                for candidate in query.candidates
                for field in candidate.unusable_identifiers()
            ]
        return unusable + [
            f"The key `{key}` (first in query {topic}) was ignored. Did you mean `{known}`?"
            for (key, known), topic in misspelt.items()
        ]


def read_golden_set(path: Path, encoding: str | None = None) -> GoldenSet:
    return load_model(GoldenSet, path, encoding=encoding)


def read(file: DataFile, role: Role) -> Records:
    path = file.path
    golden = read_golden_set(path, file.encoding)
    records = records_of(path, enumerate(_rows(golden), 1), "candidate")
    records.warnings += golden.warnings()
    records.topics = {
        topic: Topic(query.query, tags={"domain": query.domain} if query.domain else {})
        for topic, query in golden.topics().items()
    }
    return records


def _rows(golden: GoldenSet) -> Iterator[dict[str, object]]:
    for topic, query in golden.topics().items():
        for candidate in query.candidates:
            paper = candidate.paper()
            yield {
                "topic": topic,
                "grade": candidate.relevance,
                "pmid": paper.pmid,
                "doi": paper.doi or paper.malformed_doi,
                "arxiv": paper.arxiv,
                "url": paper.url,
                "title": paper.title,
                "date": paper.published,
                "abstract": candidate.abstract,
            }
