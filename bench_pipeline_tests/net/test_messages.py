import json

import pytest

from bench_pipeline.net.messages import Reply


@pytest.mark.parametrize(
    "text",
    [
        '{"id": 123456789012345678901234567890}',
        "[-9223372036854775809, 9223372036854775807, 18446744073709551616]",
        "[0.1, 1e-7, 2.50, 1E3, 7, -0, -0.0]",
        "[NaN, 1e999]",
        '{"a": 1, "b": "\\u00e9\\ud83d\\ude00 é", "a": null}',
    ],
)
def test_json_is_read_as_the_standard_library_reads_it(text):
    assert repr(Reply(200, text.encode()).json()) == repr(json.loads(text))
