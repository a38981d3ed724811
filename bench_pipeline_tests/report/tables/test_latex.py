import re
import shutil
import string
import subprocess

import pytest

from bench_pipeline.report.tables.grid import Grid
from bench_pipeline.report.tables.latex import to_latex
from bench_pipeline.report.terminal.scores import tables_text
from bench_pipeline.scoring.evaluation import evaluate
from bench_pipeline.scoring.measures.names import parse_measures
from bench_pipeline.scoring.scores import Scores
from bench_pipeline_tests.scoring.small_rankings import gold_of, ranking_of


def test_latex_keeps_names_as_text():
    text = to_latex(Grid("95%", ["name", "n"], [[r"[a_b] & \input{x}$", "–"]]))
    assert r"\caption{95\%.}" in text
    assert r"{[}a\_b{]} \& \textbackslash{}input\{x\}\$ & -- \\" in text.splitlines()


def test_latex_has_minus_signs_and_paired_quotes():
    text = to_latex(Grid('On "needs"', ["name", "n"], [["k-1", "-0.2 [-0.3, -0.1]"]]))
    assert r"\caption{On ``needs''.}" in text
    assert r"k-1 & $-$0.2 {[}$-$0.3, $-$0.1{]} \\" in text.splitlines()


def test_several_intervals_go_beneath_their_means():
    row = ["a [1]", "38", "0.5 ~[0.4, 0.6]", "0.2 [0.1, 0.3]"]
    assert (
        "a {[}1{]} & 38 & 0.5 & 0.2 \\\\[-2pt]\n"
        r" &  & {\scriptsize $\sim${[}0.4, 0.6{]}} & {\scriptsize {[}0.1, 0.3{]}} \\"
    ) in to_latex(Grid("", list("abcd"), [row]))


def test_a_long_table_goes_on_in_another_and_loses_no_row():
    text = to_latex(Grid("Long", ["name", "n"], [["row", str(n)] for n in range(61)]))
    assert re.findall(r"row & (\d+)", text) == list(map(str, range(61)))
    assert re.findall(r"\{tab:(.*)\}", text) == ["long", "long-2", "long-3"]


@pytest.mark.full
@pytest.mark.parametrize(("packages", "fits"), [("booktabs,graphicx", True), ("booktabs", False)])
def test_the_tables_compile_and_with_graphicx_stay_on_the_page(tmp_path, packages, fits):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    gold = gold_of({f"q{n}": "p" for n in range(40)})
    names = ["bm25", "words.fields-title_abstract", "Müller", "[x]", string.punctuation]
    rankings = [
        ranking_of(gold, {f"q{n}": "p" if n < 5 + 7 * place else "-" for n in range(40)}, name)
        for place, name in enumerate(names)
    ]
    measures = parse_measures(["R@10", "R@100", "nDCG@10", "RR", "AP", "P@5"])
    scores = Scores.of(evaluate(gold, rankings, measures), compare=True, all_pairs=True)
    start = rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}"
    paper = f"{start}\n{tables_text(scores, 'latex')}\\end{{document}}\n"
    (tmp_path / "paper.tex").write_text(paper, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "Float too large" not in done.stdout
    assert ("Overfull" not in done.stdout) == fits
