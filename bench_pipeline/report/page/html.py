"""A report as one HTML file, which asks for nothing else."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from bench_pipeline.report.charts.colours import chart_css
from bench_pipeline.report.charts.svg import key_svg, panel_svg
from bench_pipeline.report.page.document import Document, split_at_code
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.wording import plain

PAGE = Path(__file__).parent
_NAMES_A_SYSTEM = ("system", "rival", "configuration")
_BESIDE_A_VALUE = re.compile(r" (?=~?\[|n=|\()")


def document_as_html(document: Document) -> str:
    style, script = report_css(), (PAGE / "report.js").read_text(encoding="utf-8")
    policy = (
        f"default-src 'none'; style-src '{policy_hash(style)}'; "
        f"script-src '{policy_hash(script)}'; img-src data:; base-uri 'none'; form-action 'none'"
    )
    return _template().render(
        document=document, style=Markup(style), script=Markup(script), policy=policy
    )


def report_css() -> str:
    return (PAGE / "report.css").read_text(encoding="utf-8") + chart_css()


def template_environment(*folders: Path) -> jinja2.Environment:
    """Users' text is escaped, and loses its control characters."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    environment.filters["prose"] = _prose
    return environment


def _prose(text: str) -> Markup:
    pieces = enumerate(split_at_code(plain(text)))
    return Markup().join(Markup("<code>%s</code>") % one if n % 2 else one for n, one in pieces)


@cache
def _template() -> jinja2.Template:
    environment = template_environment(PAGE)
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "panel_svg": lambda panel, label: Markup(panel_svg(panel, label)),
        "key_svg": lambda key: Markup(key_svg(key)),
        "pinned_column": _pinned_column,
        "value_and_rest": lambda cell: _BESIDE_A_VALUE.split(cell, maxsplit=1),
    }
    return environment.get_template("report.html")


def _pinned_column(grid: Grid) -> int:
    """The one that stays in view when a table is scrolled sideways: the system's, if it has one."""
    labels = grid.header[: grid.labels]
    return next((labels.index(name) for name in _NAMES_A_SYSTEM if name in labels), 0)


def policy_hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
