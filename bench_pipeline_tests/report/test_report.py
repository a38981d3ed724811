import csv
import re
from datetime import timedelta

import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.report.charts.axes import depth_axis, linear_axis
from bench_pipeline.report.charts.chart import Chart
from bench_pipeline.report.charts.colours import chart_css
from bench_pipeline.report.charts.plots import Stack, stacks_panel
from bench_pipeline.report.compose import compose
from bench_pipeline.report.page.document import MOST_ROWS, Listing
from bench_pipeline.report.terminal.run import run_text
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.commands import bench
from bench_pipeline_tests.report.runs import (
    DAY,
    Parsed,
    exported,
    finding_it,
    finished,
    one_paper_each,
    report_path,
    report_text,
    scored,
    texts_in,
    write_study,
)
from bench_pipeline_tests.stand_ins import Engine, made_up

PUBLISHED = [{"source": "Others", "figures": [{"system": "x", "measure": "r@2", "value": 0.123}]}]


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    """Five gold papers. The pool of `a` is 1 2 9 3 4, so it reaches four of them at 5."""
    gold = [{"topic": "r", "pmid": n, "title": f"Trial {n}"} for n in range(1, 6)]
    runs = {"a": {"r:1": [1, 9, 4], "r:2": [2, 3]}, "b": {"r:1": [8], "r:2": [5]}}
    return finished(
        tmp_path_factory.mktemp("review"),
        gold,
        runs,
        topics=[{"id": "r", "queries": ["first words", "second words"]}],
        measures=["R@2", "R@4", "ReadTo@0.8"],
        credit="Gold by somebody, CC0.",
        published=PUBLISHED,
    )


def section(run, title):
    return report_text(run).split(f"\n## {title}\n")[1].split("\n## ")[0]


def test_the_stage_lists_its_files_and_gives_the_headline_as_numbers(review):
    files = {row["format"]: row["path"] for row in review.partition.read("report").to_pylist()}
    assert list(files) == ["html", "markdown", "headline", "chart"]
    assert files["html"] == "data/reports/study/2025-03-01/report.html"
    assert all((review.project.root / path).is_file() for path in files.values())
    assert review.partition.record("report").figures == {
        "a R@2": 0.4,
        "a R@4": 0.6,
        "a ReadTo@0.8": 5,
        "b R@2": 0.2,
        "b R@4": 0.2,
    }


def test_sections_are_in_order_and_those_with_nothing_to_say_are_left_out(review):
    titles = re.findall(r"^## (.+)", report_text(review), re.MULTILINE)
    assert titles == [
        *["Finding", "Results", "Recall", "Differences", "What is judged", "Where the gold went"],
        *["Topics lost most", "Breakdowns", "Contributions", "Every miss", "Limitations"],
        *["Frozen queries", "To run it again"],
    ]
    assert re.findall(r"<h2>(.+)</h2>", report_text(review, "report.html")) == titles[1:]


def test_a_dash_is_explained_and_published_figures_stand_apart(review):
    results = section(review, "Results")
    assert "| b | 1 | 0.2000 | 0.2000 | – |" in results
    assert "ReadTo@0.8 of b: the share is not reached" in results
    assert [line for line in results.splitlines() if "0.123" in line] == ["> | x | 0.123 |"]


def test_a_review_is_marked_where_its_pool_reaches_four_fifths(review):
    chart = report_text(review, "charts/recall-by-topic.svg")
    assert re.findall(r"<title>(.*?)</title>", chart) == ["a: 80% after 5 records"]


def test_every_miss_has_its_reason_and_a_link(review):
    rows = [line for line in section(review, "Every miss").splitlines() if "Trial" in line]
    assert len(rows) == 3 + 4
    (deeper,) = [row for row in rows if "found deeper (within the first 4)" in row]
    assert deeper.startswith("| [Trial 3](")
    assert deeper.endswith("| 4 |")
    (deep,) = [row for row in rows if "ranked too deep" in row]
    assert deep.startswith("| [Trial 4](https://pubmed.ncbi.nlm.nih.gov/4/)")
    assert deep.endswith("| 5 |")


def test_a_miss_with_only_a_title_links_to_a_search_for_it(tmp_path):
    gold = [{"topic": "t", "query": "q", "title": "Zinc & iron #2"}]
    run = finished(tmp_path, gold, {"a": {"t": [{"title": "Copper"}]}})
    links = Parsed(report_text(run, "report.html")).values("href")
    assert "https://www.semanticscholar.org/search?q=Zinc+%26+iron+%232" in links


def test_it_says_how_to_run_it_again(review):
    text = section(review, "To run it again")
    assert "bench-pipeline run study --date 2025-03-01 --systems a,b\n" in text
    assert review.partition.record("pool").fingerprint in text
    assert "Gold by somebody, CC0." in text


def test_the_page_names_no_other_file_but_in_links(review):
    page = Parsed(report_text(review, "report.html"))
    assert not page.values("src")
    assert [found["href"] for tag, found in page.tags if tag == "link"] == ["data:,"]
    assert any(policy.startswith("default-src 'none'") for policy in page.values("content"))
    assert len(set(page.values("id"))) == len(page.values("id"))


def test_a_curve_stops_where_the_fill_rule_withholds(tmp_path):
    runs = {"short": {"t0": [2, 3, 1]}, "long": {"t0": [2, 3, 4, 1]}}
    run = scored(tmp_path, one_paper_each(1), runs, measures=["R@2", "R@4"], min_fill=1)
    chart = next(block for block in compose(run).blocks() if isinstance(block, Chart))
    lines = [line for mark in chart.panels[0].marks for line in mark.iter("polyline")]
    # On a log scale from 1 to 4, depth 2 is half way.
    assert sorted(int(line.get("points").split()[-1].split(",")[0]) for line in lines) == [
        500,
        1000,
    ]


def test_a_miss_takes_its_title_from_a_system_that_found_it(tmp_path):
    runs = {"a": {"t0": [2]}, "b": {"t0": [{"pmid": 1, "title": "Known to b"}]}}
    assert "[Known to b]" in section(finished(tmp_path, one_paper_each(1), runs), "Every miss")


def test_failures_and_late_replies_are_limitations(tmp_path):
    gold = [{"topic": "q", "query": "trial", "pmid": 1001}, {"topic": "z", "query": "x", "pmid": 1}]
    with Engine(made_up(), key="k") as up, Engine(made_up(), key="k") as down:
        down.refuse = 400
        services = {"up": up, "down": down}
        run = finished(tmp_path, gold, services=services, allow_incomplete=True, focus="up")
    assert "This run is incomplete: requests to down failed" in section(run, "Finding")
    assert "| down (incomplete) |" in section(run, "Results")
    assert "not on the run date 2025-03-01" in section(run, "Limitations")
    assert "--allow-incomplete" in section(run, "To run it again")
    assert "| up | 0." in section(run, "Speed and cost")


def test_the_trend_has_earlier_dates_and_says_what_differed(tmp_path):
    days = [DAY + timedelta(days) for days in range(3)]
    write_study(tmp_path, one_paper_each(2), {"a": finding_it(2, [0])})
    run_chain(Project(tmp_path), "study", days[0], until="comparisons")
    write_study(tmp_path, one_paper_each(4), {"a": finding_it(4, [])})
    run_chain(Project(tmp_path), "study", days[2], until="comparisons")
    run = finished(tmp_path, one_paper_each(4), {"a": finding_it(4, [0])}, day=days[1])
    trend = section(run, "Trend")
    assert "| 2025-03-01 | 0.5000 |\n| 2025-03-02 | 0.2500 |\n" in trend
    assert "2025-03-01: the gold, topics or queries differed" in trend
    assert "2025-03-03" not in trend
    assert "`bench-pipeline diff study 2025-03-01 2025-03-02`" in trend


def test_a_new_first_measure_leaves_a_trend_in_an_older_one(tmp_path):
    gold, runs = one_paper_each(2), {"a": finding_it(2, [0])}
    write_study(tmp_path, gold, runs, measures=["RR"])
    run_chain(Project(tmp_path), "study", DAY, until="comparisons")
    run = finished(tmp_path, gold, runs, measures=["P@2", "RR"], day=DAY + timedelta(1))
    trend = section(run, "Trend")
    assert "There is no trend in P@2, as no earlier date has" in trend
    assert "RR by run date" in trend
    assert "| 2025-03-01 | 0.5000 |\n| 2025-03-02 | 0.5000 |\n" in trend


def test_the_statuses_tell_the_headline_cutoff_from_the_deepest(review):
    text = section(review, "Where the gold went")
    assert "| system | found within 2 | found at 3-4 | ranked too deep |" in text
    assert "| a | 2 | 1 | 1 | 1 |" in text


def test_the_terminal_and_the_export_take_the_headline_cutoff_as_the_report_does(review, tmp_path):
    text = " ".join(run_text(review, per_topic=False).split())
    assert "system found within 2 found at 3-4 ranked too deep" in text
    assert "Missed by a pmid:3 Trial 3 found deeper, at 4 pmid:4" in text
    assert "retrieved means" not in text.lower()
    missed = texts_in(exported(review, tmp_path))["missed.ris"]
    assert missed.count("Missed by") == 3 + 4
    assert "Missed by a in topic r: found deeper, at 4" in missed


def test_too_many_misses_to_list_leave_those_at_every_cutoff(tmp_path):
    gold = [{"topic": "t", "query": "q", "pmid": n} for n in range(1, 51)]
    run = finished(tmp_path, gold, {"a": {"t": range(1, 50)}}, measures=["R@1", "R@100"])
    text = run_text(run, per_topic=False)
    assert "all 49 misses" in text
    assert "Missed by a at every cutoff\n  pmid:50\n" in text


def test_one_topic_gets_no_verdicts(review):
    assert "minus each rival" not in run_text(review, per_topic=False)
    assert "| measure | rival | difference | topics | wins/ties/losses |\n" in report_text(review)


def test_every_colour_of_a_chart_is_one_that_the_dark_theme_knows(review):
    page = Parsed(report_text(review, "report.html"))
    used = {*page.values("fill"), *page.values("stroke")} - {"none"}
    assert len(used) > 5
    assert used <= set(re.findall(r"--chart-[a-z-]+: (#\w+)", chart_css()))


def test_a_long_name_in_a_chart_leaves_its_figures_a_line():
    name = "hybrid.reranker-large.k1-1.2.b-0.75.fields-title_abstract"
    panel = stacks_panel([Stack(name, "91 of 137 found within 100 of 2,000 results", [])])
    assert "".join(mark.text for mark in panel.marks[:-1]) == name
    assert [mark.get("y") for mark in panel.marks] == ["14", "32", "50"]


@pytest.mark.full
def test_a_cut_table_says_so_and_the_full_file_has_it_all(tmp_path):
    papers = MOST_ROWS + 2
    gold = [{"topic": "t0", "query": "q", "pmid": n + 1} for n in range(papers)]
    run = finished(tmp_path, gold, {"a": {"t0": [1]}})
    for name, shown in [("report.html", "12,000"), ("report.md", "500")]:
        assert f"first {shown} of 12,001 rows. All of them are in gold-status.csv" in report_text(
            run, name
        )
    assert len(list(csv.DictReader(report_text(run, "gold-status.csv").splitlines()))) == papers


def test_long_texts_cut_a_table_sooner():
    listing = Listing.of("n", "t", [{"query": "<" * 1000}] * 1000, 1000, "full.csv", room=100_000)
    assert len(listing.rows) == 100_000 // (len("&lt;") * 1000 + 20)
    assert "full.csv" in listing.cut_note(len(listing.rows))


@pytest.mark.parametrize("values", [[0], [0.003, -0.04], [1], [-2], [134.4, 2000]])
def test_an_axis_holds_its_values(values):
    axis = linear_axis(values)
    assert all(0 <= axis.share(value) <= 1 for value in (0, *values))
    assert len({label for _, label in axis.ticks}) == len(axis.ticks) <= 7


@pytest.mark.parametrize("deepest", [1, 2, 20, 2340, 1_000_000])
def test_a_depth_axis_runs_from_one_to_the_deepest(deepest):
    axis = depth_axis(deepest, "")
    assert axis.share(1) == 0
    assert all(0 <= axis.share(depth) <= 1 for depth in (deepest, *dict(axis.ticks)))


def test_report_rebuilds_an_old_date_after_its_spec_changes_or_goes(tmp_path):
    run = finished(tmp_path, one_paper_each(2), {"a": finding_it(2, [0])}, title="First title")
    spec = tmp_path / "data/benchmarks/study.yaml"
    original, text = report_text(run), spec.read_text(encoding="utf-8").replace("First", "Mended")

    def rebuilt(*arguments, **keywords):
        report_path(run, "report.md").unlink()
        done = bench("report", "study", "--project", tmp_path, *arguments, **keywords)
        assert str(report_path(run)) in done.stdout
        return report_text(run)

    spec.write_text(text, encoding="utf-8")
    assert rebuilt() == original.replace("First", "Mended")
    spec.write_text(text + "depth: 7\n", encoding="utf-8")
    assert rebuilt() == original
    spec.unlink()
    assert rebuilt("--date", DAY) == original


def test_report_names_a_folder_in_its_way_and_a_missing_stage(tmp_path):
    run = finished(tmp_path, one_paper_each(2), {"a": finding_it(2, [0])})
    report_path(run).unlink()
    report_path(run).mkdir()
    assert "cannot be written" in bench("report", "study", "--project", tmp_path, status=1).stderr
    run.partition.path("gold_status").unlink()
    done = bench("report", "study", "--project", tmp_path, status=1)
    assert "bench-pipeline retry study --date 2025-03-01" in done.stderr


@pytest.mark.parametrize("shared", [True, False])
def test_the_deep_rerun_names_what_it_reached_where_the_gold_may_be_shown(tmp_path, shared):
    gold = [{"topic": "t", "pmid": 1008, "title": "The eighth"}, {"topic": "t", "pmid": 1050}]
    with Engine(made_up(), key="k") as engine:
        run = finished(
            tmp_path,
            gold,
            services={"e": engine},
            topics=[{"id": "t", "queries": ["trial", "zebra"]}],
            depth=5,
            measures=["R@5"],
            deep={"depth": 10},
            redistribute=shared,
        )
    assert "| The eighth | t | e | e | 8 |" in section(run, "The deep re-run")
    public = texts_in(exported(run, tmp_path / "out"))
    assert "| e | e | 1 | 2 | 1 | 0 | 1/0/0 |" in public["report.md"]
    for secret in ("The eighth", "zebra"):
        assert any(secret in text for text in public.values()) == shared
