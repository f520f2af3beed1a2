"""What every panel is: a card with a title, a live caption and a body, drawn only from the Solution."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part, Solution
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.icons import icon_button
from ml_explorer.ui.kit.table_view import TableView
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Caption, Span, button, column, label, row, tip
from ml_explorer.ui.state.store import Store

_BRIEF_ESTIMATE = 300  # milliseconds; a note that came and went sooner would only flicker


class Panel(QWidget):
    name: ClassVar[str]  # the Qt object name, and the name in scenes, lessons and --panel
    title: ClassVar[str]  # marked with `later`
    needs: ClassVar[tuple[Part, ...]] = ()  # worked out on the worker while the panel is shown
    extras: ClassVar[tuple[Part, ...]] = ()  # likewise, but it can do without them
    landmark_names: ClassVar[tuple[str, ...] | None] = ()  # what a lesson may point at; None: any
    can_be_rough: ClassVar[bool] = False  # it shows what `Solution.rough` makes an estimate
    enlarged = Signal()
    reached = Signal()  # by the pointer or the keyboard

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.solution = Solution(store.scene)
        self.ready = False  # `needs` could all be worked out
        self.setObjectName(self.name)
        self.setAccessibleName(_(self.title))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.heading, self.caption_line = Caption(13.5, bold=True), Caption(13, on_paper=True)
        self._show_heading(estimate=False)
        self._patience = QTimer(self, singleShot=True, interval=_BRIEF_ESTIMATE)
        self._patience.timeout.connect(self._admit_estimate)
        self._tools = row(
            icon_button("enlarge", _("Enlarge or restore this panel"), self.enlarged.emit), gap=2
        )
        header = row(self.heading, self._tools)
        header.setStretch(0, 1)
        self._layout = column(header, self.caption_line, gap=0, margin=8)
        self._layout.setContentsMargins(*map(look().px, (10, 5, 6, 5)))
        self.setLayout(self._layout)
        self.body = QWidget()
        self._reason = label(colour=look().muted, wrap=True)
        self._reason.setParent(self)
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._reason.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._reason.hide()

    def set_body(self, body: QWidget) -> None:
        self.body = body
        policy = body.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the title sinks while a reason is shown
        body.setSizePolicy(policy)
        self._layout.addWidget(body, 1)

    def add_tool(self, text: str, hint: str) -> QToolButton:
        """A small switch in the header; keep it in step with the scene in `refresh`."""
        tool = button(text, kind="quiet", hint=hint)
        tool.setFont(look().font(12))
        tool.setCheckable(True)
        self._tools.insertWidget(self._tools.count() - 1, tool)
        return tool

    @property
    def scene(self) -> Scene:
        """The scene on show. Edits start from `store.scene`, which may be newer."""
        return self.solution.scene

    def refresh(self) -> None:
        """The solution, step, hover or selection changed. Called only when `ready`."""
        self.body.update()

    def caption(self) -> list[Span]:
        return []

    def describe(self) -> str:
        """What the panel shows, for screen readers."""
        return self.caption_line.text

    @property
    def shows_estimate(self) -> bool:
        return self.can_be_rough and self.ready and self.solution.rough

    def _show_heading(self, estimate: bool) -> None:
        note = [("   ≈ " + _("estimate"), look().muted)] if estimate else []
        self.heading.show_spans([(_(self.title), look().ink), *note])

    @guarded()
    def _admit_estimate(self) -> None:
        if self.shows_estimate:
            self._show_heading(estimate=True)

    def _follow_estimate(self) -> None:
        """The note comes once an estimate has lasted a moment, and never goes in the middle of a drag."""
        if self.shows_estimate:
            if not self._patience.isActive():
                self._patience.start()
        elif not self.store.frozen:
            self._patience.stop()
            self._show_heading(estimate=False)

    def show_reason(self) -> None:
        """There is nothing to show; the reason is written over the body."""
        self.body.hide()

    def rest(self) -> None:
        """It is about to be hidden or moved, so it lets go of what it showed."""
        self.ready, self.solution = False, Solution(self.store.scene)

    @np.errstate(all="ignore")
    def show_solution(self, solution: Solution) -> None:
        self.solution = solution
        problem = solution.problem(self.needs)
        self.ready = problem is None
        if problem:
            self.caption_line.show_spans([])
            self.show_reason()
            self._reason.setText(solution.scene.data.retitled(problem))
            self._reason.raise_()
        else:
            self.body.show()
            self.refresh()
            self.caption_line.show_spans(self.caption())
        self._reason.setVisible(not self.ready)
        self._follow_estimate()
        if not self.store.frozen:
            self.setAccessibleDescription(str(problem) if problem else self.describe())
            self.caption_line.setToolTip(tip(self.accessibleDescription()))

    @guarded()
    def resizeEvent(self, event: object) -> None:
        self._reason.setGeometry(self.rect().adjusted(*map(look().px, (70, 30, -30, -30))))
        if self.ready:  # a caption may say as much as there is room for
            with np.errstate(all="ignore"):
                self.caption_line.show_spans(self.caption())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.reached.emit()
        self.update()

    def enterEvent(self, event: object) -> None:
        self.reached.emit()

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = look()
        edge, width = theme.rule, 1.0
        if self.store.spotlight == self.name:
            edge, width = theme.selection, 3 * theme.scale
        elif self.hasFocus():
            edge = theme.accent
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(edge), width))
            painter.setBrush(QColor(theme.paper))
            half = width / 2
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(half, half, -half, -half), theme.px(7), theme.px(7)
            )

    def look_like(self, other: "Panel") -> None:
        """Takes over the view state, such as the zoom, of the panel that it is a copy of."""
        if isinstance(self.body, TableView) and isinstance(other.body, TableView):
            self.body.scroll_like(other.body)

    def subject_rect(self) -> QRect:
        """The picture itself, without titles or axes."""
        return self.body.geometry()

    def draw_body(self, painter: QPainter) -> None:
        """For export, with the body's top left corner at the origin."""
        if isinstance(self.body, TableView):
            self.body.draw(painter)

    def draw_figure(self, painter: QPainter) -> None:
        """The panel without its buttons and frame."""
        self._admit_estimate()
        for line in (self.heading, self.caption_line):
            line.draw(painter, QRectF(line.x(), line.y(), self.caption_line.width(), line.height()))
        if self.ready:
            painter.save()
            painter.translate(self.body.pos())
            self.draw_body(painter)
            painter.restore()
        else:
            painter.setFont(self._reason.font())
            painter.setPen(QColor(look().muted))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self._reason.geometry(), flags, self._reason.text())
