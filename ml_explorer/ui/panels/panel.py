"""What every panel is: a header and a body, drawn only from the Solution."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ml_explorer.common.text import InputError, _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part, Solution
from ml_explorer.model.topics import meaning
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.icons import icon_button
from ml_explorer.ui.kit.table_view import TableView
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span, button, column, label, tip
from ml_explorer.ui.panels.header import Header
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.state.store import Store

_BRIEF_ESTIMATE = 300  # milliseconds; a note that came and went sooner would only flicker
_BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class Panel(QWidget):
    name: ClassVar[str]  # the Qt object name, and the name in scenes, lessons and --panel
    title: ClassVar[str]  # marked with `later`
    needs: ClassVar[tuple[Part, ...]] = ()  # worked out on the worker while the panel is shown
    extras: ClassVar[tuple[Part, ...]] = ()  # likewise, but it can do without them
    landmark_names: ClassVar[tuple[str, ...] | None] = ()  # what a lesson may point at; None: any
    can_be_rough: ClassVar[bool] = False  # it shows what `Solution.rough` makes an estimate
    wish: ClassVar[Wish] = Wish()  # for its shape, and its share of the stage
    enlarged = Signal()
    reached = Signal()  # by the pointer or the keyboard

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.solution = Solution(store.scene)
        self.ready = False  # `needs` could all be worked out
        self.changing_size = False  # it is sliding to a place of another size
        self.behind = False  # it keeps its last picture while the others go ahead
        self.setObjectName(self.name)
        self.setAccessibleName(_(self.title))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.header = Header()
        self.heading = self.header.title
        self.caption_line = self.header.caption
        self._enlarge = icon_button("enlarge", _("Enlarge or restore this panel"), self.enlarged.emit, "tool")
        self.header.add_tool(self._enlarge)
        self._enlarge.hide()
        self._focus_by_keyboard = False
        self._show_heading(estimate=False)
        self._patience = QTimer(self, singleShot=True, interval=_BRIEF_ESTIMATE)
        self._patience.timeout.connect(self._admit_estimate)
        self._layout = column(self.header, gap=0, margin=3)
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

    def add_tool(self, text: str, hint: str, pressed: Callable[[], object] | None = None) -> QToolButton:
        """A small button in the header. Without `pressed` it is a switch: keep that in step in `refresh`."""
        tool = button(text, pressed, "tool", hint)
        tool.setFont(look().font(12))
        tool.setCheckable(pressed is None)
        self.header.add_tool(tool)
        return tool

    @property
    def caption_room(self) -> int:
        """In pixels, on a line of its own."""
        return self.header.width()

    @property
    def scene(self) -> Scene:
        """The scene on show. Edits start from `store.scene`, which may be newer."""
        return self.solution.scene

    @property
    def is_figure(self) -> bool:
        """It is drawn for a file or a handout, where nothing can be dragged or clicked."""
        return self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)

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

    def shown_title(self) -> str:
        return _(self.title)

    def _show_heading(self, estimate: bool) -> None:
        note = [("   ≈ " + _("estimate"), look().muted)] if estimate else []
        if self.behind:
            note = [("   " + _("Solving…"), look().warning)]
        self.header.show_title([(self.shown_title(), look().ink), *note])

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
        waits = not solution.pending.isdisjoint((*self.needs, *self.extras))
        behind = waits and self.ready and meaning(self.scene) == meaning(solution.scene)
        if behind != self.behind:
            self.behind = behind
            self._show_heading(estimate=False)
        if behind:
            solution = self.solution
        self.solution = solution
        problem = InputError("Solving…") if waits and not behind else solution.problem(self.needs)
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
        self._focus_by_keyboard = event.reason() in _BY_KEYBOARD
        self.reached.emit()
        self._show_chrome()
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._show_chrome()
        self.update()

    def enterEvent(self, event: object) -> None:
        self.reached.emit()
        self._show_chrome()

    def leaveEvent(self, event: object) -> None:
        self._show_chrome()

    def _show_chrome(self) -> None:
        self._enlarge.setVisible(self.underMouse() or self.isAncestorOf(self.window().focusWidget()))

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        """It has a frame only while a lesson points at it, or the keyboard has come to it."""
        theme = look()
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.paper))
            if self.store.spotlight == self.name:
                edge = theme.selection
                width = 2 * theme.scale
            elif self.hasFocus() and self._focus_by_keyboard:
                edge = theme.accent
                width = theme.scale
            else:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(edge), width))
            frame = QRectF(self.rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2)
            painter.drawRoundedRect(frame, theme.px(5), theme.px(5))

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
        self.header.draw(painter)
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
