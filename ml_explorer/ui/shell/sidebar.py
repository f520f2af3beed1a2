"""The column of controls. Each is built when first needed and shown only while it is relevant."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QFrame, QLabel, QScrollArea, QSlider, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.topics import topic_of
from ml_explorer.ui.controls.field import Control, Field, Toggle
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label
from ml_explorer.ui.panels import CONTROLS, controls_of
from ml_explorer.ui.state.store import Store


class _Sheet(QWidget):
    lit: QWidget | None = None

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.lit and self.lit.isVisible():
            theme = look()
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(theme.selection), 2.5 * theme.scale))
                margin = theme.px(4)
                painter.drawRoundedRect(
                    QRectF(self.lit.geometry()).adjusted(-margin, -margin, margin, margin), margin, margin
                )


class _PassWheel(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if wheel := event.type() == QEvent.Type.Wheel:
            event.ignore()
        return wheel


class Sidebar(QScrollArea):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._wheel = store, _PassWheel(self)
        self.fields: dict[str, Field] = {}
        self._headings: dict[str, QLabel] = {}
        self._shown: list[Control] | None = None
        self.more = button("", self.show_scene, "quiet", _("More controls"))
        self.more.setCheckable(True)
        self.credit = label(size=11, colour=look().muted, wrap=True)
        self.credit.setMinimumWidth(1)
        self._sheet = _Sheet()
        self._layout = column(self.more, None, self.credit, gap=8, margin=7)
        self._sheet.setLayout(self._layout)
        self.setWidget(self._sheet)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        store.edited.connect(self.show_scene)
        store.solved.connect(self._show_solution)

    def _wanted(self) -> list[Control]:
        scene = self._store.scene
        if scene.view.controls is not None:
            return [
                CONTROLS[name]
                for name in scene.view.controls
                if name in CONTROLS and CONTROLS[name].relevant(scene)
            ]
        controls = [control for control in controls_of(scene.view.workspace) if control.relevant(scene)]
        self.more.setVisible(any(control.advanced for control in controls))
        self.more.setText("▾ " + _("Fewer") if self.more.isChecked() else "▸ " + _("More"))
        return [control for control in controls if self.more.isChecked() or not control.advanced]

    def _spare_from_wheel(self, field: Field) -> None:
        """Scrolling the sidebar must not change whatever slides under the pointer."""
        for widget in field.findChildren(QWidget):
            if isinstance(widget, QSlider | QComboBox | QAbstractSpinBox):
                widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
                widget.installEventFilter(self._wheel)

    def _arrange(self, controls: list[Control], headings: bool) -> None:
        widgets: list[QWidget] = []
        for control in controls:
            if control.name not in self.fields:
                self.fields[control.name] = control.make(self._store)
                self._spare_from_wheel(self.fields[control.name])
                self.fields[control.name].setObjectName(f"control:{control.name}")
            if control.section not in self._headings:
                heading = self._headings[control.section] = label(_(control.section), 12, True, look().muted)
                heading.setContentsMargins(0, look().px(4), 0, 0)
                heading.setParent(self._sheet)
            if headings and self._headings[control.section] not in widgets:
                widgets.append(self._headings[control.section])
            widgets.append(self.fields[control.name])
        for widget in [*self.fields.values(), *self._headings.values()]:
            self._layout.removeWidget(widget)
            if widget not in widgets:
                widget.hide()
        for place, widget in enumerate(widgets):
            self._layout.insertWidget(place, widget)
            widget.show()
        inputs = [
            w
            for field in widgets
            for w in field.findChildren(QWidget)
            if w.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        inputs = [w for w in inputs if w.window() is self.window() and not w.focusProxy()]
        for first, second in zip(inputs, [*inputs[1:], self.more], strict=False):
            QWidget.setTabOrder(first, second)

    def show_scene(self) -> None:
        scene = self._store.scene
        if scene.drag:
            return
        wanted, free = self._wanted(), scene.view.controls is None
        if not free:
            self.more.hide()
        changed, self._shown = wanted != self._shown, wanted
        if changed:
            self._arrange(wanted, headings=free)
            self.setVisible(bool(wanted))
        name = _(scene.data.name) if scene.data.credit else scene.data.name  # only samples have a credit
        self.credit.setText(
            "\n".join(map(str, filter(None, [name if free else "", scene.data.credit])))[:400]
        )
        self.credit.setVisible(topic_of(scene).shows_table and free)
        for control in wanted:
            self.fields[control.name].show_scene(scene)
        if changed:
            self._show_solution()
            # Beside a lesson's panels, a lone switch does not get a whole sidebar's width.
            fields = [self.fields[control.name] for control in wanted]
            narrow = not free and all(isinstance(field, Toggle) for field in fields)
            widest = max((field.sizeHint().width() for field in fields), default=0)
            self.setFixedWidth(widest + look().px(18) if narrow else look().px(236))
        if (lit := self.fields.get(self._store.spotlight)) is not self._sheet.lit or changed:
            self._sheet.lit = lit
            self._sheet.update()

    @np.errstate(all="ignore")
    def _show_solution(self) -> None:
        if self._store.solution:
            for control in self._shown or ():
                self.fields[control.name].show_solution(self._store.solution)
