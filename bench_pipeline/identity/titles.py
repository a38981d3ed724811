"""When two titles are the same: equal after NFKC, lower case, and less punctuation and spacing."""

import unicodedata
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bench_pipeline.arrays import Ints, flags, numbered, whole

# What Unicode calls punctuation and Python white space, within ASCII. $+<=>^`|~ are symbols.
_ASCII_PUNCTUATION = r"""[!"#%&'()*,\-./:;?@\[\\\]_{}]+"""
_ASCII_ODD_SPACING = r"[\t-\r\x1c- ]{2,}|[\t-\r\x1c-\x1f]"
_TITLES_IN_CACHE = 2048
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "ß": "ss"})
"""For the letters that Unicode does not split into a letter and an accent."""


class _WithoutPunctuation(dict[int, int | None]):
    """A table for `str.translate`, which is filled in as characters are met."""

    def __missing__(self, point: int) -> int | None:
        self[point] = None if unicodedata.category(chr(point))[0] == "P" else point
        return self[point]


_WITHOUT_PUNCTUATION = _WithoutPunctuation()


def normalise_title(title: str) -> str:
    lowered = unicodedata.normalize("NFKC", title).lower()
    return " ".join(lowered.translate(_WITHOUT_PUNCTUATION).split())


def normalise_titles(titles: pa.Array | pa.ChunkedArray) -> pa.Array:
    """`normalise_title` over a column; null where nothing is left."""
    titles = whole(titles).cast(pa.string())
    normal = pc.replace_substring_regex(pc.ascii_lower(titles), _ASCII_PUNCTUATION, "")
    normal = pc.ascii_trim(pc.replace_substring_regex(normal, _ASCII_ODD_SPACING, " "), " ")
    # Beyond ASCII, Arrow's Unicode version and lower case (of İ, or a final Σ) are not Python's.
    wide = pc.invert(pc.string_is_ascii(titles).fill_null(True))
    if flags(wide).any():
        numbers, distinct = numbered(titles.filter(wide))
        exact = pa.array(map(normalise_title, distinct.to_pylist()), pa.string())
        normal = pc.replace_with_mask(normal, wide, exact.take(numbers))
    return pc.if_else(pc.equal(normal, ""), None, normal)


def title_checksums(titles: pa.Array) -> Ints:
    """16 bits that are equal for titles that are the same, at a small part of normalising's cost.

    They sum a title's ASCII letters and digits, without case or accents, which neither normalising
    nor folding changes. Only titles whose checksums meet need to be normalised and compared.
    """
    if not len(titles) or not titles.buffers()[2]:
        return np.zeros(len(titles), dtype=np.int32)
    content = np.frombuffer(titles.buffers()[2], dtype=np.uint8)
    offsets = np.frombuffer(titles.buffers()[1], np.int32, len(titles) + 1, titles.offset * 4)
    sums, wide = np.zeros((2, len(titles)), dtype=np.uint8), []
    for start in range(0, len(titles), _TITLES_IN_CACHE):
        edges = offsets[start : start + _TITLES_IN_CACHE + 1]
        part = content[edges[0] : edges[-1]]
        _sum_ascii(part, edges - edges[0], sums[:, start : start + _TITLES_IN_CACHE])
        wide.append(np.flatnonzero(part >= 0x80) + edges[0])
    _add_the_rest(content, np.concatenate(wide), offsets, sums)
    checksums: Ints = sums[0].astype(np.int32) << 8 | sums[1]
    return checksums


def _sum_ascii(content: NDArray[np.uint8], edges: Ints, sums: NDArray[np.uint8]) -> None:
    folded = content | 32
    folded *= ((folded - ord("a") < 26) | (content - ord("0") < 10)).view(np.uint8)
    filled = np.flatnonzero(edges[1:] > edges[:-1])
    sums[0, filled] = np.add.reduceat(folded, edges[filled], dtype=np.uint8)
    folded *= folded + folded + 1
    sums[1, filled] = np.add.reduceat(folded, edges[filled], dtype=np.uint8)


def _add_the_rest(
    content: NDArray[np.uint8], places: Ints, edges: Ints, sums: NDArray[np.uint8]
) -> None:
    """The letters and digits that hide in other characters, such as é, ﬁ and ²."""
    if not len(places):
        return
    wide = content[places]
    points = np.frombuffer(wide.tobytes().decode().encode("utf-32-le"), dtype="<u4")
    distinct, which = np.unique(points, return_inverse=True)
    weights = np.array([_weights(point) for point in distinct.tolist()], dtype=np.uint8)[which]
    rows = np.searchsorted(edges, places[wide >= 0xC0], side="right") - 1
    np.add.at(sums[0], rows, weights[:, 0])
    np.add.at(sums[1], rows, weights[:, 1])


@cache
def _weights(point: int) -> tuple[int, int]:
    parts = unicodedata.normalize("NFKD", chr(point)).lower().translate(PLAIN_LETTERS)
    codes = [ord(part) for part in parts if part.isascii() and part.isalnum()]
    return sum(codes) % 256, sum(code * (2 * code + 1) for code in codes) % 256
