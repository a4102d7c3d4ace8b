"""Phrases of two words, scripts without spaces, and emoji are all learned from."""

import pytest

from tests.support.tables import column, create

JOBS = ["Data Engineer", "Web Engineer", "Staff Nurse", "Ward Nurse"]
NAMES = [f"Given{at} Family{at % 7}" for at in range(20)]


def kinds(db, rows, **options):
    """As Python chooses them, which nb_fit must do too."""
    model = db.fit("m", create(db, "t", rows), "y", **options)
    given = "".join(f", {name} := {option}" for name, option in options.items())
    create(db, "by_sql", f"from nb_fit('t', 'y'{given})")
    found = [
        dict(m.features.project("feature, kind").fetchall()) for m in (model, db.model("by_sql"))
    ]
    assert found[0] == found[1]
    return found[0]


@pytest.mark.parametrize(
    ("known", "new"),
    [
        (JOBS, ["Chief Engineer", "Night Nurse"]),
        (["ส้มตำอร่อย", "ขนมอร่อยดี", "รถแย่ที่สุด", "บริการแย่"], ["กาแฟอร่อย", "คนขับแย่"]),
        (["ອາຫານແຊບ", "ເຂົ້າແຊບຫຼາຍ", "ລົດຊ້າແທ້", "ບໍລິການຊ້າ"], ["ກາເຟແຊບ", "ຄົນຂັບຊ້າ"]),
        (["ម្ហូបឆ្ងាញ់", "នំឆ្ងាញ់ណាស់", "ឡានយឺតពេក", "សេវាយឺត"], ["កាហ្វេឆ្ងាញ់", "អ្នកបើកយឺត"]),
        (["ထမင်းကောင်း", "မုန့်ကောင်း", "ကားဆိုးတယ်", "လမ်းဆိုး"], ["ရေကောင်း", "လူဆိုး"]),
        (["in bed 😍", "at work😍", "in bed 😡", "at work😡"], ["at home 😍😍", "😡"]),
        (["😀🎉", "🎉👍😀", "😡👎", "💩😡"], ["😀😀👍", "👎😡"]),
    ],
    ids=["titles", "thai", "lao", "khmer", "burmese", "emoji", "only emoji"],
)
def test_four_rows_are_enough(db, known, new):
    model = db.fit("m", {"x": known, "y": ["good", "good", "bad", "bad"]}, "y")
    scores = model.predict({"x": new})
    assert column(scores, "prediction") == ["good", "bad"]
    assert min(column(scores, "confidence")) > 0.6


def test_names_stay_out_unless_they_are_wanted(db):
    rows = {"name": NAMES, "id": list(range(20)), "y": list("ab" * 10)}
    assert kinds(db, rows) == {"name": "text", "id": "ignored"}
    rows["plan"] = list("uv" * 10)
    assert kinds(db, rows)["name"] == "ignored"
    assert kinds(db, rows, features=["name", "plan"]) == {"name": "text", "plan": "categorical"}


@pytest.mark.parametrize(
    ("file", "label", "answers"),
    [
        ("job_titles", "field", ["tech", "care"]),
        ("thai", "mood", ["good", "bad"]),
        ("emoji", "mood", ["good", "bad"]),
    ],
)
def test_files(db, shared, file, label, answers):
    path = shared / f"files/{file}.csv"
    assert column(db.fit("m", path, label).predict(path), "prediction")[-2:] == answers
