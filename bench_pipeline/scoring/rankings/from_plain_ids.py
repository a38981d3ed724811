"""The short way from a run to a judged ranking, where each row is one id of one kind.

There a paper is its id, so cleaning and matching come down to equal texts. Hashes pick out the
few rows that may be gold or repeats, and only those are compared, exactly.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bench_pipeline.arrays import Ints, paired, take, text_bytes, to_numpy
from bench_pipeline.scoring.rankings.judged import JudgedRanking, Judgments
from bench_pipeline.scoring.rankings.tie_breaking import IdRows
from bench_pipeline.threads import in_parallel, slices

Hashes = NDArray[np.uint32]

_HASHED_BYTES = 32
_OWN_BYTES = (np.tri(_HASHED_BYTES + 1, _HASHED_BYTES, -1, np.uint8)[:, ::-1] * 255).view("<u8")
"""For an id of each size, a mask that clears what stands before it."""
_MIXER = 0x9E3779B97F4A7C15


@dataclass(frozen=True)
class PlainGold:
    rows: IdRows
    """With no id twice in a topic."""
    judgments: Judgments
    """The same topics and rows, in the same order."""

    @cached_property
    def hashes(self) -> Hashes:
        return _hashes(self.rows, np.arange(len(self.rows.topics)))


def judge_ids(
    gold: PlainGold,
    system: str,
    run: IdRows,
    ranked: Ints | None,
    lengths: Ints,
    ignore_identical_ids: bool = False,
) -> tuple[JudgedRanking, int, int]:
    """The judged ranking, how many repeats were dropped, and how many hits have their topic's id.

    `ranked` is the rows to score, or None for all as they stand; `lengths` counts them by topic.
    """
    known = len(gold.rows.topics)
    numbers = to_numpy(pc.index_in(run.topics, gold.rows.topics), null=-1).astype(np.int64)
    numbers[numbers < 0] = known + np.flatnonzero(numbers < 0)
    names = run.topics.cast(run.ids.type)
    of_own_ids = (_mixed(numbers.astype(np.uint64) * _MIXER, names) >> 32).astype(np.uint32)
    rows = _notable_rows(_hashes(run, numbers), np.concatenate([gold.hashes, of_own_ids]))
    ids = pa.concat_arrays([names, *gold.rows.ids.chunks, take(run.ids, rows)]).dictionary_encode()
    ends = np.cumsum([len(names), len(gold.rows.topic)])
    own_ids, gold_ids, run_ids = np.split(to_numpy(ids.indices), ends)

    place, by_place = _places(rows, ranked, len(run.topic))
    topic = run.topic[rows[by_place]]
    papers = (numbers[topic] << 32) | run_ids[by_place]
    distinct, first = np.unique(papers, return_index=True)
    repeat = np.ones(len(papers), np.bool_)
    repeat[first] = False
    own = run_ids[by_place] == own_ids[topic]
    ignored = own & ignore_identical_ids
    dropped = repeat | ignored

    kept = lengths - np.bincount(topic[dropped], minlength=len(numbers))
    position = (place + 1 - np.cumsum(dropped) - (np.cumsum(kept) - kept)[topic]) * ~ignored
    wanted = (gold.judgments.topic << 32) | gold_ids
    at = np.searchsorted(distinct, wanted)
    found = np.append(distinct, -1)[at] == wanted
    length = np.zeros(known, np.int64)
    length[numbers[numbers < known]] = kept[numbers < known]
    ranking = JudgedRanking(system, np.append(position[first], 0)[at] * found, length)
    scored = numbers[topic] < known
    return ranking, int((scored & repeat & ~ignored).sum()), int((scored & own).sum())


def has_repeats(rows: IdRows) -> bool:
    """Whether a topic has an id twice."""
    ids = rows.ids.combine_chunks().dictionary_encode()
    return not np.diff(np.sort(paired(rows.topic, to_numpy(ids.indices)))).all()


def list_lengths(run: IdRows, ranked: Ints | None) -> Ints:
    """The rows of each topic. `ranked` is what `ranked_rows` gave."""
    if ranked is None:
        return np.diff(run.topic.searchsorted(np.arange(len(run.topics) + 1, dtype=np.int32)))
    sizes = np.zeros(len(run.topics), np.int64)
    for part in slices(len(run.topic)):
        sizes += np.bincount(run.topic[part], minlength=len(sizes))
    return sizes


def _places(rows: Ints, ranked: Ints | None, total: int) -> tuple[Ints, Ints]:
    """Where some rows stand among all the ranked rows, ascending, and which stands at each."""
    if ranked is None:
        return rows, np.arange(len(rows))
    chosen = np.zeros(total, np.bool_)
    chosen[rows] = True
    place = np.flatnonzero(chosen.take(ranked))
    return place, np.searchsorted(rows, ranked[place])


def _notable_rows(hashes: Hashes, gold: Hashes) -> Ints:
    """Every row that is gold or has a twin, and a few that only seem so."""
    ordered = np.sort(hashes)
    wanted = np.concatenate([gold, ordered[1:][ordered[1:] == ordered[:-1]]])
    spare_bits = 32 - min(26, len(wanted).bit_length() + 6)
    sieve = np.zeros(1 << 32 - spare_bits, np.bool_)
    sieve[wanted >> spare_bits] = True

    def sift(part: slice) -> Ints:
        rows: Ints = np.flatnonzero(sieve.take(hashes[part] >> spare_bits)) + part.start
        return rows

    return np.concatenate(in_parallel(sift, slices(len(hashes))))


def _hashes(rows: IdRows, topic_numbers: Ints) -> Hashes:
    hashes = np.empty(len(rows.topic), np.uint32)
    seeds = topic_numbers.astype(np.uint64) * _MIXER
    starts = np.cumsum([0, *map(len, rows.ids.chunks)])

    def fill(chunk: int) -> None:
        part = slice(starts[chunk], starts[chunk + 1])
        hashes[part] = _mixed(seeds.take(rows.topic[part]), rows.ids.chunk(chunk)) >> 32

    in_parallel(fill, range(rows.ids.num_chunks))
    return hashes


def _mixed(hashes: NDArray[np.uint64], ids: pa.Array) -> NDArray[np.uint64]:
    """Mix in each id's last bytes, eight at a time."""
    offsets, text = text_bytes(ids)
    sizes = np.diff(offsets).clip(max=_HASHED_BYTES)
    width = 8 * max(1, math.ceil(sizes.max(initial=0) / 8))
    # For each place in the text, the bytes before it, as one value that is copied whole.
    tails = np.ndarray(len(text) + 1, f"V{width}", bytes(width) + text, strides=(1,))
    words = tails[offsets[1:]].view("<u8").reshape(len(ids), width // 8)
    words &= _OWN_BYTES[:, -width // 8 :].take(sizes, axis=0)
    words ^= words >> 29
    for back, word in enumerate(words.T[::-1], 1):
        hashes += word * pow(_MIXER, back, 2**64)
    return hashes
