"""A report as Markdown. Its charts are SVG files beside it."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from bench_pipeline.report.charts.chart import Chart
from bench_pipeline.report.page.document import (
    Aside,
    Block,
    Bullets,
    Command,
    Document,
    Folded,
    Heading,
    Link,
    Listing,
    Paragraph,
    split_at_code,
)
from bench_pipeline.report.tables.grid import Grid, escape_markdown, to_markdown
from bench_pipeline.wording import plain

MOST_MARKDOWN_ROWS = 500
"""Of a listing: Markdown viewers give up on long files."""

_OPENS_A_BLOCK = re.compile(r"^(?:[-+=]|[0-9]+[.)](?= |$))")


def document_as_markdown(document: Document) -> str:
    parts = [f"# {_text(document.title)}", _text(" · ".join(document.facts))]
    parts += [_text(document.description)] if document.description else []
    parts += [_block(Aside(one.title, [Bullets(one.lines)])) for one in document.notices]
    parts += ["## Finding", *map(_prose, document.finding)]
    for section in document.sections:
        parts += [f"## {_text(section.title)}", _blocks(section.blocks)]
    return "\n\n".join([*parts, "---", _text(document.footer)]) + "\n"


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Paragraph():
            return _prose(block.text)
        case Heading():
            return f"### {_text(block.text)}"
        case Bullets():
            return "\n".join(f"- {_prose(item)}" for item in block.items)
        case Command():
            return f"```sh\n{plain(block.text)}\n```"
        case Grid():
            return to_markdown(block).rstrip()
        case Chart():
            image = f"![{_text(block.title)}]({block.file})"
            return "\n\n".join([image, *map(_text, block.notes)])
        case Listing():
            return _listing(block)
        case Aside():
            lines = f"**{_text(block.title)}**\n\n{_blocks(block.blocks)}".split("\n")
            return "\n".join(f"> {line}".rstrip() for line in lines)
        case Folded():
            return f"### {_text(block.title)}\n\n{_blocks(block.blocks)}"


def _listing(listing: Listing) -> str:
    shown = listing.rows_at_first[:MOST_MARKDOWN_ROWS]
    rule = ["--:" if name in listing.numbers else ":--" for name in listing.header]
    header, *body = ([_cell(cell) for cell in row] for row in (listing.header, *shown))
    table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
    note = listing.cut_note(len(shown))
    return f"{_text(note)}\n\n{table}" if note else table


def _cell(cell: str | Link) -> str:
    if isinstance(cell, str):
        return escape_markdown(cell)
    text = escape_markdown(cell.text)
    if cell.clickable:
        text = f"[{text}]({quote(cell.address or '', safe=':/?#=%+@,;')})"
    return f"{text} ({escape_markdown(cell.detail)})" if cell.detail else text


def _text(text: str) -> str:
    return _as_a_line(escape_markdown(text))


def _prose(text: str) -> str:
    pieces = enumerate(split_at_code(plain(text)))
    return _as_a_line("".join(f"`{one}`" if n % 2 else escape_markdown(one) for n, one in pieces))


def _as_a_line(escaped: str) -> str:
    """Outside a table, the start of a line can also open a list, a rule or a block of code."""
    return _OPENS_A_BLOCK.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", escaped.strip())
