"""A square table of tinted numbers with a name for each row and column."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.panels.pca.tiles import draw_pixels, outline, signed, write
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.sketch import Sketch

_TINT = 0.55  # so that ink is readable on every cell
_SIZES = (17, 14, 12, 11, 10, 9)


class HeatTable:
    """Where names do not fit above the columns, those are numbered and the rows give the key."""

    def __init__(self, lens: Lens, names: Sequence[str]) -> None:
        px, count = look().px, len(names)
        self.count, self._names = count, [one_line(name)[:60] for name in names]
        down = min((lens.height - px(22)) / count, px(96))
        self._size = min(max(down / look().scale - 3, 9), 12)
        metrics = QFontMetricsF(look().font(self._size))
        widest = max(map(metrics.horizontalAdvance, self._names))
        self._numbered = (widest + px(4)) * (count + 1) + px(8) > lens.width
        margin = min(widest + px(8 + 22 * self._numbered), max(lens.width * 0.3, lens.width - count * px(48)))
        across = min((lens.width - margin - 4) / count, max(1.7 * down, widest + px(12)))
        left, top = (lens.width + margin - across * count) / 2, (lens.height + px(18) - down * count) / 2
        self._margin, self._across, self._down = margin, across, down
        self.box = QRectF(left, top, across * count, down * count)

    def cell(self, row: int, column: int) -> QRectF:
        left, top = self.box.left() + column * self._across, self.box.top() + row * self._down
        return QRectF(left, top, self._across, self._down)

    def cell_at(self, at: Point) -> tuple[int, int] | None:
        row, column = (at[1] - self.box.top()) // self._down, (at[0] - self.box.left()) // self._across
        return (int(row), int(column)) if min(row, column) >= 0 and max(row, column) < self.count else None

    def draw(self, sketch: Sketch, shares: Floats, text_of: Callable[[int, int], str]) -> None:
        """`shares` run from −1 to 1."""
        roomy = self._down >= sketch.theme.px(11) and self._across >= sketch.theme.px(18)
        draw_pixels(sketch, signed(shares, _TINT if roomy else 1.0), self.box)
        outline(sketch, self.box, sketch.theme.rule)
        self._draw_names(sketch)
        if not roomy:
            return
        texts = {(i, j): text_of(i, j) for i in range(self.count) for j in range(self.count)}
        longest = max(texts.values(), key=len)
        for size in _SIZES:
            room = self._across * (0.8 if size > 11 else 0.97)
            if sketch.measure(longest, size) <= room and sketch.theme.px(size + 1) <= self._down:
                for place, text in texts.items():
                    write(sketch, self.cell(*place).adjusted(-4, 0, 4, 0), text, sketch.theme.ink, size)
                break

    def _draw_names(self, sketch: Sketch) -> None:
        theme, px = sketch.theme, sketch.theme.px
        for place in range(0, self.count, int(px(11) / self._down) + 1):
            name, box = self._names[place], self.cell(place, 0)
            box.setRect(box.left() - self._margin, box.top(), self._margin - px(6), box.height())
            if self._numbered:
                write(sketch, box, str(place + 1), theme.muted, self._size, 1)
                box.adjust(0, 0, -px(19), 0)
            write(sketch, box, name, theme.ink, self._size, 1)
        for place in range(0, self.count, int(px(20) / self._across) + 1 if self._numbered else 1):
            box = self.cell(0, place)
            box.setRect(box.left() - px(10), box.top() - px(18), box.width() + px(20), px(16))
            text, colour = (
                (str(place + 1), theme.muted) if self._numbered else (self._names[place], theme.ink)
            )
            write(sketch, box, text, colour, self._size)
