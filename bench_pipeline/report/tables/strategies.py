"""A strategy's lines, misses, terms and versions, for the terminal and the report."""

from collections import defaultdict
from collections.abc import Iterator
from string import ascii_uppercase
from typing import NamedTuple

from bench_pipeline.pipeline.strategies.warnings import lines_named
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.series import Row
from bench_pipeline.strategies.tree import inexact_translation
from bench_pipeline.wording import DASH, clipped, counted, listing, number_or_dash

OVERFITTING_NOTE = (
    "A strategy that was tuned on these studies scores better on them than it will on others. Test "
    "it on studies that were not used to write it."
)
_REASONS = {
    "not_in_pubmed": "not in PubMed by then",
    "no_pmid": "not tested: no PMID",
    "unknown": "not known",
}
_KINDS = {"mesh": "MeSH heading", "title": "title word"}
_MOST_TERMS, _MOST_COLUMNS, _MOST_MISSES = 20, 12, 100


class StrategyView(NamedTuple):
    """One strategy's rows of each table."""

    title: str
    lines: list[Row]
    gold: list[Row]
    terms: list[Row]
    changes: list[Row]
    credited: set[str]
    """The gold ids that the scores count as found."""

    @property
    def is_translated(self) -> bool:
        return bool(self.lines[0]["syntax"] == "Ovid")


def strategy_views(run: StoredRun, topic: str | None = None) -> list[StrategyView]:
    tables = ("strategy_lines", "strategy_gold", "strategy_terms", "strategy_changes")
    rows: dict[tuple[str, str, int], list[list[Row]]] = defaultdict(lambda: [[] for _ in tables])
    for place, table in enumerate(tables):
        for row in run.rows(table):
            if topic in (None, row["topic"]) and row.get("relevant", True):
                rows[row["system"], row["topic"], row["query_no"]][place].append(row)
    credited: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row in run.rows("gold_status", ["system", "topic", "gold_id", "position"]) if rows else ():
        if row["position"]:
            credited[row["system"], row["topic"]].add(row["gold_id"])
    views = []
    for (system, name, number), (lines, gold, terms, changes) in rows.items():
        title = f"{system}, topic {name}" + f", query {number}" * run.is_pooled
        views.append(StrategyView(title, lines, gold, terms, changes, credited[system, name]))
    return views


def compares_versions(run: StoredRun) -> bool:
    """Whether the run is one topic's strategy in several versions, whose records do not add up."""
    return len(run.topics) == 1 and 0 < len(run.table("strategy_changes")) == len(run.systems) - 1


def strategy_summary(view: StrategyView) -> str:
    last = view.lines[-1]
    if last["hits"] is None:
        return "No counts for the strategy's lines are stored for this date."
    untested = {row["gold_id"] for row in view.gold if row["found"] is None}
    text = (
        f"Line {last['line']} finds {counted(last['hits'], 'record')}, with {last['gold_found']:,} "
        f"of {counted(len(view.gold) - len(untested), 'known paper')}"
    )
    if not untested:
        text += "."
    else:
        text += f" that could be tested line by line. The gold has {len(untested):,} more"
        found = len(untested & view.credited)
        text += f", of which the scores count {found:,} as found." if found else "."
    return " ".join([text, *_caveat(view)])


def _caveat(view: StrategyView) -> list[str]:
    if (fit := view.lines[-1]["fit"]) == "exact":
        return []
    return [f"Note that {inexact_translation(fit)}"]


def widest_flags(view: StrategyView) -> int:
    return max(len(", ".join(_flags(row))) for row in view.lines)


def lines_grid(view: StrategyView, longest: int) -> Grid:
    rows = [
        [
            str(row["line"]),
            clipped(row["text"], longest),
            ", ".join(_flags(row)),
            *(
                number_or_dash(row[name])
                for name in ("hits", "gold_found", "gold_alone", "gold_lost")
            ),
        ]
        for row in view.lines
    ]
    notes = [
        "“Found” counts the known papers that the line finds, “alone” those that no other line of "
        "its block finds, and “lost” those that it excludes.",
        *(f"Line {row['line']}: {text}" for row in view.lines for text in row["dropped"]),
    ]
    header = ["line", "search", "flags", "hits", "found", "alone", "lost"]
    return Grid("Line by line", header, rows, notes, labels=3)


def _flags(row: Row) -> Iterator[str]:
    flags = {
        row["fit"]: row["syntax"] == "Ovid",
        "never used": not row["used"],
        "finds nothing": row["hits"] == 0,
        "term dropped": row["dropped"],
    }
    return (flag for flag, applies in flags.items() if applies)


def translation_grid(view: StrategyView) -> Grid:
    rows = [
        [str(row["line"]), row["text"], row["pubmed"], row["fit"], why_inexact(row)]
        for row in view.lines
    ]
    notes = ["The translation has not been checked against Ovid itself."]
    return Grid("The translation", ["line", "Ovid", "PubMed", "fit", "why"], rows, notes, labels=5)


def why_inexact(row: Row) -> str:
    return "; ".join(row["caveats"]) or "through the lines that it uses" * (row["fit"] != "exact")


def findings_grids(view: StrategyView, longest: int) -> list[Grid]:
    grids = [_misses(view, longest), _found_alone(view), *_terms(view), *change_grids(view)]
    return [grid for grid in grids if grid.rows]


def _misses(view: StrategyView, longest: int) -> Grid:
    untested = [r for r in view.gold if r["found"] is None and r["gold_id"] not in view.credited]
    missed = [row for row in view.gold if row["found"] is False] + untested
    rows = [
        [
            DASH if row["gold_id"].startswith("title:") else row["gold_id"],
            lines_named(row["lost_at"]) if row["lost_at"] else _REASONS[row["reason"] or "unknown"],
            ", ".join(_lacks(row)),
            clipped(row["title"] or "", longest),
        ]
        for row in missed[:_MOST_MISSES]
    ]
    notes = [f"The table strategy_gold has all {len(missed):,}."] * (len(missed) > len(rows))
    if bare := [
        f"{r['gold_id']} ({', '.join(_lacks(r))})" for r in view.gold if r["found"] and _lacks(r)
    ]:
        notes.append(f"Found despite an incomplete record: {listing(bare)}.")
    header = ["paper", "lost at", "record", "title"]
    if not any(map(_lacks, missed[:_MOST_MISSES])):
        header, *rows = ([*row[:2], row[3]] for row in (header, *rows))
    return Grid("Missed", header, rows, notes, labels=len(header))


def _lacks(row: Row) -> list[str]:
    return ["no MeSH"] * (row["mesh"] == []) + ["no abstract"] * (row["has_abstract"] is False)


def _found_alone(view: StrategyView) -> Grid:
    rows = [
        [str(row["line"]), str(row["block"]), listing(row["found_alone"])]
        for row in view.lines
        if row["found_alone"]
    ]
    return Grid("Found by only one line of a block", ["line", "block", "papers"], rows, labels=3)


def _terms(view: StrategyView) -> Iterator[Grid]:
    looked_up = [row for row in view.gold if row["mesh"] is not None]
    missed = [row["gold_id"] for row in looked_up if row["found"] is False]
    found, shown = sum(bool(row["found"]) for row in looked_up), missed[:_MOST_COLUMNS]
    for kind, name in _KINDS.items():
        terms = [row for row in view.terms if row["kind"] == kind and row["gold_missed"]]
        rows = [
            [
                row["term"],
                "yes" if row["in_strategy"] else "lacking",
                str(row["gold_missed"]),
                str(row["gold_found"]),
                *("x" * (gold_id in row["missed"]) for gold_id in shown),
            ]
            for row in terms[:_MOST_TERMS]
        ]
        notes = [f"The table strategy_terms has all {len(terms):,}."] * (len(terms) > len(rows))
        if kind == "mesh":
            notes.append("A lacking heading may still be reached by exploding a broader one.")
        letters = ascii_uppercase[: len(shown)]
        key = ", ".join(
            f"{letter} {gold_id}" for letter, gold_id in zip(letters, shown, strict=True)
        )
        counts = [f"of {len(missed)} missed", f"of {found} found"]
        header = [name, "in the strategy", *counts, *letters]
        title = f"{name[0].upper()}{name[1:]}s of the missed papers"
        yield Grid(title, header, rows, [f"The missed papers: {key}.", *notes], labels=2)


def change_grids(view: StrategyView) -> Iterator[Grid]:
    for row in view.changes:
        rows = [
            [f"records to screen, {row['rival']}", number_or_dash(row["rival_hits"])],
            [f"records to screen, {row['system']}", number_or_dash(row["hits"])],
            ["records added", number_or_dash(row["records_added"])],
            ["records removed", number_or_dash(row["records_removed"])],
            ["known papers gained", number_or_dash(len(row["gained"]))],
            ["known papers lost", number_or_dash(len(row["lost"]))],
        ]
        sides = [side for side in ("gained", "lost") if row[side]]
        notes = [f"{side.capitalize()}: {', '.join(row[side])}." for side in sides]
        title = f"From {row['rival']} to {row['system']}"
        yield Grid(title, ["", "count"], rows, [*notes, *_caveat(view)])
