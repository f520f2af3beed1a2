"""Numbers drawn as tinted pixels, and where such pictures go in a panel."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage

from ml_explorer.common.arrays import Floats
from ml_explorer.model.pca.rebuilding import Pictures
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.sketch import Sketch

Pixels = NDArray[np.uint32]  # 0xAARRGGBB
_LEVELS = 64  # of tint, on each side of zero
_EXPORTED_SIDE = 400  # pixels that a picture is enlarged to in a figure
_GALLERY_ROW = 88  # pixels
_MOST_GALLERY_ROWS = 4


@lru_cache(16)
def _ramp(negative: str, zero: str, positive: str, strength: float) -> Pixels:
    shares = np.linspace(-strength, strength, 2 * _LEVELS + 1).tolist()
    colours = (mixed(zero, positive if share > 0 else negative, abs(share)) for share in shares)
    return np.array([QColor(colour).rgb() for colour in colours], np.uint32)


def _tinted(shares: Floats, ramp: Pixels) -> Pixels:
    levels = np.where(np.isnan(shares), 0, shares).clip(-1, 1) * _LEVELS + (_LEVELS + 0.5)
    pixels: Pixels = ramp[levels.astype(np.intp)]
    return pixels


def signed(shares: Floats, strength: float = 1.0) -> Pixels:
    """From −1 to 1, in two colours with the paper between them."""
    theme = look()
    return _tinted(shares, _ramp(theme.serial(1), theme.paper, theme.serial(0), strength))


def inked(rows: Floats, pictures: Pictures) -> Pixels:
    """Values in the data's units, as ink on paper. The shape is kept."""
    theme = look()
    shares = (rows - pictures.low) / (pictures.high - pictures.low)
    return _tinted(shares, _ramp(theme.paper, theme.paper, theme.ink, 1.0))


def image_of(pixels: Pixels) -> QImage:
    height, width = pixels.shape
    return QImage(pixels.tobytes(), width, height, QImage.Format.Format_RGB32).copy()


def draw_pixels(sketch: Sketch, pixels: Pixels, box: QRectF) -> None:
    """A (height, width) array, stretched over a box in pixels."""
    image = image_of(pixels)
    if sketch.figure:  # viewers of SVG and PDF would blur so few pixels
        image = image.scaled(image.size() * max(_EXPORTED_SIDE // max(pixels.shape), 1))
    sketch.painter.drawImage(box.toRect(), image)


def outline(sketch: Sketch, box: QRectF, colour: str, width: int = 1) -> None:
    """A crisp frame just outside the box. A width of 1 is a hairline at any scale."""
    thickness = 1 if width == 1 else sketch.theme.px(width)
    edge = box.toRect().adjusted(-thickness, -thickness, thickness, thickness)
    x, y, across, down = edge.x(), edge.y(), edge.width(), edge.height()
    for side in (
        (x, y, across, thickness),
        (x, y + down - thickness, across, thickness),
        (x, y, thickness, down),
        (x + across - thickness, y, thickness, down),
    ):
        sketch.painter.fillRect(*side, QColor(colour))


def middle(box: QRectF) -> Point:
    return box.center().x(), box.center().y()


@dataclass(frozen=True)
class Tiles:
    """Pictures of one size in rows, centred in an area, each with room for a line of text under it."""

    boxes: list[QRectF]
    shape: tuple[int, int]  # of one picture's pixels: height, width
    across: int  # pictures in a row

    @classmethod
    def fill(cls, area: QRectF, shape: tuple[int, int], down: int, most: int, below: float) -> "Tiles":
        """`down` rows if they can be filled, and `most` pictures at most."""
        gap = look().px(7)
        height = (area.height() + gap) / down - gap - below
        height = max(min(height, (area.width() - gap) * shape[0] / shape[1]), 4)
        width = max(round(height * shape[1] / shape[0]), 2)
        that_fit = int((area.width() + gap) / (width + gap))
        across = max(min(that_fit, math.ceil(most / down)), 1)
        left = round(area.center().x() - (across * (width + gap) - gap) / 2)
        boxes = [
            QRectF(
                left + x * (width + gap), round(area.top() + y * (height + gap + below)), width, int(height)
            )
            for y in range(down)
            for x in range(across)
        ]
        return cls(boxes[:most], shape, across)

    @classmethod
    def gallery(cls, width: float, height: float, shape: tuple[int, int], most: int) -> "Tiles":
        """As many named pictures as suit a panel of this size."""
        theme = look()
        area = QRectF(3, theme.px(4), width - 6, height - theme.px(4))
        down = min(max(round(height / theme.px(_GALLERY_ROW)), 1), _MOST_GALLERY_ROWS)
        return cls.fill(area, shape, down, most, theme.px(15))

    def place_at(self, at: Point) -> int | None:
        return next((place for place, box in enumerate(self.boxes) if box.contains(*at)), None)

    def draw(self, sketch: Sketch, pixels: Pixels) -> None:
        """One row of `pixels` to a picture."""
        for box, each in zip(self.boxes, pixels, strict=False):
            draw_pixels(sketch, each.reshape(self.shape), box)
            outline(sketch, box, sketch.theme.rule)

    def name(self, sketch: Sketch, place: int, text: str, colour: str, bold: bool = False) -> None:
        box = self.boxes[place]
        under = QRectF(box.left() - 3, box.bottom() + 2, box.width() + 6, sketch.theme.px(16))
        write(sketch, under, text, colour, 11, bold=bold)


_SMALLEST_TYPE = 10


def write(
    sketch: Sketch,
    box: QRectF,
    text: str,
    colour: str,
    size: float = 12,
    align: float = 0.5,
    bold: bool = False,
) -> None:
    """One line, fitted to its box; quicker than `Sketch.text`. `align` runs from 0 (left) to 1 (right)."""
    painter = sketch.painter
    painter.setFont(sketch.theme.font(size, bold))
    painter.setPen(colour)
    metrics = painter.fontMetrics()
    if (width := metrics.horizontalAdvance(text)) > box.width():
        painter.setFont(
            sketch.theme.font(
                max(size * box.width() / width - 0.6, 0.75 * size, min(size, _SMALLEST_TYPE)), bold
            )
        )
        metrics = painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        width = metrics.horizontalAdvance(text)
    left = box.left() + (box.width() - width) * align
    baseline = box.center().y() + metrics.capHeight() / 2
    painter.drawText(round(left), round(baseline), text)
