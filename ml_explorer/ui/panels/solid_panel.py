"""A plot in three dimensions. Its view is part of the scene, and the picture travels to each new one."""

from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QEasingCurve
from PySide6.QtWidgets import QMenu

from ml_explorer.common.text import _
from ml_explorer.maths.viewpoint import wrapped
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.motion import Motion, animates
from ml_explorer.ui.plot.solid.camera import Box, Camera
from ml_explorer.ui.plot.solid.walls import Ruler, Title, Walls, ruler
from ml_explorer.ui.state.store import Store

_DEGREES_A_PIXEL = 0.4
_TRAVEL_MILLISECONDS = 900  # and as long again for a second flattening
_SHORTEST_TRAVEL = 6  # degrees; a smaller change, as from a key, is made at once
_MAGNIFICATIONS = 0.5, 12  # the least and the most


class Pose(NamedTuple):
    turn: float  # degrees, as in `maths.viewpoint`
    tilt: float
    flatness: float = 0  # how far the subject has been flattened, in the panel's own sense


class SolidPanel(PlotPanel):
    """Coordinates are pixels from the top left. A subclass draws through `camera`."""

    has_axes = False
    marks_travel = False
    least_tilt: ClassVar[float] = -90

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._box: Box | None = None
        self._rulers: list[Ruler] = []
        self._rulers_key: object = None
        self._origin = self._goal = Pose(0, 0)
        self._posed_subject: object = None
        self._magnification = 1.0
        self._shift = (0.0, 0.0)
        self._travel = Motion(self)
        self._travel.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._travel.valueChanged.connect(self._show_travel)
        self._travel.finished.connect(self._show_travel)

    def wanted_pose(self) -> Pose:
        """The one that the scene asks for."""
        raise NotImplementedError

    def wanted_box(self) -> Box:
        raise NotImplementedError

    def axis_titles(self) -> tuple[Title, ...]:
        raise NotImplementedError

    def camera_for(self, box: Box, pose: Pose) -> Camera:
        raise NotImplementedError

    def turned(self, scene: Scene, turn: float, tilt: float) -> Scene:
        """The scene with the view that the hand has chosen."""
        raise NotImplementedError

    def bounds(self) -> None:
        """The `box` is framed instead, even where a subclass also derives from a flat plot."""

    def subject(self) -> object:
        return self.axis_titles()

    @property
    def box(self) -> Box:
        """It keeps still while anything is held."""
        if self._box is None:
            with np.errstate(all="ignore"):
                self._box = self.wanted_box()
        return self._box

    @property
    def travelling(self) -> bool:
        return self._travel.under_way

    @property
    def pose(self) -> Pose:
        """The one on show."""
        if not self.travelling:
            return self._goal
        share = self._travel.share
        return Pose(*(a + share * (b - a) for a, b in zip(self._origin, self._goal, strict=True)))

    @property
    def camera(self) -> Camera:
        return self.camera_for(self.box, self.pose).magnified(self._magnification, self._shift)

    def walls(self, camera: Camera) -> Walls:
        box = camera.box
        titles = self.axis_titles()
        # As long as they look from the side, so that turning changes no tick.
        lengths = [round(0.8 * camera.scale * side, -1) for side in box.sides]
        if (key := (box, titles, lengths)) != self._rulers_key:
            axes = self.view.x_axis, self.view.x_axis, self.view.y_axis
            self._rulers = list(map(ruler, axes, titles, box.low, box.high, lengths))
            self._rulers_key = key
        return Walls(camera, self._rulers)

    def refresh(self) -> None:
        if not self.store.frozen:
            self._box = None
        self._go_to(self.wanted_pose())
        super().refresh()

    def _go_to(self, goal: Pose) -> None:
        subject = self.subject()
        same_subject = subject == self._posed_subject
        self._posed_subject = subject
        if goal == self._goal:
            return
        now = self.pose
        self._travel.stop()
        self._origin = now._replace(turn=goal.turn + wrapped(now.turn - goal.turn))  # the short way round
        self._goal = goal
        turn, tilt, flatness = np.abs(np.subtract(goal, self._origin)).tolist()
        far = max(turn, tilt, 90 * flatness) > _SHORTEST_TRAVEL
        if far and same_subject and not self.store.by_hand and animates(self):
            self._travel.setDuration(round(_TRAVEL_MILLISECONDS * max(flatness, 1)))
            self._travel.start()

    @guarded()
    def _show_travel(self, _share: float = 1) -> None:
        if self.ready:
            self.caption_line.show_spans(self.caption())
            self.view.redraw()

    def turning(self, at: Point) -> Gesture:
        turn, tilt, _flatness = self.pose
        pace = _DEGREES_A_PIXEL / look().scale

        def move(to: Point) -> None:
            new_turn = wrapped(turn - pace * (to[0] - at[0]))
            new_tilt = min(max(tilt + pace * (to[1] - at[1]), self.least_tilt), 90)
            self.store.preview(self.turned(self.store.scene, new_turn, new_tilt))

        return Gesture(_("Turn the view"), _("Drag to turn"), move, anywhere=True)

    def turn_to_new_subject(self) -> None:
        super().turn_to_new_subject()
        self._box = None
        self._magnification = 1.0
        self._shift = (0.0, 0.0)

    def hideEvent(self, event: object) -> None:
        self._travel.stop()
        self._posed_subject = None

    def _resized(self) -> None:
        self._box = None
        super()._resized()

    @property
    def can_zoom(self) -> bool:
        return True

    def zoom(self, factor: float, about: Point) -> None:
        least, most = _MAGNIFICATIONS
        growth = min(max(self._magnification / factor, least), most) / self._magnification
        self._magnification *= growth
        self.pan((about[0] - self._shift[0]) * (growth - 1), (about[1] - self._shift[1]) * (growth - 1))

    def pan(self, across: float, down: float) -> None:
        self._shift = self._shift[0] - across, self._shift[1] - down
        self.view.redraw()

    def reset_zoom(self) -> None:
        self._magnification = 1.0
        self._shift = (0.0, 0.0)
        self.view.redraw()

    def fill_menu(self, menu: QMenu, at: Point) -> None:
        super().fill_menu(menu, at)
        menu.addAction(_("Reset zoom"), self.reset_zoom)

    def look_like(self, other: Panel) -> None:
        if not (isinstance(other, SolidPanel) and other.ready and self.ready):
            return
        self._box = other.box
        self._goal = other.pose
        self._magnification = other._magnification
        # The copy has another size, so the box's middle is moved by as much in proportion.
        theirs, ours = (panel.camera_for(other.box, other.pose) for panel in (other, self))
        moved = np.subtract(other.camera.centre, theirs.centre) * ours.scale / theirs.scale
        across, down = (moved + np.multiply(ours.centre, 1 - self._magnification)).tolist()
        self._shift = across, down
        self.caption_line.show_spans(self.caption())
