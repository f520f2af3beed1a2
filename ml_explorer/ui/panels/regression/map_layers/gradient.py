"""The gradient on the map: its field, and the next step as its two components."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.maths.optimisers.batch import BATCH
from ml_explorer.model.regression.cost_map import next_step
from ml_explorer.model.regression.terms import moved_symbol
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.map_layers.picture import MapPicture
from ml_explorer.ui.panels.regression.shared import rounded_up
from ml_explorer.ui.plot.arrows import draw_arrows
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label

_SPACING = 36  # pixels between the arrows of the field
_LONGEST = 0.8  # of the spacing
_SHORTEST_STEP = 0.2  # of the plot's height; a shorter step is magnified
_ROUNDING = 1e-12  # of the step's longer part: slopes that cancel leave this much


def _lattice(lens: Lens, spacing: float) -> Floats:
    """(points, 2) in pixels, evenly over the plot."""
    across, down = (
        np.arange((size % spacing + spacing) / 2, size, spacing) for size in (lens.width, lens.height)
    )
    return np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)


def _draw_field(sketch: Sketch, picture: MapPicture) -> list[Key]:
    """Each arrow is the step that descent would take from its tail, all with one α."""
    lens = sketch.lens
    spacing = sketch.theme.px(_SPACING)
    tails = _lattice(lens, spacing)
    points = lens.points(tails)
    nudges = np.diag(spacing / 8 / np.abs(lens.scale))
    rise_at = picture.rings(sketch).rise_at
    rises = rise_at(points[:, None] + nudges) - rise_at(points[:, None] - nudges)
    downhill = -rises / nudges.diagonal() * lens.scale
    longest = np.hypot(*downhill.T).max(initial=0)
    if 0 < longest < np.inf:
        tips = tails + downhill * (_LONGEST * spacing / longest)
        draw_arrows(sketch, tails, tips, faded(sketch.theme.residual, 0.85), 1.2)
    return [(_("−∇J, lengths in proportion"), sketch.theme.residual, "line")]


@np.errstate(all="ignore")
def _step(picture: MapPicture) -> tuple[Floats, float]:
    """The next step's change in the two θⱼ, and how many times as long it is drawn."""
    before, _slopes, after = next_step(picture.solution, picture.path, picture.step)
    change: Floats = (after[0] - before[0])[picture.pair]
    change[np.abs(change) < _ROUNDING * np.abs(change).max()] = 0
    length = float(np.hypot(*(change * picture.lens.scale)))
    wanted = _SHORTEST_STEP * picture.lens.height / length if length > 1e-200 else 1.0
    return change, rounded_up(wanted) if wanted > 1 else 1.0


def _tip(picture: MapPicture) -> Point:
    change, times = _step(picture)
    x, y = picture.theta[picture.pair] + times * change
    return float(x), float(y)


def _draw_step(sketch: Sketch, picture: MapPicture) -> list[Key]:
    theme = sketch.theme
    change, times = _step(picture)
    tail, tip = picture.spot(picture.theta), _tip(picture)
    corner = tip[0], tail[1]
    sketch.arrow(tail, corner, theme.residual, 2)
    sketch.arrow(corner, tip, theme.residual, 2)
    sketch.arrow(tail, tip, theme.ink, 2.5)
    arrows = [(tail, corner), (corner, tip), (tail, tip)]
    # Each name lies on the outside of the triangle, if there is room.
    right, up = np.where(change < 0, -1, 1).tolist()
    legs = (np.add(tail, corner) / 2, (0, -up)), (np.add(corner, tip) / 2, (right, 0))
    for place, value, (middle, side) in zip(picture.pair, change.tolist(), legs, strict=True):
        symbol = moved_symbol(picture.model, place)
        name = f"−α ∂J/∂{symbol}" if picture.path.optimiser is BATCH else f"Δ{symbol}"
        label(sketch, middle, f"{name} = {short(value)}", theme.residual, side, lines=arrows)
    magnified = _("next step, drawn {times}× as long").format(times=short(times))
    return [(_("next step") if times == 1 else magnified, theme.ink, "line")]


FIELD = Layer(_draw_field, lambda scene: scene.view.gradient_field)
STEP_PARTS = Layer(
    _draw_step,
    lambda scene: scene.view.step_parts,
    landmarks=lambda picture: {"next-step": _tip(picture)},
    landmark_names=("next-step",),
)
