"""What a reader must know before quoting an evaluation's numbers."""

from collections.abc import Iterator

import numpy as np

from bench_pipeline.arrays import Flags
from bench_pipeline.scoring.evaluation import Evaluation, unknown
from bench_pipeline.scoring.measures.formulas import View
from bench_pipeline.scoring.rankings.judged import Judgments
from bench_pipeline.wording import counted, listing


def some_topics(gold: Judgments, chosen: Flags) -> str:
    names = [gold.topics[number] for number in np.flatnonzero(chosen).tolist()]
    return f"{len(names):,} of {counted(len(gold.topics), 'topic')} ({listing(names)})"


def caveats(evaluation: Evaluation) -> list[str]:
    found = []
    for view in evaluation.views[:1]:
        if len(view.gold.topic) and (empty := view.wanted == 0).any():
            scored = view.convention.scores_topics_without_gold
            treatment = "Scored 0" if scored else "Left out of the means"
            if scored and view.gain[empty[view.gold.topic]].any():
                treatment += ", on all but nDCG,"
            found.append(
                f"{treatment} for having no relevant gold: {some_topics(view.gold, empty)}."
            )
    for view in evaluation.views:
        found += [f"{view.ranking.system}: {caveat}" for caveat in _of_system(view)]
        if invalid := view.ranking.invalid_citations:
            found.append(f"{view.ranking.system}: {invalid}")
    return found


def _of_system(view: View) -> Iterator[str]:
    ranking = view.ranking
    if ranking.incomplete:
        yield (
            f"incomplete. Requests failed for {some_topics(view.gold, ~ranking.answered_topics)}, "
            "which are left out of its means."
        )
    if ranking.probes is None:
        return
    if papers := int(ranking.contradicted_probes.sum()):
        yield (
            f"returned {counted(papers, 'gold paper')} that its probe did not find, "
            "counted as indexed."
        )
    if papers := int(unknown(view).sum()):
        yield (
            f"coverage is unknown for {papers:,} of {int(view.relevant.sum()):,} gold papers. "
            "They count only on the basis `all`, and Coverage is a lower bound."
        )
