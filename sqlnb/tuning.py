"""Learns a model's weights, biases and pairs. SQL reads the rows; SciPy only chooses each step."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from sqlnb.engines.duckdb import DuckDBEngine

Vector = NDArray[np.float64]

# The optimiser reads rows x classes x weights numbers on each pass.
NUMBERS_A_PASS = 4_000_000
FEWEST_ROWS, MOST_ROWS, ROWS_A_CLASS = 10_000, 50_000, 40
MOST_PASSES = 120
# With little evidence, a weight stays near this and a bias near zero.
RESTING_WEIGHT = 0.5

MOST_PAIRS = 15
LEAST_Z = 4.0
MOST_PAIR_MEMBERS = 24
MOST_MEMBER_VALUES = 64
MOST_PAIR_CLASSES = 32
NUMBERS_IN_PAIR_TESTS = 10_000_000


@dataclass(frozen=True)
class Solution:
    weights: Vector
    biases: Vector


def tuned(engine: DuckDBEngine, plan: dict[str, Any], model: str) -> str:
    """A temporary table that holds `model` with what tuning adds. `plan` is how it was trained."""
    macros = engine.macros
    description = macros.described(model, "")
    class_count = len(description["classes"])
    groups = macros.weighed(plan["features"])

    size = NUMBERS_A_PASS // (len(groups) * (class_count - 1))
    size = max(min(size, MOST_ROWS), FEWEST_ROWS, ROWS_A_CLASS * class_count)
    sample = engine.staged(macros.tuning_sample(plan, model, size))
    cells = engine.staged(macros.sample_cells(plan, model, sample))
    evidence = macros.held_out_evidence(model, sample, cells)
    design = engine.staged(macros.design(evidence, groups, 0, macros.empty_design(model, sample)))
    best = _minimised(engine, design, Solution(np.zeros(len(groups)), np.zeros(class_count)))

    pairs = _chosen_pairs(engine, plan, description, model, (sample, cells, design), best)
    model = engine.staged(macros.with_pairs(model, plan, pairs))
    if pairs:
        evidence = macros.held_out_pair_evidence(model, sample, cells)
        design = engine.staged(macros.design(evidence, macros.weighed(pairs), len(groups), design))
        groups += macros.weighed(pairs)
        start = Solution(np.append(best.weights, np.zeros(len(pairs))), best.biases)
        best = _minimised(engine, design, start)
    return engine.staged(
        macros.with_weights(model, groups, best.weights.tolist(), best.biases.tolist())
    )


def _minimised(engine: DuckDBEngine, design: str, start: Solution) -> Solution:
    """The non-negative weights, and the biases, with the least log-loss plus a ridge."""
    count, class_count = len(start.weights), len(start.biases)
    resting = np.append(np.full(count, RESTING_WEIGHT), np.zeros(class_count))

    def measured(macro: Any, point: Vector) -> Vector:
        query = macro(design, point[:count].tolist(), point[count:].tolist())
        return np.array(engine.rows(query), dtype=np.float64)

    point = np.append(start.weights, start.biases)
    [[of_biases, *of_weights]] = measured(engine.macros.curvatures, point)
    curvatures = np.append(of_weights, np.full(class_count, of_biases / class_count)) + 1
    # Powers of two, so that rounding in those sums cannot change the path.
    scale = 2.0 ** np.round(-np.log2(curvatures) / 2)

    def objective(scaled: Vector) -> tuple[float, Vector]:
        point = scaled * scale
        sums = measured(engine.macros.loss_and_slopes, point)
        of_biases = np.bincount(sums[:, 0].astype(int) - 1, sums[:, 2], minlength=class_count)
        slopes = np.append(sums[:, 3:].sum(axis=0), of_biases) + point - resting
        return sums[:, 1].sum() + np.square(point - resting).sum() / 2, slopes * scale

    found = minimize(
        objective,
        point / scale,
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, None)] * count + [(None, None)] * class_count,
        options={"maxfun": MOST_PASSES, "maxcor": 40, "ftol": 1e-6, "gtol": 1e-3},
    )
    point = found.x * scale
    return Solution(point[:count], point[count:])


def _chosen_pairs(
    engine: DuckDBEngine,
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
    if len(features) < 2 or class_count > MOST_PAIR_CLASSES:
        return []
    candidates = list(features)
    if len(candidates) > MOST_PAIR_MEMBERS:
        ranked = [row[0] for row in engine.rows(engine.macros.features(model))]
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
    pairs = []
    for one, other, z in engine.rows(tests):
        name = f"{features[one]['name']} & {features[other]['name']}"
        if z is not None and z > LEAST_Z and name not in taken:
            taken.add(name)
            pairs.append({"name": name, "members": [features[one], features[other]]})
    return pairs[:MOST_PAIRS]
