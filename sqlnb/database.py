"""The entry point: a database, and the models in it."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, Self, Unpack, overload

import duckdb
lazy from pyspark.sql import DataFrame, SparkSession

from sqlnb import extras, store
from sqlnb.addresses import is_remote
from sqlnb.engines.base import Engine
from sqlnb.engines.duckdb.engine import DuckDBEngine, Relation
from sqlnb.errors import Error
from sqlnb.evaluation import Evaluation
from sqlnb.model import Model
from sqlnb.options import CrossValidateOptions, FitOptions
from sqlnb.verbs import cross_validation, training, updating
lazy from sqlnb.engines.postgres.engine import PostgresEngine
lazy from sqlnb.engines.spark.engine import SparkEngine

POSTGRES_SCHEMES = ("postgresql://", "postgres://")


@overload
def connect(
    target: os.PathLike[str] | duckdb.DuckDBPyConnection | None = None,
    read_only: bool = False,
) -> Database[Relation]: ...


# Text may be a DuckDB file's path or a PostgreSQL URL, and their results differ.
@overload
def connect(target: str, read_only: bool = False) -> Database[Any]: ...


@overload
def connect(target: SparkSession, read_only: bool = False) -> Database[DataFrame]: ...


def connect(target: object = None, read_only: bool = False) -> Database[Any]:
    """Opens a DuckDB file, a database in memory, or a postgresql:// URL, or borrows an open DuckDB
    connection or a SparkSession.

    What is borrowed stays the caller's: it is never closed, its settings are left alone, and
    models are written inside any transaction that it has open.
    """
    return Database(_engine(target, read_only))


def _engine(target: Any, read_only: bool) -> Engine:
    if isinstance(target, duckdb.DuckDBPyConnection):
        return DuckDBEngine(target, is_ours=False, read_only=read_only)
    if isinstance(target, str) and target.startswith(POSTGRES_SCHEMES):
        extras.require("postgres", "PostgreSQL")
        return PostgresEngine.open(target, read_only)
    if isinstance(target, str | os.PathLike) and is_remote(str(target)):
        # It may hold a password, so it is not repeated.
        raise Error("Cannot open that address. Give a postgresql:// URL, or a DuckDB file's path.")
    if target is None or isinstance(target, str | os.PathLike):
        return DuckDBEngine.open(target, read_only)
    # By name, because classic sessions and those of Spark Connect share no class.
    if any(kind.__name__ == "SparkSession" for kind in type(target).__mro__):
        extras.require("spark", "Spark")
        return SparkEngine(target, read_only)
    raise Error(
        f"Cannot connect to a {type(target).__name__}. Give a path, a DuckDB connection, a"
        " postgresql:// URL or a SparkSession."
    )


class Database[Result = Relation]:
    """Trains, opens and removes models. Get one from `sqlnb.connect`."""

    def __init__(self, engine: Engine[Result]) -> None:
        self.engine = engine

    def fit(
        self, name: str, source: object, label: str, **options: Unpack[FitOptions]
    ) -> Model[Result]:
        """Trains a model to predict the column `label`, and stores it as the table `name`.

        An earlier model of that name is replaced; any other table is not. The options are
        `features`, `exclude`, `kinds`, `numeric`, `bins`, `alpha`, `priors`, `weight`, `missing`,
        `text_model`, `ngrams`, `min_count` and `tune`, and those for reading a file. `by` names
        columns whose every value gets a model of its own, in the same table.
        """
        engine = self.engine
        with engine.working(f"Fitting {name}"):
            # Before the work, so that a refusal is quick.
            place = store.place_for_model(engine, name)
            rows, fitting = training.training_rows(engine, source, label, options)
            table = store.save(engine, name, place, training.train(engine, rows, label, fitting))
            return Model(engine, name, table)

    def cross_validate(
        self, source: object, label: str, folds: int = 5, **options: Unpack[CrossValidateOptions]
    ) -> Evaluation[Result]:
        """Judges the model that `fit` would make with these options, on rows it has not seen."""
        with self.engine.working("Cross-validating"):
            return cross_validation.cross_validate(self.engine, source, label, folds, options)

    def merge(self, name: str, models: Sequence[Model[Any] | str]) -> Model[Result]:
        """Stores, as `name`, the model of all the rows that `models` were trained on."""
        if isinstance(models, str) or not isinstance(models, Iterable):
            raise Error("Give the models to merge as a list, such as ['north', 'south'].")
        with self.engine.working(f"Merging into {name}"):
            parts = (model if isinstance(model, Model) else self._found(model) for model in models)
            table = updating.merge(self.engine, name, (part.snapshot("Reading") for part in parts))
            return Model(self.engine, name, table)

    def model(self, name: str) -> Model[Result]:
        """Opens a stored model."""
        with self.engine.working(f"Opening {name}"):
            model = self._found(name)
            with model.snapshot("Opening"):
                return model

    def models(self) -> list[str]:
        """The names of the stored models."""
        with self.engine.working("Listing models"):
            return store.model_names(self.engine)

    def drop(self, name: str) -> None:
        """Removes a model and its views."""
        with self.engine.working(f"Dropping {name}"):
            store.drop(self.engine, name)

    def sql(self, query: str) -> Result:
        """Runs your own SQL. The result of a SELECT can be a source."""
        with self.engine.working("Running SQL"):
            return self.engine.users_query(query)

    def close(self) -> None:
        self.engine.close()

    def _found(self, name: str) -> Model[Result]:
        return Model(self.engine, name, store.find_model(self.engine, name))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()
