"""Judges a model on labelled rows. The metrics are in sql/macros/analyses/evaluate."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlnb.engines.base import Engine
from sqlnb.errors import Error, notices
from sqlnb.evaluation import Evaluation, class_sections, unknown_segment_note, value_section
from sqlnb.macros import Column, Fields, Keys, Plan, Step
from sqlnb.snapshot import Snapshot
from sqlnb.sources import Source


def evaluate[Result](
    snapshot: Snapshot[Result], source: Source, given: Mapping[str, Any]
) -> Evaluation[Result]:
    engine, macros, description = snapshot.engine, snapshot.engine.macros, snapshot.description
    keys = [known["key"] for known in description["classes"]]
    judging = macros.judging(given, keys)
    rows = asdict(source) | {"columns": macros.columns(source.sql)}
    columns = macros.judged_columns(description, rows["columns"], source.sql, judging)
    verdicts = Verdicts(engine, snapshot.table, keys, columns, judging)
    verdicts.add(snapshot, rows, given)
    return verdicts.judged(description["is_tuned"], description["by"])


@dataclass
class Verdicts[Result]:
    """Rows that one model or several have scored, and that are judged together."""

    engine: Engine[Result]
    # Holds the `class` rows of a model, with every class that any of the models has.
    classes: str
    keys: Keys
    columns: Fields
    judging: Fields
    _is_wide: bool = False
    _held: list[str] = field(default_factory=list)

    def add(self, snapshot: Snapshot, rows: Fields, deciding: Fields) -> None:
        """The first rows choose the form for all."""
        macros, how = self.engine.macros, (self.columns, self.judging)
        if not self._held:
            output = {"keep": [], "probabilities": False, **deciding}
            self._is_wide = bool(snapshot.route(rows, output))
        if self._is_wide:
            terms = snapshot.registered_terms()
            query = macros.wide_verdicts(snapshot.plan, rows, terms, *how, self.keys)
        else:
            classes = macros.segment_classes(self.classes)
            query = macros.held_verdicts(snapshot.table, snapshot.description, rows, *how, classes)
        self._held.append(f"select * from {self.engine.staged(query)}")

    def judged(
        self,
        is_tuned: bool,
        by: Sequence[Column],
        folds: int | None = None,
        plan: Plan | None = None,
    ) -> Evaluation[Result]:
        """`plan` is that of the folds, whose unlabelled rows were not scored."""
        engine, macros = self.engine, self.engine.macros
        steps, summary = self._metrics(None, plan)
        tables: dict[str, Any] = {
            name: engine.held(macros.with_steps(steps, query))
            for name, query in macros.evaluation_tables(summary).items()
        }
        metrics = tables["summary"].columns
        [numbers] = engine.cells(tables["summary"], [], metrics)
        unknown = 0
        if by:
            [(unknown,)] = engine.rows(macros.with_steps(steps, macros.count_in_unknown_segments()))
        sections = class_sections(engine, tables["per_class"], tables["confusion"])
        if per := self.columns["per"]:
            tables["summary"] = engine.held(macros.with_steps(*self._metrics(per, plan)))
            sections.append(value_section(engine, tables["summary"], per["name"]))
        roles: dict[str, Any] = dict.fromkeys(["label", "weight", "per", "group", "time"])
        for role in roles:
            column = self.columns.get(role) or (plan or {}).get(role)
            roles[role] = column and column["name"]
        evaluation: Evaluation[Result] = Evaluation(
            **dict(zip(metrics, numbers, strict=True)) | tables | roles,
            unknown_segment_rows=int(unknown),
            by=tuple(column["name"] for column in by),
            is_tuned=is_tuned,
            folds=folds,
            _sections=sections,
        )
        if count := evaluation.unlabelled_rows:
            notices.warning("%s", macros.unlabelled_notice(count, evaluation.label))
        if unknown:
            notices.warning("%s", unknown_segment_note(int(unknown)))
        return evaluation

    def _metrics(self, per: Fields | None, plan: Plan | None) -> tuple[list[Step], str]:
        """The steps, each stored once for all the results to share, and the summary's query."""
        engine, macros = self.engine, self.engine.macros
        steps: list[Step] = []
        held = f"({macros.unioned(self._held)}) as nb__held_verdicts"
        keys = self.keys if self._is_wide else None
        macros.held_shapes(
            steps, held, macros.segment_classes(self.classes), keys, self.judging, bool(per)
        )
        for name, query in macros.metric_steps(self.judging, not self._is_wide).items():
            stored = engine.staged(macros.with_steps(steps, query))
            macros.step(steps, name, f"select * from {stored}", materialized=False)
        if not per:
            [(problem,)] = engine.rows(macros.with_steps(steps, macros.evaluation_problem()))
            if problem:
                raise Error(problem)
        leading = f"per as {macros.quoted(per['name'])}, " if per else ""
        unscored = macros.unlabelled_slices(plan, per) if plan else None
        return steps, macros.summary_table(self.judging, leading, unscored)
