"""What this run cannot show: every stage's warnings, and what only the whole run reveals."""

from collections import Counter
from collections.abc import Iterator

from bench_pipeline.report.page.document import Block, Bullets, Folded
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.scoring.comparisons import FEWEST_TOPICS, MIN_TOPICS_FOR_LEAD
from bench_pipeline.wording import counted, listing

_MOST_UNFOLDED = 20


def limitations(run: StoredRun) -> Iterator[Block]:
    items = [*_of_the_topics(run), *_of_the_gold(run), *_of_the_systems(run), *run.warnings]
    # A warning about one system starts with its name; these go last, system by system.
    places = {system: place for place, system in enumerate(run.systems)}
    items.sort(key=lambda text: places.get(text.partition(":")[0], -1))
    if items:
        yield Bullets(items[:_MOST_UNFOLDED])
    if rest := items[_MOST_UNFOLDED:]:
        yield Folded(f"{len(rest):,} more", [Bullets(rest)])


def _of_the_topics(run: StoredRun) -> Iterator[str]:
    topics = len(run.relevant_gold["topic"].unique() if run.spec.has_gold else run.topics)
    basis = f"The figures rest on {counted(topics, 'topic')}."
    if topics < FEWEST_TOPICS:
        yield (
            f"{basis} That is too few for an interval: they describe this run, and say little of "
            "other searches."
        )
    elif topics < MIN_TOPICS_FOR_LEAD:
        yield (
            f"{basis} With fewer than {MIN_TOPICS_FOR_LEAD}, intervals tend to be too narrow, so "
            "no lead is claimed."
        )
    # The stage has warned of this, but a copy that withholds the gold withholds its warnings.
    if not run.shows_gold and (sample := run.spec.sample):
        yield f"The topics are a sample of the benchmark's, drawn with seed {sample.seed}."


def _of_the_gold(run: StoredRun) -> Iterator[str]:
    gold = run.relevant_gold
    states, papers = Counter(gold["resolution"].to_pylist()), counted(len(gold), "relevant paper")
    if not run.spec.resolve:
        yield "Identifiers were not looked up, so papers match only on what the files give."
    else:
        if count := states["not_asked"]:
            yield (
                f"Of {papers}, {count:,} could not be looked up, because there was no usable "
                "identifier or no answer. Such a paper matches only on what the gold gives."
            )
        # The stage has warned of these, too.
        if not run.shows_gold and (count := states["unknown"]):
            yield f"No look-up service knows {count:,} of {papers}."
    if seeds := gold["seed"].to_pylist().count(True):
        yield f"Seed papers, used to write the queries, inflate recall: {seeds:,} of {papers}."
    yield "A result that the gold does not list counts as not relevant, though it may be."


def _of_the_systems(run: StoredRun) -> Iterator[str]:
    counts = run.table("gold_counts").group_by("system", use_threads=False)
    probed = counts.aggregate([("indexed", "count")]).to_pylist()
    unknown = [row["system"] for row in probed if not row["indexed_count"]]
    if unprobed := [name for name in unknown if name not in run.exports]:
        yield (
            f"Coverage was not probed for {listing(unprobed)}, so a paper that is not indexed "
            "cannot be told from one that is ranked poorly."
        )
    if run.exports:
        yield (
            f"The records of {listing(run.exports)} come from an export. It does not show whether "
            "a missed paper is absent from the database, or was there and the search missed it."
        )
    files = [name for name, settings in run.systems.items() if settings["kind"] == "file"]
    if replayed := [name for name in files if name not in run.exports]:
        yield f"The results of {listing(replayed)} come from a file, not from a live search."
