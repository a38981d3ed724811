"""The finding's sentences on suspect replies and truncated sets."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import pyarrow.compute as pc

from bench_pipeline.pipeline.monitoring.reply_checks import suspect_counts
from bench_pipeline.pipeline.strategies.scoring import set_sizes, translation_fits
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.strategies.tree import inexact_translation
from bench_pipeline.wording import counted

_SIGNS = {
    "empty_lists": "came back empty",
    "overlapping_pages": "had overlapping pages",
    "hits_without_ids": "had hits without an identifier",
    "early_ends": "ended early",
    "nothing_indexed": "all found nothing",
}


def doubt_sentences(run: StoredRun) -> Iterator[str]:
    signs = defaultdict(list)
    for (system, reason), count in suspect_counts(run.partition).items():
        noun = "probe" if reason == "nothing_indexed" else "list"
        signs[system].append(f"{counted(count, noun)} {_SIGNS[reason]}")
    for system, found in signs.items():
        yield f"Some replies of {system} are suspect: {', and '.join(found)}."
    if signs:
        yield (
            "The scores of such a system, and any lead over it, may show a fault rather than the "
            "quality of its search."
        )
    for system, fit in translation_fits(run.partition).items():
        yield f"For {system}, {inexact_translation(fit)}"
    for system, topics in truncated_sets(run).items():
        yield (
            f"The set of {system} is truncated in {counted(topics, 'topic')}, so its recall is "
            "only a lower bound, and its precision is that of the part fetched."
        )


def truncated_sets(run: StoredRun) -> Counter[str]:
    """For each unranked system, the topics in which it had more than was fetched."""
    searches = run.partition.read("searches", ["system", "topic", "ranked", "stopped"])
    cut = searches.filter(~pc.field("ranked") & (pc.field("stopped") != "exhausted"))
    pairs = dict.fromkeys(zip(cut["system"].to_pylist(), cut["topic"].to_pylist(), strict=True))
    whole = {(row["system"], row["topic"]) for row in set_sizes(run.partition).to_pylist()}
    return Counter(system for system, topic in pairs if (system, topic) not in whole)
