"""Finds the formulas in a sheet that were never calculated, which calamine reads as plain cells."""

import re
import zipfile
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

_FORMULA = re.compile(
    rb'<c r="(?P<cell>\w+)"(?P<about>[^<>]*)><f(?:[^<>]*/>|[^<]*</f>)(?:<v>(?P<value>[^<]*))?'
)
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def uncalculated(path: Path, title: str) -> list[str]:
    """The addresses of those cells. A program that writes a formula leaves no value, or a 0."""
    try:
        with zipfile.ZipFile(path) as archive:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            ids = {sheet.get("name"): sheet.get(_ID) for sheet in book.iterfind(".//{*}sheet")}
            targets = {link.get("Id"): link.get("Target", "") for link in links}
            cells = archive.read(str(PurePosixPath("/xl", targets[ids[title]]))[1:])
    except zipfile.BadZipFile, KeyError, ElementTree.ParseError:
        # It is another kind of workbook, such as xls.
        return []
    formulas = list(_FORMULA.finditer(cells)) if b"</f>" in cells else []
    awaits_calculation = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    has_stand_ins = awaits_calculation and all(found["value"] == b"0" for found in formulas)
    # Empty text is a result like any other.
    return [
        found["cell"].decode()
        for found in formulas
        if has_stand_ins or not (found["value"] or b't="str"' in found["about"])
    ]
