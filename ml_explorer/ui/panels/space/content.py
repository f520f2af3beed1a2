"""What the panel `space` asks of the topic that it shows."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.model.core.points import Points
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.solid_panel import Pose
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Box, Camera
from ml_explorer.ui.plot.solid.walls import Title

Hides = Callable[[Floats], Mask]  # which of (count, 3) places lie behind something
# Draws the rows that lie behind something, then calls the second argument to draw that, then the rest.
DrawRows = Callable[[Hides, Callable[[], None]], None]


class Content(ABC):
    """Made afresh for each solution and step."""

    points: Points
    upright_column = ""  # the one that dragging a point changes, if any

    @abstractmethod
    def pose(self) -> Pose: ...

    @abstractmethod
    def box(self) -> Box: ...

    @abstractmethod
    def camera(self, box: Box, pose: Pose, lens: Lens) -> Camera: ...

    @abstractmethod
    def titles(self) -> tuple[Title, ...]: ...

    @abstractmethod
    def styles(self) -> Styles: ...

    @abstractmethod
    def caption(self, pose: Pose, room: float) -> list[Span]:
        """`room` is in characters."""

    @abstractmethod
    def draw(self, sketch: Sketch, camera: Camera, pose: Pose, draw_rows: DrawRows) -> list[Key]: ...

    @abstractmethod
    def landmarks(self, box: Box, pose: Pose) -> dict[str, Floats]:
        """Places in the box, by name."""

    def placed(self, cells: Floats, pose: Pose) -> Floats:
        """Where rows of (…, 3) cells lie in the box. It may only move, stretch and turn them all alike."""
        return cells
