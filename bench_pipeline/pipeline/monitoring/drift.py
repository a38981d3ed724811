"""Two run dates of a benchmark, set against each other."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench_pipeline.errors import InputError
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.lake.partition import Partition
from bench_pipeline.pipeline.partition_run.fingerprints import affecting_results, spec_of
from bench_pipeline.pipeline.rankings import judged_rankings
from bench_pipeline.remedy import remedy
from bench_pipeline.scoring.drift import (
    Moves,
    changes_of,
    cutoffs_of,
    has_enough_topics,
    is_significant_drop,
    lost_its_value,
    moves_of,
)
from bench_pipeline.scoring.measures.names import parse_measure, parse_measures
from bench_pipeline.scoring.relevance import is_relevant
from bench_pipeline.scoring.series import Row
from bench_pipeline.scoring.shared_gold import DatedRankings, on_shared_gold
from bench_pipeline.wording import counted

_KEY = ["topic", "gold_id"]
_SPEC_KEYS = (
    "ignore_identical_ids",
    "depth",
    "match",
    "resolve",
    "coverage",
    "sites",
    "cutoff_by",
    "corpus",
)
_PAPERS_NAMED = 10
_FALLS_NAMED = 5


@dataclass(frozen=True)
class Drift:
    before: Partition
    after: Partition
    changes: list[Row]
    papers: list[Row]
    differences: list[str]
    """What differs between the dates other than the systems' answers."""
    fallen: dict[str, list[Row]]
    """Each system's relevant papers that lost most in reciprocal rank, the worst first."""

    def alarms(self) -> list[str]:
        """Real regressions, a sentence each. Noise and gains raise none."""
        found = []
        for system in dict.fromkeys(row["system"] for row in self.changes):
            changes = [row for row in self.changes if row["system"] == system]
            found += [_drop(row) for row in changes if is_significant_drop(row)]
            found += [
                f"{system}: {row['measure']} no longer has a value: {row['reason']}."
                for row in changes
                if lost_its_value(row)
            ]
            if not has_enough_topics(changes):
                found += self._losses(system)
            elif self.fallen[system] and any(map(_is_worse, changes)):
                named = "; ".join(map(_fall, self.fallen[system]))
                found.append(f"{system}: the papers that fell most are {named}.")
        return found

    def regressions(self) -> Iterator[tuple[str, str]]:
        """The system and the measure or paper behind each alarm, without the figures."""
        yield from ((row["system"], row["measure"]) for row in self.changes if _is_worse(row))
        for system in self.fallen:
            if not has_enough_topics([row for row in self.changes if row["system"] == system]):
                for paper in self.papers:
                    if paper["system"] == system and paper["change"].startswith("left_"):
                        yield system, f"{paper['gold_id']} in {paper['topic']}"

    def _losses(self, system: str) -> Iterator[str]:
        probed = any(r["from_ranking"] is not None for r in self.changes if r["system"] == system)
        causes = {
            "left_index": "lost coverage",
            "left_top_k": "ranking" if probed else "cause unknown",
        }
        losses: dict[str, list[Row]] = {}
        for paper in self.papers:
            if paper["system"] == system and paper["change"] in causes:
                losses.setdefault(f"{moved(paper)} ({causes[paper['change']]})", []).append(paper)
        for what, lost in losses.items():
            lost.sort(key=lambda paper: paper["position_before"] or math.inf)
            named = "; ".join(_naming(paper) for paper in lost[:_PAPERS_NAMED])
            more = f"; and {len(lost) - _PAPERS_NAMED} more" if lost[_PAPERS_NAMED:] else ""
            yield f"{system}: {len(lost)} of the gold {what}: {named}{more}."


def moved(paper: Row) -> str:
    """What happened to one of a drift's `papers`, such as "left the top 10"."""
    top = f"top {paper['k']}" if paper["k"] else "results"
    return str(paper["change"].replace("top_k", top).replace("_", " the "))


def drift_between(
    before: Partition,
    after: Partition,
    k: int | None = None,
    only: Sequence[str] = (),
    *,
    earlier_names: Mapping[str, str] | None = None,
    margin: float = 0,
) -> Drift:
    """Both dates are scored afresh, on the later one's measures and the gold that both have.

    `earlier_names` sets a system against another one of `before`, which may then be `after` too.
    """
    then, now = before.record("pool"), after.record("metrics")
    spec = spec_of(now)
    named = only or list(now.systems | then.systems)
    was = {name: (earlier_names or {}).get(name, name) for name in named}
    systems = [name for name in named if was[name] in then.systems and name in now.systems]
    if not systems:
        raise InputError(
            f"{before} ran {', '.join(then.systems)}, and {after} ran {', '.join(now.systems)}. "
            "Choose two dates with a system in common."
        )
    measures = parse_measures(spec.measures)
    shared = _shared_gold(before, after, spec.min_grade)
    judgments, rankings = judged_rankings(
        before, [was[name] for name in systems], measures, spec.min_grade
    )
    rankings = [replace(one, system=name) for one, name in zip(rankings, systems, strict=True)]
    days = on_shared_gold(
        DatedRankings(judgments, rankings, shared["row_before"].to_numpy()),
        DatedRankings(
            *judged_rankings(after, systems, measures, spec.min_grade),
            shared["row_after"].to_numpy(),
        ),
    )
    moves = moves_of(days, [k] if k else cutoffs_of(measures), spec.min_grade)
    gold = after.read("resolved_gold", [*_KEY, "title", *KINDS]).take(shared["row_after"])
    papers = [
        row
        for system, move in zip(systems, moves, strict=True)
        for row in _rows(system, move, gold)
    ]
    changes = changes_of(days, moves, measures, spec.min_fill, spec.min_grade, margin)
    fallen = {name: _fallen(move, gold) for name, move in zip(systems, moves, strict=True)}
    themselves = [name for name in named if was[name] == name]
    differences = differences_between(before, after, themselves, shared_gold=True)
    return Drift(before, after, changes, papers, list(differences), fallen)


def _is_worse(row: Row) -> bool:
    return is_significant_drop(row) or lost_its_value(row)


def _fallen(moves: Moves, gold: pa.Table) -> list[Row]:
    worst = np.argsort(-moves.fall, kind="stable")[:_FALLS_NAMED]
    worst = worst[moves.fall[worst] > 0]
    return [
        paper
        | {
            "position_before": int(moves.position_before[row]) or None,
            "position_after": int(moves.position_after[row]) or None,
            "left_index": bool(moves.changes["left_index"][row]),
        }
        for row, paper in zip(worst, gold.take(worst).to_pylist(), strict=True)
    ]


def _fall(paper: Row) -> str:
    then, now = paper["position_before"], paper["position_after"]
    gone = "out of the index" if paper["left_index"] else "out of the results"
    start = f"from rank {then} " if then else ""
    return f"{_naming(paper)}, {start}{f'to {now}' if now else gone}"


def _shared_gold(before: Partition, after: Partition, min_grade: float) -> pa.Table:
    def numbered(partition: Partition, name: str) -> pa.Table:
        gold = partition.read("resolved_gold", [*_KEY, "grade"])
        columns = [*gold.select(_KEY).columns, is_relevant(gold["grade"], min_grade)]
        return pa.table([*columns, np.arange(len(gold))], [*_KEY, "relevant", name])

    both = numbered(before, "row_before").join(
        numbered(after, "row_after"), [*_KEY, "relevant"], join_type="inner"
    )
    if not pc.any(both["relevant"]).as_py():
        raise InputError(
            f"{before} and {after} have no relevant gold paper in common. Choose another date, or "
            "score the earlier one on today's gold: "
            + remedy(
                f"`bench-pipeline run {before.benchmark} --date {before.run_date}`.",
                f"materialize {before}.",
            )
        )
    return both.sort_by("row_after")


def _rows(system: str, moves: Moves, gold: pa.Table) -> Iterator[Row]:
    for change, chosen in moves.changes.items():
        columns = (moves.position_before, moves.position_after, moves.k)
        for paper, then, now, k in zip(
            gold.filter(chosen).to_pylist(), *(one[chosen].tolist() for one in columns), strict=True
        ):
            yield {
                "system": system,
                "change": change,
                "k": None if math.isinf(k) else int(k),
                **paper,
                "position_before": then or None,
                "position_after": now or None,
            }


def differences_between(
    before: Partition, after: Partition, systems: Sequence[str], *, shared_gold: bool
) -> Iterator[str]:
    """What could move a score, other than the systems' answers."""
    tables = {
        "The gold differs": ("resolved_gold", [*_KEY, "grade", "study", "seed"]),
        "The queries differ": ("queries", ["topic", "query_no", "text", "only_for"]),
        "The cutoffs differ": ("topics", ["topic", "cutoff"]),
    }
    for sentence, (table, columns) in tables.items():
        old, new = (
            set(zip(*partition.read(table, columns).to_pydict().values(), strict=True))
            for partition in (before, after)
        )
        if topics := sorted({row[0] for row in old ^ new if table != "topics" or row[1]}):
            some = f"{counted(len(topics), 'topic')}, such as {topics[0]}"
            yield f"{sentence} between the dates, in {some}."
            if table == "resolved_gold":
                yield (
                    "Both dates are scored on the gold papers that they have in common."
                    if shared_gold
                    else "Each date is scored on its own gold here. `bench-pipeline diff "
                    f"{after.benchmark} {before.label} {after.label}` uses the gold that both have."
                )
    then, now = before.record("pool"), after.record("pool")
    for key in _SPEC_KEYS:
        if then.spec.get(key) != now.spec.get(key):
            yield f"The spec's `{key}` differs between the dates."
    for name in systems:
        yield from system_differences(before, after, name)
    for partition in (before, after):
        if partition.record("hits").incomplete or partition.record("coverage").incomplete:
            yield f"Requests failed on {partition.run_date}; what they left open is not compared."
        if any(partition.record(stage).incomplete for stage in ("resolved_gold", "resolved_hits")):
            yield f"Look-ups failed on {partition.run_date}, so some papers may not have matched."
        if days := _other_fetch_days(partition):
            yield f"Replies of {partition.run_date} were fetched on {', '.join(days)}."


def system_differences(before: Partition, after: Partition, name: str) -> Iterator[str]:
    then, now = before.record("pool"), after.record("pool")
    if name not in then.systems or name not in now.systems:
        yield f"{name} ran only on {(before if name in then.systems else after).label}."
        return
    one, other = (affecting_results(record.systems[name]) for record in (then, now))
    if keys := [key for key in one | other if one.get(key) != other.get(key)]:
        yield f"The settings of {name} differ between the dates: {', '.join(keys)}."


def _other_fetch_days(partition: Partition) -> list[str]:
    fetched = partition.read("searches", ["fetched_at"])["fetched_at"].drop_null()
    days = fetched.cast(pa.timestamp("ms")).cast(pa.date32()).unique().to_pylist()
    return sorted(str(day) for day in days if day != partition.run_date)


def cause_of(row: Row) -> str | None:
    """The sentence that puts a change down to coverage or ranking, if they can be told apart."""
    show = parse_measure(row["measure"]).format
    causes = {
        "coverage": "The cause is lost coverage.",
        "ranking": "The cause is ranking.",
        "both": f"Coverage accounts for {show(row['from_coverage'], signed=True)} and ranking for "
        f"{show(row['from_ranking'], signed=True)}.",
    }
    return causes.get(row["cause"])


def _drop(row: Row) -> str:
    show = parse_measure(row["measure"]).format
    worst = ", ".join(
        f"{one['topic']} ({show(one['before'])} to {show(one['after'])})"
        for one in row["fell_most"]
    )
    return (
        f"{row['system']}: {row['measure']} went from {show(row['before'])} to "
        f"{show(row['after'])} on {row['topics']:,} topics, a change of "
        f"{show(row['difference'], signed=True)} [{show(row['low'], signed=True)}, "
        f"{show(row['high'], signed=True)}]. "
        + (cause_of(row) or "Coverage cannot be told from ranking here.")
        + f" It fell most on {worst}."
    )


def _naming(paper: Row) -> str:
    return f"{paper['gold_id']} in {paper['topic']}" + (
        f" ({paper['title']})" if paper["title"] else ""
    )
