"""Many arrows at once."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.plot.sketch import Sketch

_HEAD = 6  # pixels
_HEAD_SHARE = 0.5  # of a short arrow's length
_WING = 0.5  # of the head's length, to either side


def draw_arrows(
    sketch: Sketch, tails: Floats, tips: Floats, colour: str, width: float, setback: float = 0
) -> None:
    """`tails` and `tips` are (arrows, 2), in pixels. Heads stand `setback` pixels short of the tips."""
    pixels = sketch.in_pixels
    pixels.segments((tails[:, 0], tails[:, 1]), (tips[:, 0], tips[:, 1]), colour, width)
    shafts = tips - tails
    lengths = np.hypot(*shafts.T)[:, None]
    tips = tips - shafts * np.minimum(setback / np.maximum(lengths, 1e-9), _HEAD_SHARE)
    heads = shafts * np.minimum(sketch.theme.px(_HEAD) / np.maximum(lengths, 1e-9), _HEAD_SHARE)
    wings = heads[:, ::-1] * (-_WING, _WING)
    barbs = np.vstack([tips - heads + wings, tips - heads - wings])
    points = np.vstack([tips, tips])
    pixels.segments((barbs[:, 0], barbs[:, 1]), (points[:, 0], points[:, 1]), colour, width)
