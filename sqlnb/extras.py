"""Names the optional packages that a feature needs."""

from importlib.util import find_spec

from sqlnb.errors import Error

# Each extra's packages, by the name under which they are imported.
EXTRAS = {
    "postgres": {"psycopg": "psycopg[binary]"},
    "report": {"altair": "altair", "vl_convert": "vl-convert-python"},
    "sklearn": {"sklearn": "scikit-learn", "pyarrow": "pyarrow"},
    "spark": {"pyspark": "pyspark", "pyarrow": "pyarrow"},
}


def require(extra: str, purpose: str) -> None:
    if not all(map(find_spec, EXTRAS[extra])):
        raise Error(missing(extra, purpose))


def missing(extra: str, purpose: str) -> str:
    """The command names the packages, because the name sqlnb on PyPI is another project's."""
    packages = " ".join(f'"{name}"' if "[" in name else name for name in EXTRAS[extra].values())
    return (
        f"{purpose} needs the extra {extra!r}. Reinstall sqlnb with it or, unless sqlnb is a uv or"
        f" pipx tool, run: pip install {packages}"
    )
