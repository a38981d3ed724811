"""A run's report, with a way back to the site."""

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from bench_pipeline.config.site import RUN_PATH
from bench_pipeline.report.compose import compose
from bench_pipeline.report.page.html import document_as_html
from bench_pipeline.site.rendering import path_to
from bench_pipeline.site.requests import requested_run

_LINKS = Markup('<body><p class="facts"><a href="/">Benchmarks</a> · <a href="{}">Topics</a></p>')


def report(request: Request) -> Response:
    run = requested_run(request)
    if run.partition.condition("report") == "current" and run.report_path.is_file():
        page = run.report_path.read_text(encoding="utf-8")
    else:
        page = document_as_html(compose(run))
    return HTMLResponse(page.replace("<body>", _LINKS.format(path_to(run, "topics")), 1))


ROUTES = [Route(f"{RUN_PATH}/report", report)]
