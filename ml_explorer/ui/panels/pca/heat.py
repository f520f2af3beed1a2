"""A table of tinted numbers with a name for each row and column."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import shortened
from ml_explorer.ui.panels.pca.tiles import draw_pixels, outline, signed, write
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.sketch import Sketch

_TINT = 0.55  # so that ink is readable on every cell
_FONT_SIZES = (17, 14, 12, 11, 10)
_LONGEST_NAME = 60
# In pixels at the theme's scale 1.
LOWEST_ROW = 11  # with a number in it
NARROWEST_COLUMN = 21  # with a number in it
_TALLEST_ROW = 96
_WIDE_ENOUGH = 78  # a cell is not stretched beyond this for its number
_ROOMY = 56  # a cell this wide gets three digits
_TIGHT = 40  # a narrower cell gets a shorter number
_HEADER_LINE = 16
_ROW_NUMBERS = 20
_KEY = 52  # the width that the colour key takes


def hundredths(value: float, tight: bool) -> str:
    """A number from −1 to 1, such as −0.25; where it is `tight`, −.25."""
    text = f"{round(value, 2) + 0.0:.2f}".replace("-", "−")
    return text.replace("1.00", "1").replace("0.", ".") if tight else text


def name_margin(names: Sequence[str], size: float = 12) -> float:
    """The pixels that the widest of these row names takes."""
    metrics = QFontMetricsF(look().font(size))
    return max(metrics.horizontalAdvance(shortened(name, _LONGEST_NAME)) for name in names) + look().px(8)


class HeatTable:
    """All in pixels. Cells are square, unless their numbers or the names above them need more width."""

    def __init__(self, lens: Lens, names: Sequence[str], headers: Sequence[Sequence[str]] = ()) -> None:
        """`headers` has the lines above each column. Without it the columns are the rows again, and where
        their names do not fit above them, they are numbered and the rows give the key."""
        px = look().px
        self._names = [shortened(name, _LONGEST_NAME) for name in names]
        self.rows = len(names)
        self.columns = len(headers or names)
        header_height = px(_HEADER_LINE) * (len(headers[0]) if headers else 1) + px(2)
        down = min((lens.height - header_height - px(4)) / self.rows, px(_TALLEST_ROW))
        self._size = min(max(down / look().scale - 3, 10), 12)

        widest = name_margin(names, self._size)
        self._numbered = not headers and widest * (self.columns + 1) > lens.width
        self._headers = headers or [[name] for name in self._names]
        if self._numbered:
            self._headers = [[str(place + 1)] for place in range(self.columns)]
        margin = widest + (px(_ROW_NUMBERS) if self._numbered else 0)
        self._margin = min(margin, max(lens.width * 0.3, lens.width - self.columns * px(48)))
        room = lens.width - self._margin - px(4)

        self.has_numbers = down >= px(LOWEST_ROW) and room / self.columns >= px(NARROWEST_COLUMN)
        if self.has_numbers:
            for_header = 0 if headers or self._numbered else widest + px(4)
            across = min(room / self.columns, max(down, px(_WIDE_ENOUGH), for_header))
            down = min(down, across)
            spare = room - across * self.columns
        else:
            across = down = max(min(down, (room - px(_KEY)) / self.columns), 0.1)
            spare = room - px(_KEY) - across * self.columns
        self._across = across
        self._down = down
        top = (lens.height + header_height - down * self.rows) / 2
        self.box = QRectF(self._margin + spare / 2, top, across * self.columns, down * self.rows)

    @property
    def tight(self) -> bool:
        return self._across < look().px(_TIGHT)

    @property
    def roomy(self) -> bool:
        return self._across >= look().px(_ROOMY)

    def cell(self, row: int, column: int) -> QRectF:
        left = self.box.left() + column * self._across
        top = self.box.top() + row * self._down
        return QRectF(left, top, self._across, self._down)

    def cell_at(self, at: Point) -> tuple[int, int] | None:
        """The row and column under a point."""
        row = int((at[1] - self.box.top()) // self._down)
        column = int((at[0] - self.box.left()) // self._across)
        return (row, column) if 0 <= row < self.rows and 0 <= column < self.columns else None

    def draw(
        self, sketch: Sketch, shares: Floats, text_of: Callable[[int, int], str], full: float | None = None
    ) -> None:
        """`shares` is (rows, columns), from −1 to 1. Without room for numbers, a key says 1 is `full`."""
        draw_pixels(sketch, signed(shares, _TINT if self.has_numbers else 1.0), self.box)
        outline(sketch, self.box, sketch.theme.rule)
        self._draw_row_names(sketch)
        self._draw_headers(sketch)
        if self.has_numbers:
            self._draw_numbers(sketch, text_of)
        elif full is not None:
            self._draw_key(sketch, full)

    def _draw_numbers(self, sketch: Sketch, text_of: Callable[[int, int], str]) -> None:
        """All in the largest size at which the longest fits."""
        texts = {(i, j): text_of(i, j) for i in range(self.rows) for j in range(self.columns)}
        longest = max(texts.values(), key=len)
        for size in _FONT_SIZES:
            room = self._across * (0.8 if size > 11 else 0.97)
            if sketch.measure(longest, size) <= room and sketch.theme.px(size + 1) <= self._down:
                for place, text in texts.items():
                    write(sketch, self.cell(*place).adjusted(-4, 0, 4, 0), text, sketch.theme.ink, size)
                return

    def _draw_key(self, sketch: Sketch, full: float) -> None:
        theme = sketch.theme
        bar = QRectF(self.box.right() + theme.px(8), self.box.top(), theme.px(8), self.box.height())
        draw_pixels(sketch, signed(np.linspace(1, -1, 65)[:, None]), bar)
        for value, level in (
            (full, bar.top() + theme.px(5)),
            (0, bar.center().y()),
            (-full, bar.bottom() - theme.px(5)),
        ):
            box = QRectF(
                bar.right() + theme.px(3), level - 8, sketch.lens.width - bar.right() - theme.px(3), 16
            )
            write(sketch, box, short(value, 2), theme.muted, self._size, 0)

    def _draw_row_names(self, sketch: Sketch) -> None:
        theme = sketch.theme
        spacing = LOWEST_ROW if self._down >= theme.px(LOWEST_ROW) else _HEADER_LINE
        for row in range(0, self.rows, math.ceil(theme.px(spacing) / self._down)):
            box = self.cell(row, 0)
            box.setRect(box.left() - self._margin, box.top(), self._margin - theme.px(6), box.height())
            if self._numbered:
                write(sketch, box, str(row + 1), theme.muted, self._size, 1)
                box.adjust(0, 0, -theme.px(_ROW_NUMBERS), 0)
            write(sketch, box, self._names[row], theme.ink, self._size, 1)

    def _draw_headers(self, sketch: Sketch) -> None:
        theme = sketch.theme
        pitch = theme.px(_HEADER_LINE)
        stride = math.ceil(theme.px(NARROWEST_COLUMN) / self._across)
        for column in range(0, self.columns, stride):
            lines = self._headers[column]
            box = QRectF(
                0, self.box.top() - theme.px(2) - pitch * len(lines), self._across * stride - 2, pitch
            )
            box.moveLeft(self.cell(0, column).center().x() - box.width() / 2)
            for place, text in enumerate(lines):
                colour = theme.muted if self._numbered or place else theme.ink
                write(
                    sketch,
                    box.translated(0, place * pitch),
                    text,
                    colour,
                    min(self._size, 10.5 if self.tight else 12),
                )
