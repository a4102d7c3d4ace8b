"""Naive Bayes that runs inside the database."""

from sqlnb.database import Database, connect
from sqlnb.errors import Error
from sqlnb.evaluation import Evaluation
from sqlnb.model import Model

__all__ = ["Database", "Error", "Evaluation", "Model", "connect"]
