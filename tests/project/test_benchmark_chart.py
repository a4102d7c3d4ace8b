"""Saved timings become the chart and the tables of the page on speed."""

from benchmarks import publish, saved
from benchmarks.timing import Result, Settings


def timings(path, **script_seconds):
    results = {
        case: [
            Result("fit", 10, {"sqlnb": [1, 2, 9], "script": [seconds]}, {"sqlnb": 1, "script": 4})
        ]
        for case, seconds in script_seconds.items()
    }
    saved.save(path, Settings(3, 0, 1, False), results)
    return path


def test_later_files_win(tmp_path, capsys):
    files = [timings(tmp_path / "a.json", text=6, csv=1), timings(tmp_path / "b.json", text=14)]
    publish.publish(files, tmp_path / "speed.svg")
    tables = capsys.readouterr().out
    assert "| CSV file | 10 | fit | 2.00 | 1.00 | 0.50× | 0 | 25% |" in tables
    for shown in (tables, (tmp_path / "speed.svg").read_text(encoding="utf-8")):
        assert "7.0×" in shown and "0.50×" in shown and "3.0×" not in shown
