"""What is odd about one list, short of a contradiction. It is still scored, with a warning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from bench_pipeline.config.systems import Suspicion
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.identity.paper import Paper
from bench_pipeline.systems.contradictions import Totals, hit_key, possible_total
from bench_pipeline.systems.paging import PagedResults
from bench_pipeline.systems.protocol import Results

REPEATS = "Some hits came again on a later page, as tied ones can. Others may have been skipped."
BAD_TOTAL = "Its total cannot be right, and was not used."
SHORT_OF_TOTAL = "Lists ended short of the total that it stated."
_MOST_TIES, _SHARE_OF_TIES = 5, 0.3
"""The repeats at one boundary between pages, and their share of a small page."""
_HITS_FOR_A_STRAY = 500
"""A long list may well meet a paper that the index holds twice, far from any boundary."""
_SHARE_WITHOUT_IDS = 0.4
"""Of one page."""
SHORT_OF_AN_ESTIMATE = 0.9

Pages = Sequence[Sequence[Paper]]


@dataclass
class Assessment:
    total: int | None
    """None where it cannot be right."""
    suspicions: dict[Suspicion, list[int]] = field(default_factory=dict)
    """Each with the numbers of the replies to ask for again."""
    without_ids: list[int] = field(default_factory=list)
    """For each reply, its hits that lack what should identify them."""
    warnings: list[str] = field(default_factory=list)


def assess(results: Results, totals: Totals, gives_identifiers: bool) -> Assessment:
    papers, pages = results.papers, _pages(results)
    found = Assessment(possible_total(results.total))
    if results.total is not None and (found.total is None or found.total < len(papers)):
        # An estimate may be low, but no estimate of a list with hits is 0.
        if totals != "estimated" and (totals == "exact" or (found.total or 0) <= 0):
            found.warnings.append(BAD_TOTAL)
        found.total = None
    found.without_ids = [_without_ids(page, gives_identifiers) for page in pages]
    if bare := [
        number
        for number, count in enumerate(found.without_ids)
        if count >= max(2, _SHARE_WITHOUT_IDS * len(pages[number]))
    ]:
        found.suspicions["hits_without_ids"] = bare
    if repeats := list(_repeats(pages)):
        if _are_more_than_ties(repeats, pages):
            found.suspicions["overlapping_pages"] = list(range(len(pages)))
        else:
            found.warnings.append(REPEATS)
    if isinstance(results, PagedResults) and results.stopped == "exhausted":
        if totals == "approximate" and _ends_early(results, found.total):
            found.suspicions["early_ends"] = [len(pages) - 1]
        elif len(papers) < (found.total or 0) and (totals == "exact" or results.ends_with_a_page):
            found.warnings.append(SHORT_OF_TOTAL)
    return found


def _pages(results: Results) -> Pages:
    if not isinstance(results, PagedResults):
        return [results.papers]
    ends = accumulate(results.page_lengths, initial=0)
    return [results.papers[start:end] for start, end in pairwise(ends)]


def _without_ids(page: Sequence[Paper], gives_identifiers: bool) -> int:
    # The two commonest kinds are asked first only because that is quicker.
    bare = [paper for paper in page if not (paper.pmid or paper.doi or any(paper[: len(KINDS)]))]
    return len(bare) if gives_identifiers else sum(not paper.url for paper in bare)


def _repeats(pages: Pages) -> Iterator[tuple[int, int]]:
    """For each hit that was on an earlier page: its page, and how many ranks before it was."""
    if len(pages) < 2:
        return
    keys = [[hit_key(paper) for paper in page] for page in pages]
    if any(len(set(page) - {None}) < len(page) - page.count(None) for page in keys):
        # It repeats papers within a page, as an index of passages does, so repeats show nothing.
        return
    seen, rank = dict[object, int](), 0
    for number, page in enumerate(keys):
        for key in page:
            if key in seen:
                yield number, rank - seen[key]
            if key:
                seen[key] = rank
            rank += 1


def _are_more_than_ties(repeats: Sequence[tuple[int, int]], pages: Pages) -> bool:
    size, numbers = len(pages[0]), [number for number, _ in repeats]
    most = max(2, min(_MOST_TIES, _SHARE_OF_TIES * size), size / 100)
    far = sum(distance > max(2 * most, size / 10) for _, distance in repeats)
    stray = sum(map(len, pages)) // _HITS_FOR_A_STRAY
    return far > stray or max(map(numbers.count, set(numbers))) > most


def _ends_early(results: PagedResults, total: int | None) -> bool:
    """A list that runs out by itself seldom does so just at the end of a page."""
    hits = len(results.papers)
    if results.total is None:
        return results.ends_with_a_page and not results.page_lengths[-1]
    is_short = hits < SHORT_OF_AN_ESTIMATE * (total or 0)
    return is_short and (results.ends_with_a_page or not hits)
