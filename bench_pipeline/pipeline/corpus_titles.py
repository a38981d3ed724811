"""Titles for gold that is only a list of ids, so that a reader can tell what was missed."""

import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.arrays import whole, with_columns
from bench_pipeline.errors import InputError
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.scoring.relevance import relevant_rows
from bench_pipeline.systems.registry import searches_corpus


def with_corpus_titles(run: StageRun, gold: pa.Table) -> pa.Table:
    """Call it after matching, which these titles must not change."""
    place = run.spec.corpus
    if not (place and relevant_rows(gold, run.spec.min_grade)["title"].null_count):
        return gold
    # Otherwise the corpus may not be on this machine, and titles are not worth a download.
    if not any(searches_corpus(settings.kind) for settings in run.systems.values()):
        return gold
    from bench_pipeline.formats.corpus import read_corpus
    from bench_pipeline.sources import local_paths

    try:
        paths = local_paths(place, "corpus", run.project)
        corpus = read_corpus(paths, ReadOptions.of(place))
    except InputError as error:
        run.warn(f"Gold papers are shown without the corpus's titles. {error}")
        return gold
    titled = corpus.papers.select([*KINDS, "title"]).filter(pc.field("title").is_valid())
    titles = (
        titled["title"].take(pc.index_in(gold[kind], whole(titled[kind]), skip_nulls=True))
        for kind in KINDS
    )
    return with_columns(gold, title=pc.coalesce(gold["title"], *titles))
