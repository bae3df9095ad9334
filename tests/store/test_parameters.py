"""Values that are sent as an array's text arrive as they were."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from app.store.parameters import literal, literals

AWKWARD = ["", "null", "NULL", " a ", "a,b", "{a}", '"', "\\", '\\"', "'", "é😀\u2028\x7f", None]


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("text", AWKWARD),
        ("text", [*AWKWARD, "\\n", "C:\\users"]),
        ("text", [*AWKWARD, *map(chr, range(1, 33))]),
        ("bigint", [0, -1, 2**63 - 1, None]),
        ("boolean", [True, False, None]),
        (
            "timestamptz",
            [
                datetime(2030, 1, 1, tzinfo=UTC),
                datetime(2130, 1, 1, 1, 2, 3, 999_999, tzinfo=timezone(timedelta(hours=5.5))),
                None,
            ],
        ),
    ],
)
def test_an_array_reads_back_equal(postgres, kind, values):
    assert postgres.admin.value(f"SELECT $1::text::{kind}[]", literal(values)) == values


@pytest.mark.parametrize("text", ["plain", "a],[b", "line\nbreak", '"],["', None])
def test_rows_become_one_parameter_for_each_column(text):
    rows = [(1, b"a", text, b"c"), (2, b"b", "x", None)]
    expected = ["{1,2}", (b"a", b"b"), literal([text, "x"]), (b"c", None)]
    assert literals(rows, binary=[1, 3, 7]) == expected
