"""Files of many cells, whose readings are tried on a few rows first."""

from sqlnb.files import chooser


def test_a_few_rows_rule_out_only_what_all_would(read, monkeypatch, caplog):
    lines = ["whole;late;comma;flawed;y"] + [
        f"{at};{at + (0.5 if at == 95 else 0)};{at},25;{'oops' if at == 31 else at};a"
        for at in range(100)
    ]
    expected, warnings = read("\n".join(lines)), list(caplog.messages)
    assert (expected["late"][95], expected["comma"][1]) == (95.5, 1.25)
    assert "'oops'" in warnings[0]
    caplog.clear()
    monkeypatch.setattr(chooser, "_MANY_CELLS", 0)
    assert read("\n".join(lines)) == expected
    assert caplog.messages == warnings
