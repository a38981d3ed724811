"""Percentile bootstrap intervals for many means at once.

A resample is a row of counts: how often each topic was drawn. Its sums, for every sample of that
size, are then one matrix product. Drawing costs far more than the product, so with enough topics
each row of counts is dealt to the topics in several random orders. Every deal is a true resample,
and two deals of one row are all but independent.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bench_pipeline.arrays import Floats
from bench_pipeline.threads import THREADS, in_parallel, one_blas_thread

RESAMPLES = 50_000
SEED = 0

_CELLS_A_BLOCK = 2_000_000
_CELLS_A_BATCH = 20_000_000
_DECIMALS = 9


def percentile_intervals(samples: Sequence[Floats], level: float) -> list[tuple[float, float]]:
    """An interval for each sample's mean. It depends on that sample's values and nothing else."""
    by_size: dict[int, list[int]] = defaultdict(list)
    intervals = {}
    for number, sample in enumerate(samples):
        if (sample == sample[0]).all():
            intervals[number] = _ends(sample[:1], level)
        else:
            by_size[len(sample)].append(number)
    batches = []
    for size, numbers in by_size.items():
        fitting = max(1, _CELLS_A_BATCH // max(size * _deals(size), RESAMPLES))
        at_once = min(fitting, math.ceil(len(samples) / THREADS))
        batches += [numbers[start : start + at_once] for start in range(0, len(numbers), at_once)]

    def resample(batch: list[int]) -> None:
        means = resampled_means(np.array([samples[number] for number in batch]))
        intervals.update(zip(batch, (_ends(row, level) for row in means), strict=True))

    with one_blas_thread():
        in_parallel(resample, sorted(batches, key=len, reverse=True))
    return [intervals[number] for number in range(len(samples))]


def resampled_means(samples: Floats, seed: int = SEED) -> Floats:
    """For each row of `samples`, the means of its resamples."""
    size = samples.shape[1]
    random = np.random.default_rng(seed)
    whole, unit = _as_whole_numbers(np.sort(samples))
    deals = _deals(size)
    orders = np.array([random.permutation(size) for _ in range(deals)])
    dealt = whole.take(orders, axis=1).reshape(-1, size)
    draws = RESAMPLES // deals
    sums = np.empty((len(dealt), draws))
    step = max(128, _CELLS_A_BLOCK // size)
    for start in range(0, draws, step):
        counts = _draw_counts(random, min(step, draws - start), size)
        sums[:, start : start + step] = dealt @ counts.T
    means = sums.reshape(len(samples), RESAMPLES)
    means *= unit / size
    return means


def _deals(size: int) -> int:
    return 50 if size >= 1000 else 20 if size >= 100 else 1


def _as_whole_numbers(samples: Floats) -> tuple[Floats, Floats]:
    """Scale so that every sum is exact, and so the same whichever threads or CPU add it up."""
    largest = np.abs(samples).max(axis=1, keepdims=True)
    unit = np.ldexp(1.0, np.frexp(largest)[1] + samples.shape[1].bit_length() - 53)
    return np.rint(samples / unit), unit


def _draw_counts(random: "np.random.Generator", rows: int, size: int) -> Floats:
    counts = np.empty((rows, size))
    step = max(1, 32_768 // size)  # Few enough to count within the CPU's cache.
    for start in range(0, rows, step):
        part = counts[start : start + step]
        drawn = random.integers(size, size=part.shape)
        drawn += np.arange(0, part.size, size)[:, None]
        part[:] = np.bincount(drawn.ravel(), minlength=part.size).reshape(part.shape)
    return counts


def _ends(means: Floats, level: float) -> tuple[float, float]:
    tail = (1 - level) / 2
    ends = np.interp([tail, 1 - tail], np.linspace(0, 1, len(means)), np.sort(means))
    # Rounded, so that scaling cannot move an end that is truly 0 off it and so make a lead.
    low, high = (round(end, _DECIMALS) + 0.0 for end in ends.tolist())
    return low, high
