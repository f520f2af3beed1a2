"""When the choice of panels changes, those that stay slide to their places, and those that go fade."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.widgets import discard
from ml_explorer.ui.panels.grid import PanelGrid
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.motion import Motion, animates
from ml_explorer.ui.state.store import Store

_REACHING_IN = (QEvent.Type.MouseButtonPress, QEvent.Type.TouchBegin, QEvent.Type.Wheel)


def _fades(panel: Panel) -> bool:
    """Whether a change in it can only be shown as a cross-fade."""
    return isinstance(panel, PlotPanel) and not panel.marks_travel


def _between(start: QRect, end: QRect, share: float) -> QRect:
    return QRect(
        start.topLeft() + (end.topLeft() - start.topLeft()) * share,
        start.bottomRight() + (end.bottomRight() - start.bottomRight()) * share,
    )


class Afterimage(QWidget):
    """A panel as it was."""

    def __init__(self, grid: QWidget, picture: QPixmap, motion: Motion) -> None:
        super().__init__(grid)
        self._picture = picture
        self._motion = motion
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(1 - self._motion.share)
            painter.drawPixmap(self.rect(), self._picture)


class Rearranging(QObject):
    """The grid lays its panels out at once. This puts them back, and then brings them there."""

    def __init__(self, grid: PanelGrid, store: Store) -> None:
        super().__init__(grid)
        self._grid = grid
        self._store = store
        self._places: dict[Panel, QRect] = {}  # before the change, in the window
        self._pictures: dict[Panel, QPixmap] = {}
        self._was_by_hand = False
        self._ways: dict[QWidget, tuple[QRect, QRect]] = {}  # from and to, in the grid
        self._afterimages: list[Afterimage] = []
        self.motion = Motion(grid)
        self.motion.valueChanged.connect(self._move_on)
        self.motion.finished.connect(self.finish)
        store.leaving.connect(self._note)
        store.edited.connect(self._edited)
        # Queued, so that everything else has taken its new size, and yet nothing has been painted.
        store.solved.connect(self._set_out, Qt.ConnectionType.QueuedConnection)
        grid.installEventFilter(self)

    def _note(self, coming: Scene) -> None:
        if animates(self._grid) and not self._places:
            window = self._grid.window()
            self._places = {
                panel: QRect(panel.mapTo(window, QPoint()), panel.size()) for panel in self._grid.shown
            }
            to_fade = [each for each in self._places if each.name not in coming.view.panels or _fades(each)]
            self._pictures = {panel: panel.grab() for panel in to_fade}
        self.finish()

    def _edited(self) -> None:
        letting_go = self._was_by_hand
        self._was_by_hand = self._store.by_hand
        if not (self._store.by_hand or letting_go):
            self._note(self._store.scene)

    @guarded()
    def _set_out(self) -> None:
        places = self._places
        pictures = self._pictures
        self._places = {}
        self._pictures = {}
        grid = self._grid
        if not places or self._store.by_hand or not animates(grid):
            return
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        corner = grid.mapTo(grid.window(), QPoint())
        for panel in sorted(places, key=lambda panel: panel in grid.shown):  # those that stay end on top
            start = places[panel].translated(-corner)
            stays = panel in grid.shown
            end = panel.geometry() if stays else start
            if stays and start != end:
                self._ways[panel] = start, end
                panel.changing_size = start.size() != end.size()
                panel.raise_()
            if panel in pictures and (_fades(panel) or not stays):
                afterimage = Afterimage(grid, pictures[panel], self.motion)
                self._afterimages.append(afterimage)
                self._ways[afterimage] = start, end
                afterimage.show()
        if self._ways:
            grid.window().windowHandle().installEventFilter(self)
            self.motion.restart()
            self._move_on()

    @guarded()
    def _move_on(self, _share: float = 0) -> None:
        for widget, (start, end) in self._ways.items():
            widget.setGeometry(_between(start, end, self.motion.share))
            widget.update()

    @guarded()
    def finish(self) -> None:
        if not self._ways:
            return
        self.motion.stop()
        if handle := self._grid.window().windowHandle():  # not once it is closed, or built again
            handle.removeEventFilter(self)
        for widget, (_start, end) in self._ways.items():
            widget.setGeometry(end)
            if isinstance(widget, Panel):
                widget.changing_size = False
                widget.body.update()
        for afterimage in self._afterimages:
            discard(afterimage)
        self._ways = {}
        self._afterimages = []

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A hand finds the panels in their places, and so does the grid when it is about to move them."""
        if event.type() in _REACHING_IN or (watched is self._grid and event.type() == QEvent.Type.Resize):
            self.finish()
        return False
