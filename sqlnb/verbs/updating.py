"""Adds rows to a stored model, takes rows out of it, combines models, and copies them."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

from sqlnb import store
from sqlnb.engines import transfer
from sqlnb.engines.base import Engine
from sqlnb.errors import Error, notices
from sqlnb.names import Table, join_name
from sqlnb.snapshot import Snapshot
from sqlnb.sources import Source
from sqlnb.verbs import training

# A model that has not been read yet. It may be in another database.
type Unread = AbstractContextManager[Snapshot]


def merge(engine: Engine, name: str, models: Iterable[Unread]) -> Table:
    target = store.place_for_model(engine, name)
    with _sole_writer(engine, name), engine.transaction(target):
        parts = [_readable(engine, model) for model in models]
        tables = [table for table, _ in parts]
        if len(set(tables)) < len(tables):
            notices.warning("A model is named twice, so its rows count twice.")
        if len(tables) == 1 and target.exists and tables != [_pinned(engine, target)]:
            raise Error(
                f"That would replace {name!r} with a copy of one other model. The first name is"
                f" only where the result goes: to add to {name!r}, name it among the models too."
            )
        if any("watermark" in about["settings"] for _, about in parts):
            notices.warning("A merged model has no watermark, so dbt cannot add to it.")
        merged = engine.macros.merged(parts, strict=False)
        return store.save(engine, name, target, training.checked(engine, merged))


def copy(model: Unread, engine: Engine, name: str) -> Table:
    """Never waits for one database while it holds the other."""
    with engine.working(f"Copying to {name}"):
        target = store.place_for_model(engine, name)
    with ExitStack() as kept:
        with model as snapshot:
            rows = kept.enter_context(transfer.model_rows(snapshot.engine, snapshot.table))
        with engine.working(f"Copying to {name}"), _sole_writer(engine, name):
            arrived = engine.uploaded(rows)
            # This finds a label whose type the engine cannot hold.
            engine.macros.described(arrived, name)
            return store.save(engine, name, target, arrived)


def _pinned(engine: Engine, model: Table) -> str:
    return engine.pinned(model, engine.fingerprint(model, may_fail=False))


def _readable(engine: Engine, model: Unread) -> tuple[str, dict[str, Any]]:
    """A model's rows as this database can read them, and its description."""
    with model as snapshot:
        if snapshot.engine is engine:
            return snapshot.table, snapshot.description
        with transfer.model_rows(snapshot.engine, snapshot.table) as rows:
            copy = engine.uploaded(rows)
    return copy, engine.macros.described(copy, snapshot.name)


def add_or_forget(snapshot: Snapshot, table: Table, source: Source, forgets: bool) -> None:
    """Runs in the snapshot's transaction, so the model that it replaces is the one it read."""
    engine, about = snapshot.engine, snapshot.description
    engine.check_writable()
    if engine.catalog.beside(table, table.name).is_view:
        raise Error(f"The model {snapshot.name!r} is a view. Copy it into a table to change it.")
    rows = snapshot.countable(source, labelled=True)
    plan = engine.macros.batch_plan(snapshot.table, about, rows, forgets)
    model = training.checked(engine, engine.macros.with_batch(plan, forgets, strict=False))
    training.report_unlabelled(engine, plan)
    if "watermark" in about["settings"] and not forgets:
        notices.warning(
            "dbt trained %r incrementally, and could count these rows again. It will not add to"
            " this table until you forget them, or run it with --full-refresh.",
            snapshot.name,
        )
    with _sole_writer(engine, snapshot.name):
        types = [plan["class_type"], *(column["kept_type"] for column in plan["by"])]
        if types != [column["type"] for column in (about["class_column"], *about["by"])]:
            store.save(engine, join_name(list(table.parts)), table, model)
        else:
            # The views still fit, and binding them again would slow every update.
            engine.store_model(table, model, {})


@contextmanager
def _sole_writer(engine: Engine, name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not engine.is_conflict(error):
            raise
        raise Error(
            f"Another connection changed the model {name!r} meanwhile, so this call changed"
            " nothing. Try it again."
        ) from error
