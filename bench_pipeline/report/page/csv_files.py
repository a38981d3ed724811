"""The CSV files that hold in full what a report may have to cut."""

from collections.abc import Iterator

from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.csv_text import table_as_csv

GOLD_STATUS = "gold-status.csv"
QUERIES = "queries.csv"
QUERY_CONTRIBUTIONS = "query-contributions.csv"
DEEP_PAPERS = "deep-rerun.csv"
SEARCHES = "searches.csv"
MATCH_REVIEW = "listed-pairs.csv"
STRATEGY_FILES = {
    f"strategy-{name}.csv": f"strategy_{name}" for name in ("lines", "gold", "terms", "changes")
}

CSV_FILES = {
    **STRATEGY_FILES,
    GOLD_STATUS: "gold_status",
    QUERIES: "queries",
    QUERY_CONTRIBUTIONS: "query_contributions",
    DEEP_PAPERS: "deep_papers",
    SEARCHES: "searches",
    MATCH_REVIEW: "match_review",
}


def csv_file(run: StoredRun, name: str) -> Iterator[bytes]:
    yield from table_as_csv(run.table(CSV_FILES[name]))
