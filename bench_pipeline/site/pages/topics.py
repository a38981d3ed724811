"""A run's topics, in the order of what a system loses on them to a rival or to another date."""

import math
from collections import Counter, defaultdict

import numpy as np
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bench_pipeline.config.site import RUN_PATH
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.topic_losses import best_rival, gains, values_by_topic, worst_first
from bench_pipeline.report.topic_titles import topic_texts
from bench_pipeline.scoring.measures.names import parse_measure
from bench_pipeline.site.rendering import render
from bench_pipeline.site.requests import (
    choice,
    date_differences,
    other_dates,
    requested_run,
    whole_number,
)

PAGE_SIZE = 100
ORDERS = {"worst": "Worst first", "best": "Best first", "listed": "As listed"}


def topics(request: Request) -> Response:
    run = requested_run(request)
    dates = other_dates(run)
    system = choice(request, "system", run.systems, run.focus)
    measure = choice(request, "measure", run.measures, run.headline)
    usual = best_rival(run, system, measure) or ""
    against = choice(request, "against", ["", *run.systems, *dates], usual)
    order, words = choice(request, "order", ORDERS, "worst"), request.query_params.get("q", "")
    steps = [row["step"] for row in run.rows("funnel") if row["system"] == system]
    step = request.query_params.get("lost_at", "") * (request.query_params.get("lost_at") in steps)
    names, texts, lost = list(run.topics), topic_texts(run), _lost_at(run, system)
    ours = values_by_topic(run, system, measure, names)
    theirs, differences = None, []
    if against in run.systems:
        theirs = values_by_topic(run, against, measure, names)
    elif against:
        other = requested_run(request, against)
        theirs = values_by_topic(other, system, measure, names)
        differences = date_differences(run, other, system)
    gain = gains(measure, ours, theirs)
    places = (
        np.arange(len(names))
        if order == "listed"
        else worst_first(gain * (1 if order == "worst" else -1))
    )
    chosen = [
        n
        for n in places.tolist()
        if (not step or lost[names[n]][step])
        and all(
            word in f"{names[n]} {texts[names[n]]}".casefold() for word in words.casefold().split()
        )
    ]
    pages = max(1, math.ceil(len(chosen) / PAGE_SIZE))
    page = whole_number(request, "page", 1, pages)

    def shown(value: float, *, signed: bool = False) -> str:
        return parse_measure(measure).format(None if math.isnan(value) else value, signed=signed)

    rows = [
        {
            "topic": names[n],
            "text": texts[names[n]],
            "ours": shown(ours[n]),
            "theirs": None if theirs is None else shown(theirs[n]),
            "difference": None if theirs is None else shown(ours[n] - theirs[n], signed=True),
            "outcome": "loss" if gain[n] < 0 else "win" if gain[n] > 0 else "",
            "lost": [(name, lost[names[n]][name]) for name in steps if lost[names[n]][name]],
        }
        for n in chosen[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    ]
    asked = {"system": system, "against": against, "measure": measure, "order": order}
    return render(
        request,
        "topics.html",
        run=run,
        asked=asked | {"lost_at": step, "q": words},
        dates=dates,
        differences=differences,
        orders=ORDERS,
        steps=steps,
        rows=rows,
        total=len(chosen),
        outcomes=[
            int(side.sum()) for side in (gain[chosen] > 0, gain[chosen] == 0, gain[chosen] < 0)
        ],
        page=page,
        pages=pages,
    )


def _lost_at(run: StoredRun, system: str) -> defaultdict[str, Counter[str]]:
    losses = run.partition.read("losses", ["topic", "lost_at"], system).to_pydict()
    lost = defaultdict[str, Counter[str]](Counter)
    for topic, step in zip(losses["topic"], losses["lost_at"], strict=True):
        lost[topic][step] += 1
    return lost


ROUTES = [Route(f"{RUN_PATH}/topics", topics)]
