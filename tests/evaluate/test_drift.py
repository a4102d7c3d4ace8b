"""Drift: the rates, the stability index and the flags."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import sqlnb
from tests.support.checks import assert_same, refusal
from tests.support.command import csv_records, invoked
from tests.support.rows import mixed_rows
from tests.support.tables import catalog, create, records


def by_feature(relation):
    return {row["feature"]: row for row in records(relation)}


def flagged(relation):
    return {name: row["reason"] for name, row in by_feature(relation).items() if row["drifted"]}


def labelled(columns):
    frame = pd.DataFrame(columns)
    return frame.assign(y=np.arange(len(frame)) % 2)


def test_rates_are_those_of_the_rows(db, mixed):
    train, fresh = mixed_rows(seed=0).to_pandas(), mixed_rows(seed=1, count=60).to_pandas()
    found = by_feature(mixed.drift("fresh"))
    assert set(found) == set(train.columns) - {"y"}
    for name, row in found.items():
        assert row["training_null_rate"] == pytest.approx(train[name].isna().mean())
        assert row["null_rate"] == pytest.approx(fresh[name].isna().mean())
        assert not row["drifted"] and row["reason"] is None


def test_unseen_rates_count_values_and_tokens_and_not_gaps(db):
    rows = {"c": list("aabc"), "t": ["x y", "x", "y", "z"], "n": [1, 2, 8, 9], "y": list("uuvv")}
    model = db.fit("m", rows, "y", kinds={"c": "categorical", "t": "text"}, bins={"n": [5, 6]})
    new = {"c": ["a", "q", None, "b"], "t": ["X new", "y y y", None, ""], "n": [6, 1, 1, 99]}
    found = by_feature(model.drift(new))
    assert {name: row["unseen_rate"] for name, row in found.items()} == pytest.approx(
        {"c": 1 / 3, "t": 1 / 5, "n": 1 / 4}
    )
    assert found["c"]["expected_unseen_rate"] == 2 / 4


def test_large_samples_give_the_textbook_index(db):
    before, after = [50_000, 30_000, 20_000], [20_000, 30_000, 50_000]
    model = db.fit("m", labelled({"x": np.repeat(list("abc"), before)}), "y")
    [row] = by_feature(model.drift(pd.DataFrame({"x": np.repeat(list("abc"), after)}))).values()
    assert row["psi"] == pytest.approx(entropy(before, after) + entropy(after, before), abs=2e-4)
    assert row["reason"] == "large shift in values"


def test_numbers_give_the_index_of_their_distributions(db):
    rng = np.random.default_rng(0)
    old, new = rng.normal(1e8, 1, 50_000), rng.normal(1e8 + 0.5, 1, 50_000)
    kinds = {"shifted": "gaussian", "widened": "gaussian"}
    model = db.fit("m", labelled({"shifted": old, "widened": old, "bins": old}), "y", kinds=kinds)
    wide = rng.normal(1e8, 2, 50_000)
    found = by_feature(model.drift(pd.DataFrame({"shifted": new, "widened": wide, "bins": new})))
    # Both ways' divergence between two normal curves. Tenths lose a little of it.
    assert found["shifted"]["psi"] == pytest.approx(0.25, abs=0.015)
    assert found["widened"]["psi"] == pytest.approx((4 + 1 / 4) / 2 - 1, abs=0.05)
    assert found["bins"]["psi"] == pytest.approx(0.24, abs=0.015)


@pytest.mark.parametrize(
    "options", [{}, {"tune": True}, {"text_model": "bernoulli", "ngrams": 2, "min_count": 3}]
)
def test_training_rows_have_not_drifted_and_changed_ones_have(db, options):
    create(db, "train", mixed_rows(count=600))
    model = db.fit("m", "train", "y", kinds={"height": "gaussian"}, **options)
    same = by_feature(model.drift("train")).values()
    assert {(row["psi"], row["unseen_rate"], row["drifted"]) for row in same} == {(0, 0, False)}

    changed = """select * replace (
        replace(colour, 'red', 'RED') as colour, spend * 100 as spend, height + 10 as height,
        joined + 365 as joined, note || ' brand new' as note, list_slice(tags, 0, 0) as tags,
        case when rowid % 2 = 0 then visits end as visits
    ) from train"""
    reasons = flagged(model.drift(db.sql(changed)))
    assert set(reasons) == {"colour", "spend", "height", "joined", "note", "tags", "visits"}
    assert "of values are unseen" in reasons["colour"] and "of values are unseen" in reasons["note"]
    for name in ("spend", "height", "joined"):
        assert reasons[name].endswith("large shift in values")
    assert reasons["tags"] == "no row has a token"
    assert reasons["visits"].startswith("NULL rate went from ")


@pytest.mark.parametrize("nothing", ["null", "null::varchar", "'nan'::double"])
def test_a_column_gone_all_null_is_flagged_in_every_kind(db, mixed, nothing):
    names = ["colour", "member", "visits", "spend", "height", "joined", "note", "tags"]
    columns = ", ".join(f"{nothing} as {name}" for name in names)
    result = mixed.drift(db.sql(f"select {columns} from range(3)"))
    assert flagged(result) == dict.fromkeys(names, "NULL in every row")
    assert {(row["null_rate"], row["psi"]) for row in by_feature(result).values()} == {(1, None)}


def unchanging(rng, count):
    """Columns that tempt an index to cry wolf."""
    topics = rng.integers(0, 30, count)
    return {
        "few": rng.choice(list("abcd"), count, p=[0.9, 0.06, 0.03, 0.01]),
        "many": rng.integers(0, 5_000, count).astype(str),
        "skewed": rng.zipf(1.3, count).astype(str),
        "gappy": np.where(rng.random(count) < 0.3, np.nan, rng.normal(size=count)),
        "tail": rng.lognormal(0, 1, count),
        "prose": [" ".join(f"w{t + w}" for w in rng.zipf(1.3, 5 + t)) for t in topics],
    }


def test_chance_raises_no_flag_at_any_size(db):
    rng = np.random.default_rng(0)
    kinds = {"many": "categorical", "skewed": "categorical", "tail": "gaussian", "prose": "text"}
    model = db.fit("m", labelled(unchanging(rng, 3_000)), "y", kinds=kinds)
    for count in (5, 20, 100, 500, 3_000, 10_000):
        result = model.drift(pd.DataFrame(unchanging(rng, count)))
        assert flagged(result) == {}
        assert count < 100 or max(row["psi"] for row in by_feature(result).values()) < 0.1


def test_a_real_change_shows_in_few_rows_and_among_many_values(db):
    rng = np.random.default_rng(1)
    old = {"few": rng.choice(list("abcd"), 20_000), "many": rng.integers(0, 1_000, 20_000)}
    model = db.fit(
        "m",
        labelled(old | {"fixed": 5.0, "level": 5.0}),
        "y",
        kinds={"many": "categorical", "level": "gaussian"},
    )
    few = pd.DataFrame(old)[:20].assign(few="a", fixed=3.0, level=5.1)
    assert set(flagged(model.drift(few))) == {"few", "fixed", "level"}
    half = pd.DataFrame(old)[:2_000].assign(many=rng.integers(0, 500, 2_000), fixed=5, level=5)
    assert set(flagged(model.drift(half))) == {"many"}


def test_rows_are_weighted_on_both_sides_or_on_neither(db):
    rows = labelled({"x": ["a", "b", None, "b"] * 200, "w": [5, 1, 2, 0.5] * 200})
    rows["g"] = rows.y * 10.0 + np.arange(800) % 7
    rows["w"] *= 1 + 9 * rows.y
    model = db.fit("m", rows, "y", weight="w", kinds={"g": "gaussian"})
    weighted, plain = model.drift(rows), model.drift(rows.drop(columns="w"))
    assert flagged(weighted) == flagged(plain) == {}
    assert by_feature(weighted)["x"]["null_rate"] == pytest.approx(2 / 22)
    assert by_feature(plain)["x"]["training_null_rate"] == 1 / 4
    assert set(flagged(model.drift(rows.assign(w=1)))) == {"x", "g"}
    assert "Weights must be 0 or more" in refusal(model.drift, rows.assign(w=-1))


def test_source_and_row_order_do_not_matter_and_nothing_is_left_behind(db, mixed, tmp_path):
    before, expected = catalog(db), mixed.drift("fresh")
    db.sql(f"copy (from fresh order by all) to '{tmp_path}/fresh.parquet'")
    assert_same(mixed.drift(tmp_path / "fresh.parquet"), expected)
    shouted = mixed_rows(seed=1, count=60).drop_columns("y")
    assert_same(
        mixed.drift(shouted.rename_columns([*map(str.upper, shouted.column_names)])), expected
    )
    assert catalog(db) == before


def test_odd_names_stay_names(db):
    names = ["it's", '"{{ x }}"', "class", "颜色"]
    rows = {name: ["a", "b"] * 5 for name in names} | {"y": [0, 1] * 5}
    assert list(by_feature(db.fit("m", rows, "y").drift(rows))) == names


def test_bad_rows_are_refused(db, mixed):
    assert "no rows to compare" in refusal(mixed.drift, db.sql("from fresh limit 0"))
    assert "'spend'" in refusal(mixed.drift, db.sql("select * exclude spend from fresh"))
    assert "Cast it" in refusal(mixed.drift, db.sql("select * replace ('x' as spend) from fresh"))
    assert "no option 'top'" in refusal(mixed.drift, "fresh", top=3)


@pytest.mark.parametrize("file", ["sms_spam.csv", "waimai_10k.csv.gz"])
def test_real_text_drifts_only_when_it_changes(db, shared, file):
    rows = pd.read_csv(shared / "data" / file).sample(5_000, random_state=0)
    label = rows.nunique().idxmin()
    model, rest = db.fit("m", rows[:2_500], label), rows[2_500:]
    assert flagged(model.drift(rest)) == flagged(model.drift(rest[:200])) == {}
    assert flagged(model.drift(rest[rest[label] == rest[label].value_counts().idxmin()]))


def test_command_prints_the_table_and_can_fail_a_job(empty_folder):
    with sqlnb.connect("sqlnb.duckdb") as db:
        db.fit("m", create(db, "old", {"x": ["a", "b"] * 20, "y": [0, 1] * 20}), "y")
    (empty_folder / "new.csv").write_text("x\n" + "c\n" * 30)

    def drift(*arguments):
        return invoked("drift", "m", *arguments)

    [row] = csv_records(drift("new.csv").stdout)
    assert (row["drifted"], row["unseen_rate"]) == ("true", "1.0")
    statuses = [drift("new.csv"), drift("new.csv", "--check"), drift("old", "--check")]
    assert [result.exit_code for result in statuses] == [0, 3, 0]
    assert "also an input" in refusal(drift, "new.csv", "--output", "new.csv")


def test_a_change_of_units_in_a_column_of_mostly_zeros(db):
    random = np.random.default_rng(0)
    gains = np.where(random.random(4000) < 0.08, random.integers(1, 900, 4000), 0)
    model = db.fit("m", labelled({"gain": gains[:2000]}), "y")
    assert not flagged(model.drift({"gain": gains[2000:]}))
    assert "unseen" in flagged(model.drift({"gain": gains[2000:] * 100}))["gain"]
