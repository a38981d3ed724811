"""Checks on a finished stage. They flag a result; hard rules fail the stage itself."""

from collections import Counter

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.identity.columns import kinds_held
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.identity.tiers import matches_titles
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.cleaning_rules import WEB_SEARCHES
from bench_pipeline.pipeline.monitoring.check import Check, CheckResult, none_of
from bench_pipeline.pipeline.monitoring.drift_checks import drift, drift_from_baseline
from bench_pipeline.pipeline.monitoring.floors import broken_floors_by_key, floors_that_apply
from bench_pipeline.pipeline.monitoring.reply_checks import LATER_REPLY_CHECKS, REPLY_CHECKS
from bench_pipeline.systems.registry import searches_corpus

LEAST_RESOLVED = 0.95
LEAST_IDENTIFIED = 0.9
_OPAQUE_ONLY = 1 << KINDS.index("doc_id")


def gold_resolved(partition: Partition, spec: Benchmark) -> CheckResult:
    if not spec.resolve:
        return CheckResult(True, "The spec asks for no look-ups.")
    gold = partition.read("resolved_gold", ["resolution", *KINDS])
    states = Counter(gold["resolution"].filter(kinds_held(gold) != _OPAQUE_ONLY).to_pylist())
    if not states:
        return CheckResult(True, "The gold has only opaque ids, which no service knows.")
    share = states["resolved"] / states.total()
    text = f"The look-ups identified {states['resolved']:,} of {states.total():,} gold papers."
    if share < LEAST_RESOLVED:
        text += (
            " The others match only by what the gold file gives, so a system may find one and get "
            "no credit. Add or correct their PMID or DOI there."
        )
    return CheckResult(share >= LEAST_RESOLVED, text, {"share": share})


def depth_caps(partition: Partition, spec: Benchmark) -> CheckResult:
    searches = partition.read("searches", ["system", "stopped"]).to_pylist()
    capped = Counter(row["system"] for row in searches if row["stopped"] == "depth_cap")
    return none_of(
        capped,
        "lists that the service refused to continue",
        f"They are scored as far as they go, which is short of the `depth` of {spec.depth:,}. Rely "
        "only on measures with a cutoff that they reach.",
    )


def hits_identified(partition: Partition, spec: Benchmark) -> CheckResult:
    shares = {
        row["system"]: 1 - row["unidentified"] / row["kept"]
        for row in partition.read("cleaning").to_pylist()
        if row["kept"]
    }
    if not (few := {name: share for name, share in shares.items() if share < LEAST_IDENTIFIED}):
        text = f"At least {LEAST_IDENTIFIED:.0%} of each system's hits have an identifier."
        return CheckResult(True, text if shares else "There are no hits.", shares)
    listed = ", ".join(f"{1 - share:.1%} for {system}" for system, share in few.items())
    effect = (
        "They are matched to the gold by title, so one that is titled differently counts as a miss."
        if matches_titles(spec.match)
        else "They can match no gold paper, since `match` leaves out titles."
    )
    systems = partition.record("ranked_hits").systems
    places = dict.fromkeys(_where_to_add_identifiers(systems[name]["kind"]) for name in few)
    text = f"Some hits have no identifier, such as a DOI: {listed}. {effect} {' '.join(places)}"
    return CheckResult(False, text, shares)


def _where_to_add_identifiers(kind: str) -> str:
    if searches_corpus(kind):
        return "If those papers have identifiers, add them to the `corpus`."
    if kind == "file":
        return "If you can, export the results again with their identifiers."
    if kind in WEB_SEARCHES:
        return "The spec's `sites` can hold a web search to sites whose links name the paper."
    return "`bench-pipeline doctor` shows which identifiers are read from a system's replies."


def cutoff_leakage(partition: Partition, _: Benchmark) -> CheckResult:
    late = {row["system"]: row["after_cutoff"] for row in partition.read("cleaning").to_pylist()}
    return none_of(
        +Counter(late),
        "hits dropped as later than the cutoff",
        "They earn no credit, but took up places within `depth`. If the system can filter by date, "
        "have it do so; otherwise a greater `depth` makes up for them.",
    )


def floors(partition: Partition, spec: Benchmark) -> CheckResult:
    held = len(list(floors_that_apply(partition, spec.floors)))
    absent = [name for name in spec.floors if name not in partition.record("metrics").systems]
    notes = [f"Not checked, as they did not run: the floors of {', '.join(absent)}."] * bool(absent)
    if broken := broken_floors_by_key(partition, spec.floors):
        text = "\n".join([*broken.values(), *notes])
        return CheckResult(False, text, {"broken": len(broken)}, list(broken))
    verdict = {0: "These systems have no floors.", 1: "The floor holds."}
    text = "\n".join([verdict.get(held, f"All {held} floors hold."), *notes])
    return CheckResult(True, text, applies=bool(held or absent))


CHECKS = [
    Check("resolved_gold", gold_resolved, f"{LEAST_RESOLVED:.0%} of the gold or more is resolved."),
    *REPLY_CHECKS,
    Check("hits", depth_caps, "No service refused to go as deep as it should."),
    Check(
        "ranked_hits",
        hits_identified,
        f"{LEAST_IDENTIFIED:.0%} of hits or more have an identifier.",
    ),
    Check("ranked_hits", cutoff_leakage, "No system returned papers from after the cutoff."),
    Check("metrics", floors, "Every mean meets its floor in the spec.", alerts=True),
    Check("metrics", drift, "Nothing is worse than in the previous complete run.", alerts=True),
    Check("metrics", drift_from_baseline, "Nothing is worse than on `baseline`.", alerts=True),
    *LATER_REPLY_CHECKS,
]


def checks_of(stage: str) -> list[Check]:
    return [check for check in CHECKS if check.stage == stage]
