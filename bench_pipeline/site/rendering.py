"""Templates to responses. Users' text is escaped, and a page runs only its own script."""

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from bench_pipeline.config.site import RUN_PATH
from bench_pipeline.report.page import html
from bench_pipeline.report.page.document import Link
from bench_pipeline.wording import DASH, clipped, counted

_SITE = Path(__file__).parent


def render(
    request: Request, template: str, status: int = 200, /, script: str = "", **context: Any
) -> HTMLResponse:
    policy = (
        f"default-src 'none'; style-src '{html.policy_hash(_style())}'; img-src data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
    if script:
        policy += f"; script-src '{html.policy_hash(script)}'"
        context["script"] = Markup(script)
    page = _templates().get_template(template).render(request=request, **context)
    return HTMLResponse(page, status, {"Content-Security-Policy": policy})


def path_to(run: Any, page: str, /, **parameters: object) -> str:
    """Of a page about a run, or a partition. Parameters that are None or empty are left out."""
    query = urlencode({name: value for name, value in parameters.items() if value})
    path = RUN_PATH.format(benchmark=run.benchmark, date=run.run_date)
    return f"{path}/{page}{'?' * bool(query)}{query}"


@cache
def _style() -> str:
    return html.report_css() + (_SITE / "site.css").read_text(encoding="utf-8")


@cache
def _templates() -> jinja2.Environment:
    environment = html.template_environment(_SITE, _SITE / "pages")
    environment.globals |= {"style": Markup(_style()), "path_to": path_to, "DASH": DASH}
    environment.filters |= {"clipped": clipped, "counted": counted}
    environment.tests["clickable"] = lambda address: Link("", address).clickable
    return environment
