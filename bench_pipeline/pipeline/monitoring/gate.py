"""Whether systems that were just asked may go out: their floors, and no drop from a reference."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.monitoring.drift import cause_of, drift_between
from bench_pipeline.pipeline.monitoring.floors import broken_floors_by_key, floors_that_apply
from bench_pipeline.pipeline.monitoring.reply_checks import REPLY_CHECKS
from bench_pipeline.pipeline.partition_run.fingerprints import spec_of
from bench_pipeline.pipeline.search.suspects import first_search, newly_empty
from bench_pipeline.scoring.comparisons import MIN_TOPICS_FOR_LEAD
from bench_pipeline.scoring.drift import is_significant_drop, lost_its_value
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.scoring.relevance import is_relevant
from bench_pipeline.scoring.series import Row

UNTESTED_SHARE = 0.1
"""With too few topics for a test and no margin given, the share of a value that may be lost."""


class Reference(NamedTuple):
    partition: Partition
    system: str
    label: str
    """The system, the date, or both."""


class Case(NamedTuple):
    name: str
    outcome: Literal["passed", "failed", "skipped", "error"]
    text: str


@dataclass
class Verdict:
    benchmark: str
    label: str | None
    cases: list[Case] = field(default_factory=list)
    changes: list[Row] = field(default_factory=list)
    """As in `diff`, with `against` and `failed`."""
    notes: list[str] = field(default_factory=list)

    @property
    def problems(self) -> list[Case]:
        return [case for case in self.cases if case.outcome in ("failed", "error")]

    @property
    def passed(self) -> bool:
        return not self.problems


def add_cases(
    verdict: Verdict,
    partition: Partition,
    references: dict[str, Reference],
    margin: float | None,
    replaced: str | None,
) -> None:
    """Add a case for each floor, each check of the replies, and each system and measure.

    `replaced` was asked only as the reference. Its floors do not fail for its own scores, or the
    gate would stop the change that fixes them.
    """
    record = partition.record("metrics")
    spec = spec_of(record)
    floors = _with_inherited(spec.floors, references, record.systems)
    verdict.cases += _floor_cases(partition, floors, replaced)
    for check in REPLY_CHECKS:
        result = check.evaluate(partition)
        verdict.cases.append(Case(check.name, "passed" if result.passed else "failed", result.text))
    verdict.cases += (_finds_gold(partition, name, spec.min_grade) for name in record.systems)
    for name, reference in references.items():
        if "empty_lists" not in record.systems[name].get("tolerate", ()):
            verdict.cases.append(_empty_lists(partition, name, reference))
    for label in dict.fromkeys(one.label for one in references.values()):
        served = {name: one for name, one in references.items() if one.label == label}
        drift = drift_between(
            next(iter(served.values())).partition,
            partition,
            only=list(served),
            earlier_names={name: one.system for name, one in served.items()},
            margin=margin or 0,
        )
        verdict.notes += drift.differences
        for row in drift.changes:
            case = _change_case(row, label, margin)
            verdict.cases.append(case)
            verdict.changes.append(row | {"against": label, "failed": case.outcome == "failed"})
    if few := [row["topics"] for row in verdict.changes if 0 < row["topics"] < MIN_TOPICS_FOR_LEAD]:
        allowed = f"{UNTESTED_SHARE:.0%} of its value" if margin is None else f"{margin:g}"
        verdict.notes.append(
            f"Too few topics to test significance: {min(few)}, where it takes "
            f"{MIN_TOPICS_FOR_LEAD}. So a mean fails if it is worse by more than {allowed}, which "
            "may be chance, and a smaller drop passes. --margin sets that bound."
        )


def _with_inherited(
    floors: dict[str, dict[str, float]], references: dict[str, Reference], asked: Collection[str]
) -> dict[str, dict[str, float]]:
    """A system is held to its reference's floor on each measure where it has none of its own."""
    handed_on = {one.system for one in references.values()}.difference(asked)
    held = {name: own for name, own in floors.items() if name not in handed_on}
    for name, reference in references.items():
        both = [*floors.get(reference.system, {}).items(), *floors.get(name, {}).items()]
        held[name] = {str(parse_measure(measure)): floor for measure, floor in both}
    return held


def _floor_cases(
    partition: Partition, floors: dict[str, dict[str, float]], replaced: str | None
) -> Iterator[Case]:
    for system, measure, floor in floors_that_apply(partition, floors):
        name = f"{system}: floor of {measure}"
        broken = broken_floors_by_key(partition, {system: {measure: floor}})
        if broken and system == replaced:
            (text,) = broken.values()
            yield Case(name, "skipped", f"{text} It is only the reference, so this fails nothing.")
        elif broken:
            yield Case(name, "failed", *broken.values())
        else:
            yield Case(name, "passed", f"{system}: {measure} meets its floor of {floor:g}.")
    for system in sorted(floors.keys() - partition.record("metrics").systems.keys()):
        yield Case(
            f"{system}: floors",
            "skipped",
            f"{system} was not asked, so its floors are not checked.",
        )


def _finds_gold(partition: Partition, system: str, min_grade: float) -> Case:
    """Two engines that both find nothing would otherwise pass, as neither is the worse."""
    grades = partition.read("pool", ["grade"], system)["grade"].drop_null()
    name = f"{system}: finds relevant papers"
    if found := int(is_relevant(grades, min_grade).sum()):
        return Case(name, "passed", f"{system} found {found:,} of the relevant papers.")
    return Case(
        name,
        "failed",
        f"{system} found no relevant paper for any topic. Check that its hits and the gold have "
        "the same kind of identifier.",
    )


def _empty_lists(partition: Partition, system: str, reference: Reference) -> Case:
    """A nightly run finds these in its history, which a gate lacks. They can be too few to test."""
    now = first_search(partition, system)
    name = f"{system}: empty lists against {reference.label}"
    if count := newly_empty(now, first_search(reference.partition, reference.system)).sum():
        emptied = f"{count:,} of {len(now):,} queries, unlike {reference.label}"
        advice = "If that is normal for it, set `tolerate: [empty_lists]` in systems.yaml."
        return Case(name, "failed", f"{system} returned nothing for {emptied}. {advice}")
    return Case(name, "passed", f"{system} has not many more empty lists than {reference.label}.")


def _change_case(row: Row, against: str, margin: float | None) -> Case:
    measure = parse_measure(row["measure"])
    subject = f"{row['system']}: {measure}"
    name = f"{subject} against {against}"
    if lost_its_value(row):
        return Case(name, "failed", f"{subject} has no value, unlike {against}: {row['reason']}.")
    if row["difference"] is None:
        return Case(name, "skipped", f"{subject} was not compared: {row['reason']}.")
    text = (
        f"{subject} is {measure.format(row['after'])}, against {measure.format(row['before'])} "
        f"for {against}"
    )
    if row["topics"] >= MIN_TOPICS_FOR_LEAD:
        fails = is_significant_drop(row)
        why = "a significant drop" + (f" beyond the margin of {margin:g}" if margin else "")
    else:
        fails = _is_plain_drop(row, margin)
        why = "a drop beyond what is allowed with too few topics for a test"
    if not fails:
        return Case(name, "passed", f"{text}.")
    return Case(name, "failed", f"{text}: {why}. {cause_of(row) or ''}".rstrip())


def _is_plain_drop(row: Row, margin: float | None) -> bool:
    # LastRel also rises when one more paper is found, which is no regression.
    if row["measure"] == "LastRel":
        return False
    loss = row["difference"] * (-1 if parse_measure(row["measure"]).higher_is_better else 1)
    allowed = UNTESTED_SHARE * abs(row["before"]) if margin is None else margin
    return bool(round(loss - allowed, 12) > 0)
