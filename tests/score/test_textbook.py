"""The worked example of Han and Kamber, and the join that an analyst would write."""

import math

import pytest

from tests.support import EXAMPLES
from tests.support.checks import assert_close
from tests.support.rows import NEW_CUSTOMER, mixed_rows
from tests.support.tables import column, create, probabilities

YES = [2 / 9, 4 / 9, 6 / 9, 6 / 9]
NO = [3 / 5, 2 / 5, 1 / 5, 2 / 5]


def test_the_textbook_case_from_its_files(db):
    model = db.fit("buys", EXAMPLES / "buys_computer.csv", "buys_computer", alpha=0)
    assert model.priors.project("class, n, p").fetchall() == [("no", 5, 5 / 14), ("yes", 9, 9 / 14)]
    p = {
        row[:3]: row[3] for row in model.conditionals.project("feature, value, class, p").fetchall()
    }
    assert_close([p[*cell, "yes"] for cell in NEW_CUSTOMER.items()], YES)
    assert_close([p[*cell, "no"] for cell in NEW_CUSTOMER.items()], NO)

    yes, no = 9 / 14 * math.prod(YES), 5 / 14 * math.prod(NO)
    assert (round(yes, 4), round(no, 4), round(yes / (yes + no), 4)) == (0.0282, 0.0069, 0.8045)
    result = model.predict(EXAMPLES / "new_customer.csv")
    assert result.columns == [*NEW_CUSTOMER, "prediction", "confidence", "p_no", "p_yes"]
    [row] = result.fetchall()
    assert row[:5] == (*NEW_CUSTOMER.values(), "yes")
    assert_close(row[5:], [yes / (yes + no), no / (yes + no), yes / (yes + no)])


def test_conditionals_have_a_row_for_every_value_and_class(db, textbook):
    conditionals = textbook.conditionals
    assert conditionals.columns[:7] == ["feature", "value", "class", "n", "p", "log_p", "weight"]
    assert {"lower", "upper", "mean", "variance"} <= set(conditionals.columns)
    rows = [row[:7] for row in conditionals.fetchall()]
    assert len(rows) == 2 * (3 + 3 + 2 + 2)
    assert ("age", "31..40", "no", 0, 0, -math.inf, 1) in rows
    assert sorted(db.sql("from buys_conditionals").fetchall()) == sorted(conditionals.fetchall())
    assert db.sql("from buys_priors").fetchall() == textbook.priors.fetchall()


def test_smoothing_counts_only_rows_that_have_a_value(db):
    rows = {"x": ["u", "u", "v", None, "w", None], "y": list("aaaabb")}
    model = db.fit("m", rows, "y", alpha=0.5)
    assert_close(column(model.priors, "p"), [4 / 6, 2 / 6])
    of_a, of_b = 3 + 0.5 * 3, 1 + 0.5 * 3
    expected = [2.5 / of_a, 0.5 / of_b, 1.5 / of_a, 0.5 / of_b, 0.5 / of_a, 1.5 / of_b]
    assert_close(column(model.conditionals, "p"), expected)


@pytest.mark.parametrize("options", [{}, {"alpha": 0.2, "priors": "uniform", "min_count": 3}])
def test_a_join_written_by_hand_equals_predict(db, options):
    create(db, "train", mixed_rows(seed=2))
    model = db.fit("m", "train", "y", features=["colour", "spend", "note"], **options)
    create(db, "fresh", "select row_number() over () as id, * from train limit 40")
    by_hand = db.sql("""
        with evidence as (
            select id, class, p from fresh cross join m_priors
            union all
            select id, class, p from fresh
            join m_conditionals on feature = 'colour' and value = colour
            union all
            select id, class, p from fresh
            join m_conditionals on feature = 'spend' and lower < spend and spend <= upper
            union all
            select id, class, p from (select id, unnest(string_split(note, ' ')) as word from fresh)
            join m_conditionals on feature = 'note' and value = word
        ),
        joint as (select id, class, exp(sum(ln(p))) as p from evidence group by id, class)
        select p / sum(p) over (partition by id) as p from joint order by id, class
    """)
    assert_close(probabilities(model.predict("fresh").order("id")).ravel(), column(by_hand, "p"))
