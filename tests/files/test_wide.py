"""Files of many cells, whose readings are tried on a few rows first."""

from sqlnb.files import Known, columns


def test_a_few_rows_rule_out_only_what_all_would(read, monkeypatch, caplog):
    lines = ["whole;late;comma;flawed;y"] + [
        f"{at};{at + (0.5 if at == 95 else 0)};{at},25;{'oops' if at == 31 else at};a"
        for at in range(100)
    ]
    expected, warnings = read("\n".join(lines)), list(caplog.messages)
    assert (expected["late"][95], expected["comma"][1]) == (95.5, 1.25)
    assert "'oops'" in warnings[0]
    caplog.clear()
    monkeypatch.setattr(columns, "_MANY_CELLS", 0)
    assert read("\n".join(lines)) == expected
    assert caplog.messages == warnings


def test_columns_may_have_the_loaders_own_names(read):
    names = ["c1", "c0", "meant", "cell", "rowid"]
    known = dict.fromkeys(names, Known("text", "select 'Red' as value"))
    found = read(f"{','.join(names)}\nred,x,RED,red ,red\nRed,red,y,z,Red", known, scoring=True)
    assert list(found.values()) == [
        ["Red", "Red"], ["x", "Red"], ["Red", "y"], ["Red", "z"], ["Red", "Red"]
    ]  # fmt: skip
