"""The last stage: the report, as HTML and Markdown."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from bench_pipeline import __version__
from bench_pipeline.atomic import replacing
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.project import Project
from bench_pipeline.identity.columns import column
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.record import Figures
from bench_pipeline.lake.stages import Stage
from bench_pipeline.lake.tables import Table
from bench_pipeline.pipeline.partition_run.stage_run import StageRun
from bench_pipeline.report.charts.chart import Chart
from bench_pipeline.report.charts.svg import chart_svg
from bench_pipeline.report.compose import compose
from bench_pipeline.report.judging.tables import JUDGING_TABLES
from bench_pipeline.report.match_sheet import write_match_sheet
from bench_pipeline.report.page.csv_files import CSV_FILES, csv_file
from bench_pipeline.report.page.document import Listing
from bench_pipeline.report.page.html import document_as_html
from bench_pipeline.report.page.markdown import document_as_markdown
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.grid import to_markdown
from bench_pipeline.report.tables.scores import results_grid

HTML, MARKDOWN, HEADLINE = "report.html", "report.md", "headline.md"

Content = str | Iterable[bytes]


def make_report(run: StageRun) -> Figures:
    stored = StoredRun(run.project, run.partition)
    files = write_report(stored)
    paths = [path.relative_to(run.project.root).as_posix() for path in files.values()]
    run.write("report", pa.table({"format": list(files), "path": paths}))
    return {
        f"{system} {measure}": mean["value"]
        for (system, measure), mean in stored.means.items()
        if mean["value"] is not None
    }


def write_report(run: StoredRun) -> dict[str, Path]:
    """Give the path of each format."""
    folder = run.project.reports / run.benchmark / str(run.run_date)
    files = report_files(run) | {HEADLINE: to_markdown(results_grid(run.scores))}
    for name, content in files.items():
        with replacing(folder / name) as draft:
            write_content(draft, content)
    for name in {*CSV_FILES, *(f"charts/{path.name}" for path in folder.glob("charts/*.svg"))}:
        if name not in files:
            (folder / name).unlink(missing_ok=True)
    formats = {"html": HTML, "markdown": MARKDOWN, "headline": HEADLINE}
    if chart := next((name for name in files if name.endswith(".svg")), None):
        formats["chart"] = chart
    in_use = [run.project.root / path for path in run.spec.match_sheets]
    if sheet := write_match_sheet(folder, run.table("match_review"), in_use):
        formats["review_sheet"] = sheet.name
    return {form: folder / name for form, name in formats.items()}


def report_files(run: StoredRun) -> dict[str, Content]:
    """Each file, by its path. A page comes after the files that it points to."""
    document = compose(run)
    files: dict[str, Content] = {}
    for block in document.blocks():
        if isinstance(block, Chart):
            files[block.file] = chart_svg(block)
        elif isinstance(block, Listing):
            files[block.full_file] = csv_file(run, block.full_file)
    return files | {MARKDOWN: document_as_markdown(document), HTML: document_as_html(document)}


def write_content(path: Path, content: Content) -> None:
    with path.open("wb") as file:
        file.writelines([content.encode()] if isinstance(content, str) else content)


def is_fresh(project: Project, partition: Partition) -> bool:
    """Whether its files are there, from this release, and newer than all that they show."""
    report = partition.record("report")
    stages = map(partition.record, partition.stages(upstream_of="report"))
    return (
        report.version == __version__
        and all(record.made_at <= report.made_at for record in stages)
        and all(
            (project.root / row["path"]).exists() for row in partition.read("report").to_pylist()
        )
    )


STAGE = Stage(
    make=make_report,
    purpose="Writes the report, as HTML and Markdown.",
    code_version=1,
    reads=(
        "topics",
        "queries",
        "resolved_gold",
        "coverage",
        "searches",
        "strategy_lines",
        "strategy_gold",
        "strategy_terms",
        "strategy_changes",
        "strategy_searches",
        "cleaning",
        "pool",
        "match_review",
        "metrics",
        "topic_metrics",
        "gold_counts",
        "fill",
        "matching",
        "comparisons",
        "intervals",
        "tag_comparisons",
        "sweeps",
        "judgments",
        "extended_metrics",
        "extended_topic_metrics",
        *JUDGING_TABLES,
        "deep_hits",
        "deep_searches",
        "gold_status",
        "recall_curve",
        "query_contributions",
        "system_contributions",
        "system_overlap",
        "deep_papers",
        "deep_summary",
        "search_summary",
        "search_totals",
        "record_overlap",
        "trace",
        "trace_searches",
        "trace_probes",
        "losses",
        "funnel",
        "funnel_channels",
    ),
    spec_keys=("floors", "baseline"),
    also_follows=tuple(Benchmark.model_fields),
    is_fresh=is_fresh,
    writes=[
        Table(
            "report",
            "A row a report file.",
            [
                column("format", pa.string(), "Such as `html`", required=True),
                column("path", pa.string(), "Within the project", required=True),
            ],
        )
    ],
)
