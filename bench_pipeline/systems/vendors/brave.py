"""Brave's web search."""

from collections.abc import Sequence
from functools import partial

from pydantic import Field

from bench_pipeline.net.faults import BadKey, QuotaSpent
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Key, Service
from bench_pipeline.systems.paging import Page, PageRequest
from bench_pipeline.systems.protocol import Query, Results
from bench_pipeline.systems.remote import RemoteSystem
from bench_pipeline.systems.vendors.fields import field_of, required_list
from bench_pipeline.systems.vendors.web_pages import WebOptions, read_pages
from bench_pipeline.systems.vendors.wording import as_sent, fitted


def _check(reply: Reply) -> None:
    if reply.status == 200:
        return
    code = field_of(reply, "error", "code")
    if code == "SUBSCRIPTION_TOKEN_INVALID":
        raise BadKey(reply.excerpt)
    if code == "QUOTA_LIMITED" or (reply.status == 429 and _month_is_spent(reply)):
        raise QuotaSpent("the month's requests are used up")


def _month_is_spent(reply: Reply) -> bool:
    """Each header has the second's figure and then the month's. A limit of 0 is no limit."""
    limit, remaining = (
        reply.headers.get(f"x-ratelimit-{name}", "").partition(",")[2].strip()
        for name in ("limit", "remaining")
    )
    return remaining == "0" and limit not in ("", "0")


SERVICE = Service(
    name="Brave",
    base_url="https://api.search.brave.com",
    requests_per_second=1,
    key=Key("BRAVE_API_KEY", header="X-Subscription-Token"),
    check=_check,
)


class Brave(RemoteSystem):
    class Options(WebOptions):
        spellcheck: bool = Field(False, description="Let Brave rewrite the query")
        operators: bool = Field(False, description="Read quotes, minus, AND, OR, NOT as syntax")
        country: str = "US"
        search_lang: str = "en"

    options: Options
    service = SERVICE
    page_size = 20
    has_fixed_pages = True
    max_depth = 100  # 200 is allowed, but the later pages are reported to repeat earlier hits
    usual_totals = "approximate"

    def price(self, size: int) -> float:
        return 0.005

    def search(self, query: Query) -> Results:
        text, sites = fitted(query, 400, words=50), self.options.sites_for(query)
        params = {
            "q": text,
            "count": "20",
            "result_filter": "web",
            "safesearch": "off",
            "text_decorations": "false",
            "spellcheck": str(self.options.spellcheck).lower(),
            "operators": str(self.options.operators or query.verbatim).lower(),
            "country": self.options.country,
            "search_lang": self.options.search_lang,
        }
        if sites:
            params["goggles"] = "\n".join(["$discard", *(f"$site={site}" for site in sites)])

        def page(place: PageRequest) -> Page:
            request = Request(
                "GET",
                "/res/v1/web/search",
                params=params | {"offset": str(place.number)},  # it counts pages
                headers={"Accept": "application/json"},
                price=self.price(20),
            )
            return self.client.fetch(request, partial(read_page, sites=sites))

        return as_sent(self.paged(query, page), query, text)


def read_page(reply: Reply, sites: Sequence[str] = ()) -> Page:
    body = reply.json()
    if body["type"] != "search":
        raise ValueError(f"its type is {body['type']!r}")
    hits = required_list(body["web"]["results"]) if "web" in body else []
    papers, warnings = read_pages(hits, sites)
    if altered := body["query"].get("altered"):
        warnings.append(f"The query was corrected to: {altered}")
    more = body["query"].get("more_results_available")
    # Unless it says that a full page is the last, the next one is asked for.
    more = len(hits) >= Brave.page_size if more is None else bool(more)
    return Page(papers, more, warnings=warnings, left_out=len(hits) - len(papers))
