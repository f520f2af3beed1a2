"""What the sidebar and a step's row of controls share: fields made on demand and kept up to date."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QSlider, QWidget

from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.controls.field import Control, Field
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels import CONTROLS
from ml_explorer.ui.state.store import Store

_MOST_IN_A_ROW = 6  # a step that names more controls gets the sidebar


def named_controls(scene: Scene) -> list[Control]:
    """Those that a lesson's step asks for, and that act on something."""
    named = [CONTROLS[name] for name in scene.view.controls or () if name in CONTROLS]
    return [control for control in named if control.relevant(scene)]


def wants_sidebar(scene: Scene) -> bool:
    return scene.view.controls is None or len(scene.view.controls) > _MOST_IN_A_ROW


class _PassWheel(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_wheel = event.type() == QEvent.Type.Wheel
        if is_wheel:
            event.ignore()
        return is_wheel


class FieldSet(QWidget):
    """Holds fields, and rings the one that a lesson points at. Its owner places them."""

    def __init__(self, store: Store, flat: bool) -> None:
        super().__init__()
        self._store = store
        self._flat = flat
        self._wheel = _PassWheel(self)
        self.fields: dict[str, Field] = {}  # all that were ever shown, by the name of their control
        self.shown: list[Control] = []
        self._lit: Field | None = None
        store.solved.connect(self._show_solution)

    def show_controls(self, controls: list[Control]) -> bool:
        """Returns whether they are not those that were on show."""
        changed = controls != self.shown
        self.shown = controls
        fields = [self._field(control) for control in controls]
        for field in fields:
            field.show_scene(self._store.scene)
        if changed:
            for field in self.fields.values():
                field.setVisible(field in fields)
            self._set_tab_order(fields)
            self._show_solution()
        lit = self.fields.get(self._store.spotlight)
        if changed or lit is not self._lit:
            self._lit = lit
            self.update()
        return changed

    def _field(self, control: Control) -> Field:
        if control.name not in self.fields:
            field = self.fields[control.name] = control.make(self._store)
            field.setParent(self)
            field.setObjectName(f"control:{control.name}")
            if self._flat:
                field.lay_flat()
            for widget in field.findChildren(QWidget):
                if isinstance(widget, QSlider | QComboBox | QAbstractSpinBox):
                    # Scrolling must not change whatever slides under the pointer.
                    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
                    widget.installEventFilter(self._wheel)
        return self.fields[control.name]

    def _set_tab_order(self, fields: list[Field]) -> None:
        inputs = [
            widget
            for field in fields
            for widget in field.findChildren(QWidget)
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            and widget.window() is self.window()
            and not widget.focusProxy()
        ]
        for first, second in pairwise(inputs):
            QWidget.setTabOrder(first, second)

    @np.errstate(all="ignore")
    def _show_solution(self) -> None:
        if self._store.solution:
            for control in self.shown:
                self.fields[control.name].show_solution(self._store.solution)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        if self._lit and self._lit.isVisible():
            theme = look()
            width = 2 * theme.scale
            margin = theme.px(5)
            ring = QRectF(self._lit.geometry()).adjusted(-margin, -margin, margin, margin)
            ring &= QRectF(self.rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2)
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(theme.selection), width))
                painter.drawRoundedRect(ring, margin, margin)
