"""The first minute: the story of the opening table, one run of descent, a first drag, and the course."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import _, later
from ml_explorer.files.course import COURSE
from ml_explorer.ui.kit.icons import icon_button
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label, row
from ml_explorer.ui.shell.workbench import Workbench

_FIRST_LOOK = 900  # milliseconds at step 0, before descent sets off
_INVITED = "fit:point"


class Welcome(QObject):
    """It lasts until it is dismissed, or the window turns to other data, another tab or a lesson."""

    changed = Signal()

    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._window = window
        self._store = window.store
        self.on = False
        self._set_off = QTimer(self, singleShot=True, interval=_FIRST_LOOK)
        self._set_off.timeout.connect(self._play)
        self._store.leaving.connect(self.end)
        self._store.edited.connect(self._edited)

    def begin(self) -> None:
        """The window has to be on the opening scene."""
        self.on = True
        self._store.spotlight = _INVITED
        self._store.invitation = later("Drag me")
        self._store.go_to(0 if self._window.appearance.preferences.animate else None)
        self._store.view_changed.emit()
        self._set_off.start()
        self.changed.emit()

    def _play(self) -> None:
        if self._store.step == 0 and not self._store.frozen:
            self._window.playback.play()

    def _stop_inviting(self) -> None:
        """Whoever has begun by themselves sees the finished run, so that the line follows their hand."""
        store = self._store
        if not store.invitation:
            return
        store.invitation = ""
        if store.spotlight == _INVITED:
            store.spotlight = ""
        if self._set_off.isActive() or self._window.playback.playing:
            self._set_off.stop()
            self._window.playback.pause()
            store.go_to(None)
        store.view_changed.emit()

    def _edited(self) -> None:
        self._stop_inviting()
        if self._store.scene.view.workspace != "regression":
            self.end()

    def end(self) -> None:
        if self.on:
            self.on = False
            self._stop_inviting()
            self.changed.emit()

    def start_course(self) -> None:
        self._window.course.open(COURSE[0])


class WelcomeBand(QWidget):
    def __init__(self, welcome: Welcome) -> None:
        super().__init__()
        self._welcome = welcome
        story = _(
            "In 1929 Edwin Hubble plotted 24 galaxies: the farther, the faster it flies from us. "
            "Gradient descent finds the line."
        )
        words = column(
            label(_("Is the universe expanding?"), 18, bold=True),
            label(story, 13.5, colour=look().muted, wrap=True),
            gap=1,
        )
        self.course = button(_("Start the course"), welcome.start_course, "primary")
        self.dismiss = icon_button("close", _("Dismiss"), welcome.end)
        layout = row(words, self.course, self.dismiss, gap=10)
        layout.setStretch(0, 1)
        layout.setContentsMargins(*map(look().px, (3, 4, 0, 8)))
        self.setLayout(layout)
        self.hide()
        welcome.changed.connect(self.refresh)

    def refresh(self) -> None:
        self.setVisible(self._welcome.on)
