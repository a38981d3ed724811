"""The answers that a partition has stored, and what they came from."""

from typing import Any

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.lake.partition import NotCurrent, Partition
from bench_pipeline.lake.record import StageRecord, fingerprint
from bench_pipeline.lake.replaced import keep_snapshot, pending_snapshot, take_snapshot
from bench_pipeline.lake.run_state import RunState
from bench_pipeline.pipeline.partition_run.fingerprints import changed_keys, freeze, settings_of
from bench_pipeline.systems.registry import is_embedded, searches_corpus

SEARCH_STAGE = "hits"
SYSTEM_KEYS = ("systems", "corpus")
"""The spec keys that a system's fingerprint covers."""
QUESTION_KEYS = ("depth", "sites", "cutoff_by")
"""The spec keys that are part of every question."""


def fingerprint_of_system(project: Project, spec: Benchmark, system: dict[str, Any]) -> str:
    """A fingerprint of a system's settings and of the files that it answers from."""
    has_corpus = is_embedded(system["kind"]) and searches_corpus(system["kind"])
    keys = SYSTEM_KEYS if has_corpus else ("systems",)
    ids = spec.gold.ids if system["kind"] == "file" and "ids" not in system else None
    return fingerprint([settings_of(project, spec, keys, {"": system}), ids])


def fingerprint_now(project: Project, spec: Benchmark, settings: SystemSettings) -> str:
    return fingerprint_of_system(project, spec, freeze(settings, project))


def fingerprints_in(record: StageRecord, project: Project, spec: Benchmark) -> dict[str, str]:
    """Format 1 has one fingerprint for all systems, so a change to any file counts for each."""
    if record.system_fingerprints:
        return record.system_fingerprints
    then = {key: record.settings[key] for key in SYSTEM_KEYS if key in record.settings}
    changed = changed_keys(then, settings_of(project, spec, SYSTEM_KEYS, record.systems))

    def is_unknown(system: dict[str, Any]) -> bool:
        if not is_embedded(system["kind"]):
            return False
        return ("corpus" if searches_corpus(system["kind"]) else "systems") in changed

    return {
        name: "unknown" if is_unknown(system) else fingerprint_of_system(project, spec, system)
        for name, system in record.systems.items()
    }


def stored(partition: Partition, stage: str) -> StageRecord | None:
    try:
        return None if partition.lacks(stage) else partition.stored_record(stage)
    except NotCurrent:
        return None


def search_record(partition: Partition) -> StageRecord | None:
    """The record of `hits`. If that is lost, a later stage's still says who answered."""
    later = partition.graph.with_descendants([SEARCH_STAGE])
    return next(filter(None, (stored(partition, stage) for stage in later)), None)


def answered_partition(partition: Partition) -> Partition | None:
    """Where the stored hits are beside the topics and queries that were asked."""
    for candidate in (partition, pending_snapshot(partition)):
        if candidate.condition(SEARCH_STAGE) == "current":
            return candidate
    return None


def systems_with_failures(partition: Partition, or_suspect: bool = False) -> set[str]:
    """Those with failed requests in a stage that was allowed to be incomplete."""
    failing: set[str] = set()
    for name, stage in partition.graph.stages.items():
        record = stored(partition, name)
        failing.update(record.suspect if record and or_suspect else ())
        if not (record and record.incomplete and partition.is_intact(name)):
            continue
        for table in stage.writes:
            if {"system", "error"} <= set(table.schema.names):
                for block in partition.stored_blocks(table.name, ["system", "error"]):
                    failing.update(block.drop_null()["system"].unique().to_pylist())
    return failing


def snapshot_before(partition: Partition, stage: str, state: RunState) -> None:
    """Hold on to the tables, before the first stage of a run that may replace answers."""
    if partition.condition(SEARCH_STAGE) != "current":
        return
    held = stored(pending_snapshot(partition), SEARCH_STAGE)
    if stage in (*partition.graph.ancestors[SEARCH_STAGE], SEARCH_STAGE):
        if held != partition.record(SEARCH_STAGE) or partition.condition("metrics") == "current":
            take_snapshot(partition)
    elif held is None and _replaces_suspects(stored(partition, stage), state):
        take_snapshot(partition)


def _replaces_suspects(then: StageRecord | None, state: RunState) -> bool:
    return bool(then and state.options.ask_again and set(then.suspect) - set(state.options.kept))


def keep_if_replaced(
    project: Project, spec: Benchmark, partition: Partition, state: RunState, now: StageRecord
) -> None:
    """Call it just before a stage is stored. Adding answers replaces none."""
    before = pending_snapshot(partition)
    if (then := stored(before, now.stage)) is None:
        return
    # Until `hits` is stored, a refresh may still fail and be given up.
    is_early = now.stage in partition.graph.ancestors[SEARCH_STAGE]
    refresh = [] if is_early else state.options.refresh
    if _replaces_suspects(then, state) or set(refresh) & {*then.systems, *then.system_fingerprints}:
        keep_snapshot(partition)
    elif now.stage == SEARCH_STAGE:
        fingerprints = fingerprints_in(then, project, spec)
        if any(
            fingerprints[name] != state.system_fingerprints.get(name)
            or not same_questions(before, partition, now, name)
            for name in then.systems
        ):
            keep_snapshot(partition)


def same_questions(before: Partition, partition: Partition, now: StageRecord, system: str) -> bool:
    """Whether `now` asks a system what it was asked for the hits in `before`."""

    def questions(place: Partition) -> tuple[object, object]:
        topics = place.read("topics", ["topic", "cutoff", "cutoff_is_year"])
        queries = place.read("queries", ["topic", "query_no", "text", "verbatim", "only_for"])
        asked = [row for row in queries.to_pylist() if row["only_for"] in (None, system)]
        return topics.to_pylist(), asked

    then = before.stored_record(SEARCH_STAGE)
    if any(then.spec.get(key) != now.spec.get(key) for key in QUESTION_KEYS):
        return False
    return then.inputs == now.inputs or questions(before) == questions(partition)
