"""Charts written out: panel by panel for a page to lay out, or whole as an image file."""

import math
from collections.abc import Sequence
from xml.etree.ElementTree import Element, tostring

from bench_pipeline.report.charts.chart import INK, PAPER, Chart, LegendEntry, Panel
from bench_pipeline.report.charts.marks import element, point, rule, text
from bench_pipeline.wording import clipped

_FONT = "-apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"
_WIDTH, _MARGIN, _LINE, _LETTER = 760, 16, 22, 6.6
_LEFT, _RIGHT = 44, 20
_KEY_HEIGHT = 12


def panel_svg(panel: Panel, label: str) -> str:
    return _written(_panel(panel, width="100%", role="img", aria_label=label))


def key_svg(key: LegendEntry) -> str:
    return _written(_key(key, aria_hidden="true"))


def chart_svg(chart: Chart) -> str:
    title = _label(chart.title, _MARGIN, _MARGIN + 12, font_size=15, font_weight=600)
    legend, top = _legend(chart.legend, _MARGIN + _LINE + 4)
    panels, bottom = _panels(chart.panels, top)
    paper = element("rect", width="100%", height="100%", fill=PAPER)
    whole = element(
        "svg",
        [paper, title, *legend, *panels],
        xmlns="http://www.w3.org/2000/svg",
        width=_WIDTH,
        height=bottom,
        viewBox=f"0 0 {_WIDTH} {bottom:g}",
        font_family=_FONT,
        font_size=12,
    )
    return _written(whole) + "\n"


def _legend(keys: Sequence[LegendEntry], top: float) -> tuple[list[Element], float]:
    marks, left = [], float(_MARGIN)
    for key in keys:
        swatch = _key_width(key) + 6
        room = swatch + len(key.label) * _LETTER + 16
        if left > _MARGIN and left + room > _WIDTH:
            left, top = _MARGIN, top + _LINE
        marks += [_key(key, x=left, y=top), _label(key.label, left + swatch, top + 10)]
        left += room
    return marks, top + _LINE * bool(keys)


def _panels(panels: Sequence[Panel], top: float) -> tuple[list[Element], float]:
    columns = min(len(panels), 2 if len(panels) == 4 else 3)
    width = (_WIDTH - 2 * _MARGIN) / columns
    heading = _LINE * any(panel.title for panel in panels)
    height = max(panel.height for panel in panels) + heading + _MARGIN
    marks = []
    for number, panel in enumerate(panels):
        x, y = _MARGIN + number % columns * width, top + number // columns * height
        left, right = (_LEFT, _RIGHT) if panel.has_y_axis else (0, 0)
        marks.append(_label(clipped(panel.title, int(width / _LETTER)), x, y + 14))
        marks.append(_panel(panel, x=x + left, y=y + heading, width=width - left - right))
    return marks, top + math.ceil(len(panels) / columns) * height


def _panel(panel: Panel, **place: str | float) -> Element:
    return element(
        "svg", panel.marks, height=panel.height, overflow="visible", font_size=12, **place
    )


def _key(key: LegendEntry, **place: str | float) -> Element:
    middle = _KEY_HEIGHT / 2
    marks = [element("rect", width=_KEY_HEIGHT, height=_KEY_HEIGHT, rx=2, fill=key.colour)]
    if key.shape:
        line = rule(0, middle, 1, middle, stroke=key.colour, stroke_width=2)
        line.set("stroke-dasharray", key.dash or "none")
        marks = [*[line] * bool(key.dash), point(0.5, middle, key)]
    return element("svg", marks, width=_key_width(key), height=_KEY_HEIGHT, **place)


def _key_width(key: LegendEntry) -> int:
    return 32 if key.dash else _KEY_HEIGHT


def _label(words: str, x: float, y: float, **more: float) -> Element:
    return text(words, x / _WIDTH, y, "start", fill=INK, **more)


def _written(svg: Element) -> str:
    return tostring(svg, encoding="unicode")
