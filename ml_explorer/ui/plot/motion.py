"""The clock of a change that is shown as a move."""

from PySide6.QtCore import QAbstractAnimation, QEasingCurve, QVariantAnimation
from PySide6.QtWidgets import QWidget

MILLISECONDS = 300


def animates(widget: QWidget) -> bool:
    """Whether a change may be shown as a move: the widget is on screen, and the user has moves on."""
    appearance = getattr(widget.window(), "appearance", None)  # an exported figure has none
    return bool(appearance and appearance.preferences.animate and widget.isVisible())


class Motion(QVariantAnimation):
    """Runs from 0 to 1, briskly at first so that the answer to an input is seen at once."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setStartValue(0.0)
        self.setEndValue(1.0)
        self.setDuration(MILLISECONDS)
        self.setEasingCurve(QEasingCurve.Type.OutSine)

    @property
    def under_way(self) -> bool:
        return self.state() != QAbstractAnimation.State.Stopped

    @property
    def share(self) -> float:
        return float(self.currentValue())

    def restart(self) -> None:
        self.stop()
        self.start()
