"""Where engines differ: in numbers, keys, tokens, names, width, and replacing a table.

Most of these are columns of one table, which is learned and scored in a session whose settings
are as awkward as the engine allows.
"""

import datetime
import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest

import sqlnb
from tests.support.checks import assert_close, assert_same_cells, assert_same_rows, refusal
from tests.support.engines import placed, run, store
from tests.support.tables import fetched, records
from tests.support.tokens import SAMPLES, reference_tokens

NAN, INF = math.nan, math.inf
LATE = datetime.datetime(2024, 1, 1, 23, tzinfo=datetime.UTC)
AWKWARD_NAME = 'it\'s "a" `b` ${x} 100%s \\d é'
AWKWARD_TEXTS = [
    "a\\nb\\d",
    "${x}",
    "100%s",
    "it's",
    '"',
    "a",
    "a ",
    "a\u00a0",
    "",
    "--\n;",
    "{{ 1 }}",
    "'a+b' %27 \\",
]
# PostgreSQL cannot hold a NUL.
TEXTS = [text for text in SAMPLES if "\0" not in text]
TEXTS += ["İSTANBUL ISPARTA", "น้ำที่ हिन्दी", "ÀÉ Straße"]
# Hangul in pieces, marks out of order, and letters that NFC replaces.
TEXTS += ["\u1100\u1161 e\u0302\u0323 \u09df \u212b \u304b\u3099"]

# Each categorical column's cells, and the keys that they must get.
KEYS = {
    "double": (
        pa.array([1, 1e7, 1e-4, -0.0, 0.1234567, 0.12345678, 2.0**53 - 1, 1e22, NAN, INF]),
        ["1", "10000000", "0.0001", "0", "0.1234567", "0.12345678", str(2**53 - 1), str(10**22)],
    ),
    "single": (pa.array([0.1, 1, 1e-5], pa.float32()), ["0.1", "1", "0.00001"]),
    "decimal": (
        pa.array(map(Decimal, ["1.00", "0.50", "-0.05", "100"]), pa.decimal128(9, 2)),
        ["1", "0.5", "-0.05", "100"],
    ),
    "integer": (pa.array([1, -2, 2**63 - 1]), ["1", "-2", str(2**63 - 1)]),
    "boolean": (pa.array([True, False, None]), ["true", "false"]),
    "date": (pa.array([LATE.date(), datetime.date(1999, 2, 1)]), ["2024-01-01", "1999-02-01"]),
    "zoned": (
        pa.array([LATE, LATE.replace(hour=0), LATE.replace(microsecond=500_000)]),
        ["2024-01-01 23:00:00", "2024-01-01", "2024-01-01 23:00:00.5"],
    ),
    "case_blind": (pa.array(["a", "A", "b"]), ["a", "A", "b"]),
    "padded": (pa.array(["a", "abc", "bc"]), ["a", "abc", "bc"]),
    "mood": (pa.array(["sad", "glad", "calm"]), ["sad", "glad", "calm"]),
    AWKWARD_NAME: (pa.array(AWKWARD_TEXTS), AWKWARD_TEXTS),
}
WILD = [1.0, 2.0, NAN, INF, -INF, 1e308, -1e308, 1e160, 4.0, 8.0, 1e-200]
OTHERS = {
    "offset": [1e8 + 0.1, 1e8 + 0.2, 1e8 + 0.3],
    "constant": [0.1],
    "wild": WILD,
    "wild_bins": WILD,
    "text": TEXTS,
    "rowid": [7, 7, 3],
}
KINDS = dict.fromkeys([*KEYS, "rowid"], "categorical") | {"wild_bins": "binned", "text": "text"}
KINDS |= dict.fromkeys(["offset", "constant", "wild"], "gaussian")
ROW_COUNT = 2 * len(TEXTS)
# In bytes' order, which no language's collation has.
CLASSES = ["Z's ${x}\\", "a"]


def cycled(cells, count=ROW_COUNT):
    return pa.array(cells).take(np.arange(count) % len(cells))


ROWS = pa.table(
    {"id": range(ROW_COUNT)}
    | {name: cycled(cells) for name, (cells, _) in KEYS.items()}
    | {name: cycled(cells) for name, cells in OTHERS.items()}
    | {"y": np.repeat(CLASSES, [ROW_COUNT // 2 + 3, ROW_COUNT // 2 - 3]).tolist()}
)

# Statements to run first, and the columns that then take types of the engine's own.
NATIVE = {
    "duckdb": (
        ["set timezone = 'Asia/Tokyo'", "create type mood as enum ('sad', 'glad', 'calm')"],
        {"case_blind": "case_blind collate nocase", "mood": "cast(mood as mood)"},
    ),
    "postgres": (
        [
            "set timezone = 'Asia/Tokyo'",
            "set datestyle = german",
            "set extra_float_digits = 0",
            "create type mood as enum ('sad', 'glad', 'calm')",
            "create collation blind"
            " (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
        ],
        {
            "case_blind": "case_blind collate blind",
            "padded": "cast(padded as char(3))",
            "mood": "cast(mood as mood)",
            "y": 'y collate "en-x-icu"',
        },
    ),
    "spark": (
        [
            "set spark.sql.session.timeZone = Asia/Tokyo",
            "set spark.sql.ansi.enabled = false",
            "set spark.sql.parser.escapedStringLiterals = true",
            "set spark.sql.orderByOrdinal = false",
        ],
        {"case_blind": "case_blind collate utf8_lcase", "y": "y collate unicode"},
    ),
}


@pytest.fixture(scope="session")
def awkward(dialect, target, anywhere):
    """A session of its own, with the table `traps`."""
    statements, native = NATIVE[dialect]
    with sqlnb.connect(target.newSession() if dialect == "spark" else target) as db:
        for statement in statements:
            run(db, statement)
        quoted = db.engine.macros.quoted
        columns = [f"{native.get(n, quoted(n))} as {quoted(n)}" for n in ROWS.column_names]
        store(db, "traps", f"select {', '.join(columns)} from {store(db, 'plain_traps', ROWS)}")
        yield db


@pytest.fixture(scope="session")
def model(awkward):
    return awkward.fit("trapped", "traps", "y", exclude=["id"], kinds=KINDS, ngrams=2)


@pytest.fixture(scope="session")
def expected():
    with sqlnb.connect() as db:
        yield db.fit("trapped", ROWS, "y", exclude=["id"], kinds=KINDS, ngrams=2)


@pytest.fixture(scope="session")
def learned(model):
    by_feature = {}
    for row in records(model.conditionals):
        by_feature.setdefault(row["feature"], []).append(row)
    return by_feature


@pytest.mark.parametrize("name", KEYS, ids=lambda name: name[:10])
def test_each_value_has_one_key(learned, name):
    assert {row["value"] for row in learned[name]} == set(KEYS[name][1])


def test_tokens_equal_the_reference(learned):
    counts = Counter()
    for row in learned["text"]:
        counts[row["value"]] += row["n"]
    texts = [text.replace("İ", "i") for text in ROWS["text"].to_pylist()]
    assert counts == sum((reference_tokens(text, 2) for text in texts), Counter())


@pytest.mark.parametrize("name", ["offset", "wild"])
def test_variances_are_exact_and_skip_what_is_not_finite(learned, name):
    for row in learned[name]:
        cells = ROWS[name].to_numpy()[np.array(ROWS["y"]) == row["class"]]
        cells = cells[abs(cells) < 1e100]
        assert row["n"] == len(cells)
        assert row["variance"] == pytest.approx(np.var(cells - cells[0]), rel=1e-9)


def test_a_constant_column_is_no_evidence(learned):
    assert [row for row in learned.get("constant", []) if row["variance"]] == []


def test_estimates_are_doubles_and_classes_are_in_byte_order(learned, expected):
    rows = [tuple(row.values()) for rows in learned.values() for row in rows]
    assert_same_cells(rows, fetched(expected.conditionals))
    assert [row["class"] for row in learned["offset"]] == CLASSES


def test_all_of_it_scores_the_same(model, expected):
    assert_same_rows(model.predict("traps", keep=["id"]), expected.predict(ROWS, keep=["id"]))


def test_other_types_unseen_values_underflow_and_duplicates(model, expected):
    rows = ROWS.slice(0, 6).to_pydict() | {
        "id": [0] * 6,
        "double": [1, 10**7, 0, 5, None, 2**53 - 1],
        "integer": [1.0, -2.0, 1.5, NAN, None, 1e30],
        "decimal": [1.0, 0.5, -0.05, 100.0, 0.500001, None],
        "date": [datetime.datetime(2024, 1, 1, hour) for hour in range(6)],
        "mood": ["sad", "SAD", "new", "", None, "calm"],
        # These put one class hundreds, and then millions, below the other.
        "wild": [100.0, 150.0, 200.0, 400.0, 1e5, 1e99],
    }
    rows = pa.concat_tables([pa.table(rows)] * 2)
    theirs = expected.predict(rows, keep=["id"])
    assert min(row[-2] * row[-1] for row in fetched(theirs)) == 0
    assert_same_rows(model.predict(rows, keep=["id"]), theirs, ordered=True)


SMALL = {"x": ["p", "p", "q", "q", "r"], "z": ["s", "s", "t", "t", "t"], "y": [1, 1, 2, 2, 2]}


@pytest.fixture(scope="session")
def small():
    """Unsmoothed, and quick to copy anywhere."""
    with sqlnb.connect() as db:
        yield db.fit("small", SMALL, "y", alpha=0, priors="uniform")


def test_impossible_classes_and_ties(anywhere, small):
    rows = {"x": ["p", "q", "p", None], "z": ["s", None, "t", None]}
    scores = placed(small, anywhere, "small").predict(rows, keep=[], top_k=2)
    assert_same_rows(scores, small.predict(rows, keep=[], top_k=2), ordered=True)
    assert [row[:2] for row in fetched(scores)] == [(1, 1), (2, 1), (None, None), (1, 0.5)]


def test_equal_rows_of_a_view_stay_apart(anywhere, small):
    run(anywhere, f"create view repeated as select x, z from {store(anywhere, 'few', SMALL)}")
    lines = records(placed(small, anywhere, "small").explain("repeated", keep=["x"]))
    assert set(Counter(line["row"] for line in lines).values()) == {4}
    assert sorted({line["row"]: line["x"] for line in lines}.values()) == SMALL["x"]
    assert all(line["value"] == line["x"] for line in lines if line["feature"] == "x")


def test_names_that_the_engine_would_confuse_are_refused(anywhere, dialect):
    long = "n" * 63 if dialect == "postgres" else ""
    with sqlnb.connect() as db:
        rows = {"x": ["p", "q"], "y": [long + "a", long + ("b" if long else "A")]}
        model = placed(db.fit("confusing", rows, "y"), anywhere, "confusing")
    assert "keep or probabilities" in refusal(model.predict, {"x": "p"})
    assert "cannot tell the columns" in refusal(model.predict, {"x": "p", "X": "q"})


def test_more_columns_than_grouping_sets_or_joins_allow(anywhere, db):
    rng = np.random.default_rng(0)
    codes = np.arange(40) % 2
    columns = {f"x{at}": rng.random(40) < 0.45 + 0.1 * codes for at in range(70)}
    rows = pa.table(columns | {"y": codes})
    ours, theirs = (one.fit("binary", store(one, "wide", rows), "y") for one in (anywhere, db))
    assert_same_rows(ours.predict("wide"), theirs.predict("wide"))


def test_a_long_sum_is_not_too_deep(anywhere):
    total = anywhere.engine.macros.added(["x"] * 1200)
    assert run(anywhere, f"select {total} from (select 1 as x) as one") == [(1200,)]


def test_a_users_view_follows_a_refit_and_a_failed_fit_changes_nothing(anywhere, small):
    model = small.copy_to(anywhere, "replaced")
    run(anywhere, "create view mine as select sum(n) as n from replaced_priors")
    twice = {name: cells * 2 for name, cells in SMALL.items()}
    anywhere.fit("replaced", twice, "y")
    assert run(anywhere, "select n from mine") == [(10,)]

    assert "class" in refusal(anywhere.fit, "replaced", SMALL | {"y": [1] * 5}, "y")
    assert [row["n"] for row in records(model.priors)] == [4, 6]


def test_updates_at_once_lose_nothing(anywhere, dialect, target, small):
    if dialect == "spark":
        pytest.skip("Spark has no locks, so a model may have only one writer")
    model = small.copy_to(anywhere, "contested")

    def update(_):
        with sqlnb.connect(target) as db:
            try:
                db.model("contested").update(SMALL)
            except sqlnb.Error as error:
                # DuckDB turns the later one away, where PostgreSQL has it wait.
                assert dialect == "duckdb" and "Try it again" in str(error)
                return 0
        return 1

    with ThreadPoolExecutor(3) as threads:
        succeeded = sum(threads.map(update, range(3)))
    assert succeeded
    assert_close(sum(row["n"] for row in records(model.priors)), 5 * (1 + succeeded))
