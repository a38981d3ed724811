"""Running again with little or nothing changed, and `retry` and `sql` as the dates add up."""

import shutil
import sys
from datetime import timedelta

import pyarrow.parquet as pq

from bench_pipeline.config.project import Project
from bench_pipeline.graph import GRAPH, lake_of
from bench_pipeline.lake.partition import CONTROL
from bench_pipeline.pipeline.partition_run.dates import today
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.speed._bioasq_shaped import (
    CUTOFF,
    DAY,
    HITS,
    MEASURES,
    NAME,
    SYSTEMS,
    make_project,
)
from bench_pipeline_tests.speed.harness import alternate, measure, median_of, report
from bench_pipeline_tests.speed.pipeline import TOPICS
from bench_pipeline_tests.speed.startup import empty_graph

FEW, MANY = 36, 365
COMMAND = [sys.executable, "-m", "bench_pipeline"]


def add_arguments(parser):
    parser.add_argument("--only", choices=["again", "dates"], help="time one of the two parts")
    parser.add_argument(
        "--shape",
        choices=SHAPES,
        action="append",
        help="of the files that are run again: the hits of `speed pipeline`, or bare PMIDs as TREC",
    )


def run(options):
    if options.only != "dates":
        for shape in options.shape or SHAPES:
            _running_again(options, shape)
    if options.only != "again":
        _many_dates(options)


def _papers_project(root, topics):
    """The seeded gold and hits, with their titles, links and dates, as a user's Parquet files."""
    make_project(root, topics, with_trec=False)
    seeded = lake_of(Project(root)).partition(NAME, DAY)
    paper = ["pmid", "doi", "pmcid", "title", "url", "published"]
    gold = seeded.read("resolved_gold", ["topic", *paper])
    pq.write_table(gold, root / "data/benchmarks/gold.parquet")
    for name in SYSTEMS:
        pq.write_table(seeded.read("hits", ["topic", "rank", *paper], name), root / "data" / name)


def _trec_project(root, topics):
    make_project(root, topics, with_trec=True)
    (root / "qrels").rename(root / "data/benchmarks/qrels")
    for name in SYSTEMS:
        (root / name).rename(root / "data" / name)


SHAPES = {
    "papers": (_papers_project, f"gold: {{path: gold.parquet}}\ncutoff: {CUTOFF}"),
    "trec": (_trec_project, "gold: {path: qrels, ids: pmid}"),
}


def _running_again(options, shape):
    topics = max(50, round(TOPICS * options.scale))
    root, (make, gold) = options.folder / f"history-{shape}-{topics}", SHAPES[shape]
    if not root.exists():
        make(root, topics)
    project, spec = Project(root), root / f"data/benchmarks/{NAME}.yaml"
    command = [*COMMAND, "run", NAME, "--project", root]
    empty = empty_graph(options.folder, [NAME], [NAME])
    measure(empty)

    def run_with(measures):
        keys = f"{gold}\nsystems: {list(SYSTEMS)}\nresolve: false\n"
        spec.write_text(f"{keys}measures: {measures}\n", "utf-8")
        return measure(command)

    rounds = []
    for _ in range(options.repeats):
        shutil.rmtree(project.lake, ignore_errors=True)
        rounds.append(
            {
                "first run": run_with(MEASURES),
                "nothing changed": run_with(MEASURES),
                "empty assets": measure(empty),
                "other measures": run_with([*MEASURES[:-1], "P@10"]),
            }
        )
    timings = median_of(rounds)
    report(
        f"`run` on {topics:,} topics x {HITS} hits x {len(SYSTEMS)} systems, as {shape}", timings
    )
    for unit in ("seconds", "cpu_seconds"):
        first, same, bare, other = (getattr(took, unit) for took in timings.values())
        print(
            f"In {unit.replace('cpu_', 'CPU ')}: nothing changed takes {same - bare:+.2f} beside "
            f"the empty graph, and other measures run {first / other:.1f}x as fast as the first."
        )


def _many_dates(options):
    commands = {}
    for count in (FEW, MANY):
        root = _dated_project(options.folder / f"history-{count}-dates", count)
        query = f"select avg(value) from metrics where run_date = '{today() - timedelta(1)}'"
        commands[f"retry, {count} dates"] = [*COMMAND, "retry", "--project", root]
        commands[f"sql, {count} dates"] = [*COMMAND, "sql", query, "--project", root]
    for command in commands.values():
        measure(command)
    timings = alternate(commands, options.repeats)
    if timings[f"sql, {FEW} dates"].output != timings[f"sql, {MANY} dates"].output:
        sys.exit("The two lakes disagree on one date's mean.")
    report("With nothing to retry, and a query on one date", timings)
    for name in ("retry", "sql"):
        few, many = (timings[f"{name}, {count} dates"] for count in (FEW, MANY))
        print(
            f"`{name}` takes {many.seconds / few.seconds:.2f}x as long at {MANY} dates as at "
            f"{FEW}, and {many.cpu_seconds / few.cpu_seconds:.2f}x the CPU time."
        )


def _dated_project(root, count):
    """One run of a starter, copied to the other dates."""
    if root.exists():
        return root
    project, name = Project(root), "starter-questions"
    first = run_chain(project, name, today() - timedelta(1))
    for age in range(2, count + 1):
        copy = lake_of(project).partition(name, today() - timedelta(age))
        for table in (*GRAPH.tables, CONTROL):
            shutil.copytree(first.folder(table), copy.folder(table))
    return root
