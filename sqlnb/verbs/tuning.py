"""Learns a model's weights, biases and pairs. SQL reads the rows; SciPy only chooses each step."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize  # type: ignore[import-untyped, unused-ignore]

from sqlnb.engines.base import Engine

type Vector = NDArray[np.float64]

# A sample gives rows x cells x classes terms. It aims for the first number, and for enough rows
# unless they would give more than the second.
USUAL_TERMS, MOST_TERMS = 1_000_000, 12_000_000
FEWEST_ROWS, ENOUGH_ROWS, MOST_ROWS, ROWS_A_CLASS = 1_000, 10_000, 40_000, 20
# Past this many classes, each row meets only so many wrong ones, and there are no pairs.
MANY_CLASSES, RIVALS = 32, 16
MOST_PASSES = 120
# With little evidence, weights stay near their mean, their mean near this, and biases near zero.
RESTING_WEIGHT = 0.5
STIFFEST = 64

MOST_PAIRS = 15
LEAST_Z = 4.0
MOST_PAIR_MEMBERS = 40
MOST_MEMBER_VALUES = 64
NUMBERS_IN_PAIR_TESTS = 10_000_000


@dataclass(frozen=True)
class Solution:
    weights: Vector
    biases: Vector


@dataclass(frozen=True)
class Ridge:
    """Holds the first `alike` weights near their mean with `stiffness`, and all else with 1."""

    alike: int
    stiffness: float = 1

    def penalty(self, at: Solution) -> tuple[float, Vector]:
        """Its value, and its slopes along the weights and then the biases."""
        alike, others = np.split(at.weights, [self.alike])
        centre = (self.stiffness * alike.sum() + RESTING_WEIGHT) / (self.stiffness * self.alike + 1)
        gaps = np.concatenate([alike - centre, others - RESTING_WEIGHT, at.biases])
        slopes = gaps * self.curvatures(len(gaps))
        return (gaps @ slopes + (centre - RESTING_WEIGHT) ** 2) / 2, slopes

    def curvatures(self, count: int) -> Vector:
        return np.where(np.arange(count) < self.alike, self.stiffness, 1.0)


def tuned(engine: Engine, plan: dict[str, Any], model: str) -> str:
    """Scratch that holds `model` with what tuning adds. `plan` is how it was trained."""
    macros = engine.macros
    description = macros.described(model, "")
    class_count = len(description["classes"])
    groups = macros.weighed(plan["features"])

    rivals = RIVALS if class_count > MANY_CLASSES else class_count - 1
    [(cells_a_row,)] = engine.rows(macros.cells_a_row(model))
    size = _sample_size(max(cells_a_row, len(groups)) * (rivals + 1), class_count)
    sample = engine.staged(macros.tuning_sample(plan, model, size))
    cells = engine.staged(macros.sample_cells(plan, model, sample))
    design = engine.staged(macros.empty_design(model, sample, rivals / (class_count - 1)))
    met = design if class_count > MANY_CLASSES else None
    held_out = engine.staged(macros.held_out_cells(model, sample, cells))
    estimates = engine.staged(macros.coded_estimates(model, held_out))
    evidence = macros.held_out_evidence(model, sample, cells, held_out, estimates, met)
    design = engine.staged(macros.design(evidence, groups, 0, design))

    ridge = Ridge(len(groups))
    best = Solution(np.zeros(len(groups)), np.zeros(class_count))
    best = _minimised(engine, design, ridge, best)
    ridge = Ridge(len(groups), _stiffness(best.weights, _curvatures(engine, design, best)))
    if ridge.stiffness > 1:
        best = _minimised(engine, design, ridge, best)

    pairs = _chosen_pairs(engine, plan, description, model, (sample, cells, design), best)
    model = engine.staged(macros.with_pairs(model, plan, pairs))
    if pairs:
        evidence = macros.held_out_pair_evidence(model, sample, cells)
        design = engine.staged(macros.design(evidence, macros.weighed(pairs), len(groups), design))
        groups += macros.weighed(pairs)
        start = Solution(np.append(best.weights, np.zeros(len(pairs))), best.biases)
        best = _minimised(engine, design, ridge, start)
    return engine.staged(
        macros.with_weights(model, groups, best.weights.tolist(), best.biases.tolist())
    )


def _sample_size(terms_a_row: float, class_count: int) -> int:
    usual = min(max(USUAL_TERMS / terms_a_row, ENOUGH_ROWS), MOST_ROWS)
    return int(max(min(usual, MOST_TERMS / terms_a_row), FEWEST_ROWS, ROWS_A_CLASS * class_count))


def _curvatures(engine: Engine, design: str, at: Solution) -> Vector:
    """Of the loss, along the weights and then the biases."""
    query = engine.macros.curvatures(design, at.weights.tolist(), at.biases.tolist())
    [(of_biases, *of_weights)] = engine.rows(query)
    return np.append(of_weights, np.full(len(at.biases), of_biases / len(at.biases)))


def _stiffness(weights: Vector, curvatures: Vector) -> float:
    """One over the variance between weights that their noise does not explain, as DerSimonian and
    Laird estimate it. Many weak features then share a weight, and do not each learn their noise."""
    precisions = curvatures[: len(weights)]
    freedom = np.sum(precisions / (precisions + 1)) - 1
    if freedom < 2:
        return 1
    spread = precisions @ np.square(weights - np.average(weights, weights=precisions))
    variance = np.clip((spread - freedom) / precisions.sum(), 1 / STIFFEST, 1)
    return float(4 ** np.floor(-np.log2(variance) / 2))


def _minimised(engine: Engine, design: str, ridge: Ridge, start: Solution) -> Solution:
    """The non-negative weights, and the biases, with the least log-loss plus the ridge."""
    count, class_count = len(start.weights), len(start.biases)
    curvatures = _curvatures(engine, design, start) + ridge.curvatures(count + class_count)
    # Powers of two, so that rounding in those sums cannot change the path.
    scale = 2.0 ** np.round(-np.log2(curvatures) / 2)

    def objective(scaled: Vector) -> tuple[float, Vector]:
        at = Solution(*np.split(scaled * scale, [count]))
        query = engine.macros.loss_and_slopes(design, at.weights.tolist(), at.biases.tolist())
        sums = np.array(engine.rows(query), dtype=np.float64)
        of_biases = np.bincount(sums[:, 0].astype(int) - 1, sums[:, 2], minlength=class_count)
        penalty, slopes = ridge.penalty(at)
        slopes += np.append(sums[:, 3:].sum(axis=0), of_biases)
        return sums[:, 1].sum() + penalty, slopes * scale

    found = minimize(
        objective,
        np.append(start.weights, start.biases) / scale,
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, None)] * count + [(None, None)] * class_count,
        options={"maxfun": MOST_PASSES, "maxcor": 40, "ftol": 1e-5, "gtol": 1e-2},
    )
    return Solution(*np.split(found.x * scale, [count]))


def _chosen_pairs(
    engine: Engine,
    plan: dict[str, Any],
    description: dict[str, Any],
    model: str,
    tables: tuple[str, str, str],
    best: Solution,
) -> list[dict[str, Any]]:
    """The pairs whose terms would most surely lower the loss."""
    class_count = len(description["classes"])
    features = {
        stored["position"]: planned | {"bins": stored["bins"]}
        for planned, stored in zip(plan["features"], description["features"], strict=True)
        if stored["kind"] in ("categorical", "binned")
        and 2 <= max(stored["value_count"], len(stored["bins"])) <= MOST_MEMBER_VALUES
    }
    if len(features) < 2 or class_count > MANY_CLASSES:
        return []
    candidates = list(features)
    if len(candidates) > MOST_PAIR_MEMBERS:
        ranked = [row[0] for row in engine.rows(engine.macros.importances(model))]
        candidates.sort(key=lambda position: ranked.index(features[position]["name"]))
        del candidates[MOST_PAIR_MEMBERS:]

    [(rows,)] = engine.rows(f"select count(*) from {tables[0]}")
    numbers = rows * class_count * len(candidates) * (len(candidates) - 1) // 2
    tests = engine.macros.pair_tests(
        model,
        *tables,
        best.weights.tolist(),
        best.biases.tolist(),
        candidates,
        stride=numbers // NUMBERS_IN_PAIR_TESTS + 1,
    )
    taken = {feature["name"] for feature in plan["candidates"]}
    pairs, last_z = [], None
    for one, other, z in engine.rows(tests):
        name = f"{features[one]['name']} & {features[other]['name']}"
        while name in taken:
            name += "'"
        # Copies of a column give equal tests, and would crowd out other pairs.
        if z is not None and z > LEAST_Z and z != last_z:
            taken.add(name)
            pairs.append({"name": name, "members": [features[one], features[other]]})
        last_z = z
    return pairs[:MOST_PAIRS]
