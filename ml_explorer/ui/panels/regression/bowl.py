"""J as a surface that can be turned, painted back to front without OpenGL."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.maths.objectives.relief import half_widths
from ml_explorer.model.regression.cost_map import shown_pair
from ml_explorer.model.regression.fit import objective
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.terms import theta_symbol
from ml_explorer.ui.kit.theme import Theme, faded, look, mixed
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.regression.shared import slice_remark
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.shapes import polygon_of
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_RINGS, _SECTORS, _SHADES, _TALL = 9, 32, 24, 1.15
_ANGLES = np.linspace(0, 2 * np.pi, _SECTORS + 1)
_DISC = np.linspace(0, 1, _RINGS + 1)[:, None, None] * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SQUARE = _DISC / np.abs(_DISC[-1]).max(axis=1, keepdims=True)
_USUAL_TURN = -2.2


@lru_cache(4)
def _brushes(theme: Theme) -> list[QBrush]:
    return [
        QBrush(QColor(mixed(theme.paper, theme.data, 0.1 + 0.55 * k / _SHADES))) for k in range(_SHADES + 1)
    ]


class BowlPanel(PlotPanel):
    name, title = "bowl", later("Cost surface")
    landmark_names = ("surface",)
    needs, has_axes = (run, shown_pair), False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.turn_to_new_subject()

    def turn_to_new_subject(self) -> None:
        super().turn_to_new_subject()
        self.turn, self.tilt = 0.0, 0.72  # radians, the turn counted from the usual view
        self._facing = _USUAL_TURN

    def look_like(self, other: Panel) -> None:
        if isinstance(other, BowlPanel):
            self.turn, self.tilt = other.turn, other.tilt

    def caption(self) -> list[Span]:
        path, theme = run(self.solution), look()
        cost = [(f"J = {short(path.costs[path.index_of(self.store.step)])}    ", theme.current)]
        return cost + (
            slice_remark(self.scene.model, self.scene.view.path) or [(_("Drag to turn"), theme.muted)]
        )

    def describe(self) -> str:
        return _("J as a bowl over two parameters, with the path of descent on its wall.")

    def _seen(self, points: Floats) -> Floats:
        """From (…, 3) points in the unit bowl to (…, 3): pixels across, pixels down, nearness."""
        turn = self._facing + self.turn
        cos, sin, up, flat = math.cos(turn), math.sin(turn), math.cos(self.tilt), math.sin(self.tilt)
        camera = np.array([[cos, -sin * flat, -sin * up], [-sin, -cos * flat, -cos * up], [0, -up, flat]])
        size = 0.9 * min(self.lens.width / 2.5, self.lens.height / (2.3 * flat + _TALL * up))
        seen: Floats = (points - [0, 0, _TALL / 2]) @ camera * size + [
            self.lens.width / 2,
            self.lens.height / 2,
            0,
        ]
        return seen

    def draw(self, sketch: Sketch) -> None:
        theme, path, pair = sketch.theme, run(self.solution), shown_pair(self.solution)
        bowl = objective(self.solution)
        units = 1.12 * half_widths(bowl, pair, path.plan.start)
        if self.scene.model.scaling != "none":
            units[:] = units.max()
        root = np.nan_to_num(bowl.guide.root(pair) * units)
        _left, slopes, axes = np.linalg.svd(root, full_matrices=False)
        # The rim is a contour, unless the valley is so long that it has to be cut off.
        radii = np.maximum(slopes[::-1] / (slopes[0] or 1), 0.4)
        radii[1] = 1
        trough = slopes[1] < 0.15 * slopes[0]
        ground = (_SQUARE * 0.8 if trough else _DISC) * radii @ axes
        if not self.store.frozen:  # a trough is recognised by looking along it
            along = axes[1] * np.sign(axes[1] @ (1, -0.5) or 1)
            self._facing = math.atan2(along[0], along[1]) + 0.45 if trough else _USUAL_TURN
        start = (path.plan.start - bowl.best)[pair] / units
        zoom = max(float(np.hypot(*(axes @ start / radii))) * (1.35 if trough else 1.08), 0.5)
        top = float(np.square(ground[-1] @ root.T).sum(axis=1).max()) or 1

        def lifted(flat: Floats) -> Floats:
            return np.concatenate(
                [flat, np.square(flat @ root.T).sum(axis=-1, keepdims=True) * _TALL / top], axis=-1
            )

        self._draw_floor(sketch, pair)
        self._draw_surface(sketch.painter, lifted(ground), sketch.figure)
        now = path.index_of(self.store.step)
        points = lifted((path.thetas[: now + 1, pair] - bowl.best[pair]) / units / zoom)
        points[points[:, 2] > 2 * _TALL] = np.nan
        seen, bottom = self._seen(points), self._seen(np.zeros(3))
        sketch.curve(seen[:, 0], seen[:, 1], theme.current, 2.4)
        if self.scene.view.path:
            sketch.dots(seen[0, 0], seen[0, 1], theme.ink, 7, "ring")
        sketch.dots(seen[-1, 0], seen[-1, 1], theme.current, 7)
        if self.scene.view.best_fit:
            sketch.dots(bottom[0], bottom[1], theme.best, 5.5, "star")

    def _draw_floor(self, sketch: Sketch, pair: list[int]) -> None:
        theme = sketch.theme
        corners = self._seen(np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * 0.8)
        sketch.polygon(corners[:, 0], corners[:, 1], faded(theme.muted, 0.06), theme.rule)
        origin = self._seen(np.zeros(3))
        names = [theta_symbol(self.scene.model, place) for place in pair]
        for name, way in zip(names, np.eye(3), strict=False):
            tail, tip, beyond = (self._seen(way * length) for length in (-1.0, 1.05, 1.17))
            sketch.arrow((tail[0], tail[1]), (tip[0], tip[1]), theme.muted, 1.2)
            sketch.text((beyond[0], beyond[1]), name, size=14)
        edge = sketch.theme.px(16)
        sketch.arrow((edge, origin[1]), (edge, self._seen(np.array([0, 0, _TALL]))[1]), theme.muted, 1.2)
        sketch.text((edge, origin[1]), "J", size=14, anchor=(0.5, 0))

    def _draw_surface(self, painter: QPainter, mesh: Floats, smooth: bool) -> None:
        seen = np.nan_to_num(self._seen(mesh))
        quads = np.stack([seen[:-1, :-1], seen[:-1, 1:], seen[1:, 1:], seen[1:, :-1]], axis=2).reshape(
            -1, 4, 3
        )
        normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
        light = normals @ [0.45, 0.35, 0.82] / np.maximum(np.linalg.norm(normals, axis=1), 1e-30)
        banded = np.repeat(np.arange(_RINGS) % 2, _SECTORS)
        shades = ((1 - np.abs(light)) * (_SHADES - 3) + 3 * banded).clip(0, _SHADES).astype(int)
        corners, brushes = polygon_of(quads[:, :, :2].reshape(-1, 2)), _brushes(look())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for place in np.argsort(quads[:, :, 2].sum(axis=1)).tolist():
            painter.setBrush(brushes[shades[place]])
            if smooth:  # an outline in the same colour closes the seams of a vector figure
                painter.setPen(brushes[shades[place]].color())
            painter.drawConvexPolygon(corners.mid(4 * place, 4))
        Sketch(painter, self.lens, smooth).polygon(seen[-1, :, 0], seen[-1, :, 1], "", look().data, 1.3)

    def landmarks(self) -> dict[str, Point]:
        return {"surface": (self.lens.width / 2, self.lens.height / 2)}

    def gesture_at(self, at: Point) -> Gesture | None:
        turn, tilt, stride = self.turn, self.tilt, look().px(130)

        def move(to: Point) -> None:
            self.turn = turn + (to[0] - at[0]) / stride
            self.tilt = min(max(tilt + (to[1] - at[1]) / stride, 0.05), math.pi / 2)
            self.view.redraw()

        return Gesture(move=move)
