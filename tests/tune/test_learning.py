"""What tuning learns, and that awkward data cannot upset it."""

import numpy as np
import pyarrow as pa
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from sqlnb.verbs import tuning
from tests.support.checks import assert_close
from tests.support.rows import answers, documents, entangled, mixed_rows
from tests.support.tables import catalog, column, create, probabilities
from tests.support.tuning import loss, stored


def tuned(db, rows, **options):
    return db.fit("m", pa.table(rows), "y", tune=True, **options)


def scores(model, rows):
    return probabilities(model.predict(pa.table(rows)))


@pytest.fixture
def small_sample(monkeypatch):
    monkeypatch.setattr(tuning, "_sample_size", lambda *_: 600)


@pytest.mark.parametrize("classes", [2, 3])
def test_weights_are_the_optimum_for_rows_held_out_one_at_a_time(db, classes):
    rows = answers(0, 150, features=2, classes=classes, signal=0.5)
    y, terms = rows["y"], np.zeros((150, classes, 2))
    for row, code, at in np.ndindex(terms.shape):
        others = np.delete(rows[f"x{at}"], row)[np.delete(y, row) == code]
        terms[row, code, at] = np.log((sum(others == rows[f"x{at}"][row]) + 1) / (len(others) + 5))

    def objective(point):
        (centre,), weights, biases = np.split(point, [1, 3])
        gaps = np.concatenate([[centre - 0.5], weights - centre, biases])
        return gaps @ gaps / 2 - log_softmax(terms @ weights + biases, axis=1)[range(150), y].sum()

    best = minimize(objective, np.zeros(3 + classes)).x
    model = tuned(db, rows)
    assert stored(db, "weight") == pytest.approx({"x0": best[1], "x1": best[2]}, abs=0.01)
    assert column(model.priors, "bias") == pytest.approx(best[3:], abs=0.01)


@pytest.mark.parametrize(("classes", "is_sampled"), [(2, False), (3, True)])
def test_threads_and_row_order_change_nothing(db, request, classes, is_sampled):
    if is_sampled:
        request.getfixturevalue("small_sample")
    rows, fresh = entangled(0, 1200, classes), entangled(1, 100, classes)
    rows = rows.append_column("w", pa.array(np.random.default_rng(0).uniform(0.5, 2, 1200)))
    results = []
    for threads in (1, 4):
        db.sql(f"set threads = {threads}")
        shuffled = rows.take(np.random.default_rng(threads).permutation(1200))
        results.append(scores(tuned(db, shuffled, weight="w", kinds={"height": "gaussian"}), fresh))
        assert stored(db, "pairing")
    assert_close(*results)


def test_a_pair_is_found_and_no_other(db):
    rows, fresh = entangled(0), entangled(1)
    before = catalog(db)
    features = ["colour", "member", "visits", "side", "level"]
    plain = loss(db.fit("m", rows, "y", features=features), fresh)
    assert loss(tuned(db, rows, features=features), fresh) < plain - 0.1
    assert list(stored(db, "pairing")) == ["side & level"]
    db.drop("m")
    assert catalog(db) == before


def test_copies_of_a_column_share_its_weight(db):
    rows = answers(0, 2000)
    tuned(db, rows | {f"copy{at}": rows["x0"] for at in range(3)})
    weights = stored(db, "weight")
    assert weights["x0"] == pytest.approx(weights["copy2"], abs=0.01)
    assert 4 * weights["x0"] == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("repeats", ["none", "rows", "weights", "fractions"])
def test_an_id_teaches_nothing_however_rows_repeat(db, repeats):
    rows, fresh = (
        answers(seed, 800) | {"id": np.arange(800) + 1000 * seed, "w": np.ones(800)}
        for seed in (0, 1)
    )
    expected = loss(db.fit("m", pa.table(rows), "y", exclude=["id", "w"]), fresh)
    if repeats == "rows":
        rows = {name: np.tile(cells, 3) for name, cells in rows.items()}
    rows["w"] *= {"weights": 7, "fractions": 2.5}.get(repeats, 1)
    model = tuned(db, rows, kinds={"id": "categorical"}, weight="w")
    assert loss(model, fresh) < expected + 0.01


def test_oversampled_text_stays_calibrated(db):
    def texts(seed):
        rng = np.random.default_rng(seed)
        y = rng.integers(0, 2, 500)
        words = documents(rng, y, 2, 5)
        return {"x": [f"{' '.join(some)} w{rng.integers(10**6)}" for some in words], "y": y}

    rows, kinds = pa.table(texts(0)), {"x": "text"}
    once = loss(tuned(db, rows, kinds=kinds), texts(1))
    assert loss(tuned(db, pa.concat_tables([rows] * 3), kinds=kinds), texts(1)) < once + 0.03


@pytest.mark.parametrize("repeats", ["weights", "copies"])
def test_repeating_every_row_leaks_no_label(db, repeats):
    def drawn(seed, count):
        random = np.random.default_rng(seed)
        y = random.random(count) < 0.3
        noise = {f"z{j}": random.normal(size=count) for j in range(3)}
        return pa.table({"x": random.normal(y * 1.5), **noise, "y": y})

    rows, fresh = drawn(0, 500), drawn(1, 3000)
    if repeats == "weights":
        once = tuned(db, rows).evaluate(fresh).log_loss
        model = tuned(db, rows.append_column("w", pa.array([10] * 500)), weight="w")
    else:
        # Learned bins take copies for evidence, so these are given.
        bins = dict.fromkeys(rows.column_names[:-1], np.linspace(-2, 3, 21).tolist())
        once = tuned(db, rows, bins=bins).evaluate(fresh).log_loss
        model = tuned(db, pa.concat_tables([rows] * 10), bins=bins)
    assert model.evaluate(fresh).log_loss < once + 0.04


def test_a_table_of_counts_gives_its_own_frequencies(db):
    cells = {"a": list("00001111"), "b": list("00110011"), "y": [0, 1] * 4}
    counts = np.array([900, 100, 200, 800, 300, 700, 600, 400]) * 1000
    model = tuned(db, cells | {"n": counts}, weight="n", kinds=dict.fromkeys("ab", "categorical"))
    assert scores(model, cells)[::2, 1] == pytest.approx([0.1, 0.8, 0.7, 0.4], abs=0.01)


@pytest.mark.usefixtures("small_sample")
def test_heavy_rows_decide_the_sample(db):
    rows = answers(0, 6000)
    is_heavy = np.arange(6000) < 600
    rows["x0"] = np.where(is_heavy, rows["x0"], rows["y"].astype(str))
    model = tuned(db, rows | {"w": np.where(is_heavy, 1, 1e-4)}, weight="w")
    fresh = answers(1, 1000)
    assert loss(model, fresh) < loss(db.fit("plain", pa.table(answers(0, 600)), "y"), fresh) + 0.02


@pytest.mark.usefixtures("small_sample")
def test_rare_classes_keep_their_share_in_a_sample(db):
    rows = answers(0, 5000, features=6)
    rows["y"][:11] = [2] + [3] * 10
    shares = scores(tuned(db, rows), answers(1, 2000, features=6)).mean(axis=0)
    assert shares[:2] == pytest.approx(0.5, abs=0.03)
    assert shares[2:].min() > 0 and shares[2:].max() < 0.006


@pytest.mark.parametrize("alpha", [None, 0])
def test_separable_classes(db, alpha):
    y = np.arange(200) % 2
    rows = {"x": np.array(["u", "v"])[y], "z": y + np.arange(200) / 1e6, "y": y}
    model = tuned(db, rows, kinds={"z": "gaussian"}, alpha=alpha)
    assert loss(model, rows) < 0.01
    assert all(0 <= weight < 10 for weight in stored(db, "weight").values())


@pytest.mark.parametrize(
    "rows",
    [
        {"x": ["u", "v"], "y": [0, 1]},
        {"x": ["u"] * 6, "y": [0, 1, 1] * 2},
        {"x": ["u", None, None, None], "z": [1.5, None, 2.5, float("nan")], "y": [0, 1, 0, None]},
        {"x": [[], [], ["t"], None], "y": [0, 1, 0, 1]},
    ],
    ids=["two rows", "constant", "gaps", "hardly a token"],
)
def test_next_to_no_evidence(db, rows):
    found = scores(tuned(db, rows), rows)
    assert_close(found.sum(axis=1), np.ones(len(found)))
    assert found.min() > 0.01


@pytest.mark.parametrize("text_model", [None, "multinomial", "bernoulli", "complement"])
def test_every_kind_beats_the_plain_model_when_columns_repeat(db, text_model):
    def rows(seed):
        made = mixed_rows(seed, 600).select(["height", "note", "tags", "y"])
        for name in ("height", "note", "tags"):
            made = made.append_column(f"{name} again", made[name])
        return made

    options = {"numeric": "gaussian", "text_model": text_model}
    plain = loss(db.fit("m", rows(0), "y", **options), rows(1))
    assert loss(tuned(db, rows(0), **options), rows(1)) < 0.9 * plain
    assert stored(db, "setting", "detail", "value")["text_model"] == (text_model or "tuned")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            {},
            {
                "missing": "value",
                "smoothing": "adaptive prior",
                "token_alpha": "0.3",
                "ngrams": "2.0",
            },
        ),
        (
            {"alpha": 2, "missing": "skip", "ngrams": 1, "min_count": 3},
            {"alpha": "2.0", "token_alpha": "2.0", "smoothing": "even", "missing": "skip"}
            | {"ngrams": "1.0", "min_count": "3.0"},
        ),
    ],
)
def test_given_options_win(db, given, expected):
    tuned(db, mixed_rows(), bins={"spend": [1, 2]}, **given)
    assert (
        stored(db, "setting", "coalesce(detail, number::text)", "value").items() >= expected.items()
    )
    edges = db.sql("select upper from m where part = 'bin' and feature = 'spend' order by 1")
    assert column(edges, "upper") == [1, 2, np.inf]


def test_given_priors_shift_the_odds_by_bayes_rule(db):
    rows = answers(0, 400)
    shifted = scores(tuned(db, rows), rows) * [0.9, 0.1]
    model = tuned(db, rows, priors={0: 0.9, 1: 0.1})
    assert_close(scores(model, rows), shifted / shifted.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    ("count", "features", "classes", "signal"), [(600, 100, 2, 0.03), (2000, 6, 40, 0.6)]
)
def test_no_worse_where_naive_bayes_is_right(db, count, features, classes, signal):
    rows, fresh = (answers(seed, count, features, classes, signal) for seed in (0, 1))
    create(db, "train", rows)
    plain = loss(db.fit("m", "train", "y"), fresh)
    assert loss(tuned(db, rows), fresh) < 1.02 * plain
