"""Two records side by side, as a person needs them to say whether they are one paper."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from rapidfuzz import fuzz

from bench_pipeline.arrays import Ints
from bench_pipeline.identity.columns import column
from bench_pipeline.identity.folded_titles import fold_title
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.identity.record_keys import MERGED_GOLD, record_keys
from bench_pipeline.wording import plain

DOUBTFUL_MATCH, NEAR_MISS = "doubtful_match", "near_miss"
TWO_PMIDS = "The titles are nearly or quite the same, but the PMIDs differ."
UNLIKE_TITLES = "but the titles are unlike."

_SHOWN = {
    "title": (pa.string(), "title"),
    "year": (pa.int32(), "year of publication"),
    "first_author": (pa.string(), "first author, where a file gave one"),
    "journal": (pa.string(), "journal, where a file gave one"),
    "identifiers": (pa.string(), "identifiers, as `kind:value`"),
}
SIDE_BY_SIDE = [f"{side}_{name}" for name in _SHOWN for side in ("gold", "other")]
PAIR_COLUMNS = [
    column(
        "system", pa.string(), "The system that returned the other record; null within the gold"
    ),
    column("topic", pa.string(), "The topic's id", required=True),
    column("kind", pa.string(), "`doubtful_match`, `near_miss` or `merged_gold`", required=True),
    column("reason", pa.string(), "Why the pair is listed", required=True),
    column("one_paper", pa.bool_(), "Whether the scores count the two as one", required=True),
    column("answer", pa.string(), "The user's `yes` or `no`; null if there is none yet"),
    column("similarity", pa.float64(), "Of the folded titles, from 0 to 1"),
    column("position", pa.int32(), "The other record's place in the pool"),
    column(
        "gold_key",
        pa.string(),
        "The `gold_id`, or within the gold the key of the first row",
        required=True,
    ),
    column("other_key", pa.string(), "The other record's identifier and a hash", required=True),
    *(
        column(f"{side}_{name}", kind, f"{whose} {meaning}")
        for name, (kind, meaning) in _SHOWN.items()
        for side, whose in (("gold", "The gold paper's"), ("other", "The other record's"))
    ),
]
PAIR_SCHEMA = pa.schema(PAIR_COLUMNS)
NOUNS = {
    DOUBTFUL_MATCH: ("doubtful match", "doubtful matches"),
    NEAR_MISS: ("near miss", "near misses"),
    MERGED_GOLD: ("merged gold row", "merged gold rows"),
}
_LONGEST_QUOTED = 80


def side_by_side(
    gold: pa.Table, gold_rows: Ints, others: pa.Table, rows: Ints, **columns: Sequence[Any]
) -> pa.Table:
    """Rows of `PAIR_SCHEMA`. `columns` has those that the records themselves do not give."""
    if not len(rows):
        return PAIR_SCHEMA.empty_table()
    gold, others = gold.take(gold_rows), others.take(rows)
    pairs = []
    for place, (ours, theirs, key) in enumerate(
        zip(gold.to_pylist(), others.to_pylist(), record_keys(others), strict=True)
    ):
        pair = {name: theirs.get(name) for name in ("system", "topic", "position")}
        pair |= {"gold_key": ours.get("gold_id"), "other_key": key}
        pair |= _shown("gold", ours) | _shown("other", theirs)
        if ours.get("title") and theirs.get("title"):
            folded = fold_title(ours["title"]), fold_title(theirs["title"])
            pair["similarity"] = round(fuzz.ratio(*folded) / 100, 3)
        pairs.append(pair | {name: values[place] for name, values in columns.items()})
    return pa.Table.from_pylist(pairs, PAIR_SCHEMA)


def concat_pairs(tables: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([PAIR_SCHEMA.empty_table(), *(t.cast(PAIR_SCHEMA) for t in tables)])


def open_pairs(pairs: pa.Table) -> list[dict[str, Any]]:
    """Each pair that has no answer, once, with the names of all its systems under `system`."""
    found: dict[tuple[str, ...], dict[str, Any]] = {}
    for pair in pairs.filter(pairs["answer"].is_null()).to_pylist():
        key = tuple(pair[name] for name in ("kind", "topic", "gold_key", "other_key"))
        if (known := found.setdefault(key, pair | {"system": []})) and pair["system"]:
            known["system"] = list(dict.fromkeys([*known["system"], pair["system"]]))
    return list(found.values())


def has_only_plain_merges(pairs: pa.Table) -> bool:
    """Whether all that is open are gold rows with nothing against their being one paper."""
    return all(
        pair["kind"] == MERGED_GOLD and not pair["reason"].endswith(UNLIKE_TITLES)
        for pair in open_pairs(pairs)
        if pair["reason"] != TWO_PMIDS
    )


def review_warnings(pairs: pa.Table, remedy: str, quoting: bool = False) -> Iterator[str]:
    """Two PMIDs are nearly always two papers, so such a near miss is listed and not warned of."""
    waiting = [pair for pair in open_pairs(pairs) if pair["reason"] != TWO_PMIDS]
    if not waiting:
        return
    counts = [
        f"{count:,} {nouns[count > 1]}"
        for kind, nouns in NOUNS.items()
        if (count := sum(pair["kind"] == kind for pair in waiting))
    ]
    example = ""
    if quoting:
        first = min(waiting, key=lambda pair: list(NOUNS).index(pair["kind"]))
        one, other = _named(first, "gold"), _named(first, "other")
        outcome = "one paper" if first["one_paper"] else "two papers"
        example = f" For example, {one} and {other} count as {outcome}."
    yield f"To review: {', '.join(counts)}.{example} {remedy}"


def _named(pair: dict[str, Any], side: str) -> str:
    text = plain(pair[f"{side}_title"] or pair[f"{side}_key"])
    return f"'{text}'" if len(text) <= _LONGEST_QUOTED else f"'{text[: _LONGEST_QUOTED - 3]}...'"


def _shown(side: str, record: dict[str, Any]) -> dict[str, Any]:
    ids = [f"{kind}:{record[kind]}" for kind in KINDS if record.get(kind)]
    own = record | {
        "year": record.get("published") and record["published"].year,
        "identifiers": " ".join([*ids, *(record.get("other_ids") or ())]) or None,
    }
    return {f"{side}_{name}": own.get(name) for name in _SHOWN}
