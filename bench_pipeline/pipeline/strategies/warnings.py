"""What a reader of a strategy's figures has to know. No warning quotes the strategy."""

from collections.abc import Iterable, Iterator

from bench_pipeline.pipeline.strategies.findings import Findings
from bench_pipeline.remedy import refresh_flag
from bench_pipeline.scoring.series import Row
from bench_pipeline.strategies.tree import EFFECTS
from bench_pipeline.wording import counted, listing


def lines_named(numbers: Iterable[int]) -> str:
    names = list(map(str, numbers))
    return f"line{'s' * (len(names) > 1)} {listing(names)}"


def strategy_warnings(findings: Findings, run_date: str) -> Iterator[str]:
    trial = findings.trial
    where = f"{trial.system}: in the strategy of topic '{trial.query.topic}'"
    where += f" (query {trial.query.number})" * (trial.query.number > 1)
    for text in (*_of_the_lines(findings.lines), *_of_the_trial(findings, run_date)):
        yield f"{where}, " + text


def _of_the_lines(lines: list[Row]) -> Iterator[str]:
    if (fit := lines[-1]["fit"]) != "exact":
        inexact = lines_named(row["line"] for row in lines if row["caveats"] and row["used"])
        yield (
            f"the translation from Ovid is not exact ({fit}, at {inexact}): {EFFECTS[fit]}. Every "
            "figure is that of the translation, and `bench-pipeline explain` shows it."
        )
    ignored = [row for row in lines if row["hits"] == 0 and row["used"] and row["dropped"]]
    for chosen, text in (
        (
            [row for row in lines if not row["used"]],
            "the last line makes no use of {}. Check the line numbers that it combines.",
        ),
        (
            [row for row in lines if row["hits"] == 0],
            "nothing is found by {}. Check the spelling and the field tags.",
        ),
        (
            ignored if lines[-1]["hits"] else [],
            "PubMed knows no term of {} and ignores it even after AND, where Ovid would find "
            "nothing. So the figures are those of the strategy without it.",
        ),
        (
            [row for row in lines if row["dropped"]],
            "PubMed dropped or changed a term of {}. `bench-pipeline explain` shows which.",
        ),
    ):
        if chosen:
            yield text.format(lines_named(row["line"] for row in chosen))


def _of_the_trial(findings: Findings, run_date: str) -> Iterator[str]:
    trial, search = findings.trial, findings.trial.search
    if comments := findings.strategy.comments:
        yield f"{counted(len(comments), 'line')} with no number had no search, and was passed over."
    if findings.is_counted:
        yield (
            f"the set has {search['total']:,} records, of which PubMed lists "
            f"{search['depth_reached']:,}. Recall and precision are still those of the whole set: "
            "the known studies were asked for by PMID, and the size is PubMed's count."
        )
    if search["ranked"]:
        yield (
            "only the first hits in Best Match order are scored, while the lines are counted in "
            "full. `ranked: false` in systems.yaml scores the whole set."
        )
    if lacking := sum(not paper.pmids for paper in findings.papers if paper.is_relevant):
        yield (
            f"the lines cannot be tested on {counted(lacking, 'known paper')} with no PMID. "
            "Add the PMID to the gold file wherever PubMed has the paper."
        )
    if not findings.attribution:
        yield (
            f"not every line has an answer of {run_date}, so none is blamed for a miss. "
            + refresh_flag(trial.system)
            + " asks anew."
        )
    elif findings.unasked:
        yield (
            f"the lines were not tested on {counted(len(findings.unasked), 'paper')} that joined "
            f"the gold after {run_date}. " + refresh_flag(trial.system) + " asks anew."
        )
