"""What can befall an incrementally trained model between runs, in SQL that suits any engine."""

from dataclasses import dataclass, field

DAY = "date '2024-01-01' + cast(floor(n / 10.0) as integer)"
ZONED = "timestamptz '2024-01-01 00:00:00+09' + n * interval '1.5 seconds'"
TEXT = "cast(n as varchar)"
MISSED = "of the rows would never be counted"


def added(first, last):
    return f"insert into {{rows}} select * from {{pool}} where n between {first} and {last}"


def pruned(last):
    return f"delete from {{rows}} where n <= {last}"


@dataclass
class Case:
    """The first run sees the rows numbered 1 to 45. `outcome` is the number that the model has
    counted after `changes` and a second run, or what that run fails with.
    """

    outcome: int | str
    changes: list[str]
    mark: str = "n"
    before: list[str] = field(default_factory=list)


CASES = {
    "next_day": Case(55, [pruned(25), added(50, 59)], DAY),
    "same_day": Case(f"2 {MISSED}", [pruned(25), added(46, 47), added(50, 59)], DAY),
    "reloaded": Case("are not those that the last run", [pruned(45), added(46, 49)], DAY),
    "edited": Case(45, ["update {rows} set x = 7 where n = 45"]),
    "late": Case(
        f"1 {MISSED}", [pruned(20), added(30, 30)], before=["delete from {rows} where n = 30"]
    ),
    "digits": Case("Text sorts 9 above 10", [pruned(20), added(46, 50)], TEXT),
    "replaced": Case(55, [pruned(45), added(46, 55)], ZONED),
    "labelled_late": Case(
        f"1 {MISSED}",
        ["update {rows} set y = 'a' where n = 7"],
        before=["update {rows} set y = null where n = 7"],
    ),
    "unlabelled": Case(
        45,
        ["update {rows} set y = 'a' where n = 45"],
        before=["update {rows} set y = null where n = 45", "insert into {rows} (x) values (1)"],
    ),
    "unmarked": Case("The watermark 'mark' is NULL", ["insert into {rows} (y) values ('a')"]),
}


def add_model(project, name, rows, label="y", watermark="mark", **options):
    call = f"sqlnb.fit_incrementally('{rows}', '{label}', '{watermark}', **{options})"
    strategy = {"incremental_strategy": "delete+insert", "unique_key": "part"}
    project.add_model(name, call, "incremental", tags="marked", **strategy)


def change(db, name, statements, schema="main"):
    for statement in statements:
        db.sql(statement.format(rows=f"{schema}.{name}_rows", pool=f"{schema}.{name}_pool"))


def set_up(project, db, name, case, schema="main"):
    pool = (
        f"create table {{pool}} as select n, {case.mark} as mark, n % 3 as x, n % 4 as z,"
        " case when n % 2 = 0 then 'a' else 'b' end as y from generate_series(1, 60) as t (n)"
    )
    first = "create table {rows} as select * from {pool} where n <= 45"
    change(db, name, [pool, first, *case.before], schema)
    options = {"exclude": ["n", "z"], "numeric": "categorical"}
    add_model(project, name, f"{schema}.{name}_rows", **options)


def outcome(project, db, name, schema="main"):
    """The rows that a model has counted or, if its last run failed, the message."""
    if project.outcomes[name].status != "success":
        return project.outcomes[name].message
    return sum(n for _, n, *_ in db.model(f"{schema}.{name}").priors.fetchall())


def assert_outcome(found, expected):
    assert expected in str(found) if isinstance(expected, str) else found == expected, found
