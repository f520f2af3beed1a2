"""What the cost map tells its layers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.objectives.relief import Relief, TableCost
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.settings.regression import Model
from ml_explorer.ui.panels.regression.rings import Ellipses, Rings, TracedRings
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.sketch import Sketch

READABLE_GROWTH = 4  # a diverging path is framed until J has grown this much


@dataclass(frozen=True)
class MapPicture:
    """Every θ here is the one that descent moves: scaled, if the model is."""

    solution: Solution
    model: Model
    objective: TableCost
    relief: Relief | None  # None for a bowl
    path: Run
    pair: list[int]  # the places of the θⱼ across and up
    step: int | None
    lens: Lens
    colour: str  # of the path

    @property
    def now(self) -> int:
        """The place of the current step among those that the path records."""
        return self.path.index_of(self.step)

    @property
    def theta(self) -> Floats:
        theta: Floats = self.path.thetas[self.now]
        return theta

    def spot(self, theta: Floats) -> Point:
        return float(theta[self.pair[0]]), float(theta[self.pair[1]])

    def heights(self) -> Callable[[Floats], Floats]:
        """J at (…, 2) places of the map, as its rings have it."""
        minimum = self.objective.minimum
        centre = self.objective.best[self.pair]
        relief = self.relief
        if relief:
            return lambda places: minimum + relief.rise_at(places)
        root = np.linalg.qr(self.objective.guide.root(self.pair)).R  # two rows, with the same products

        def on_the_bowl(places: Floats) -> Floats:
            steps = (places - centre).reshape(-1, 2) @ root.T
            costs: Floats = minimum + np.einsum("ij,ij->i", steps, steps) / 2
            return costs.reshape(places.shape[:-1])

        return on_the_bowl

    def rings(self, sketch: Sketch) -> Rings:
        cost = self.objective
        if self.relief:
            return TracedRings(sketch, self.relief, cost.minimum)
        return Ellipses(sketch, cost.guide.root(self.pair), self.spot(cost.best), cost.minimum)
