"""The sheet of papers to judge. Once it is filled in, it is a file of judgments."""

from collections.abc import Sequence

import pyarrow as pa

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.pipeline.judging.cells import identifier_cells, year_of
from bench_pipeline.pipeline.judging.queue import Item
from bench_pipeline.report.paper_links import link_to
from bench_pipeline.report.tables.sheets import Sheet

_COLUMNS = ("topic", "question", "grade", "assessor", "title", "year", "abstract", "url")


def judging_sheet(spec: Benchmark, items: Sequence[Item], assessor: str | None) -> Sheet:
    rows = [
        {
            "topic": item.topic,
            "question": item.question,
            "assessor": assessor,
            "title": item.title,
            "year": year_of(item),
            "abstract": item.abstract,
            "url": link_to(spec, item.paper._asdict()),
            **identifier_cells(item, spec.gold.ids),
        }
        for item in items
    ]
    schema = pa.schema([(name, pa.string()) for name in (*_COLUMNS, *KINDS, "other_ids")])
    answers = {"grade": [str(grade) for grade in sorted(spec.judging.grades)]}
    answers |= {} if assessor else {"assessor": []}
    return Sheet("Papers to judge", pa.Table.from_pylist(rows, schema), answers)
