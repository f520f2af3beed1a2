"""What the two parameters of a straight line mean: its height at x = 0, and its rise over a run."""

import numpy as np

from ml_explorer.common.notation import rewritten
from ml_explorer.common.numbers import short
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.fit_axes import fit_axes, kin_of_x
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.terms import Term, terms_of, theta_symbol
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.shared import rounded_up
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label

_SHORTEST_RUN = 0.1  # of the plot's width
_TRIANGLE_AT = 0.55


def has_line_marks(scene: Scene) -> bool:
    """Whether the fit panel shows a straight line, against the very x and y that the model relates."""
    model = scene.model
    if model.degree > 1 or model.products or not model.inputs:
        return False
    across, up = fit_axes(scene)
    return not (across.undone or up.undone or across.levels or kin_of_x(scene))


def _shows_intercept(scene: Scene) -> bool:
    """With other inputs held at their means, the height at x = 0 is not θ₀."""
    return scene.model.intercept and len(scene.model.inputs) == 1


def _on_line(picture: FitPicture, x: float) -> Point:
    return x, float(picture.lines[0].along(picture.now, np.array([x]))[0])


def _triangle(picture: FitPicture) -> tuple[Point, Point, float]:
    """The two ends of a stretch of the line, and the round run between them."""
    left, right = picture.panel.lens.bounds[:2]
    stretch = rounded_up(_SHORTEST_RUN * (right - left))
    first = round((left + _TRIANGLE_AT * (right - left)) / stretch) * stretch
    return _on_line(picture, first), _on_line(picture, first + stretch), stretch


def _draw_intercept(sketch: Sketch, picture: FitPicture) -> None:
    theme = sketch.theme
    spot = _on_line(picture, 0.0)
    left, right, bottom, top = sketch.lens.bounds
    sketch.segments(([0, left], [bottom, 0]), ([0, right], [top, 0]), faded(theme.muted, 0.6), 0)
    sketch.segments((0, 0), spot, theme.current, 2)
    lines = [(spot, _on_line(picture, right)), (spot, (0.0, 0.0))]
    sketch.dots(*spot, theme.current, 5.5, "square")
    label(sketch, [spot], rewritten("θ₀ = ") + short(spot[1]), theme.current, (1, -1), 13, lines)


def _draw_slope(sketch: Sketch, picture: FitPicture) -> None:
    theme = sketch.theme
    model = picture.scene.model
    start, end, stretch = _triangle(picture)
    corner = (end[0], start[1])
    rise = end[1] - start[1]
    x, y = np.transpose([start, corner, end])
    sketch.polygon(x, y, faded(theme.current, 0.15))
    sketch.curve(x, y, theme.current, 1.6)
    symbol = theta_symbol(model, terms_of(model).index(Term((model.inputs[picture.x_place],))))
    times = "" if stretch == 1 else f"{short(stretch)} × "
    lines = [(start, corner), (corner, end), (start, _on_line(picture, sketch.lens.bounds[1]))]
    across = (start[0] + end[0]) / 2, start[1]
    up = end[0], start[1] + rise / 2
    label(sketch, [across], short(stretch), theme.current, (0, -1 if rise >= 0 else 1), 13, lines)
    label(sketch, [up], f"{times}{symbol} = {short(rise)}", theme.current, (1, 0), 13, lines)


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    if _shows_intercept(picture.scene):
        _draw_intercept(sketch, picture)
    _draw_slope(sketch, picture)
    return []


def _bounds(picture: FitPicture) -> Bounds | None:
    if not _shows_intercept(picture.scene):
        return None
    path = run(picture.solution)
    ends = picture.now.design.unscale(path.thetas[[0, path.resting]])[:, 0]  # so that playback keeps the view
    return 0, 0, min(*ends, 0), max(*ends, 0)


def _landmarks(picture: FitPicture) -> dict[str, Point]:
    spots = {"slope": _triangle(picture)[1]}
    if _shows_intercept(picture.scene):
        spots["intercept"] = _on_line(picture, 0.0)
    return spots


LINE_MARKS = Layer(
    _draw,
    lambda scene: scene.view.line and scene.view.line_marks and has_line_marks(scene),
    (run,),
    _bounds,
    _landmarks,
    ("intercept", "slope"),
)
