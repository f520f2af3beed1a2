"""Descent on a made-up cost. It takes every descent setting and the pins from the scene."""

from dataclasses import dataclass, replace

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.maths.objectives.landscapes import LANDSCAPES, Landscape
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.maths.optimisers.walk import walk
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Effort, Solution, part
from ml_explorer.model.regression.edits import set_start
from ml_explorer.model.regression.fit import bowl
from ml_explorer.model.regression.runs import padded_start, run, run_in_time, run_on
from ml_explorer.model.settings.regression import Descent

LANDSCAPE_PANELS = frozenset({"valleys", "valleys-surface"})
_PANELS_OF_ANY_RUN = frozenset({"cost", "mathematics"})
# Of the grid of starts: its side for two parameters, and the most steps made from each.
_BASIN_SIDES = {Effort.FRAME: 20, Effort.QUICK: 32, Effort.FULL: 96}
_BASIN_STEPS = {Effort.FRAME: 96, Effort.QUICK: 400}
_STARTS_ON_A_LINE = 240
_NEAR_MINIMUM = 0.1  # of the landscape's half width


def landscape_of(scene: Scene) -> Landscape:
    return LANDSCAPES[scene.view.landscape]


def only_landscape(scene: Scene) -> bool:
    """Whether a landscape is shown without the table's own cost. Then J and θ are the landscape's."""
    panels = set(scene.view.panels)
    return bool(panels & LANDSCAPE_PANELS) and panels <= LANDSCAPE_PANELS | _PANELS_OF_ANY_RUN


def _shares_start(solution: Solution) -> bool:
    """A landscape of one parameter is there to be set beside J, so the two runs start alike."""
    return len(landscape_of(solution.scene).box) == 1 and not solution.problem([bowl])


def _unit(solution: Solution) -> float:
    """Of the table's last θⱼ, for one unit of the landscape's θ."""
    surface = bowl(solution)
    return (
        float(2 * max(surface.variation, surface.minimum) / (surface.axis_curvatures[-1] or 1)) ** 0.5 or 1.0
    )


def _start(solution: Solution, descent: Descent) -> Floats:
    landscape = landscape_of(solution.scene)
    if _shares_start(solution):
        best = bowl(solution).best
        offset = (padded_start(descent, len(best)) - best)[-1:] / _unit(solution)
        start: Floats = offset.clip(*landscape.box[0])
        return start
    return np.array(descent.spot if len(descent.spot) == len(landscape.box) else landscape.start)


def with_landscape_start(scene: Scene, solution: Solution, spot: Floats) -> Scene:
    """`solution` is the one on show."""
    spot = np.nan_to_num(spot).clip(*np.transpose(landscape_of(scene).box))
    if not _shares_start(solution):
        return scene.but(descent={"spot": tuple(spot.tolist())})
    best = bowl(solution).best
    start = padded_start(scene.descent, len(best))
    start[-1] = best[-1] + _unit(solution) * spot[0]
    return set_start(scene, start)


def landscape_run_with(solution: Solution, descent: Descent) -> Run:
    landscape = landscape_of(solution.scene)
    return run_on(landscape, descent, _start(solution, descent), lambda places: landscape.tilts[places])


def _in_time(solution: Solution, slot: object, descent: Descent) -> Run:
    # With the start spelled out, since it may come from the table.
    keyed = descent.but(start=(), spot=tuple(_start(solution, descent).tolist()))

    def make(cut: Descent) -> Run:
        return landscape_run_with(solution, descent.but(iterations=cut.iterations))

    return run_in_time(solution, ("landscape", slot), landscape_of(solution.scene), keyed, make)


@part
def landscape_run(solution: Solution) -> Run:
    scene = solution.scene
    return _in_time(
        solution, "current", scene.descent if scene.view.path else scene.descent.but(iterations=0)
    )


@part
def landscape_pins(solution: Solution) -> list[Run]:
    return [_in_time(solution, place, pin.descent) for place, pin in enumerate(solution.scene.pins)]


@part
def shown_run(solution: Solution) -> Run:
    """The run that the cost curve, the formulas and the learning rate's control speak of."""
    return landscape_run(solution) if only_landscape(solution.scene) else run(solution)


@dataclass(frozen=True, eq=False)
class Basins:
    starts: Floats  # (side, …, n), as `Landscape.grid` gives them
    ends: Ints  # (side, …): for each start, the place in `minima` at which its run ends; −1 for none


@part
def basins(solution: Solution) -> Basins | None:
    """Where the current optimiser ends from every start, if the view shows that."""
    scene = solution.scene
    if not scene.view.basins:
        return None
    landscape = landscape_of(scene)
    path = landscape_run(solution)

    def compute(effort: Effort) -> Basins:
        starts = landscape.grid(_STARTS_ON_A_LINE if len(landscape.box) == 1 else _BASIN_SIDES[effort])
        plan = replace(path.plan, start=starts.reshape(-1, len(landscape.box)))
        steps = min(scene.descent.iterations, _BASIN_STEPS.get(effort, scene.descent.iterations))

        def still(before: Floats, after: Floats) -> bool:
            return not (np.abs(after - before) > 1e-7 * path.alpha).any()

        ends = walk(path.optimiser, plan, np.unique([0, steps]), still)[1][0][-1]
        nearest = landscape.nearest_minimum(ends)
        near = np.linalg.norm(ends - landscape.minima[nearest], axis=1) < _NEAR_MINIMUM * landscape.stride()
        return Basins(starts, np.where(near, nearest, -1).reshape(starts.shape[:-1]))

    key = landscape, scene.descent.but(start=(), spot=(), alpha=path.alpha)
    if solution.effort < Effort.FULL and not solution.recall_if_known(("basins", Effort.FULL), key):
        solution.mark_rough()
        return solution.recall(("basins", solution.effort), key, lambda: compute(solution.effort))
    return solution.recall(("basins", Effort.FULL), key, lambda: compute(Effort.FULL))
