"""Whether the grades on offer, those given and the gold's are on one scale."""

from collections.abc import Collection, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.wording import Serious, counted, in_prose


def scale_warnings(offered: Collection[int], gold: pa.Table, judgments: pa.Table) -> Iterator[str]:
    """Graded measures take a grade as written, so a slip such as 10 for 1 moves them a lot."""
    in_gold = gold["grade"].unique().drop_null().to_pylist()
    known = pa.array(sorted({*offered, *in_gold}), pa.float64())
    if len(odd := judgments.filter(pc.invert(pc.is_in(judgments["grade"], known)))):
        scale = in_prose([str(grade) for grade in sorted(offered)])
        yield Serious(
            f"`judging.grades` offers {scale}, but {odd['origin'][0]} has the grade "
            f"{odd['grade'][0].as_py():g}, which counts as written ({counted(len(odd), 'row')} "
            "off the scale). Correct it, or add it to `judging.grades`."
        )
    highest = max([*offered, *judgments["grade"].to_pylist()])
    if (best := max(in_gold, default=highest)) > highest:
        yield (
            f"The gold's grades go up to {best:g}, but `judging.grades` only to {max(offered)}, so "
            "in nDCG a judged paper counts for less than the gold's best. List the gold's scale "
            "in the spec, as in `judging: {grades: {0: none, 1: partly, 2: fully}}`."
        )
