"""A row that is not a picture: one line for each column, placed by its distance from the mean."""

from typing import NamedTuple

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

_LEAST_REACH = 3.5  # standard deviations on each side of the mean
# In pixels at the theme's scale 1.
_HEADER = 20
_LOWEST_LINE = 14
_TALLEST_LINE = 56
_WIDEST_FIGURES = 76


class Series(NamedTuple):
    title: str
    values: Floats  # (columns,), in the data's units
    colour: str
    shape: Shape


def _value_text(solution: Solution, name: str, value: float) -> str:
    if solution.scene.data.column(name).kind == "date" and np.isfinite(value):
        return date_text(round(value))
    return short(value)


def _standard_offsets(solution: Solution, series: list[Series], count: int) -> Floats:
    """(series, count): standard deviations from the mean, in the first columns; 0 in a constant one."""
    found = components(solution)
    deviations = lengths(found.root[:, :count]) * found.scale[:count]
    offsets = np.array([each.values[:count] for each in series]) - found.mean[:count]
    return np.where(deviations > 0, np.nan_to_num(offsets / deviations), 0.0)


def draw_profile(sketch: Sketch, solution: Solution, series: list[Series], note: str) -> None:
    """With several series, the first and the last are joined: that is the error. The sketch is in pixels.

    The `note` goes underneath, if there is room.
    """
    theme = sketch.theme
    px = theme.px
    width = sketch.lens.width
    every_name = pca_columns(solution)
    top = px(_HEADER)
    room = sketch.lens.height - top - px(2)
    lines = min(max(int(room / px(_LOWEST_LINE)), 2), len(every_name))
    names = every_name if lines == len(every_name) else every_name[: lines - 1]  # the last line says so
    pitch = min(room / lines, px(_TALLEST_LINE))
    size = 12 if pitch >= px(17) else 10.5

    labels = [one_line(solution.scene.data.title(name)) for name in names]
    margin = min(max(sketch.measure(label, size) for label in labels) + px(6), width * 0.27)
    for line, label in enumerate(labels):
        write(sketch, QRectF(0, top + line * pitch, margin, pitch), label, theme.ink, size, 1)
    if len(names) < len(every_name):
        rest = _("and {count:,} more columns").format(count=len(every_name) - len(names))
        write(sketch, QRectF(0, top + len(names) * pitch, width, pitch), rest, theme.muted, size)

    figures_width = min(px(_WIDEST_FIGURES), width * 0.17)
    left = margin + px(12)
    right = width - figures_width * len(series) - px(12)
    centre = (left + right) / 2
    offsets = _standard_offsets(solution, series, len(names))
    reach = max(_LEAST_REACH, float(np.ceil(np.abs(offsets).max())))
    x = centre + offsets / reach * (right - centre)
    y = top + (np.arange(len(names)) + 0.5) * pitch
    sketch.segments((left, y), (right, y), theme.rule, 0)
    sketch.segments((centre, top), (centre, top + len(names) * pitch), theme.muted, 0)
    scale = QRectF(left, 0, right - left, top)
    ends = f"−{short(reach)} σ", f"+{short(reach)} σ"
    write(sketch, scale, _("mean"), theme.muted, 11)
    if sketch.measure("  ".join([*ends, _("mean")]), 11) < scale.width():
        write(sketch, scale, ends[0], theme.muted, 11, 0)
        write(sketch, scale, ends[1], theme.muted, 11, 1)
    if room - lines * pitch >= px(_HEADER):
        write(sketch, QRectF(0, top + lines * pitch, width, px(_HEADER)), note, theme.muted)
    sketch.segments((x[0], y), (x[-1], y), theme.residual, 2.5)

    for place, each in enumerate(series):
        sketch.dots(x[place], y, each.colour, 4.5, each.shape)
        box = QRectF(width - figures_width * (len(series) - place), 0, figures_width - px(4), top)
        write(sketch, box, each.title, each.colour, 11, 1, bold=True)
        for line, name in enumerate(names):
            box.setRect(box.left(), top + line * pitch, box.width(), pitch)
            write(sketch, box, _value_text(solution, name, each.values[line]), each.colour, size, 1)
