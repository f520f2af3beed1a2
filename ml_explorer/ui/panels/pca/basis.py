"""The cloud turns until its components are the axes; then the points fall onto the first."""

import math

import numpy as np
from PySide6.QtCore import QAbstractAnimation, QEasingCurve, QPointF, QRectF, QVariantAnimation

from ml_explorer.common.arrays import Floats, Ints, spread
from ml_explorer.common.numbers import percent, short
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.pca.basis import change_of_basis
from ml_explorer.model.pca.pair import pair_is_everything
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span, shortened
from ml_explorer.ui.panels.pca.few_rows import FewRowsPanel
from ml_explorer.ui.panels.pca.shared import (
    GAP,
    HANDLE_RADIUS,
    degrees,
    draw_handle,
    draw_line_through,
    pair_component_name,
    preview,
)
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.plot.cloud import dot_radius
from ml_explorer.ui.plot.geometry import Point, point_of
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.matrix import MatrixFigure
from ml_explorer.ui.plot.motion import animates
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import Tags
from ml_explorer.ui.state.store import Store

_MILLISECONDS = 1400  # for a whole turn, or a whole drop
_MOST_TRAILS = 150
_LONGEST_NAME = 20
_TURNS_FRAMED = np.linspace(0, 1, 7).tolist()
_ORIGIN = np.zeros(2)
# Where things sit, as shares of the distance to the farthest point.
_FIRST_HANDLE = 1.08
_SECOND_HANDLE = 0.5
_COLUMN_ARROWS = 0.55
_LABEL_ROOM = 0.06


def _share(value: float) -> float:
    """A dragged share comes to rest on whole percents, so that both ends are easily reached."""
    return round(min(max(value, 0.0), 1.0), 2)


class BasisPanel(FewRowsPanel):
    name = "basis"
    title = later("Change of basis")
    landmark_names = ("turn", "drop")
    needs = (change_of_basis, pair_is_everything)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._goal: Point | None = None  # the turn and the drop that were last asked for
        self.motion = QVariantAnimation(self)  # of the two, as a QPointF, on their way there
        self.motion.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.motion.valueChanged.connect(self._show_motion)
        self.motion.finished.connect(self._show_motion)

    @property
    def _moving(self) -> bool:
        return self.motion.state() == QAbstractAnimation.State.Running

    @property
    def progress(self) -> Point:
        """The turn and the drop that are on show."""
        if self._moving:
            now: QPointF = self.motion.currentValue()
            return now.x(), now.y()
        return self.scene.pca.turn, self.scene.pca.drop

    def refresh(self) -> None:
        goal = self.scene.pca.turn, self.scene.pca.drop
        if goal != self._goal:
            start = self.progress if self._moving else self._goal
            self._goal = goal
            self.motion.stop()
            if start and animates(self) and not self.store.frozen:
                self._move(start, goal)
        super().refresh()
        self._show_motion()

    def _move(self, start: Point, goal: Point) -> None:
        """One thing at a time: the turn comes before a drop, and after the undoing of one."""
        turning = abs(goal[0] - start[0])
        dropping = abs(goal[1] - start[1])
        stops = [(0.0, QPointF(*start)), (1.0, QPointF(*goal))]
        if turning and dropping and goal[1] > start[1]:
            stops.append((turning / (turning + dropping), QPointF(goal[0], start[1])))
        elif turning and dropping:
            stops.append((dropping / (turning + dropping), QPointF(start[0], goal[1])))
        self.motion.setKeyValues(stops)
        self.motion.setDuration(max(round(_MILLISECONDS * (turning + dropping)), 1))
        self.motion.start()

    @guarded()
    def _show_motion(self, _value: object = None) -> None:
        if self.ready:
            across, up = self.titles()
            self.view.x_axis.describe(*across)
            self.view.y_axis.describe(*up)
            self.view.redraw()

    def rest(self) -> None:
        """The goal is kept, so that the next step of a lesson moves on from this one."""
        self.motion.stop()
        super().rest()

    def titles(self) -> Titles:
        basis = change_of_basis(self.solution)
        turn = self.progress[0]
        pattern = _("{name}, standardised") if self.scene.pca.standardize else _("{name} − mean")
        old = [pattern.format(name=name) for name in self.scene.data.short_titles(basis.pair.names)]
        new = [pair_component_name(self.solution, place) for place in (0, 1)]
        if basis.mirrored:
            new[1] = "−" + new[1]
        if turn == 0:
            across, up = old
        elif turn == 1:
            across, up = new
        else:
            across, up = (_("on the way to {name}").format(name=name) for name in new)
        return (across, "number"), (up, "number")

    def subject(self) -> object:
        """Not the titles: the view must stay still while the cloud turns in it."""
        return change_of_basis(self.solution).pair.names, self.scene.pca.standardize

    def _radius(self) -> float:
        """The distance from the mean to the farthest point, which no turn changes."""
        basis = change_of_basis(self.solution)
        return max(float(np.hypot(*basis.points.T).max()), math.sqrt(basis.pair.eigenvalues[0]))

    def bounds(self) -> Bounds:
        """All that any turn brings into view."""
        basis = change_of_basis(self.solution)
        radius = self._radius()
        swept = []
        for turn in _TURNS_FRAMED:
            swept.append(basis.placed(turn, 0))
            swept.append(radius * basis.component_directions(turn) * [[_FIRST_HANDLE], [_SECOND_HANDLE]])
            swept.append(radius * _COLUMN_ARROWS * basis.column_directions(turn))
        left, bottom = np.vstack(swept).min(axis=0) - _LABEL_ROOM * radius
        right, top = np.vstack(swept).max(axis=0) + _LABEL_ROOM * radius
        return left, right, bottom, top

    def placed_rows(self) -> tuple[Ints, Floats]:
        basis = change_of_basis(self.solution)
        return basis.rows, basis.placed(*self.progress)

    def caption(self) -> list[Span]:
        theme = look()
        settings = self.scene.pca
        basis = change_of_basis(self.solution)
        whole = abs(basis.angle)
        turned = _("turned {angle} of {whole}").format(
            angle=degrees(settings.turn * whole), whole=degrees(whole)
        )
        share = basis.covariance(settings.turn, settings.drop).trace() / basis.pair.eigenvalues.sum()
        kept = _("{share} of the variance is kept").format(share=percent(share))
        spans = [(turned, theme.best), (GAP + kept, theme.residual if settings.drop else theme.ink)]
        if len(basis.rows) < basis.pair.found.count:
            spans.append((GAP + _("{count:,} rows are drawn").format(count=len(basis.rows)), theme.muted))
        return spans

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        basis = change_of_basis(self.solution)
        turn, drop = self.progress
        left, right, bottom, top = sketch.lens.bounds
        sketch.segments(([left, 0], [0, bottom]), ([right, 0], [0, top]), theme.rule, 0)
        first, second = basis.component_directions(turn)
        draw_line_through(sketch, _ORIGIN, first, theme.best, 2)
        draw_line_through(sketch, _ORIGIN, second, faded(theme.best, 1 - 0.7 * drop), 1.4, dashed=True)
        column_tips = _COLUMN_ARROWS * self._radius() * basis.column_directions(turn)
        for tip in column_tips:
            sketch.arrow((0, 0), point_of(tip), theme.muted, 1.3)
        self._draw_points(sketch)

        tags = Tags(sketch)
        tags.avoid_box(self._draw_covariance(sketch))
        if drop:
            key = _("○ before the drop    ● after it")
            corner = sketch.lens.width, sketch.lens.height
            tags.avoid_box(sketch.in_pixels.text(corner, key, theme.data, 12, (1, 1), (-6, -4)))
        handles = self.landmarks()
        for spot in handles.values():
            draw_handle(sketch, spot, theme.best)
            tags.avoid_dot(spot, HANDLE_RADIUS)
        tags.add(handles["turn"], pair_component_name(self.solution, 0), theme.best, (-first[1], first[0]))
        second_name = pair_component_name(self.solution, 1)
        if drop == 1:
            second_name = _("{name}, dropped").format(name=second_name)
        tags.add(point_of(_SECOND_HANDLE * self._radius() * second), second_name, theme.best, point_of(first))
        for tip, name in zip(column_tips, self.scene.data.short_titles(basis.pair.names), strict=True):
            tags.add(point_of(tip), shortened(name, _LONGEST_NAME), theme.muted, point_of(tip))

    def _draw_points(self, sketch: Sketch) -> None:
        """With a trail from where each was before the drop: that is what is lost."""
        theme = sketch.theme
        basis = change_of_basis(self.solution)
        turn, drop = self.progress
        x, y = basis.placed(turn, drop).T
        radius = dot_radius(len(x), sketch.lens)
        if drop:
            some = spread(len(x), _MOST_TRAILS)
            old_x, old_y = basis.placed(turn, 0)[some].T
            sketch.segments((old_x, old_y), (x[some], y[some]), faded(theme.residual, 0.75), 1.2)
            sketch.dots(old_x, old_y, faded(theme.data, 0.5), 0.7 * radius, "ring")
        sketch.dots(x, y, faded(theme.data, 0.88), radius)
        self.draw_selection(sketch)

    def _draw_covariance(self, sketch: Sketch) -> QRectF:
        """Σ′ of the cloud as it lies, in a top corner that the cloud leaves free. Gives the room it took."""
        theme = sketch.theme
        basis = change_of_basis(self.solution)
        matrix = basis.covariance(*self.progress)
        size = min(max(min(sketch.lens.width, sketch.lens.height) / theme.px(32), 10), 18)
        widest = short(-basis.pair.eigenvalues[0] / 11, 3)
        figure = MatrixFigure([[short(value, 3) for value in row] for row in matrix], size, [widest, widest])
        name = "Σ′ = "
        margin = theme.px(8)
        name_width = sketch.measure(name, size, bold=True)
        box = QRectF(margin, margin, name_width + figure.width, figure.height)
        if math.sin(math.radians(2 * basis.angle)) < 0:  # the cloud leans to the left
            box.moveRight(sketch.lens.width - margin)
        sketch.in_pixels.boxes((box.left(), box.top()), (box.right(), box.bottom()), faded(theme.paper, 0.85))
        sketch.in_pixels.text((box.left(), box.center().y()), name, theme.ink, size, (0, 0.5), bold=True)
        figure.draw(sketch, (box.left() + name_width, box.top()))
        return box

    def landmarks(self) -> dict[str, Point]:
        turn, drop = self.progress
        first, second = self._radius() * change_of_basis(self.solution).component_directions(turn)
        return {
            "turn": point_of(_FIRST_HANDLE * first),
            "drop": point_of(_SECOND_HANDLE * (1 - drop) * second),
        }

    def gesture_at(self, at: Point) -> Gesture | None:
        handles = self.landmarks()
        whole = change_of_basis(self.solution).angle
        turn, drop = self.progress
        second = change_of_basis(self.solution).component_directions(turn)[1]
        whole_fall = _SECOND_HANDLE * self._radius()

        def turn_to(to: Point) -> None:
            swept = math.degrees(math.atan2(to[1], to[0]) - math.atan2(at[1], at[0]))
            swept = (swept + 180) % 360 - 180
            preview(self.store, turn=_share(turn - swept / whole) if whole else 1.0)

        def drop_to(to: Point) -> None:
            preview(self.store, drop=_share(drop + float(np.subtract(at, to) @ second) / whole_fall))

        if self.near(at, handles["turn"]):
            return Gesture(_("Turn the cloud"), _("Drag until this component lies level"), turn_to)
        if self.near(at, handles["drop"]):
            return Gesture(_("Drop PC2"), _("Drag to the middle to drop this component"), drop_to)
        return super().gesture_at(at)
