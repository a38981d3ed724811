"""Reading the fields of a reply. What has the wrong shape raises, and so fails the request."""

import html
import re
from datetime import date
from typing import Any

from bench_pipeline.identity.values import cleaned, read_day
from bench_pipeline.net.faults import Retry
from bench_pipeline.net.messages import Reply

# Only known tags, since a title may hold "p<0.05 and n>30".
_TAG = re.compile(r"</?(?:i|b|u|em|strong|sub|sup|scp|italic|bold)>", re.IGNORECASE)


def required_list(value: object) -> list[Any]:
    """A null or an empty object where the results should be must not pass for no results."""
    if not isinstance(value, list):
        raise TypeError(f"a list of results was expected, not {type(value).__name__}")
    return value


def plain_title(title: str | None) -> str | None:
    return " ".join(_TAG.sub("", html.unescape(title)).split()) if title else None


def publication_day(day: str | None, year: str | int | None) -> date | str | None:
    """The full date, unless the year is an earlier one. Text is left to `make_paper` to judge."""
    exact, rough = (read_day(text)[0] if (text := cleaned(one)) else None for one in (day, year))
    if rough and (not exact or rough.year < exact.year):
        return rough
    return day if exact else cleaned(day) or cleaned(year)


def field_of(reply: Reply, *path: str) -> Any:
    """A part of a body, if it is there: an error need not be JSON at all."""
    try:
        value = reply.json()
        for name in path:
            value = value[name]
    except (Retry, LookupError, TypeError):
        return None
    return value


def notices(entries: list[Any] | None) -> list[str]:
    """A vendor's warnings as text, each after its code."""
    return [
        ": ".join(str(entry[key]) for key in ("code", "type", "message") if entry.get(key))
        if isinstance(entry, dict)
        else str(entry)
        for entry in entries or ()
    ]
