"""The finding, in a few sentences. It claims a lead only where `shows_lead` allows one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bench_pipeline.report.gold_status import (
    FOUND,
    STATUS_LABELS,
    found_beyond_headline,
    found_within,
    headline_cutoff,
    shown_counts,
)
from bench_pipeline.report.judging.sentences import judging_finding, without_gold
from bench_pipeline.report.sections.databases import databases_finding, each_database
from bench_pipeline.report.sections.doubts import doubt_sentences, truncated_sets
from bench_pipeline.report.sections.strategies import versions_finding
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.comparisons import is_ahead, p_text, percent, rounded_topics
from bench_pipeline.report.tables.databases import overall_totals
from bench_pipeline.report.tables.sweeps import sweep_sentences
from bench_pipeline.scoring.comparisons import FEWEST_TOPICS, MIN_TOPICS_FOR_LEAD, shows_lead
from bench_pipeline.scoring.measures.names import Measure, parse_measure
from bench_pipeline.scoring.series import Row, key_of
from bench_pipeline.wording import counted, in_prose

_IN_LAY_WORDS = {
    "nDCG": "is 1 when the most relevant papers all come first, and 0 when none is found",
    "RR": "is 1 when a relevant paper comes first, 0.5 when the first one comes second, and so on",
    "AP": "is 1 when all the relevant papers come first, and 0 when none is found",
    "P": "is the share of the results read that are relevant",
    "SetP": "is the share of all the results that are relevant",
    "Success": "is the share of topics where at least one relevant paper is found",
    "StudyR": "is the share of the studies of which at least one paper is found",
    "ReadTo": "is how many records must be read to find that share of the papers; fewer is better",
    "NNR": "is how many records must be read for each relevant one; fewer is better",
}


def finding(run: StoredRun) -> list[str]:
    paragraphs = [*_paragraphs(run), _incomplete(run)]
    return [text for sentences in paragraphs if (text := " ".join(sentences))]


def _paragraphs(run: StoredRun) -> list[Iterable[str]]:
    if not run.spec.has_gold:
        return [
            databases_finding(run),
            without_gold(run),
            judging_finding(run),
            doubt_sentences(run),
        ]
    if _compares_exports(run):
        return [
            databases_finding(run),
            each_database(run),
            judging_finding(run),
            doubt_sentences(run),
        ]
    return [
        _score(run),
        doubt_sentences(run),
        _comparison(run),
        judging_finding(run),
        sweep_sentences(run.scores.sweeps, run.names),
        _gold(run),
        versions_finding(run),
        databases_finding(run),
    ]


def _compares_exports(run: StoredRun) -> bool:
    """One review's databases do not compete: what matters is what each added."""
    total = overall_totals(run) if 1 < len(run.exports) == len(run.systems) else None
    return bool(total and total["relevant"] and len(run.topics) == 1)


def _score(run: StoredRun) -> Iterator[str]:
    mean, measure = run.means[run.focus, run.headline], parse_measure(run.headline)
    name = run.names[run.focus]
    if mean["value"] is None:
        yield f"No {measure} can be given for {name}: {mean['reason']}."
        return
    topics, figure = counted(mean["topics"], "topic"), measure.format(mean["value"])
    interval = "" if mean.get("low") is None else _interval(mean)
    if _is_recall(measure):
        average = "an average of " * (mean["topics"] > 1)
        average += "at least " * (run.focus in truncated_sets(run))
        figures = "; ".join(filter(None, [f"{measure} {figure}", interval]))
        within = f" within its first {run.depth_text(measure.k)}" if measure.k else ""
        yield (
            f"On {topics}, {name} found {average}{mean['value']:.1%} of the relevant "
            f"papers{within} ({figures})."
        )
    else:
        yield f"On {topics}, {name} scored {figure} on {measure}{interval and f' ({interval})'}."
        if meaning := _IN_LAY_WORDS.get(measure.name):
            yield f"This measure {meaning}."
    if mean["topics"] < FEWEST_TOPICS:
        yield f"With under {FEWEST_TOPICS} topics there is no interval, and no general conclusion."


def _is_recall(measure: Measure) -> bool:
    return measure.name in ("R", "SetR")


def _comparison(run: StoredRun) -> Iterator[str]:
    best = [pair for pair in run.scores.comparisons if pair["headline"]]
    if not best:
        if len(run.systems) > 1:
            yield "No other system has a figure on the same measure to compare it with."
        return
    first = next((pair for pair in best if pair["measure"] == run.headline), best[0])
    yield from _first_pair(run, first)
    clear, unclear = defaultdict(list), []
    for pair in best:
        if pair is first or pair["low"] is None or pair["rough"]:
            continue
        if shows_lead(pair):
            clear[_side(pair), run.names[pair["rival"]]].append(pair["measure"])
        else:
            unclear.append(pair["measure"])
    claims = [f"is {side} {rival} on {in_prose(on)}" for (side, rival), on in clear.items()]
    claims += [f"shows no clear difference on {in_prose(unclear, 'or')}"] if unclear else []
    if claims:
        against = (
            "Against the best rival on each other measure"
            if len(run.systems) > 2
            else "On the other measures"
        )
        yield f"{against}, {run.names[run.focus]} {in_prose(claims)}."


def _first_pair(run: StoredRun, pair: Row) -> Iterator[str]:
    measure, ours = parse_measure(pair["measure"]), run.names[pair["system"]]
    rival = run.names[pair["rival"]]
    if sum(key_of(other) == key_of(pair) for other in run.scores.comparisons) > 1:
        rival = f"the best rival, {rival},"
    sides = [run.means[pair[side], pair["measure"]] for side in ("system", "rival")]
    shared = ""
    if any(side["topics"] != pair["topics"] for side in sides):
        shared = f" over the {counted(pair['topics'], 'topic')} that they share"
    yield _rivals_score(run, rival, *sides)
    if shows_lead(pair):
        gap = measure.format(abs(pair["difference"]))
        points = ""
        if _is_recall(measure):
            points = f", or {abs(pair['difference']) * 100:.1f} percentage points"
            points += "," * bool(shared)
        yield (
            f"So {ours} is {_side(pair)} {run.names[pair['rival']]} by {gap}{points}{shared}, "
            f"which is unlikely to be chance ({_interval(pair)})."
        )
        return
    gap = measure.format(pair["difference"], signed=True)
    if pair["low"] is None:
        yield "There are too few topics to say which system is better."
    elif pair["rough"]:
        yield (
            f"The difference of {gap}{shared} shows no lead, since an interval from under "
            f"{MIN_TOPICS_FOR_LEAD} topics is too rough to rely on."
        )
    else:
        yield f"The difference of {gap}{shared} could be chance ({_interval(pair)})."
    if pair["detectable"]:
        least = measure.format(pair["detectable"])
        yield f"These topics would usually show a true difference of {least} or more."
    if pair["topics_needed"]:
        needed = rounded_topics(pair["topics_needed"])
        needed = f"about {needed}" if needed[0].isdigit() else needed
        yield f"To show one of this size would take {needed} topics."


def _rivals_score(run: StoredRun, rival: str, ours: Row, theirs: Row) -> str:
    measure = parse_measure(theirs["measure"])
    figure = measure.format(theirs["value"])
    if theirs["measure"] != run.headline:
        own = f"{run.names[ours['system']]} {measure.format(ours['value'])}"
        return f"On {measure}, {rival} scored {figure} and {own}."
    if not _is_recall(measure):
        return f"By comparison, {rival} scored {figure}."
    least = "at least " * (theirs["system"] in truncated_sets(run))
    return f"By comparison, {rival} found {least}{theirs['value']:.1%} ({measure} {figure})."


def _side(pair: Row) -> str:
    return "ahead of" if is_ahead(pair) else "behind"


def _interval(row: Row) -> str:
    paired = "difference" in row
    low, high = (
        parse_measure(row["measure"]).format(row[end], signed=paired) for end in ("low", "high")
    )
    widened = f", widened for {row['family']} comparisons" if row.get("family", 1) > 1 else ""
    if paired:
        widened += f"; p = {p_text(row)}".replace("= <", "< ")
    return f"{'rough ' * row['rough']}{percent(row['level'])} interval {low} to {high}{widened}"


def _gold(run: StoredRun) -> Iterator[str]:
    counts = shown_counts(run)[run.focus]
    if not (total := counts.total()):
        return
    name, found = run.names[run.focus], counts.pop(FOUND, 0)
    papers = counted(total, "relevant paper")
    deeper, k = found_beyond_headline(run)[run.focus], headline_cutoff(run)
    first, within = found - deeper, found_within(run, run.focus)
    headline = f"within the first {run.depth_text(k)}" if k and deeper else within
    yield f"In all, {name} found {first:,} of {papers} {headline}."
    yield from _why_not_the_mean(run, first / total)
    if deeper:
        yield f"It found {deeper:,} more further down, which makes {found:,} {within}."
    reasons = [
        f"{count:,} {'was' if count == 1 else 'were'} {STATUS_LABELS[status].words}"
        for status in STATUS_LABELS
        if (count := counts[status])
    ]
    if reasons:
        yield f"{'Of the rest,' if reasons[1:] else 'The other'} {in_prose(reasons)}."


def _why_not_the_mean(run: StoredRun, share: float) -> Iterator[str]:
    measure, mean = parse_measure(run.headline), run.means[run.focus, run.headline]
    same_papers = _is_recall(measure) and not measure.parameters and not mean["incomplete"]
    # R with no cutoff reads the whole list, while the count stops at the deepest cutoff.
    same_depth = measure.k or "anywhere in the" in found_within(run, run.focus)
    if same_papers and same_depth and mean["value"] and f"{share:.1%}" != f"{mean['value']:.1%}":
        yield (
            f"That is {share:.1%} and not {mean['value']:.1%}, because the average gives each "
            "topic the same weight, however many papers it has."
        )


def _incomplete(run: StoredRun) -> Iterator[str]:
    if failed := [system for system, name in run.names.items() if name != system]:
        yield (
            f"This run is incomplete: requests to {in_prose(failed)} failed, and the topics "
            "concerned are left out of the means."
        )
