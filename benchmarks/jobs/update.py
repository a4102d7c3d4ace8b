"""Adding 1% new rows to a model, beside fitting it again on all of them."""

from pathlib import Path
from statistics import median

from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, Side, race


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    rows = work.shape.rows
    refit = race("refit", rows, {"sqlnb": Side("library:fit", work)}, settings)
    update = race("update", rows // 101, {"sqlnb": Side("update:library", work)}, settings)
    update.seconds = {"sqlnb": update.seconds["update"]}

    with work.connect("sqlnb") as connection:
        [(update.agrees,)] = connection.execute("""
            select bool_and(coalesce(ours.n = theirs.n, false) and coalesce(greatest(
                abs(ours.p - theirs.p),
                abs(ours.mean - theirs.mean),
                abs(ours.variance / theirs.variance - 1)
            ) <= 1e-9, false))
            from updated_conditionals as ours
            full join model_conditionals as theirs
                on ours.feature = theirs.feature and ours.class = theirs.class
                and ours.value is not distinct from theirs.value
        """).fetchall()
    ratio = median(refit.seconds["sqlnb"]) / median(update.seconds["sqlnb"])
    update.agreement = f"{'to 1e-9, ' if update.agrees else ''}{ratio:.1f}× the refit"
    return [refit, update]
