"""Shows the change from a plot's last picture to its next as a move."""

from PySide6.QtCore import QObject

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.plot.journey import Journey, Picture
from ml_explorer.ui.plot.mark import Mark
from ml_explorer.ui.plot.motion import Motion, animates
from ml_explorer.ui.plot.view import PlotView


class Travel(QObject):
    """Only the painting is on the way. The panel, its lens and its gestures are at the end at once."""

    def __init__(self, view: PlotView) -> None:
        super().__init__(view)
        self._view = view
        self.picture: Picture | None = None  # as last painted
        self._journey: Journey | None = None
        self._subject: object = None  # what the axes mean at the journey's end
        self.motion = Motion(view)
        self.motion.valueChanged.connect(self._move_on)
        self.motion.finished.connect(self.arrive)
        view.hidden.connect(self._forget)

    @property
    def has_picture(self) -> bool:
        return self.picture is not None

    def set_out(self, subject: object) -> None:
        """From the picture on screen, even if that was itself on the way somewhere."""
        if self.picture is None or not animates(self._view):
            self.arrive()
            return
        self._journey = Journey(self.picture)
        self._subject = subject
        self._view.repaint_only_when_asked(True)
        self.motion.restart()
        self._move_on()

    @guarded()
    def arrive(self) -> None:
        if self._journey:
            self._journey = None
            self.motion.stop()
            self._view.number_axes(self._view.lens.bounds)
            self._view.repaint_only_when_asked(False)

    def _forget(self) -> None:
        self.arrive()
        self.picture = None

    @guarded()
    def _move_on(self, _share: float = 0) -> None:
        self.show_axes()
        self._view.redraw()

    def show_axes(self) -> None:
        """Puts the ticks where they are at this moment of a journey."""
        if journey := self.begin_frame():
            self._view.number_axes(journey.lens.bounds)

    def begin_frame(self) -> Journey | None:
        """The journey under way, ready for the panel to draw."""
        if self._journey:
            self._journey.begin(self._view.lens, self._subject, self.motion.share)
        return self._journey

    def keep(self, marks: list[Mark], subject: object) -> None:
        """What has just been painted."""
        lens = self._journey.lens if self._journey else self._view.lens
        self.picture = Picture(lens, subject, marks)
