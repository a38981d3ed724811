"""A gate's verdict, for a terminal, a pull request, a CI server and a program."""

import re
from collections import Counter
from typing import Any
from xml.etree import ElementTree

from bench_pipeline.pipeline.monitoring.gate import Verdict
from bench_pipeline.report.tables.comparisons import ROUGH, interval_text
from bench_pipeline.report.tables.grid import Grid, escape_markdown, to_markdown, to_terminal
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import plain

_MOST_LINES = 10
_JUNIT_TAGS = {"failed": "failure", "error": "error", "skipped": "skipped"}
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def verdict_as_text(verdict: Verdict) -> str:
    problems = [f"Failed: {plain(case.text)}\n" for case in verdict.problems]
    notes = [f"Note: {plain(note)}\n" for note in _notes(verdict)]
    end = "".join([*notes, *problems, f"{plain(_headline(verdict))}\n"])
    return "\n".join([*map(to_terminal, _grids(verdict)), end])


def verdict_as_markdown(verdict: Verdict) -> str:
    parts = [
        f"### {escape_markdown(_headline(verdict))}\n",
        _bullets([case.text for case in verdict.problems]),
        *map(to_markdown, _grids(verdict)),
        _bullets(_notes(verdict)),
    ]
    return "\n".join(filter(None, parts))


def verdict_as_junit(verdict: Verdict) -> str:
    counts = Counter(case.outcome for case in verdict.cases)
    totals = {"tests": len(verdict.cases), "failures": counts["failed"]}
    totals |= {"errors": counts["error"], "skipped": counts["skipped"]}
    root = ElementTree.Element("testsuites")
    attributes = {"name": verdict.benchmark} | totals
    suite = ElementTree.SubElement(root, "testsuite", {k: _xml(v) for k, v in attributes.items()})
    if verdict.label:
        properties = ElementTree.SubElement(suite, "properties")
        ElementTree.SubElement(properties, "property", name="label", value=_xml(verdict.label))
    for case in verdict.cases:
        test = ElementTree.SubElement(
            suite, "testcase", classname=_xml(verdict.benchmark), name=_xml(case.name)
        )
        if tag := _JUNIT_TAGS.get(case.outcome):
            ElementTree.SubElement(test, tag, message=_xml(case.text)).text = _xml(case.text)
    ElementTree.SubElement(suite, "system-out").text = "\n".join(map(_xml, verdict.notes))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def verdict_as_dict(verdict: Verdict) -> dict[str, Any]:
    return {
        "benchmark": verdict.benchmark,
        "label": verdict.label,
        "passed": verdict.passed,
        "cases": [case._asdict() for case in verdict.cases],
        "changes": verdict.changes,
        "warnings": verdict.notes,
    }


def _headline(verdict: Verdict) -> str:
    label = f" ({verdict.label})" if verdict.label else ""
    return f"Gate {'passed' if verdict.passed else 'failed'}: {verdict.benchmark}{label}"


def _notes(verdict: Verdict) -> list[str]:
    skipped = [case.text for case in verdict.cases if case.outcome == "skipped"]
    return [*skipped, *reversed(verdict.notes)]


def _bullets(lines: list[str]) -> str:
    more = [f"and {len(lines) - _MOST_LINES:,} more"] if lines[_MOST_LINES:] else []
    return "".join(f"- {escape_markdown(line)}\n" for line in [*lines[:_MOST_LINES], *more])


def _grids(verdict: Verdict) -> list[Grid]:
    compared = [row for row in verdict.changes if row["difference"] is not None]
    header = ["System", "Against", "Measure", "Reference", "Now", "Change", "Interval", "Verdict"]
    notes = [ROUGH] if any(row["rough"] for row in compared) else []
    grids = [Grid("", header, [*map(_change, compared)], notes, labels=3), _fell_most(compared)]
    return [grid for grid in grids if grid.rows]


def _change(row: Row) -> list[str]:
    show = parse_measure(row["measure"]).format
    return [
        row["system"],
        row["against"],
        row["measure"],
        show(row["before"]),
        show(row["after"]),
        show(row["difference"], signed=True),
        interval_text(row),
        "FAILED" if row["failed"] else "ok",
    ]


def _fell_most(changes: list[Row]) -> Grid:
    """For each system, on the first measure that failed, or else the first on which any fell."""
    chosen: dict[str, Row] = {}
    for row in sorted(changes, key=lambda row: not row["failed"]):
        if row["fell_most"]:
            chosen.setdefault(row["system"], row)
    rows = [
        [system, row["measure"], fall["topic"], show(fall["before"]), show(fall["after"])]
        for system, row in chosen.items()
        for show in [parse_measure(row["measure"]).format]
        for fall in row["fell_most"]
    ]
    header = ["System", "Measure", "Topic", "Reference", "Now"]
    return Grid("Topics that fell most", header, rows, labels=3)


def _xml(value: object) -> str:
    return _NOT_IN_XML.sub("", plain(str(value)))
