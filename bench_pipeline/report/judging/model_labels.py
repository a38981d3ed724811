"""P@k corrected for a model's error, as tables and sentences."""

from collections.abc import Iterator

from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.comparisons import (
    interval_notes,
    interval_text,
    percent,
    verdict_text,
    with_interval,
)
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.series import Row
from bench_pipeline.wording import counted


def corrected_grids(run: StoredRun) -> Iterator[Grid]:
    if not (rows := run.rows("corrected_precision")):
        return
    first, measure = rows[0], parse_measure(rows[0]["measure"])
    notes = [
        f"A person checked a random {first['checked']:,} of "
        f"{counted(first['labelled'], 'model label')}. "
        "The 95% interval is for the model's error on these topics. Every answered topic counts."
    ]
    for reason in dict.fromkeys(row["reason"] for row in rows if row["reason"]):
        systems = (run.names[r["system"]] for r in rows if r["reason"] == reason and not r["rival"])
        notes.append(f"For {', '.join(systems) or 'a difference'}, {reason}.")
    means = [
        [run.names[row["system"]], measure.format(row["uncorrected"]), _corrected(row)]
        for row in rows
        if not row["rival"]
    ]
    header = ["model-labelled", "corrected"]
    yield Grid(f"{measure}, corrected for the model's error", ["system", *header], means, notes)
    if pairs := [row for row in rows if row["rival"] and row["value"] is not None]:
        cells = [
            [
                run.names[row["rival"]],
                measure.format(row["uncorrected"], signed=True),
                _corrected(row),
                interval_text(_over_topics(row)),
                "needs judging" if row["unjudged"] else verdict_text(_over_topics(row)),
            ]
            for row in pairs
        ]
        note = (
            f"Intervals are at {percent(pairs[0]['level'])}. A lead needs both to exclude 0, "
            "the randomization test to pass, and no unjudged paper on either side."
        )
        title = f"Differences in corrected {measure}: {run.names[run.focus]} minus each rival"
        header = ["rival", *header, "over topics", "verdict"]
        yield Grid(title, header, cells, [note, *interval_notes(pairs)])


def model_sentences(run: StoredRun) -> Iterator[str]:
    rows = [row for row in run.rows("corrected_precision") if row["system"] == run.focus]
    if not rows:
        return
    own, *pairs = rows
    if own["value"] is None:
        yield f"Model labels support no lead here, since {own['reason']}."
        return
    measure = parse_measure(own["measure"])
    value, low, high = (measure.format(own[name]) for name in ("value", "low", "high"))
    yield (
        f"Corrected by a person's check of {counted(own['checked'], 'model label')}, its {measure} "
        f"is {value} (95% interval {low} to {high}{'; ' + own['reason'] if own['reason'] else ''})."
    )
    if pairs := [pair for pair in pairs if pair["value"] is not None]:
        closest = min(pairs, key=lambda pair: pair["value"])
        rival = run.names[closest["rival"]]
        if closest["unjudged"]:
            yield f"While either has unjudged papers, that cannot show a lead over {rival}."
            return
        side = {"ahead": "is ahead of", "behind": "is behind"}.get(
            verdict_text(_over_topics(closest))
        )
        yield f"On the corrected figures it {side or 'shows no clear difference from'} {rival}."


def _corrected(row: Row) -> str:
    name = "difference" if row["rival"] else "value"
    return with_interval(row | {name: row["value"], "rough": False}, name)


def _over_topics(row: Row) -> Row:
    """The difference as a comparison, with its interval over topics."""
    return row | {"difference": row["value"], "low": row["topics_low"], "high": row["topics_high"]}
