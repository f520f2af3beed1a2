"""Records what a plot panel draws, so that tests can measure the picture and not the numbers behind it.

    drawing = record(driver.panel("axis"))
    u = drawing.one("arrow", colour=look().current)
    assert u.length == pytest.approx(drawing.lens.scale[0])

Positions are in pixels from the plot's top left corner, as the eye sees them, whichever lens they were
drawn through. `drawing.in_data(mark)` reads them off the axes. Nothing is clipped or thinned.
"""

import inspect
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import combinations
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPolygonF

from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.sketch import Sketch

# The methods of `Sketch` that are recorded, each with the arguments that hold its two ends.
# A shape takes a polygon in pixels, and the others take `x` and `y`.
_ENDS = {"segments": ("start", "end"), "arrow": ("start", "end"), "boxes": ("corner", "opposite")}
_KINDS = (*_ENDS, "curve", "polygon", "shape", "dots")


@dataclass(frozen=True)
class Mark:
    """One call of a `Sketch` method.

    `pixels` is (count, 2 ends, 2) for segments and boxes, (2 ends, 2) for an arrow, and (count, 2) for a
    curve, a polygon, a shape and dots. `style` has the call's other arguments by name, defaults included.
    """

    kind: str
    pixels: np.ndarray
    style: dict

    @property
    def vector(self):
        """From start to end, of an arrow or of each segment or box."""
        return self.pixels[..., 1, :] - self.pixels[..., 0, :]

    @property
    def length(self):
        return np.linalg.norm(self.vector, axis=-1)

    def has(self, name, wanted):
        """Colours match whatever their opacity."""
        value = self.style.get(name)
        if name in ("colour", "fill", "outline") and value and wanted:
            return QColor(value).rgb() == QColor(wanted).rgb()
        return value == wanted


@dataclass(frozen=True)
class Text:
    text: str
    box: QRectF  # around the ink of one line; of wrapped text, the room that it takes
    size: int  # of the font, in pixels
    colour: str
    outline: QPolygonF | None = None  # within `box`, and less than it if the text is slanted

    def overlaps(self, other):
        if not self.box.intersects(other.box):
            return False
        return (self.outline or QPolygonF(self.box)).intersects(other.outline or QPolygonF(other.box))


@dataclass
class Drawing:
    lens: Lens
    marks: list[Mark] = field(default_factory=list)  # in the order drawn
    texts: list[Text] = field(default_factory=list)  # without the legend's
    legend: list[tuple] = field(default_factory=list)  # text, colour, symbol
    names: list[Text] = field(default_factory=list)  # the legend as written: names, and any list of the rest

    def all(self, kind, **style):
        return [
            mark
            for mark in self.marks
            if mark.kind == kind and all(mark.has(name, wanted) for name, wanted in style.items())
        ]

    def one(self, kind, **style):
        found = self.all(kind, **style)
        assert len(found) == 1, f"{len(found)} marks are {kind} with {style}"
        return found[0]

    def in_data(self, mark):
        """The mark's `pixels`, in the units of the axes."""
        left, _right, _bottom, top = self.lens.bounds
        return mark.pixels / self.lens.scale + (left, top)

    @property
    def words(self):
        return [each.text for each in self.texts]

    def overlapping_texts(self):
        pairs = combinations(self.texts + self.names, 2)
        return [(a.text, b.text) for a, b in pairs if a.overlaps(b)]

    def clipped_texts(self):
        view = QRectF(-1, -1, self.lens.width + 2, self.lens.height + 2)
        return [each.text for each in self.texts + self.names if not view.contains(each.box)]


class _Painter(QPainter):
    """Notes all text, since some panels write with the painter itself."""

    def __init__(self, image, drawing):
        super().__init__(image)
        self._drawing = drawing

    def drawText(self, *arguments):
        *place, text = arguments
        if isinstance(place[0], int):
            place = [QPointF(*place)]
        if isinstance(place[0], QPointF):
            metrics = QFontMetricsF(self.font())
            indent = metrics.horizontalAdvance(text.removesuffix(text.lstrip()))
            box = metrics.tightBoundingRect(text.strip()).translated(place[0] + QPointF(indent, 0))
        else:
            box = self.boundingRect(QRectF(place[0]), place[1], text)
        if text.strip():
            outline = self.transform().map(QPolygonF(box))
            self._drawing.texts.append(
                Text(
                    text, outline.boundingRect(), self.font().pixelSize(), self.pen().color().name(), outline
                )
            )
        super().drawText(*arguments)


def _mark(kind, arguments):
    lens = arguments.pop("self").lens
    if kind == "shape":
        return Mark(kind, np.asarray(arguments.pop("pixels")), arguments)
    if kind not in _ENDS:
        return Mark(kind, lens.pixels(arguments.pop("x"), arguments.pop("y")), arguments)
    ends = [lens.pixels(*arguments.pop(name)) for name in _ENDS[kind]]
    pixels = np.stack(np.broadcast_arrays(*ends), axis=1)
    return Mark(kind, pixels[0] if kind == "arrow" else pixels, arguments)


def _recording(kind, drawing, open_calls):
    """The method of `Sketch`, noting each call but those by which one method uses another."""
    method = getattr(Sketch, kind)

    def recorded(*arguments, **keywords):
        if not open_calls:
            call = inspect.signature(method).bind(*arguments, **keywords)
            call.apply_defaults()
            drawing.marks.append(_mark(kind, dict(call.arguments)))
        open_calls.append(kind)
        try:
            return method(*arguments, **keywords)
        finally:
            open_calls.pop()

    return recorded


def record(panel, figure=False):
    """What a plot panel draws now: on the screen, or in an exported `figure`."""
    assert panel.ready, panel.accessibleDescription()
    lens = panel.lens
    drawing = Drawing(lens)
    image = QImage(1, 1, QImage.Format.Format_ARGB32_Premultiplied)  # nobody looks at its pixels
    open_calls = []
    usual_legend = Sketch.legend

    def note_legend(sketch, keys, *arguments, **keywords):
        drawing.legend.extend(keys)
        texts = len(drawing.texts)
        open_calls.append("legend")
        usual_legend(sketch, keys, *arguments, **keywords)
        open_calls.pop()
        del drawing.texts[texts:]
        drawing.names += [Text(text, box, 0, "") for text, box in sketch.placement.names]

    with ExitStack() as stack, _Painter(image, drawing) as painter, np.errstate(all="ignore"):
        for kind in _KINDS:
            stack.enter_context(patch.object(Sketch, kind, _recording(kind, drawing, open_calls)))
        stack.enter_context(patch.object(Sketch, "legend", note_legend))
        panel.draw(Sketch(painter, lens, figure))
    return drawing
