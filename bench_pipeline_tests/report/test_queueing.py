import threading

from bench_pipeline.report.tables.usage import usage_grid
from bench_pipeline.report.usage import system_usage
from bench_pipeline_tests.pipeline.live import Live
from bench_pipeline_tests.stand_ins import Engine


def test_a_latency_taken_beside_another_configurations_requests_says_so(tmp_path):
    both = threading.Barrier(2, timeout=30)
    with Engine() as engine, Engine(latency=0.02) as other:
        engine.intercept = lambda _: both.wait() < 0 or threading.Event().wait(0.02)
        systems = {name: engine.settings(revision=name) for name in "ab"}
        live = Live(tmp_path, systems | {"alone": other, "twin": other}, topics=1)
        usages = system_usage(live.run())
    assert [usage.timed_alongside for usage in usages] == [("b",), ("a",), (), ()]
    assert "may include waiting" in usage_grid(usages, {}).notes[1]
