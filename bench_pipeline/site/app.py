"""The site's pages, behind the checks that keep other sites from reading or driving it."""

from http import HTTPStatus

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from bench_pipeline.config.project import Project
from bench_pipeline.config.site import HOST
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.lake.partition import NotCurrent
from bench_pipeline.site.pages import ROUTES
from bench_pipeline.site.rendering import render

_HEADERS = {
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def create_app(project: Project) -> Starlette:
    app = Starlette(
        routes=ROUTES,
        middleware=[
            # Any port, since a tunnel may change it. Another name is another site's, rebound here.
            Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"]),
            Middleware(BaseHTTPMiddleware, dispatch=_same_origin_only),
        ],
        exception_handlers={BenchError: _error_page, HTTPException: _error_page},
    )
    app.state.root = project.root
    return app


async def _same_origin_only(request: Request, call_next: RequestResponseEndpoint) -> Response:
    """A browser names the page that a POST comes from, and any page may send one to loopback."""
    origin = request.headers.get("origin")
    if request.method not in ("GET", "HEAD") and origin not in (None, _origin_of(request)):
        return PlainTextResponse("Only this site's own pages may send that.", HTTPStatus.FORBIDDEN)
    response = await call_next(request)
    response.headers.update(_HEADERS)
    return response


def _origin_of(request: Request) -> str:
    return f"http://{request.headers['host']}"


def _error_page(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, text = HTTPStatus(error.status_code), error.detail
    elif isinstance(error, InputError):
        reading = request.method in ("GET", "HEAD")
        status, text = HTTPStatus.NOT_FOUND if reading else HTTPStatus.BAD_REQUEST, str(error)
    else:
        status, text = HTTPStatus.CONFLICT, str(error)
    heading = "This date has no current results" if isinstance(error, NotCurrent) else status.phrase
    return render(request, "error.html", status, heading=heading, text=text)
