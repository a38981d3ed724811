"""Exa's publication search."""

from typing import Any, Literal

from pydantic import Field

from bench_pipeline.config.fields import Model
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.net.faults import Refused
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.fields import (
    field_of,
    notices,
    plain_title,
    publication_day,
    required_list,
)
from bench_pipeline.systems.vendors.web_pages import page_paper
from bench_pipeline.systems.vendors.wording import as_sent, plain_words_only

NO_ENTITIES = (
    "Hits in Exa's own library came without their DOIs, so only titles can match them. "
    "The option `contents: true` may bring the DOIs."
)
BASE_PRICES = {"lite": 0.004, "deep": 0.012, "deep-reasoning": 0.015}
"""Dollars for the first ten hits, where that is not the usual price."""


def _check(reply: Reply) -> None:
    if reply.status == 403 and field_of(reply, "tag") == "CONTENT_FILTER_ERROR":
        raise Refused(f"its content filter refused this query ({reply.excerpt})")


def _billed(reply: Reply) -> float | None:
    total = field_of(reply, "costDollars", "total")
    return total if isinstance(total, int | float) else None


SERVICE = Service(
    name="Exa",
    base_url="https://api.exa.ai",
    requests_per_second=10,
    key=Key("EXA_API_KEY", header="x-api-key"),
    check=_check,
    cost=_billed,
)


class Exa(RemoteSystem):
    class Options(Model):
        type: Literal["auto", "lite", "deep", "fast", "instant", "deep-reasoning"] = "auto"
        contents: bool = Field(False, description="Also ask for text, which may cost more")

    options: Options
    service = SERVICE
    page_size = None
    max_depth = 100

    def price(self, size: int) -> float:
        return BASE_PRICES.get(self.options.type, 0.007) + 0.001 * max(0, size - 10)

    def search(self, query: Query) -> Results:
        size = self.reach(query)
        body: dict[str, Any] = {
            "query": query.text,
            "category": "publication",
            "type": self.options.type,
            "numResults": size,
        }
        if query.cutoff:
            body["endPublishedDate"] = f"{query.cutoff.last_day}T23:59:59.999Z"
        if self.options.contents:
            body["contents"] = {"text": {"maxCharacters": 200}}
        request = Request("POST", "/search", json=body, price=self.price(size))
        return as_sent(self.client.fetch(request, read), query, query.text, plain_words_only(query))


def read(reply: Reply) -> Results:
    body = reply.json()
    results = required_list(body["results"])
    warnings = notices(body.get("warnings")) + notices(body.get("notices"))
    if any("exa.ai/library/" in result["url"] and not _publication(result) for result in results):
        warnings.append(NO_ENTITIES)
    return Results([_paper(result) for result in results], warnings=warnings)


def _paper(result: dict[str, Any]) -> Paper:
    """`publishedDate` is an estimate for the page, so only an entity's date counts."""
    page = page_paper(result.get("title"), result["url"], result.get("id"))
    if not (entity := _publication(result)):
        return page
    return make_paper(
        doi=entity.get("doi"),
        title=plain_title(entity.get("title")) or page.title,
        published=publication_day(entity.get("date"), entity.get("year")),
        links=[result["url"], result.get("id")],
    )


def _publication(result: dict[str, Any]) -> dict[str, Any]:
    for entity in result.get("entities") or ():
        properties: dict[str, Any] = entity.get("properties") or {}
        if entity.get("type") not in ("company", "person") and {"doi", "title"} & set(properties):
            return properties
    return {}
