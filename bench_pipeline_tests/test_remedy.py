import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from bench_pipeline.errors import InputError
from bench_pipeline.lake.record import StageRecord
from bench_pipeline.remedy import every_cause, refresh_flag, remedy


def test_causes_share_one_remedy_that_names_no_other_system():
    message = every_cause(
        [
            "one failed.",
            InputError("Use " + refresh_flag("two")),
            refresh_flag("three"),
            refresh_flag("three"),
            remedy("a", "A", max_cost=7),
            remedy("b", "B", max_cost=2),
        ]
    )
    assert message == "one failed.\nUse --refresh two\n--refresh three\na\nb"
    assert message.in_ui == "one failed.\nUse `refresh`\n`refresh`\nA\nB"
    assert message.remedies == [{"refresh": ["two", "three"], "max_cost": 7}]


def test_a_record_stores_a_remedy_with_the_prefix_of_its_warning():
    empty = {key: {} for key in ("inputs", "settings", "spec", "systems")}
    record = StageRecord(stage="trace", made_at=datetime.now(UTC), version="1", **empty)
    record.add_warning(refresh_flag("one") + " asks anew.", "Trace: ")
    (warning,) = StageRecord.model_validate_json(record.model_dump_json()).marked_warnings()
    assert warning == "Trace: --refresh one asks anew."
    assert warning.in_ui == "Trace: `refresh` asks anew."
    assert warning.remedies == [{"refresh": ["one"]}]


def test_a_stored_warning_gives_way_to_the_same_with_its_remedy():
    record = StageRecord.model_construct(warnings=["a: lists end.", "b: lists end."])
    record.add_warning("a: lists end. Split the query.")
    assert record.warnings == ["b: lists end.", "a: lists end. Split the query."]


def test_a_warning_that_only_begins_as_another_does_is_another():
    record = StageRecord.model_construct(warnings=["No hits for q1."])
    record.add_warning("No hits for q1.2.")
    assert record.warnings == ["No hits for q1.", "No hits for q1.2."]


def test_systems_that_warn_at_the_same_time_lose_no_warning():
    record, usual = StageRecord.model_construct(warnings=[]), sys.getswitchinterval()
    said = [f"line {number}." for number in range(400)]
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(record.add_warning, said))
    finally:
        sys.setswitchinterval(usual)
    assert sorted(record.warnings) == sorted(said)
