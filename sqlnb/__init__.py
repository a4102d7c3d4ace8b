"""Naive Bayes that runs inside the database."""

from sqlnb.database import Database, connect
from sqlnb.errors import Error
from sqlnb.model import Model
from sqlnb.verbs.evaluation import Evaluation

__all__ = ["Database", "Error", "Evaluation", "Model", "connect"]
