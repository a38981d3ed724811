"""The gold rows that were taken for one paper."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from bench_pipeline.arrays import places_in
from bench_pipeline.identity.answers import MatchAnswer
from bench_pipeline.identity.false_ids import Evidence, evidence_of
from bench_pipeline.identity.gold import MergedGold
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.identity.record_keys import MERGED_GOLD, record_keys
from bench_pipeline.scoring.review.pairs import UNLIKE_TITLES, side_by_side
from bench_pipeline.wording import listing

_NAMES = {"pmid": "PMID", "doi": "DOI", "arxiv": "arXiv id", "pmcid": "PMCID"}


def merged_rows(gold: MergedGold, answers: Sequence[MatchAnswer] = ()) -> pa.Table:
    """Each relevant row beside the first of its paper, and the pairs that the user has answered.

    A row that only repeats another's identifier and title is left out.
    """
    rows, first = gold.rows, gold.first
    later = np.flatnonzero((first != np.arange(len(first))) & (rows["grade"].to_numpy() > 0))
    said = {(one.topic, one.gold, one.record): one.same for one in answers if one.within_gold}
    involved = np.union1d(later, first[later])
    if said:
        topics = pa.array([topic for topic, _, _ in said])
        involved = np.union1d(involved, np.flatnonzero(places_in(rows["topic"], topics) >= 0))
    own = gold.given.take(involved)
    names = zip(own["topic"].to_pylist(), record_keys(own), strict=True)
    name_of = dict(zip(involved.tolist(), names, strict=True))
    row_of = {name: row for row, name in reversed(name_of.items())}
    pairs = {
        (*name_of[first[row]], name_of[row][1]): (first[row], row)
        for row in later.tolist()
        if name_of[row] != name_of[first[row]]
    }
    for topic, one, other in said:
        if (topic, one) in row_of and (topic, other) in row_of:
            pairs.pop((topic, other, one), None)
            pairs[topic, one, other] = row_of[topic, one], row_of[topic, other]
    ours, theirs = np.array(list(pairs.values()), np.int64).reshape(-1, 2).T
    return side_by_side(
        rows,
        ours,
        rows,
        theirs,
        kind=[MERGED_GOLD] * len(pairs),
        reason=list(map(_reason, evidence_of(rows, ours), evidence_of(rows, theirs))),
        one_paper=(first[ours] == first[theirs]).tolist(),
        answer=[{True: "yes", False: "no", None: None}[said.get(key)] for key in pairs],
        gold_key=[one for _, one, _ in pairs],
        other_key=[other for _, _, other in pairs],
    )


def stray_answer_warnings(gold: MergedGold, answers: Sequence[MatchAnswer]) -> Iterator[str]:
    """An answer about a paper that the gold does not have would otherwise be lost in silence."""
    if not answers:
        return
    papers = set(
        zip(*(gold.papers[name].to_pylist() for name in ("topic", "gold_id")), strict=True)
    )
    rows = set()
    if any(answer.within_gold for answer in answers):
        rows = set(zip(gold.given["topic"].to_pylist(), record_keys(gold.given), strict=True))
    if stray := [
        one.origin
        for one in answers
        if not (
            {(one.topic, one.gold), (one.topic, one.record)} <= rows
            if one.within_gold
            else (one.topic, one.gold) in papers
        )
    ]:
        yield (
            f"{len(stray):,} of {len(answers):,} answers on matches name no gold paper of their "
            f"topic, and were not used: {listing(stray)}. If the gold has changed, answer again "
            "in the new sheet."
        )


def _reason(one: Evidence, other: Evidence) -> str:
    shared = next((kind for kind in KINDS if one.ids[kind] & other.ids[kind]), None)
    if shared:
        titles = f", {UNLIKE_TITLES}" if one.is_unlike(other) else "."
        return f"Two gold rows have one {_NAMES.get(shared, 'identifier')}{titles}"
    if one.titles and other.titles and not one.is_unlike(other):
        return "Two gold rows have one title."
    return "Two gold rows were joined by a third, or by your answer."
