"""Play, step and scrub."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QLayout, QSizePolicy, QSlider, QWidget

from ml_explorer.common.text import _
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.icons import icon, icon_button
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Caption, row, tip
from ml_explorer.ui.state.playback import SPEEDS, Playback
from ml_explorer.ui.state.store import Store

_LEAST_WIDTH = 130  # pixels: three buttons and a short bar
_WIDTH_FOR_COUNTER = 270
_WIDTH_FOR_ENDS = 350
_WIDTH_FOR_SPEED = 440
_MOST_WIDTH = 560


class Transport(QWidget):
    """Shown only while the panels have a run to go through."""

    came_or_went = Signal()

    def __init__(self, store: Store, playback: Playback) -> None:
        super().__init__()
        self._store = store
        self._playback = playback
        theme = look()
        self.play = icon_button("play", _("Play or pause"), playback.toggle)
        self.bar = QSlider(Qt.Orientation.Horizontal)
        self.bar.setAccessibleName(_("Step"))
        self.bar.setMinimumWidth(theme.px(40))
        self.bar.valueChanged.connect(playback.seek)
        self.counter = Caption(12)
        self.counter.setFixedWidth(theme.px(112))
        self.counter.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.speed = QComboBox()
        self.speed.setFont(theme.font(12))
        self.speed.setAccessibleName(_("Speed"))
        self.speed.setToolTip(tip(_("Speed")))
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(playback.speed))
        self.speed.currentIndexChanged.connect(lambda place: setattr(playback, "speed", SPEEDS[place]))
        self._first = icon_button("start", _("First step"), lambda: playback.seek(0))
        self._last = icon_button("end", _("Last step"), playback.to_end)
        buttons = row(
            self._first,
            icon_button("back", _("One step back"), lambda: playback.step_by(-1)),
            self.play,
            icon_button("forward", _("One step forward"), lambda: playback.step_by(1)),
            self._last,
            gap=0,
        )
        layout = row(buttons, self.bar, self.counter, self.speed, gap=8)
        layout.setStretch(1, 1)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()
        self.setMaximumWidth(theme.px(_MOST_WIDTH))
        store.solved.connect(self.refresh)
        store.view_changed.connect(self.refresh)
        playback.changed.connect(self._show_playing)
        self._show_playing()

    def minimumSizeHint(self) -> QSize:
        return QSize(look().px(_LEAST_WIDTH), super().minimumSizeHint().height())

    @guarded()
    def resizeEvent(self, event: object) -> None:
        # Not at once: showing a widget lays the window out again, in the middle of this layout.
        QTimer.singleShot(0, self, self._fit_extras)

    def _fit_extras(self) -> None:
        """On a narrow screen they give way."""
        self.counter.setVisible(self.width() > look().px(_WIDTH_FOR_COUNTER))
        self._first.setVisible(self.width() > look().px(_WIDTH_FOR_ENDS))
        self._last.setVisible(self.width() > look().px(_WIDTH_FOR_ENDS))
        self.speed.setVisible(self.width() > look().px(_WIDTH_FOR_SPEED))

    def _show_playing(self) -> None:
        self.play.setIcon(icon("pause" if self._playback.playing else "play", look().current))

    def refresh(self) -> None:
        path = self._playback.run
        view = self._store.scene.view
        wanted = path is not None and view.line
        if not self._store.frozen and wanted == self.isHidden():
            self.setVisible(wanted)
            self.came_or_went.emit()
        if path:
            place = path.index_of(self._store.step)
            with QSignalBlocker(self.bar):
                self.bar.setMaximum(len(path.steps) - 1)
                self.bar.setValue(place)
            text = _("step {step:,} / {last:,}").format(step=path.steps[place], last=path.last_step)
            self.counter.show_spans([(text, look().muted)])
