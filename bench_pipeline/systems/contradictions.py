"""The ways in which a reply contradicts itself or its list's earlier pages. Each is a failure."""

from collections.abc import Sequence
from typing import Literal

from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.identity.paper import Paper
from bench_pipeline.systems.pages import Page, PageRequest

Totals = Literal["exact", "approximate", "estimated"]
"""How far a system's totals can be trusted. An `approximate` one is a vendor's, which is known to
drift. An `estimated` one is what the user has said may be anything."""

MAX_TOTAL = 10**12
SLACK = 0.02
"""The share by which an exact total may be off, since an index changes while it is paged."""
_FEWEST_REPEATS = 10
"""A smaller page of nothing but earlier hits may be a run of ties in another order."""
_IF_ESTIMATED = "If its totals are only estimates, set `estimated_total: true` in systems.yaml."

HitKey = tuple[object, ...]


def hit_key(paper: Paper) -> HitKey | None:
    """What makes two hits the same record; None for a hit that has nothing to tell it by."""
    key = (*paper[: len(KINDS)], paper.title, paper.url)
    return key if any(key) else None


def possible_total(total: object) -> int | None:
    return int(total) if isinstance(total, int | float) and abs(total) <= MAX_TOTAL else None


def contradiction(
    page: Page, place: PageRequest, earlier: Sequence[Page], reach: int, totals: Totals
) -> str | None:
    """What is wrong with this page and what to check, if anything is."""
    if _repeats(page, earlier):
        return (
            "gave the same hits for two pages, so it ignores the offset, page number or cursor. "
            "If it always does, check the name of that parameter, and `first_page`."
        )
    if page.more and not (page.papers or page.left_out):
        return (
            "gave an empty page, and said that more follow. If it never goes deeper, lower `depth`."
        )
    stated = (possible_total(one.total) for one in (page, *reversed(earlier)))
    total = next((one for one in stated if one is not None), None)
    if total is None or totals != "exact":
        return None
    received = place.received + len(page.papers)
    if received > max(total, 0) * (1 + SLACK * bool(earlier)):
        return f"gave more hits than the total that it stated. {_IF_ESTIMATED}"
    if not page.more and received < min(reach, total) * (1 - SLACK):
        how = "left out the way to the next page" if page.papers else "gave an empty page"
        return (
            f"{how}, although its total says that there is more. {_IF_ESTIMATED} If it never "
            "goes deeper, set `max_depth` or a lower `depth`."
        )
    return None


def contradiction_in_one_call(hits: int, total: object, totals: Totals) -> str | None:
    if totals == "exact" and not hits and (possible_total(total) or 0) > 0:
        return f"gave no hits, although its total says that there are some. {_IF_ESTIMATED}"
    return None


def _repeats(page: Page, earlier: Sequence[Page]) -> bool:
    """One paper over and over is no repeat: an index of passages can fill two pages with it."""
    if not earlier:
        return False
    keys = list(map(hit_key, page.papers))
    if len(known := set(keys) - {None}) < 2:
        return False
    for other in (earlier[0], earlier[-1]):
        before = list(map(hit_key, other.papers))
        if keys == before[: len(keys)] or (len(known) >= _FEWEST_REPEATS and known == set(before)):
            return True
    return False
