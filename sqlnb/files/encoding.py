"""From bytes to UTF-8, the encoding that DuckDB reads."""

import codecs
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sqlnb.errors import Error, notices
from sqlnb.files.paths import scratch_file

# Given its whole list, chardet takes small Windows-1252 files for Mac, Big5 or Windows-1250.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_LEGACY = ["cp1252", "cp1251", "gb18030", "cp932", "cp949"]
# With fewer distinct words beyond ASCII, it can err.
_ENOUGH_WORDS = 8
_EVIDENCE_BYTES = 1 << 15
_WIDE_START = re.compile(rb"\xff\xfe|\xfe\xff|.?\0.\0")
_WORD = re.compile(rb"[0-9@-\xff]+")
_TEXT_WORD = re.compile(r"[0-9@-\U0010ffff]+")


def utf8_file(
    name: str, path: Path, encoding: str | None, expected: Iterable[str], scratch: Path
) -> Path:
    """The file in UTF-8 with no byte-order mark: itself, or a copy in `scratch`.

    `expected` are texts that the file may well hold. They are read only if there is doubt.
    """
    encoding = encoding or _detect(name, path, expected)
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


def _detect(name: str, path: Path, expected: Iterable[str]) -> str:
    words = _beyond_ascii(path)
    if not words:
        return "utf-8"
    import chardet

    evidence = b"".join(words)
    encoding = chardet.detect(evidence, include_encodings=_UNICODE + _LEGACY)["encoding"]
    if encoding is None:
        raise Error(f"{name} is not CSV, JSON, Parquet or xlsx. If it is text, give `encoding`.")
    rivals = {}
    if len(words) < _ENOUGH_WORDS and not _WIDE_START.match(evidence):
        rivals = _decoded(words, [encoding, *_LEGACY])
        familiar = set(_TEXT_WORD.findall(" ".join(expected)))
        encoding = max(rivals, key=lambda one: len(familiar & {*rivals[one]}), default=encoding)
    if not encoding.lower().startswith("utf"):
        notices.warning(
            "Read %s as %s. If letters look wrong, give `encoding`.%s",
            *(name, encoding, _differences(rivals, encoding)),
        )
    return encoding


def _decoded(words: list[bytes], encodings: list[str]) -> dict[str, list[str]]:
    """The words in each encoding that can read them all."""
    decoded = {}
    for encoding in encodings:
        with suppress(UnicodeError):
            decoded[encoding] = [word.decode(encoding) for word in words]
    return decoded


def _differences(rivals: dict[str, list[str]], chosen: str) -> str:
    if chosen not in rivals:
        return ""
    read = rivals[chosen][0]
    others = [f"{words[0]!r} in {one}" for one, words in rivals.items() if words[0] != read]
    return f" It has {read!r}, which would be {', '.join(others)}." if others else ""


def _beyond_ascii(path: Path) -> list[bytes]:
    """The first words that tell encodings apart, which may come after a million plain rows."""
    with path.open("rb") as file:
        if _WIDE_START.match(start := file.read(_EVIDENCE_BYTES)):
            return [start]
        file.seek(0)
        while block := file.read(_EVIDENCE_BYTES):
            if not block.isascii():
                block += file.read(_EVIDENCE_BYTES) + file.readline(_EVIDENCE_BYTES)
                # A table is mostly digits and delimiters, which would drown the few telling words.
                # Given the same few characters over and over, chardet rules out GBK and its kin.
                return [word for word in dict.fromkeys(_WORD.findall(block)) if not word.isascii()]
    return []
