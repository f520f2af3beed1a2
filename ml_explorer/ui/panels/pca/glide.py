"""The move of a plot's contents from one choice of units to another."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QAbstractAnimation, QEasingCurve, QVariantAnimation

from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import Lens

_MILLISECONDS = 700


def animates(panel: PlotPanel) -> bool:
    """Whether a change may be shown as a move: the panel is seen, and the user has not turned moves off."""
    appearance = getattr(panel.window(), "appearance", None)
    return bool(appearance and appearance.preferences.animate and panel.isVisible())


def _between(start: Bounds, end: Bounds, share: float) -> Bounds:
    left, right, bottom, top = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return left, right, bottom, top


class Glide(QVariantAnimation):
    """The axes run from their old range to their new one, while the contents, already in the new
    units, are seen through a lens that starts out showing them where they were."""

    def __init__(self, panel: PlotPanel, arrived: Callable[[], None]) -> None:
        super().__init__(panel)
        self._panel = panel
        self._axes = self._contents = self._end = panel.lens.bounds
        self.setStartValue(0.0)
        self.setEndValue(1.0)
        self.setDuration(_MILLISECONDS)
        self.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.valueChanged.connect(self._show)
        self.finished.connect(arrived)

    @property
    def moving(self) -> bool:
        return self.state() == QAbstractAnimation.State.Running

    def begin(self, axes: Bounds, contents: Bounds) -> None:
        """To the panel's present view, from the old one as given in the old and in the new units."""
        if animates(self._panel):
            self._axes = axes
            self._contents = contents
            self._end = self._panel.lens.bounds
            self.start()
            self._show(0.0)

    def _show(self, share: float) -> None:
        if self.moving:
            self._panel.view.show_bounds(_between(self._axes, self._end, share))
            self._panel.view.redraw()

    def lens(self) -> Lens:
        """What the contents are drawn through at this moment."""
        return replace(self._panel.lens, bounds=_between(self._contents, self._end, self.currentValue()))
