"""The learning rate: a logarithmic slider with the divergence limit marked on it."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QSlider

from ml_explorer.common.numbers import TYPED_DIGITS, short
from ml_explorer.common.options import log_stops
from ml_explorer.common.text import InputError, _, later
from ml_explorer.files.tables import parse_number
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.topics import timeline
from ml_explorer.ui.controls.field import Slider
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, tip
from ml_explorer.ui.state.store import Store

_USABLE_ALPHAS = 30  # times the default, where there is no limit to go by
_LARGEST_TYPED = 1e300


def typed_alpha(text: str) -> float | None:
    """None for an empty box."""
    text = text.strip()
    alpha = parse_number(text) if text else None
    if text and (alpha is None or not 0 < alpha <= _LARGEST_TYPED):
        raise InputError("α must be a number above 0, not “{text}”.", text=text)
    return alpha


def largest_alpha(path: Run) -> float:
    """About the largest that is worth trying."""
    usual = _USABLE_ALPHAS * path.optimiser.default_alpha(path.plan)
    return min(max(path.limit if path.limit < math.inf else usual, 1e-290), 1e290)


class _MarkedBar(QSlider):
    share: float | None = None  # how far along the limit lies
    text = ""
    shows_limit = True

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = look()
        if self.share is not None and self.shows_limit:
            handle = theme.target(16)
            middle = self.height() / 2
            x = handle / 2 + self.share * (self.width() - handle)
            with QPainter(self) as painter:
                painter.fillRect(
                    QRectF(x - theme.scale, middle - theme.px(8), 2 * theme.scale, theme.px(13)),
                    QColor(theme.warning),
                )
                painter.fillRect(
                    QRectF(x, middle + theme.px(3), self.width() - x, theme.px(2)), QColor(theme.warning)
                )
                painter.setPen(QColor(theme.warning))
                painter.setFont(theme.font(11))
                room = self.rect().adjusted(0, 0, -theme.px(5), -theme.px(3))  # for a lesson's ring
                painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, self.text)
        super().paintEvent(event)


class AlphaField(Slider):
    def __init__(self, store: Store) -> None:
        self._marked = _MarkedBar(Qt.Orientation.Horizontal)
        self._marked.setStyleSheet(
            f"QSlider {{ min-height: {look().px(46) + look().target(16) - look().px(16)}px; }}"
        )
        super().__init__(
            store, later("Learning rate α"), "descent.alpha", log_stops(1e-4, 10), bar=self._marked
        )
        self.value.hide()
        self.typed = QLineEdit()
        self.typed.setFont(look().font())
        self.typed.setAccessibleName(self.title)
        self.typed.setToolTip(tip(_("Type α, or clear it to have it chosen from the data")))
        self.typed.setFixedWidth(look().px(64))
        self.typed.editingFinished.connect(self._typed)
        self.auto = button("↺", lambda: self.apply(None), "quiet", _("Choose α from the data"))
        self.heading.setSpacing(look().px(2))
        self.heading.addWidget(self.auto)
        self.heading.addWidget(self.typed)
        self._shown: tuple[float, float, float | None] | None = None
        policy = self.auto.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or a flat field's bar would jump when it is first slid
        self.auto.setSizePolicy(policy)

    def _typed(self) -> None:
        if not self.typed.isModified():
            return
        self.typed.setModified(False)
        self._shown = None
        try:
            self.apply(typed_alpha(self.typed.text()))
        except InputError as error:
            self.store.message_sent.emit(str(error))
        if self.store.solution:
            self.show_solution(self.store.solution)

    def show_scene(self, scene: Scene) -> None:
        self.auto.setVisible(scene.descent.alpha is not None)
        if self._marked.shows_limit != scene.view.limit_mark:
            self._marked.shows_limit = scene.view.limit_mark
            self._marked.update()

    def _forget_last_run(self, scene: Scene) -> None:
        """The next is still being solved, and may be on other data."""
        self._shown = self._marked.share = None
        self._marked.update()
        if not self.typed.isModified():
            self.typed.setText(
                "" if scene.descent.alpha is None else f"{scene.descent.alpha:.{TYPED_DIGITS}g}"
            )

    def show_solution(self, solution: Solution) -> None:
        shown = solution.results.get(timeline)
        path = shown.lead if shown else None
        if not isinstance(path, Run) and solution.pending and not self.store.frozen:
            self._forget_last_run(solution.scene)
        if not isinstance(path, Run):
            return
        largest = None if self.store.frozen or solution.scene.drag else largest_alpha(path)
        if (path.alpha, path.limit, largest) == self._shown:
            return
        self._shown = path.alpha, path.limit, largest
        bar = self._marked
        if not self.typed.isModified() and self.typed.text() != f"{path.alpha:.{TYPED_DIGITS}g}":
            self.typed.setText(f"{path.alpha:.{TYPED_DIGITS}g}")
            self.typed.setCursorPosition(0)
        limited = 1e-290 < path.limit < 1e290
        if largest is not None:
            # The range moves by half decades, so that it stays put while the limit drifts.
            top = 10 ** (math.ceil(2 * math.log10(largest) + 0.4) / 2)
            self.show_value(path.alpha, log_stops(top / 10**4.5, top, 40))
        below = sum(stop <= path.limit for stop in self.stops)
        share = min(max(below - 0.5, 0) / (len(self.stops) - 1), 1) if limited else None
        text = _("diverges above {limit}").format(limit=short(path.limit))
        if (share, text) != (bar.share, bar.text):
            bar.share = share
            bar.text = text
            bar.update()
