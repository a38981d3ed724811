import pytest
from typer.testing import CliRunner

from bench_pipeline.cli import app


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("score q r --table tex", "'--table': 'tex' is not one of 'latex', 'markdown', 'csv'.\n"),
        ("score q r --depth ten", "'--depth': it must be a whole number; got 'ten'.\n"),
        ("score q r --min-fill half", "'--min-fill': it must be a number; got 'half'.\n"),
        ("judge b --top 0", "'--top': it must be at least 1; got "),
    ],
)
def test_a_bad_value_of_a_flag_is_told_in_plain_words(words, said):
    result = CliRunner().invoke(app, words.split())
    assert result.exit_code == 2
    assert said in result.output
