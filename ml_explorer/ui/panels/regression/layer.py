"""A plot as a list of layers, drawn one over another. Each brings its own needs, keys and landmarks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part, Solution
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

Picture = TypeVar("Picture")  # what the panel tells its layers


@dataclass(frozen=True)
class Layer(Generic[Picture]):
    """It is drawn if it is `wanted` and all that it `needs` could be worked out."""

    draw: Callable[[Sketch, Picture], list[Key]]  # returns its keys for the legend
    wanted: Callable[[Scene], bool] = lambda scene: True
    needs: tuple[Part, ...] = ()  # worked out on the worker, and only while it is wanted
    bounds: Callable[[Picture], Bounds | None] = lambda picture: None  # what has to be in view
    landmarks: Callable[[Picture], dict[str, Point]] = lambda picture: {}
    landmark_names: tuple[str, ...] = ()

    def work(self, solution: Solution) -> None:
        """Goes among the panel's `extras`."""
        if self.wanted(solution.scene):
            solution.problem(self.needs)

    def shown(self, solution: Solution) -> bool:
        return self.wanted(solution.scene) and all(need in solution.results for need in self.needs)


def shown_layers(layers: Iterable[Layer[Picture]], solution: Solution) -> list[Layer[Picture]]:
    return [layer for layer in layers if layer.shown(solution)]


def work_of(layers: Iterable[Layer[Picture]]) -> tuple[Part, ...]:
    return tuple(layer.work for layer in layers if layer.needs)


def landmark_names_of(layers: Iterable[Layer[Picture]]) -> tuple[str, ...]:
    return tuple(name for layer in layers for name in layer.landmark_names)
