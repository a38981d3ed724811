"""Warnings for results that could not have matched the gold, however good they were."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import Flags, Ints
from bench_pipeline.identity.columns import has_column, kinds_held, present
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.identity.matching import refused_by_id
from bench_pipeline.identity.tiers import TIERS, matches_titles, tier_of
from bench_pipeline.scoring.relevance import MIN_GRADE, is_relevant
from bench_pipeline.wording import Serious, counted, in_prose

_BARE_IDS = "If bare ids are PMIDs, say `ids: pmid` beside the gold's or the system's `path`. "
_LOOK_UPS = "`resolve: true` looks up the gold's other identifiers; or add them to the gold file."
_NO_LOOK_UP = "A title cannot be looked up, so add their PMIDs or DOIs to the gold file."
_BARE_IDS_FLAG = "If bare ids are PMIDs, pass --ids pmid. "
_ADD_IDS = "Check that both files name their papers in the same way."
_EVIDENCE = (*KINDS, "title")
_NAMES = (
    "PMIDs",
    "DOIs",
    "arXiv ids",
    "PMCIDs",
    "corpus ids",
    "ACL ids",
    "opaque document ids",
    "titles",
)
_TITLE = 1 << _EVIDENCE.index("title")
_OPAQUE = 1 << _EVIDENCE.index("doc_id")
_MIXES = np.arange(1 << len(_EVIDENCE))


class Comparability:
    """Takes one system's pool, a block at a time, and counts papers by what identifies them."""

    def __init__(
        self, gold: pa.Table, tiers: Collection[str] = TIERS, min_grade: float = MIN_GRADE
    ) -> None:
        in_use = [*(tier_of(kind) in tiers for kind in KINDS), matches_titles(tiers)]
        self._in_use = sum(used << bit for bit, used in enumerate(in_use))
        relevant = is_relevant(gold["grade"], min_grade)
        self._of_each_gold = _evidence(gold)
        self._gold = np.bincount(self._of_each_gold[relevant], minlength=len(_MIXES))
        self._pooled = np.zeros_like(self._gold)
        self._matched = self._refused = 0
        self._papers = gold if tier_of("doc_id") in tiers else gold.slice(0, 0)
        self._has_bare_numbers = False
        self._examples: dict[str, str] = {}
        self._keep_example("gold", gold)

    def add(self, pool: pa.Table) -> None:
        self._pooled += np.bincount(_evidence(pool), minlength=len(_MIXES))
        self._matched += len(pool) - pool["gold_id"].null_count
        self._refused += len(refused_by_id(pool, self._papers)[0])
        self._keep_example("pool", pool)

    def unmatchable(self) -> Flags:
        """For each gold paper, whether there are results and none has anything in its terms."""
        apart: Flags = (self._of_each_gold & _any_of(self._pooled) & self._in_use) == 0
        return apart & self._pooled.any()

    def warnings(self, system: str, *, in_a_spec: bool = True) -> list[str]:
        refused = [
            Serious(
                f"{system}: {counted(self._refused, 'result')} did not match the gold paper of "
                "the same id, since their titles or other identifiers disagree, or the ids only "
                "count rows. If the id column holds row numbers, or one tool's own record "
                "numbers, rename it."
            )
        ]
        return [*refused * bool(self._refused), *self._on_kinds(system, in_a_spec)]

    def _on_kinds(self, system: str, in_a_spec: bool) -> list[str]:
        if not self._pooled.any() or not self._gold.any():
            return []
        in_gold, in_pool = _any_of(self._gold), _any_of(self._pooled)
        bare_ids, other_ids = (_BARE_IDS, _LOOK_UPS) if in_a_spec else (_BARE_IDS_FLAG, _ADD_IDS)
        # Where both sides have only bare ids, calling them PMIDs changes nothing.
        may_be_pmids = self._has_bare_numbers and (in_gold | in_pool) & ~(_OPAQUE | _TITLE)
        bare_ids *= bool(may_be_pmids)
        unused = in_gold & in_pool & ~self._in_use
        left_out = f" `match:` leaves out their {_named(unused)}." if unused else ""
        remedy = bare_ids + other_ids + left_out
        shared = in_gold & in_pool & self._in_use
        # Opaque ids and titles that never meet are more often spelled differently than all wrong.
        if not shared or (not self._matched and not shared & ~(_OPAQUE | _TITLE)):
            warning = (
                f"{system}: no result matches a relevant gold paper, so its scores are 0. Its "
                f"results have {_named(in_pool)}{self._examples.get('pool', '')}, and the gold has "
                f"{_named(in_gold)}{self._examples.get('gold', '')}. {remedy}"
            )
            return [Serious(warning)]
        apart = (_MIXES & shared) == 0
        found = []
        if (gold := self._gold * apart).any():
            only_titles = in_a_spec and _any_of(gold) == _TITLE
            advice = bare_ids + _NO_LOOK_UP + left_out if only_titles else remedy
            found.append(
                f"{system}: {gold.sum():,} of {self._gold.sum():,} relevant gold papers cannot be "
                f"matched and count as missed: they have {_named(_any_of(gold))}, and its results "
                f"have {_named(in_pool)}. {advice}"
            )
        # Results with no identifier at all are reported with the cleaning.
        if (pooled := self._pooled * apart * ((_MIXES & ~_TITLE) > 0)).any():
            found.append(
                f"{system}: {pooled.sum():,} of {self._pooled.sum():,} results cannot be matched "
                f"and count as not relevant: they have {_named(_any_of(pooled))}, and the gold has "
                f"{_named(in_gold)}. {remedy}"
            )
        return [*map(Serious, found)]

    def _keep_example(self, side: str, papers: pa.Table) -> None:
        if not self._has_bare_numbers and has_column(papers, "doc_id"):
            ids = papers["doc_id"].drop_null()[:1000].cast(pa.string())
            self._has_bare_numbers = pc.any(pc.utf8_is_digit(ids)).as_py()
        for kind in KINDS:
            if side not in self._examples and (held := present(papers, kind)).any():
                self._examples[side] = f" (such as '{papers[kind][int(held.argmax())].as_py()}')"


def _evidence(papers: pa.Table) -> Ints:
    return kinds_held(papers) | present(papers, "title").astype(np.int16) * _TITLE


def _any_of(counts: Ints) -> int:
    return int(np.bitwise_or.reduce(_MIXES[counts > 0]))


def _named(evidence: int) -> str:
    names = [name for bit, name in enumerate(_NAMES) if evidence >> bit & 1]
    return in_prose(names) if names else "no identifier or title"
