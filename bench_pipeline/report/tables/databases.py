"""The search summary and the study-by-database grid, for the terminal, the page and Excel."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bench_pipeline.pipeline.strategies.scoring import translation_fits
from bench_pipeline.report.paper_links import identifier_of
from bench_pipeline.report.stored_run import StoredRun, each_row
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.databases.summary import MOST_SETS
from bench_pipeline.scoring.series import Row
from bench_pipeline.strategies.tree import inexact_translation
from bench_pipeline.wording import counted, number_or_dash

TOGETHER = "all together"
COUNTS = {
    "records": "records",
    "papers": "distinct",
    "only_here": "only here",
    "gold": "included",
    "gold_only_here": "included only here",
}
_SET_CAVEAT = "It was chosen knowing these studies, so another review may need more."


@dataclass
class Included:
    """A relevant paper, or a study with all its papers."""

    paper: Row
    found: dict[str, bool | None] = field(default_factory=dict)
    """By system. None where a failed request leaves it unknown."""

    @property
    def label(self) -> str:
        return str(self.paper["title"] or identifier_of(self.paper) or self.paper["gold_id"])

    @property
    def finders(self) -> int:
        return sum(map(bool, self.found.values()))


def overall_totals(run: StoredRun) -> Row | None:
    """The sums over topics. None where no databases were compared."""
    return next((row for row in run.rows("search_totals") if row["topic"] is None), None)


def summary_rows(run: StoredRun) -> list[Row]:
    """A row a system and one for all, summed over the topics that all systems answered."""
    totals = {row["topic"]: row for row in run.rows("search_totals")}
    table = run.table("search_summary")
    chosen = [at for at, name in enumerate(table["topic"].to_pylist()) if name in totals]
    each, rows = table.take(chosen).to_pylist(), []
    for system in run.systems:
        own = [row for row in each if row["system"] == system]
        sums = {name: _sum([row[name] for row in own]) for name in (*COUNTS, "relevant")}
        cut = [row for row in own if row["truncated"]]
        state = {"truncated": bool(cut), "unrated": any(not row["unlisted"] for row in cut)}
        rows.append(own[0] | sums | state)
    if len(rows) > 1:
        is_cut = any(row["truncated"] for row in rows)
        together = {"system": TOGETHER, "truncated": is_cut, "unrated": is_cut}
        rows.append(dict.fromkeys(rows[0]) | totals[None] | together)
    return [row | _rates(row) for row in rows]


def _sum(counts: list[int | None]) -> int | None:
    return None if None in counts else sum(filter(None, counts))


def _rates(row: Row) -> Row:
    gold, papers, relevant = row["gold"], row["papers"], row["relevant"]
    if row["unrated"]:
        return dict.fromkeys(("recall", "precision", "nnr"))
    return {
        "recall": gold / relevant if relevant else None,
        "precision": gold / max(papers, 1) if relevant else None,
        "nnr": papers / gold if gold else None,
    }


def summary_grid(
    run: StoredRun, total: Row, about: Sequence[str] = ("platform", "searched")
) -> Grid:
    rows = summary_rows(run)
    about = [name for name in about if any(row[name] for row in rows)]
    header = ["database", *about, *COUNTS.values(), "recall", "precision", "NNR"]
    if not total["relevant"]:
        header = header[: header.index(COUNTS["gold"])]
    cells = [
        [
            row["system"] + " (truncated)" * bool(row["truncated"]),
            *(str(row[name] or "") for name in about),
            *("" if row[name] is None else f"{row[name]:,}" for name in COUNTS),
            *(number_or_dash(row[n], ".4f") for n in ("recall", "precision")),
            number_or_dash(row["nnr"], ",.1f"),
        ][: len(header)]
        for row in rows
    ]
    return Grid("Search summary", header, cells, list(summary_notes(run, total)), 1 + len(about))


def summary_notes(run: StoredRun, total: Row) -> Iterator[str]:
    if total["relevant"]:
        yield (
            f"“Included” counts the relevant papers found, of {total['relevant']:,}. NNR, the "
            "number needed to read, is the distinct records for each of those."
        )
    if total["topics"] > 1:
        yield (
            f"These are sums over {total['topics']:,} topics, each de-duplicated by itself, so the "
            "rates differ from the means over topics."
        )
    if left := len(run.topics) - total["topics"]:
        yield f"This leaves out {counted(left, 'topic')} in which a request failed."
    rows = summary_rows(run)[: len(run.systems)]
    for row in rows:
        if row["unrated"]:
            yield (
                f"Only part of the set of {row['system']} was fetched. Its counts are too low, so "
                "“included only here”, the totals and the smallest set may be wrong."
            )
        elif row["truncated"]:
            yield (
                f"The set of {row['system']} was counted whole, and is too large to list. What was "
                "not listed could not be de-duplicated, and is in neither the overlap nor the RIS. "
                "Export it from the database to compare all of it."
            )
    for system, fit in translation_fits(run.partition).items():
        yield f"For {system}, {inexact_translation(fit)}"
    searches = run.table("searches")
    if ranked := searches.filter(searches["ranked"])["system"].unique().to_pylist():
        yield f"Of {', '.join(ranked)}, all the ranked results that were fetched count as records."


def prisma_rows(total: Row) -> list[tuple[str, int]]:
    return [
        ("Records identified from databases", total["records"]),
        ("Duplicate records removed", total["duplicates"]),
        ("Records removed for other reasons (the cutoff)", total["dropped"]),
        ("Records after de-duplication, to be screened", total["papers"]),
    ]


def is_truncated(run: StoredRun) -> bool:
    return any(run.table("search_summary")["truncated"].to_pylist())


def prisma_sentence(run: StoredRun, total: Row) -> str:
    if is_truncated(run):
        return "Not every record was fetched, so the counts for PRISMA are not final."
    late = f" and {total['dropped']:,} past the cutoff" * bool(total["dropped"])
    return (
        f"Of {counted(total['records'], 'record')} identified, removing "
        f"{counted(total['duplicates'], 'duplicate')}{late} leaves {total['papers']:,} to screen."
    )


def smallest_set_sentences(total: Row, *, caveat: bool = False) -> list[str]:
    if not total["relevant"]:
        return []
    if not total["studies_found"]:
        return ["No database found an included study."]
    if total["smallest_sets"] is None:
        return ["There are too many combinations of these systems to find the smallest set."]
    best, *others = (" + ".join(names) for names in total["smallest_sets"])
    text = (
        "The smallest set of databases that finds every study that was found "
        f"({total['studies_found']:,} of {total['studies']:,}) is {best}."
    )
    if others:
        among = ", among others" * (len(others) + 1 == MOST_SETS)
        text += f" An equally small set is {', or '.join(others)}{among}."
    return [f"{text} {_SET_CAVEAT}" if caveat else text]


def included(run: StoredRun, by_study: bool = False) -> list[Included]:
    """By topic, and with those that the fewest databases found first."""
    failed = {
        (row["system"], row["topic"])
        for row in run.rows("search_summary", ["system", "topic", "records"])
        if row["records"] is None
    }
    rows: dict[tuple[str, str | None, str | None], Included] = {}
    for row in each_row(run.table("gold_status")):
        study = row["study"] if by_study else None
        one = rows.setdefault(
            (row["topic"], study, None if study else row["gold_id"]), Included(row)
        )
        absent = None if (row["system"], row["topic"]) in failed else False
        one.found[row["system"]] = one.found.get(row["system"]) or bool(row["position"]) or absent
    order = {topic: at for at, topic in enumerate(run.topics)}
    return sorted(rows.values(), key=lambda one: (order[one.paper["topic"]], one.finders))


def names_studies(run: StoredRun) -> bool:
    return bool(run.relevant_gold["study"].null_count < len(run.relevant_gold))


def combinations(run: StoredRun) -> list[tuple[tuple[str, ...], int]]:
    """Each combination of systems with the papers that exactly those have, the largest first."""
    counts: Counter[tuple[str, ...]] = Counter()
    for row in run.rows("record_overlap"):
        counts[tuple(row["sources"])] += row["papers"]
    return counts.most_common()
