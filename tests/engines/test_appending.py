"""An append stores each value as it is, or stores nothing."""

import pytest

import sqlnb
from tests.support.checks import refusal
from tests.support.engines import placed, run

# A type, the target's narrower one, a value that this holds, and one that it does not.
CASES = [
    ("decimal(10,3)", "decimal(10,1)", "1.5", "1.25"),
    ("double", "decimal(20,17)", "0.12345678901234568", "1e-20"),
    ("double", "real", "0.5", "0.1"),
    ("double", "integer", "2", "2.5"),
    ("bigint", "double", "3", "9007199254740993"),
    ("bigint", "smallint", "3", "70000"),
    ("timestamp", "date", "2024-01-02", "2024-01-02 03:00:00"),
    ("text", "decimal(10,2)", "1.5", "1.005"),
    ("text", "double", "1e-5", "9007199254740993"),
    ("text", "integer", "7", "007"),
    ("text", "date", "2024-01-02 00:00:00", "2024-01-02 03:00:00"),
]
OWN_CASES = {
    "duckdb": [
        ("timestamp", "timestamp_s", "2024-01-02 03:00:01", "2024-01-02 03:00:01.5"),
        ("text", "timestamptz", "2024-01-02 03:00:00+05", "soon"),
        ("text", "enum('a')", "a", "b"),
        ("double[]", "integer[]", "[1, NULL]", "[1.5]"),
        ("struct(a int, b int)", "struct(a int)", "{a: 1, b: NULL}", "{a: 1, b: 2}"),
        ("map(text, double)", "map(text, real)", "{a=0.5}", "{a=0.1}"),
    ],
    "postgres": [
        ("timestamp", "timestamp(0)", "2024-01-02 03:00:01", "2024-01-02 03:00:01.5"),
        ("text", "timestamptz(0)", "2024-01-02 03:00:00+05", "2024-01-02 03:00:00.5+05"),
        ("text", "varchar(2)", "ab", "ab "),
        ("numeric[]", "numeric(5,2)[]", "{1.5}", "{1.005}"),
    ],
    "spark": [("text", "varchar(2)", "ab", "ab ")],
}
SPELLINGS = {"postgres": {"double": "double precision"}, "spark": {"text": "string"}}


@pytest.fixture(scope="module")
def small():
    with sqlnb.connect() as db:
        yield db.fit("m", {"x": ["u", "u", "v"], "y": ["a", "a", "b"]}, "y")


def test_an_append_loses_nothing(anywhere, dialect, small):
    model = placed(small, anywhere, "appender")
    spelled = SPELLINGS.get(dialect, {})
    cases = [
        [spelled.get(kind, kind) for kind in case[:2]] + list(case[2:])
        for case in CASES + OWN_CASES[dialect]
    ]

    def appended(wrong=None, into="ledger"):
        cells = [
            f"cast('{lost if at == wrong else held}' as {kind}) as c{at}"
            for at, (kind, _, held, lost) in enumerate(cases)
        ]
        rows = anywhere.sql(f"select 'u' as x, {', '.join(cells)}")
        keep = [f"c{at}" for at in range(len(cases))]
        return model.predict(rows, into, append=True, keep=keep, probabilities=False)

    columns = ", ".join(f"c{at} {narrow}" for at, (_, narrow, _, _) in enumerate(cases))
    for table, confidence in {"ledger": spelled.get("double", "double"), "rough": "real"}.items():
        answers = f"prediction varchar(1), confidence {confidence}"
        run(anywhere, f"create table {table} ({columns}, {answers})")
    appended()
    [row] = run(anywhere, "select * from ledger")
    assert [float(cell) for cell in row[:6]] == [float(held) for _, _, held, _ in CASES[:6]]
    assert row[-2] == "a"

    # Each takes Spark seconds.
    for at in [0, len(CASES)] if dialect == "spark" else range(len(cases)):
        assert f"'c{at}'" in refusal(appended, at)
    assert "'confidence'" in refusal(appended, into="rough")
    assert run(anywhere, "select * from ledger") == [row]
    assert run(anywhere, "select * from rough") == []
