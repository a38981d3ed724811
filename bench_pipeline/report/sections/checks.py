"""Floors, drift and failed checks, which stand above the finding."""

from bench_pipeline.report.page.document import Notice
from bench_pipeline.report.stored_run import StoredRun

_TITLES = {
    "floors": "A floor is broken",
    "drift": "The check for drift failed",
    "drift_from_baseline": "The check against the baseline failed",
}
_ABOUT_THE_DATA = {
    "gold_resolved": "Some gold papers could not be looked up",
    "hits_identified": "Some hits have no identifier",
    "depth_caps": "Some lists are shorter than was asked for",
    "cutoff_leakage": "Some hits are later than the cutoff",
}


def notices(run: StoredRun) -> list[Notice]:
    """Those that alert come first. Of checks that passed, only floors and drift are named."""
    failed = sorted((row for row in run.checks if not row["passed"]), key=lambda r: not r["alerts"])
    found = [
        Notice(
            (_TITLES | _ABOUT_THE_DATA).get(
                row["check"], f"The check of {row['check'].replace('_', ' ')} failed"
            ),
            row["text"].splitlines(),
            "alarm" if row["alerts"] else "warning",
        )
        for row in failed
    ]
    passed = [
        ("Against the baseline: " if row["check"] == "drift_from_baseline" else "")
        + " ".join(row["text"].splitlines())
        for row in run.checks
        if row["passed"] and row["applies"] and row["check"] in _TITLES
    ]
    return found + [Notice("Passed", passed, "passed")] * bool(passed)
