import pyarrow.parquet as pq
import pytest

from bench_pipeline.report.sections.finding import finding
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline.report.tables.comparisons import p_text, rounded_topics
from bench_pipeline.report.terminal.scores import scores_text, tables_text
from bench_pipeline.scoring.evaluation import evaluate
from bench_pipeline.scoring.measures.names import parse_measures
from bench_pipeline.scoring.scores import Scores
from bench_pipeline_tests.report.runs import finding_it, one_paper_each, scored
from bench_pipeline_tests.scoring.small_rankings import gold_of, ranking_of, row_of


def compared(all_pairs=False, **found):
    """Of 120 topics, 60 are `kind=a`, 55 are `kind=b` and 5 are `kind=c`."""
    tags = {f"q{n}": [f"kind={'abc'[(n >= 60) + (n >= 115)]}"] for n in range(120)}
    gold = gold_of(dict.fromkeys(tags, "p"), tags)
    rankings = [
        ranking_of(gold, {f"q{n}": "p" if n in where else "-" for n in range(120)}, name)
        for name, where in found.items()
    ]
    evaluation = evaluate(gold, rankings, parse_measures(["RR"]))
    return Scores.of(evaluation, compare=True, all_pairs=all_pairs)


def test_differences_by_tag_are_a_family_of_their_own():
    scores = compared(ours=range(30), theirs=range(60, 62))
    assert [row["family"] for row in scores.comparisons] == [1]
    assert [
        (row["group"], row["difference"], row["level"], row["lead"])
        for row in scores.tag_comparisons
    ] == [("kind=a", 0.5, 0.975, True), ("kind=b", -2 / 55, 0.975, False)]
    assert scores.tag_comparisons[1]["losses"] == ["q60", "q61"]
    assert "Differences: ours minus each rival, by tag" in scores_text(scores)


SYSTEMS = {"mid": range(60), "top": range(90), "low": range(20), "near": range(59)}


def test_all_pairs_are_one_family_and_the_focus_keeps_the_headline():
    pairs = compared(all_pairs=True, **SYSTEMS).comparisons
    assert [row["family"] for row in pairs] == [6] * 6
    assert row_of(pairs, headline=True, system="mid", rival="top")
    assert row_of(pairs, system="top", rival="low")["difference"] == 70 / 120


def test_tables_for_papers_mark_leads_and_the_best():
    latex = tables_text(compared(**SYSTEMS), "latex")
    assert r"top & 120 & \textbf{0.7500}\textsuperscript{$\uparrow$} " in latex
    assert r"low & 120 & 0.1667\textsuperscript{$\downarrow$} " in latex
    assert "near & 120 & 0.4917 " in latex
    markdown = tables_text(compared(all_pairs=True, **SYSTEMS), "markdown")
    assert "| (b) top | 120 | **0.7500**<sup>a,c,d</sup> " in markdown
    assert "| (a) mid | 120 | 0.5000<sup>c</sup> " in markdown


@pytest.mark.parametrize(
    ("p", "family", "shown"),
    [(0.03125, 1, "0.031"), (2e-5, 1, "<0.0001"), (2e-5, 1000, "2e-05"), (5e-7, 1000, "<1e-05")],
)
def test_a_p_value_can_be_read_against_its_level(p, family, shown):
    assert p_text({"p_value": p, "level": 1 - 0.05 / family}) == shown


def test_topics_needed_are_rounded_up():
    assert [*map(rounded_topics, [61, 101, 1200, 10**9])] == [
        "61",
        "110",
        "1,200",
        "over 1,000,000",
    ]


def test_comparisons_stored_without_a_test_get_one(tmp_path):
    runs = {"a": finding_it(60, range(34)), "b": finding_it(60, range(30))}
    run = scored(tmp_path, one_paper_each(60), runs, measures=["RR"])
    expected = run.scores.comparisons
    path = run.partition.path("comparisons")
    new = ["p_value", "lead", "detectable", "topics_needed"]
    with pq.ParquetFile(path) as file:
        old, metadata = file.read().drop_columns(new), file.metadata.metadata
    with pq.ParquetWriter(path, old.schema) as writer:
        writer.write_table(old)
        writer.add_key_value_metadata({k: v for k, v in metadata.items() if k != b"ARROW:schema"})
    stored = StoredRun(run.project, run.partition)
    assert stored.scores.comparisons == expected
    assert (expected[0]["low"] > 0, expected[0]["p_value"]) == (True, 2 / 16)
    assert "could be chance" in " ".join(finding(stored))
    assert "To show one of this size would take about 120 topics." in " ".join(finding(stored))
