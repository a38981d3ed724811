"""One topic, with its systems side by side, or one system on two dates."""

from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bench_pipeline.config.site import RUN_PATH
from bench_pipeline.errors import InputError
from bench_pipeline.report.tables.topic import STEP_KEY, extent
from bench_pipeline.report.topic_view import TOP, Outcome, SystemResults, TopicView, topic_view
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.site.rendering import render
from bench_pipeline.site.requests import (
    choice,
    date_differences,
    other_dates,
    requested_run,
    whole_number,
)

MOST_RESULTS = 1000


@dataclass(frozen=True)
class Column:
    label: str
    answer: SystemResults
    outcomes: dict[str, Outcome]
    """By gold id."""

    @classmethod
    def of(cls, label: str, view: TopicView, system: str) -> "Column":
        outcomes = {one.gold_id: one.outcomes[system] for one in view.gold}
        return cls(label, view.answers[system], outcomes)


def topic(request: Request) -> Response:
    run = requested_run(request)
    dates, top = other_dates(run), whole_number(request, "top", TOP, MOST_RESULTS)
    system = choice(request, "system", run.systems, run.focus)
    against = choice(request, "against", [*run.systems, *dates], "")
    view = topic_view(run, request.query_params.get("id", ""), top)
    gold = {one.gold_id: one for one in view.gold}
    differences = []
    if against and against not in run.systems:
        other = requested_run(request, against)
        if system not in other.systems:
            raise InputError(f"'{system}' was not run in {other.partition}. Choose another date.")
        differences = date_differences(run, other, system)
        then = topic_view(other, view.topic, top)
        days = sorted([(against, then), (str(run.run_date), view)], key=lambda pair: pair[0])
        columns = [Column.of(f"{system} on {day}", one, system) for day, one in days]
        gold |= {one.gold_id: one for one in then.gold if one.gold_id not in gold}
    else:
        names = dict.fromkeys([system, against] if against else [system, *run.systems])
        columns = [Column.of(run.names[name], view, name) for name in names]
    return render(
        request,
        "topic.html",
        run=run,
        view=view,
        gold=list(gold.values()),
        columns=columns,
        asked={"system": system, "against": against, "top": top},
        dates=dates,
        differences=differences,
        depths=sorted({TOP, 20, 50, 100, MOST_RESULTS, top}),
        measures={name: parse_measure(name) for name in run.measures},
        extent=extent,
        step_key=STEP_KEY,
    )


# The id is a parameter, as it may hold anything that a path cannot.
ROUTES = [Route(f"{RUN_PATH}/topic", topic)]
