"""Which grades count as relevant."""

import math

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bench_pipeline.errors import InputError

MIN_GRADE = 1.0
ANY_GRADE = math.ulp(0)
"""The lowest that a spec's `min_grade` can be. Stages that send requests go by this, so that a
change of `min_grade` sends none."""


def is_relevant(
    grades: NDArray[np.float64] | pa.Array | pa.ChunkedArray, min_grade: float
) -> NDArray[np.bool_]:
    """A missing grade is not relevant."""
    return np.asarray(grades, np.float64) >= min_grade


def relevant_rows(table: pa.Table, min_grade: float) -> pa.Table:
    return table.filter(is_relevant(table["grade"], min_grade))


def check_min_grade(grades: NDArray[np.float64] | pa.ChunkedArray, min_grade: float) -> None:
    """For a spec that sets it."""
    if len(grades) and min_grade != MIN_GRADE and not is_relevant(grades, min_grade).any():
        raise InputError(
            f"`min_grade` is {min_grade:g}, and the gold's highest grade is {np.max(grades):g}, so "
            "no paper is relevant. Lower it."
        )
