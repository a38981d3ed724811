"""What `plan` prints."""

import math
from typing import Any

from bench_pipeline.net.budget import DAYS, dollars
from bench_pipeline.pipeline.planning import Plan, PlannedRun
from bench_pipeline.pipeline.search.estimate import Estimate
from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.wording import DASH, duration

_WORK = {
    "labels": "judge --model",
    "deep": "deep re-run, at most",
    "trace": "trace, at most",
    "trace probes": "trace probes, at most",
}


def plan_grid(run: PlannedRun, plan: Plan) -> Grid:
    rows = []
    for name in run.systems:
        own = [_row(estimate) for estimate in plan.estimates if estimate.system == name]
        why = "already stored" if run.run_systems.is_kept(name) else "runs locally"
        rows += own or [[name, why, "0", "0", dollars(0), DASH, DASH]]
    requests = sum(estimate.requests for estimate in plan.estimates)
    journalled = sum(estimate.journalled for estimate in plan.estimates)
    total = [f"{requests:,}", f"{journalled:,}", dollars(plan.dollars), *_time(plan.hours)]
    rows += [["total", "", *total], *map(_row, plan.deep)]
    rows += [_row(plan.labels)] if plan.labels else []
    header = ["system", "work", "requests", "in journal", "dollars", "hours", "time"]
    title = f"Plan for {run.benchmark} on {run.run_date}. Nothing was sent."
    return Grid(title, header, rows, _notes(run, plan), labels=2)


def plan_as_dict(run: PlannedRun, plan: Plan) -> dict[str, Any]:
    def row(estimate: Estimate) -> dict[str, Any]:
        return {
            "system": estimate.system,
            "work": estimate.work,
            "requests": estimate.requests,
            "journalled": estimate.journalled,
            "dollars": round(estimate.dollars, 6),
            "hours": estimate.hours,
        }

    schedule = {"runs": plan.scheduled_runs, "dollars": round(plan.scheduled_dollars or 0, 6)}
    return {
        "benchmark": run.benchmark,
        "run_date": str(run.run_date),
        "plan": [
            row(estimate) for estimate in (*plan.estimates, *plan.deep, plan.labels) if estimate
        ],
        "dollars": round(plan.dollars, 6),
        "hours": plan.hours,
        "max_cost": _finite(run.run_systems.budget.max_cost),
        "max_cost_30_days": _finite(run.project.systems_file.max_cost_30_days),
        "spent_in_30_days": round(plan.spent.in_30_days, 6),
        "schedule": schedule if run.spec.schedule else None,
        "refusals": plan.refusals,
    }


def _finite(cap: float) -> float | None:
    """JSON has no infinity."""
    return cap if math.isfinite(cap) else None


def _row(estimate: Estimate) -> list[str]:
    counts = [f"{estimate.requests:,}", f"{estimate.journalled:,}", dollars(estimate.dollars)]
    return [
        estimate.system,
        _WORK.get(estimate.work, estimate.work),
        *counts,
        *_time(estimate.hours),
    ]


def _time(hours: float | None) -> list[str]:
    return [DASH, DASH] if hours is None else [f"{hours:,.2f}", duration(hours * 3600)]


def _notes(run: PlannedRun, plan: Plan) -> list[str]:
    cap = run.project.systems_file.max_cost_30_days
    notes = []
    if any(estimate.requests for estimate in plan.estimates):
        notes.append(
            "Searches are counted to full depth. Times follow from each service's pace, with "
            "systems side by side; identifier look-ups are free and not counted."
        )
    for estimate in plan.estimates:
        most = run.run_systems.remote[estimate.system].probe_requests
        if estimate.work == "probes" and estimate.requests and most > 1:
            notes.append(
                f"{estimate.system}: a probe is counted as one request. A paper that is not found "
                f"is tried by its other identifiers, in up to {most}."
            )
    if traces := [estimate for estimate in plan.deep if estimate.work != "deep"]:
        topics = "every topic" if run.spec.trace == "all" else "only topics with a miss"
        notes.append(
            f"Traces ask {topics}, and add up to {dollars(sum(one.dollars for one in traces))} "
            "to the total, under the same caps."
        )
    notes.append(
        f"max_cost is {dollars(run.run_systems.budget.max_cost)} a run. In the last {DAYS} days "
        f"{dollars(plan.spent.in_30_days)} of {dollars(cap)} (max_cost_30_days) has been spent."
    )
    if plan.scheduled_dollars is not None:
        over = ", which is over max_cost_30_days" if plan.scheduled_dollars > cap else ""
        later = dict.fromkeys(
            "deep re-runs" if one.work == "deep" else "traces" for one in plan.deep
        )
        deep = f", before {' and '.join(later)}" if later else ""
        notes.append(
            f"The schedule `{run.spec.schedule}` makes {plan.scheduled_runs} runs a month "
            f"({DAYS} days), for {dollars(plan.scheduled_dollars)}{deep}{over}."
        )
    return notes
