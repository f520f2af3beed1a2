"""Sets formulas and their numbers on a page, as large as they will go. All lengths are in pixels."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSizeF

from ml_explorer.ui.kit.formula import formula_size
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.sketch import LINE_PITCH

LARGEST_SIZE, SMALLEST_SIZE = 22, 11  # of the numbers, at the theme's scale 1
FORMULA_GROWTH = 1.25  # the mathematical font is small for its size
TITLE_SHRINK = 0.85
_SMALLEST_WITH_TITLES = 14
_LAST_RESORT = 6
# In font sizes.
_COLUMN_GAP = 1.2
_ROW_GAP = 0.25
_SECTION_GAP = 0.35
_MOST_SECTION_GAP = 2.0


@dataclass(frozen=True)
class Row:
    tex: str
    lines: int  # of numbers
    width: float  # of the longest, in font sizes


Sections = tuple[tuple[Row, ...], ...]


@dataclass(frozen=True)
class Page:
    size: float
    titled: bool
    tops: list[float]  # of each section, where the rule above it goes
    titles: list[float]  # the top of each section's title
    formulas: list[QRectF]  # for each row in turn
    numbers: list[QRectF]
    width: float
    height: float


def _set(
    sections: Sections, width: float, size: float, titled: bool, top: float = 0, spare: float = 0
) -> Page:
    """Numbers go beside their formula where there is room, and else below. `spare` is for each section."""
    em = look().px(size)
    extents = {row: formula_size(row.tex, size * FORMULA_GROWTH) for rows in sections for row in rows}
    lefts = {row: extent.width() + _COLUMN_GAP * em for row, extent in extents.items()}
    beside = {row for row in extents if lefts[row] + row.width * em <= width}
    column = max((lefts[row] for row in beside), default=0)
    column = min(column, width - em * max((row.width for row in beside), default=0))
    gap = (_SECTION_GAP * em + spare) / 2
    tops = []
    titles = []
    formulas = []
    numbers = []
    for rows in sections:
        tops.append(top)
        top += gap
        titles.append(top)
        top += titled * TITLE_SHRINK * LINE_PITCH * em
        for row in rows:
            formula = extents[row]
            text = QSizeF(row.width * em, row.lines * LINE_PITCH * em)
            left = max(column, lefts[row]) if row in beside else max(min(em, width - text.width()), 0)
            tall = max(formula.height(), text.height()) if row in beside else formula.height()
            formulas.append(QRectF(0, top, formula.width(), tall))
            text_top = top + (tall - text.height()) / 2 if row in beside else top + tall
            numbers.append(QRectF(left, text_top, text.width(), text.height()))
            top = max(top + tall, text_top + text.height()) + _ROW_GAP * em
        top += gap - _ROW_GAP * em
    widest = max(box.right() for box in (*formulas, *numbers))
    return Page(size, titled, tops, titles, formulas, numbers, widest, top)


def page_for(sections: Sections, width: float, height: float, last_resort: bool) -> Page | None:
    """None if it would be too small to read, unless it is the `last_resort`."""
    smallest = _LAST_RESORT if last_resort else SMALLEST_SIZE
    tries = [(size, True) for size in range(LARGEST_SIZE, _SMALLEST_WITH_TITLES - 1, -1)]
    tries += [(size, False) for size in range(_SMALLEST_WITH_TITLES + 2, smallest - 1, -1)]
    for size, titled in tries:
        tight = _set(sections, width, size, titled)
        if tight.width <= width + 0.5 and tight.height <= height:
            spare = min((height - tight.height) / len(sections), _MOST_SECTION_GAP * look().px(size))
            top = (height - tight.height - spare * len(sections)) / 2
            return _set(sections, width, size, titled, top, spare)
    return tight if last_resort else None
