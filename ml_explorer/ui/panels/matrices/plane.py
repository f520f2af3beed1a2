"""How a 2×2 matrix moves the plane."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.maths.exact import det
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.matrices.edits import set_entries
from ml_explorer.model.matrices.equations import written
from ml_explorer.model.matrices.snapping import snapped
from ml_explorer.model.matrices.working import determinant, plane_map, working
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch

Label = tuple[Floats, str, str]  # place, text, colour
# Points are columns, so that a matrix times a figure is the moved figure.
_SQUARE = np.array([[0.0, 1, 1, 0, 0], [0, 0, 1, 1, 0]])
_LETTER_F = (
    np.array([[25, 42, 42, 68, 68, 42, 42, 78, 78, 25, 25], [14, 14, 42, 42, 57, 57, 71, 71, 86, 86, 14]])
    / 100
)
_COMPARED = {"scalar": 1, "product": 1, "commute": 2, "transpose": 1, "inverse": 1}  # results drawn
_COLUMNS = ("column-1", "column-2")
_SNAP_PIXELS = 4  # less than an arrow key's stride, so the keyboard can leave a snap
_CLOSEST_LINES, _MOST_LINES = 9, 80  # pixels apart; each side of the middle


def _point(vector: Floats) -> Point:
    return float(vector[0]), float(vector[1])


def _draw_labels(sketch: Sketch, labels: list[Label]) -> None:
    """Each goes just beyond its point as seen from the origin, or to the nearest free side of it."""
    theme, lens, size = sketch.theme, sketch.lens, 12.5
    taken: list[QRectF] = []
    for at, text, colour in labels:
        x, y = lens.pixel(_point(at))
        box = QRectF(0, 0, sketch.measure(text, size, True) + theme.px(8), theme.px(size * 1.7))
        for turn in (0, 0.8, -0.8, 1.6, -1.6, 2.4, -2.4):
            angle = math.atan2(-at[1], at[0]) + turn
            across, down = math.cos(angle), math.sin(angle)
            reach = theme.px(7) + 1 / max(2 * abs(across) / box.width(), 2 * abs(down) / box.height())
            box.moveCenter(QPointF(x + reach * across, y + reach * down))
            if QRectF(0, 0, lens.width, lens.height).contains(box) and not any(map(box.intersects, taken)):
                middle = box.center().x(), box.center().y()
                taken.append(
                    sketch.in_pixels.text(
                        middle, text, colour, size, bold=True, plate=faded(theme.paper, 0.7)
                    )
                )
                break


class PlanePanel(PlotPanel):
    name, title = "plane", later("How A moves the plane")
    landmark_names = (*_COLUMNS, "v")
    needs, extras = (plane_map, determinant), (working,)

    @property
    def _matrix(self) -> Floats:
        return np.array(plane_map(self.solution), float)

    def _vector(self) -> Floats | None:
        """Left out where other results need the room."""
        settings = self.scene.matrices
        return np.array(settings.v) if len(settings.v) == 2 and settings.operation not in _COMPARED else None

    def _results(self) -> list[tuple[str, Floats]]:
        """The operation's own 2×2 results, to compare with A."""
        worked, count = self.solution.results.get(working), _COMPARED.get(self.scene.matrices.operation, 0)
        results = [equation.result for equation in worked.equations[:count]] if worked else []
        return [(each.name, np.array(each.cells, float)) for each in results if each.shape_text == "2×2"]

    def titles(self) -> Titles:
        return ("x₁", "number"), ("x₂", "number")

    def equal_scales(self) -> bool:
        return True

    def subject(self) -> object:
        return self.scene.matrices.operation

    def bounds(self) -> Bounds | None:
        a, vector = np.array(self.scene.matrices.a), self._vector()
        shapes = [2.5 * _SQUARE - 1, a @ _SQUARE, *(matrix @ _SQUARE for _name, matrix in self._results())]
        points = np.hstack(shapes if vector is None else [*shapes, np.column_stack([vector, a @ vector])])
        margin = 0.07 * np.ptp(points, axis=1).max()  # for the labels
        (left, bottom), (right, top) = points.min(axis=1) - margin, points.max(axis=1) + margin
        return left, right, bottom, top

    def _effect(self) -> str:
        value = determinant(self.solution)
        if not value:
            return _("flattened onto a line") if np.any(self.scene.matrices.a) else _("crushed to a point")
        text = _("areas × {factor}") if value > 0 else _("areas × {factor}, mirrored")
        return text.format(factor=written(abs(value)))

    def caption(self) -> list[Span]:
        theme, value = look(), determinant(self.solution)
        if (share := self.scene.matrices.progress) != 1:
            way = _("{share} of the way from I to A").format(share=f"{100 * share:.0f} %")
            return [(f"{way}    det = {written(det(plane_map(self.solution)))}", theme.ink)]
        return [
            (f"det A = {written(value)}    ", theme.ink),
            (self._effect(), theme.data if value else theme.warning),
        ]

    def describe(self) -> str:
        first, second = (", ".join(map(short, column)) for column in zip(*self.scene.matrices.a, strict=True))
        return _("A sends (1, 0) to ({first}) and (0, 1) to ({second}). det A = {value}: {effect}.").format(
            first=first, second=second, value=written(determinant(self.solution)), effect=self._effect()
        )

    def draw(self, sketch: Sketch) -> None:
        theme, matrix, vector = sketch.theme, self._matrix, self._vector()
        area = abs(det(plane_map(self.solution)))
        self._draw_grid(sketch, np.eye(2), faded(theme.rule, 0.45), theme.rule)
        if area:
            self._draw_grid(sketch, matrix, faded(theme.data, 0.35), faded(theme.data, 0.7))
        else:
            self._draw_remains(sketch, matrix)
        self._draw_figure(sketch, np.eye(2), faded(theme.muted, 0.6), dashed=True, strength=0.4)
        moved = _("after A") if self.scene.matrices.progress == 1 else _("on the way to A")
        labels: list[Label] = []
        for place, (name, result) in enumerate(self._results()):
            colour = theme.serial((2, 5)[place])
            self._draw_figure(sketch, result, colour, dashed=bool(place), strength=0.6)
            labels.append((result.sum(axis=1), name, colour))
        self._draw_figure(sketch, matrix, theme.data)
        if area:
            labels.append((matrix.sum(axis=1), _("area {area}").format(area=written(area, 3)), theme.data))
        arrows = [
            (matrix[:, 0], _("column 1"), theme.serial(3)),
            (matrix[:, 1], _("column 2"), theme.serial(1)),
        ]
        if vector is not None:
            arrows += [
                (vector, "v", theme.serial(4)),
                (matrix @ vector, "Av" if self.scene.matrices.progress == 1 else "→ Av", theme.serial(4)),
            ]
        for arrow in reversed(arrows):
            self._draw_arrow(sketch, *arrow)
        _draw_labels(sketch, arrows + labels)
        sketch.legend([(_("before"), theme.muted, "dash"), (moved, theme.data, "line")], bottom=True)

    def _draw_grid(self, sketch: Sketch, matrix: Floats, colour: str, axis_colour: str) -> None:
        """Where the lines of whole x₁ and whole x₂ go; every fifth, and so on, if they would crowd."""
        left, right, bottom, top = sketch.lens.bounds
        middle, radius = (
            np.array([left + right, bottom + top]) / 2,
            math.hypot(right - left, top - bottom) / 2,
        )
        for along, across in (matrix.T, matrix.T[::-1]):
            way = along / np.hypot(*along)
            normal = np.array([-way[1], way[0]])
            spacing, least = (
                abs(normal @ across),
                max(_CLOSEST_LINES / sketch.lens.scale[0], radius / _MOST_LINES),
            )
            if not 1e-200 < spacing < math.inf:
                continue
            spacing *= 5.0 ** max(math.ceil(math.log(least / spacing, 5)), 0)
            count = math.ceil(radius / spacing)
            offsets = spacing * (np.round(normal @ middle / spacing) + np.arange(-count, count + 1))
            for distances, shade, width in ((offsets, colour, 0), (np.zeros(1), axis_colour, 1.2)):
                centres = np.outer(normal, distances) + (way * (way @ middle))[:, None]
                start, end = centres - radius * way[:, None], centres + radius * way[:, None]
                sketch.segments((start[0], start[1]), (end[0], end[1]), shade, width)

    def _draw_remains(self, sketch: Sketch, matrix: Floats) -> None:
        """The line, or the point, that a singular matrix leaves of the plane."""
        way, colour = max(matrix.T, key=lambda column: np.hypot(*column)), sketch.theme.warning
        if way.any():
            far = way / np.hypot(*way) * 2 * np.abs(sketch.lens.bounds).max()
            sketch.segments(_point(-far), _point(far), faded(colour, 0.6), 2.5)
        text = _("The whole plane lands on this line") if way.any() else _("The whole plane lands on 0")
        at = sketch.lens.width / 2, 0
        sketch.in_pixels.text(at, text, colour, 12.5, (0.5, 0), plate=faded(sketch.theme.paper, 0.85))

    def _draw_figure(
        self, sketch: Sketch, matrix: Floats, colour: str, dashed: bool = False, strength: float = 1
    ) -> None:
        """The unit square and a letter that shows which way round it is."""
        for shape, opacity in ((_SQUARE, 0.13), (_LETTER_F, 0.7)):
            x, y = matrix @ shape
            sketch.polygon(x, y, faded(colour, opacity * strength))
        x, y = matrix @ _SQUARE
        sketch.segments((x[:-1], y[:-1]), (x[1:], y[1:]), colour, 1.4, dashed)

    def _draw_arrow(self, sketch: Sketch, tip: Floats, name: str, colour: str) -> None:
        cramped = min(sketch.lens.width, sketch.lens.height) < sketch.theme.px(200)
        if not name.endswith("Av"):  # the others can be held
            sketch.dots(*_point(tip), faded(colour, 0.22), 6 if cramped else 11)
        sketch.arrow((0, 0), _point(tip), colour, 1.5 if cramped else 2.6, dashed=name == "v")

    def landmarks(self) -> dict[str, Point]:
        vector = self._vector()
        spots = dict(zip(_COLUMNS, map(_point, self._matrix.T), strict=True))
        return spots if vector is None else spots | {"v": _point(vector)}

    def gesture_at(self, at: Point) -> Gesture | None:
        name, tip = min(self.landmarks().items(), key=lambda spot: self.lens.distance(at, spot[1]))
        if not self.near(at, tip, 16):
            return None
        column = _COLUMNS.index(name) if name in _COLUMNS else 0
        other = None if name == "v" else _point(np.array(self.scene.matrices.a)[:, 1 - column])
        reach = look().px(_SNAP_PIXELS) / self.lens.scale[0]

        def move(to: Point) -> None:
            x, y = snapped((tip[0] + to[0] - at[0], tip[1] + to[1] - at[1]), reach, other)
            scene = self.store.scene if name == "v" else self.store.scene.but(matrices={"progress": 1.0})
            self.store.preview(
                set_entries(scene, "v" if name == "v" else "a", {(0, column): x, (1, column): y})
            )

        if name == "v":
            return Gesture(_("Move v"), _("Drag v, and Av follows"), move)
        hint = _("Drag to choose where {start} lands").format(start=("(1, 0)", "(0, 1)")[column])
        return Gesture(_("Move column {number} of A").format(number=column + 1), hint, move)
