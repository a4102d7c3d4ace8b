"""From bytes to UTF-8, the encoding that DuckDB reads."""

import codecs
import re
import shutil
from pathlib import Path

lazy import chardet

from sqlnb.errors import Error, notices
from sqlnb.files.paths import scratch_file

# Given its whole list, chardet takes small Windows-1252 files for Mac, Big5 or Windows-1250.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030", "cp932", "cp949"),
]
_EVIDENCE_BYTES = 1 << 15
_WIDE_START = re.compile(rb"\xff\xfe|\xfe\xff|.?\0.\0")
_WORD = re.compile(rb"[0-9@-\xff]+")


def utf8_file(name: str, path: Path, encoding: str | None, scratch: Path) -> Path:
    """The file in UTF-8 with no byte-order mark: itself, or a copy in `scratch`."""
    encoding = encoding or _detect(name, path)
    if codecs.lookup(encoding).name == "utf-8":
        with path.open("rb") as file:
            if file.read(3) != codecs.BOM_UTF8:
                return path
    copy = scratch_file(scratch)
    try:
        with (
            path.open(encoding=encoding, newline="") as text,
            copy.open("w", encoding="utf-8", newline="") as target,
        ):
            target.write(text.read(1).lstrip("\ufeff"))
            shutil.copyfileobj(text, target)
    except UnicodeError:
        raise wrong_encoding(name, encoding) from None
    return copy


def wrong_encoding(name: str, encoding: str) -> Error:
    return Error(f"{name} is not {encoding} text throughout. Name its encoding with `encoding`.")


def _detect(name: str, path: Path) -> str:
    evidence = _beyond_ascii(path)
    if not evidence:
        return "utf-8"
    encoding = chardet.detect(evidence, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise Error(f"{name} is not CSV, JSON, Parquet or xlsx. If it is text, give `encoding`.")
    if not encoding.lower().startswith("utf"):
        notices.warning("Read %s as %s. If letters look wrong, give `encoding`.", name, encoding)
    return encoding


def _beyond_ascii(path: Path) -> bytes:
    """The first bytes that tell encodings apart, which may come after a million plain rows."""
    with path.open("rb") as file:
        if _WIDE_START.match(start := file.read(_EVIDENCE_BYTES)):
            return start
        file.seek(0)
        while block := file.read(_EVIDENCE_BYTES):
            if not block.isascii():
                block += file.read(_EVIDENCE_BYTES) + file.readline(_EVIDENCE_BYTES)
                # A table is mostly digits and delimiters, which would drown the few telling words.
                # Given the same few characters over and over, chardet rules out GBK and its kin.
                words = dict.fromkeys(_WORD.findall(block))
                return b" ".join(word for word in words if not word.isascii())
    return b""
