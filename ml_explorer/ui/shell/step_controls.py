"""The few controls of a lesson's step, in a row under the plots."""

from PySide6.QtCore import QEvent, QRect, QSize, Signal

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.shell.field_set import FieldSet, named_controls, wants_sidebar
from ml_explorer.ui.state.store import Store

_GAP = 18  # pixels between fields
_MARGIN = 7  # at either end, for the ring round a field


class StepControls(FieldSet):
    """The fields run on into a second row where they must."""

    reshaped = Signal()  # it may want another width

    def __init__(self, store: Store) -> None:
        super().__init__(store, flat=True)
        store.edited.connect(self.show_scene)

    def show_scene(self) -> None:
        scene = self._store.scene
        if not scene.drag and self.show_controls([] if wants_sidebar(scene) else named_controls(scene)):
            self._reshape()

    def _reshape(self) -> None:
        self.reshaped.emit()
        self._place_fields()

    def _boxes(self, width: float) -> list[QRect]:
        margin = look().px(_MARGIN)
        gap = look().px(_GAP)
        sizes = [self.fields[control.name].sizeHint() for control in self.shown]
        pitch = max((size.height() for size in sizes), default=0)
        boxes: list[QRect] = []
        left, top = margin, 0
        for size in sizes:
            if boxes and left + size.width() + margin > width:
                left, top = margin, top + pitch
            boxes.append(QRect(left, top + (pitch - size.height()) // 2, size.width(), size.height()))
            left += size.width() + gap
        return boxes

    def size_within(self, width: float) -> QSize:
        whole = QRect()
        for box in self._boxes(width):
            whole |= box
        return QSize(whole.width() + 2 * look().px(_MARGIN), whole.height())

    def _place_fields(self) -> None:
        spare = self.height() - self.size_within(self.width()).height()
        for control, box in zip(self.shown, self._boxes(self.width()), strict=True):
            self.fields[control.name].setGeometry(box.translated(0, spare // 2))
        self.update()

    @guarded()
    def resizeEvent(self, event: object) -> None:
        self._place_fields()

    @guarded(False)
    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and not self._store.frozen:  # a field changed its size
            self._reshape()
        return super().event(event)
