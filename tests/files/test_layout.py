"""Delimited text: its encoding, delimiter, quotes, header and faults."""

import gzip

import pytest

from sqlnb.errors import Error
from sqlnb.files import Known

CLEAN = "city,n,y\nNew York,1,yes\nKöln,2,no\n"
TABLE = {"city": ["New York", "Köln"], "n": [1, 2], "y": ["yes", "no"]}
BODY = CLEAN.split("\n", 1)[1]

TWINS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "aligned": 'city        n   y\n"New York"  1   yes \n Köln       2   no\n',
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1),
    "no last line end": CLEAN.rstrip(),
    "title": "Sales\n" + CLEAN,
    "title that is a name": "y\n" + CLEAN,
    "padded title": "Sales,,\n,,\n" + CLEAN,
    "quoted title": '"Sales\n2026"\n\n' + CLEAN,
    "details": "Exported,2026-01-02,noon\nBy,Ann\n\n" + CLEAN,
    "comment": "# one, two, three, four\n" + CLEAN,
    "separator hint": "sep=^\n" + CLEAN.replace(",", "^"),
    "blank rows": "\n" + CLEAN.replace("yes\n", "yes\n\n,,\n  \n , , \n") + ",,\n\n",
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "trailing columns in the header": "city,n,y,,\n" + BODY,
    "trailing columns in the rows": "city,n,y\n" + BODY.replace("\n", ",\n"),
    "leading column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "no-break spaces": CLEAN.replace(" ", "\xa0").replace(",", "\xa0,"),
    "spaces around quotes": '"city" , "n",  "y" \n"New York" ,  "1",  "yes"\n"Köln", "2", "no" \n',
    "label's case": CLEAN.replace(",y\n", ",Y\n"),
    "decomposed": CLEAN.replace("ö", "o\u0308"),
    "joined files": CLEAN.replace("Köln", "city,n,y\nKöln"),
    "totals": CLEAN + "Total,3,\n",
    "gzip": gzip.compress(CLEAN.encode()),
    **{e: CLEAN.encode(e) for e in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1252")},
}


@pytest.mark.parametrize("twin", TWINS)
def test_a_file_reads_as_its_clean_twin(read, twin):
    assert read(TWINS[twin]) == TABLE


MESSY = [
    "semicolon_decimal_comma_cp1252.csv",
    "unicode_text_utf16.txt",
    "title_and_blank_rows.csv",
    "trailing_empty_columns.csv",
    "missing_markers.csv",
    "padded.csv",
    "codes_above_header.csv",
    "survey_export.csv",
    "units_row.csv",
]


@pytest.mark.parametrize(
    ("twin", "label", "names"),
    [("clean.csv", "renewed", MESSY), ("chinese_clean.csv", "出门", ["chinese_gbk.csv"])],
)
def test_shared_twins(read, shared, twin, label, names):
    known = {label: Known(None, role="label")}
    expected = read(shared / "files" / twin, known)
    for name in names:
        assert read(shared / "files" / name, known) == expected, name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "Rome,3,no,extra\n", "Line 4 .* has 4 fields, but line 1 has 3"),
        (CLEAN + "Rome,3\nOslo,4,no\n", "Line 4 .* has 2 fields"),
        ("Title\n\n" + CLEAN + '"a\nb",3,no\nRome\n', "Line 8 .* has 1 field,"),
        ("city,n,y\nRome,3,no,extra\n" + BODY, "Line 2 .* has 4 fields"),
        (CLEAN + 'Rome,3,"no\nOslo,4,no\n', "Line 4 .* quote"),
        (CLEAN + 'Rome,3,"no\nOslo,4,"no"\nBern,5,no\n', "Line 4 .* quote"),
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        (BODY, "header=False"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        (bytes(range(256)) * 4, "encoding"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(Error, match=message) as caught:
        read(text)
    assert "\n" not in str(caught.value)


ANSWERS = "".join(f"{'ab'[n % 2]},{'cd'[n % 2]},{n},{'pq'[n % 2]}\n" for n in range(10))


@pytest.mark.parametrize(
    "header",
    [
        "X1,X2,X3,X4\nu,v,n,y\n",
        "u,v,n,y\n,,kg,\n",
        "u,v,n,y\n-,-,%,-\n",
        'u,v,n,y\n"Your\nu?",Your v?,Your n?,Your y?\nQID1,QID2,QID3,QID4\n',
    ],
)
def test_a_header_of_several_lines(read, caplog, header):
    caplog.set_level("INFO")
    assert read(header + ANSWERS) == read("u,v,n,y\n" + ANSWERS)
    assert "line 2" in caplog.text


def test_questions_above_words_alone(read):
    assert read("u,v,y\nWho?,How?,Why?\n" + "a,b,c\n" * 4)["y"] == [*"cccc"]


@pytest.mark.parametrize("row", ["a,,many,", "new,new,1,new", "e,f,many,r", ",,NA,rare"])
def test_an_odd_first_row_is_data(read, row):
    assert len(read(f"u,v,n,y\n{row}\n{ANSWERS}")["y"]) == 11


def test_header_says_that_the_second_line_is_data(read):
    assert read("u,v,n,y\n,,many,\n" + ANSWERS, header=True)["n"][0] == "many"


def test_a_file_without_a_header(read):
    expected = dict(zip(["column0", "column1", "column2"], TABLE.values(), strict=True))
    assert read(BODY, header=False) == expected
    assert read(BODY, {"column2": Known(None, role="label")}) == expected


def test_years_can_be_names(read):
    assert read("2020,2021,y\n1,2,3\n") == {"2020": [1], "2021": [2], "y": [3]}


def test_a_value_is_not_taken_for_a_header_that_lacks_the_label(read):
    assert read("text,class\na,n\nb,y\nc,n\n") == {"text": [*"abc"], "class": [*"nyn"]}


def test_skip_names_the_header(read):
    assert read("a,b,c\nd,e,y\n" + CLEAN, skip=2) == TABLE


def test_one_column_keeps_its_commas(read):
    known = {"text": Known("text", role="prose")}
    assert read("text\nwell, hello\nbye now\n", known, True) == {"text": ["well, hello", "bye now"]}


def test_quotes_as_other_programs_write_them(read):
    assert read('x\ty\n"Hi" he said\ta\n"open\tb\n')["x"] == ['"Hi" he said', '"open']
    assert read('x,y\n"say \\"hi\\" now",a\n')["x"] == ['say "hi" now']
    assert read('x,y\r\n"a\nb ""c""",a\r\n5" nail,b\r\n')["x"] == ['a\nb "c"', '5" nail']


def test_a_very_long_cell(read):
    assert read(f"x,y\n{'a' * 3_000_000},b\n")["x"] == ["a" * 3_000_000]


def test_awkward_names(read):
    table = read(',a,A,rowid,"it\'s ""{x}""",y\n0,1,2,3,4,5\n')
    assert list(table) == ["column0", "a", "A_1", "rowid", 'it\'s "{x}"', "y"]


def test_an_exact_name_wins_and_two_are_refused(read):
    assert read("Y,y\n1,2\n") == {"Y_1": [1], "y": [2]}
    with pytest.raises(Error, match="2 columns named 'y'"):
        read("y,y\n1,2\n")


def test_a_late_accent_decides_the_encoding(read):
    text = "city,y\n" + "Bern,a\n" * 50_000 + "Zürich,b\n"
    assert read(text.encode("cp1252"))["city"][-1] == "Zürich"


def test_mixed_encodings_are_refused(read):
    text = ("city,y\n" + "Zürich,a\n" * 50_000).encode() + "Zürich,b\n".encode("cp1252")
    with pytest.raises(Error, match="`encoding`"):
        read(text)


def test_encoding_overrides(read):
    assert read("x,y\nŁódź,a\n".encode("cp1250"), encoding="cp1250")["x"] == ["Łódź"]


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"delimiter": "::"},
        {"decimal": ";"},
        {"skip": -1},
        {"header": "no"},
        {"date_format": "dd/mm"},
        {"date_format": "%Q"},
        {"delimeter": ";"},
    ],
)
def test_a_bad_option_is_named(read, options):
    with pytest.raises(Error, match=next(iter(options))):
        read(CLEAN, **options)
