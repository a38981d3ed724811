"""What `http` and `mcp` share: placeholders, paging, probes and the paths into a reply."""

import calendar
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import repeat
from typing import Any, ClassVar, Generic, TypeVar, cast

import jmespath

from bench_pipeline.errors import InputError
from bench_pipeline.identity.identifiers import Identifier
from bench_pipeline.identity.paper import ID_FIELDS, Paper, with_fields
from bench_pipeline.identity.replies import read_hits
from bench_pipeline.net.faults import Retry
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.contradictions import possible_total
from bench_pipeline.systems.paging import Page, PageRequest, gather
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem, any_held
from bench_pipeline.systems.template_options import Auth, Template, TemplatedOptions
from bench_pipeline.systems.unread import finish_reading

_PROBE_PAGE, _PROBE_DEPTH = 10, 100
_DOTTED = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)

Getter = Callable[[Any], Any]
T = TypeVar("T", bound=Template)


class TemplatedSystem(RemoteSystem, Generic[T]):
    options: TemplatedOptions
    service_name: ClassVar[str]
    bodies: list[Any] | None = None
    """Set to a list, it collects the replies that are read."""

    def request(self, template: T, values: dict[str, Any]) -> Request:
        raise NotImplementedError

    def body(self, reply: Reply) -> Any:
        """What the paths lead into."""
        return reply.json()

    def configure(self) -> None:
        options, variable = self.options, self.settings.key_env
        if options.auth and not variable:
            raise InputError(f"System '{self.name}' needs `key_env`. Add it in systems.yaml.")
        auth = options.auth or Auth(header="Authorization", prefix="Bearer ")
        key = Key(variable, **auth.model_dump()) if variable else None
        self.service = Service(self.service_name, "", 10, key=key, is_users_own=True)
        self.page_size = options.page_size if options.request.paging else None
        self.max_depth = options.max_depth
        self.probe_requests = len(options.probe)
        self.gives_identifiers = any(getattr(options.fields, name) for name in ID_FIELDS)

    @property
    def can_probe(self) -> bool:
        return bool(self.options.probe)

    def asking_options(self) -> dict[str, Any]:
        """Only the request, so that fixing a path or adding a probe repeats no search."""
        return self.options.request.model_dump(mode="json", exclude_defaults=True)

    def search(self, query: Query) -> Results:
        day = query.cutoff.last_day if query.cutoff else None
        values = {
            "query": query.text,
            "cutoff": day and day.isoformat(),
            "cutoff_year": day and day.year,
            "cutoff_seconds": day and calendar.timegm(day.timetuple()) + 86_399,
            "earliest": day and "1800-01-01",
        }
        results = self.paged(
            query, self._pager(cast("T", self.options.request), values, self.page_size)
        )
        results = finish_reading(results, query)
        total = 0 if self.totals == "estimated" else possible_total(results.total) or 0
        if self.page_size is None and len(results.papers) < min(total, query.depth):
            return replace(results, stopped="max_depth")
        return results

    def probe(self, paper: Paper) -> bool | None:
        probes = cast("dict[str, T]", self.options.probe)
        return any_held(
            self.holds(template, (kind, value))
            for kind, value in paper.identifiers()
            if (template := probes.get("id" if kind == "doc_id" else kind))
        )

    def holds(self, template: T, identifier: Identifier) -> bool | None:
        """Only the identifier itself counts, and a list that may go on proves nothing."""
        pager = self._pager(template, {"id": identifier[1]}, _PROBE_PAGE)

        def has_it(papers: Any) -> bool:
            return any(identifier in paper.identifiers() for paper in papers)

        def page(place: PageRequest) -> Page:
            found = pager(place)
            return replace(found, more=False) if has_it(found.papers) else found

        reach = _PROBE_DEPTH if template.paging else _PROBE_PAGE
        results = gather(page, reach, reach, _PROBE_PAGE, self.client)
        if has_it(results.papers):
            return True
        total = 0 if self.totals == "estimated" and template.paging else results.total or 0
        whole = results.stopped == "exhausted" and total <= len(results.papers)
        return False if whole else None

    def _pager(
        self, template: T, values: dict[str, Any], page_size: int | None
    ) -> Callable[[PageRequest], Page]:
        options, paging = self.options, template.paging

        def page(place: PageRequest) -> Page:
            cursor = place.cursor if place.number else options.first_cursor
            position = {
                # Page numbers mean something only while the size stays the same.
                "size": page_size if paging == "page" else place.size,
                "offset": place.offset,
                "page": place.number + options.first_page,
                "cursor": cursor,
            }
            found = self.client.fetch(self.request(template, values | position), self._read)
            total = possible_total(found.total) if self.totals == "exact" else None
            # An engine may quietly give less than a page, so only an empty one ends the list.
            ended = 0 < (total or 0) <= place.received + len(found.papers)
            stuck = paging == "cursor" and found.cursor in (None, "", cursor)
            more = bool(paging and found.papers) and not (ended or stuck)
            return replace(found, more=more, asked=len(found.papers))

        return page

    def checked_body(self, reply: Reply) -> Any:
        body = self.body(reply)
        if error := self._getters["error"](body):
            raise Retry(f"`error` is {str(error)[:200]!r}", billed=True)
        if self.bodies is not None:
            self.bodies.append(body)
        return body

    def _read(self, reply: Reply) -> Page:
        body, get = self.checked_body(reply), self._getters
        if not isinstance(hits := get["hits"](body), list):
            raise ValueError(f"`hits: {self.options.hits}` finds no list")
        papers = self._read_hits(hits)
        if papers and not any(paper.identifiers() or paper.title or paper.url for paper in papers):
            raise ValueError("`fields` find no identifier, link or title in any hit")
        total = get["total"](body)
        return Page(papers, False, None if total is None else int(total), get["next_cursor"](body))

    def read_hit(self, hit: Any) -> Paper:
        return self._read_hits([hit])[0]

    def _read_hits(self, hits: list[Any]) -> list[Paper]:
        fields = {name: _singles(get(hits), name == "url") for name, get in self._fields}
        papers = read_hits(fields, len(hits), self.settings.ids or "doc_id")
        if not (others := {name: get(hits) for name, get in self._hit_fields}):
            return papers
        return [
            with_fields(paper, {name: values[row] for name, values in others.items()})
            for row, paper in enumerate(papers)
        ]

    @cached_property
    def _getters(self) -> dict[str, Getter]:
        names = ("hits", "total", "error", "next_cursor")
        return {name: getter(getattr(self.options, name)) for name in names}

    @cached_property
    def _fields(self) -> list[tuple[str, Getter]]:
        return [(name, _of_each(path)) for name, path in self.options.fields.of_the_paper.items()]

    @cached_property
    def _hit_fields(self) -> list[tuple[str, Getter]]:
        return [(name, _of_each(path)) for name, path in self.options.fields.of_the_hit.items()]


def getter(expression: str | None) -> Getter:
    get = _of_each(expression)
    return lambda value: get([value])[0]


def _of_each(expression: str | None) -> Callable[[list[Any]], list[Any]]:
    """What a path finds in each of some values."""
    if expression is None:
        return lambda values: [None] * len(values)
    if not _DOTTED.fullmatch(expression):
        search = jmespath.compile(expression).search
        return lambda values: list(map(search, values))
    keys = expression.split(".")

    def follow(values: list[Any]) -> list[Any]:
        """As JMESPath does, without the cost of its interpreter on every field of every hit."""
        for key in keys:
            try:
                values = list(map(dict.get, values, repeat(key)))
            except TypeError:
                values = [value.get(key) if isinstance(value, dict) else None for value in values]
        return values

    return follow


def _singles(values: list[Any], are_links: bool) -> list[Any]:
    """One value for each hit, though a hit may have several links."""
    if {list, dict, bool}.isdisjoint(map(type, values)):
        return values
    return [
        list(map(_single, value))
        if are_links and isinstance(value, list) and len(value) > 1
        else _single(value)
        for value in values
    ]


def _single(value: object) -> object:
    """Solr gives most fields as lists."""
    if isinstance(value, list):
        return _single(value[0]) if value else None
    if isinstance(value, dict | bool):
        raise ValueError(f"one of `fields` finds {str(value)[:60]}, where text is needed")
    return value
