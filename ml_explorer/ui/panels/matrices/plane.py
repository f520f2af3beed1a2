"""How a 2×2 matrix moves the plane."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.number_lists import in_a_row
from ml_explorer.common.text import _, later
from ml_explorer.maths.exact import det
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.matrices.edits import set_entries
from ml_explorer.model.matrices.snapping import snapped
from ml_explorer.model.matrices.working import determinant, named, plane_map, working
from ml_explorer.model.matrices.writing import written
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.geometry import Point, point_of
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import Tags

# Points are columns, so that a matrix times a figure is the moved figure.
_SQUARE = np.array([[0.0, 1, 1, 0, 0], [0, 0, 1, 1, 0]])
_LETTER_F = (
    np.array([[25, 42, 42, 68, 68, 42, 42, 78, 78, 25, 25], [14, 14, 42, 42, 57, 57, 71, 71, 86, 86, 14]])
    / 100
)
_ALWAYS_IN_VIEW = 2.5 * _SQUARE - 1
_RESULTS_DRAWN = {"scalar": 1, "product": 1, "commute": 2, "transpose": 1, "inverse": 1}  # by operation
_RESULT_COLOURS = (2, 5)  # places in the theme's series
_COLUMNS = ("column-1", "column-2")
_SNAP_PIXELS = 4  # less than an arrow key's stride, so the keyboard can leave a snap
_CLOSEST_LINES = 9  # pixels between the lines of a grid
_MOST_LINES = 80  # on each side of the middle
_CRAMPED = 200  # pixels: in a smaller plot the arrows are thinner


class _Arrow(NamedTuple):
    tip: Point
    name: str
    colour: str
    can_be_held: bool = True
    dashed: bool = False


def _draw_grid(sketch: Sketch, matrix: Floats, colour: str, axis_colour: str) -> None:
    """Where the lines of whole x₁ and whole x₂ go; every fifth, and so on, if they would crowd."""
    left, right, bottom, top = sketch.lens.bounds
    middle = np.array([left + right, bottom + top]) / 2
    radius = math.hypot(right - left, top - bottom) / 2
    least_spacing = max(_CLOSEST_LINES / sketch.lens.scale[0], radius / _MOST_LINES)
    for along, across in (matrix.T, matrix.T[::-1]):
        way = along / np.hypot(*along)
        normal = np.array([-way[1], way[0]])
        spacing = abs(normal @ across)
        if not 1e-200 < spacing < math.inf:
            continue
        spacing *= 5.0 ** max(math.ceil(math.log(least_spacing / spacing, 5)), 0)
        count = math.ceil(radius / spacing)
        offsets = spacing * (np.round(normal @ middle / spacing) + np.arange(-count, count + 1))
        for distances, shade, width in ((offsets, colour, 0), (np.zeros(1), axis_colour, 1.2)):
            centres = np.outer(normal, distances) + (way * (way @ middle))[:, None]
            start = centres - radius * way[:, None]
            end = centres + radius * way[:, None]
            sketch.segments((start[0], start[1]), (end[0], end[1]), shade, width)


def _draw_remains(sketch: Sketch, matrix: Floats) -> Key:
    """The line, or the point, that a singular matrix leaves of the plane."""
    colour = sketch.theme.warning
    way = max(matrix.T, key=lambda column: np.hypot(*column))
    if not way.any():
        sketch.dots(0, 0, colour, 4)
        return _("The whole plane lands on 0"), colour, "dot"
    far = way / np.hypot(*way) * 2 * np.abs(sketch.lens.bounds).max()
    sketch.segments(point_of(-far), point_of(far), faded(colour, 0.6), 2.5)
    return _("The whole plane lands on this line"), colour, "line"


def _draw_figure(
    sketch: Sketch, matrix: Floats, colour: str, dashed: bool = False, strength: float = 1
) -> None:
    """The unit square and a letter that shows which way round it is, after the matrix."""
    for shape, opacity in ((_SQUARE, 0.13), (_LETTER_F, 0.7)):
        x, y = matrix @ shape
        sketch.polygon(x, y, faded(colour, opacity * strength))
    x, y = matrix @ _SQUARE
    sketch.segments((x[:-1], y[:-1]), (x[1:], y[1:]), colour, 1.4, dashed)


def _draw_arrow(sketch: Sketch, arrow: _Arrow) -> None:
    cramped = min(sketch.lens.width, sketch.lens.height) < sketch.theme.px(_CRAMPED)
    if arrow.can_be_held:
        sketch.dots(*arrow.tip, faded(arrow.colour, 0.22), 6 if cramped else 11)
    sketch.arrow((0, 0), arrow.tip, arrow.colour, 1.5 if cramped else 2.6, arrow.dashed)


class PlanePanel(PlotPanel):
    name = "plane"
    title = later("How A moves the plane")
    wish = Wish(shape=1, share=1)
    landmark_names = (*_COLUMNS, "v")
    needs = (plane_map, determinant)
    extras = (working,)

    @property
    def _matrix(self) -> Floats:
        """(2, 2): what has moved the plane so far."""
        return np.array(plane_map(self.solution), float)

    @property
    def _arrived(self) -> bool:
        return self.scene.matrices.progress == 1

    def _written(self, value: Fraction) -> str:
        return written(value, in_fractions=named(self.scene.matrices, "a").in_fractions)

    def _vector(self) -> Floats | None:
        """v, unless it is not in the plane or other results need the room."""
        settings = self.scene.matrices
        if len(settings.v) != 2 or settings.operation in _RESULTS_DRAWN:
            return None
        return np.array(named(settings, "v").cells, float).ravel()

    def _results(self) -> list[tuple[str, Floats]]:
        """The operation's own 2×2 results by name, to compare with A."""
        worked = self.solution.results.get(working)
        if worked is None:
            return []
        count = _RESULTS_DRAWN.get(self.scene.matrices.operation, 0)
        results = [equation.result for equation in worked.equations[:count]]
        return [(each.name, np.array(each.cells, float)) for each in results if each.shape_text == "2×2"]

    def titles(self) -> Titles:
        return ("x₁", "number"), ("x₂", "number")

    def equal_scales(self) -> bool:
        return True

    def subject(self) -> object:
        return self.scene.matrices.operation

    def bounds(self) -> Bounds | None:
        a = np.array(named(self.scene.matrices, "a").cells, float)
        shapes = [_ALWAYS_IN_VIEW, a @ _SQUARE, *(matrix @ _SQUARE for _name, matrix in self._results())]
        if (vector := self._vector()) is not None:
            shapes.append(np.column_stack([vector, a @ vector]))
        points = np.hstack(shapes)
        label_margin = 0.07 * np.ptp(points, axis=1).max()
        left, bottom = points.min(axis=1) - label_margin
        right, top = points.max(axis=1) + label_margin
        return left, right, bottom, top

    def _effect(self) -> str:
        value = determinant(self.solution)
        if not value:
            is_zero = not any(map(any, named(self.scene.matrices, "a").cells))
            return _("crushed to a point") if is_zero else _("flattened onto a line")
        text = _("areas × {factor}") if value > 0 else _("areas × {factor}, mirrored")
        return text.format(factor=self._written(abs(value)))

    def caption(self) -> list[Span]:
        theme = look()
        if not self._arrived:
            share = f"{100 * self.scene.matrices.progress:.0f} %"
            way = _("{share} of the way from I to A").format(share=share)
            return [(f"{way}    det = {self._written(det(plane_map(self.solution)))}", theme.ink)]
        value = determinant(self.solution)
        return [
            (f"det A = {self._written(value)}    ", theme.ink),
            (self._effect(), theme.data if value else theme.warning),
        ]

    def describe(self) -> str:
        a = named(self.scene.matrices, "a")
        first, second = (in_a_row([a.text(0, column), a.text(1, column)]) for column in (0, 1))
        return _("A sends (1, 0) to ({first}) and (0, 1) to ({second}). det A = {value}: {effect}.").format(
            first=first, second=second, value=self._written(determinant(self.solution)), effect=self._effect()
        )

    def _arrows(self) -> list[_Arrow]:
        theme = look()
        matrix = self._matrix
        arrows = [
            _Arrow(point_of(matrix[:, 0]), _("column 1"), theme.serial(3)),
            _Arrow(point_of(matrix[:, 1]), _("column 2"), theme.serial(1)),
        ]
        if (vector := self._vector()) is not None:
            moved = "Av" if self._arrived else "→ Av"
            arrows.append(_Arrow(point_of(vector), "v", theme.serial(4), dashed=True))
            arrows.append(_Arrow(point_of(matrix @ vector), moved, theme.serial(4), can_be_held=False))
        return arrows

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        matrix = self._matrix
        area = abs(det(plane_map(self.solution)))
        tags = Tags(sketch)
        keys: list[Key] = []
        _draw_grid(sketch, np.eye(2), faded(theme.rule, 0.45), theme.rule)
        if area:
            _draw_grid(sketch, matrix, faded(theme.data, 0.35), faded(theme.data, 0.7))
        else:
            keys.append(_draw_remains(sketch, matrix))

        arrows = self._arrows()
        names = [(arrow.tip, arrow.name, arrow.colour) for arrow in arrows]
        _draw_figure(sketch, np.eye(2), faded(theme.muted, 0.6), dashed=True, strength=0.4)
        for place, (name, result) in enumerate(self._results()):
            colour = theme.serial(_RESULT_COLOURS[place])
            _draw_figure(sketch, result, colour, dashed=place > 0, strength=0.6)
            names.append((point_of(result.sum(axis=1)), name, colour))
        _draw_figure(sketch, matrix, theme.data)
        if area:
            moved = _("after A") if self._arrived else _("on the way to A")
            text = moved + " · " + _("area {area}").format(area=self._written(area))
            names.append((point_of(matrix.sum(axis=1)), text, theme.data))

        for arrow in reversed(arrows):
            _draw_arrow(sketch, arrow)
            tags.avoid_line((0, 0), arrow.tip)
        for spot, text, colour in names:
            tags.add(spot, text, colour, side=spot)  # beyond it, as seen from the origin
        tags.add((0.9, 0), _("before"), theme.muted, side=(0, -1))  # most matrices cover the other sides
        sketch.legend(keys, bottom=True)

    def landmarks(self) -> dict[str, Point]:
        spots = dict(zip(_COLUMNS, map(point_of, self._matrix.T), strict=True))
        if (vector := self._vector()) is not None:
            spots["v"] = point_of(vector)
        return spots

    def gesture_at(self, at: Point) -> Gesture | None:
        name, tip = min(self.landmarks().items(), key=lambda spot: self.lens.distance(at, spot[1]))
        if not self.near(at, tip, 16):
            return None
        store = self.store
        reach = look().px(_SNAP_PIXELS) / self.lens.scale[0]

        def carried(to: Point) -> Point:
            return tip[0] + to[0] - at[0], tip[1] + to[1] - at[1]

        def move_v(to: Point) -> None:
            x, y = snapped(carried(to), reach)
            store.preview(set_entries(store.scene, "v", {(0, 0): x, (1, 0): y}))

        if name == "v":
            return Gesture(_("Move v"), _("Drag v, and Av follows"), move_v)
        column = _COLUMNS.index(name)
        other_column = [row[1 - column] for row in self.scene.matrices.a]

        def move_column(to: Point) -> None:
            x, y = snapped(carried(to), reach, other_column)
            arrived = store.scene.but(matrices={"progress": 1.0})
            store.preview(set_entries(arrived, "a", {(0, column): x, (1, column): y}))

        hint = _("Drag to choose where {start} lands").format(start=("(1, 0)", "(0, 1)")[column])
        return Gesture(_("Move column {number} of A").format(number=column + 1), hint, move_column)
