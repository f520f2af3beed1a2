"""An axis with few, readable ticks and a plain-text title."""

import html
import math
from typing import Literal

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QPaintEngine, QPainter

from ml_explorer.common.numbers import short, superscript
from ml_explorer.model.data.column import Column, date_text, time_text
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.plot.shapes import pen

Ticks = Literal["number", "date", "time", "count", "log", "none"]  # "log": coordinates are log₁₀

_ALL_DIGITS = 17
_LARGEST_POWER = 308  # of ten, that a float holds
_ROUND_FACTORS = (1, 2, 5, 10, 20, 50, 100)
_LEAST_GAP_ACROSS = 66  # between ticks, in pixels
_LEAST_GAP_UP = 44
_WIDEST_GAP = 0.45  # as a share of the axis, so that a short one still has two ticks
_LABEL_ROOM = 1.3  # a label's width with the space beside it
_NEARLY_LINEAR = 0.7  # decades; a log axis that spans fewer is numbered in equal steps
_SECONDS_A_DAY = 86_400  # dates and times are counted in days
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
_TICK_FONT = 11.5
_TITLE_FONT = 12
_TITLE_ROOM = 17  # pixels across the axis
_TICK_ROOM = 7  # the tick marks, and the space between them and their numbers
_WIDTH_STEP = 7
_HEIGHT = 36
RIGHT_MARGIN = 10  # beside the plot, into which the last number may reach


def ticks_of(column: Column) -> Ticks:
    return "date" if column.kind == "date" else "time" if column.kind == "time" else "number"


def _power_of_ten(exponent: float) -> float:
    return float(10.0 ** min(exponent, _LARGEST_POWER))


def _log_digits(spacing: float) -> int:
    """Enough to tell apart values whose logarithms lie this far apart."""
    return 1 if spacing >= 0.2 else min(1 - math.floor(math.log10(spacing)), _ALL_DIGITS)


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        self.ticks: Ticks = "number"
        self.title = ""
        theme = look()
        super().__init__(
            side,
            pen=pen(mixed(theme.muted, theme.paper, 0.35), theme.px(1)),
            textPen=theme.muted,
            maxTickLength=theme.px(3),
        )
        self.enableAutoSIPrefix(False)
        self.setStyle(
            tickFont=theme.font(_TICK_FONT),
            tickTextOffset=theme.px(3 if side == "left" else 1),
            hideOverlappingLabels=theme.px(15 if side == "left" else RIGHT_MARGIN),
        )
        self.setStyle(autoExpandTextSpace=False, autoReduceTextSpace=False)
        self.label.setFont(theme.font(_TITLE_FONT))
        self.label.document().setDocumentMargin(0)
        if side == "bottom":
            self.setHeight(theme.px(_HEIGHT))

    def describe(self, title: str, ticks: Ticks) -> None:
        if (title, ticks) != (self.title, self.ticks):
            self.title = title
            self.ticks = ticks
            self._fit_title()
            self.resizeEvent()  # the only place where pyqtgraph centres the title

    def _fit_title(self) -> None:
        length = self.size().width() if self.orientation == "bottom" else self.size().height()
        room = length + look().px(16)
        shown = one_line(self.title[:200])
        if look().text_width(shown, _TITLE_FONT) > room:
            shown = QFontMetricsF(self.label.font()).elidedText(shown, Qt.TextElideMode.ElideRight, room)
        if html.escape(shown) != self.labelText:
            self.setLabel(html.escape(shown), color=look().ink)

    @guarded()
    def resizeEvent(self, ev: object = None) -> None:
        if ev is not None and self.title:
            self._fit_title()
        super().resizeEvent(ev)
        if self.label is None:
            return
        # pyqtgraph lets the title hang over the edge, where it would be cut.
        if self.orientation == "bottom":
            self.label.setY(self.size().height() - self.label.boundingRect().height())
        else:
            self.label.setX(0)

    def _texts(self, low: float, high: float, step: float) -> list[str]:
        first = math.ceil(low / step)
        return self.tickStrings(
            [step * (first + i) for i in range(min(int((high - low) / step) + 1, 20))], 1, step
        )

    def _widest(self, low: float, high: float, step: float) -> float:
        return max((look().text_width(text, _TICK_FONT) for text in self._texts(low, high, step)), default=0)

    def make_room(self, low: float, high: float, length: float) -> None:
        """Widens the left axis for its numbers, in coarse steps so that the plot rarely moves."""
        levels = self.tickSpacing(low, high, length)
        unit = look().px(_WIDTH_STEP)
        widest = self._widest(low, high, levels[0][0]) if levels else 0
        width = unit * math.ceil(max(widest, 2 * unit) / unit) + look().px(_TITLE_ROOM + _TICK_ROOM)
        if width != self.fixedWidth:
            self.setWidth(width)

    @guarded()
    def paint(self, painter: QPainter, *arguments: object) -> None:
        if painter.paintEngine().type() == QPaintEngine.Type.SVG:  # it would keep the plot's clip for lines
            painter.setClipRect(self.boundingRect().adjusted(-50, -50, 50, 50))
            painter.drawText(0, 0, " ")
        # pyqtgraph would record a picture and play it back, though it is seldom painted twice.
        painter.setFont(self.style["tickFont"])
        if parts := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *parts)

    def _round_steps(self, least: float) -> list[float]:
        """Gaps between ticks from `least` up. Within a day, dates and times go by the clock."""
        if self.ticks in ("date", "time") and 1 <= least * _SECONDS_A_DAY < _SECONDS_A_DAY:
            steps = [seconds / _SECONDS_A_DAY for seconds in _CLOCK_STEPS] + [1, 2, 5]
        else:
            unit = 1 / _SECONDS_A_DAY if self.ticks == "time" and least < 1 else 1
            decade = unit * 10.0 ** math.floor(math.log10(least / unit))
            steps = [decade * factor for factor in _ROUND_FACTORS]
        return [step for step in steps if step >= least]

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        span = abs(maxVal - minVal)
        if self.ticks == "none" or not 0 < span < math.inf or size <= 0:
            return []
        across = self.orientation == "bottom"
        gap = look().px(_LEAST_GAP_ACROSS if across else _LEAST_GAP_UP)
        least = span * min(gap / size, _WIDEST_GAP)
        if self.ticks == "count" or (self.ticks == "log" and span > 2):  # whole numbers, or whole decades
            least = max(least, 1)
        for step in self._round_steps(least):
            if not across or self._widest(minVal, maxVal, step) * _LABEL_ROOM < size * step / span:
                break
        return [(step, 0)]

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        levels: list[tuple[float, list[float]]] = super().tickValues(minVal, maxVal, size)
        if self.ticks != "log" or not levels or levels[0][0] >= 1:
            return levels
        # Within a decade, ticks go at round values, not at round logarithms.
        step, exponents = levels[0]
        if maxVal - minVal < _NEARLY_LINEAR and len(even := self._even_ticks(minVal, maxVal, step)) > 1:
            return [(even[-1] - even[-2], even)]
        rounded = {float(f"{_power_of_ten(exponent):.{_log_digits(step)}g}") for exponent in exponents}
        places = [math.log10(value) for value in rounded if value > 0]
        return [(step, [place for place in places if minVal <= place <= maxVal])]

    def _even_ticks(self, low: float, high: float, gap: float) -> list[float]:
        """Logarithms of the multiples of a round step. Where they are closest, they are about `gap` apart."""
        least, most = _power_of_ten(low), _power_of_ten(high)
        wanted = most - _power_of_ten(high - gap / 2)
        if not (least > 0 and wanted > 0):
            return []
        step = self._round_steps(wanted)[0]
        return [math.log10(step * k) for k in range(math.ceil(least / step), math.floor(most / step) + 1)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.ticks == "date":
            return [date_text(value) for value in values]
        if self.ticks == "time":
            whole_minutes = spacing * _SECONDS_A_DAY > 59
            return [time_text(value).removesuffix(":00" if whole_minutes else "") for value in values]
        if self.ticks == "log":
            if spacing < 1:
                return [short(_power_of_ten(v), _log_digits(spacing)) for v in values]
            return [short(10.0 ** round(v)) if abs(v) < 4.5 else "10" + superscript(round(v)) for v in values]
        largest = max([spacing, *map(abs, values)])
        digits = min(math.floor(math.log10(largest)) - math.floor(math.log10(spacing)) + 1, _ALL_DIGITS)
        nearly_zero = spacing / 1000  # left over from adding up steps
        return [short(value if abs(value) > nearly_zero else 0, digits) for value in values]
