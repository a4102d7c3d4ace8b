"""Spark, through a SparkSession."""
