"""The two sides on Spark. Both write `id`, `prediction` and `p_<class>` to a Parquet table."""

from typing import Any

from pyspark.ml import Pipeline, feature
from pyspark.ml.classification import NaiveBayes
from pyspark.sql import SparkSession
from pyspark.sql import functions as sql

import sqlnb
from benchmarks.data import Shape


class Sqlnb:
    """With inference and every check on. It stores its model, and opens it afresh to score."""

    def __init__(self, spark: SparkSession, shape: Shape) -> None:
        self._db = sqlnb.connect(spark)
        self._numeric = shape.numeric

    def fit(self, table: str) -> None:
        self._db.fit("model", table, "label", exclude=["id"], alpha=1, numeric=self._numeric)

    def score(self, table: str) -> None:
        self._db.model("model").predict(table, into="sqlnb_scores", keep=["id"], replace=True)


class MLlib:
    """It is told what each column is, and keeps its model in memory."""

    def __init__(self, spark: SparkSession, shape: Shape) -> None:
        self._spark = spark
        self._pipeline = Pipeline(stages=_stages(shape))

    def fit(self, table: str) -> None:
        self._model = self._pipeline.fit(self._spark.table(table))

    def score(self, table: str) -> None:
        indexer: Any = self._model.stages[0]
        classes = indexer.labelsArray[0]
        # Unlike vector_to_array, this is not one more UDF.
        p = sql.unwrap_udt("probability")["values"]
        scores = self._model.transform(self._spark.table(table)).select(
            "id",
            sql.lit(list(classes))[sql.col("prediction").cast("int")].alias("prediction"),
            *(p[at].alias(f"p_{name}") for at, name in enumerate(classes)),
        )
        scores.write.saveAsTable("mllib_scores", mode="overwrite")


def _stages(shape: Shape) -> list[Any]:
    """The first indexes the label, in the same pass as any other column."""
    indexed = shape.columns if shape.kind == "categorical" else []
    codes = [f"{column}_code" for column in indexed]
    indexer = feature.StringIndexer(inputCols=["label", *indexed], outputCols=["y", *codes])
    vectorising: list[Any]
    if shape.kind == "categorical":
        flags = [f"{column}_flags" for column in indexed]
        vectorising = [
            feature.OneHotEncoder(inputCols=codes, outputCols=flags, dropLast=False),
            feature.VectorAssembler(inputCols=flags, outputCol="features"),
        ]
    elif shape.kind == "text":
        vectorising = [
            feature.RegexTokenizer(inputCol="x0", outputCol="words", pattern="[^a-z0-9]+"),
            feature.CountVectorizer(inputCol="words", outputCol="features"),
        ]
    else:
        vectorising = [feature.VectorAssembler(inputCols=shape.columns, outputCol="features")]
    model = "gaussian" if shape.kind == "gaussian" else "multinomial"
    return [indexer, *vectorising, NaiveBayes(labelCol="y", modelType=model)]
