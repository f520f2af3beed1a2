"""A pad to write digits on, with what the reader sees of each and the text that comes out."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPen

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _, later
from ml_explorer.maths.ink import FULL_INK, SIDE
from ml_explorer.model.pca.rebuilding import Pictures
from ml_explorer.model.settings.tasks import MOST_POINTS, MOST_STROKES, PAD_HEIGHT, PAD_WIDTH, Stroke
from ml_explorer.model.tasks.transcription import COMPONENTS, Reading, digits_table, transcript
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.pca.tiles import draw_pixels, inked, middle, outline, write
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.shapes import polygon_of
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_PICTURES = Pictures((SIDE, SIDE), 0, FULL_INK)
_PEN_WIDTH = 3.6  # in the pad's units
_LEAST_MOVE = 1.0  # likewise: a shorter move adds no point to a stroke
_BELOW = 52  # likewise: the room under the pad for the pictures and the text
_METHOD_HEIGHT = 36  # in pixels


@dataclass(frozen=True)
class Pad:
    """Where the pad lies in the panel, in pixels."""

    box: QRectF

    @property
    def unit(self) -> float:
        return self.box.width() / PAD_WIDTH

    def pixels(self, spots: ArrayLike) -> Floats:
        pixels: Floats = np.asarray(spots) * self.unit + (self.box.left(), self.box.top())
        return pixels

    def spot(self, pixel: Point) -> Point:
        """The nearest one on the pad."""
        x, y = (pixel[0] - self.box.left()) / self.unit, (pixel[1] - self.box.top()) / self.unit
        return round(min(max(x, 0), PAD_WIDTH), 1), round(min(max(y, 0), PAD_HEIGHT), 1)


class TranscriptionPanel(PlotPanel):
    name = "transcription"
    title = later("Transcription")
    has_axes = False
    landmark_names = ("pad", "text")
    needs = (transcript,)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.clear_tool = self.add_tool(_("Clear"), _("Wipe the pad"), self._wipe)

    def _wipe(self) -> None:
        self.store.edit(_("Wipe the pad"), self.store.scene.but(tasks={"strokes": ()}))

    @property
    def _strokes(self) -> tuple[Stroke, ...]:
        strokes: tuple[Stroke, ...] = self.scene.group("tasks").strokes
        return strokes

    @property
    def pad(self) -> Pad:
        lens = self.lens
        room = lens.height - look().px(_METHOD_HEIGHT) - 4
        unit = max(min((lens.width - 4) / PAD_WIDTH, room / (PAD_HEIGHT + _BELOW)), 0.1)
        corner = (lens.width - PAD_WIDTH * unit) / 2, 2 + (room - (PAD_HEIGHT + _BELOW) * unit) / 2
        return Pad(QRectF(*corner, PAD_WIDTH * unit, PAD_HEIGHT * unit))

    def caption(self) -> list[Span]:
        found = transcript(self.solution)
        theme = look()
        if not found.readings:
            return [(_("Write a digit, or a few with gaps between them"), theme.ink)]
        spans = [(_("It reads “{text}”").format(text=found.text), theme.current)]
        if not all(reading.clear for reading in found.readings):
            spans.append(("    " + _("? marks a close call"), theme.muted))
        return spans

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        pad = self.pad
        readings = transcript(self.solution).readings
        sketch.painter.fillRect(pad.box, QColor(mixed(theme.paper, theme.rule, 0.25)))
        outline(sketch, pad.box, theme.rule)
        if not self._strokes:
            write(sketch, pad.box, _("Write here"), theme.muted, 20)
        self._draw_ink(sketch, pad)
        for reading, box in zip(readings, self._places(pad, readings), strict=True):
            self._draw_reading(sketch, pad, reading, box)
        if not readings:
            self._draw_examples(sketch, pad)
        method = _(
            "Learned from {rows:,} pictures of 8 × 8 pixels: edge directions, then {count} principal "
            "components, then least squares of degree 2 for each digit."
        ).format(rows=len(digits_table()[0]), count=COMPONENTS)
        top = pad.box.bottom() + _BELOW * pad.unit + 2
        left = max(min(pad.box.left(), (sketch.lens.width - theme.px(480)) / 2), 2)
        box = QRectF(left, top, sketch.lens.width - 2 * left, theme.px(_METHOD_HEIGHT))
        sketch.paragraph(box, method, theme.muted, 12)

    def _draw_ink(self, sketch: Sketch, pad: Pad) -> None:
        pen = QPen(QColor(sketch.theme.ink), _PEN_WIDTH * pad.unit)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        sketch.painter.setPen(pen)
        for stroke in self._strokes:
            sketch.painter.drawPolyline(polygon_of(pad.pixels(stroke)))

    def _places(self, pad: Pad, readings: list[Reading]) -> list[QRectF]:
        """For each picture: under its digit, as large as its neighbours allow."""
        middles = np.array([(reading.glyph.left + reading.glyph.right) / 2 for reading in readings])
        side = float(np.clip(np.diff(middles).min(initial=np.inf) - 2, 4, 24))
        middles = middles.clip(side / 2, PAD_WIDTH - side / 2)
        corners = pad.pixels(np.column_stack([middles - side / 2, np.full(len(middles), PAD_HEIGHT + 4)]))
        return [QRectF(x, y, side * pad.unit, side * pad.unit) for x, y in corners.tolist()]

    def _text_box(self, pad: Pad, picture: QRectF) -> QRectF:
        return QRectF(picture.center().x() - 15 * pad.unit, picture.bottom(), 30 * pad.unit, 24 * pad.unit)

    def _draw_reading(self, sketch: Sketch, pad: Pad, reading: Reading, box: QRectF) -> None:
        theme = sketch.theme
        glyph = reading.glyph
        (left, top), (right, bottom) = pad.pixels(
            [(glyph.left - 4, glyph.top - 4), (glyph.right + 4, glyph.bottom + 4)]
        ).tolist()
        outline(sketch, QRectF(left, top, right - left, bottom - top), mixed(theme.paper, theme.current, 0.5))
        draw_pixels(sketch, inked(reading.picture, _PICTURES), box)
        outline(sketch, box, theme.rule)
        text = f"{reading.digit}" if reading.clear else f"{reading.digit}?"
        write(sketch, self._text_box(pad, box), text, theme.current, 20 * pad.unit / theme.scale, bold=True)

    def _draw_examples(self, sketch: Sketch, pad: Pad) -> None:
        """The table's first picture of each digit, with its label."""
        digits, pictures = digits_table()
        pitch = PAD_WIDTH / 10
        side = 24
        for digit in range(10):
            x, y = pad.pixels((digit * pitch + (pitch - side) / 2, PAD_HEIGHT + 4)).tolist()
            box = QRectF(x, y, side * pad.unit, side * pad.unit)
            draw_pixels(sketch, inked(pictures[(digits == digit).argmax()], _PICTURES), box)
            outline(sketch, box, sketch.theme.rule)
            size = 12 * pad.unit / sketch.theme.scale
            write(sketch, self._text_box(pad, box), str(digit), sketch.theme.muted, size)

    def landmarks(self) -> dict[str, Point]:
        pad = self.pad
        places = self._places(pad, transcript(self.solution).readings)
        return {"pad": middle(pad.box)} | ({"text": middle(self._text_box(pad, places[0]))} if places else {})

    def gesture_at(self, at: Point) -> Gesture | None:
        pad = self.pad
        store = self.store
        if not pad.box.contains(*at):
            return None
        before = store.scene.group("tasks").strokes
        if len(before) >= MOST_STROKES:
            return Gesture(
                hint=_("The pad is full. Clear it to go on."), cursor=Qt.CursorShape.ForbiddenCursor
            )
        stroke = [pad.spot(at)]

        def move(to: Point) -> None:
            if math.dist(pad.spot(to), stroke[-1]) >= _LEAST_MOVE and len(stroke) < MOST_POINTS:
                stroke.append(pad.spot(to))
                store.preview(store.scene.but(tasks={"strokes": (*before, tuple(stroke))}))

        return Gesture(_("Write"), "", move, cursor=Qt.CursorShape.CrossCursor)
