"""A row that is not a picture: one line for each column, placed by its distance from the mean."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.maths.linear.summary import lengths
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.data.column import date_text
from ml_explorer.model.pca.components import components, pca_columns
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.panels.pca.tiles import write
from ml_explorer.ui.plot.shapes import Shape
from ml_explorer.ui.plot.sketch import Sketch

Series = tuple[str, Floats, str, Shape]  # title, the row in the data's units, colour, symbol
_REACH = 3.5  # standard deviations on each side of the mean


def _day(days: float) -> str:
    return date_text(round(days)) if np.isfinite(days) else short(None)


def draw_profile(sketch: Sketch, solution: Solution, series: list[Series]) -> None:
    """With several series, the first and the last are joined: that is the error."""
    theme, px, width = sketch.theme, sketch.theme.px, sketch.lens.width
    found, names = components(solution), pca_columns(solution)
    head, room = px(20), sketch.lens.height - px(22)
    fit = max(int(room / px(14)), 2)
    count = len(names) if len(names) <= fit else fit - 1
    pitch = min(room / min(len(names), fit), px(56))
    size, figure = 12 if pitch >= px(17) else 10.5, min(px(76), width * 0.17)
    dated = (solution.scene.data.column(name).kind == "date" for name in names[:count])
    spell: list[Callable[[float], str]] = [_day if is_date else short for is_date in dated]
    labels = [one_line(name) for name in names[:count]]
    margin = min(max(sketch.measure(label, size) for label in labels) + px(6), width * 0.27)
    left, right = margin + px(12), width - figure * len(series) - px(12)
    centre, y = (left + right) / 2, head + (np.arange(count) + 0.5) * pitch
    sketch.segments((left, y), (right, y), theme.rule, 0)
    sketch.segments((centre, head), (centre, head + count * pitch), theme.muted, 0)
    write(sketch, QRectF(left, 0, right - left, head), _("mean ± 3.5 s"), theme.muted, 11)
    deviations = lengths(found.root[:, :count]) * found.scale[:count]
    offsets = np.array([values[:count] for _title, values, _colour, _shape in series]) - found.mean[:count]
    x = centre + np.nan_to_num(offsets / deviations / _REACH).clip(-1, 1) * (deviations > 0) * (
        right - centre
    )
    sketch.segments((x[0], y), (x[-1], y), theme.residual, 2.5)
    for place, (title, values, colour, shape) in enumerate(series):
        sketch.dots(x[place], y, colour, 4.5, shape)
        box = QRectF(width - figure * (len(series) - place), 0, figure - px(4), head)
        write(sketch, box, title, colour, 11, 1, bold=True)
        for line in range(count):
            box.setRect(box.left(), head + line * pitch, box.width(), pitch)
            write(sketch, box, spell[line](values[line]), colour, size, 1)
    for line, label in enumerate(labels):
        write(sketch, QRectF(0, head + line * pitch, margin, pitch), label, theme.ink, size, 1)
    if count < len(names):
        rest = _("and {count:,} more columns").format(count=len(names) - count)
        write(sketch, QRectF(0, head + count * pitch, width, pitch), rest, theme.muted, size)
