"""Signs that duplicates are left among the records of several systems."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from bench_pipeline.arrays import encoded
from bench_pipeline.identity.columns import kinds_held, present
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.scoring.databases.overlap import Overlap
from bench_pipeline.wording import counted, listing

_TOO_HIGH = "The counts after de-duplication and “only here” may be too high."


def duplicates_left(overlap: Overlap) -> Iterator[str]:
    records = overlap.records
    # A bit for each kind of identifier, and one for the title.
    held = kinds_held(records) | present(records, "title").astype(np.int16) << len(KINDS)
    forms = [np.unique(held[overlap.system == at]) for at in range(len(overlap.systems))]
    apart = [
        f"{overlap.systems[one]} and {overlap.systems[other]}"
        for one, other in combinations(np.flatnonzero(list(map(len, forms))).tolist(), 2)
        if not np.bitwise_and.outer(forms[one], forms[other]).any()
    ]
    if apart:
        yield (
            f"The records of {listing(apart)} have neither titles nor a kind of identifier in "
            f"common, so they cannot be compared. {_TOO_HIGH} Export them with their titles."
        )
    credited = np.flatnonzero(present(records, "gold_id"))
    if len(credited):
        gold, firsts = encoded(*(records[name].take(credited) for name in ("topic", "gold_id")))
        paper = overlap.first[credited]
        split = credited[firsts[np.unique(gold[paper != paper[firsts][gold]])]]
        if len(split):
            yield (
                f"Duplicates remain of {counted(len(split), 'gold paper')}, such as "
                f"{records['gold_id'][int(split[0])].as_py()}: only the gold shows that the "
                f"systems' records are one paper. {_TOO_HIGH} Export them with their DOIs or PMIDs."
            )
