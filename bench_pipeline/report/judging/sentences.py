"""What the judgments show, and what the unjudged papers could change, as sentences."""

from collections.abc import Iterator

from bench_pipeline.report.judging.model_labels import model_sentences
from bench_pipeline.report.judging.tables import in_either
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.comparisons import is_ahead
from bench_pipeline.scoring.comparisons import shows_lead
from bench_pipeline.scoring.judging.worst_case import BOUNDED_MEASURES
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import ALL, EXTENDED, Row
from bench_pipeline.wording import counted


def next_step(run: StoredRun) -> str | None:
    k, name = run.spec.judging.top, run.benchmark
    if not any(row["unjudged"] for row in run.rows("judged_shares") if row["k"] == k):
        return None
    return (
        f"To grade the unjudged papers in the top {k}, open Judge in `bench-pipeline browse`, or "
        f"fill in the sheet from `bench-pipeline judge {name} --sheet to-judge.csv`."
    )


def judging_finding(run: StoredRun) -> Iterator[str]:
    yield from _extended_score(run)
    yield from model_sentences(run)
    if any(row["lead"] for row in run.rows("worst_case")):
        yield from worst_case_sentences(run)


def without_gold(run: StoredRun) -> Iterator[str]:
    if len(run.table("judgments")):
        yield "This benchmark has no frozen gold, so every score rests on the judgments."
        return
    yield "This benchmark has no gold and no judgments yet, so there are no scores."
    if rows := run.rows("top_overlap"):
        row = max(rows, key=lambda row: (run.focus in (row["system"], row["rival"]), row["shared"]))
        yield (
            f"In their top {row['k']}, {run.names[row['system']]} and {run.names[row['rival']]} "
            f"share {row['shared']:,} of the {counted(in_either(row), 'paper')} that either "
            "returned."
        )
    if run.shows_results and (step := next_step(run)):
        yield step


def _extended_score(run: StoredRun) -> Iterator[str]:
    if not (sources := run.table("judgments")["graded_by"].to_pylist()):
        return
    means = [
        row
        for row in run.scores.results
        if (row["system"], row["basis"], row["group"]) == (run.focus, EXTENDED, ALL)
        and row["value"] is not None
    ]
    if not (
        mean := next((m for m in means if m["measure"] == run.headline), next(iter(means), None))
    ):
        return
    papers = counted(len(sources) - sources.count("gold"), "judged paper")
    if by_model := sources.count("model"):
        papers += f", {by_model:,} of them model-labelled"
    measure, name = parse_measure(mean["measure"]), run.names[run.focus]
    yield (
        f"With {papers}, {name} scored {measure.format(mean['value'])} on {measure} "
        "(basis `extended`)."
    )
    for pair in run.rows("extended_comparisons"):
        if pair["headline"] and pair["measure"] == mean["measure"] and not pair["model_labelled"]:
            rival, gap = run.names[pair["rival"]], measure.format(abs(pair["difference"]))
            if shows_lead(pair):
                side = "ahead of" if is_ahead(pair) else "behind"
                yield f"On that basis it is {side} {rival} by {gap}."
            else:
                yield f"On that basis it shows no clear difference from {rival}."


def worst_case_sentences(run: StoredRun) -> Iterator[str]:
    for row in run.rows("worst_case"):
        if (margin := row["worst_margin"]) is None:
            continue
        measure, ours, theirs = (
            parse_measure(row["measure"]),
            *(run.names[row[side]] for side in ("system", "rival")),
        )
        what = f"{ours}'s {'lead' if row['lead'] else 'margin'} over {theirs} on {measure}"
        gap = measure.format(abs(margin))
        outcome = f"{gap} {'ahead' if margin > 0 else 'behind'}" if margin else "level"
        if row["lead"] and margin > 0:
            outcome += ", still a clear lead" if row["lead_holds"] else ", which could be chance"
        if not row["open"]:
            yield (
                f"Every paper in the top {row['k']} of {ours} and {theirs} has a grade from the "
                f"gold or a person. With those grades {ours} is {outcome} on {measure}."
            )
            continue
        kind = "unjudged or model-labelled" if len(run.table("corrected_precision")) else "unjudged"
        yield (
            f"The {counted(row['open'], f'{kind} paper')} in the two systems' top {row['k']} "
            f"{_effect(row)} {what}: if they were graded in {theirs}'s favour, {ours} would be "
            f"{outcome}."
        )


def _effect(row: Row) -> str:
    if row["worst_margin"] <= 0:
        return "could overturn"
    if row["lead"] and not row["lead_holds"]:
        return "could weaken"
    is_bound = parse_measure(row["measure"]).name in BOUNDED_MEASURES
    return "would not overturn" if is_bound else "are unlikely to overturn"
