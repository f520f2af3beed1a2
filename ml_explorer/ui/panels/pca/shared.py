"""Gestures and wording that the PCA panels share."""

from typing import Any

from ml_explorer.common.numbers import short
from ml_explorer.model.pca.pair import Pair, degrees_apart
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_MAGNET = 1.0  # degrees


def preview(store: Store, **settings: Any) -> None:
    store.preview(store.scene.but(pca=settings))


def turn_axis(store: Store, shown: Pair, start: float, angle: float) -> None:
    """u clicks onto an eigenvector that it comes near, unless that is where the drag began."""
    nearest = shown.best_angle + 90 * round((angle - shown.best_angle) / 90)
    if abs(angle - nearest) < _MAGNET and degrees_apart(start, nearest) > 1e-9:
        angle = nearest
    preview(store, angle=angle % 360, snap=False)


def degrees(angle: float) -> str:
    return f"{short(round(angle, 1))}°"


def draw_handle(sketch: Sketch, at: Point, colour: str) -> None:
    """What the hand can move looks the same in every panel."""
    sketch.dots(*at, faded(colour, 0.25), 11)
    sketch.dots(*at, colour, 6.5)
