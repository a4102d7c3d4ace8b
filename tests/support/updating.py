"""Ways to compare a changed model with a fresh one."""

import numpy as np

from tests.support.checks import refusal


def stored(db, name):
    """What a model has counted and learned, in a fixed order."""
    return db.sql(f"""
        select part, feature, value, detail, class, upper, row_count, n, mean, m2,
            case when part <> 'present' then number end
        from {name}
        where part <> 'setting' or value not in ('reason', 'position')
        order by all
    """).fetchall()


def assert_same_model(db, name, fresh):
    ours, theirs = stored(db, name), stored(db, fresh)
    assert [row[:7] for row in ours] == [row[:7] for row in theirs]
    numbers = [np.array([row[7:] for row in rows], dtype=float) for rows in (ours, theirs)]
    np.testing.assert_allclose(*numbers, rtol=1e-9, atol=1e-9)
    db.model(name)


def refused_unchanged(db, call, *args):
    """The message of a refusal that leaves the model `m` as it was."""
    before = stored(db, "m")
    message = refusal(call, *args)
    assert stored(db, "m") == before
    return message
