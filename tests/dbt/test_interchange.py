"""A model trained through any interface gives the same probabilities through every other."""

from itertools import product

import pytest

import sqlnb
from sqlnb.macros import literal
from tests.support.checks import assert_same

# By data set: its file, label and classes.
DATA = {
    "adult": ("adult_train.csv.gz", "income", ["<=50K", ">50K"]),
    "sms": ("sms_spam.csv", "label", ["ham", "spam"]),
    "penguins": ("penguins.csv", "species", ["Adelie", "Chinstrap", "Gentoo"]),
}
INTERFACES = ["python", "sql", "dbt"]


@pytest.fixture(scope="module")
def db(example, shared):
    """Holds the models <data>_<trainer>, and dbt's scores <data>_<trainer>_scores."""
    project = example()
    with sqlnb.connect(project.database) as db:
        for name, (file, label, _) in DATA.items():
            rows = f"read_csv({literal(str(shared / 'data' / file))})"
            db.sql(f"create table {name} as select row_number() over () as id, * from {rows}")
            db.sql(
                f"create table {name}_train as select * exclude (id) from {name} where id % 5 > 0"
            )
            db.sql(f"create table {name}_test as from {name} where id % 5 = 0")
            db.fit(f"{name}_python", f"{name}_train", label)
            db.sql(f"create table {name}_sql as from nb_fit('{name}_train', '{label}')")

    tables = [f"{name}_{part}" for name in DATA for part in ("train", "test", "python", "sql")]
    project.add_sources("main", *tables)
    for name, (_, label, classes) in DATA.items():
        fit = f"sqlnb.fit(source('main', '{name}_train'), '{label}')"
        project.add_model(f"{name}_dbt", fit, tags="public")
        for trainer in INTERFACES:
            model = (
                f"ref('{name}_dbt')" if trainer == "dbt" else f"source('main', '{name}_{trainer}')"
            )
            call = f"sqlnb.predict({model}, source('main', '{name}_test'), probabilities={classes})"
            project.add_model(f"{name}_{trainer}_scores", call, tags="public")
    project.dbt("run", "--select", "tag:public")
    with sqlnb.connect(project.database) as db:
        yield db


@pytest.fixture(scope="module")
def expected(db):
    """By data set, the table of scores where Python does both."""
    for name in DATA:
        db.model(f"{name}_python").predict(f"{name}_test", into=f"{name}_expected")
    return {name: db.sql(f"from {name}_expected") for name in DATA}


@pytest.mark.parametrize(("name", "trainer", "scorer"), list(product(DATA, INTERFACES, INTERFACES)))
def test_same_probabilities(db, expected, name, trainer, scorer):
    model, rows = f"{name}_{trainer}", f"{name}_test"
    if scorer == "python":
        scores = db.model(model).predict(rows)
    elif scorer == "sql":
        scores = db.sql(f"from nb_predict('{model}', '{rows}', probabilities := {DATA[name][2]})")
    else:
        scores = db.sql(f"from {model}_scores")
    shown = ", ".join(["id, prediction", *(f'"p_{label}"' for label in DATA[name][2])])
    assert_same(scores.select(shown).order("id"), expected[name].select(shown).order("id"))
