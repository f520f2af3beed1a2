"""The parts of a solution that concern descent."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, generator
from ml_explorer.common.text import InputError, listed
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.optimisers import VARIANTS
from ml_explorer.maths.optimisers.run import Run, descend
from ml_explorer.maths.optimisers.variant import Plan, rounded_down
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.fit import best_fit, bowl_with_scaling, fit_with_scaling, split
from ml_explorer.model.settings.regression import Descent, Pin

_SHUFFLED_TOGETHER = 16_384  # rows; small tables have many epochs shuffled in one call


@lru_cache(2)
def _epochs(rows: int, seed: int, group: int) -> Ints:
    epochs = np.tile(np.arange(rows), (-(-_SHUFFLED_TOGETHER // rows), 1))
    return generator("shuffle", seed, group).permuted(epochs, axis=1, out=epochs).ravel()


def shuffled_order(rows: int, seed: int, first: int, count: int) -> Ints:
    """A stretch of the endless stream in which every epoch visits each of `rows` places once."""
    length = -(-_SHUFFLED_TOGETHER // rows) * rows
    groups = range(first // length, (first + max(count, 1) - 1) // length + 1)
    return np.concatenate(
        [_epochs(rows, seed, g)[max(first - g * length, 0) : first + count - g * length] for g in groups]
    )


def run_with(solution: Solution, descent: Descent, scaling: str) -> Run:
    if descent.variant not in VARIANTS:
        raise InputError(
            "There is no descent variant “{name}”. Choose from {names}.",
            name=descent.variant,
            names=listed(VARIANTS),
        )
    scene, variant = solution.scene, VARIANTS[descent.variant]
    design, bowl = fit_with_scaling(solution, scaling).design, bowl_with_scaling(solution, scaling)
    rows = split(solution)

    def scaled_rows(places: Ints) -> Floats:
        cells = scene.take((*scene.model.inputs, scene.model.target), rows.training_rows[places])
        return np.column_stack([design.scaled_terms(cells[:, :-1]), cells[:, -1]])

    def shuffled(first: int, count: int) -> Floats:
        order = shuffled_order(design.count, descent.seed, first, count)
        if count > design.count:
            return scaled_rows(np.arange(design.count)).take(order, axis=0)
        return scaled_rows(order)

    start = np.zeros(len(bowl.best))
    start[: len(descent.start)] = descent.start[: len(start)]
    plan = Plan(
        bowl, start.clip(-1e150, 1e150), descent.alpha or 0.0, descent.momentum, descent.batch_size, shuffled
    )
    if descent.alpha is None:
        plan = replace(plan, alpha=rounded_down(variant.safe_alpha(plan)))
    return descend(variant, plan, descent.iterations, descent.stop)


def _recalled(solution: Solution, slot: object, descent: Descent, scaling: str) -> Run:
    key = (bowl_with_scaling(solution, scaling), descent)
    return solution.recall(("run", slot), key, lambda: run_with(solution, descent, scaling))


@part
def run(solution: Solution) -> Run:
    scene = solution.scene
    descent = scene.descent if scene.view.path else scene.descent.but(iterations=0)
    if scene.view.exact and not scene.view.path:
        descent = descent.but(start=tuple(best_fit(solution).scaled.tolist()))
    return _recalled(solution, "current", descent, scene.model.scaling)


@dataclass(frozen=True, eq=False)
class PinnedRun:
    pin: Pin
    run: Run
    design: Design
    thetas: Floats  # in the scene's scaled coordinates, whatever the pin's own scaling
    steps_needed: int | None


@part
def pinned(solution: Solution) -> list[PinnedRun]:
    runs = []
    for place, pin in enumerate(solution.scene.pins):
        path = _recalled(solution, place, pin.descent, pin.scaling)
        design, shown = fit_with_scaling(solution, pin.scaling).design, best_fit(solution).design
        thetas = path.thetas if design is shown else shown.scale(design.unscale(path.thetas))
        runs.append(PinnedRun(pin, path, design, thetas, path.steps_needed))
    return runs
