"""The checks that come before any money is spent: inputs, keys, cost caps and consent."""

from collections import deque
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from bench_pipeline.atomic import write_text
from bench_pipeline.errors import InputError, StageError
from bench_pipeline.formats.notes import read_notes
from bench_pipeline.identity.paper import Paper
from bench_pipeline.net.budget import dollars
from bench_pipeline.net.journal import Journal
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline.pipeline.search.estimate import Estimate, Estimator
from bench_pipeline.pipeline.search.run_systems import RunSystems
from bench_pipeline.pipeline.search.strategy_checks import check_strategies
from bench_pipeline.remedy import every_cause, remedy
from bench_pipeline.systems.embedded.engine import CorpusEngine
from bench_pipeline.systems.file import File
from bench_pipeline.systems.protocol import Query

_DATES_LOOKED_BACK = 10
"""Of those on which the same system ran; a daily schedule leaves hundreds."""


def authorize_spending(
    run_systems: RunSystems, queries: Mapping[str, Sequence[Query]], papers: Sequence[Paper]
) -> None:
    """Raise `InputError` unless these searches and probes may all be sent."""
    options = run_systems.run.options
    for name, system in run_systems.systems.items():
        if not run_systems.is_kept(name):
            system.check()
        if name not in (*options.kept, *options.standing):
            check_strategies(name, system.settings, queries.get(name, ()))
    estimator = Estimator(run_systems)
    estimates = [
        estimate
        for name in filter(run_systems.is_guarded, queries)
        for estimate in (estimator.probes(name, papers), estimator.searches(name, queries[name]))
    ]
    if not run_systems.run.options.allow_incomplete and (
        missing := missing_keys(run_systems, estimates)
    ):
        raise InputError("\n".join(missing))
    paid = [
        one for one in estimates if one.dollars and not run_systems.remote[one.system].lacks_key()
    ]
    if refusals := [
        text for text in (over_a_cap(run_systems, paid), needs_consent(run_systems, paid)) if text
    ]:
        raise InputError(every_cause(refusals))
    for name in {estimate.system for estimate in paid}:
        write_text(_consent_path(run_systems, name), run_systems.run.options.run)


def missing_keys(run_systems: RunSystems, estimates: Sequence[Estimate]) -> list[str]:
    """A system whose every reply is in the journal needs no key."""
    sending = dict.fromkeys(estimate.system for estimate in estimates if estimate.requests)
    return [f"{name}: {text}" for name in sending if (text := run_systems.remote[name].lacks_key())]


def over_a_cap(run_systems: RunSystems, paid: Sequence[Estimate]) -> str | None:
    total = sum(estimate.dollars for estimate in paid)
    if not total or not (refusal := run_systems.budget.refusal(total)):
        return None
    name = run_systems.run.benchmark
    return (
        f"The cost of {name} ({_by_system(paid)}) is too high: "
        + refusal
        + f" `bench-pipeline plan {name}` shows the estimate."
    )


def needs_consent(run_systems: RunSystems, paid: Sequence[Estimate]) -> str | None:
    run = run_systems.run
    new = [one for one in paid if one.dollars and not _has_consent(run_systems, one.system)]
    if run.options.yes or not new:
        return None
    cost = f"up to {dollars(sum(one.dollars for one in new))} ({_by_system(new)})"
    consent = " To pay, " + remedy("add --yes.", "set `agree_to_pay`.", yes=True)
    earlier = max(filter(None, (_answered_on(run_systems, one) for one in new)), default=None)
    command = remedy(
        f"`bench-pipeline run {run.benchmark} --date {earlier}`",
        f"Materializing {run.benchmark} on {earlier}",
    )
    free = " " + command + " scores the replies of that day for free." if earlier else ""
    if run.run_date < today() and not run.options.on_time:
        return (
            f"{run.run_date} is past, and a live index answers as it is today. Asking for "
            f"{run.benchmark} under that date would cost {cost}." + free + consent
        )
    if earlier:
        return (
            f"{run.benchmark} was answered on {earlier}, and asking again for {run.run_date} "
            f"would cost {cost}." + free + consent
        )
    return None


def _by_system(estimates: Sequence[Estimate]) -> str:
    totals: dict[str, float] = {}
    for estimate in estimates:
        totals[estimate.system] = totals.get(estimate.system, 0) + estimate.dollars
    return ", ".join(f"{name} {dollars(total)}" for name, total in totals.items() if total)


def _consent_path(run_systems: RunSystems, name: str) -> Path:
    """It names the run that was authorized to pay, which may then carry on on any later day."""
    return run_systems.folder(run_systems.remote[name]) / "cleared"


def _has_consent(run_systems: RunSystems, name: str) -> bool:
    path = _consent_path(run_systems, name)
    return path.exists() and path.read_bytes() == run_systems.run.options.run.encode()


def _answered_on(run_systems: RunSystems, estimate: Estimate) -> date | None:
    """The latest earlier date that has a reply to any of these requests."""
    own = run_systems.folder(run_systems.remote[estimate.system])
    folders = [path for path in own.parents[1].glob(f"????-??-??/{own.name}") if path < own]
    for folder in sorted(folders, reverse=True)[:_DATES_LOOKED_BACK]:
        try:
            repeated = any(map(Journal(folder).answers, estimate.missing))
        except StageError:
            # Damage there is no reason to stop today's run, nor to pay without asking.
            repeated = True
        if repeated:
            return date.fromisoformat(folder.parent.name)
    return None


def validate_inputs(run_systems: RunSystems, queries: Mapping[str, Sequence[Query]]) -> None:
    """Raise the `InputError` that a later stage would."""
    run = run_systems.run
    if notes := run.spec.notes_file:
        read_notes(notes.path, run.spec.gold.ids, notes.encoding)
    for name, system in run_systems.systems.items():
        if run_systems.is_kept(name):
            continue
        if isinstance(system, CorpusEngine):
            _ = system.corpus
        elif isinstance(system, File):
            # A copy that does not warn, since `hits` will.
            copy = File(name, system.settings, run.project, run.spec)
            deque(copy.search_all(queries[name]), maxlen=0)
