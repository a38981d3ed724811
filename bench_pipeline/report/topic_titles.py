"""What each topic is about, for a page's menus and filter."""

from html import escape

from bench_pipeline.report.page.document import MOST_BYTES
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.wording import clipped

_MARKUP_A_TOPIC = 28
_LONGEST = (10_000, 1000, 300, 100)


def topic_texts(run: StoredRun) -> dict[str, str]:
    """Each topic's title, or else its first query."""
    queries = run.table("queries").select(["topic", "text"]).to_pydict()
    firsts = dict(zip(reversed(queries["topic"]), reversed(queries["text"]), strict=True))
    return {topic: title or firsts.get(topic) or "" for topic, title in run.topics.items()}


def topic_titles(run: StoredRun) -> dict[str, str]:
    """They are cut short only if they would not all fit."""
    if not run.shows_gold or len(run.topics) < 2:
        return {}
    about = topic_texts(run)
    for longest in _LONGEST:
        titles = {
            key: clipped(text, longest) for key, text in about.items() if text and text != key
        }
        if bytes_of(titles) <= MOST_BYTES:
            return titles
    return {}


def bytes_of(titles: dict[str, str]) -> int:
    return sum(len(escape(key + text).encode()) + _MARKUP_A_TOPIC for key, text in titles.items())
