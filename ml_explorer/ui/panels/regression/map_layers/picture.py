"""What the cost map tells its layers."""

from dataclasses import dataclass

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.objectives.relief import TableCost
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.settings.regression import Model
from ml_explorer.ui.plot.geometry import Point


@dataclass(frozen=True)
class MapPicture:
    """Every θ here is the one that descent moves: scaled, if the model is."""

    solution: Solution
    model: Model
    objective: TableCost
    path: Run
    pair: list[int]  # the places of the θⱼ across and up
    step: int | None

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
